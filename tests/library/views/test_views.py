import random

import pytest

import ruleveil
from ruleveil.errors import ExposingColumn, InvalidSpec
from tests.library.helpers import is_visible, read_rows, regroup, rule, write_rows
from tests.support import brute_rules

SECRET = rule("p0=>p1")
SPEC = {"min_support": 0.05, "min_confidence": 0.5, "sensitive": [SECRET], "secrecy": "thresholds"}
BY_CUSTOMER, BY_COUNTRY, BY_BRAND = {"group_by": ["customer"]}, {"slice_by": "country"}, {"item": "brand"}


def order_lines():
    """Customers in one country like p0 with p1; a tenth of the orders have no customer."""
    rng = random.Random(5)
    for order in range(600):
        customer = rng.randrange(200)
        country = "north" if customer < 70 else "south" if customer < 195 else "isle"
        products = set(rng.sample(range(2, 16), 3))
        if rng.random() < (0.4 if country != "south" else 0.05):
            products |= {0, 1}
        elif country == "south" and rng.random() < 0.1:
            products.add(0)
        name = "" if rng.random() < 0.1 else f"c{customer}"
        for product in sorted(products):
            row = {"order": f"o{order}", "product": f"p{product}", "customer": name, "country": country}
            yield row | {"brand": f"b{product % 8}", "quantity": rng.randint(1, 9)}


@pytest.fixture
def dataset(tmp_path):
    source = write_rows(tmp_path / "in.csv", list(order_lines()))
    return ruleveil.read(source, layout="long", transaction=["order"], item="product")


@pytest.fixture
def run(dataset, tmp_path):
    return lambda **spec: ruleveil.sanitize(dataset, output=tmp_path / "out.csv", **SPEC | spec)


def visible_views(rows, margin=0):
    slices = {name: [row for row in rows if row["country"] == name] for name in ("north", "south")}
    views = {name: (regroup(part, "order", "product"), SECRET) for name, part in slices.items()}
    views["order"] = regroup(rows, "order", "product"), SECRET
    views["customer"] = regroup(rows, "customer", "product"), SECRET
    views["brand"] = regroup(rows, "order", "brand"), rule("b0=>b1")
    return {name for name, view in views.items() if is_visible(*view, 0.05, 0.5, margin)}


@pytest.mark.parametrize("secrecy", ["thresholds", "unlinked"])
def test_declared_views_are_all_hidden_at_once(run, dataset, secrecy):
    assert visible_views(read_rows(dataset.paths[0])) >= {"order", "customer", "north"}
    views = [BY_CUSTOMER, BY_COUNTRY, BY_BRAND]
    result = run(keep_columns=["customer", "country", "brand"], views=views, secrecy=secrecy)
    assert visible_views(read_rows(result.output), margin=0.1) == set()
    assert result.report.columns_left_out == ["quantity"]
    verdicts = {view.view: view.verdict for view in result.report.audit.rules[0].views if view.required}
    assert verdicts == dict.fromkeys(
        ["as mined", "grouped by customer", "sliced by country", "items from brand"], "hidden"
    )


@pytest.mark.parametrize("spec", [{}, {"secrecy": "unlinked"}, {"hider": "mdsrrc"}], ids=str)
def test_the_views_that_kept_columns_allow_need_no_declaring(run, spec):
    assert visible_views(read_rows(run(keep_columns="all", **spec).output)) == set()


@pytest.mark.parametrize("column", ["customer", "country"])
def test_a_view_that_cannot_be_hidden_in_fails_the_job_unless_accepted(run, tmp_path, column):
    spec = {"keep_columns": [column], "min_confidence": 0.2, "min_support": 0.17, "margin": 0, "max_edits": 0}
    with pytest.raises(
        ExposingColumn, match=f"found through '{column}'.*max_edits.*accept_exposure"
    ) as failure:
        run(**spec)
    assert not failure.value.report.verified
    assert not (tmp_path / "out.csv").exists()
    report = run(**spec, accept_exposure=[column]).report
    assert report.audit.exposing_columns == [column]
    assert column in report.notes[-1]


def test_declaring_another_view_of_a_column_does_not_excuse_it(run):
    rows = read_rows(
        run(keep_columns=["customer"], views=[{"slice_by": "customer"}], min_confidence=0.2).output
    )
    assert not is_visible(regroup(rows, "customer", "product"), SECRET, 0.05, 0.2)


def test_part_of_a_compound_key_is_hidden_in(dataset, tmp_path):
    compound = ruleveil.read(
        dataset.paths[0], layout="long", transaction=["country", "order"], item="product"
    )
    rows = read_rows(ruleveil.sanitize(compound, output=tmp_path / "out.csv", **SPEC).output)
    north = [row for row in rows if row["country"] == "north"]
    assert not is_visible(regroup(north, "order", "product"), SECRET, 0.05, 0.5)


def test_a_pattern_holds_in_a_view_for_rules_that_show_only_there(run, dataset):
    def leading_to_p1(rows, by):
        baskets = [basket & {f"p{number}" for number in range(7)} for basket in regroup(rows, by, "product")]
        return {x for x, y in brute_rules(baskets, min_support=0.05, min_confidence=0.5) if "p1" in y}

    original = read_rows(dataset.paths[0])
    assert any("p0" not in x for x in leading_to_p1(original, "customer") - leading_to_p1(original, "order"))
    result = run(
        sensitive=[{"match": {"consequent": "p1"}}], keep_columns=["customer"], options={"effort": "fast"}
    )
    assert not leading_to_p1(read_rows(result.output), "customer")


def test_a_view_needs_its_column_released(run):
    with pytest.raises(InvalidSpec, match="'customer', which is not released"):
        run(views=[BY_CUSTOMER])


def test_small_slices_are_checked_only_if_the_floor_is_lowered(run):
    def isle_shows_it(view):
        rows = read_rows(run(keep_columns=["country"], views=[view], min_confidence=0.2).output)
        return is_visible(
            regroup([row for row in rows if row["country"] == "isle"], "order", "product"), SECRET, 0.05, 0.2
        )

    assert isle_shows_it(BY_COUNTRY)
    assert not isle_shows_it(BY_COUNTRY | {"min_transactions": 5})


def test_an_audit_gives_the_verdicts_of_a_plain_recount(dataset):
    audit = ruleveil.audit(dataset, **SPEC)
    rows, views = read_rows(dataset.paths[0]), {view.view: view for view in audit.rules[0].views}
    expected = visible_views(rows)
    assert not audit.passed
    assert views["sliced by country"].visible_in == sorted(expected & {"north", "south"})
    assert (views["items from brand"].verdict == "visible") == ("brand" in expected)
    assert views["sliced by customer"].verdict == "not_applicable"
    customers = regroup(rows, "customer", "product")
    found = views["grouped by customer"]
    assert (found.count, found.transactions) == (sum({"p0", "p1"} <= c for c in customers), len(customers))


def test_a_few_large_groups_that_hold_everything_expose_nothing(tmp_path):
    rows = [row | {"weekday": int(row["order"][1:]) % 7} for row in order_lines()]
    dataset = ruleveil.read(
        write_rows(tmp_path / "in.csv", rows), layout="long", transaction=["order"], item="product"
    )
    kept, left_out = (
        ruleveil.sanitize(dataset, output=tmp_path / "out.csv", keep_columns=columns, **SPEC).report
        for columns in (["weekday"], [])
    )
    assert {view.view: view.verdict for view in kept.audit.rules[0].views}[
        "grouped by weekday"
    ] == "by_chance"
    assert kept.counts.removed == left_out.counts.removed
