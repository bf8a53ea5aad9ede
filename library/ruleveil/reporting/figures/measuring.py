"""Works out each figure twice, and ranks the differences."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, counted, counts_of, distinct_pairs, numbered, pack, sums_by
from ruleveil.hiding.rounds import Hidden
from ruleveil.preparation.job import PreparedJob
from ruleveil.reporting.figures.lines import FileLines, SoldLines, are_removed, arriving_lines, invented_lines
from ruleveil.reporting.figures.orders import Orders
from ruleveil.schemas.figures import Figure, FigureName, ProductGroup, SalesUnit

_BEST_SELLERS = 20
"""The repeat rate is that of so many products."""
_DIGITS = 4


@dataclass(frozen=True, eq=False)
class _Purchases:
    """The lines of a group of products, in the original or in the release."""

    lines: SoldLines
    orders: Orders

    @cached_property
    def baskets(self) -> Bools:
        """By order, whether it holds any of the products."""
        return self.orders.holding(self.lines)

    @cached_property
    def visits(self) -> Ints:
        """By customer, the orders that hold any of the products. Those with no customer are left out."""
        customers = self.orders.customers
        assert customers is not None
        return counts_of(customers[self.baskets], int(customers.max()) + 1)[1:]

    def repeat_rate(self, is_best_seller: Bools) -> float | None:
        """Of the pairs of a best seller and one of its buyers, the share with more than one order."""
        assert self.orders.customers is not None
        lines = self.lines.of_items(is_best_seller)
        orders, items = distinct_pairs(lines.orders, lines.items)
        customers = self.orders.customers[orders]
        _, visits = counted(pack(items, customers)[customers > 0])
        return _ratio(np.count_nonzero(visits > 1), len(visits))


def usual_figures(job: PreparedJob, hidden: Hidden) -> list[Figure]:
    """The figures that the released columns allow, the worst first. A table of attributes has none."""
    edits = hidden.edits
    if not len(edits.cells) or job.dataset.item_columns() is not None:
        return []
    invented = invented_lines(edits)
    file = FileLines(job.columns.sales, [] if len(invented) else job.columns.untreated)
    is_changed = _flags(job, job.secrets.dealt if job.spec.unlinks else ())
    is_changed[edits.cells[:, 1]] = True
    is_protected = _flags(job, job.protected) & ~is_changed
    lines = file.of_items(is_changed | is_protected)
    changed = lines.of_items(is_changed)
    leaves = are_removed(changed, edits)
    removed = changed.take(leaves)
    arriving = arriving_lines(file, removed, edits).followed_by(invented)
    changes = arriving.followed_by(SoldLines(removed.orders, removed.items, -removed.sales))

    is_wanted = np.zeros(len(hidden.data), np.bool_)
    is_wanted[lines.orders] = True
    is_wanted[arriving.orders] = True
    orders = Orders.of(job, file, is_wanted)
    orders_after = orders.edited(removed, arriving)

    is_edited = _without_uncatalogued(job, is_changed)
    before = _Purchases(changed.of_items(is_edited), orders)
    after = _Purchases(changed.take(~leaves).followed_by(arriving).of_items(is_edited), orders_after)
    figures = list(_of_group("edited", before, after, changes.of_items(is_edited), file.unit))
    if len(protected := lines.of_items(is_protected)):
        own_before = _Purchases(protected, orders)
        own_after = _Purchases(protected, orders_after)
        figures += _of_group("protected", own_before, own_after, changes.of_items(is_protected), file.unit)
        figures += _compared("protected", _shared(own_before, before), _shared(own_after, after))
    return sorted(figures, key=lambda figure: -figure.error)


def _without_uncatalogued(job: PreparedJob, is_changed: Bools) -> Bools:
    """What the catalogue lacks is seldom of the secret range, and would blur that range's figures."""
    is_known = is_changed & ~_flags(job, job.uncatalogued)
    return is_known if job.data.item_counts[is_known].any() else is_changed


def _flags(job: PreparedJob, names: Iterable[str]) -> Bools:
    """By item id, whether it is among the names."""
    ids = job.data.ids
    flags = np.zeros(len(ids), np.bool_)
    flags[[ids[name] for name in names if name in ids]] = True
    return flags


