"""A handler for each kind of job. It raises `RuleveilError` for a failure that the owner should read."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import ruleveil
from ruleveil import formats, mining
from ruleveil.core.model import Model
from ruleveil.errors import InvalidSpec, RuleveilError
from ruleveil.formats.first_rows import first_rows, quick_first_rows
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
from ruleveil_worker.job_context import JobContext


class Done(NamedTuple):
    result: Json
    """A few figures, shown with the job."""
    report: Model | None = None


def read(context: JobContext) -> Done:
    data, matrix = _read_version(context) if "action" in context.spec else _read_upload(context)
    context.progress("saving", 0)
    context.report = {"first_rows": quick_first_rows(data.path, data.summary.reading)}
    context.save_matrix(matrix)
    counts = zip(data.transactions.labels, data.transactions.item_counts.tolist(), strict=True)
    context.save_items(counts)
    return Done(data.summary.model_dump(mode="json"))


def _read_upload(context: JobContext) -> tuple[formats.Dataset, mining.Matrix]:
    context.progress("reading", 0)
    path, options = context.fetch(context.dataset.upload, "upload"), ReadOptions.checked(context.spec)
    try:
        data = formats.read(path, options)
    except RuleveilError:
        context.report = {"first_rows": first_rows(path, options)}
        raise
    return data, mining.Matrix.of(data.transactions)


def _read_version(context: JobContext) -> tuple[formats.Dataset, mining.Matrix]:
    with context.store.reading() as session:
        parent = session.get(Dataset, context.dataset.parent_id or "")
    if parent is None:
        raise InvalidSpec("the parent dataset was deleted")
    revise = formats.append if context.spec["action"] == "append" else formats.delete
    whole = context.scratch / "whole"
    revision = revise(context.read(parent), context.fetch(context.dataset.upload, "upload"), whole)
    data = formats.read(whole, revision.reading)
    context.save_output(whole, data.summary.media_type, data.summary.extension)
    return data, context.matrix(parent).appended(revision.added).deleted(revision.removed)


def mine(context: JobContext) -> Done:
    spec = MineSpec.checked(context.spec)
    return _with_rules(context, mining.mine(context.matrix(context.dataset), spec, progress=context.progress))


def sanitize(context: JobContext) -> Done:
    spec = SanitizeSpec.checked(
        context.spec | ({"based_on": context.job.based_on} if context.job.based_on else {})
    )
    earlier, data, output = (
        context.earlier_release(),
        context.read(context.dataset),
        context.scratch / "output",
    )
    result = ruleveil.sanitize(data, spec, output=output, earlier=earlier, progress=context.progress)
    context.save_output(output, data.summary.media_type, data.summary.extension, result.report.output_sha256)
    context.save_edits(result.edit_list())
    context.save_ledger(result.ledger())
    report = _warned_of_other_copies(context, result.report)
    return _reported(report, "verified", "output_sha256", "counts")


def _warned_of_other_copies(context: JobContext, report: Report) -> Report:
    with context.store.reading() as session:
        copies = releases.other_copies(session, context.dataset, report.output_sha256)
    if not copies:
        return report
    warning = (
        f"Another copy of this dataset has been downloaded ({copies[-1]}). "
        "Never send both to one recipient: merged, they undo the hiding."
    )
    return report.model_copy(update={"notes": [warning, *report.notes]})


def preview(context: JobContext) -> Done:
    spec = PreviewSpec.checked(context.spec)
    found = ruleveil.preview(context.read(context.dataset), spec, progress=context.progress)
    figures = found.model_dump(include={"rules", "least_edits", "unavoidable"})
    return Done(figures | {"selected": len(found.selected)}, found)


def audit(context: JobContext) -> Done:
    spec = SanitizeSpec.checked(context.spec)
    return _reported(ruleveil.audit(context.read(context.dataset), spec, progress=context.progress), "passed")


def compare(context: JobContext) -> Done:
    spec = CompareSpec.checked(context.spec)
    found = compare_hiders(context.read(context.dataset), spec, context.progress, scratch=context.scratch)
    return Done({"best": found.best and found.best.hider, "hiders": len(found.ranking)}, found)


def share(write: Callable[..., Any], spec: type[Model], headline: list[str], context: JobContext) -> Done:
    """The other ways to share, each of which writes a CSV file and reports on it."""
    output = context.scratch / "output"
    report = write(context.read(context.dataset), spec.checked(context.spec), output, context.progress)
    context.save_output(output, reports.MEDIA_TYPE, reports.EXTENSION, report.output_sha256)
    return _reported(report, "output_sha256", *headline)


def mine_randomized(context: JobContext) -> Done:
    spec = specs.MineRandomizedSpec.checked(context.spec)
    return _with_rules(context, mask.mine_randomized(context.read(context.dataset), spec, context.progress))


def count(context: JobContext) -> Done:
    found = counting.count_itemsets(
        context.read(context.dataset).transactions, specs.CountSpec.checked(context.spec)
    )
    return Done({"itemsets": len(found.counts)}, found)


def _with_rules(context: JobContext, found: mining.Rules) -> Done:
    context.save_rules(found)
    return Done({"rules": len(found)})


def _reported(report: Model, *headline: str) -> Done:
    return Done(report.model_dump(mode="json", include=set(headline)), report)


HANDLERS: dict[str, Callable[[JobContext], Done]] = {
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
