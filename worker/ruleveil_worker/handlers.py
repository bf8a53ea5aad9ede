"""A handler for each kind of job. It raises `RuleveilError` for a failure that the owner should read."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import ruleveil
from ruleveil import formats, mining
from ruleveil.core.model import Model
from ruleveil.errors import InvalidSpec, RuleveilError
from ruleveil.operations.compare import compare as compare_hiders
from ruleveil.schemas import sharing_reports as reports
from ruleveil.schemas import sharing_specs as specs
from ruleveil.schemas.compare import CompareSpec
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.report import Report
from ruleveil.schemas.spec import MineSpec, PreviewSpec, SanitizeSpec
from ruleveil.sharing import anonymity, counting, mask, rules
from ruleveil_store import releases
from ruleveil_store.models import READ, Dataset, Json
from ruleveil_worker.glimpse import first_rows, quick_first_rows
from ruleveil_worker.task import Task


class Done(NamedTuple):
    result: Json
    """A few figures, shown with the job."""
    report: Model | None = None


def read(task: Task) -> Done:
    data, matrix = _read_version(task) if "action" in task.spec else _read_upload(task)
    task.progress("saving", 0)
    task.report = {"first_rows": quick_first_rows(data.path, data.summary.reading)}
    task.save_matrix(matrix)
    counts = zip(data.transactions.labels, data.transactions.item_counts.tolist(), strict=True)
    task.save_items(counts)
    return Done(data.summary.model_dump(mode="json"))


def _read_upload(task: Task) -> tuple[formats.Dataset, mining.Matrix]:
    task.progress("reading", 0)
    path, options = task.fetch(task.dataset.upload, "upload"), ReadOptions.checked(task.spec)
    try:
        data = formats.read(path, options)
    except RuleveilError:
        task.report = {"first_rows": first_rows(path, options)}
        raise
    return data, mining.Matrix.of(data.transactions)


def _read_version(task: Task) -> tuple[formats.Dataset, mining.Matrix]:
    with task.store.reading() as session:
        parent = session.get(Dataset, task.dataset.parent_id or "")
    if parent is None:
        raise InvalidSpec("the parent dataset was deleted")
    revise = formats.append if task.spec["action"] == "append" else formats.delete
    whole = task.scratch / "whole"
    revision = revise(task.read(parent), task.fetch(task.dataset.upload, "upload"), whole)
    data = formats.read(whole, revision.reading)
    task.save_output(whole, data.summary.media_type, data.summary.extension)
    return data, task.matrix(parent).appended(revision.added).deleted(revision.removed)


def mine(task: Task) -> Done:
    spec = MineSpec.checked(task.spec)
    return _with_rules(task, mining.mine(task.matrix(task.dataset), spec, progress=task.progress))


def sanitize(task: Task) -> Done:
    spec = SanitizeSpec.checked(task.spec | ({"based_on": task.job.based_on} if task.job.based_on else {}))
    earlier, data, output = task.earlier_release(), task.read(task.dataset), task.scratch / "output"
    result = ruleveil.sanitize(data, spec, output=output, earlier=earlier, progress=task.progress)
    task.save_output(output, data.summary.media_type, data.summary.extension, result.report.output_sha256)
    task.save_edits(result.edit_list())
    task.save_ledger(result.ledger())
    report = _warned_of_other_copies(task, result.report)
    return _reported(report, "verified", "output_sha256", "counts")


def _warned_of_other_copies(task: Task, report: Report) -> Report:
    with task.store.reading() as session:
        copies = releases.other_copies(session, task.dataset, report.output_sha256)
    if not copies:
        return report
    warning = (
        f"Another copy of this dataset has been downloaded ({copies[-1]}). "
        "Never send both to one recipient: merged, they undo the hiding."
    )
    return report.model_copy(update={"notes": [warning, *report.notes]})


def preview(task: Task) -> Done:
    spec = PreviewSpec.checked(task.spec)
    found = ruleveil.preview(task.read(task.dataset), spec, progress=task.progress)
    figures = found.model_dump(include={"rules", "least_edits", "unavoidable"})
    return Done(figures | {"selected": len(found.selected)}, found)


def audit(task: Task) -> Done:
    spec = SanitizeSpec.checked(task.spec)
    return _reported(ruleveil.audit(task.read(task.dataset), spec, progress=task.progress), "passed")


def compare(task: Task) -> Done:
    spec = CompareSpec.checked(task.spec)
    found = compare_hiders(task.read(task.dataset), spec, task.progress, scratch=task.scratch)
    return Done({"best": found.best and found.best.hider, "hiders": len(found.ranking)}, found)


def share(write: Callable[..., Any], spec: type[Model], headline: list[str], task: Task) -> Done:
    """The other ways to share, each of which writes a CSV file and reports on it."""
    output = task.scratch / "output"
    report = write(task.read(task.dataset), spec.checked(task.spec), output, task.progress)
    task.save_output(output, reports.MEDIA_TYPE, reports.EXTENSION, report.output_sha256)
    return _reported(report, "output_sha256", *headline)


def mine_randomized(task: Task) -> Done:
    spec = specs.MineRandomizedSpec.checked(task.spec)
    return _with_rules(task, mask.mine_randomized(task.read(task.dataset), spec, task.progress))


def count(task: Task) -> Done:
    found = counting.count_itemsets(task.read(task.dataset).transactions, specs.CountSpec.checked(task.spec))
    return Done({"itemsets": len(found.counts)}, found)


def _with_rules(task: Task, found: mining.Rules) -> Done:
    task.save_rules(found)
    return Done({"rules": len(found)})


def _reported(report: Model, *headline: str) -> Done:
    return Done(report.model_dump(mode="json", include=set(headline)), report)


HANDLERS: dict[str, Callable[[Task], Done]] = {
    READ: read,
    "mine": mine,
    "preview": preview,
    "sanitize": sanitize,
    "compare": compare,
    "audit": audit,
    "share-rules": partial(share, rules.share_rules, specs.ShareRulesSpec, ["rules", "released"]),
    "anonymize": partial(share, anonymity.anonymize, specs.AnonymizeSpec, ["smallest_count"]),
    "randomize": partial(share, mask.randomize, specs.RandomizeSpec, ["odds_per_cell"]),
    "mine-randomized": mine_randomized,
    "count": count,
}
