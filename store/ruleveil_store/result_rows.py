"""A bundle's long lists (items, products, rules, edits): written in bulk, and read a page at a time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from sqlalchemy import ColumnElement, Row, func, select
from sqlalchemy.orm import Session, aliased

from ruleveil.schemas.product_catalogue import Product
from ruleveil.schemas.read_options import ItemCount
from ruleveil.schemas.report import Edit
from ruleveil_store.database import bulk_insert, find_text
from ruleveil_store.models import EditRow, ItemRow, ProductRow, ResultRow
from ruleveil_store.store import Store

BATCH = 20_000
"""Rows to a transaction, so that other writers to SQLite never wait long."""
ROW_BYTES = 150
"""About what a row takes in the database."""


def save(store: Store, table: type[ResultRow], bundle: int, rows: Iterable[Sequence[object]]) -> int:
    """Each row has the values of the table's own columns, in their order. Returns the bytes they take."""
    columns = [column.name for column in table.__table__.columns]
    numbered = ((bundle, position, *row) for position, row in enumerate(rows))
    size = 0
    while batch := list(islice(numbered, BATCH)):
        with store.writing() as session:
            bulk_insert(session.connection(), table.__tablename__, columns, batch)
        size += len(batch) * ROW_BYTES
    return size


@dataclass(frozen=True)
class Listing:
    """A bundle's rows that meet some conditions, by one column and then in their saved order."""

    table: type[ResultRow]
    bundle: int | None
    conditions: Sequence[ColumnElement[bool]] = ()
    sort: str | None = None
    descending: bool = False

    def count(self, session: Session) -> int:
        if not self.conditions:  # Positions have no gaps, so the last one says it without a scan.
            last = session.scalar(select(func.max(self.table.position)).where(*self._filters))
            return 0 if last is None else last + 1
        return session.execute(select(func.count()).where(*self._filters)).scalar_one()

    def page(self, session: Session, after: int | None, limit: int) -> Sequence[Row[Any]]:
        """The rows that follow the one at position `after`."""
        query = select(self.table.__table__).where(*self._filters)
        if after is not None:
            query = query.where(self._follows(after))
        if self.sort:
            column = getattr(self.table, self.sort)
            query = query.order_by(column.desc() if self.descending else column)
        return session.execute(query.order_by(self.table.position).limit(limit)).all()

    @property
    def _filters(self) -> list[ColumnElement[bool]]:
        return [self.table.bundle == self.bundle, *self.conditions]

    def _follows(self, position: int) -> ColumnElement[bool]:
        saved_later = self.table.position > position
        if self.sort is None:
            return saved_later
        column, last = getattr(self.table, self.sort), aliased(self.table)
        at = (
            select(getattr(last, self.sort))
            .filter_by(bundle=self.bundle, position=position)
            .scalar_subquery()
        )
        return (column <= at if self.descending else column >= at) & ((column != at) | saved_later)


def save_items(store: Store, bundle: int, counts: Iterable[tuple[str, int]]) -> int:
    commonest_first = sorted(counts, key=lambda entry: -entry[1])
    return save(store, ItemRow, bundle, ((item, item.casefold(), count) for item, count in commonest_first))


def list_items(
    bundle: int | None, text: str, *, exact: bool = False, catalogue: int | None = None
) -> Listing:
    """The items that have the text in their code, or in their name in this bundle or the catalogue's."""
    wanted = text.casefold()
    if not (wanted or exact):
        return Listing(ItemRow, bundle)
    products = select(ProductRow).where(ProductRow.bundle.in_([bundle, catalogue]))
    if exact:
        by_code = ItemRow.folded == wanted
        by_name = (ItemRow.folded + f" {wanted}").in_(products.with_only_columns(ProductRow.folded))
    else:
        by_code = find_text(ItemRow.folded, wanted) > 0
        found = products.where(find_text(ProductRow.folded, wanted) > 0)
        by_name = ItemRow.item.in_(found.with_only_columns(ProductRow.item))
    return Listing(ItemRow, bundle, [by_code | by_name])


def as_item(row: Row[Any]) -> ItemCount:
    return ItemCount(item=row.item, count=row._mapping["count"])


def save_products(store: Store, bundle: int, names: Mapping[str, str]) -> int:
    return save(
        store, ProductRow, bundle, ((item, name, f"{item} {name}".casefold()) for item, name in names.items())
    )


def list_products(bundle: int | None, containing: str, items: Sequence[str]) -> Listing:
    wanted = [ProductRow.item.in_(items)] if items else []
    return Listing(ProductRow, bundle, [find_text(ProductRow.folded, containing.casefold()) > 0, *wanted])


def product_names(session: Session, bundle: int | None) -> dict[str, str]:
    rows = session.execute(select(ProductRow.item, ProductRow.name).filter_by(bundle=bundle))
    return {row.item: row.name for row in rows}


def as_product(row: Row[Any]) -> Product:
    return Product(item=row.item, name=row.name)


def save_edits(store: Store, bundle: int, edits: Iterable[Edit]) -> int:
    rows = ((e.transaction, e.key, e.action, e.item, e.to_transaction, e.to_key) for e in edits)
    return save(store, EditRow, bundle, rows)


def as_edit(row: Row[Any]) -> Edit:
    return Edit.model_validate({name: getattr(row, name) for name in Edit.model_fields})
