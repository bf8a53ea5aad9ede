"""Takes deliveries through the gate and writes them. Any number of processes may do so at once.

A release counts as sent before its first byte is written, as a recipient can read a half-written folder.
An attempt that is cut short is made again with the same folder and the same bytes.
"""

from io import BytesIO

from sqlalchemy.orm import Session

from ruleveil.errors import RuleveilError
from ruleveil_service.delivering.parcel import MANIFEST, Parcel, packed
from ruleveil_store import deliveries, gate, leases
from ruleveil_store.errors import ApprovalRequired, LocationUnreachable, ReleaseOutdated
from ruleveil_store.leases import Lease, LeaseLost
from ruleveil_store.locations import Place, find_location, open_location
from ruleveil_store.logs import log
from ruleveil_store.models import UNDER_WAY, Dataset, Delivery, Job, Location, Recipient, Release
from ruleveil_store.outages import logged_outage
from ruleveil_store.queue import failure, outage_pause
from ruleveil_store.store import Store


class _Postponed(Exception):
    """Its message is what the delivery waits for."""


class _Undeliverable(RuleveilError):
    code = "undeliverable"


def due_deliveries(store: Store) -> list[str]:
    with store.reading() as session:
        return deliveries.due(session)


def attempt_delivery(store: Store, job_id: str) -> None:
    """Deliver the job's output, or record why that must wait or has failed."""
    lease = leases.take(store, Delivery, job_id)
    if lease is None:
        return
    with leases.holding(lease):
        try:
            if lease.row.status in UNDER_WAY:
                _deliver(lease)
        except LeaseLost:
            raise
        except Exception as error:
            if reason := _reason_to_wait(error):
                lease.change(waits_for=reason)
            elif outage := logged_outage(error):
                cause = error if isinstance(error, LocationUnreachable) else outage.value
                lease.pause = outage_pause(lease.row.outages)
                lease.change(waits_for=f"the end of an outage: {cause}", outages=lease.row.outages + 1)
            else:
                _fail(lease, error)


def _reason_to_wait(error: Exception) -> str | None:
    if isinstance(error, ReleaseOutdated) and error.passes_by_itself:
        return "the newest catalogue to be read"
    if isinstance(error, ApprovalRequired):
        return deliveries.APPROVAL
    return str(error) if isinstance(error, _Postponed) else None


def _deliver(lease: Lease[Delivery]) -> None:
    store, delivery = lease.store, lease.row
    with store.reading() as session:
        job = session.get(Job, delivery.id)
        location = _destination(session, delivery)
    if delivery.status == "writing" and location and _has_manifest(store, location, delivery):
        return _finish(lease)  # The last attempt ended between the manifest and its record.
    if job is None or job.status != "succeeded":
        return _give_up(lease)
    if location is None:
        raise _Undeliverable("the recipient has no destination any more. Give it one, and deliver again")
    with store.reading() as session:
        _check_order(session, job, delivery)
    gate.check(store, job)
    place = open_location(store, location)
    place.names_in("probe")  # While the destination is out of reach, nothing counts as sent.
    with packed(store, job) as parcel:
        _write(lease, place, parcel, *_pass_gate(lease, job, location))
    return _finish(lease)


def _destination(session: Session, delivery: Delivery) -> Location | None:
    recipient = session.get(Recipient, delivery.recipient_id)
    return find_location(session, delivery.owner_id, recipient.destination) if recipient else None


def _has_manifest(store: Store, location: Location, delivery: Delivery) -> bool:
    return MANIFEST in open_location(store, location).names_in(delivery.folder or "")


def _check_order(session: Session, job: Job, delivery: Delivery) -> None:
    if delivery.status == "waiting" and (earlier := deliveries.one_ahead(session, job)):
        raise _Postponed(f"the delivery of {earlier}")


def _pass_gate(lease: Lease[Delivery], job: Job, location: Location) -> tuple[Delivery, str | None, float]:
    """Returns the delivery with its number, the folder before it, and when the output was released."""
    with (
        gate.releasing(lease.store, job, lease.row.asked_by) as record,
        lease.writing() as (session, delivery),
    ):
        destination = _destination(session, delivery)
        if session.get(Job, job.id) is None or destination is None or destination.id != location.id:
            raise _Postponed("another attempt")
        _check_order(session, job, delivery)
        record(session)
        if delivery.status == "waiting":
            deliveries.begin_writing(session, delivery)
        destination.delivered_to = delivery.recipient_id
        delivery.destination = destination.name
        delivery.dataset_sha256 = session.get_one(Dataset, job.dataset_id).upload["sha256"]
        delivery.waits_for = None
        previous = deliveries.previous(session, delivery)
        return delivery, previous.folder if previous else None, session.get_one(Release, job.id).created_at


def _write(
    lease: Lease[Delivery],
    place: Place,
    parcel: Parcel,
    delivery: Delivery,
    previous: str | None,
    released_at: float,
) -> None:
    written = []
    for file, content in parcel.files():
        lease.confirm()
        place.write(f"{delivery.folder}/{file.name}", content, file.size)
        written.append(file)
    manifest = parcel.manifest(delivery, previous, released_at, written)
    lease.confirm()
    place.write(f"{delivery.folder}/{MANIFEST}", BytesIO(manifest), len(manifest))


def _finish(lease: Lease[Delivery]) -> None:
    with lease.writing() as (session, delivery):
        deliveries.finish(session, delivery)
    log.info("release_delivered", job_id=delivery.id)


def _give_up(lease: Lease[Delivery]) -> None:
    """The job has left no output. Its own end has been announced."""
    if lease.row.sequence is not None:
        raise _Undeliverable("the job was deleted while it was being written, so its folder has no manifest")
    with lease.writing() as (session, delivery):
        deliveries.cancel(session, delivery.id, delivery.asked_by)


def _fail(lease: Lease[Delivery], error: Exception) -> None:
    if not isinstance(error, RuleveilError):
        log.error("delivery_failed", exc_info=error, job_id=lease.row.id)
        cause = failure("internal_error", "the delivery failed unexpectedly; the operator's log says where")
    elif isinstance(error, ReleaseOutdated) and error.cause == "policy":  # Its own words name secrets.
        cause = failure(error.code, "this copy falls short of the policy as it is now. Submit the job again")
    else:
        cause = failure(error.code, str(error))
    with lease.writing() as (session, delivery):
        deliveries.fail(session, delivery, cause)
