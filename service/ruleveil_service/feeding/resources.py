"""Feeds and their arrivals, as the API shows them."""

from datetime import datetime
from typing import Literal

from pydantic import Field, JsonValue
from sqlalchemy.orm import Session

from ruleveil.core.model import Model
from ruleveil_service.feeding.sightings import SETTLING
from ruleveil_service.http.errors import Problem
from ruleveil_service.http.resource import Resource
from ruleveil_store import feeds, models


class Step(Model):
    """What becomes of one arrival for one recipient."""

    arrival: str
    file: str = Field(examples=["week-03.csv"])
    recipient: str
    """Its name."""
    state: feeds.Stage | feeds.Outcome | Literal["skipped"]
    """A catalogue ends as `read`. A file is `unchanged` if the recipient's last of its name was the same."""
    job: str | None
    error: Problem | None
    """Why it stopped."""


class Arrival(Resource):
    """One version of a file, or of a completed folder."""

    id: str = Field(examples=["arr_3f8a1c6e92d04b75a8e1c3d7"])
    number: int
    """Its place in the order of arrival."""
    name: str = Field(examples=["week-03.csv"])
    upload: str | None
    """The id of the dataset or the catalogue that it became."""
    steps: list[Step]
    created_at: datetime


class Progress(Model):
    """How far one recipient has got."""

    id: str
    name: str
    unfinished: int
    """How many arrivals it has yet to get through."""
    step: Step | None
    """The first of those. Null if it is up to date."""


class NotTaken(Model):
    name: str
    reason: str = Field(examples=["the folder has no file _SUCCESS"])


class Feed(Resource):
    """Makes a release of each file that arrives in a source, for each of its recipients."""

    id: str = Field(examples=["feed_5b0e7a2c94d18f63b7a0e2c5"])
    source: str = Field(examples=["exports"])
    """The name of the location. Requests may give it in place of the id."""
    recipients: list[Progress]
    reading: dict[str, JsonValue]
    catalogue: str | None
    catalogue_reading: dict[str, JsonValue]
    is_busy: bool
    """False if nothing more will happen without a new file, an approval, or the mending of a failure."""
    not_taken: list[NotTaken]
    """Up to 100 of the files and folders that the last look saw and left."""
    problem: str | None
    """Why the last look failed. The feed goes on looking."""
    looked_at: datetime | None
    """When the last look ended."""
    created_at: datetime


def show_feed(session: Session, feed: models.Feed) -> Feed:
    recipients = [_progress(session, recipient) for recipient in feeds.recipients_of(session, feed)]
    is_moving = any(
        each.step and each.step.state not in ("stopped", "awaiting_approval") for each in recipients
    )
    is_settling = any(each["reason"] == SETTLING for each in feed.not_taken)
    return Feed.of(feed, recipients=recipients, is_busy=is_moving or is_settling or feed.looked_at is None)


def show_arrival(session: Session, arrival_id: str) -> Arrival:
    arrival = session.get_one(models.Arrival, arrival_id)
    steps = sorted((_step(session, step) for step in arrival.steps), key=lambda step: step.recipient)
    return Arrival.of(arrival, upload=arrival.upload_id, steps=steps)


def _progress(session: Session, recipient: models.Recipient) -> Progress:
    steps = session.scalars(feeds.unfinished_steps(models.FeedStep.recipient_id == recipient.id)).all()
    first = _step(session, steps[0]) if steps else None
    return Progress(id=recipient.id, name=recipient.name, unfinished=len(steps), step=first)


def _step(session: Session, step: models.FeedStep) -> Step:
    state: str = step.status
    error = step.error
    if step.status == "open":
        state = feeds.standing(session, step).state
        if state in ("stopped", "unchanged"):  # That is decided only in its turn.
            state = "queued"
    elif error and (cause := feeds.standing(session, step).error) and cause["code"] == error["code"]:
        error = cause
    return Step.model_validate(
        {
            "arrival": step.arrival_id,
            "file": step.arrival.name,
            "recipient": session.get_one(models.Recipient, step.recipient_id).name,
            "state": state,
            "job": step.job_id,
            "error": error and Problem.of(**error),
        }
    )
