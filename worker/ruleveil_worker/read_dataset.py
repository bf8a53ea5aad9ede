"""The job that reads a new file: transactions, a version of another dataset, or a product catalogue."""

from ruleveil import formats, mining
from ruleveil.errors import InvalidSpec, RuleveilError
from ruleveil.formats.first_rows import first_rows, quick_first_rows
from ruleveil.schemas.product_catalogue import CatalogueOptions
from ruleveil.schemas.read_options import ReadOptions
from ruleveil_store.models import Catalogue, Dataset, Json
from ruleveil_worker.job_context import JobContext


def read_dataset(context: JobContext) -> Json:
    """Save the dataset's matrix and items, and return its summary."""
    if isinstance(context.dataset, Catalogue):
        return _read_catalogue(context)
    data, matrix = _read_version(context) if "action" in context.spec else _read_upload(context)
    context.progress("saving", 0)
    context.report = {"first_rows": quick_first_rows(data.path, data.summary.reading)}
    context.save_matrix(matrix)
    counts = zip(data.transactions.labels, data.transactions.item_counts.tolist(), strict=True)
    context.save_items(counts)
    return data.summary.model_dump(mode="json")


def _read_catalogue(context: JobContext) -> Json:
    context.progress("reading", 0)
    path, options = context.fetch(context.dataset.upload, "upload"), CatalogueOptions.checked(context.spec)
    catalogue = formats.read_catalogue(path, options)
    codes = [code for code in catalogue.codes if code]
    context.save_products(dict.fromkeys(codes, "") | catalogue.names(codes))
    return catalogue.summary.model_dump(mode="json")


def _read_upload(context: JobContext) -> tuple[formats.Dataset, mining.Matrix]:
    files, options = (
        context.fetch_files(context.dataset, context.dataset.upload),
        ReadOptions.checked(context.spec),
    )
    path = next(iter(files.values()))
    try:
        data = formats.Scan(files, options, context).whole()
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
