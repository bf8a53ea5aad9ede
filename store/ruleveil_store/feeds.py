"""Feeds, their arrivals, and each recipient's way through those. Change them with the owner locked."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, Select, exists, func, select
from sqlalchemy.orm import Session, aliased

from ruleveil.core.names import glob_matches
from ruleveil_store import deliveries, events, leases, queue, webhooks
from ruleveil_store.errors import AlreadySent, ReleaseOutdated
from ruleveil_store.models import (
    ACTIVE,
    UNFINISHED,
    Arrival,
    Catalogue,
    Dataset,
    Delivery,
    Feed,
    FeedRecipient,
    FeedStep,
    Job,
    Json,
    Recipient,
    Release,
    Upload,
    new_id,
)
from ruleveil_store.queue import failure

Stage = Literal["collecting", "reading", "queued", "running", "awaiting_approval", "delivering"]
Outcome = Literal["stopped", "delivered", "unchanged", "read"]

_MOST_RUNS = 3
"""Of one step, whose copies the gate keeps finding outdated."""


@dataclass(frozen=True)
class Standing:
    """Where an unfinished step has got to. It is `queued` if it needs a job."""

    state: Stage | Outcome
    error: Json | None = None


def recipients_of(session: Session, feed: Feed) -> Sequence[Recipient]:
    members = select(Recipient).join(FeedRecipient).where(FeedRecipient.feed_id == feed.id)
    return session.scalars(members.order_by(Recipient.name)).all()


def how_to_read(feed: Feed, name: str) -> tuple[type[Dataset | Catalogue], Json]:
    """What the file of this name becomes, and its reading options."""
    if feed.catalogue and glob_matches([feed.catalogue], [name])[0]:
        return Catalogue, feed.catalogue_reading
    return Dataset, feed.reading


def newest_versions(session: Session, feed: Feed) -> dict[str, str]:
    """By name."""
    seen = select(Arrival.name, Arrival.version).filter_by(feed_id=feed.id).order_by(Arrival.number)
    return {row.name: row.version for row in session.execute(seen)}


def add_arrival(session: Session, feed: Feed, name: str, version: str) -> None:
    """With a step for each recipient that the feed has now."""
    number = (session.scalar(select(func.max(Arrival.number)).filter_by(feed_id=feed.id)) or 0) + 1
    arrival = Arrival(
        id=new_id("arr"), owner_id=feed.owner_id, feed_id=feed.id, number=number, name=name, version=version
    )
    session.add(arrival)
    session.add_all(
        FeedStep(arrival_id=arrival.id, recipient_id=to.id) for to in recipients_of(session, feed)
    )
    events.record(session, feed.owner_id, feed.id, "arrival.created", arrival.id)


def unfinished_steps(*conditions: ColumnElement[bool]) -> Select[FeedStep]:
    """In order of arrival."""
    steps = select(FeedStep).join(Arrival).where(FeedStep.status.in_(UNFINISHED), *conditions)
    return steps.order_by(Arrival.number, FeedStep.recipient_id)


def steps_in_turn() -> Select[FeedStep]:
    """Each recipient's first unfinished step, unless that has stopped."""
    step, arrival = aliased(FeedStep), aliased(Arrival)
    has_earlier = exists().where(
        step.recipient_id == FeedStep.recipient_id,
        step.status.in_(UNFINISHED),
        arrival.id == step.arrival_id,
        arrival.number < Arrival.number,
    )
    return unfinished_steps(FeedStep.status == "open", ~has_earlier)


def standing(session: Session, step: FeedStep) -> Standing:
    """Work out where a step is, from its job and delivery or else from its upload."""
    if step.job_id:
        return _standing_of_job(session, step)
    arrival = step.arrival
    if arrival.is_due:
        return Standing("collecting")
    upload = session.get(Upload, arrival.upload_id or "")
    if arrival.error or upload is None:
        deleted = failure("not_found", "its upload was deleted. Resume the feed to collect the file again")
        return Standing("stopped", arrival.error or deleted)
    if upload.status != "ready":
        return (
            Standing("reading") if upload.status == "reading" else Standing("stopped", upload.read_job.error)
        )
    if isinstance(upload, Catalogue):
        return Standing("read")
    return Standing("unchanged" if _was_sent(session, step, upload) else "queued")


