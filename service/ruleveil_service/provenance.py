"""Where a release came from. It is looked up for each report, so that a deleted name stays in none."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ruleveil.schemas.report import Provenance
from ruleveil_store.models import DEFAULT_RECIPIENT, Dataset, Job, Json, Policy, Recipient, Release


def provenance_of(session: Session, job: Job) -> Provenance:
    recipient = _name(session, Recipient, job.recipient_id)
    return Provenance.model_validate(
        {
            "file": _name(session, Dataset, job.dataset_id) or "",
            "made_at": job.finished_at,
            "recipient": None if recipient == DEFAULT_RECIPIENT else recipient,
            "policy": _name(session, Policy, job.policy_id),
            "policy_version": job.policy_version,
            "based_on": _earlier(session, job.based_on) if job.based_on else None,
        }
    )


def _earlier(session: Session, job_id: str) -> Json:
    release = session.get(Release, job_id)
    made = release or session.get(Job, job_id)
    return {
        "id": job_id,
        "file": _name(session, Dataset, made.dataset_id) if made else None,
        "released_at": release.created_at if release else None,
    }


def _name(session: Session, table: type[Dataset | Policy | Recipient], row_id: str | None) -> str | None:
    return session.scalar(select(table.name).where(table.id == row_id))
