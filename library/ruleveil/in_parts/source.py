"""Where a step finds its part of the job."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from ruleveil.core.steps import PartFiles
from ruleveil.formats import Cut, Dataset
from ruleveil.preparation.job_input import job_input
from ruleveil.preparation.part import Plan, PreparedPart, fields_of, item_columns_of
from ruleveil.releases import History, load_ledger
from ruleveil.releases.recognition import ItemsRenamed
from ruleveil.schemas.spec import HidingSpec
from ruleveil.schemas.views import Conditions


@dataclass(frozen=True, eq=False)
class Source:
    cut: Cut
    name: str
    """What the files made from this cut begin with."""
    spec: HidingSpec
    rows: Conditions
    """The spec's, unless the cut has left out the other rows already."""
    totals_by: list[str] | None = None
    """Given if the parts did not choose the same."""
    item_columns: dict[str, int] | None = None

    def dataset(self, files: PartFiles, number: int) -> Dataset:
        return job_input(self.cut.read(files, number), None, self.rows)

    def file(self, kind: str, number: int) -> str:
        return f"{self.name}.{kind}{number}"


@dataclass(frozen=True)
class Ledgers:
    """The names of the ledgers that hold some of a part's transactions."""

    earlier: str | None
    others: dict[str, str]


def load_part(files: PartFiles, source: Source, plan: Plan, number: int) -> PreparedPart:
    rows, ledgers = files.load(source.file("original", number)), files.load(source.file("ledgers", number))
    data = rows.transactions

    def history(name: str, *, unlinks: bool = True) -> History:
        keys = files.load(source.file("fingerprints", number)).keys
        return History(load_ledger(files.fetch(name)), data, keys, unlinks=unlinks)

    others = {}
    for recipient, name in ledgers.others.items():
        with suppress(ItemsRenamed):
            others[recipient] = history(name)
    return PreparedPart(
        **fields_of(plan, Plan),
        rows=rows,
        item_columns=item_columns_of(source.item_columns, data.labels),
        arrange=partial(files.load, source.file("arrangement", number)),
        history=history(ledgers.earlier, unlinks=plan.spec.unlinks) if ledgers.earlier else None,
        others={recipient: other for recipient, other in others.items() if other.frozen.any()},
    )
