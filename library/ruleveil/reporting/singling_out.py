"""Counts the orders that their released details tell from all the others."""

from collections.abc import Sequence

import numpy as np

from ruleveil._utils.arrays import numbered
from ruleveil.core.file_rows import FileRows
from ruleveil.core.names import enumerated
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.totals_groups import value_by_row
from ruleveil.schemas.columns import SingledOut

_NOT_ANONYMOUS = (
    "This is not anonymity: someone who knows a few things that a person bought may find that order, and "
    "with it every order under the same customer id or pseudonym."
)


def singled_out(job: PreparedJob, release: FileRows) -> list[SingledOut]:
    """By the store and the time, which a bystander knows, and then by all the details of the order."""
    roles, key = job.dataset.roles, job.dataset.summary.reading.transaction
    released = [name for name in job.columns.released if not release.columns[name].per_line]
    seen = [name for name in released if name == roles.named("store") or name in roles.dates]
    details = [name for name in released if name in seen or name not in key]
    codes = {name: value_by_row(release, name) for name in details}
    found = []
    for names in dict.fromkeys(map(tuple, filter(None, (seen, details)))):
        sizes = np.bincount(numbered(*(codes[name] for name in names)))
        share = np.count_nonzero(sizes == 1) / len(release.transactions)
        found.append(SingledOut(columns=list(names), share=round(share, 4)))
    return found


def anonymity_in_words(found: Sequence[SingledOut]) -> str:
    shares = "; ".join(f"{each.share:.1%} by {enumerated(each.columns)}" for each in found)
    return f"Orders that can be singled out: {shares}. {_NOT_ANONYMOUS}" if shares else _NOT_ANONYMOUS
