"""The output does not show what was edited."""

import pytest

from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec
from ruleveil.formats import read
from tests.library.formats.files import baskets, edited, edits_of, saved

TEA, JAM = [(0, "tea")], [(0, "jam")]
REMOVALS = {
    "closed up": ("tea,jam,oil\r\nrye\n tea ", JAM, "tea,oil\r\nrye\n tea "),
    "every copy": ("tea,tea,jam\noil\n", TEA, "jam\noil\n"),
    "no empty line": ("tea\n\noil,tea\n", TEA, "oil,tea\n"),
    "trailing space": ("tea jam oil \ntea rye \n", [(0, "oil")], "tea jam \ntea rye \n"),
    "space after comma": ("tea, jam, oil\nrye, oil\n", TEA, "jam, oil\nrye, oil\n"),
    "quotes": ('"tea","jam"\n"oil"\n', TEA, '"jam"\n"oil"\n'),
    "padding": ("tea,jam,\noil,rye,fig\nfig,,\n", TEA, "jam,,\noil,rye,fig\nfig,,\n"),
    "padding to the longest": ("tea,jam,oil\nrye,fig,\n", TEA, "jam,oil\nrye,fig\n"),
    "padding to a form": ("tea,jam,,\nrye,,,\n", TEA, "jam,,,\nrye,,,\n"),
    "header of the padding": ("item1,item2\ntea,jam\noil,\n", TEA, "item1\njam\noil\n"),
    "basket ids": ("T01,tea\nT02,jam,oil\nT03,oil\n", TEA, "T01,jam,oil\nT02,oil\n"),
    "real basket ids": ("id,items\n71,tea\n75,jam,oil\n", TEA, "id,items\n75,jam,oil\n"),
    "item count": ("id,count,items\n1,2,tea|jam\n2,1,oil\n", TEA, "id,count,items\n1,1,jam\n2,1,oil\n"),
    "needless quotes": ('id,items\n1,"tea, jam"\n2,oil\n', TEA, "id,items\n1,jam\n2,oil\n"),
    "a list": ('{"items": ["tea", "jam", "oil"]}\n', TEA, '{"items": ["jam", "oil"]}\n'),
    "order of keys": ('{"id":5,"items":["oil"]}\n{"items":["tea"],"id":9}\n', [], None),
    "every line": ("order,item\n7,tea\n9,tea\n7,jam\n7,tea\n", TEA, "order,item\n9,tea\n7,jam\n"),
    "running orders": ("order,item\n1,tea\n2,jam\n2,oil\n", TEA, "order,item\n1,jam\n1,oil\n"),
    "invoice numbers": (
        "invoice,item\n501,oil\n502,tea\n503,oil\n",
        [(1, "tea")],
        "invoice,item\n501,oil\n503,oil\n",
    ),
    "rows, lines and counts": (
        "row,order,line,lines,item\n8,A,10,3,tea\n9,A,20,3,jam\n10,A,30,3,oil\n11,B,10,1,tea\n",
        JAM,
        "row,order,line,lines,item\n8,A,10,2,tea\n9,A,20,2,oil\n10,B,10,1,tea\n",
    ),
    "details on the first line": (
        "order,customer,item\nA,ann,tea\nA,,jam\nB,bo,tea\n",
        TEA,
        "order,customer,item\nA,ann,jam\nB,bo,tea\n",
    ),
    "title and total": (
        "3 lines,\norder,item\nA,tea\nA,jam\nB,tea\nTotal,\n",
        TEA,
        "order,item\nA,jam\nB,tea\n",
    ),
    "own absent": ("tea,jam\nYes,Yes\nNo,Yes\nNo,No\n", TEA, "tea,jam\nNo,Yes\nNo,Yes\nNo,No\n"),
    "blank as absent": ("tea,jam\nx,x\nx,\n", TEA, "tea,jam\n,x\nx,\n"),
    "nothing absent yet": ("tea,jam\nTRUE,TRUE\n", TEA, "tea,jam\nFALSE,TRUE\n"),
    "an emptied row": (",tea,jam\n0,1,0\n1,0,1\n2,1,1\n", TEA, ",tea,jam\n0,0,1\n1,1,1\n"),
    "a dropped row": (
        "id,sex,age\n1,f,3\n2,m,4\n3,f,4\n",
        [(1, "sex=m"), (1, "age=4")],
        "id,sex,age\n1,f,3\n2,f,4\n",
    ),
    "a blanked cell": ("sex,age\nf,3\nm,4\n", [(0, "age=3")], "sex,age\nf,\nm,4\n"),
    "a blank between spaces": ("sex age\nf 3\nm 4\n", [(0, "sex=f")], 'sex age\n"" 3\nm 4\n'),
    "an unused name": ("@ITEM=1=tea\n@ITEM=2=jam\n1 2\n2\n", TEA, "@ITEM=2=jam\n2\n2\n"),
}


