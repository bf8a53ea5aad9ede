"""What a recipient would learn, against pandas and against links that were planted."""

import random
import runpy

import pandas as pd
import pytest

import ruleveil
from ruleveil.errors import InvalidSpec, UnknownItem
from tests.library.analyst import z_score
from tests.support import ROOT

TOLLIVER = {"supplier": "Tolliver"}
FILLERS = [f"item{number:03}" for number in range(300)]
POPULARITY = [1 / (rank + 3) for rank in range(len(FILLERS))]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    example = runpy.run_path(str(ROOT / "examples" / "shop.py"))
    example["write_months"](folder, months=1)
    example["write_order_lines"](folder / "described.csv", months=1)
    example["write_catalogue"](folder / "products.csv")
    return folder


def in_shop(shop, **spec):
    return ruleveil.discover(shop / "2025-01.csv", catalogue=shop / "products.csv", **spec)


def noise(seed, n=3000):
    """Baskets of very unlike sizes, in which nothing goes with anything."""
    rng = random.Random(seed)
    return [set(rng.choices(FILLERS, POPULARITY, k=rng.choice([1, 2, 4, 8, 30]))) for _ in range(n)]


def as_lines(baskets):
    return pd.DataFrame(
        [(f"T{order}", item) for order, basket in enumerate(baskets) for item in sorted(basket)],
        columns=["Order", "Item"],
    )


def pairs(found):
    return [{finding.subject.value, finding.partner.value} for finding in found.findings]


def grouped_shop():
    """Eight teas go with eight cakes, though no one tea meets any one cake often."""
    rng, baskets = random.Random(1), noise(1)
    teas, cakes = ([f"{kind}{number}" for number in range(8)] for kind in ("tea", "cake"))
    for basket in baskets:
        has_tea = rng.random() < 0.06
        basket.update(rng.sample(teas, has_tea))
        basket.update(rng.sample(cakes, rng.random() < (0.5 if has_tea else 0.04)))
    rows = [(item, f"aisle {place % 20}") for place, item in enumerate(FILLERS)]
    rows += [*((tea, "Tea") for tea in teas), *((cake, "Cake") for cake in cakes)]
    return as_lines(baskets), pd.DataFrame(rows, columns=["Sku", "category"])


@pytest.mark.parametrize("products", [TOLLIVER, None])
def test_counts_lift_and_revenue_are_those_of_pandas(shop, products):
    lines = pd.read_csv(shop / "2025-01.csv").merge(pd.read_csv(shop / "products.csv"))
    is_theirs = (lines.supplier == "Tolliver") & bool(products)

    def holding(side):
        return lines[side.level or "Sku"] == side.value if side.value else is_theirs

    found = in_shop(shop, products=products)
    links = [link for finding in found.findings for link in (finding, *finding.related)]
    assert len(links) > 10
    for link in links:
        subject = holding(link.subject) & (is_theirs if products else True)
        partner = holding(link.partner) & ~is_theirs
        first, second = set(lines.Order[subject]), set(lines.Order[partner])
        shared = first & second
        involved = lines[(subject | partner) & lines.Order.isin(shared)]
        assert (link.baskets, link.subject.baskets, link.partner.baskets) == tuple(
            map(len, (shared, first, second))
        )
        assert link.lift == pytest.approx(len(shared) * lines.Order.nunique() / len(first) / len(second))
        assert link.revenue == pytest.approx((involved.Quantity * involved.Price).sum(), abs=0.011)


def test_several_currencies_are_not_added_up(shop):
    lines = pd.read_csv(shop / "2025-01.csv")
    for station, has_revenue in (("EUR", True), ("SEK", False)):
        priced = lines.assign(Currency=lines.Store.map({"Station": station}).fillna("EUR"))
        [finding] = ruleveil.discover(priced, top=1).findings
        assert (finding.revenue is not None) == has_revenue


def test_the_link_is_the_usual_z_score_and_names_come_from_descriptions(shop):
    baskets = pd.read_csv(shop / "described.csv").groupby("Order").Description.agg(set)
    found = ruleveil.discover(shop / "described.csv", products={"Description": "Tolliver black tea"})
    assert {finding.partner.name for finding in found.findings} == {"scones", "jam", "biscuits", "milk"}
    for finding in found.findings:
        assert finding.link == pytest.approx(z_score(baskets, finding.partner.name, [finding.subject.name]))


@pytest.mark.parametrize("seed", range(3))
def test_chance_large_baskets_and_best_sellers_give_no_finding(seed):
    found = ruleveil.discover(as_lines(noise(seed)))
    assert found.tests > 50_000
    assert found.findings == []


def test_what_is_bought_alone_does_not_go_with_every_small_purchase():
    rng, baskets = random.Random(0), noise(0)
    baskets += [{"gum", *rng.sample(FILLERS, number % 2)} for number in range(600)]
    baskets += [{"fuel", "gum"} if rng.random() < 0.04 else {"fuel"} for _ in range(3000)]
    assert z_score(baskets, "fuel", ["gum"]) > 6
    assert z_score(baskets, "gum", ["fuel"]) < 0
    assert ruleveil.discover(as_lines(baskets), products="fuel").findings == []


def test_the_pairs_of_one_set_leave_room_for_a_weaker_link():
    rng, baskets = random.Random(0), noise(0)
    for basket in baskets:
        if rng.random() < 0.1:
            basket.update(f"cup{number}" for number in range(15) if rng.random() < 0.8)
        if rng.random() < 0.01:
            basket.update(["gin", "tonic"])
    assert {"gin", "tonic"} in pairs(ruleveil.discover(as_lines(baskets), top=6))


