"""What a job must know besides its file and its spec."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ruleveil.releases.ledger import Ledger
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
    salt: str | None = None
    """What sets this recipient's pseudonyms apart. By default that of `earlier`, or else a new one."""


Gatherer = Callable[[ReadOptions, Callable[[Ledger], bool]], Background]
"""Finds the background, given how the file is read and a test of whether a ledger has some of its rows."""
