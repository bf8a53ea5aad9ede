"""The hider and the verifier both sum a product's link sparsely. Here it is counted basket by basket."""

import math
from collections import Counter, defaultdict
from statistics import mean

import pytest

import ruleveil
from ruleveil.core.conditions import UnlinkedProduct
from ruleveil.mining.product_links import Likeness
from ruleveil.preparation.preparing import prepare
from ruleveil.preparation.requirements import RequirementsBuilder
from ruleveil.preparation.sliced_links import SlicedLinks
from ruleveil.schemas.views import ViewSpec
from ruleveil.verification.verdict import JudgedFile
from ruleveil.views.definition import View
from ruleveil.views.grouping import Grouping
from ruleveil.views.product_view import project_products
from ruleveil.views.requirements import Requirement, Scope
from tests.library.analyst import shop_lines
from tests.library.helpers import write_rows

PRODUCT, PARTNERS = "roast", ("crib", "item01", "item02")
LINES = [line for line in shop_lines(3, months=[1, 2]) if line["customer"] and int(line["quantity"]) > 0]


def by_hand(lines, key):
    """The excess and its variance among these lines, when those with the same `key` are one transaction."""
    orders, groups = defaultdict(set), defaultdict(list)
    for line in LINES:
        orders[line["order"]].add(line["item"])
    for line in lines:
        groups[line[key]].append(line)
    like = {
        line["order"]: (
            line["date"][:7],
            int(2 * math.log2(max(len(orders[line["order"]] - {PRODUCT}), 1) + 1)),
        )
        for line in lines
        if key != "order" or orders[line["order"]] != {PRODUCT}
    }
    sizes, sold = (
        Counter(like.values()),
        Counter(like.get(line["order"]) for line in lines if line["item"] == PRODUCT),
    )
    peers = defaultdict(list)
    for group in groups.values():
        classes = [like[order] for order in {line["order"] for line in group} if order in like]
        miss = math.prod(max(1 - sold[each] / sizes[each], 1e-9) for each in classes)
        if miss < 1:
            items = {line["item"] for line in group}
            peer = classes[0] if key == "order" else math.floor(2 * math.log((1 - miss) / miss))
            peers[peer].append((PRODUCT in items, 1 - miss, len(items.intersection(PARTNERS))))
    excess = by_chance = observed = 0
    for members in peers.values():
        usual, n = mean(score for *_, score in members), len(members)
        for holds, chance, score in members:
            term = (holds - chance) * (score - usual)
            excess += term
            observed += (holds or key != "order") * term**2
            by_chance += chance * (1 - chance) * (score - usual) ** 2 * n / max(n - 1, 1)
    return excess, max(by_chance, observed)


@pytest.mark.parametrize("slice_by", [None, "store"])
@pytest.mark.parametrize("key", ["order", "customer"])
@pytest.mark.parametrize("where", [{}, {"quantity": {"above": 1}}], ids=["all lines", "some lines"])
def test_both_agree_with_a_plain_count(tmp_path, key, slice_by, where):
    dataset = ruleveil.read(write_rows(tmp_path / "in.csv", LINES), transaction=["order"], item="item")
    job = prepare(dataset, ruleveil.SanitizeSpec(sensitive=[{"products": PRODUCT}], keep_columns="all"))
    grouping = {"group_by": [key]} if key != "order" else {}
    fields = grouping | ({"slice_by": slice_by, "min_transactions": 5} if slice_by else {})
    view = View(ViewSpec(**fields, where=where) if fields or where else None)
    condition = UnlinkedProduct(PRODUCT, PARTNERS)
    requirement = Requirement("", view, Scope(), (condition,))
    checked = JudgedFile(job.rows).seen_by(requirement, RequirementsBuilder(job).build(()), job.counted)
    recounted = dict(
        zip(checked.recount.slices, zip(*checked.product_link(condition), strict=True), strict=True)
    )

    seen = project_products(Grouping.of(job.rows, view, Scope(), 5), job.data, requirement)
    links = SlicedLinks(seen.shares, Likeness.of([job.data], job.rows.classes, [PRODUCT], by_size=True))
    scores = links.scores(links.groups_of(seen.shares_with(name)) for name in PARTNERS)
    measured = zip(*links.link(links.odds(seen.shares_with(PRODUCT)), scores), strict=True)

    passing = [line for line in LINES if not where or int(line["quantity"]) > 1]
    names = [name.removeprefix(": ") for name in seen.slice_names]
    assert sorted(names) == sorted(recounted)
    for name, hiders in zip(names, measured, strict=True):
        expected = by_hand([line for line in passing if not name or line["store"] == name], key)
        assert expected[1] > 0
        assert recounted[name] == pytest.approx(expected)
        assert hiders == pytest.approx(expected)
