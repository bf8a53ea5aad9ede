"""The client's methods for locations, deliveries and feeds."""

import time
from collections.abc import Iterable, Iterator
from typing import Any

from ruleveil.client.base import LONG_POLL, BaseClient, Spec, as_fields, id_of, path_of
from ruleveil.client.errors import Refused, as_error
from ruleveil.client.resources import Arrival, Delivery, Feed, Job, Location, Recipient

_FEED_POLL = 0.3
_LOOKS = 2
"""The first look to end may have begun before the last file was dropped."""


class FeedClient(BaseClient):
    def locations(self) -> Iterator[Location]:
        """The sources and destinations that the operator has given this owner."""
        return self.entries("/v1/locations", Location)

    def deliver(self, job: Job | str) -> Delivery:
        """Deliver an output that was held back with `deliver=False`, or whose delivery failed."""
        return self._send("POST", f"{path_of(job, 'jobs')}/deliver", Delivery)

    def delivery(self, job: Job | str) -> Delivery:
        """Its present state."""
        return self._get(f"{path_of(job, 'jobs')}/delivery", Delivery)

    def wait_for_delivery(self, job: Job | str) -> Delivery:
        """The delivery once its manifest is written. Raises if it fails, is cancelled or needs approval."""
        while True:
            delivery = self._get(f"{path_of(job, 'jobs')}/delivery", Delivery, wait=LONG_POLL)
            if delivery.status == "delivered":
                return delivery
            if delivery.error:
                raise as_error(delivery.error, None)
            if delivery.status == "cancelled":
                raise Refused(f"{delivery.id} was withdrawn, or has left no output", "job_cancelled")
            if delivery.waits_for == "approval":
                raise Refused(f"{delivery.id} is delivered once another key approves it", "approval_required")

    def create_feed(
        self,
        source: str,
        recipients: Iterable[Recipient | str],
        *,
        reading: Spec = None,
        catalogue: str | None = None,
        catalogue_reading: Spec = None,
    ) -> Feed:
        """Watch the location named `source`. Files whose names match the glob `catalogue` are catalogues."""
        options = {"reading": reading, "catalogue": catalogue, "catalogue_reading": catalogue_reading}
        return self._send("POST", "/v1/feeds", Feed, source=source, **_body(recipients=recipients, **options))

    def feed(self, feed: Feed | str) -> Feed:
        """Its present state. In all these methods, the name of its source will do."""
        return self._get(_feed_path(feed), Feed)

    def feeds(self) -> Iterator[Feed]:
        return self.entries("/v1/feeds", Feed)

    def wait_for_feed(self, feed: Feed | str) -> Feed:
        """The feed once it has done all that it can with the files that are in its source now.

        Then look at its `stopped`, `awaiting_approval` and `problem`.
        """
        looks = {(feed := self.feed(feed)).looked_at}
        while len(looks) <= _LOOKS or (feed.is_busy and not feed.problem):
            time.sleep(_FEED_POLL)
            looks.add((feed := self.feed(feed)).looked_at)
        return feed

    def update_feed(self, feed: Feed | str, **changes: Any) -> Feed:
        """The keywords are `recipients`, `reading`, `catalogue` and `catalogue_reading`."""
        return self._send("PATCH", _feed_path(feed), Feed, **_body(**changes))

    def arrivals(self, feed: Feed | str) -> Iterator[Arrival]:
        """Newest first."""
        return self.entries(f"{_feed_path(feed)}/arrivals", Arrival)

    def resume_feed(self, feed: Feed | str, recipient: Recipient | str | None = None) -> Feed:
        """Try again the files at which it has stopped."""
        return self._send(
            "POST", f"{_feed_path(feed)}/resume", Feed, recipient=recipient and id_of(recipient)
        )

    def skip_arrival(
        self, feed: Feed | str, arrival: Arrival | str, recipient: Recipient | str | None = None
    ) -> Feed:
        """Never send this arrival, to one recipient or by default to any. Its name will do."""
        chosen = {"arrival": id_of(arrival), "recipient": recipient and id_of(recipient)}
        return self._send("POST", f"{_feed_path(feed)}/skip", Feed, **chosen)


def _feed_path(feed: Feed | str) -> str:
    return path_of(feed, "feeds")


def _body(**fields: Any) -> dict[str, Any]:
    for name in fields.keys() & {"reading", "catalogue_reading"}:
        fields[name] = as_fields(fields[name])
    if "recipients" in fields:
        given = fields["recipients"]
        fields["recipients"] = [given] if isinstance(given, str) else list(map(id_of, given))
    return fields
