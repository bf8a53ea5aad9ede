"""Sending only the orders that hold a supplier's products."""

import pandas as pd
import pytest

import ruleveil
from ruleveil.errors import InvalidSpec, NotHidden, UnknownItem
from ruleveil.operations import choosing
from ruleveil.releases.overlap import sent_differently
from ruleveil.schemas.reservations import totals_are_exact
from tests.library.analyst import shop_baskets, shop_lines

COFFEE = ["roast", "item05", "item09"]
SPEC = {"sensitive": [{"products": "roast"}], "keep_columns": "all", "totals_by": ["date:month"]}
JANUARY, FEBRUARY = (pd.DataFrame(shop_lines(4, months=[number])) for number in (1, 2))
once_erased = pytest.mark.parametrize("new_recipient", ["erased"], indirect=True)


def holding(lines, items):
    return lines[lines.order.isin(lines.order[lines.item.isin(items)])].reset_index(drop=True)


def send(recipient, *parts, **spec):
    return pd.DataFrame(recipient.send(pd.concat(parts).to_dict("records"), **spec))


@pytest.fixture
def catalogue(tmp_path):
    items = sorted(set(JANUARY.item))
    categories = ["coffee" if item in COFFEE else f"aisle {len(item)}{item[-1]}" for item in items]
    table = pd.DataFrame({"product": items, "category": categories, "department": "food"})
    table.to_csv(tmp_path / "products.csv", index=False)
    return tmp_path / "products.csv"


@pytest.fixture
def read(tmp_path):
    def read(lines):
        lines.to_csv(tmp_path / "lines.csv", index=False)
        return ruleveil.read(tmp_path / "lines.csv", layout="long", transaction=["order"], item="item")

    return read


@pytest.fixture
def release(tmp_path, read, catalogue):
    def release(lines, **spec):
        known = SPEC | {"catalogue": catalogue} | spec
        result = ruleveil.sanitize(read(lines), output=tmp_path / "release.csv", **known)
        return pd.read_csv(result.output, dtype=str, keep_default_na=False), result.report

    return release


def test_whole_orders_are_chosen_from_the_hidden_file(release, read, catalogue):
    choice = {"orders_with": {"category": "coffee"}}
    whole, _ = release(JANUARY)
    sent, report = release(JANUARY, **choice)
    assert sent.equals(holding(whole, COFFEE))
    assert report.transactions_after == sent.order.nunique()
    assert report.reservations == []
    assert report.sales.exact == "chosen"
    assert not totals_are_exact(report)
    units = report.sales.units
    assert units.total - units.left_out == sent.quantity.astype(int).sum()
    assert ruleveil.audit(read(sent), catalogue=catalogue, **SPEC, **choice).passed
    assert not ruleveil.audit(read(JANUARY), catalogue=catalogue, **SPEC, **choice).passed


def test_the_data_note_promises_only_the_chosen_products_totals(read, catalogue, tmp_path):
    choice = {"orders_with": {"category": "coffee"}, "catalogue": catalogue}
    result = ruleveil.sanitize(read(JANUARY), output=tmp_path / "release.csv", **SPEC, **choice)
    note = result.data_note
    assert note.rows == len(pd.read_csv(result.output)) < len(JANUARY)
    assert note.exact_totals.products == "chosen"
    assert "each chosen product's number of lines" in note.exact[0]
    assert any("any other product" in sentence for sentence in note.unreliable)
    assert "roast" not in note.model_dump_json()
    assert result.report.sales.caveats[0].startswith("Only the chosen products' totals are exact")


def test_the_written_orders_are_judged(release, monkeypatch):
    def with_true_lines(job, hidden, sent, draft):
        file = write_chosen(job, hidden, sent, draft)
        return type(file)(file.dataset, job.rows, file.order, None)

    write_chosen = choosing.write_chosen
    monkeypatch.setattr("ruleveil.operations.sanitize.write_chosen", with_true_lines)
    with pytest.raises(NotHidden) as refusal:
        release(JANUARY, orders_with=COFFEE)
    (link,) = refusal.value.report.audit.links
    assert link.linked_in
    assert all(view.endswith("in the orders that are sent") for view in link.linked_in)


