"""Running a job of any kind, and saving its products."""

from typing import Any

from ruleveil._utils.spilling import spilling
from ruleveil.operations.registry import OPERATIONS, SANITIZE, Operation
from ruleveil.operations.result import Result
from ruleveil.schemas.report import Report
from ruleveil.schemas.sharing_reports import EXTENSION, MEDIA_TYPE
from ruleveil.schemas.spec import HidingSpec
from ruleveil_store.models import READ, Json
from ruleveil_worker.background import BackgroundReader
from ruleveil_worker.job_context import JobContext
from ruleveil_worker.read_dataset import read_dataset
from ruleveil_worker.rule_names import names_for


@spilling()
def handle(context: JobContext) -> Json:
    """Returns the job's `result`. Raises `RuleveilError` for a failure that the owner should read."""
    if context.job.kind == READ:
        return read_dataset(context)
    operation = OPERATIONS[context.job.kind]
    result: Any = _sanitize(context) if operation is SANITIZE else _run(operation, context)
    if "rules" in operation.products:
        context.save_rules(result)
        context.save_products(names_for(context, result))
    if "report" in operation.products:
        context.save_report(result)
    return operation.headline(result)


def _run(operation: Operation[Any, Any], context: JobContext) -> Any:
    spec, output = operation.spec.checked(context.spec), context.scratch / "output"
    has_matrix = operation.accepts_matrix and context.dataset.read_job.parts == 1
    data = context.matrix(context.dataset) if has_matrix else context.read_with_catalogue(spec)
    known: dict[str, object] = {}
    if operation.is_for_recipient:
        known["background"] = BackgroundReader(context, spec.as_release()).gather
    elif isinstance(spec, HidingSpec):
        known["background"] = context.background()
    result = operation.call(data, spec, output, context.progress, **known)
    if "output" in operation.products:
        context.save_output(output, MEDIA_TYPE, EXTENSION, result.output_sha256)
    return result


def _sanitize(context: JobContext) -> Report:
    """A release builds on the ledgers of earlier ones, and saves its own for the next."""
    spec, output = SANITIZE.spec.checked(context.spec), context.scratch / "output"
    dataset = context.read_with_catalogue(spec)
    reader = BackgroundReader(context, spec)
    result: Result = SANITIZE.call(dataset, spec, output, context.progress, background=reader.gather)
    basis, summary = reader.basis, dataset.summary
    files = (context.dataset.file or {}).get("files")
    context.save_output(output, summary.media_type, summary.extension, result.report.output_sha256, files)
    context.save_data_note(result.data_note)
    context.save_replaced_keys(result.replaced_keys())
    context.save_edits(result.edit_list())
    context.save_ledger(
        result.own_ledger(),
        basis.model_copy(update={"stands_alone": basis.stands_alone or result.stands_alone}),
    )
    warnings = [
        f"{job_id} has released some of these transactions, and this hider or secrecy cannot build on it. "
        "Unless both have the same edits, this copy cannot go to the same recipient."
        for job_id in reader.passed_over[:1]
    ]
    return result.report.model_copy(update={"notes": [*warnings, *result.report.notes]})