@pytest.mark.parametrize(("text", "removed", "expected"), REMOVALS.values(), ids=REMOVALS)
def test_a_removal_leaves_no_trace(tmp_path, text, removed, expected):
    assert edited(tmp_path, text, removed) == (expected or text)


ADDITIONS = {
    "by number": ("2 10\n2 9 10\n", [(0, "9")], "2 9 10\n2 9 10\n"),
    "by catalogue": (
        "tea, oil\ntea, jam, oil\nrye, tea\n",
        [*JAM, (0, "rye")],
        "rye, tea, jam, oil\ntea, jam, oil\nrye, tea\n",
    ),
    "wider": ("item1,item2\njam,tea\noil,\n", [(0, "oil")], "item1,item2,item3\njam,oil,tea\noil,,\n"),
    "a line": (
        "order,line,shop,item\nA,1,x,jam\nA,2,x,tea\nB,1,y,oil\n",
        [(0, "oil")],
        "order,line,shop,item\nA,1,x,jam\nA,2,x,oil\nA,3,x,tea\nB,1,y,oil\n",
    ),
    "sorted by item": (
        "order,item\n3,jam\n7,jam\n3,tea\n5,tea\n7,tea\n",
        [(2, "jam")],
        "order,item\n3,jam\n5,jam\n7,jam\n3,tea\n5,tea\n7,tea\n",
    ),
    "a new order": (
        "order,item\nR08,jam\nR03,tea\n",
        [(2, "tea"), (2, "jam")],
        "order,item\nR08,jam\nR03,tea\nR09,jam\nR09,tea\n",
    ),
    "orders of one line": ("order,item\n1,jam\n2,tea\n", TEA, "order,item\n1,jam\n1,tea\n2,tea\n"),
    "a new row": ("id,tea,jam\n1,1,0\n2,0,1", [(2, "jam")], "id,tea,jam\n1,1,0\n2,0,1\n3,0,1"),
}


@pytest.mark.parametrize(("text", "added", "expected"), ADDITIONS.values(), ids=ADDITIONS)
def test_an_addition_follows_the_order_of_the_file(tmp_path, text, added, expected):
    assert edited(tmp_path, text, added=added) == expected


def test_without_an_order_an_addition_falls_anywhere(tmp_path):
    output = edited(tmp_path, "a,b,c\nc,b,a\n" * 100 + "z\n", added=[(row, "z") for row in range(200)])
    places = [line.split(",").index("z") for line in output.splitlines()]
    assert all(30 < places.count(place) < 70 for place in range(4))


def test_a_packed_cell_can_grow_though_none_held_two_items(tmp_path):
    output = edited(tmp_path, "id,items\n4,jam\n9,tea\n", added=TEA, layout="basket", item="items")
    assert output == 'id,items\n4,"jam,tea"\n9,tea\n'


def test_everything_can_be_removed_and_rebuilt(tmp_path):
    output = edited(
        tmp_path, "1,jam,tea\n2,oil\n", [*TEA, *JAM, (1, "oil")], [(2, "tea"), (3, "oil"), (3, "jam")]
    )
    assert output == "1,tea\n2,jam,oil\n"


