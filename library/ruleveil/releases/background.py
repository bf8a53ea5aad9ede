"""What a job must know besides its file and its spec."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ruleveil.releases.ledger import Ledger
from ruleveil.releases.merging import merged
from ruleveil.schemas.marks import Sensitive
from ruleveil.schemas.read_options import ReadOptions


@dataclass(frozen=True)
class Background:
    earlier: Ledger | None = None
    """All that the job's recipient was sent."""
    is_assumed: bool = False
    """Nobody said who gets this file. It may be somebody who has seen none of what `earlier` shows."""
    others: Mapping[str, Ledger] = field(default_factory=dict)
    """The same for other recipients, by name."""
    under_policy: bool = False
    """A policy is written for every month, so some of its products may have no sales in this one."""
    dropped_marks: Sequence[Sensitive] = ()
    """The owner has taken these out of the policy, so earlier releases no longer pass their secrets on."""
    based_on: str | None = None
    """What the report calls the latest release in `earlier`, if the spec does not name it."""
    key: bytes | None = field(default=None, repr=False)
    """The owner's secret key, from which unlinking draws. By default, the one in the user's key file."""


@dataclass(frozen=True)
class StoredLedger:
    """Of one part of a release."""

    size: Callable[[], int]
    """About the bytes that it takes in memory."""
    load: Callable[[], Ledger]

    @staticmethod
    def of(ledger: Ledger) -> "StoredLedger":
        line = 20 + 4 * len(ledger.sent.columns)
        return StoredLedger(lambda: line * len(ledger.sent.transactions.items), lambda: ledger)


@dataclass(frozen=True)
class StoredBackground:
    """A background whose ledgers may be too large to hold together. They are listed newest first."""

    rest: Background = field(default_factory=Background)
    earlier: Sequence[StoredLedger] = ()
    others: Mapping[str, Sequence[StoredLedger]] = field(default_factory=dict)

    @staticmethod
    def of(background: Background) -> "StoredBackground":
        return StoredBackground(
            replace(background, earlier=None, others={}),
            [StoredLedger.of(background.earlier)] if background.earlier else [],
            {name: [StoredLedger.of(ledger)] for name, ledger in background.others.items()},
        )

    @property
    def size(self) -> int:
        return sum(ledger.size() for ledgers in (self.earlier, *self.others.values()) for ledger in ledgers)

    def loaded(self) -> Background:
        def load(ledgers: Sequence[StoredLedger]) -> Ledger:
            return merged([ledger.load() for ledger in ledgers])

        others = {name: load(ledgers) for name, ledgers in self.others.items()}
        return replace(self.rest, earlier=load(self.earlier) if self.earlier else None, others=others)


Gatherer = Callable[[ReadOptions, Callable[[Ledger], bool]], StoredBackground]
"""Finds the background, given how the file is read and a test of whether a ledger has some of its rows."""
