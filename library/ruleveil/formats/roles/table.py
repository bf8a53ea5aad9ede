"""The one table of roles, which the writer, the views and the report all follow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ruleveil._utils.arrays import Ints
from ruleveil.core.dates import DateOrder
from ruleveil.formats.rewriting.base import Rewrite
from ruleveil.formats.treatments import Treatment
from ruleveil.schemas.columns import ColumnRole, Role

OF_SALES: tuple[Role, ...] = ("quantity", "price", "amount")
OF_LINES: tuple[Role, ...] = (*OF_SALES, "product_detail", "line_detail", "line_id")
OF_ORDERS: tuple[Role, ...] = ("date", "customer", "store", "currency")
CORE = (*OF_SALES, *OF_ORDERS)
"""What a recipient pays for. These say much about an order by their nature, and go out all the same."""

StatedOn = Literal["first", "last"]


@dataclass(frozen=True)
class ColumnPlan:
    role: Role
    per_line: bool = False
    """Whether a moved line takes its value along. Otherwise it gets that of its new order."""
    stated_on: StatedOn | None = None
    """The one line of each order that has the value, if the others are blank."""
    rewrite: Rewrite | None = None
    doubt: str | None = None
    """Why it could show the edits. It completes a sentence that starts with the column's name."""
    is_personal: bool = False
    holds_numbers: bool = False
    is_constant: bool = False
    is_implied: bool = False
    """Whether the date, the customer or the store decides it, so that it tells no more than they do."""
    date_order: DateOrder | None = None
    treatment: Treatment | None = None

    @property
    def is_carried(self) -> bool:
        """Whether each line has in the output the very value that it had in the input."""
        return self.per_line and not self.rewrite

    @property
    def forms_views(self) -> bool:
        """Nobody groups by a quantity, and a figure that is worked out again says only what the lines do."""
        return self.role not in OF_SALES and not (self.rewrite and self.role != "date")


@dataclass(frozen=True, eq=False)
class Bound:
    """Something of an order that its lines depend on, such as the currency. No line may cross it."""

    name: str
    classes: Callable[[], Ints]
    """By order."""
    shown_by: Sequence[str] | None
    """The columns that would show a line that has crossed it. None if it always holds."""


@dataclass(frozen=True, eq=False)
class RoleTable:
    plans: Mapping[str, ColumnPlan]
    """In the order of the file."""
    dates: Sequence[str] = ()
    """The date of the sale or, if that is unclear, each column that may be it. One may be part of the key."""
    unread_dates: Sequence[str] = ()
    """Columns that are titled as that date, and whose values do not read as dates."""
    bounds: Sequence[Bound] = ()

    def __getitem__(self, name: str) -> ColumnPlan:
        return self.plans[name]

    def named(self, role: Role) -> str | None:
        """The first column that has the role."""
        return next((name for name, plan in self.plans.items() if plan.role == role), None)

    @property
    def treatments(self) -> dict[str, Treatment]:
        return {name: plan.treatment for name, plan in self.plans.items() if plan.treatment}

    @property
    def reorders(self) -> bool:
        """Whether the input's order of rows could give back something that a treatment takes."""
        return any(each.blanked is None for each in self.treatments.values())

    def treated(self, treatments: Mapping[str, Treatment]) -> "RoleTable":
        """The table of the file in which these columns have been treated."""
        plans = {name: _treated(plan, treatments.get(name)) for name, plan in self.plans.items()}
        dates = [name for name in self.dates if not (name in treatments and treatments[name].blanks_all)]
        return replace(self, plans=plans, dates=dates)

    def described(self) -> list[ColumnRole]:
        return [
            ColumnRole(
                name=name,
                role=plan.role,
                formula=str(plan.rewrite) if plan.rewrite else None,
                doubt=plan.doubt,
                personal=plan.is_personal,
            )
            for name, plan in self.plans.items()
        ]


def _treated(plan: ColumnPlan, treatment: Treatment | None) -> ColumnPlan:
    if treatment is None or treatment.blanked is not None:
        return replace(plan, treatment=treatment)
    is_personal = plan.is_personal and treatment.send not in ("pseudonym", "blank")
    plan = replace(plan, treatment=treatment, rewrite=None, holds_numbers=False, is_personal=is_personal)
    return replace(plan, doubt=None, is_constant=True) if treatment.blanks_all else plan
