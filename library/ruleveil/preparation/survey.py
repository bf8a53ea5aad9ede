"""What a job must know of its file's shape. Each part is surveyed alone, and the surveys add up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ruleveil.formats import Dataset
from ruleveil.preparation.columns import JobColumns
from ruleveil.schemas.spec import HidingSpec
from ruleveil.views.candidates import candidate_views
from ruleveil.views.definition import View


@dataclass(frozen=True, eq=False)
class Survey:
    kept: list[str]
    released: list[str]
    totals_by: list[str]
    catalogued: list[str]
    measures: list[str]
    line_measures: list[str]
    """The kept quantities and prices that a line takes along."""
    declared: list[View]
    """The spec's views, but for those that take their items from the catalogue."""
    candidates: list[View]
    lengths: frozenset[int]
    """Of the shortest and the longest transactions."""
    item_columns: dict[str, int] | None
    """In a `table`, the column of each item."""

    @classmethod
    def of(cls, dataset: Dataset, spec: HidingSpec, columns: JobColumns, part_count: int = 1) -> Self:
        data, rows, measures = dataset.transactions, columns.rows, columns.roles.measures
        item_columns = dataset.item_columns()
        return cls(
            kept=columns.kept,
            released=columns.released,
            totals_by=columns.totals_by,
            catalogued=columns.catalogued,
            measures=measures,
            line_measures=[name for name in columns.kept if name in measures and rows.columns[name].per_line],
            declared=[View.of(view, rows) for view in spec.views if view.item not in columns.catalogued],
            candidates=candidate_views(
                rows, columns.released, spec.views, columns.sales_test, measures, part_count
            ),
            lengths=frozenset({int(data.lengths.min()), int(data.lengths.max())}),
            item_columns=None
            if item_columns is None
            else dict(zip(data.labels, item_columns.tolist(), strict=True)),
        )

    def __add__(self, other: Self) -> Self:
        """A view that any part allows must hold in all."""
        return replace(
            self,
            line_measures=[name for name in self.line_measures if name in other.line_measures],
            declared=_united(self.declared, other.declared),
            candidates=_united(self.candidates, other.candidates),
            lengths=self.lengths | other.lengths,
            item_columns=self.item_columns and self.item_columns | (other.item_columns or {}),
        )

    @property
    def has_one_length(self) -> bool:
        return self.item_columns is not None or len(self.lengths) == 1


def _united(views: Sequence[View], others: Iterable[View]) -> list[View]:
    by_spec = {str(view.spec): view for view in views}
    for other in others:
        view = by_spec.get(str(other.spec), other)
        by_spec[str(other.spec)] = replace(view, names={**other.names, **view.names})
    return list(by_spec.values())