def _standing_of_job(session: Session, step: FeedStep) -> Standing:
    job, delivery = session.get(Job, step.job_id), session.get_one(Delivery, step.job_id)
    if delivery.status == "delivered":
        return Standing("delivered")
    if delivery.error:
        is_outdated = delivery.error["code"] == ReleaseOutdated.code
        return Standing("queued" if is_outdated and step.runs < _MOST_RUNS else "stopped", delivery.error)
    if job and job.error:
        return Standing("stopped", job.error)
    if delivery.status == "cancelled":
        detail = (
            "its job was cancelled, withdrawn or deleted. Resume the feed to run another, or skip the file"
        )
        return Standing("stopped", failure("job_cancelled", detail))
    if job and job.status in ACTIVE:
        return Standing("running")
    is_unapproved = deliveries.waits_for(session, delivery) == deliveries.APPROVAL
    return Standing("awaiting_approval" if is_unapproved else "delivering")


def _was_sent(session: Session, step: FeedStep, upload: Upload) -> bool:
    """Whether the last file of this name that was delivered to the recipient had the very same bytes."""
    sent = select(Delivery.dataset_sha256).filter_by(recipient_id=step.recipient_id, status="delivered")
    named = sent.join(Release, Release.id == Delivery.id).where(Release.dataset_name == upload.name)
    return bool(session.scalar(named.order_by(Delivery.sequence.desc()).limit(1)) == upload.upload["sha256"])


def stop(session: Session, step: FeedStep, error: Json) -> None:
    """Hold this step and the recipient's later ones, and tell the owner."""
    arrival = step.arrival
    step.status = "stopped"
    step.error = error
    events.record(session, arrival.owner_id, arrival.feed_id, "feed.stopped", arrival.id, error["code"])
    ids = {"feed": arrival.feed_id, "arrival": arrival.id, "recipient": step.recipient_id}
    webhooks.enqueue(session, arrival.owner_id, "feed.stopped", ids)


def resume(session: Session, step: FeedStep) -> None:
    """A stopped step begins again with a new job, unless its delivery has been revived meanwhile."""
    if step.job_id and standing(session, step).state == "stopped":
        step.job_id = None
    step.status = "open"
    step.error = None
    step.runs = 0


def skip(session: Session, step: FeedStep, actor: str) -> None:
    """Never send this arrival to this recipient. Raises `AlreadySent` if it is being written."""
    if step.status == "open":
        deliveries.cancel(session, step.job_id, actor)
    else:  # One that failed half written must not hold the feed for ever.
        with suppress(AlreadySent):
            deliveries.cancel(session, step.job_id, actor)
    if step.job_id and queue.cancel(session, step.job_id):
        events.record(session, step.arrival.owner_id, actor, "job.cancelled", step.job_id)
    step.status = "skipped"
    step.error = None
    events.record(
        session, step.arrival.owner_id, actor, "arrival.skipped", step.arrival_id, step.recipient_id
    )


def remove_recipient(session: Session, recipient: Recipient, actor: str) -> None:
    """Skip all that it has yet to be sent. A delivery that is being written is finished."""
    for step in session.scalars(unfinished_steps(FeedStep.recipient_id == recipient.id)).all():
        with suppress(AlreadySent):
            skip(session, step, actor)
    session.delete(session.get_one(FeedRecipient, recipient.id))


def collect_again(session: Session, feed: Feed) -> None:
    """Make due the awaited arrivals that were lost, or were read with other options than the feed has now."""
    awaited = unfinished_steps(Arrival.feed_id == feed.id, FeedStep.job_id.is_(None))
    for arrival in {step.arrival for step in session.scalars(awaited).all()}:
        upload = session.get(Upload, arrival.upload_id or "")
        table, options = how_to_read(feed, arrival.name)
        is_sound = isinstance(upload, table) and upload.status != "failed" and upload.read_job.spec == options
        if not (is_sound or (table is Catalogue and _has_later_catalogue(session, arrival))):
            arrival.is_due = True
            arrival.error = None
    leases.wake(session, Feed, feed.id)


def _has_later_catalogue(session: Session, arrival: Arrival) -> bool:
    """If so, reading this one again would put an old catalogue in the place of the newest."""
    later = select(Arrival.id).where(Arrival.feed_id == arrival.feed_id, Arrival.number > arrival.number)
    return session.scalar(later.join(Catalogue, Catalogue.id == Arrival.upload_id).limit(1)) is not None
