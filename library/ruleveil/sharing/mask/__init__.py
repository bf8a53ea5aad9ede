"""MASK randomised response (Rizvi and Haritsa, 2002): flip cells at random, and mine through the noise."""

import re
from collections.abc import Iterator
from os import urandom
from pathlib import Path
from statistics import fmean
from typing import get_args

import numpy as np

from ruleveil._utils.arrays import Bools, Floats
from ruleveil._utils.atomic_files import sha256, staged
from ruleveil._utils.spreadsheet_cells import text_of
from ruleveil.core.progress import Progress, silent
from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec, LimitExceeded
from ruleveil.formats import Dataset, read
from ruleveil.mining import Itemsets, Rules, frequent_itemsets
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.sharing_reports import Accuracy, RandomizeReport
from ruleveil.schemas.sharing_specs import Estimator, MineRandomizedSpec, RandomizeSpec
from ruleveil.schemas.spec import ItemsetSpec
from ruleveil.sharing.files import write_rows
from ruleveil.sharing.levels import mine_by_levels, rules_of
from ruleveil.sharing.mask.estimators import Estimates

MAX_CELLS = 100_000_000
READING = ReadOptions(layout="onehot", header=True, delimiter=",", encoding="utf-8", recognise=False)
"""The options that read a randomized file."""

# A column of 1s tells the miner p, and keeps a row that came out all 0 a transaction.
_MARK = "randomized p="
_MARKED = re.compile(_MARK + r"(0\.[5-9]\d*)")
_BATCH = 2048


def randomize(
    dataset: Dataset, spec: RandomizeSpec, output: Path, progress: Progress = silent
) -> RandomizeReport:
    """Write a shuffled one-hot CSV with no key or other column. Each call draws new noise."""
    data = dataset.transactions
    if (cells := data.n * len(data.labels)) > MAX_CELLS:
        raise LimitExceeded(f"the output would have {cells:,} cells, and the limit is {MAX_CELLS:,}")
    if any(map(_MARKED.fullmatch, data.labels)):
        raise InvalidSpec("this file is randomized already")
    with staged(output, dataset.paths) as draft:
        truth = dict(frequent_itemsets(data, progress=progress, **spec.model_dump(exclude={"p"})))
        progress("writing", 0)
        true_ones, ones = _write(data, spec.p, draft)
        progress("measuring", 0)
        written = read(draft, READING).transactions
        accuracy = [
            _accuracy(estimator, dict(estimate_itemsets(written, spec, estimator)), truth)
            for estimator in get_args(Estimator)
        ]
    return RandomizeReport(
        output_sha256=sha256(output),
        p=spec.p,
        transactions=data.n,
        items=len(data.labels),
        odds_per_cell=spec.p / (1 - spec.p),
        true_share=true_ones / max(ones, 1),
        frequent_itemsets=len(truth),
        accuracy=accuracy,
    )


def mine_randomized(dataset: Dataset, spec: MineRandomizedSpec, progress: Progress = silent) -> Rules:
    """The rules of the original, as far as they can be estimated. Every measure is an estimate."""
    progress("estimating", 0)
    return rules_of(estimate_itemsets(dataset.transactions, spec, spec.estimator), spec)


def estimate_itemsets(noisy: Transactions, spec: ItemsetSpec, estimator: Estimator) -> Itemsets:
    marks = [mark for mark in map(_MARKED.fullmatch, noisy.labels) if mark and float(mark[1]) > 0.5]
    if len(marks) != 1 or noisy.count_named([marks[0][0]]) != noisy.n:
        raise InvalidSpec(f"a randomized file is one-hot, with a column of 1s named like '{_MARK}0.9'")
    items = _with_true_names(noisy.relabelled([label for label in noisy.labels if label != marks[0][0]]))
    return mine_by_levels(
        Estimates(items, float(marks[0][1]), estimator), items.labels, noisy.n, spec, _BATCH
    )


def _with_true_names(data: Transactions) -> Transactions:
    """The same rows, without the quotes that the header has around names that start like formulas."""
    names = list(map(text_of, data.labels))
    if tuple(names) == data.labels:
        return data
    labels, ids = np.unique(np.array(names, object), return_inverse=True)
    return Transactions.from_pairs(data.cell_rows, ids[data.items], labels.tolist(), len(data))


def _write(data: Transactions, p: float, path: Path) -> tuple[int, int]:
    """Returns how many true 1s were written, and how many 1s in all."""
    write_rows(path, [[f"{_MARK}{p}", *data.labels]])
    true_ones = ones = 0
    with path.open("ab") as file:
        for held in _shuffled_rows(data):
            shown = held ^ (_random(held.size).reshape(held.shape) >= p)
            np.savetxt(file, np.insert(shown, 0, True, axis=1), fmt="%d", delimiter=",", newline="\r\n")
            true_ones, ones = true_ones + int((shown & held).sum()), ones + int(shown.sum())
    return true_ones, ones


def _shuffled_rows(data: Transactions) -> Iterator[Bools]:
    order = np.argsort(_random(len(data)))
    for rows in np.array_split(order, 1 + len(data) * len(data.labels) // 2**20):
        part = data.take(rows)
        held = np.zeros((len(part), len(data.labels)), np.bool_)
        held[part.cell_rows, part.items] = True
        yield held


def _random(size: int) -> Floats:
    """From 0 to 1, by the operating system: whoever could replay the noise could remove it."""
    return np.frombuffer(urandom(8 * size), np.uint64) / 2.0**64


def _accuracy(
    estimator: Estimator, found: dict[frozenset[str], int], truth: dict[frozenset[str], int]
) -> Accuracy:
    errors = [abs(found[itemset] - count) / count for itemset, count in truth.items() if itemset in found]
    return Accuracy(
        estimator=estimator,
        found=len(found),
        missed=len(truth) - len(errors),
        spurious=len(found) - len(errors),
        support_error=fmean(errors or [0]),
    )
