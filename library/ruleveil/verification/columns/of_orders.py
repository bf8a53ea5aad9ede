"""Whether a column of the orders still adds up, and says nothing of which ones have lost a line."""

from collections.abc import Iterator, Sequence

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, counts_of, distinct, positions
from ruleveil.formats.evidence.facets import figures
from ruleveil.formats.evidence.residues import MOST_ITEMS, ORDERS_A_FEATURE, commonest_items, item_counts
from ruleveil.formats.lines import Sample
from ruleveil.formats.roles.table import OF_ORDERS
from ruleveil.verification.columns.comparison import ALTERED, LEAST_ORDERS, UNEVEN, Comparison

RESIDUE = "tells which orders have lost a line"
UNBALANCED = "no longer adds up in the edited orders"

_SURE = 4.5
_EXACT = 0.02
"""The share of a figure's spread that a model may leave, and still give it."""
TELLING_SHARE = 0.7
"""A value points at the orders that lost a line if this share of those that have it did."""
_MOST_VALUES = 200


def order_faults(comparison: Comparison, name: str) -> Iterator[str]:
    plan, sides = comparison.roles[name], (comparison.before, comparison.after)
    was_even, is_even = (_is_even(sample, name) for sample in sides)
    if (was_even & ~is_even).any():
        yield UNEVEN
    was, now = (np.array(sample.stated(name).texts) for sample in sides)
    if not plan.rewrite and (was != now)[was_even].any():
        yield ALTERED
    if plan.role in OF_ORDERS or plan.is_implied:
        return
    if comparison.before[name].holds_numbers and _is_unbalanced(comparison, name):
        yield UNBALANCED
    if _has_residue(comparison, name) or (not plan.rewrite and _marks_losers(comparison, name)):
        yield RESIDUE


def _is_even(sample: Sample, name: str) -> Bools:
    """By order, whether its lines agree in a column, blanks aside."""
    cells = sample[name]
    strays = cells.filled & (cells.codes != sample.stated(name).codes[sample.orders])
    return counts_of(sample.orders[strays], sample.count) == 0


def _numbers(comparison: Comparison, name: str) -> list[Floats]:
    """By order, before and after."""
    return [figures(sample.stated(name)) for sample in (comparison.before, comparison.after)]


def _is_unbalanced(comparison: Comparison, name: str) -> bool:
    """Whether it was a sum of the lines, or of those and other columns, to the cent, and is no longer."""
    numbers = _numbers(comparison, name)
    tolerance = 1.5 * 10.0 ** -min(comparison.before[name].notation.decimals[1], 2)
    others = [each for each in comparison.names if each != name and comparison.is_of_orders(each)]
    others = [each for each in others if comparison.before[each].holds_numbers]
    for columns in ([], others):
        beside = [np.nan_to_num(_numbers(comparison, each)) for each in columns]
        features = [
            np.column_stack([sums, *(each[side] for each in beside)])
            for side, sums in enumerate(comparison.sums)
        ]
        if not (residuals := _residuals(numbers, features)):
            return False
        was, now = residuals
        if np.nanmax(np.abs(was)) <= min(tolerance, _EXACT * np.nanstd(numbers[0])):
            return bool((np.abs(now - was) > 4 * tolerance).any())
    return False


def _has_residue(comparison: Comparison, name: str) -> bool:
    """Whether the orders that lost a line, of any item or of one, lie far off what their lines predict."""
    rows, numbers = comparison.rows, _numbers(comparison, name)
    if not np.isfinite(numbers[0]).any():
        return False
    removed = comparison.edits.removed[positions(rows, comparison.edits.removed[:, 0]) >= 0]
    losses = counts_of(removed[:, 1])
    room = min(MOST_ITEMS, len(rows) // ORDERS_A_FEATURE - comparison.sums[0].shape[1] - 1)
    lost = np.argsort(-losses, kind="stable")[: min(np.count_nonzero(losses), max(room // 2, 0))]
    items = distinct(np.append(lost, commonest_items(comparison.before, room - len(lost))))
    features = []
    for sample, sums in zip((comparison.before, comparison.after), comparison.sums, strict=True):
        edited_lines = counts_of(sample.orders[np.isin(sample.items, removed[:, 1])], sample.count)
        features.append(np.column_stack([sums, item_counts(sample, items), edited_lines]))
    if not (residuals := _residuals(numbers, features)):
        return False
    was, now = residuals
    spread = float(max(np.nanstd(was), _EXACT * np.nanstd(numbers[0])))
    for losers in (removed[:, 0], *(removed[removed[:, 1] == item, 0] for item in lost)):
        places = np.searchsorted(rows, distinct(losers))
        places = places[np.isfinite((now - was)[places])]
        shift = abs(float((now - was)[places].mean())) if len(places) else 0
        if shift > spread and shift * np.sqrt(len(places)) > _SURE * max(spread, now[places].std()):
            return True
    return False


def _residuals(numbers: Sequence[Floats], features: Sequence[Floats]) -> list[Floats]:
    """Before and after, under the linear model that fits the original. Empty if the orders are too few."""
    known = np.isfinite(numbers[0])
    if known.sum() < max(LEAST_ORDERS, 2 * features[0].shape[1]) or not np.ptp(numbers[0][known]):
        return []
    scales = np.maximum(np.abs(features[0]).max(axis=0), 1e-9)
    weights = np.linalg.lstsq(features[0][known] / scales, numbers[0][known], rcond=1e-9)[0] / scales
    return [own - others @ weights for own, others in zip(numbers, features, strict=True)]


def _marks_losers(comparison: Comparison, name: str) -> bool:
    """Whether some values stand almost only on orders that lost a line, as a product's flag does."""
    original, classes = comparison.original, comparison.classes
    codes = original.lines.stated(name).codes[original.orders]
    counts = counts_of(codes)
    losers = distinct(comparison.edits.removed[:, 0])
    if np.count_nonzero(counts) > _MOST_VALUES or not len(losers):
        return False
    lost = counts_of(codes[losers], len(counts))
    # Where a line may go is no secret, and a small class may hold many lines.
    sizes = counts_of(classes)
    rates = counts_of(classes[losers], len(sizes)) / np.maximum(sizes, 1)
    expected = np.bincount(codes, rates[classes], len(counts))
    # An order that is dealt its own product again has lost nothing, and that is as common as a loss.
    is_mark = (lost >= TELLING_SHARE * (counts - expected)) & (lost >= 2 * expected)
    is_mark &= lost - expected > _SURE * np.sqrt(expected) + 1
    return bool(lost[is_mark].sum() >= 0.1 * len(losers))
