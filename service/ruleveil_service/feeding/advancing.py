"""Takes each of a feed's recipients through the arrivals. A job is submitted once the last is delivered."""

from sqlalchemy.orm import Session

from ruleveil.errors import InvalidSpec, RuleveilError
from ruleveil_service.feeding.caller import FeedCaller
from ruleveil_service.http.errors import ApiError
from ruleveil_service.submissions import add_job, check_submission
from ruleveil_store import feeds
from ruleveil_store.broker import NotifyWorker
from ruleveil_store.errors import DiskFull
from ruleveil_store.models import Feed, FeedStep, Job, Recipient
from ruleveil_store.owners import lock_owner
from ruleveil_store.queue import failure
from ruleveil_store.store import Store

_CALLS_FOR_ACTION = "queued", "stopped", "delivered", "unchanged", "read"
_PASSING = "not_ready", "queue_full"
_ERASED = "the reason was erased with its job or upload"


def check_may_be_fed(recipient: Recipient) -> None:
    for lack, value in (("policy", recipient.policy_id), ("destination", recipient.destination)):
        if value is None:
            raise InvalidSpec(f"a feed's recipient needs a {lack}, and {recipient.name!r} has none")


def recipients_to_advance(store: Store) -> list[str]:
    with store.reading() as session:
        steps = session.scalars(feeds.steps_in_turn()).all()
        return [
            step.recipient_id for step in steps if feeds.standing(session, step).state in _CALLS_FOR_ACTION
        ]


def advance(store: Store, notify_worker: NotifyWorker, recipient_id: str) -> None:
    """Finish the recipient's steps that are over, and submit the job of the next.

    It is one transaction under the owner's lock, so no crash or second process can make a job twice.
    """
    with store.writing() as session:
        recipient = session.get(Recipient, recipient_id)
        if recipient is None:
            return
        lock_owner(session, recipient.owner_id)
        session.expire(recipient)
        its_turn = feeds.steps_in_turn().where(FeedStep.recipient_id == recipient_id)
        while step := session.scalar(its_turn):
            standing = feeds.standing(session, step)
            if standing.state in ("delivered", "unchanged", "read"):
                step.status = standing.state
            elif standing.error and standing.state == "stopped":
                feeds.stop(session, step, failure(standing.error["code"], _ERASED))
            else:
                break
        if not step or standing.state != "queued":
            return
        caller = FeedCaller.of(session.get_one(Feed, step.arrival.feed_id), store, notify_worker)
        job = _submit(session, caller, step, recipient)
    if job:
        caller.notify_queued(job)


def _submit(session: Session, caller: FeedCaller, step: FeedStep, recipient: Recipient) -> Job | None:
    """None if it must wait, or has stopped."""
    try:
        check_may_be_fed(recipient)
        body = {"dataset": step.arrival.upload_id, "recipient": recipient.id}
        job = add_job(caller, check_submission(session, caller, body), session)
    except DiskFull:
        return None
    except ApiError as error:
        if error.problem.code not in _PASSING:
            feeds.stop(session, step, failure(error.problem.code, error.detail))
        return None
    except RuleveilError as error:
        feeds.stop(session, step, failure(error.code, str(error)))
        return None
    caller.record(session, "job.created", job.id, step.arrival_id)
    step.job_id = job.id
    step.runs += 1
    return job
