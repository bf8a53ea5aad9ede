"""Plain files need no option, and those that are not plain are never guessed at."""

import re

import pytest

from ruleveil.errors import AmbiguousFile
from ruleveil.formats import read
from tests.library.formats.files import baskets, saved
from tests.support import EXAMPLE_A, EXAMPLE_A_TEXT, random_baskets

TWO = [{"tea", "jam"}, {"tea"}]
PLAIN = {
    "no header": ("tea,jam\noil\n", "basket", [{"tea", "jam"}, {"oil"}]),
    "one line": ("3 1 1", "basket", [{"1", "3"}]),
    "letters": (EXAMPLE_A_TEXT, "basket", list(map(set, EXAMPLE_A))),
    "letters that could be flags": ("a,b\nx,y\nx,y\n", "basket", [{"a", "b"}, {"x", "y"}, {"x", "y"}]),
    "pairs": ("a,b\na,b\na,c\na,c\n", "basket", [{"a", "b"}] * 2 + [{"a", "c"}] * 2),
    "one hub": ("".join(f"hub,p{k}\n" for k in range(50)), "basket", [{"hub", f"p{k}"} for k in range(50)]),
    "one basket many times": ("fig,rye\n" * 30, "basket", [{"fig", "rye"}] * 30),
    "numbered items": ("item1,item2\nitem1\n", "basket", [{"item1", "item2"}, {"item1"}]),
    "coded items": ("item7,item3\nitem5\n", "basket", [{"item7", "item3"}, {"item5"}]),
    "items with zeros": ("tea,007\n7,tea\n", "basket", [{"007", "tea"}, {"7", "tea"}]),
    "FIMI pairs": ("1 2\n1 3\n2 3\n", "basket", [{"1", "2"}, {"1", "3"}, {"2", "3"}]),
    "a repeated item": ("tea,tea,jam\ntea\n", "basket", TWO),
    "either order": ("rye,fig\nfig,rye\n", "basket", [{"fig", "rye"}] * 2),
    "padding": ("tea,jam,\ntea,,\nNA,,\n", "basket", [*TWO, {"NA"}]),
    "spaces around names": ("tea, jam\n tea\u00a0\n", "basket", TWO),
    "case and Unicode form": ("Tea,tea,\u00e9,e\u0301\n", "basket", [{"Tea", "tea", "\u00e9", "e\u0301"}]),
    "blank rows": ("\ntea,jam\n,,\n  \ntea\n\n", "basket", TWO),
    "carriage returns": ("tea,jam\rtea\r", "basket", TWO),
    "quotes": ('"salt, coarse",12" pizza\n"a ""b"""\n', "basket", [{"salt, coarse", '12" pizza'}, {'a "b"'}]),
    "a remark": ("# from the till, May\ntea jam\ntea\n", "basket", TWO),
    "a declared delimiter": ("sep=;\ntea;jam\ntea\n", "basket", TWO),
    "ids": ("T1,tea,jam\nT2,tea\n", "basket", TWO),
    "ids in a FIMI file": ("1 tea jam\n2 tea\n", "basket", TWO),
    "dates": ("1/1/2020,tea,jam\n1/1/2020,tea\n", "basket", TWO),
    "numbered columns": ("Item(s),Item 1,Item 2\n2,tea,jam\n1,tea,\n", "basket", TWO),
    "a short header": ("id,items\n1,tea,jam\n2,tea\n", "basket", TWO),
    "numbered in another language": ("Kvitto,Vara 1,Vara 2\nK7,tea,jam\nK9,tea,\n", "basket", TWO),
    "units that are no line": ("order,item,qty\n,,pcs\n1,tea,1\n1,jam,2\n2,tea,1\n", "long", TWO),
    "codes from pandas": (",0,1\n0,7,9\n1,7,\n", "basket", [{"7", "9"}, {"7"}]),
    "from pandas": (",0,1\n0,tea,jam\n1,tea,\n", "basket", TWO),
    "packed": ('id,items\n1,"tea, jam"\n2,tea\n', "basket", TWO),
    "packed with bars": ("1,tea|jam\n2,tea\n", "basket", TWO),
    "packed with spaces": ("tid\titems\n1\ttea jam\n2\ttea\n", "basket", TWO),
    "packed without quotes": ("order;items\n1;tea,jam\n2;tea\n", "basket", TWO),
    "each line quoted": ('"tea,jam"\n"tea"\n', "basket", TWO),
    "Python lists": ("id,items\n1,\"['tea', 'jam']\"\n2,['tea']\n", "basket", TWO),
    "JSON lists": ('{"id": 1, "items": ["tea", "jam"]}\n{"id": 2, "items": ["tea"]}\n', "basket", TWO),
    "order lines": ("order,item\n1,tea\n1,jam\n2,tea\n", "long", TWO),
    "an id for each line": ("Transaction ID,Order ID,item\n7,1,tea\n8,1,jam\n9,2,tea\n", "long", TWO),
    "scattered lines": ("Product Name;OrderID\ntea;1\ntea;2\njam;1\n", "long", TWO),
    "lines without a header": ("1;tea\n1;jam\n2;tea\n", "long", TWO),
    "other words": ("Kauf,Ware\n1,tea\n1,jam\n2,tea\n", "long", TWO),
    "leading zeros": ("order,item\n1,007\n2,7\n3,NA\n", "long", [{"007"}, {"7"}, {"NA"}]),
    "title and total": ("Sales, May\n\norder,item,qty\n1,tea,1\n1,jam,1\n2,tea,3\nTotal,,5\n", "long", TWO),
    "a padded title": ("Sales,\norder,item\n1,tea\n1,jam\n2,tea\n", "long", TWO),
    "a repeated header": ("order,item\n1,tea\n1,jam\norder,item\n2,tea\n", "long", TWO),
    "trailing delimiters": ("order,item,\n1,tea,\n1,jam,\n2,tea,\n", "long", TWO),
    "zeros": ("tea,jam\n0,0\n0,0\n0,0\n1,1\n", "onehot", [{"tea", "jam"}]),
    "one flag": ("id,tea\n1,1\n2,0\n", "onehot", [{"tea"}]),
    "booleans": (",tea,jam\n0,True,True\n1,True,False\n", "onehot", TWO),
    "crosses": ("id,date,tea,jam\n7,2020-01-01,x,x\n9,2020-01-01,x,\n", "onehot", TWO),
    "flags for codes": ("101,205\n1,1\n1,0\n", "onehot", [{"101", "205"}, {"101"}]),
    "a blank last column": (
        "hue,fit,note\n" + "red,big,\nblue,slim,\n" * 15,
        "table",
        [{"hue=red", "fit=big"}, {"hue=blue", "fit=slim"}] * 15,
    ),
    "attributes": ("id,sex,age\n1,f,30\n2,m,\n", "table", [{"sex=f", "age=30"}, {"sex=m"}]),
}