def test_ignored_items_pass_through_unless_their_transaction_goes(tmp_path):
    text = "order,item\nA,tea\nA,POST\nA,jam\nB,tea\nB,POST\nC,POST\n"
    output = edited(tmp_path, text, [*TEA, (1, "tea")], ignore_items=["POST"])
    assert output == "order,item\nA,POST\nA,jam\nC,POST\n"


def test_an_ignored_placeholder_is_padding(tmp_path):
    text = "tea,jam,NA\nfig,oil,rye\n"
    assert edited(tmp_path, text, TEA, ignore_items=["NA"]) == "jam,NA,NA\nfig,oil,rye\n"


def test_unknown_cells_are_question_marks_in_onehot_only(tmp_path):
    assert edited(tmp_path, "tea,jam\n1,1\n0,1\n", TEA, unknown=[*TEA, (1, "tea")]) == "tea,jam\n?,1\n?,1\n"
    with pytest.raises(InvalidSpec, match="onehot"):
        edited(tmp_path, "tea,jam\noil\n", TEA, unknown=TEA)


def test_other_columns_are_left_out_unless_kept(tmp_path):
    text = "date,order,qty,item\n2020-01-01,A,4,tea\n2020-01-01,A,7,jam\n"
    assert edited(tmp_path, text, keep=[]) == "order,item\nA,tea\nA,jam\n"
    assert edited(tmp_path, text, keep=["qty"]) == "order,qty,item\nA,4,tea\nA,7,jam\n"
    with pytest.raises(InvalidSpec, match=r"no column 'Qty'.*'date', 'qty'"):
        edited(tmp_path, text, keep=["Qty"])


def test_values_of_kept_columns_are_never_invented(tmp_path):
    data = read(saved(tmp_path, "order,shop,qty,item\nA,x,4,tea\nA,x,2,jam\nB,y,7,tea\n"))
    data.check_writable(["shop"], adds=True, unknowns=False)
    with pytest.raises(InvalidSpec, match="invent their 'qty'"):
        data.check_writable(["shop", "qty"], adds=True, unknowns=False)
    with pytest.raises(InvalidSpec, match="invent their 'shop'"):
        data.write(edits_of(data, added=[(2, "tea")]), tmp_path / "out", ["shop"])


def test_columns_without_a_header_keep_their_names(tmp_path):
    data = read(
        saved(tmp_path, "ann,x,f,3\nbo,y,m,4\n"), layout="table", header=False, other_columns=["1", "2"]
    )
    output = read(tmp_path / "out", data.write(Edits(), tmp_path / "out", ["2"]).reading)
    assert (tmp_path / "out").read_text() == "x,f,3\ny,m,4\n"
    assert (output.summary.columns, output.summary.other_columns) == (["2", "3", "4"], ["2"])
    assert baskets(output) == baskets(data) == [{"3=f", "4=3"}, {"3=m", "4=4"}]


def test_a_numbered_column_keeps_its_name_when_it_moves_or_empties(tmp_path):
    assert edited(tmp_path, "a,b,x\nc,,y\n", added=[(0, "c")], other_columns=["3"]) == "a,b,c,x\nc,,,y\n"
    assert edited(tmp_path, "a,x\nb\n", [(0, "a")], other_columns=["2"]) == "b\n"


def test_a_header_with_no_title_left_is_not_expected(tmp_path):
    assert edited(tmp_path, "shop,\nx,tea\ny,jam\n", keep=[], layout="basket", header=True) == "tea\njam\n"


def test_the_output_is_read_as_written_whatever_it_has_come_to_look_like(tmp_path):
    text = "order,item,tea\n1,jam\n2,oil\ntea,order\n"
    assert edited(tmp_path, text, [*TEA, (3, "tea"), (3, "order")]) == "order,item\n1,jam\n2,oil\n"
