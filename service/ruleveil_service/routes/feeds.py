"""Feeds: a source to watch, and the recipients who get a release of each file that arrives there."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field
from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from ruleveil.core.model import Model
from ruleveil.schemas.product_catalogue import CatalogueOptions
from ruleveil.schemas.read_options import ReadOptions
from ruleveil_service.addressing import one_recipient
from ruleveil_service.erasing import erasing
from ruleveil_service.feeding.advancing import check_may_be_fed
from ruleveil_service.feeding.resources import Arrival, Feed, show_arrival, show_feed
from ruleveil_service.http.auth import NOT_FOUND, Caller, Deleter, Reader, Sender, not_found
from ruleveil_service.http.errors import ApiError, documented
from ruleveil_service.http.idempotency import CONFLICT, Idempotent
from ruleveil_service.http.json_body import Name
from ruleveil_service.http.pagination import Page, PageQuery, newest_first
from ruleveil_service.routes.locations import free_location
from ruleveil_store import feeds, models
from ruleveil_store.owners import lock_owner

router = APIRouter(prefix="/v1/feeds", tags=["feeds"])

Recipients = Annotated[list[Name], Field(min_length=1, max_length=1000, examples=[["Tolliver"]])]


class _Reading(Model):
    reading: ReadOptions = ReadOptions()
    """How to read each file. What is left out is recognised."""
    catalogue: Name | None = Field(None, examples=["products*"])
    """A glob for the names of the files that are product catalogues."""
    catalogue_reading: CatalogueOptions = CatalogueOptions()


class FeedBody(_Reading):
    source: Name
    """The name of a location. The files that are there already arrive first."""
    recipients: Recipients
    """Their names or ids. Each needs a policy and a destination, and can have only one feed."""


class FeedChanges(_Reading):
    """What is left out stays as it is. New options apply to the arrivals that have no job yet."""

    recipients: Recipients | None = None
    """One that is added gets the files that arrive from now on."""


class Resumption(Model):
    recipient: Name | None = None
    """By default, all of the feed's."""


class Skipping(Resumption):
    arrival: str = Field(max_length=1000, pattern=r"^[^\x00-\x1f]*$")
    """Its id or its name. A name stands for the earliest of that name that is still to be sent."""


@router.post("", status_code=201, responses=NOT_FOUND | CONFLICT)
def create_feed(response: Response, caller: Sender, creation: Idempotent, body: FeedBody) -> Feed:
    """Watch a source. Each file that arrives is sanitized and delivered for each recipient, in order.

    This key counts as the submitter of the feed's jobs, so another must approve them.
    """

    def build(session: Session) -> models.Feed:
        feed = models.Feed(id=models.new_id("feed"), owner_id=caller.owner_id)
        feed.source = free_location(session, caller, body.source, "source", feed.id).name
        _change(caller, feed, body, set(_Reading.model_fields))
        session.add(feed)
        _set_recipients(session, caller, feed, body.recipients)
        return feed

    feed = creation.create(models.Feed, "feed.created", build)
    response.headers["Location"] = f"{router.prefix}/{feed.id}"
    return get_feed(caller, feed.id)


@router.get("")
def list_feeds(caller: Reader, query: Annotated[PageQuery, Query()]) -> Page[Feed]:
    """The owner's feeds, newest first."""
    return newest_first(caller, models.Feed, query, lambda row: get_feed(caller, row.id))


@router.get("/{feed}", responses=NOT_FOUND)
def get_feed(caller: Reader, feed: str) -> Feed:
    """How far each recipient has got, and what has not been taken. Give its id, or its source's name."""
    with caller.store.reading() as session:
        return show_feed(session, _one_feed(session, caller, feed))


@router.get("/{feed}/arrivals", responses=NOT_FOUND)
def list_arrivals(caller: Reader, feed: str, query: Annotated[PageQuery, Query()]) -> Page[Arrival]:
    """What has arrived, newest first, and what became of it for each recipient."""
    with caller.store.reading() as session:
        feed_id = _one_feed(session, caller, feed).id
    page = newest_first(caller, models.Arrival, query, lambda row: row.id, feed_id=feed_id)
    with caller.store.reading() as session:
        _one_feed(session, caller, feed_id)  # It may have been deleted this moment.
        arrivals = [show_arrival(session, arrival_id) for arrival_id in page.data]
    return Page(data=arrivals, next_cursor=page.next_cursor, total=page.total)


