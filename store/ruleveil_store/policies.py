"""Which policy binds a job now, and whether the job meets it."""

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session

from ruleveil.operations.registry import SANITIZE
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.schemas.tightening import loosenings
from ruleveil_store.errors import ReleaseOutdated
from ruleveil_store.models import Job, Json, Policy, Recipient

_OF_RECIPIENT = select(Recipient.policy_id).where(Recipient.id == Job.recipient_id).scalar_subquery()
_BINDING_POLICY = func.coalesce(_OF_RECIPIENT.correlate(Job), Job.policy_id)
"""The id of the policy that binds a job: its recipient's or, failing that, its own."""


def shortfalls(policy: Json, job: Json) -> list[str]:
    """Each way in which a job's spec is looser than a policy's."""
    return list(loosenings(SanitizeSpec.checked(policy), SanitizeSpec.checked(job)))


def check_policy(session: Session, job: Job) -> None:
    """Raise unless the job meets its policy, which may have been tightened or replaced since it ran."""
    # From the database, since the policy may have been deleted after `job` was read.
    if unmet_id := session.scalar(select(Job.unmet_policy_id).where(Job.id == job.id)):
        raise ReleaseOutdated.behind_former_policy(unmet_id)
    policy = session.scalar(select(Policy).join(Job, Policy.id == _BINDING_POLICY).where(Job.id == job.id))
    if policy and (unmet := shortfalls(policy.spec, job.spec)):
        raise ReleaseOutdated.behind_policy(policy.id, policy.version, unmet)


def hold_jobs_that_fall_short(session: Session, owner_id: str, which: ColumnElement[bool]) -> None:
    """Keep the gate shut for those of these jobs that their policy refuses now.

    Call it before that policy ceases to bind them, with the owner locked.
    """
    bound = select(Job.id, Job.spec, Policy).join(Policy, Policy.id == _BINDING_POLICY)
    own = bound.where(Job.owner_id == owner_id, Job.kind == SANITIZE.kind, which)
    for job_id, spec, policy in session.execute(own).all():
        if shortfalls(policy.spec, spec):
            session.execute(update(Job).where(Job.id == job_id).values(unmet_policy_id=policy.id))
