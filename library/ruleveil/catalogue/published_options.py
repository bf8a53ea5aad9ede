"""The parameters of the published hiders."""

from typing import Annotated, Literal

from pydantic import Field

from ruleveil.catalogue.hider import EditKind, Options

Share = Annotated[float, Field(ge=0, le=1)]
Population = Annotated[int, Field(ge=2, le=1000)]
Generations = Annotated[int, Field(ge=0, le=100_000)]


class Disclosure(Options):
    psi: Literal["auto"] | Share | list[Share] = "auto"
    """The share of supporting transactions to leave unedited: one number, or a list with one for each
    sensitive rule. `auto` leaves the most that keeps the itemset infrequent; more may fail the job."""


class Window(Disclosure):
    window: int = Field(10_000, ge=1, lt=2**31)
    """How many consecutive transactions are sanitized together."""


class Conflict(Options):
    max_conflict: int | None = Field(None, ge=1)
    """Never edit a transaction that holds more sensitive itemsets than this. The job may then fail."""


class Restoration(Options):
    p_remove: Share = 0.65
    """The chance of removing an item that `hf` would remove and `nhf` would keep."""


class Weights(Options):
    weights: tuple[Share, Share, Share] = (0.5, 0.4, 0.1)
    """The weights of hiding failure, lost itemsets and new itemsets in the score."""


class CompactSearch(Weights):
    drops: int | None = Field(None, ge=1)
    """How many transactions to drop. By default, as many as a greedy choice needs."""
    generations: int = Field(200, ge=1, le=100_000)
    """Rounds of search, each of which compares two candidate solutions."""


class Evolution(Options):
    population: Population = 30
    """Candidate solutions in a generation."""
    generations: Generations = 50
    """Rounds of breeding."""
    blank: bool = False
    """In a table, empty single cells instead of dropping whole rows. The edits are then visible."""

    def chosen_edits(self) -> frozenset[EditKind] | None:
        return frozenset({"blank"}) if self.blank else None


class ParetoSearch(Options):
    population: Population = 40
    """Candidate solutions in a generation."""
    generations: Generations = 100
    """Rounds of breeding."""
    survival: Literal["nsga2", "hype"] = "nsga2"
    """How to choose among equally ranked solutions: by crowding distance (`nsga2`) or by sampled
    hypervolume (`hype`)."""


class Solver(Options):
    node_limit: int = Field(100, ge=1, lt=2**31)
    """How many branch-and-bound nodes to search before using the best solution so far."""


class Trials(Options):
    max_trials: int = Field(100_000, ge=1)
    """How many edits are tested for side effects before giving up."""


class Merging(Options):
    max_steps: int = Field(20_000_000, ge=0)
    """How many checks to spend on merging itemsets into rows. Unmerged itemsets get their own rows."""
