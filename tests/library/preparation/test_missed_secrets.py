"""A secret that the marks would miss, since the catalogue lacks it or its code is spelled another way."""

import random

import pytest

import ruleveil
from ruleveil.errors import AmbiguousFile
from tests.library.analyst import FILLERS, PARTNERS, shop_baskets, z_score
from tests.library.helpers import read_rows, regroup, rule, write_rows

OWN_BRAND = {"products": {"brand": "Own"}}
CODES = {name: f"0{100 + number}" for number, name in enumerate(["roast", *sorted(PARTNERS), *FILLERS])}
ROAST, CRIB = CODES["roast"], CODES["crib"]


@pytest.fixture
def send(tmp_path):
    """Sends a month of the shop, as the next release of a chain. Gives its baskets and its report."""
    reports = []

    def run(marks, spell=str, brands=None, **spec):
        month = len(reports) + 1
        rows = [
            {"order": f"o{month}-{number}", "sku": spell(CODES[item])}
            for number, basket in enumerate(shop_baskets(month, 800))
            for item in basket
        ]
        data = ruleveil.read(
            write_rows(tmp_path / "in.csv", rows), layout="long", transaction=["order"], item="sku"
        )
        if brands:
            products = [{"sku": code, "brand": brand} for code, brand in brands.items()]
            spec["catalogue"] = write_rows(tmp_path / "products.csv", products)
        based_on = reports[-1] if reports else None
        result = ruleveil.sanitize(
            data, output=tmp_path / "out.csv", sensitive=marks, based_on=based_on, **spec
        )
        reports.append(tmp_path / f"{month}.json")
        result.save_report(reports[-1])
        return regroup(read_rows(result.output), "order", "sku"), result.report

    return run


def brands(roast):
    """The last product is own-brand too. With None for `roast`, the catalogue lacks that."""
    listed = dict.fromkeys(CODES.values(), "Other") | {CODES[FILLERS[-1]]: "Own", ROAST: roast}
    return {code: brand for code, brand in listed.items() if brand}


def without_zeros(code):
    return code.lstrip("0")


@pytest.mark.parametrize("mark", [OWN_BRAND, {"match": {"any": "Own", "column": "brand"}}], ids=str)
def test_a_product_that_the_catalogue_lacks_is_hidden_and_the_verdict_says_so(send, mark):
    baskets, report = send([mark], brands=brands(None))
    assert z_score(baskets, ROAST, [CRIB]) < 3
    assert (report.uncatalogued, report.reservations) == ([ROAST], ["uncatalogued"])


def test_under_thresholds_it_is_taken_to_match(send):
    mark = {"match": {"consequent": "Own", "column": "brand"}}
    _, report = send([mark], brands=brands(None), secrecy="thresholds", min_support=0.02, min_confidence=0.4)
    assert any(each.visible_before and each.hidden and ROAST in each.consequent for each in report.sensitive)
    assert report.uncatalogued == [ROAST]


@pytest.mark.parametrize(("brand", "is_secret"), [("Own", True), ("Other", False)])
def test_once_it_is_listed_the_catalogue_decides_and_nothing_was_shown_before(send, brand, is_secret):
    send([OWN_BRAND], brands=brands(None))
    baskets, report = send([OWN_BRAND], brands=brands(brand))
    assert (z_score(baskets, ROAST, [CRIB]) < 3) == is_secret
    assert report.reservations == []


def test_a_product_that_went_out_as_it_was_before_it_was_marked_stays_shown(send):
    for brand in (None, "Other"):
        send([OWN_BRAND], brands=brands(brand))
    for _ in range(2):
        _, report = send([OWN_BRAND], brands=brands("Own"))
        assert (report.reservations, report.audit.shown_before) == (["shown_before"], [ROAST])


def test_a_catalogue_that_no_mark_uses_makes_nothing_secret(send):
    baskets, report = send([{"products": CODES[FILLERS[0]]}], brands=brands(None))
    assert z_score(baskets, ROAST, [CRIB]) > 3
    assert report.reservations == []


@pytest.mark.parametrize(
    "mark", [{"products": ROAST}, {"products": [ROAST]}, rule(f"{CRIB}=>{ROAST}")], ids=str
)
@pytest.mark.parametrize(
    "spell", [without_zeros, lambda code: f"{without_zeros(code)}.0"], ids=["100", "100.0"]
)
def test_a_code_that_arrives_respelled_is_still_hidden(send, mark, spell):
    send([mark])
    baskets, report = send([mark], spell)
    assert z_score(baskets, spell(ROAST), [spell(CRIB)]) < 3
    assert report.reservations == []


def test_both_spellings_are_hidden_in_a_file_that_mixes_them(send):
    rng = random.Random(1)
    baskets, _ = send([{"products": ROAST}], lambda code: rng.choice([code, without_zeros(code)]))
    assert max(z_score(baskets, spelling, [CRIB]) for spelling in ("0100", "100")) < 3


def test_a_glob_on_leading_zeros_stops_a_file_that_has_lost_them(send):
    send([{"products": "010?"}])
    with pytest.raises(AmbiguousFile, match="lost their leading zeros, as in '100'"):
        send([{"products": "010?"}], without_zeros)
