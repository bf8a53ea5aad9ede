"""The operator's list of locations. No two overlap, and none overlaps the service's own storage."""

import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from pydantic import ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from ruleveil_store import events
from ruleveil_store.blobs.bucket import open_bucket
from ruleveil_store.database import is_sqlite
from ruleveil_store.errors import LocationUnreachable, SetupError
from ruleveil_store.locations.base import Place
from ruleveil_store.locations.bucket import BucketPlace
from ruleveil_store.locations.folder import FolderPlace
from ruleveil_store.models import Feed, Location, LocationKind, Owner, Recipient, new_id
from ruleveil_store.owners import lock_owner, owner_named
from ruleveil_store.settings import PREFIX, S3Access
from ruleveil_store.store import Store

_S3 = "s3://"
_NAME = re.compile(r"(?!feed_)[A-Za-z0-9][A-Za-z0-9_.-]{0,99}")
_S3_URL = re.compile(r"s3://[a-z0-9][a-z0-9._-]*(/(?!\.\.?(/|$))[A-Za-z0-9_.=+@-]+)*")


def find_location(session: Session, owner_id: str, name: str | None) -> Location | None:
    return session.scalar(select(Location).filter_by(owner_id=owner_id, name=name))


def open_location(store: Store, location: Location) -> Place:
    """Raises `LocationUnreachable` if this process's settings do not allow it."""
    if any(_overlap(location.url, own) for own in _own_storage(store)):
        raise LocationUnreachable(location.name, "it overlaps the service's own storage")
    if not location.url.startswith(_S3):
        return FolderPlace(location.name, Path(location.url))
    access = _profile(location) if location.profile else store.settings
    return BucketPlace(location.name, open_bucket(location.url, access))


def create_location(
    store: Store, owner_name: str, name: str, kind: LocationKind, url: str, profile: str | None = None
) -> Location:
    """Give an owner a location, once it has answered."""
    if not _NAME.fullmatch(name):
        raise SetupError(
            "a location's name has only letters, digits and `_.-`, and does not begin with feed_"
        )
    if profile and not url.startswith(_S3):
        raise SetupError("only a location in S3 has a profile")
    location = Location(id=new_id("loc"), name=name, kind=kind, url=_canonical(url), profile=profile)
    try:
        open_location(store, location).names_in("probe")
    except LocationUnreachable as error:
        raise SetupError(str(error)) from None
    with store.writing() as session:
        # Every owner is locked, since an overlap with another's location counts too.
        session.execute(select(Owner.id).order_by(Owner.id).with_for_update(key_share=True))
        location.owner_id = _owner_id(session, owner_name)
        if find_location(session, location.owner_id, name):
            raise SetupError(f"{owner_name!r} has a location named {name!r} already")
        for other, its_owner in all_locations(session):
            if _overlap(location.url, other.url):
                raise SetupError(
                    f"{location.url} overlaps the location {other.name!r} of {its_owner!r}, so whoever "
                    "reads one could read the other. Choose a place beside it"
                )
        session.add(location)
        events.record(session, location.owner_id, events.OPERATOR, "location.created", location.id)
    return location


def all_locations(session: Session) -> list[tuple[Location, str]]:
    """Each with its owner's name."""
    listed = select(Location, Owner.name).join(Owner).order_by(Owner.name, Location.name)
    return [(location, owner_name) for location, owner_name in session.execute(listed)]


def delete_location(session: Session, owner_name: str, name: str) -> None:
    """Forget a location that is not in use. Its files stay."""
    owner_id = _owner_id(session, owner_name)
    lock_owner(session, owner_id)
    location = find_location(session, owner_id, name)
    if location is None:
        raise SetupError(f"{owner_name!r} has no location {name!r}")
    if user := user_of(session, location):
        raise SetupError(f"{user} uses the location {name!r}; its owner must change or delete that first")
    session.delete(location)
    events.record(session, owner_id, events.OPERATOR, "location.deleted", location.id)


def user_of(session: Session, location: Location) -> str | None:
    """The id of the feed that watches it, or of the recipient whose destination it is."""
    feed = select(Feed.id).filter_by(owner_id=location.owner_id, source=location.name)
    recipient = select(Recipient.id).filter_by(owner_id=location.owner_id, destination=location.name)
    return session.scalar(feed if location.kind == "source" else recipient)


def _owner_id(session: Session, name: str) -> str:
    owner = owner_named(session, name)
    if owner is None:
        raise SetupError(f"there is no owner {name!r}; `ruleveil keys create` makes one")
    return owner.id


def _canonical(url: str) -> str:
    """One spelling for each place, so that overlaps show."""
    if _S3_URL.fullmatch(url.removesuffix("/")):
        return url.removesuffix("/")
    if url.startswith(("file:///", "file://localhost/")):
        return str(Path(unquote(urlsplit(url).path)).resolve())
    if "://" in url or not url:
        raise SetupError(
            "a location is a folder's path, or s3://bucket/prefix with only letters, digits and `_.=+@-` "
            "in each step"
        )
    return str(Path(url).resolve())


def _own_storage(store: Store) -> list[str]:
    settings = store.settings
    paths = settings.data_dir, settings.blob_folder, is_sqlite(store.engine) and store.engine.url.database
    buckets = [] if settings.blob_folder else [unquote(settings.blob_url or "")]
    return [*buckets, *(str(Path(path).resolve()) for path in paths if path)]


def _overlap(first: str, second: str) -> bool:
    """Case and a bucket's endpoint are ignored, as one place may go by several of those."""
    one, other = (PurePosixPath(url.casefold()) for url in (first, second))
    return one.is_relative_to(other) or other.is_relative_to(one)


def _profile(location: Location) -> S3Access:
    """A profile must have its own keys, or the machine's would go to its endpoint."""
    prefix = f"{PREFIX}{location.profile}_".upper()
    try:
        access = S3Access(_env_prefix=prefix)
    except ValidationError:
        raise LocationUnreachable(location.name, f"{prefix}S3_ENDPOINT is not an http(s) address") from None
    if not (access.s3_access_key_id and access.s3_secret_access_key):
        cause = f"the operator must set {prefix}S3_ACCESS_KEY_ID and {prefix}S3_SECRET_ACCESS_KEY"
        raise LocationUnreachable(location.name, cause)
    return access
