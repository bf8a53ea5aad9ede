"""From a job's body to all that its worker needs, checked before anything is queued."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from ruleveil.core.model import Model
from ruleveil.errors import InvalidSpec, UnknownRule
from ruleveil.operations.registry import OPERATIONS, SANITIZE, check_thresholds_given
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil_service.http.auth import Caller
from ruleveil_service.job_models import REQUEST_MODELS, OnDataset, PolicyJob
from ruleveil_service.products import require_product
from ruleveil_store import releases
from ruleveil_store.errors import DatasetFailed
from ruleveil_store.models import Dataset, Job, Json, Policy
from ruleveil_store.rules import find_rules


@dataclass(frozen=True)
class Submission:
    kind: str
    dataset_id: str
    spec: Json
    policy_id: str | None
    based_on: str | None


def check_submission(session: Session, caller: Caller, body: object) -> Submission:
    if not isinstance(body, dict):
        raise InvalidSpec("the body must be a JSON object with a `kind`")
    fields, policy_id = dict(body), None
    if fields.pop("policy", None) is not None:
        asked = PolicyJob.checked(body)
        policy = caller.one(session, Policy, asked.policy)
        fields, policy_id = _merged_with_policy(policy.spec, fields | {"kind": asked.kind}), policy.id
    request = _request_model(fields).checked(fields)
    dataset = caller.one(session, Dataset, request.dataset)
    if dataset.status == "failed":
        raise DatasetFailed(dataset.id, dataset.read_job.error)
    spec = self_contained_spec(session, caller, request, dataset.id)
    is_release = fields["kind"] == SANITIZE.kind
    based_on = _base_release(session, caller, dataset, policy_id, spec) if is_release else None
    return Submission(fields["kind"], dataset.id, spec, policy_id, based_on)


def self_contained_spec(session: Session, caller: Caller, request: Model, dataset_id: str = "") -> Json:
    """The fields that were given, with rule ids replaced by items, so that they need no other job."""
    spec = request.model_dump(mode="json", exclude={"kind", "dataset"}, exclude_unset=True)
    marks = [mark for mark in spec.get("sensitive", ()) if "id" in mark]
    ids = {mark["id"] for mark in marks}
    rules = find_rules(session, caller.owner_id, ids, dataset_id)
    if unknown := sorted(ids - rules.keys()):
        raise UnknownRule(f"none of your mine jobs has found the rule {', '.join(map(repr, unknown[:10]))}")
    for mark in marks:
        mark.update(rules[mark.pop("id")].model_dump(mode="json", include={"antecedent", "consequent"}))
    return spec


def _request_model(fields: Json) -> type[OnDataset]:
    kind = fields.get("kind")
    if not isinstance(kind, str) or kind not in REQUEST_MODELS:
        given = "" if kind is None else f", not {kind!r:.80}"
        raise InvalidSpec(f"`kind` must be one of {', '.join(REQUEST_MODELS)}{given}")
    return REQUEST_MODELS[kind]


def _merged_with_policy(policy: Json, given: Json) -> Json:
    """The parts of a policy that this kind of job takes, with the given fields merged over them."""
    accepted = set(_request_model(given).model_fields)
    if "hider" not in accepted:
        accepted.discard("options")  # A policy's options belong to its hider.
    merged = merge_specs({name: value for name, value in policy.items() if name in accepted}, given)
    check_thresholds_given(OPERATIONS[given["kind"]], merged)
    return merged


def _base_release(
    session: Session, caller: Caller, dataset: Dataset, policy_id: str | None, spec: Json
) -> str | None:
    named = spec.get("based_on")
    if named is False:
        return None
    if named is not None:
        return _named_base_release(session, caller, named)
    base = releases.default_base(session, dataset, policy_id, spec)
    if base is None:
        return None
    releases.base_job(session, base)
    try:
        SanitizeSpec.checked(spec | {"based_on": base})
    except InvalidSpec as error:
        raise InvalidSpec(
            f"this release builds on {base} by default, but {error}. Use the default hider, "
            "or send `based_on: false` if the recipient does not hold that release"
        ) from None
    return base


def _named_base_release(session: Session, caller: Caller, job_id: str) -> str:
    sanitizing = caller.own(Job).where(Job.id == job_id, Job.kind == SANITIZE.kind)
    job = session.scalar(sanitizing) if job_id.isprintable() else None
    if job is None:
        raise InvalidSpec(f"based_on: {job_id[:80]!r} is not the id of one of your sanitize jobs")
    return require_product("output", job).id
