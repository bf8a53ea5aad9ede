"""The request of each kind of job: a spec of the library, with the dataset to run it on.

A new kind needs a model in `_Request`, its report's in `AnyReport`, and a handler in the worker.
"""

from typing import Annotated, Any, Literal, get_args

from fastapi import Body
from pydantic import ConfigDict, SkipValidation

from ruleveil.core.model import Model
from ruleveil.schemas.compare import CompareSpec, Comparison
from ruleveil.schemas.preview import Preview
from ruleveil.schemas.report import Audit, Report
from ruleveil.schemas.sharing_reports import AnonymizeReport, ItemsetCounts, RandomizeReport, ShareRulesReport
from ruleveil.schemas.sharing_specs import (
    AnonymizeSpec,
    CountSpec,
    MineRandomizedSpec,
    RandomizeSpec,
    ShareRulesSpec,
)
from ruleveil.schemas.spec import MineSpec, PreviewSpec, SanitizeSpec


class OnDataset(Model):
    dataset: str
    """The dataset's id. If it is still being read, the job waits for it."""


class MineJob(MineSpec, OnDataset):
    """Find a dataset's rules."""

    kind: Literal["mine"]


class PreviewJob(PreviewSpec, OnDataset):
    """Count rules over a grid of thresholds, and tell what a spec would select and must cost."""

    kind: Literal["preview"]


class SanitizeJob(SanitizeSpec, OnDataset):
    """Make a copy of a dataset from which the sensitive rules cannot be mined."""

    kind: Literal["sanitize"]


class CompareJob(CompareSpec, OnDataset):
    """Rank several hiders on one problem. It leaves no output."""

    kind: Literal["compare"]


class AuditJob(SanitizeSpec, OnDataset):
    """Judge a file as it is. The job succeeds either way, and `result.passed` is the verdict."""

    kind: Literal["audit"]
    based_on: Literal[False] | None = None
    """An audit judges one file alone."""


class ShareRulesJob(ShareRulesSpec, OnDataset):
    """Release the rules that give no sensitive one away, in place of the data."""

    kind: Literal["share-rules"]


class AnonymizeJob(AnonymizeSpec, OnDataset):
    """Make a copy in which a few known items do not single out a transaction."""

    kind: Literal["anonymize"]


class RandomizeJob(RandomizeSpec, OnDataset):
    """Make a copy with cells flipped at random. Each job draws new noise."""

    kind: Literal["randomize"]


class MineRandomizedJob(MineRandomizedSpec, OnDataset):
    """Estimate the original's rules from a randomized file."""

    kind: Literal["mine-randomized"]


class CountJob(CountSpec, OnDataset):
    """Count the transactions that hold each of some itemsets."""

    kind: Literal["count"]


class PolicyJob(OnDataset):
    """A job with a policy's spec. Any other field overrides it, but `sensitive` and `protect` add to it."""

    model_config = ConfigDict(extra="allow")

    kind: str = "sanitize"
    policy: str


_Sharing = ShareRulesJob | AnonymizeJob | RandomizeJob | MineRandomizedJob | CountJob
_Request = MineJob | PreviewJob | SanitizeJob | CompareJob | AuditJob | _Sharing
AnyReport = (
    Report
    | Preview
    | Comparison
    | Audit
    | ShareRulesReport
    | AnonymizeReport
    | RandomizeReport
    | ItemsetCounts
)

KINDS: dict[str, type[OnDataset]] = {
    get_args(model.model_fields["kind"].annotation)[0]: model for model in get_args(_Request)
}

_DATASET = {"dataset": "ds_5f0c1b7e9a2d4c6b8e1f3a70"}
_SHOP = {**_DATASET, "min_support": 0.005, "min_confidence": 0.2}
_EXAMPLES: dict[str, Any] = {
    "mine": {"summary": "Mine rules", "value": {"kind": "mine", **_SHOP}},
    "sanitize": {
        "summary": "Hide two rules",
        "value": {
            "kind": "sanitize",
            **_SHOP,
            "sensitive": [
                {"antecedent": ["butter"], "consequent": ["whole milk"]},
                {"id": "rule_8c1d4e7a90b3f265"},
            ],
        },
    },
    "policy": {
        "summary": "Apply a policy",
        "value": {"kind": "sanitize", **_DATASET, "policy": "pol_3b7d90e2c41a5f68d2e7b014"},
    },
}

JobBody = Annotated[SkipValidation[_Request | PolicyJob], Body(openapi_examples=_EXAMPLES)]
"""Documented as these models, but left as JSON: it can be checked only once its policy is filled in."""
