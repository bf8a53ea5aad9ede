"""The job that reads a new upload: transactions, a version of another dataset, or a product catalogue."""

from contextlib import suppress
from pathlib import Path

from ruleveil import formats, mining
from ruleveil.errors import InvalidSpec, RuleveilError, UnreadableFile
from ruleveil.formats.containers.source import open_source
from ruleveil.formats.first_rows import Glimpse, glimpse, glimpse_if_read_whole, quick_glimpse
from ruleveil.operations.describe import describe
from ruleveil.schemas.product_catalogue import CatalogueOptions
from ruleveil.schemas.read_options import ReadOptions
from ruleveil_store.catalogues import CatalogueCheck
from ruleveil_store.models import Catalogue, Dataset, Json
from ruleveil_worker.bounded_scan import BoundedScan, check_fits
from ruleveil_worker.catalogue_changes import agreeing_jobs
from ruleveil_worker.job_context import JobContext

_QUICK_TO_READ = 32 * 2**20


def read_dataset(context: JobContext) -> Json:
    """Save the dataset's items and, if it is one part, its matrix. Returns its summary."""
    if isinstance(context.dataset, Catalogue):
        return _read_catalogue(context)
    scan, matrix = _read_version(context) if "action" in context.spec else (_scan_upload(context), None)
    context.report = (
        glimpse_if_read_whole(scan) or _glimpse(scan.paths[0], scan.head.summary.reading)
    )._asdict()
    summary, data = describe(scan, context.runner_for(scan.part_count))
    context.progress("saving", 0)
    if scan.part_count == 1:
        context.save_matrix(mining.Matrix.of(scan.head.transactions) if matrix is None else matrix)
    context.save_items(zip(data.labels, data.item_counts.tolist(), strict=True))
    return summary.model_dump(mode="json")


def _read_catalogue(context: JobContext) -> Json:
    context.progress("reading", 0)
    path, options = context.fetch(context.dataset.upload, "upload"), CatalogueOptions.checked(context.spec)
    catalogue = formats.read_catalogue(path, options)
    codes = [code for code in catalogue.codes if code]
    context.save_products(dict.fromkeys(codes, "") | catalogue.names(codes))
    context.report = CatalogueCheck(agreeing_jobs=list(agreeing_jobs(context, catalogue))).model_dump()
    return catalogue.summary.model_dump(mode="json")


def _scan_upload(context: JobContext) -> formats.Scan:
    files = context.fetch_files(context.dataset, context.dataset.upload)
    options = ReadOptions.checked(context.spec)
    try:
        return BoundedScan(files, options, context.store.settings)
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


def _check_size(change: Path, reading: ReadOptions) -> None:
    with suppress(UnreadableFile, InvalidSpec):  # Making the version says better what is wrong with it.
        if open_source(change).unpacked_size > _QUICK_TO_READ:
            formats.scan(change, reading).check_fits_whole(kept_columns=0)


def _read_version(context: JobContext) -> tuple[formats.Scan, mining.Matrix | None]:
    """A version is made in memory. Only a dataset of one part has a matrix."""
    with context.store.reading() as session:
        parent = session.get(Dataset, context.dataset.parent_id or "")
    if parent is None:
        raise InvalidSpec("the parent dataset was deleted")
    check_fits(parent.read_job.parts, context.store.settings)
    old, change = context.scan(parent).whole(), context.fetch(context.dataset.upload, "upload")
    _check_size(change, old.summary.reading)
    revise = formats.append if context.spec["action"] == "append" else formats.delete
    revision = revise(old, change, whole := context.scratch / "whole")
    new = formats.scan(whole, revision.reading)
    context.save_output(whole, new.media_type, new.extension)
    if max(parent.read_job.parts, new.part_count) > 1:
        return new, None
    return new, context.matrix(parent).appended(revision.added).deleted(revision.removed)
