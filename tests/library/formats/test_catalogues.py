"""A catalogue as people save it, and the choice of its column of codes."""

import pytest

import ruleveil
from ruleveil.errors import AmbiguousFile, InvalidSpec
from tests.library.formats.files import saved

CODES = [f"P{700 + 3 * k}" for k in range(30)]
OWN = {"sensitive": [{"products": {"make": "Own"}}]}


def products(count):
    return "".join(
        f"{k + 1},{code},{'Own' if k % 4 == 1 else 'Other'}\n" for k, code in enumerate(CODES[:count])
    )


def secrets(folder, catalogue, codes=CODES[:6]):
    lines = "".join(f"{k},{code}\n" for k in range(30) for code in (codes[k % 6], codes[(k + 1) % 6]))
    data = ruleveil.read(saved(folder, "order,item\n" + lines, "orders"))
    return sorted(ruleveil.preview(data, catalogue=catalogue, **OWN).products)


@pytest.mark.parametrize("count", [6, 30])
@pytest.mark.parametrize("title", ["", "Range\n", "Our range,,\nas of May,,\n\n", "# exported\n"])
@pytest.mark.parametrize("header", ["product_id,kod,make\n", "za,zb,make\n", ""])
@pytest.mark.parametrize("footer", ["", "Total,,30\n", "(30 rows)\n"])
def test_titles_a_header_and_a_footer_are_recognised(tmp_path, count, title, header, footer):
    path = saved(tmp_path, title + header + products(count) + footer)
    catalogue = ruleveil.read_catalogue(path).fitted_to(CODES[:4])
    assert catalogue.codes == CODES[:count]
    assert list(catalogue.columns) == (header.strip() or "1,2,3").split(",")
    assert ruleveil.read_catalogue(path, catalogue.reading).codes == catalogue.codes


@pytest.mark.parametrize(
    ("text", "options", "codes"),
    [
        ("ware,marke\ntea,Own\njam,Other\n", {}, ["tea", "jam"]),
        ("tea,Own\njam,Other\noil,Own\n", {}, ["tea", "jam", "oil"]),
        ("tea,Own\njam,Other\n", {"header": False, "column_names": ["sku", "make"]}, ["tea", "jam"]),
        ("product,make\ntea,Own\nTotal Care,Other\n", {}, ["tea", "Total Care"]),
        ("May,2024\nware,marke\ntea,Own\nby,Ann\n", {"skip_rows": 1, "skip_footer": 1}, ["tea"]),
        ('"sku" "make"\n"1" "tea" "Own"\n"2" "jam" "Other"\n', {}, ["tea", "jam"]),
    ],
)
def test_a_small_catalogue_of_words(tmp_path, text, options, codes):
    assert ruleveil.read_catalogue(saved(tmp_path, text), **options).codes == codes


def test_a_job_takes_the_column_that_has_its_items_unless_one_is_given(tmp_path):
    path = saved(tmp_path, "product_id,kod,make\n" + products(30))
    assert secrets(tmp_path, path) == secrets(tmp_path, ruleveil.read_catalogue(path)) == ["P703", "P715"]
    with pytest.raises(InvalidSpec, match="lacks most"):
        secrets(tmp_path, ruleveil.read_catalogue(path, item="product_id"))


def test_two_columns_that_both_have_the_items_are_a_question_unless_a_title_decides(tmp_path):
    rows = "".join(f"{k + 1},{20 - k},{'Own' if k == 18 else 'Other'}\n" for k in range(20))
    codes = list("123456")
    with pytest.raises(AmbiguousFile, match="'za', 'zb'"):
        secrets(tmp_path, saved(tmp_path, "za,zb,make\n" + rows), codes)
    assert secrets(tmp_path, saved(tmp_path, "id,sku,make\n" + rows), codes) == ["2"]
