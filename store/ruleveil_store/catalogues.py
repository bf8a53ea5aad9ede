"""What a job takes from the product catalogue, and whether the owner's newest still agrees with it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from ruleveil.core.column_values import underlying
from ruleveil.core.model import Model
from ruleveil.schemas.marks import Pattern, Products, Sensitive
from ruleveil.schemas.read_options import Summary
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil_store.errors import ReleaseOutdated
from ruleveil_store.models import Catalogue, Dataset, ItemRow, Job, Upload

Globs = Mapping[str, str]
"""By column."""


class CatalogueCheck(Model):
    """What the job that reads a catalogue reports. Only a worker can compare two catalogues."""

    agreeing_jobs: list[str] = []
    """The unreleased jobs, made with an earlier catalogue, in which this one would hide nothing more."""


@dataclass(frozen=True)
class CatalogueUse:
    """The parts of a spec that name a column which the dataset lacks."""

    marking: list[Globs]
    viewing: list[str]
    protecting: list[Globs]
    """Also those that choose the rows and the orders to send, or the links to discover."""
    blanking: list[Globs]
    sparing: list[Globs]
    """Those of `for` and of `except` in the columns that are sent blank."""

    @classmethod
    def of(cls, spec: Model, dataset: Upload) -> Self:
        """For a spec of any kind. The dataset must be ready."""
        own = Summary.model_validate(dataset.read_job.result).all_columns

        def foreign(selectors: Iterable[object]) -> list[Globs]:
            by_column = (each for each in selectors if isinstance(each, dict))
            parts = ({name: glob for name, glob in each.items() if name not in own} for each in by_column)
            return [part for part in parts if part]

        marks = getattr(spec, "sensitive", ())
        tested = dict.fromkeys(underlying(getattr(spec, "rows", ()), own), "*")
        choices = [getattr(spec, name, None) for name in ("orders_with", "products")]
        levels = dict.fromkeys(getattr(spec, "levels", None) or (), "*")
        columns = getattr(spec, "columns", {}).values()
        return cls(
            blanking=foreign(column.for_ for column in columns),
            sparing=foreign(column.except_ for column in columns),
            marking=foreign(selector for mark in marks for selector in _selectors(mark)),
            viewing=[view.item for view in getattr(spec, "views", ()) if view.item and view.item not in own],
            protecting=foreign([*getattr(spec, "protect", ()), *choices, tested, levels]),
        )

    @property
    def decides_secrets(self) -> bool:
        return bool(self.marking or self.viewing or self.blanking or self.sparing)


def newest_catalogue(session: Session, owner_id: str) -> Catalogue | None:
    """Whatever its status."""
    own = select(Catalogue).where(Catalogue.owner_id == owner_id)
    return session.scalar(own.order_by(Catalogue.created_at.desc()).limit(1))


def newest_ready_catalogue(session: Session, owner_id: str) -> Catalogue | None:
    ready = select(Catalogue).where(
        Catalogue.owner_id == owner_id, Catalogue.read_job.has(status="succeeded")
    )
    return session.scalar(ready.order_by(Catalogue.created_at.desc()).limit(1))


def dataset_items(session: Session, dataset: Upload) -> Sequence[str]:
    """The names that a catalogue's codes are compared with."""
    return session.scalars(select(ItemRow.item).filter_by(bundle=dataset.read_job.bundle)).all()


def newest_items(session: Session, owner_id: str) -> Sequence[str]:
    """Those of the owner's newest dataset that could be read, if there is one."""
    ready = select(Dataset).where(Dataset.owner_id == owner_id, Dataset.read_job.has(status="succeeded"))
    dataset = session.scalar(ready.order_by(Dataset.created_at.desc()).limit(1))
    return dataset_items(session, dataset) if dataset else ()


def check_catalogue(session: Session, job: Job, dataset: Upload) -> None:
    """Raise if the newest catalogue may make secret something that this `sanitize` job did not hide."""
    newest = newest_catalogue(session, job.owner_id)
    if newest is None or newest.id == job.catalogue_id:
        return
    if not CatalogueUse.of(SanitizeSpec.checked(job.spec), dataset).decides_secrets:
        return
    found = CatalogueCheck.model_validate(newest.read_job.report or {})
    if newest.status != "ready" or job.id not in found.agreeing_jobs:
        raise ReleaseOutdated.behind_catalogue(newest.id, newest.status)


def _selectors(mark: Sensitive) -> list[object]:
    if isinstance(mark, Products):
        return [mark.products]
    if isinstance(mark, Pattern) and (column := mark.match.column):
        return [
            {column: glob} for glob in (mark.match.antecedent, mark.match.consequent, mark.match.any) if glob
        ]
    return []
