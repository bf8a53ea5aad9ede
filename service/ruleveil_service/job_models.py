"""The API's models of job requests and reports, built from the registry of operations."""

from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal

from fastapi import Body
from pydantic import ConfigDict, SkipValidation, create_model

from ruleveil.core.model import Model
from ruleveil.operations.registry import OPERATIONS, SANITIZE, Operation


class OnDataset(Model):
    dataset: str
    """The dataset's id. If it is still being read, the job waits for it."""


class PolicyJob(OnDataset):
    """A job for a recipient, or under a policy. Other fields may tighten the policy, and never loosen it."""

    model_config = ConfigDict(extra="allow")

    kind: str = SANITIZE.kind
    recipient: str | None = None
    """Its id or name. By default, the policy's recipient or, if it has none, the one named `default`."""
    policy: str | None = None
    """By default, the recipient's."""
    deliver: bool | None = None
    """By default, the output is delivered if the recipient has a destination, which takes the scope
    `download`. With false, it waits for `POST /v1/jobs/{job_id}/deliver`."""


def _request_model(operation: Operation[Any, Any]) -> type[OnDataset]:
    """The operation's spec with `dataset` and `kind`. That of `share-rules` is named `ShareRulesJob`."""
    kind: Any = Literal[operation.kind]
    return create_model(
        f"{operation.kind.title().replace('-', '')}Job",
        __base__=(operation.spec, OnDataset),
        __doc__=operation.description,
        kind=kind,
    )


REQUEST_MODELS = {kind: _request_model(operation) for kind, operation in OPERATIONS.items()}
_ANY_REQUEST: Any = reduce(or_, [*REQUEST_MODELS.values(), PolicyJob])
ANY_REPORT: Any = reduce(or_, [each.report for each in (SANITIZE, *OPERATIONS.values()) if each.report])
"""The union of all report models, with that of the main job first."""

_DATASET = {"dataset": "ds_5f0c1b7e9a2d4c6b8e1f3a70"}
_SHOP = {**_DATASET, "min_support": 0.005, "min_confidence": 0.2}
_EXAMPLES: dict[str, Any] = {
    "products": {
        "summary": "Hide what goes with a range of products",
        "value": {
            "kind": "sanitize",
            **_DATASET,
            "sensitive": [{"products": {"Description": "*REGENCY*"}}],
            "keep_columns": "all",
        },
    },
    "rule": {
        "summary": "Unlink a rule, and keep each store's weekly totals",
        "value": {
            "kind": "sanitize",
            **_DATASET,
            "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}],
            "keep_columns": ["Store", "Date"],
            "totals_by": ["Store", "Date:week"],
        },
    },
    "discover": {
        "summary": "Find out what a supplier would learn",
        "value": {"kind": "discover", **_DATASET, "products": {"supplier": "Tolliver"}},
    },
    "mine": {"summary": "Mine rules", "value": {"kind": "mine", **_SHOP}},
    "thresholds": {
        "summary": "Only take two rules under the thresholds",
        "value": {
            "kind": "sanitize",
            **_SHOP,
            "secrecy": "thresholds",
            "sensitive": [
                {"antecedent": ["butter"], "consequent": ["whole milk"]},
                {"id": "rule_8c1d4e7a90b3f265"},
            ],
        },
    },
    "recipient": {
        "summary": "Make this month's release for a recipient",
        "value": {"kind": "sanitize", **_DATASET, "recipient": "Tolliver"},
    },
    "policy": {
        "summary": "Apply a policy",
        "value": {"kind": "sanitize", **_DATASET, "policy": "pol_3b7d90e2c41a5f68d2e7b014"},
    },
}

JobBody = Annotated[SkipValidation[_ANY_REQUEST], Body(openapi_examples=_EXAMPLES)]
"""Documented as these models, but left as JSON: it can be checked only once its policy is filled in."""