@pytest.mark.parametrize(("text", "layout", "expected"), PLAIN.values(), ids=PLAIN)
def test_a_plain_file_needs_no_option(tmp_path, text, layout, expected):
    data = read(saved(tmp_path, text))
    assert (data.summary.layout, baskets(data)) == (layout, expected)
    assert baskets(read(data.paths[0], data.summary.reading)) == expected


@pytest.mark.parametrize("items", ["abcdefgh", "tuvwxynf", "01234567", [f"i{k}" for k in range(30)]])
@pytest.mark.parametrize("delimiter", " ,")
def test_random_baskets_are_baskets(tmp_path, items, delimiter):
    for seed in range(25):
        contents = random_baskets(seed, n=3 + 2 * seed, items=items)
        text = "".join(delimiter.join(basket) + "\n" for basket in contents)
        assert baskets(read(saved(tmp_path, text))) == list(map(set, contents)), text


def lines(template, count=30):
    return "".join(template.format(k=k, half=k // 2, few=k % 3, odd=k % 7 + 50) + "\n" for k in range(count))


UNCLEAR = {
    "quantities": (
        "tea,jam\n3,1\n0,2\n-1,0\n",
        "`layout` onehot.*line 2 has '3' in the column 'tea'",
        {"layout": "onehot"},
    ),
    "flags among text": (
        "town,tea,jam\nRye,0,1\nRye,1,0\n",
        "`other_columns` 'town'",
        {"other_columns": ["town"]},
    ),
    "two item columns": (
        "order,product_id,sku\n1,5,tea\n",
        "`item` 'product_id'",
        {"item": "product_id"},
    ),
    "two keys": (
        "order,invoice,item\n1,5,tea\n1,5,jam\n1,6,oil\n",
        "`transaction` 'invoice'",
        {"transaction": ["order"]},
    ),
    "no key": ("member,date,item\n1,2020-01-01,tea\n", "`transaction`", {"transaction": ["member", "date"]}),
    "a key that restarts": (
        "shop,receipt,item\nA,1,tea\nA,1,jam\nB,1,tea\n",
        "`transaction` 'receipt', 'shop'",
        {"transaction": ["shop", "receipt"]},
    ),
    "a key for each line": (
        "id,customer,item\n" + lines("{k},{half},tea"),
        "one item.*`transaction` 'customer'",
        {"transaction": ["customer"]},
    ),
    "unknown names": (
        "Kauf,Ware,Farbe\n" + lines("{half},w{few},f{odd}"),
        "`layout` long",
        {"layout": "table"},
    ),
    "pairs of numbers": (lines("{half} {odd}"), "`layout` long", {"layout": "long"}),
    "numeric ids": (lines("{k} {odd} 99"), "`transaction` '1'", {"transaction": ["1"]}),
    "a count or key": ("2,tea,jam\n1,tea\n2,oil\n", "`other_columns` '1'", {"other_columns": ["1"]}),
    "flags without names": ("0,1,1\n1,0,0\n", "`layout` onehot", {"layout": "onehot"}),
    "a possible header": ("hue,fit\nred,big\nblue,slim\nred,slim\nred,big\n", "`header`", {"header": True}),
    "a title": ("Exported on 1/2/2020\ntea,jam\ntea\n", "`skip_rows`", {"skip_rows": 1}),
    "a blank key": ("order,item\n1,tea\n,jam\n", "line 3 has nothing in 'order'", {"blank_keys": "previous"}),
    "the key on the first line": (
        "Kauf,Ware\n" + lines("{k},w{few}\n,v{odd}"),
        "`transaction` 'Kauf' and `item` 'Ware' and `blank_keys` previous",
        {"transaction": ["Kauf"], "item": "Ware", "blank_keys": "previous"},
    ),
    "the key second": (lines("P{odd},T{half}"), "`transaction` '2' and `item` '1'", {"transaction": ["2"]}),
    "one word over baskets": ("Einkauf\n" + lines("w{few},v{odd}\nw{few}", 4), "`header`", {"header": True}),
    "one word over packed baskets": ("Einkauf\n" + lines('"w{few},v{odd}"'), "`header`", {"header": True}),
    "units": ("id,height,age\n,cm,years\n" + lines("{k},1{odd},{half}"), "line 2 .* units", {"skip_rows": 0}),
    "dashes for units": ("sex,age\n-,-\n" + lines("s{few},{odd}"), "line 2 .* units", {"skip_rows": 0}),
    "a second header": (
        "order,item\nBestellung,Ware\n" + lines("{half},w{few}"),
        "line 2 .* second header",
        {"skip_rows": 1},
    ),
    "two styles of quantity": ("2 x tea,jam x3\ntea,jam\n", "`quantities` to mixed", {"quantities": "mixed"}),
    "a point that may group thousands": ("id;pay\n" + lines("{k};4.5{odd}"), "`decimal`", {"decimal": ","}),
    "a stray comma": (lines("a b c") + "a b,c\n", "`delimiter`", {"delimiter": " "}),
}


@pytest.mark.parametrize(("text", "hint", "options"), UNCLEAR.values(), ids=UNCLEAR)
def test_an_unclear_file_is_refused_until_an_option_settles_it(tmp_path, text, hint, options):
    with pytest.raises(AmbiguousFile, match=hint):
        read(saved(tmp_path, text))
    assert read(tmp_path / "upload", **options).transactions.n


@pytest.mark.parametrize(
    "name", [name for name, case in UNCLEAR.items() if re.search("`(lay|tr|item|ot)", case[1])]
)
def test_each_offer_reads_the_file_with_no_further_question(tmp_path, name):
    with pytest.raises(AmbiguousFile) as question:
        read(saved(tmp_path, UNCLEAR[name][0]))
    offers = re.findall(r"(?:Give|; or) (`layout` .*?) \(", str(question.value))
    assert offers or name == "no key"
    for offer in offers:
        options = {
            option: re.findall("'(.*?)'", value)
            if option in ("transaction", "other_columns")
            else value.strip("'")
            for option, value in re.findall(r"`(\w+)` ('.*?'(?!,)(?= and|$)|\w+)", offer)
        }
        assert read(tmp_path / "upload", **options).summary.layout == options["layout"]


def test_a_reading_that_would_look_wrong_is_not_offered(tmp_path):
    with pytest.raises(AmbiguousFile) as question:
        read(saved(tmp_path, "id,customer,item\n" + lines("{k},{half},w{few}")))
    assert "`transaction` 'customer'" in str(question.value)
    assert "`transaction` 'id'" not in str(question.value)


@pytest.mark.parametrize(
    ("other", "options", "edge"),
    [("2,5", {}, "4554"), ("2.5", {}, "4.554"), ("2,5", {"recognise": False}, "4.554")],
    ids=["decimal commas", "decimal points", "a stored reading"],
)
def test_other_numbers_show_what_a_point_means_between_semicolons(tmp_path, other, options, edge):
    text = "pay;rate\n" + "".join(f"4.55{k};{other}\n" for k in range(8))
    data = read(saved(tmp_path, text), layout="table", header=True, bins=2, **options)
    assert data.summary.reading.bin_edges == [f"pay={edge}"]
    assert baskets(read(data.paths[0], data.summary.reading)) == baskets(data)


@pytest.mark.parametrize("spelling", ["1.00{},5", "1 00{},5", "1\u00a000{}.5", "1'00{}.5", "1.00{}5E+03"])
def test_a_table_s_numbers_are_cut_into_ranges_however_they_are_written(tmp_path, spelling):
    text = "pay\tsex\n" + "".join(f"{spelling.format(k)}\t{'fm'[k % 2]}\n" for k in range(10))
    assert read(saved(tmp_path, text), bins=2).summary.reading.bin_edges == ["pay=1005.5"]


def test_mixed_quantities_are_no_part_of_the_names(tmp_path):
    path = saved(tmp_path, "2 x tea,jam x3\ntea (4),jam\n")
    assert baskets(read(path, quantities="mixed")) == [{"tea", "jam"}] * 2


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("tea,jam\n3,1\n0,2\n-1,0\n", {"layout": "onehot"}, [{"tea", "jam"}, {"jam"}]),
        ("1,007\n2,7\n3,NA\n", {"layout": "long"}, [{"007"}, {"7"}, {"NA"}]),
        ("order,item\n1,tea\n", {"layout": "basket", "recognise": False}, [{"order", "item"}, {"1", "tea"}]),
        ("order,item\n1,tea\n,jam\n2,tea\n", {"blank_keys": "previous"}, TWO),
        ("order,item\n1,tea\n,jam\n2,tea\n", {"blank_keys": "skip"}, [{"tea"}, {"tea"}]),
        ("order,item\n1,tea\n1,jam\n2,tea\n2,NONE\n3,NONE\n", {"ignore_items": ["NONE"]}, TWO),
        ("A title\nwho,what\nann,tea\nann,jam\nbo,tea\n", {"transaction": ["who"], "item": "what"}, TWO),
        ("tea,5,1\njam,5,1\ntea,5,2\n", {"transaction": ["3"], "item": "1"}, TWO),
        ("a\ttea/jam\nb\ttea\n", {"transaction": ["1"], "item": "2", "item_separator": "/"}, TWO),
        ("tea\tjam\ntea\n", {"delimiter": "tab"}, TWO),
        ("id,a,b\n1,tea,\n2,tea,\n1,jam,\n", {"layout": "basket", "transaction": ["id"]}, TWO),
    ],
)
def test_options_say_how_to_read(tmp_path, text, options, expected):
    assert baskets(read(saved(tmp_path, text), **options)) == expected