@router.patch("/{feed}", responses=NOT_FOUND | documented({409: "A recipient has another feed."}))
def change_feed(caller: Sender, feed: str, body: FeedChanges) -> Feed:
    """Change its recipients, or how it reads files. This key then counts as the submitter of its jobs."""
    with caller.store.writing() as session:
        row = _locked(session, caller, feed)
        _change(caller, row, body, body.model_fields_set - {"recipients"})
        if body.recipients is not None:
            _set_recipients(session, caller, row, body.recipients)
        feeds.collect_again(session, row)
        caller.record(session, "feed.updated", row.id, ",".join(sorted(body.model_fields_set)))
        return show_feed(session, row)


@router.post("/{feed}/resume", responses=NOT_FOUND)
def resume_feed(caller: Sender, feed: str, body: Resumption | None = None) -> Feed:
    """Try again the files at which it has stopped, under the policies and options as they are now."""
    with caller.store.writing() as session:
        row = _locked(session, caller, feed)
        chosen = _steps_of(session, caller, row, body or Resumption())
        for step in session.scalars(
            feeds.unfinished_steps(*chosen, models.FeedStep.status == "stopped")
        ).all():
            feeds.resume(session, step)
            caller.record(session, "feed.resumed", step.arrival_id, step.recipient_id)
        feeds.collect_again(session, row)
        return show_feed(session, row)


@router.post("/{feed}/skip", responses=NOT_FOUND | documented({409: "It is being written."}))
def skip_arrival(caller: Sender, creation: Idempotent, feed: str, body: Skipping) -> Feed:
    """Never send this arrival, and go on with the next. Its job and its delivery are cancelled."""

    def skip(session: Session) -> models.Feed:
        row = _one_feed(session, caller, feed)
        chosen = _steps_of(session, caller, row, body)
        is_named = (models.Arrival.id == body.arrival) | (models.Arrival.name == body.arrival)
        steps = session.scalars(feeds.unfinished_steps(*chosen, is_named)).all()
        if not steps:
            raise ApiError("not_found", f"no arrival {body.arrival[:80]!r} is still to be sent")
        for step in steps:
            if step.arrival_id == steps[0].arrival_id:
                feeds.skip(session, step, caller.actor)
        return row

    # With a receipt, since a repeated request would skip the next arrival of the same name.
    creation.create(models.Feed, "feed.updated", skip, "skipped")
    return get_feed(caller, feed)


@router.delete("/{feed}", status_code=204, responses=NOT_FOUND)
def delete_feed(caller: Deleter, feed: str) -> None:
    """Stop watching, and cancel what has yet to be sent. Its datasets, jobs and releases stay."""
    with erasing(caller, feed), caller.store.writing() as session:
        row = _locked(session, caller, feed)
        _set_recipients(session, caller, row, [])
        session.execute(delete(models.Feed).filter_by(id=row.id))
        caller.record(session, "feed.deleted", row.id)


def _one_feed(session: Session, caller: Caller, id_or_source: str) -> models.Feed:
    matches = (models.Feed.id == id_or_source) | (models.Feed.source == id_or_source)
    feed = session.scalar(caller.own(models.Feed).where(matches))
    if feed is None:
        raise not_found(models.Feed, id_or_source)
    return feed


def _locked(session: Session, caller: Caller, id_or_source: str) -> models.Feed:
    lock_owner(session, caller.owner_id)
    return _one_feed(session, caller, id_or_source)


def _steps_of(
    session: Session, caller: Caller, feed: models.Feed, choice: Resumption
) -> list[ColumnElement[bool]]:
    conditions = [models.Arrival.feed_id == feed.id]
    if choice.recipient is not None:
        conditions.append(models.FeedStep.recipient_id == one_recipient(session, caller, choice.recipient).id)
    return conditions


def _change(caller: Caller, feed: models.Feed, body: _Reading, names: set[str]) -> None:
    feed.set_up_by = caller.key.id
    for name in names:
        value = getattr(body, name)
        is_options = isinstance(value, Model)
        setattr(feed, name, value.model_dump(mode="json", exclude_defaults=True) if is_options else value)


def _set_recipients(session: Session, caller: Caller, feed: models.Feed, names: list[str]) -> None:
    wanted = {one_recipient(session, caller, name) for name in names}
    present = set(feeds.recipients_of(session, feed))
    for recipient in present - wanted:
        feeds.remove_recipient(session, recipient, caller.actor)
    for recipient in sorted(wanted - present, key=lambda each: each.name):
        check_may_be_fed(recipient)
        if other := session.scalar(select(models.FeedRecipient.feed_id).filter_by(recipient_id=recipient.id)):
            raise ApiError(
                "recipient_in_use", f"the recipient {recipient.name!r} has the feed {other} already"
            )
        session.add(models.FeedRecipient(recipient_id=recipient.id, feed_id=feed.id))
