"""Puts a file's treated columns in place of its own, and finds an order of rows that tells nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, gathered
from ruleveil.formats.containers.base import Container
from ruleveil.formats.frame import Frame
from ruleveil.formats.item_names import without_point_zero
from ruleveil.formats.layouts import keys
from ruleveil.formats.layouts.draft import PEERS, Speller
from ruleveil.formats.layouts.planning import Contents
from ruleveil.formats.roles import ColumnPlan
from ruleveil.formats.texts import Texts
from ruleveil.formats.treatments import Treatment, coarsened, kind_of, pseudonyms


@dataclass(frozen=True, eq=False)
class Treater:
    frame: Frame
    contents: Contents
    key: Sequence[int]

    def treated(
        self, container: Container, columns: dict[int, tuple[ColumnPlan, Treatment]]
    ) -> tuple[Frame, Container]:
        """The frame with these columns treated, and a container that can write it."""
        lexicon = replace(self.frame.rows.lexicon)
        cells = {}
        for column, (plan, treatment) in columns.items():
            old = self.frame.rows.column(column)
            changes = gathered(lexicon.values.filled(), old)
            peers = old[changes][:PEERS]
            spellings = lexicon.spellings.take(peers)
            if treatment.send == "blank":
                container, _ = container.retyped(column, None, Texts.of([]), spellings)
                new: Ints | int = Speller(container, lexicon).blank(old)
                changes &= self._blanked_rows(treatment)
            else:
                codes, values = self._new_values(column, plan, treatment)
                container, values = container.retyped(column, kind_of(values), values, spellings)
                new = gathered(Speller(container, lexicon).cells(values, peers), codes)
            cells[column] = np.where(changes, new, old).astype(old.dtype, copy=False)
        return self.frame.with_cells(cells, lexicon), container

    def _blanked_rows(self, treatment: Treatment) -> Bools:
        rows = np.ones(len(self.frame.rows), np.bool_)
        if treatment.blanked is not None:
            rows[self.contents.mention_rows] = gathered(treatment.blanked, self.contents.mentions.items)
        return rows

    def _new_values(self, column: int, plan: ColumnPlan, treatment: Treatment) -> tuple[Ints, Texts]:
        """Which of some values each row gets, and those values."""
        groups, firsts = self.contents.groups, self.contents.firsts
        if treatment.subject == "order" and column in self.key:
            # A receipt's number that starts again each day would be known by how often its pseudonym comes.
            return groups, pseudonyms(
                keys.texts(self.frame.rows, firsts, self.key, without_point_zero), treatment
            )
        codes, values = self.frame.column(column)
        if treatment.send == "pseudonym":
            return codes, pseudonyms(without_point_zero(values), treatment)
        merged, periods = coarsened(values, treatment.send, plan.date_order).encoded()
        if plan.rewrite:  # The lines have their own times, and one that moves must not stand out.
            codes = gathered(codes[firsts], groups)
        return gathered(merged, codes), periods


def sending_ranks(count: int, sent_keys: Texts | None, days: Ints | None, entropy: int) -> Ints:
    """For each of so many groups, its place by the day and the key that are sent, or else by chance."""
    if sent_keys is None:
        criteria = [np.random.default_rng(entropy).permutation(count)]
    else:
        criteria = [sent_keys.ranks(), sent_keys.lengths()]
    order = np.lexsort(criteria if days is None else [*criteria, days])
    ranks = np.empty(count, np.int64)
    ranks[order] = np.arange(count)
    return ranks
