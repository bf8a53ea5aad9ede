"""Locations: the sources and destinations that the operator has given an owner."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field
from sqlalchemy.orm import Session

from ruleveil.errors import InvalidSpec
from ruleveil_service.http.auth import Caller, Reader
from ruleveil_service.http.errors import ApiError
from ruleveil_service.http.pagination import Page, PageQuery, newest_first
from ruleveil_service.http.resource import Resource
from ruleveil_store import models
from ruleveil_store.locations.records import find_location, user_of

router = APIRouter(prefix="/v1/locations", tags=["feeds"])


class Location(Resource):
    """A folder or an S3 prefix. Only the operator can make one, or see where it is."""

    name: str = Field(examples=["to-tolliver"])
    kind: models.LocationKind
    """A feed can watch a `source`, and a recipient can have a `destination`."""
    used_by: str | None
    """The id of that feed or recipient."""
    delivered_to: str | None
    """The recipient whose releases it holds. No other can have it."""
    created_at: datetime


@router.get("")
def list_locations(caller: Reader, query: Annotated[PageQuery, Query()]) -> Page[Location]:
    """The owner's locations, newest first."""

    def as_resource(row: models.Location) -> Location:
        with caller.store.reading() as session:
            return Location.of(row, used_by=user_of(session, row))

    return newest_first(caller, models.Location, query, as_resource)


def free_location(
    session: Session, caller: Caller, name: str, kind: models.LocationKind, user_id: str
) -> models.Location:
    """The location of this name, if that feed or recipient may have it. The owner must be locked."""
    location = find_location(session, caller.owner_id, name) if name.isprintable() else None
    if location is None:
        raise ApiError("not_found", f"there is no location {name[:80]!r}; only the operator can add one")
    if location.kind != kind:
        raise InvalidSpec(f"the location {name!r} is a {location.kind}, and this needs a {kind}")
    if (user := user_of(session, location)) not in (None, user_id):
        raise ApiError("location_in_use", f"the location {name!r} is the {kind} of {user}")
    if location.delivered_to not in (None, user_id):
        detail = f"the location {name!r} holds releases to {location.delivered_to}, which no other may see"
        raise ApiError("location_in_use", detail)
    return location
