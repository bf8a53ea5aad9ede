"""Cursor pages. A cursor names the last entry seen, so a late page costs no more than an early one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from pydantic import Field
from sqlalchemy import ColumnElement, Row, func, select, tuple_
from sqlalchemy.orm import Session

from ruleveil.core.model import Model
from ruleveil.errors import InvalidSpec
from ruleveil_service.http.auth import Caller, OwnedRow
from ruleveil_service.http.errors import ApiError
from ruleveil_store.erasure import is_referenced
from ruleveil_store.result_rows import BATCH, Listing
from ruleveil_store.store import Store

T = TypeVar("T")


class PageQuery(Model):
    limit: int = Field(100, ge=1, le=1000)
    """The most entries to return."""
    cursor: str | None = None
    """The `next_cursor` of the page before. Keep the other parameters the same."""


class Page(Model, Generic[T]):
    data: list[T]
    next_cursor: str | None
    """Null on the last page."""
    total: int
    """How many entries match, over all pages."""


def newest_first(
    caller: Caller,
    table: type[OwnedRow],
    page: PageQuery,
    convert: Callable[[OwnedRow], T],
    *conditions: ColumnElement[bool],
    **wanted: str | None,
) -> Page[T]:
    """The owner's rows that have the `wanted` values, of which None stands for any."""
    query = caller.own(table).filter_by(**{column: value for column, value in wanted.items() if value})
    query = query.where(*conditions)
    with caller.store.reading() as session:
        total = session.execute(select(func.count()).select_from(query.subquery())).scalar_one()
        if page.cursor:
            query = query.where(tuple_(table.created_at, table.id) < _parse(page.cursor, float, str))
        in_order = query.order_by(table.created_at.desc(), table.id.desc())
        rows = session.scalars(in_order.limit(page.limit + 1)).all()
    shown = rows[: page.limit]
    cursor = f"{shown[-1].created_at!r}-{shown[-1].id}" if len(rows) > page.limit else None
    return Page(data=[convert(row) for row in shown], next_cursor=cursor, total=total)


@contextmanager
def reading_bundle(store: Store, bundle: int | None) -> Iterator[Session]:
    """What is left of a list that has just been deleted must not pass for the whole."""
    with store.reading() as session:
        if bundle is None or not is_referenced(session, bundle):
            raise ApiError("not_found", "this has just been deleted")
        yield session


def result_rows_page(
    store: Store, listing: Listing, page: PageQuery, convert: Callable[[Row[Any]], T]
) -> Page[T]:
    """Result rows never change, so they are counted once and the cursor carries the count."""
    with reading_bundle(store, listing.bundle) as session:
        after, total = _parse(page.cursor, _index, _index) if page.cursor else (None, listing.count(session))
        rows = listing.page(session, after, page.limit + 1) if total else []
    shown = rows[: page.limit]
    cursor = f"{shown[-1].position}-{total}" if len(rows) > page.limit else None
    return Page(data=[convert(row) for row in shown], next_cursor=cursor, total=total)


def all_result_rows(store: Store, listing: Listing) -> Iterator[Row[Any]]:
    """Counts them at once, while the request can still be refused."""
    with reading_bundle(store, listing.bundle) as session:
        return _in_batches(store, listing, listing.count(session))


def _in_batches(store: Store, listing: Listing, left: int) -> Iterator[Row[Any]]:
    """No transaction stays open while a slow client reads."""
    after = None
    while left > 0:
        with store.reading() as session:
            rows = listing.page(session, after, BATCH)
        if not rows:
            raise LookupError("deleted while being sent")  # Breaks the response, which must not look whole.
        yield from rows
        left, after = left - len(rows), rows[-1].position


def _parse(cursor: str, *kinds: Callable[[str], Any]) -> tuple[Any, ...]:
    try:
        return tuple(kind(part) for kind, part in zip(kinds, cursor.split("-"), strict=True))
    except ValueError:
        raise InvalidSpec("cursor: not a `next_cursor` of this list") from None


def _index(text: str) -> int:
    if int(text) >= 2**31:
        raise ValueError
    return int(text)