@pytest.mark.parametrize("items", [COFFEE, ["item01", "item02"]], ids=["with the secret", "without it"])
@pytest.mark.sampled
def test_a_later_file_gives_the_same_rows(new_recipient, items):
    recipient = new_recipient(**SPEC, orders_with=items)
    january = send(recipient, JANUARY)
    kept = recipient.own.as_sent().sent.transactions
    assert [set(basket) for basket in kept if basket] == list(january.groupby("order").item.agg(set))
    both = send(recipient, JANUARY, FEBRUARY)
    assert both[both.date < "2025-02"].equals(january)
    assert recipient.report.reservations == []
    assert any(note.startswith(f"{january.order.nunique()} of 1,000") for note in recipient.report.notes)


def test_an_unsent_order_is_hidden_anew_if_it_goes_out_after_a_new_mark(new_recipient):
    recipient = new_recipient(**SPEC | {"sensitive": [{"products": "item07"}]})
    first = send(recipient, JANUARY, orders_with="item09")
    second = send(recipient, JANUARY, **SPEC)
    true, sent = (
        set(lines.order[(lines.item == "roast") & ~lines.order.isin(first.order)])
        for lines in (JANUARY, second)
    )
    assert len(sent) > 40
    assert len(sent & true) < 0.2 * len(sent)


@once_erased
def test_a_choice_among_baskets_without_keys_is_not_made_twice(new_recipient):
    recipient = new_recipient(sensitive=SPEC["sensitive"], orders_with=COFFEE)
    baskets = shop_baskets(3, n=900)
    assert all(set(basket) & set(COFFEE) for basket in recipient.send(baskets[:600]))
    with pytest.raises(InvalidSpec, match="send only the new ones"):
        recipient.send(baskets)
    assert recipient.send(baskets[600:])


@once_erased
def test_only_orders_that_were_sent_can_conflict_at_the_gate(new_recipient):
    chooser = new_recipient("chooser", **SPEC, orders_with="item09")
    sent = send(chooser, JANUARY)
    other = new_recipient("other", **SPEC)
    send(other, JANUARY[~JANUARY.order.isin(sent.order)])
    assert sent_differently(chooser.ledger, other.own) == 0
    whole = new_recipient("whole", **SPEC, seed=1)
    send(whole, JANUARY)
    assert 0 < sent_differently(chooser.ledger, whole.own) <= sent.order.nunique()


def test_an_upload_that_was_cut_down_to_the_category_is_refused(release, read, catalogue):
    cut_down = holding(JANUARY, COFFEE)
    advice = '"orders_with": {"category": "coffee"}'
    with pytest.raises(InvalidSpec, match=advice):
        release(cut_down)
    for operation in (ruleveil.preview, ruleveil.compare):
        with pytest.raises(InvalidSpec, match=advice):
            operation(read(cut_down), catalogue=catalogue, **SPEC)
    assert release(cut_down, catalogue=None)[1].verified


def test_rows_takes_columns_of_the_catalogue_and_a_shop_may_sell_one_category(release):
    sent, report = release(JANUARY, rows={"category": "coffee", "store": ["north", "south"]})
    wanted = JANUARY[JANUARY.item.isin(COFFEE) & (JANUARY.store != "east")]
    assert sent.item.value_counts().to_dict() == wanted.item.value_counts().to_dict()
    assert totals_are_exact(report)


def test_preview_and_compare_take_the_choice(read):
    spec = SPEC | {"orders_with": ["item05"]}
    assert (
        ruleveil.preview(read(JANUARY), **spec).chosen_orders == holding(JANUARY, ["item05"]).order.nunique()
    )
    best = ruleveil.compare(read(JANUARY), hiders=["balanced"], **spec).best
    assert 0 < best.sales.lines.left_out < len(JANUARY)


def test_a_choice_that_cannot_be_kept_is_refused(release):
    with pytest.raises(UnknownItem, match="cofee"):
        release(JANUARY, orders_with={"category": "cofee"})
    with pytest.raises(InvalidSpec, match="no thresholds can be promised"):
        release(JANUARY, orders_with="item05", min_support=0.1, min_confidence=0.5)
