"""Deliveries: an output's way to its recipient's destination."""

from datetime import datetime
from functools import partial
from typing import Self

from fastapi import APIRouter, Request
from pydantic import Field

from ruleveil.errors import InvalidSpec
from ruleveil.operations.registry import SANITIZE
from ruleveil_service.http.auth import NOT_FOUND, Anyone, Downloader
from ruleveil_service.http.errors import ApiError, Problem, documented
from ruleveil_service.http.long_poll import Wait, short_read, wait_for
from ruleveil_service.http.resource import Resource
from ruleveil_service.products import output_for
from ruleveil_store import deliveries, models
from ruleveil_store.owners import lock_owner

router = APIRouter(prefix="/v1/jobs/{job_id}", tags=["feeds"], responses=NOT_FOUND)


class Delivery(Resource):
    """The writing of one release to its recipient's destination."""

    id: str = Field(examples=["job_9d2e6a41c07b5f83e1a4d692"])
    """The id of its job."""
    status: models.DeliveryStatus
    """It counts as sent from `writing` on. It is `cancelled` if it is withdrawn, or has no output."""
    waits_for: str | None = Field(examples=["approval"])
    """Why the last attempt did not finish it."""
    destination: str | None
    """The name of the location. Null, like `folder` and `sequence`, until it has passed the gate."""
    folder: str | None = Field(examples=["000003-job_9d2e6a41c07b5f83e1a4d692"])
    sequence: int | None
    error: Problem | None
    """Why it failed."""
    delivered_at: datetime | None
    """When its manifest had been written."""

    @classmethod
    def shown(cls, row: models.Delivery) -> Self:
        return cls.of(row, error=row.error and Problem.of(**row.error))


@router.post("/deliver", status_code=202, responses=documented({409: "The job has no output."}))
def deliver_output(caller: Downloader, job_id: str) -> Delivery:
    """Deliver an output that was held back, or whose delivery failed. Asking twice delivers it once."""
    job = output_for(caller, job_id)
    if job.kind != SANITIZE.kind or models.NOTE not in job.products:
        raise InvalidSpec("only the output of a `sanitize` job, with its data note, can be delivered")
    with caller.store.writing() as session:
        lock_owner(session, caller.owner_id)
        recipient = caller.one(session, models.Recipient, job.recipient_id or "")
        if recipient.destination is None:
            raise InvalidSpec(f"the recipient {recipient.name!r} has no destination")
        delivery = deliveries.request(session, job, caller.actor)
    return Delivery.shown(delivery)


@router.get("/delivery")
async def get_delivery(request: Request, caller: Anyone, job_id: str, wait: Wait = 0) -> Delivery:
    """How the job's delivery stands, even if the job has been deleted. Any key may ask.

    `wait` ends when the delivery does, or when it needs approval.
    """

    def read() -> Delivery:
        with caller.store.reading() as session:
            row = session.scalar(caller.own(models.Delivery).filter_by(id=job_id))
            if row is None:
                raise ApiError("not_found", f"there is no delivery of {job_id[:80]!r}")
            waits_for = deliveries.waits_for(session, row)
        return Delivery.shown(row).model_copy(update={"waits_for": waits_for})

    def is_at_rest(seen: Delivery) -> bool:
        return seen.status not in models.UNDER_WAY or seen.waits_for == deliveries.APPROVAL

    return await wait_for(request, wait, partial(short_read, request, read), is_at_rest)
