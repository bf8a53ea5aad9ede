"""Looks in each feed's source, records what has arrived, and has it collected."""

from collections import defaultdict

from sqlalchemy import select

from ruleveil_service.feeding.caller import FeedCaller
from ruleveil_service.feeding.collecting import collect
from ruleveil_service.feeding.sightings import SETTLING, Settling, Sighting, sightings
from ruleveil_store import feeds, leases
from ruleveil_store.broker import NotifyWorker
from ruleveil_store.database import now
from ruleveil_store.errors import LocationUnreachable
from ruleveil_store.leases import Lease, LeaseLost
from ruleveil_store.locations import Place, find_location, open_location
from ruleveil_store.logs import log
from ruleveil_store.models import UNFINISHED, Arrival, Dataset, Feed, FeedStep, Json
from ruleveil_store.outages import logged_outage
from ruleveil_store.store import Store

_MOST_SHOWN = 100


class Watcher:
    def __init__(self, store: Store, notify_worker: NotifyWorker) -> None:
        self._store, self._notify_worker = store, notify_worker
        self._settling: defaultdict[str, Settling] = defaultdict(Settling)

    def due_feeds(self) -> list[str]:
        with self._store.reading() as session:
            return list(session.scalars(select(Feed.id).where(Feed.due_at <= now())))

    def look(self, feed_id: str) -> None:
        """Whatever goes wrong is shown as the feed's `problem`, and is tried again at the next look."""
        lease = leases.take(self._store, Feed, feed_id)
        if lease is None:
            return
        with leases.holding(lease):
            try:
                lease.change(not_taken=self._look(lease), problem=None, looked_at=now())
            except LeaseLost:
                raise
            except Exception as error:
                lease.change(problem=_problem(error), looked_at=now())

    def _look(self, lease: Lease[Feed]) -> list[Json]:
        """Returns what it has seen and left."""
        feed = lease.row
        with self._store.reading() as session:
            location = find_location(session, feed.owner_id, feed.source)
            known = feeds.newest_versions(session, feed)
        if location is None:
            raise LeaseLost
        place = open_location(self._store, location)
        seen = {_recorded_name(sighting): sighting for sighting in sightings(place.entries())}
        left = {name: reason for name, sighting in seen.items() if (reason := sighting.why_unfinished())}
        whole = {name: sighting for name, sighting in seen.items() if name not in left}
        new = [sighting for name, sighting in whole.items() if known.get(name) != sighting.version]
        left |= dict.fromkeys(map(_recorded_name, self._record_settled(lease, place, new)), SETTLING)
        caller = FeedCaller.of(feed, self._store, self._notify_worker)
        for arrival in self._due_arrivals(feed):
            collect(lease, caller, arrival, place, whole.get(arrival.name))
        return [{"name": name, "reason": left[name]} for name in sorted(left)[:_MOST_SHOWN]]

    def _record_settled(self, lease: Lease[Feed], place: Place, new: list[Sighting]) -> list[Sighting]:
        """Returns the others."""

        def arrival_order(sighting: Sighting) -> tuple[float, bool, str]:
            is_dataset = feeds.how_to_read(lease.row, sighting.name)[0] is Dataset
            return sighting.deciding.arrived_at, is_dataset, sighting.name

        new = sorted(new, key=arrival_order)
        seconds = self._store.settings.settle_seconds if place.shows_unfinished_files else 0
        settled = self._settling[lease.row.id].settled(new, seconds)
        for sighting in settled:
            with lease.writing() as (session, feed):
                feeds.add_arrival(session, feed, _recorded_name(sighting), sighting.version)
        return new[len(settled) :]

    def _due_arrivals(self, feed: Feed) -> list[Arrival]:
        """One that has been skipped for everybody is left alone, so that it cannot hold up the others."""
        is_awaited = Arrival.steps.any(FeedStep.status.in_(UNFINISHED))
        with self._store.reading() as session:
            due = select(Arrival).filter_by(feed_id=feed.id, is_due=True).where(is_awaited)
            return list(session.scalars(due.order_by(Arrival.number)))


def _recorded_name(sighting: Sighting) -> str:
    """A name on disk may be bytes that no database takes as text."""
    return sighting.name if sighting.name.isprintable() else ascii(sighting.name)[1:-1]


def _problem(error: Exception) -> str:
    if outage := logged_outage(error):
        return str(error) if isinstance(error, LocationUnreachable) else outage.value
    log.error("feed_failed", exc_info=error)
    return "the look failed unexpectedly; the operator's log says where"
