"""The job that reads a new upload: transactions, a version of another dataset, or a product catalogue."""

from contextlib import suppress
from pathlib import Path

from ruleveil import formats, mining
from ruleveil.errors import InvalidSpec, RuleveilError
from ruleveil.formats.containers.source import open_source
from ruleveil.formats.descriptions import own_descriptions
from ruleveil.formats.first_rows import Glimpse, glimpse, glimpse_of, quick_glimpse
from ruleveil.schemas.product_catalogue import CatalogueOptions
from ruleveil.schemas.read_options import ReadOptions
from ruleveil_store.catalogues import CatalogueCheck, newest_items
from ruleveil_store.models import Catalogue, Dataset, Json
from ruleveil_worker.catalogue_changes import agreeing_jobs
from ruleveil_worker.job_context import JobContext
from ruleveil_worker.shared_files import StoredInput

_QUICK_TO_READ = 32 * 2**20


def read_dataset(context: JobContext) -> Json:
    """Save the dataset's items, their names and, if it is one part, its matrix. Returns its summary."""
    if isinstance(context.dataset, Catalogue):
        return _read_catalogue(context)
    scan, matrix = _read_version(context) if "action" in context.spec else (_scan_upload(context), None)
    try:
        dataset = context.whole(scan)
    except RuleveilError:
        context.report = _glimpse(scan.paths[0], scan.container.options)._asdict()
        raise
    glimpsed = (
        _glimpse(scan.paths[0], dataset.summary.reading) if scan.is_several else glimpse_of(scan.container)
    )
    context.report = glimpsed._asdict()
    context.progress("saving", 0)
    data = dataset.transactions
    if scan.part_count == 1:
        context.save_matrix(mining.Matrix.of(data) if matrix is None else matrix)
    context.save_items(zip(data.labels, data.item_counts.tolist(), strict=True))
    context.save_products(own_descriptions(dataset))
    return dataset.summary.model_dump(mode="json")


def _read_catalogue(context: JobContext) -> Json:
    context.progress("reading", 0)
    path, options = context.fetch(context.dataset.upload, "upload"), CatalogueOptions.checked(context.spec)
    with context.store.reading() as session:
        items = newest_items(session, context.job.owner_id)
    # Each job chooses the column of codes for itself. This choice is for looking up names.
    catalogue = formats.read_catalogue(path, options).fitted_to(items)
    codes = [code for code in catalogue.codes if code]
    context.save_products(dict.fromkeys(codes, "") | catalogue.names(codes))
    context.report = CatalogueCheck(agreeing_jobs=list(agreeing_jobs(context, catalogue))).model_dump()
    return catalogue.summary.model_dump(mode="json")


def _scan_upload(context: JobContext) -> formats.Scan:
    files = context.fetch_files(context.dataset, context.dataset.upload)
    options = ReadOptions.checked(context.spec)
    try:
        return formats.Scan(files, options)
    except RuleveilError:
        context.report = _glimpse(next(iter(files.values())), options, failed=True)._asdict()
        raise


def _glimpse(path: Path, options: ReadOptions, *, failed: bool = False) -> Glimpse:
    """It is worth reading a file again only if it failed. A small archive may unpack to any size."""
    with suppress(RuleveilError):
        size = open_source(path).unpacked_size
        if size <= _QUICK_TO_READ and failed:
            return glimpse(path, options)
        if size <= _QUICK_TO_READ or size == path.stat().st_size:
            return quick_glimpse(path, options)
    return Glimpse()


def _read_version(context: JobContext) -> tuple[formats.Scan, mining.Matrix | None]:
    """Make a new version. Only a dataset of one part has a matrix."""
    with context.store.reading() as session:
        parent = session.get(Dataset, context.dataset.parent_id or "")
    if parent is None:
        raise InvalidSpec("the parent dataset was deleted")
    old, change = context.read(parent), context.fetch(context.dataset.upload, "upload")
    revise = formats.append if context.spec["action"] == "append" else formats.delete
    revision = revise(old, change, whole := context.scratch / "whole")
    new = formats.scan(whole, revision.reading)
    context.save_output(whole, new.media_type, new.extension)
    assert context.output
    context.inputs[whole] = StoredInput(context.output["key"], context.output["sha256"])
    if max(parent.read_job.parts, new.part_count) > 1:
        return new, None
    return new, context.matrix(parent).appended(revision.added).deleted(revision.removed)
