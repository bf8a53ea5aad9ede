"""What a handler is given: its job's inputs, and places for its results."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy import select

from ruleveil import formats
from ruleveil.core.model import Model
from ruleveil.core.progress import Progress
from ruleveil.errors import InvalidSpec
from ruleveil.formats.containers.streamed import Runner
from ruleveil.mining import Matrix, Rules
from ruleveil.releases import Background, Ledger
from ruleveil.schemas.data_note import DataNote
from ruleveil.schemas.product_catalogue import CatalogueOptions
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.report import Edit
from ruleveil_store import result_rows, rules
from ruleveil_store.blobs import StoredFile, blob_key
from ruleveil_store.catalogues import CatalogueUse, newest_catalogue
from ruleveil_store.errors import CatalogueFailed, DatasetFailed
from ruleveil_store.folders import files_of
from ruleveil_store.ledgers import Basis, store_ledger
from ruleveil_store.models import MATRIX, NOTE, REPLACES, Catalogue, Job, Json, NamedFile, Owner, Upload
from ruleveil_store.store import Store
from ruleveil_worker.shared_files import StoredInput


@dataclass
class JobContext:
    """Nothing saved through it can be seen until the job has succeeded."""

    store: Store
    dataset: Upload
    job: Job
    bundle: int
    scratch: Path
    """A private folder that is erased when the job ends."""
    progress: Progress
    runner_for: Callable[[int, Mapping[Path, StoredInput]], Runner]
    """Gives what parses so many parts of these files."""
    inputs: dict[Path, StoredInput] = field(default_factory=dict)
    """The files that have been fetched."""
    output: Json | None = None
    products: list[str] = field(default_factory=list)
    size: int = 0
    report: Json | None = None
    """It is kept even if the job then fails."""
    based_on: str | None = None
    basis: Json | None = None

    @property
    def spec(self) -> Json:
        return self.job.spec

    def background(self) -> Background:
        """What every job that hides or audits knows. With the owner's key, it never opens a key file."""
        with self.store.reading() as session:
            key = session.execute(select(Owner.secret_key).filter_by(id=self.job.owner_id)).scalar_one()
        return Background(under_policy=self.job.policy_id is not None, key=key)

    def fetch(self, file: Json, name: str) -> Path:
        return self._fetch(StoredInput(file["key"], file["sha256"]), name)

    def _fetch(self, stored: StoredInput, name: str) -> Path:
        path = self.store.blobs.fetch(stored.key, self.scratch / name)
        self.inputs[path] = stored
        return path

    def fetch_files(self, dataset: Upload, file: Json) -> dict[str, Path]:
        """By the names that `Scan` takes. An owner's name is never used as a path."""
        self.progress("reading", 0)
        if not file.get("files"):
            return {"": self.fetch(file, dataset.id)}
        with self.store.reading() as session:
            named = files_of(session, dataset.bundle)
        if len(named) != file["files"]:
            raise InvalidSpec("the dataset was deleted")

        def fetch(each: NamedFile) -> Path:
            return self._fetch(StoredInput(blob_key(dataset.bundle, each.blob), each.sha256), each.blob)

        with ThreadPoolExecutor(4) as pool:
            return dict(zip((each.name for each in named), pool.map(fetch, named), strict=True))

    def whole(self, scan: formats.Scan) -> formats.Dataset:
        """Read the input, with the help of any idle workers."""
        return scan.whole(self.runner_for(scan.part_count, self.inputs), self.progress)

    def read(self, dataset: Upload) -> formats.Dataset:
        """The dataset's files, read exactly as they were when it became ready."""
        options = ReadOptions.checked(_summary(dataset)["reading"])
        assert dataset.file
        return self.whole(formats.Scan(self.fetch_files(dataset, dataset.file), options))

    def read_with_catalogue(self, spec: Model) -> formats.Dataset:
        """If the newest catalogue could not be read, the one before it may only give products their names."""
        dataset = self.read(self.dataset)
        with self.store.reading() as session:
            newest = newest_catalogue(session, self.job.owner_id)
        if newest and newest.status == "failed":
            use = CatalogueUse.of(spec, self.dataset)
            if use.decides_secrets or use.protecting:
                raise CatalogueFailed(newest.id)
        dataset.catalogue = self.catalogue(self.job.catalogue_id)
        return dataset

    def catalogue(self, catalogue_id: str | None) -> formats.ProductCatalogue | None:
        """Read as it was when it became ready. None if it has been deleted."""
        with self.store.reading() as session:
            row = session.get(Catalogue, catalogue_id or "")
        if row is None:
            return None
        options = CatalogueOptions.checked(_summary(row)["reading"])
        if options.header is None:  # Catalogues that were stored without it were read from their first row.
            margins = {"skip_rows": options.skip_rows or 0, "skip_footer": 0, "row_names": "none"}
            options = options.model_copy(update={"header": True, **margins})
        catalogue = formats.read_catalogue(self.fetch(row.upload, row.id), options)
        return replace(catalogue, given=CatalogueOptions.checked(row.read_job.spec))

    def matrix(self, dataset: Upload) -> Matrix:
        self.progress("loading", 0)
        _summary(dataset)
        key = blob_key(dataset.read_job.bundle, MATRIX)
        return Matrix.load(self.store.blobs.fetch(key, self.scratch / MATRIX))

    def save_ledger(self, ledger: Ledger, basis: Basis) -> None:
        self.size += store_ledger(self.store, self.bundle, ledger)
        self.basis = basis.model_dump()

    def save_products(self, names: Mapping[str, str]) -> None:
        self.size += result_rows.save_products(self.store, self.bundle, names)

    def save_items(self, counts: Iterable[tuple[str, int]]) -> None:
        self.size += result_rows.save_items(self.store, self.bundle, counts)

    def save_matrix(self, matrix: Matrix) -> None:
        matrix.save(self.scratch / MATRIX)
        self._save_file(MATRIX, self.scratch / MATRIX)

    def save_output(
        self,
        path: Path,
        media_type: str,
        extension: str,
        verified: str | None = None,
        files: int | None = None,
    ) -> None:
        """Offer a file for download. It must have the digest that was `verified`, if one was."""
        self.progress("saving", 0)
        stored = self._save_file("output", path)
        if verified and stored.sha256 != verified:
            raise RuntimeError("the stored file is not the one that was verified")
        self.output = stored.model_dump() | {"media_type": media_type, "extension": extension, "files": files}
        self.products.append("output")

    def save_data_note(self, note: DataNote) -> None:
        """Store it beside the output, so that it lasts exactly as long."""
        self._save_product(NOTE, note.model_dump_json().encode())

    def save_replaced_keys(self, keys: bytes | None) -> None:
        if keys is not None:
            self._save_product(REPLACES, keys)

    def _save_product(self, name: str, content: bytes) -> None:
        self.store.blobs.write(blob_key(self.bundle, name), memoryview(content))
        self.size += len(content)
        self.products.append(name)

    def save_rules(self, found: Rules) -> None:
        links = found.link  # Far cheaper for all the rules at once.

        def rows() -> Iterator[Sequence[object]]:
            # Straight from the arrays: a `Rule` for each would take longer than inserting it.
            for start in range(0, len(found), result_rows.BATCH):
                self.progress("saving", start / len(found))
                part = found.take(slice(start, start + result_rows.BATCH))
                sides = map(part.itemsets.names, (part.antecedent, part.consequent))
                measures = (
                    part.counts,
                    part.support,
                    part.confidence,
                    part.lift,
                    part.leverage,
                    part.conviction,
                    links[start : start + result_rows.BATCH],
                )
                yield from zip(part.ids(), *sides, *(values.tolist() for values in measures), strict=True)

        self.size += rules.save_rules(self.store, self.bundle, rows())
        self.products.append("rules")

    def save_edits(self, edits: Iterable[Edit]) -> None:
        self.size += result_rows.save_edits(self.store, self.bundle, edits)
        self.products.append("edits")

    def save_report(self, report: Model) -> None:
        self.report = report.model_dump(mode="json")
        self.products.append("report")

    def _save_file(self, name: str, path: Path) -> StoredFile:
        stored = self.store.blobs.put_file(blob_key(self.bundle, name), path)
        self.size += stored.size
        return stored


def _summary(dataset: Upload) -> Json:
    if dataset.status != "ready" or dataset.read_job.result is None:
        raise DatasetFailed(dataset.id, dataset.read_job.error)
    return dataset.read_job.result
