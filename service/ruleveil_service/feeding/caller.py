"""A feed makes its uploads and jobs by the same code as a request does."""

from dataclasses import dataclass
from typing import Self

from ruleveil_service.http.auth import Caller
from ruleveil_store.broker import NotifyWorker
from ruleveil_store.models import Feed, Key
from ruleveil_store.store import Store


@dataclass(frozen=True)
class FeedCaller(Caller):
    """It submits as the key that set the feed up, so that this key cannot approve what the feed makes."""

    feed_id: str

    @classmethod
    def of(cls, feed: Feed, store: Store, notify_worker: NotifyWorker) -> Self:
        key = Key(id=feed.set_up_by, owner_id=feed.owner_id, scopes=["read", "write", "download"])
        return cls(key, store, notify_worker, feed.id)

    @property
    def actor(self) -> str:
        return self.feed_id