def test_one_customer_s_habit_is_no_finding():
    baskets = noise(0)
    for basket in baskets[:30]:
        basket.update(["gin", "tonic"])
    lines = as_lines(baskets)
    orders = lines.Order.str[1:].astype(int)
    crowd = lines.assign(Customer="C" + (orders % 500).astype(str))
    assert pairs(ruleveil.discover(crowd)) == [{"gin", "tonic"}]
    assert ruleveil.discover(crowd.assign(Customer=crowd.Customer.where(orders >= 30, "C0"))).findings == []


def test_a_category_is_one_finding_and_its_mark_takes_the_link_away(tmp_path):
    lines, catalogue = grouped_shop()
    [finding] = ruleveil.discover(lines, catalogue=catalogue, products={"category": "Tea"}).findings
    assert (finding.partner.name, finding.partner.products, finding.revenue) == ("Cake", 8, None)
    assert finding.mark.model_dump() == {"products": {"category": "Cake"}}
    release = tmp_path / "release.parquet"
    ruleveil.sanitize(lines, catalogue=catalogue, sensitive=[finding.mark.model_dump()], output=release)

    def link(table):
        baskets = table.Item.str.replace(r"^(tea|cake)\d", r"\1", regex=True).groupby(table.Order).agg(set)
        return z_score(baskets, "cake", ["tea"])

    assert abs(link(pd.read_parquet(release))) < 3 < finding.link == pytest.approx(link(lines))


def test_with_every_mark_pasted_a_release_has_no_finding(shop, tmp_path):
    marks = [finding.mark.model_dump() for finding in in_shop(shop, protect=[TOLLIVER]).findings]
    spec = {"sensitive": marks, "protect": [TOLLIVER], "catalogue": shop / "products.csv"}
    foreseen = ruleveil.discover(shop / "2025-01.csv", **spec)
    assert {finding.hidden for finding in foreseen.findings} == {"yes"}
    ruleveil.sanitize(shop / "2025-01.csv", output=tmp_path / "release.csv", **spec)
    assert ruleveil.discover(tmp_path / "release.csv", **spec).findings == []


def test_a_mark_spares_the_recipient_s_own_products_in_a_shared_group():
    lines, catalogue = grouped_shop()
    catalogue["category"] = catalogue.category.replace({"Cake": "Tea"})
    [finding] = ruleveil.discover(lines, catalogue=catalogue, products="tea*").findings
    assert finding.partner.name == "other Tea"
    assert finding.mark.products == [f"cake{number}" for number in range(8)]


def test_a_value_that_reads_as_a_glob_is_marked_by_its_products():
    lines, catalogue = grouped_shop()
    catalogue["category"] = catalogue.category.replace({"Cake": "aisle*"})
    [finding] = ruleveil.discover(lines, catalogue=catalogue, products="tea*").findings
    assert finding.mark.products == [f"cake{number}" for number in range(8)]


@pytest.mark.parametrize(
    ("marks", "hidden"),
    [
        ([], None),
        ([{"products": "item001"}], "no"),
        ([{"products": "cake1"}], "partly"),
        ([{"products": "cake*"}], "yes"),
        ([{"products": "tea*"}], "yes"),
    ],
)
def test_a_finding_says_whether_the_marks_hide_it(marks, hidden):
    lines, catalogue = grouped_shop()
    [finding] = ruleveil.discover(lines, catalogue=catalogue, products="tea*", sensitive=marks).findings
    assert finding.hidden == hidden


def test_a_policy_gives_the_products_and_the_levels(shop):
    named = in_shop(shop, products=TOLLIVER)
    assert named.levels == ["brand", "supplier", "category"]
    for field, value in {"protect": [TOLLIVER], "orders_with": TOLLIVER}.items():
        found = in_shop(shop, **{field: value})
        assert (found.products_from, found.products, found.findings) == (field, 2, named.findings)
    assert "Description" in in_shop(shop, views=[{"item": "Description"}]).levels


def test_products_that_were_not_sold_have_no_links():
    lines, catalogue = grouped_shop()
    found = ruleveil.discover(
        lines[~lines.Item.str.startswith("tea")], catalogue=catalogue, products={"category": "Tea"}
    )
    assert (found.products, found.findings) == (0, [])


@pytest.mark.parametrize(
    ("spec", "error", "words"),
    [
        ({"products": {"supplier": "Toliver"}}, UnknownItem, "Tolliver"),
        ({"products": "*"}, InvalidSpec, "none is left"),
        ({"levels": ["brnd"]}, InvalidSpec, "no column 'brnd'"),
        ({"levels": ["Store"]}, InvalidSpec, "does not describe products"),
        ({"min_support": 0.1}, InvalidSpec, "needs no thresholds"),
    ],
)
def test_a_mistake_never_reads_as_nothing_to_learn(shop, spec, error, words):
    with pytest.raises(error, match=words):
        in_shop(shop, **spec)


def test_a_preview_points_here_until_something_is_marked(shop):
    assert "`discover`" in ruleveil.preview(shop / "2025-01.csv", grid=False).next_step
    assert ruleveil.preview(shop / "2025-01.csv", sensitive=[{"products": "P001"}]).next_step is None


def test_a_policy_s_treatments_leave_the_owner_s_figures_whole(shop):
    columns = {"Customer": {"send": "pseudonym"}, "Price": {"send": "blank", "except": TOLLIVER}}
    plain, treated = (
        in_shop(shop, protect=[TOLLIVER], keep_columns="all", **more) for more in ({}, {"columns": columns})
    )
    assert treated.findings[0].revenue == plain.findings[0].revenue > 0
    assert pairs(treated) == pairs(plain)
