"""Which columns go out. One that cannot be vouched for is left out, or stops the job."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ruleveil.core.column_values import underlying
from ruleveil.core.dates import DateOrder, date_orders
from ruleveil.core.names import check_columns
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.formats.roles import CORE
from ruleveil.releases.ledger import Ledger, veiled
from ruleveil.schemas.columns import ColumnSpec, ReleasedColumn
from ruleveil.schemas.spec import HidingSpec

_READ = frozenset({"key", "item"})
_PERSONAL = "looks like the names or addresses of people, and goes out only if it is named"
_LEFT_OUT_BEFORE = "was left out of this recipient's earlier files, and goes out only if it is named"


@dataclass(frozen=True, eq=False)
class KeptColumns:
    names: list[str]
    """Beside the key and the items, with the nested fields."""
    reasons: dict[str, str]
    """Why each column is left out that `keep_columns` asks for."""
    doubts: dict[str, str]
    """Why each kept column could show the edits, if it could."""
    required: frozenset[str]
    """Those that may not be left out: the spec names them, or the recipient has been getting them."""

    def described(self, dataset: Dataset, faults: Mapping[str, str]) -> list[ReleasedColumn]:
        """`faults` are what the verifier found."""
        sent_as = {name: treatment.described() for name, treatment in dataset.roles.treatments.items()}
        return [
            ReleasedColumn(
                **dict(column) | {"doubt": (self.doubts | dict(faults)).get(column.name, column.doubt)},
                sent_as=sent_as.get(column.name),
                released=column.role in _READ or column.name in self.names,
                reason=self.reasons.get(column.name),
            )
            for column in dataset.roles.described()
        ]


def with_settled_roles(dataset: Dataset, spec: HidingSpec, earlier: Ledger | None) -> Dataset:
    """A recipient's files are held to the roles of the earlier ones, unless the spec corrects those."""
    summary = dataset.summary
    check_columns(spec.columns, [*summary.columns, *summary.nested_columns])
    given = {}
    for name in dict.fromkeys([*spec.columns, *dataset.roles.plans]):
        found = dataset.roles[name].role if name in dataset.roles.plans else "item"
        held, own = held_role(name, earlier), spec.columns.get(name, ColumnSpec())
        if own.role and own.role != found and not _READ.isdisjoint([own.role, found]):
            raise InvalidSpec(
                f"columns: {name!r} cannot change its role; the reading sets `transaction` and `item`"
            )
        # A column that now proves to be a sum is worked out again, whatever it seemed to be.
        is_free = held.role in (found, "unknown", *_READ) or found in ("derived", *_READ)
        is_free |= held.role in CORE and any(each.role == held.role for each in spec.columns.values())
        role = None if found in _READ else own.role or (None if is_free else held.role)
        order = own.date_order or held.date_order or _order_sent_before(name, dataset, earlier)
        if role or order:
            given[name] = ColumnSpec(role=role, date_order=order)
    return dataset.with_roles(given)


def roles_to_hold(dataset: Dataset, kept: KeptColumns, earlier: Ledger | None) -> dict[str, ColumnSpec]:
    """For the ledger, by veiled name. A column that has one value has not shown what it is."""
    held = {}
    for name, plan in dataset.roles.plans.items():
        orders = date_orders(dataset.untreated.values(name)) if name in dataset.roles.dates else []
        order = plan.date_order or (orders[0] if len(orders) == 1 else None)
        is_doubted = (name in kept.reasons or plan.doubt) and not plan.is_personal
        is_shown = is_doubted or order or not plan.is_constant
        is_sent = name in kept.names or plan.role == "key"
        treatment = plan.treatment if is_sent and plan.treatment and not plan.treatment.because_of else None
        before = held_role(name, None if is_sent else earlier)
        if is_shown or treatment or held_role(name, earlier).send:
            held[veiled(name)] = ColumnSpec(
                role=("unknown" if is_doubted else plan.role) if is_shown else held_role(name, earlier).role,
                date_order=order,
                send=treatment.send if treatment else before.send,
                refers_to=treatment.subject if treatment else before.refers_to,
            )
    return held


def held_role(name: str, earlier: Ledger | None) -> ColumnSpec:
    """What the recipient's earlier releases have settled about a column."""
    return earlier.roles.get(veiled(name), ColumnSpec()) if earlier else ColumnSpec()


def _order_sent_before(name: str, dataset: Dataset, earlier: Ledger | None) -> DateOrder | None:
    """A ledger of an earlier version has no roles, but its dates may show their order."""
    if not (earlier and not earlier.roles and name in dataset.roles.dates and name in earlier.sent.columns):
        return None
    orders = date_orders(earlier.sent.columns[name].values)
    return orders[0] if len(orders) == 1 else None


def asked_columns(dataset: Dataset, spec: HidingSpec) -> list[str]:
    """Those beside the key and the items that go out, if they can be vouched for."""
    summary = dataset.summary
    listed = summary.other_columns if spec.keep_columns == "all" else spec.keep_columns
    return [name for name in summary.other_columns if name in listed] + summary.nested_columns


def choose_columns(
    dataset: Dataset,
    spec: HidingSpec,
    viewed: Collection[str],
    earlier: Ledger | None,
    faults: Mapping[str, str],
) -> KeptColumns:
    """The spec's views read the `viewed` ones. `faults` are what the verifier found in an earlier try."""
    summary, table = dataset.summary, dataset.roles
    listed = [] if spec.keep_columns == "all" else spec.keep_columns
    totalled = underlying(spec.totals_by or [], summary.all_columns)
    check_columns([*listed, *viewed, *totalled, *spec.accept_exposure], summary.all_columns)
    asked = asked_columns(dataset, spec)
    for name in viewed:
        if name in summary.other_columns and name not in asked:
            raise InvalidSpec(
                f"a view uses the column {name!r}, which is not released: add it to keep_columns"
            )
    sent = set(earlier.sent.columns if earlier else ())
    dropped = {name for name, own in spec.columns.items() if own.role == "unknown"}
    holder = f"{summary.reading.item}.{(summary.reading.item_field or '').partition('.')[0]}"
    required = {*listed, *viewed, *spec.accept_exposure, *(sent - dropped), holder}
    doubts = {name: doubt for name in asked if (doubt := faults.get(name) or table[name].doubt)}
    reasons = {}
    for name in (name for name in asked if name not in required):
        is_named = name in spec.columns or name in totalled
        if name in doubts:
            reasons[name] = doubts.pop(name)
        elif table[name].is_personal and not is_named:
            reasons[name] = _PERSONAL
        elif held_role(name, earlier).role == "unknown" and not is_named:
            reasons[name] = _LEFT_OUT_BEFORE
    return KeptColumns([name for name in asked if name not in reasons], reasons, doubts, frozenset(required))
