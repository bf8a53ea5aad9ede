"""From a job's body to all that its worker needs, checked before anything is queued."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from ruleveil.core.model import Model
from ruleveil.errors import InvalidSpec, UnknownRule
from ruleveil.operations.registry import OPERATIONS, SANITIZE, check_thresholds_given
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil_service.access import check_may_submit
from ruleveil_service.addressing import Address, address_of
from ruleveil_service.http.auth import Caller
from ruleveil_service.http.errors import ApiError
from ruleveil_service.http.quotas import check_quota
from ruleveil_service.job_models import REQUEST_MODELS, OnDataset, PolicyJob
from ruleveil_store import deliveries, queue
from ruleveil_store.errors import DatasetFailed, PolicyLoosened
from ruleveil_store.models import Catalogue, Dataset, Job, Json, Policy, Recipient, Release
from ruleveil_store.policies import shortfalls
from ruleveil_store.recipients import default_recipient, must_build_on, releases_to
from ruleveil_store.rules import find_rules


@dataclass(frozen=True)
class Submission:
    kind: str
    dataset_id: str
    spec: Json
    recipient_id: str | None
    """None for the default recipient, if that has yet to be made, and for a job that is for nobody."""
    columns: dict[str, Any]
    """The job's other columns."""
    is_to_deliver: bool


def check_submission(session: Session, caller: Caller, body: object) -> Submission:
    if not isinstance(body, dict):
        raise InvalidSpec("the body must be a JSON object with a `kind`")
    fields = {name: value for name, value in body.items() if name not in ("policy", "recipient", "deliver")}
    asked = None
    if body.get("policy") is not None or body.get("recipient") is not None:
        asked = PolicyJob.checked(body)
        fields["kind"] = asked.kind
    model, operation = _request_model(fields), OPERATIONS[fields["kind"]]
    address = address_of(session, caller, asked, fields)
    policy = address.policy
    request = model.checked(_merged_with_policy(policy.spec, fields) if policy else fields)
    dataset = caller.one(session, Dataset, request.dataset)
    recipient_id = address.recipient.id if address.recipient and operation.is_for_recipient else None
    columns: dict[str, Any] = {
        "policy_id": policy and policy.id,
        "policy_version": policy and policy.version,
        "names_recipient": bool(asked and asked.recipient),
    }
    check_may_submit(session, caller, dataset, Job(kind=operation.kind, recipient_id=recipient_id, **columns))
    if dataset.status == "failed":
        raise DatasetFailed(dataset.id, dataset.read_job.error)
    spec = self_contained_spec(session, caller, request, dataset.id)
    if policy and operation is SANITIZE and (ways := shortfalls(policy.spec, spec)):
        raise PolicyLoosened(policy.id, ways)
    if "sensitive" in model.model_fields:
        columns["catalogue_id"] = _newest_catalogue(session, caller)
    if operation.is_for_recipient:
        release = operation.spec.checked(spec).as_release()
        columns["based_on"] = _newest_base(session, address, dataset, spec, release)
    is_to_deliver = _is_to_deliver(caller, address.recipient if operation is SANITIZE else None, body)
    return Submission(fields["kind"], dataset.id, spec, recipient_id, columns, is_to_deliver)


def add_job(caller: Caller, submission: Submission, session: Session) -> Job:
    """Queue the job, with its delivery. The owner must be locked."""
    check_quota(session, caller)
    dataset = caller.one(session, Dataset, submission.dataset_id, lock=True)
    if policy_id := submission.columns["policy_id"]:
        caller.one(session, Policy, policy_id)  # Had it just been deleted, nothing would bind the job.
    recipient_id = None
    if submission.recipient_id:
        recipient_id = caller.one(session, Recipient, submission.recipient_id).id
    elif submission.kind == SANITIZE.kind:
        recipient_id = default_recipient(session, caller.owner_id).id
    columns = submission.columns | {"recipient_id": recipient_id, "submitted_by": caller.key.id}
    job = queue.new_job(dataset, submission.kind, submission.spec, dataset.read_job.id, **columns)
    session.add(job)
    if submission.is_to_deliver:
        deliveries.request(session, job, caller.actor)
    return job


def _is_to_deliver(caller: Caller, recipient: Recipient | None, body: Json) -> bool:
    """By default, an output is delivered if its recipient has a destination."""
    wanted = body.get("deliver")
    if not isinstance(wanted, bool | None):
        raise InvalidSpec("deliver: must be true or false")
    has_destination = bool(recipient and recipient.destination)
    if wanted and not has_destination:
        raise InvalidSpec("deliver: this needs a `sanitize` job for a recipient that has a destination")
    if has_destination and wanted is not False:
        caller.require("download")
        return True
    return False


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


def _newest_catalogue(session: Session, caller: Caller) -> str | None:
    catalogues = session.scalars(caller.own(Catalogue).order_by(Catalogue.created_at.desc()))
    newest = next((each for each in catalogues.all() if each.status != "failed"), None)
    if newest and newest.status == "reading":
        raise ApiError(
            "not_ready", f"the catalogue is still being read: GET /v1/catalogues/{newest.id}?wait=30"
        )
    return newest.id if newest else None


def _newest_base(
    session: Session, address: Address, dataset: Dataset, spec: Json, release: SanitizeSpec
) -> str | None:
    """As far as it is known now. The worker looks again, and at the transactions too."""
    recipient, policy_id = address.recipient, address.policy.id if address.policy else None
    if spec.get("based_on") is not None or recipient is None:
        return spec.get("based_on") or None
    chain = [
        each
        for each in releases_to(session, recipient.id)
        if must_build_on(each, recipient, policy_id, dataset)
    ]
    if not chain or release.can_build_on_a_release:
        return chain[0].id if chain else None
    released = select(Job.spec).join(Release, Release.id == Job.id)
    if (
        spec
        in session.scalars(
            released.where(Job.dataset_id == dataset.id, Job.recipient_id == recipient.id)
        ).all()
    ):
        return None  # A rerun gives the same bytes.
    raise InvalidSpec(
        f"this release must build on {chain[0].id}, which went to the recipient {recipient.name!r}, and this "
        "hider cannot do that with these edits. Use the default hider or, if the file is for somebody else, "
        "name them in `recipient`"
    )
