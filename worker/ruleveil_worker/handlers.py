"""Running a job of any kind, and saving its products."""

from typing import Any

from ruleveil.operations.registry import OPERATIONS, SANITIZE, Operation
from ruleveil.operations.result import Result
from ruleveil.schemas.report import Report
from ruleveil.schemas.sharing_reports import EXTENSION, MEDIA_TYPE
from ruleveil_store import releases
from ruleveil_store.models import READ, Json
from ruleveil_worker.job_context import JobContext
from ruleveil_worker.read_dataset import read_dataset


def handle(context: JobContext) -> Json:
    """Returns the job's `result`. Raises `RuleveilError` for a failure that the owner should read."""
    if context.job.kind == READ:
        return read_dataset(context)
    operation = OPERATIONS[context.job.kind]
    result: Any = _sanitize(context) if operation is SANITIZE else _run(operation, context)
    if "rules" in operation.products:
        context.save_rules(result)
    if "report" in operation.products:
        context.save_report(result)
    return operation.headline(result)


def _run(operation: Operation[Any, Any], context: JobContext) -> Any:
    spec, output = operation.spec.checked(context.spec), context.scratch / "output"
    data = context.matrix(context.dataset) if operation.accepts_matrix else context.read(context.dataset)
    result = operation.call(data, spec, output, context.progress)
    if "output" in operation.products:
        context.save_output(output, MEDIA_TYPE, EXTENSION, result.output_sha256)
    return result


def _sanitize(context: JobContext) -> Report:
    """A release may build on an earlier one's ledger, and saves its own for the next."""
    based_on = {"based_on": context.job.based_on} if context.job.based_on else {}
    spec, output = SANITIZE.spec.checked(context.spec | based_on), context.scratch / "output"
    earlier, data = context.earlier_release(), context.read(context.dataset)
    result: Result = SANITIZE.call(data, spec, output, context.progress, earlier=earlier)
    context.save_output(output, data.summary.media_type, data.summary.extension, result.report.output_sha256)
    context.save_edits(result.edit_list())
    context.save_ledger(result.ledger())
    return _warned_of_other_copies(context, result.report)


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
