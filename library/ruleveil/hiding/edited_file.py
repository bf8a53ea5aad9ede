"""One version of a job's file on the way to its release, and how each view shows it to a hider."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ruleveil._utils.arrays import Bools
from ruleveil.core.conditions import UnlinkedProduct
from ruleveil.core.file_rows import FileRows
from ruleveil.core.moves import Moves
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.pairing import paired_moves
from ruleveil.hiding.starting_point import StartingPoint
from ruleveil.mining.mined_data import MinedData
from ruleveil.preparation.job import PreparedJob
from ruleveil.views.grouping import Grouping
from ruleveil.views.product_view import ProductView, project_products
from ruleveil.views.projection import ProjectedView, Projector, least_groups
from ruleveil.views.requirements import Requirement, Scope


@dataclass(frozen=True, eq=False)
class EditedFile:
    """The file after some edits, with the original's item ids and row numbers."""

    job: PreparedJob
    start: StartingPoint
    own_edits: Edits
    """The hider's, since the start."""
    data: Transactions
    pairs_moves: bool

    @cached_property
    def mined(self) -> MinedData:
        return self.job.mined if self.data is self.job.data else MinedData(self.data, self.job.counted)

    @cached_property
    def edits(self) -> Edits:
        """Of the original."""
        moves = paired_moves(self.job, self.own_edits) if self.pairs_moves else Moves()
        return replace(
            self.start.edits.followed_by(self.own_edits), moves=self.start.edits.moves.followed_by(moves)
        )

    @cached_property
    def classes(self) -> RowClasses:
        """Transactions that a hider has made up are all alike."""
        made_up = len(self.data) - len(self.job.data)
        classes = self.job.rows.classes
        return classes.followed_by(RowClasses.uniform(made_up)) if made_up else classes

    def rows_for(self, scope: Scope) -> FileRows:
        """With the rows that only earlier releases hold, if the scope takes those in."""
        return self._merged_rows if scope.with_earlier else self._rows

    @cached_property
    def _rows(self) -> FileRows:
        return self.job.rows.edited(self.data, self.edits.moves)

    @cached_property
    def _merged_rows(self) -> FileRows:
        return self._rows.followed_by(self.job.earlier) if self.job.earlier else self._rows


class Projected(NamedTuple):
    views: list[ProjectedView]
    products: ProductView | None
    is_exact: bool


@dataclass(frozen=True, eq=False)
class ViewMaker:
    """Shows a hider one version of the file as each requirement sees it."""

    version: EditedFile
    was_sent: Bools
    listed: frozenset[str] | None
    look_ahead: bool

    def project(self, requirement: Requirement) -> Projected:
        view, scope = requirement.view, requirement.scope
        projector = self._with_earlier if scope.with_earlier else self._alone
        rules = tuple(each for each in requirement.conditions if not isinstance(each, UnlinkedProduct))
        rows = self.version.rows_for(scope)
        grouping = for_rules = Grouping.of(rows, view, scope, least_groups(view))
        if rules and view.declared and self.look_ahead and least_groups(view) > 1:
            for_rules = Grouping.of(rows, view, scope, least_groups(view, look_ahead=True))
        views = projector.project(for_rules, replace(requirement, conditions=rules)) if rules else ()
        return Projected(
            [each for each in views if each.conditions],
            project_products(grouping, projector.merged, requirement),
            is_exact=grouping.entries is None and not view.names,
        )

    @cached_property
    def _alone(self) -> Projector:
        return Projector(self.version.data, self.version.data, self.was_sent, self.listed)

    @cached_property
    def _with_earlier(self) -> Projector:
        merged = self.version.rows_for(Scope(with_earlier=True)).transactions
        return Projector(self.version.data, merged, self.was_sent, self.listed)
