"""Recipients, and what each has been sent."""

from collections.abc import Sequence

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from ruleveil_store import events
from ruleveil_store.errors import AlreadySent
from ruleveil_store.models import DEFAULT_RECIPIENT, Job, Link, Recipient, Release, Upload, new_id
from ruleveil_store.store import Store


def find_recipient(session: Session, owner_id: str, id_or_name: str) -> Recipient | None:
    matches = (Recipient.id == id_or_name) | (Recipient.name == id_or_name)
    return session.scalar(select(Recipient).where(Recipient.owner_id == owner_id, matches))


def default_recipient(session: Session, owner_id: str) -> Recipient:
    """Made when it is first needed. The owner must be locked."""
    recipient = find_recipient(session, owner_id, DEFAULT_RECIPIENT)
    if recipient is None:
        recipient = Recipient(id=new_id("rcp"), owner_id=owner_id, name=DEFAULT_RECIPIENT)
        session.add(recipient)
    return recipient


def releases_to(session: Session, recipient_id: str | None) -> Sequence[Release]:
    """Newest first."""
    sent = select(Release).where(Release.recipient_id == recipient_id)
    return session.scalars(sent.order_by(Release.created_at.desc(), Release.id)).all()


def must_build_on(release: Release, recipient: Recipient, policy_id: str | None, dataset: Upload) -> bool:
    """The default recipient may stand for several partners, so its other releases count by their data."""
    return (
        recipient.name != DEFAULT_RECIPIENT
        or (policy_id is not None and release.policy_id == policy_id)
        or (release.lineage == dataset.lineage and release.dataset_id != dataset.id)
    )


def note_download_begun(session: Session, job_id: str) -> None:
    session.execute(update(Release).filter_by(id=job_id, download=None).values(download="unfinished"))


def note_download_ended(store: Store, job_id: str, start: int, end: int, size: int) -> None:
    """Record that these bytes of a release's file have left. A download may go on from a broken one."""
    leaves_no_gap = update(Release).where(Release.id == job_id, Release.downloaded_bytes.between(start, end))
    reached = {"downloaded_bytes": end, "download": "complete" if end == size else "unfinished"}
    with store.writing() as session:
        session.connection().execute(leaves_no_gap.values(**reached))


def withdraw(session: Session, release: Release, actor: str) -> None:
    """As if it had never passed the gate. The owner must be locked, and any delivery cancelled."""
    links = (
        session.connection().execute(delete(Link).where(Link.job_id == release.id).returning(Link.id)).all()
    )
    session.refresh(release)  # A download by link that was under way has ended by now.
    if release.fetched_at:
        raise AlreadySent(release.id)
    for link in links:
        events.record(session, release.owner_id, actor, "link.revoked", link.id)
    session.execute(update(Job).where(Job.id == release.id).values(released_at=None))
    session.delete(release)
    events.record(session, release.owner_id, actor, "release.withdrawn", release.id)


def erase_recipient(session: Session, recipient: Recipient, actor: str) -> None:
    """With its releases, and its jobs, whose outputs hold the same."""
    jobs = delete(Job).where(Job.owner_id == recipient.owner_id, Job.recipient_id == recipient.id)
    for job in session.connection().execute(jobs.returning(Job.id)).all():
        events.record(session, recipient.owner_id, actor, "job.deleted", job.id)
    session.delete(recipient)
    events.record(session, recipient.owner_id, actor, "recipient.deleted", recipient.id)
