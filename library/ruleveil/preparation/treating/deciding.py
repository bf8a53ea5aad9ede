"""Turns the `send` of a spec's columns into treatments, and refuses those that cannot be kept."""

from collections.abc import Mapping

import numpy as np

from ruleveil._utils.arrays import numbered
from ruleveil.core.column_values import underlying
from ruleveil.core.dates import is_ambiguous
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset, words
from ruleveil.formats.rewriting.counters import Parents
from ruleveil.formats.roles import titles
from ruleveil.formats.roles.table import OF_SALES
from ruleveil.formats.treatments import Treatment, coarsened
from ruleveil.preparation.globs import ItemFinder
from ruleveil.preparation.kept_columns import asked_columns, held_role
from ruleveil.preparation.secret_key import chain_key
from ruleveil.preparation.totals_groups import which_date_order
from ruleveil.preparation.treating.blanks import find_blanks
from ruleveil.preparation.treating.giving_back import names_the_same
from ruleveil.releases import Background, Ledger
from ruleveil.schemas.columns import TIME_STEPS, ColumnSpec, Send, Subject
from ruleveil.schemas.spec import HidingSpec

_NO_IDS = (*OF_SALES, "date", "derived", "currency")
_TRIED = 200


def with_treatments(
    dataset: Dataset, spec: HidingSpec, background: Background, finder: ItemFinder
) -> Dataset:
    """The file with its columns as the recipient gets them."""
    _check_none_is_dropped(dataset, spec, background.earlier)
    asked = {name: own for name, own in spec.columns.items() if own.treatment}
    if not asked:
        return dataset
    for name, own in asked.items():
        _check_fit(dataset, name, own)
    treatments = {
        **{name: Treatment(own.send) for name, own in asked.items() if own.send in TIME_STEPS},
        **_pseudonyms(dataset, asked, background),
        **find_blanks(dataset, spec.columns, finder, background.earlier),
    }
    _check_views(dataset, spec, treatments)
    # Each file has its own order, or two of the same rows could be chained into the true one.
    entropy = chain_key(background, "order of rows", dataset.sha256)
    treated = dataset.treated(treatments, int.from_bytes(entropy))
    _check_orders_stay_apart(treated)
    return treated


def _check_none_is_dropped(dataset: Dataset, spec: HidingSpec, earlier: Ledger | None) -> None:
    """One file with the true values would undo the treatment of all the earlier ones."""
    for name in [*dataset.summary.reading.transaction, *asked_columns(dataset, spec)]:
        own = spec.columns.get(name, ColumnSpec())
        if (send := held_role(name, earlier).treatment) and not own.send and own.role != "unknown":
            raise InvalidSpec(
                f'columns: earlier releases had {name!r} with "send": "{send}", and this spec does not. '
                'Give that again or, to send its true values from now on, give "send": "as_is"'
            )


def _check_fit(dataset: Dataset, name: str, own: ColumnSpec) -> None:
    plan = dataset.roles.plans.get(name)
    problem = None
    if plan is None or plan.role == "item":
        problem = "it holds the items"
    elif name in dataset.summary.nested_columns and own.send != "blank":
        problem = "it is a field of nested line items, which can only be blanked"
    elif own.send == "pseudonym" and plan.role in _NO_IDS:
        problem = f"its role is {plan.role}, and not that of an id"
    elif own.send == "blank" and plan.role == "key":
        problem = "it tells the orders apart; give it a pseudonym instead"
    elif (own.for_ or own.except_) and not plan.is_carried:
        problem = "it belongs to the whole order, so it cannot be blank for some products only"
    elif own.send in TIME_STEPS:
        problem = _why_no_times(dataset, name, own.send)
    if problem:
        raise InvalidSpec(f"columns: {name!r} cannot be sent as {own.send}: {problem}")


def _why_no_times(dataset: Dataset, name: str, step: Send) -> str | None:
    values, order = dataset.values(name), dataset.roles[name].date_order
    stated = values.take(np.flatnonzero(~words.among(values, words.MISSING)))
    tried = stated[:_TRIED]
    if 2 * coarsened(tried, step, order).filled().sum() < len(tried):
        return (
            f"its values, such as {tried[0][:60]!r}, do not read as {'times' if step == 'hour' else 'dates'}"
        )
    if is_ambiguous(stated, order):
        raise which_date_order(name, tried[0])
    return None


def _pseudonyms(
    dataset: Dataset, asked: Mapping[str, ColumnSpec], background: Background
) -> dict[str, Treatment]:
    """Each kind of thing has a key of its own, so that store 7 and customer 7 do not look related."""
    names = [name for name, own in asked.items() if own.send == "pseudonym"]
    subjects = {name: asked[name].refers_to or _subject_by_role(dataset, name) for name in names}
    found = {}
    for name in names:
        held, rewrite = held_role(name, background.earlier), dataset.roles[name].rewrite
        subject = subjects[name]
        if held.send == "pseudonym" and not asked[name].refers_to:
            subject = held.refers_to
        elif not subject:
            alike = (
                own for other, own in subjects.items() if own and names_the_same(dataset, name, other, own)
            )
            subject = next(alike, None)
        purpose = (
            [subject] if subject else ["column", rewrite.column if isinstance(rewrite, Parents) else name]
        )
        found[name] = Treatment("pseudonym", subject, chain_key(background, "pseudonym", *purpose))
    return found


def _subject_by_role(dataset: Dataset, name: str) -> Subject | None:
    plan = dataset.roles[name]
    if plan.role == "customer" or (plan.role == "key" and words.is_called(name, titles.CUSTOMER)):
        return "customer"
    if plan.role == "store" or (plan.role == "key" and words.is_called(name, titles.STORE)):
        return "store"
    return "order" if plan.role == "key" or (plan.role == "reference" and not plan.rewrite) else None


def _check_views(dataset: Dataset, spec: HidingSpec, treatments: Mapping[str, Treatment]) -> None:
    """A view of values that are gone would hold no row, and pass."""
    columns = dataset.summary.all_columns
    tested = underlying([name for view in spec.views for name in view.where], columns)
    grouping = [*(name for view in spec.views for name in view.columns), *(spec.totals_by or ())]
    for name, treatment in treatments.items():
        if treatment.blanks_all and name in underlying(grouping, columns):
            raise InvalidSpec(f"{name!r} is sent blank, so neither a view nor totals_by can use it")
        if treatment.send == "pseudonym" and name in tested:
            raise InvalidSpec(
                f"{name!r} is sent as pseudonyms, so a view cannot test it; use slice_by instead"
            )


def _check_orders_stay_apart(treated: Dataset) -> None:
    key = treated.summary.reading.transaction
    if changed := [name for name in key if name in treated.roles.treatments]:
        rows = treated.rows(key)
        sent_keys = numbered(*(rows.columns[name].codes for name in key))
        if int(sent_keys.max()) + 1 < treated.transactions.n:
            raise InvalidSpec(
                f"columns: {changed[-1]!r} is part of the key, and its treatment would give two orders the "
                "same key. Give another part of the key a pseudonym, or send it more finely"
            )