def _of_group(
    group: ProductGroup, before: _Purchases, after: _Purchases, changes: SoldLines, unit: SalesUnit
) -> Iterator[Figure]:
    """`changes` are the lines that arrive, and with negative sales those that leave."""
    yield from _sales(group, before, changes, unit)
    if before.orders.customers is not None:
        is_best_seller = _best_sellers(before.lines, changes)
        shoppers = _shoppers(before, is_best_seller)
        yield from _compared(group, shoppers, _shoppers(after, is_best_seller) if len(changes) else shoppers)
    yield from _compared(group, _baskets(before, unit), _baskets(after, unit))


def _sales(group: ProductGroup, before: _Purchases, changes: SoldLines, unit: SalesUnit) -> Iterator[Figure]:
    total = float(before.lines.sales.sum())
    if total <= 0:  # Returns can cancel the sales, and a share of what is left would mean nothing.
        return
    orders = before.orders
    subtotals: dict[FigureName, list[Ints]] = {"sales_by_product": [changes.items]}
    if orders.weeks is not None:
        subtotals["sales_by_product_and_week"] = [changes.items, orders.weeks[changes.orders]]
    if orders.stores is not None:
        subtotals["sales_by_store"] = [orders.stores[changes.orders]]
    for name, keys in subtotals.items():
        misplaced = np.abs(sums_by(numbered(*keys), changes.sales)).sum()
        yield Figure(
            products=group,
            name=name,
            before=round(total, _DIGITS),
            after=round(total + changes.sales.sum(), _DIGITS),
            error=_rounded_up(misplaced / total),
            unit=unit,
        )


def _best_sellers(lines: SoldLines, changes: SoldLines) -> Bools:
    """By item id, whether it is among those with the most lines in the original."""
    counts = counts_of(lines.items, int(changes.items.max(initial=0)) + 1)
    flags = np.zeros(len(counts), np.bool_)
    flags[np.argsort(-counts, kind="stable")[:_BEST_SELLERS]] = True
    return flags & (counts > 0)


_Values = dict[FigureName, float | None]
"""None for an average of nothing."""


def _shoppers(purchases: _Purchases, is_best_seller: Bools) -> _Values:
    buyers = int(np.count_nonzero(purchases.visits))
    return {
        "buyers": buyers,
        "frequency": _ratio(purchases.visits.sum(), buyers),
        "repeat_rate": purchases.repeat_rate(is_best_seller),
    }


def _baskets(purchases: _Purchases, unit: SalesUnit) -> _Values:
    orders = purchases.orders
    chosen = np.flatnonzero(purchases.baskets)
    return {
        "basket_size": _ratio(orders.sizes[chosen].sum(), len(chosen)),
        "basket_value": _ratio(orders.values[chosen].sum(), len(chosen)) if unit == "money" else None,
    }


def _shared(protected: _Purchases, edited: _Purchases) -> _Values:
    """How far the protected products' baskets and buyers are the edited products' too."""
    values: _Values = {"baskets_shared": _share(protected.baskets, edited.baskets)}
    if protected.orders.customers is not None:
        values["buyers_shared"] = _share(protected.visits > 0, edited.visits > 0)
    return values


def _compared(group: ProductGroup, before: _Values, after: _Values) -> Iterator[Figure]:
    for name, was in before.items():
        now = after[name]
        if was is None or now is None:
            continue
        error = abs(now - was) / abs(was) if was else float(now != 0)
        yield Figure(
            products=group,
            name=name,
            before=round(was, _DIGITS),
            after=round(now, _DIGITS),
            error=_rounded_up(error),
        )


def _share(whole: Bools, part: Bools) -> float | None:
    return _ratio(np.count_nonzero(whole & part), np.count_nonzero(whole))


def _ratio(part: float | np.number, whole: int | np.integer) -> float | None:
    return float(part / whole) if whole else None


def _rounded_up(error: float) -> float:
    """Only the noise of adding floats rounds to 0, so a small error never passes for none."""
    return max(round(error, _DIGITS), 10**-_DIGITS) if error > 1e-11 else 0
