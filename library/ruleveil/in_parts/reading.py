"""Cuts a file, reads each part once, and gives all the parts the same item ids."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.core.parts import Parts, StoredPart, StoredParts, store_part
from ruleveil.core.steps import PartFiles, StepRunner
from ruleveil.core.transactions import Transactions
from ruleveil.formats import Cut, ProductCatalogue, Scan
from ruleveil.schemas.read_options import ItemCount, Summary

Mentions = Counter[tuple[str, ...]]
"""How many lines have each item with each combination of texts in some columns."""


@dataclass(frozen=True, eq=False)
class LargeDataset:
    """A `Described` file whose transactions are in parts."""

    scan: Scan
    transactions: Parts
    catalogue: ProductCatalogue | None = None
    mentioned: Sequence[str] = ()
    """The columns that `rows` can give."""
    mentions: Mentions | None = None

    @property
    def sha256(self) -> str:
        return self.scan.sha256

    @property
    def summary(self) -> Summary:
        data, head = self.transactions, self.scan.head.summary
        top = np.argsort(-data.item_counts, kind="stable")[: len(head.top_items)]
        figures = {
            "media_type": self.scan.media_type,
            "extension": self.scan.extension,
            "transactions": data.n,
            "items": int(np.count_nonzero(data.item_counts)),
            "occurrences": int(data.item_counts.sum()),
            "top_items": [ItemCount(item=data.labels[k], count=int(data.item_counts[k])) for k in top],
        }
        return head.model_copy(update=figures)

    def how_it_was_read(self) -> str:
        return self.summary.described()

    def rows(self, columns: Sequence[str]) -> FileRows:
        """A transaction for each combination of an item and texts. An item's commonest is there twice."""
        assert self.mentions is not None
        counts: Mentions = Counter()
        places = [0, *(1 + self.mentioned.index(name) for name in columns)]
        for texts, count in self.mentions.items():
            counts[tuple(texts[place] for place in places)] += count
        commonest = {texts[0]: texts for texts, _ in reversed(counts.most_common())}
        items, *by_column = zip(*counts, *commonest.values(), strict=True)
        data, cells = self.transactions, np.arange(len(items))
        ids = np.array([data.ids[item] for item in items], np.int32)
        found = {name: _column(values) for name, values in zip(columns, by_column, strict=True)}
        return FileRows(Transactions(np.arange(len(ids) + 1), ids, data.labels), cells, found)


def _column(texts: Sequence[str]) -> Column:
    codes = {text: code for code, text in enumerate(dict.fromkeys(texts))}
    return Column(np.array([codes[text] for text in texts], np.int32), list(codes))


def read_in_parts(scan: Scan, runner: StepRunner) -> LargeDataset:
    """Only the transactions, as mining needs them."""
    runner.announce("cutting", 0)
    cut = scan.cut(runner.files, scan.part_count)
    runner.announce("reading", 0)
    labels = tuple(sorted(set().union(*runner.map(partial(_read, cut), range(cut.count)))))
    runner.files.store("labels", labels)
    parts = list(runner.map(_relabel, range(cut.count)))
    return LargeDataset(scan, StoredParts(runner, parts, FileRows(no_transactions(labels))))


def no_transactions(labels: tuple[str, ...]) -> Transactions:
    nothing: Ints = np.empty(0, np.int32)
    return Transactions(np.zeros(1, np.int64), nothing, labels)


def _read(cut: Cut, files: PartFiles, number: int) -> tuple[str, ...]:
    data = cut.read(files, number).transactions
    store_part(files, f"read{number}", FileRows(data))
    return data.labels


def _relabel(files: PartFiles, number: int) -> StoredPart:
    return store_part(
        files, f"original{number}", relabelled(files.load(f"read{number}"), files.load("labels"))
    )


def relabelled(rows: FileRows, labels: tuple[str, ...]) -> FileRows:
    """`labels` has every item that the rows hold, so each cell keeps its place."""
    return replace(rows, transactions=rows.transactions.relabelled(labels))
