"""k^m-anonymity (Terrovitis, Mamoulis and Kalnis, 2008), by generalisation and suppression."""

from collections import Counter
from itertools import combinations
from pathlib import Path

from ruleveil._utils.atomic_files import sha256, staged
from ruleveil.core.progress import Progress, silent
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.schemas.sharing_reports import AnonymizeReport
from ruleveil.schemas.sharing_specs import AnonymizeSpec
from ruleveil.sharing.anonymity.recoding import Recoder
from ruleveil.sharing.anonymity.taxonomy import read_taxonomy
from ruleveil.sharing.files import read_rows, write_rows

__all__ = ["anonymize", "read_taxonomy"]


def anonymize(
    dataset: Dataset, spec: AnonymizeSpec, output: Path, progress: Progress = silent
) -> AnonymizeReport:
    """Write a basket CSV with no key or other column, sorted so that its order says nothing."""
    data = dataset.transactions
    with staged(output, dataset.paths) as draft:
        progress("recoding", 0)
        recoder = Recoder(data, spec.taxonomy)
        after = recoder.anonymous(spec.k, spec.m)
        if not after.n:
            raise InvalidSpec("no item would be left: lower k or m, or give a taxonomy")
        write_rows(draft, sorted(filter(None, after)))
        progress("verifying", 0)
        if (smallest := _smallest_count(draft, spec.m)) < spec.k:
            raise RuntimeError("the written file is not anonymous")
    names, counts = recoder.names(), dict(zip(data.labels, data.item_counts.tolist(), strict=True))
    generalised = {item: name for item, name in names.items() if name != item}
    suppressed = [item for item in data.labels if item not in names]
    return AnonymizeReport(
        output_sha256=sha256(output),
        k=spec.k,
        m=spec.m,
        smallest_count=smallest,
        transactions_before=data.n,
        transactions_after=after.n,
        items_before=len(data.labels),
        items_after=len(set(names.values())),
        generalised=generalised,
        suppressed=suppressed,
        share_generalised=sum(counts[item] for item in generalised) / len(data.items),
        share_suppressed=sum(counts[item] for item in suppressed) / len(data.items),
    )


def _smallest_count(path: Path, m: int) -> int:
    """A recount by plain code that shares nothing with the recoding."""
    counts: Counter[tuple[str, ...]] = Counter()
    for row in read_rows(path):
        for size in range(1, m + 1):
            counts.update(combinations(sorted(set(row)), size))
    return min(counts.values())
