"""Mined rules in the database."""

import json
import math
import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal

from pydantic import Field
from sqlalchemy import ColumnElement, Row, bindparam, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from ruleveil.core.model import Model
from ruleveil.errors import InvalidSpec
from ruleveil.schemas.rule import Measure, Rule
from ruleveil_store import result_rows
from ruleveil_store.database import find_text
from ruleveil_store.models import Job, RuleRow
from ruleveil_store.store import Store

_FIELDS = tuple(Rule.model_fields)
_quoted = json.JSONEncoder(ensure_ascii=False).encode


class RuleFilter(Model):
    """Which rules to list, and in what order. A rule must meet every condition given."""

    item: list[str] = Field([], max_length=50)
    """Items that the rule holds, on either side."""
    antecedent: list[str] = Field([], max_length=50)
    """Items that its antecedent holds."""
    consequent: list[str] = Field([], max_length=50)
    """Items that its consequent holds."""
    min_support: float | None = None
    min_confidence: float | None = None
    min_lift: float | None = None
    min_leverage: float | None = None
    min_conviction: float | None = None
    min_link: float | None = None
    """3 leaves out the rules that say no more than a simpler one, or than chance."""
    sort: Measure | Literal["id"] | None = None
    """By default, the job's own order: the most confident first, unless it has a `sort`. `id` gives an even
    sample."""
    order: Literal["desc", "asc"] = "desc"
    """The direction of `sort`."""


def save_rules(store: Store, bundle: int, rules: Iterable[Sequence[Any]]) -> int:
    """Each is the values of a `Rule`'s fields, but a null conviction is infinite and a null link NaN."""
    side = lru_cache(2**18)(_side)
    rows = (
        (rule_id, side(left), side(right), *measures, None if math.isnan(link) else link)
        for rule_id, left, right, *measures, link in rules
    )
    return result_rows.save(store, RuleRow, bundle, rows)


def list_rules(store: Store, bundle: int | None, wanted: RuleFilter) -> result_rows.Listing:
    sort = wanted.sort
    if (sort == "link" or wanted.min_link is not None) and _lacks_links(store, bundle):
        if wanted.min_link is not None:
            raise InvalidSpec("min_link: this job measured no links; mine again with `links: true`")
        sort = None  # They all tie, and a cursor cannot compare nulls.
    left, right = RuleRow.antecedent, RuleRow.consequent
    floors = (
        (RuleRow.support, wanted.min_support),
        (RuleRow.confidence, wanted.min_confidence),
        (RuleRow.lift, wanted.min_lift),
        (RuleRow.leverage, wanted.min_leverage),
        (RuleRow.conviction, wanted.min_conviction),
        (RuleRow.link, wanted.min_link),
    )
    conditions = [
        *(measure >= floor for measure, floor in floors if floor is not None),
        *(_holds(left, item) for item in wanted.antecedent),
        *(_holds(right, item) for item in wanted.consequent),
        *(_holds(left, item) | _holds(right, item) for item in wanted.item),
    ]
    return result_rows.Listing(RuleRow, bundle, conditions, sort, wanted.order == "desc")


def _lacks_links(store: Store, bundle: int | None) -> bool:
    with store.reading() as session:
        return any(row.link is None for row in result_rows.Listing(RuleRow, bundle).page(session, None, 1))


def find_rules(
    session: Session, owner_id: str, ids: Collection[str], dataset_id: str = ""
) -> dict[str, Rule]:
    """Those of these rules that any job of the owner has mined.

    An index on ids would double the time to save rules, so the jobs on `dataset_id` are searched first.
    """
    found: dict[str, Rule] = {}
    missing = {rule_id for rule_id in ids if re.fullmatch(r"\w+", rule_id, re.ASCII)}
    jobs = select(Job.bundle).where(Job.owner_id == owner_id, Job.status == "succeeded")
    likeliest_first = jobs.order_by(Job.dataset_id != dataset_id, Job.created_at.desc())
    for bundle in session.scalars(likeliest_first).all() if missing else ():
        # Written into the statement, since there may be more ids than it may have parameters.
        wanted = RuleRow.id.in_(bindparam("ids", list(missing), literal_execute=True))
        for row in result_rows.Listing(RuleRow, bundle, [wanted]).page(session, None, len(missing)):
            found[row.id] = as_rule(row)
        missing -= found.keys()
        if not missing:
            break
    return found


def as_rule(row: Row[Any]) -> Rule:
    _bundle, _position, rule_id, left, right, *measures, conviction, link = list(row)
    values = (
        rule_id,
        json.loads(left),
        json.loads(right),
        *measures,
        None if conviction == math.inf else conviction,
        link,
    )
    return Rule.model_validate(dict(zip(_FIELDS, values, strict=True)))


def _side(items: tuple[str, ...]) -> str:
    return f"[{','.join(map(_line, items))}]"


def _line(item: str) -> str:
    """JSON escapes line breaks and quotes within a name, so this text cannot occur inside another's."""
    return "\n" + _quoted(item)


def _holds(side: InstrumentedAttribute[str], item: str) -> ColumnElement[bool]:
    return find_text(side, _line(item.strip())) > 0
