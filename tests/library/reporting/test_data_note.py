"""The recipient's note is true, and tells nothing of the secrets."""

import hashlib
import html
import json
import re
import zipfile

import pytest

import ruleveil
from ruleveil.errors import InvalidSpec
from tests.library.html_report.pages import MARKUP
from tests.shop_lines import HEADER, RANGE, RULE, lines_of, month_lines, takings

TEXT = HEADER + month_lines(1) + month_lines(2)
TEACUPS = [{"products": RANGE}]
NO_HABIT = [{"antecedent": ["item01"], "consequent": ["item02"]}]
THRESHOLDS = {"secrecy": "thresholds", "min_support": 0.05, "min_confidence": 0.5}


@pytest.fixture
def release(tmp_path):
    def make(sensitive, content=TEXT, **spec):
        (tmp_path / "in.csv").write_text(content)
        data = ruleveil.read(tmp_path / "in.csv", transaction=["Order"], item="Item")
        spec = {"keep_columns": "all"} | spec
        return ruleveil.sanitize(data, output=tmp_path / "out.csv", sensitive=sensitive, **spec)

    return make


def test_the_note_describes_the_written_file(release):
    result = release(TEACUPS, totals_by=["Store", "Date:month"])
    note, content = result.data_note, result.output.read_text()
    lines = lines_of(content)
    assert note.sha256 == hashlib.sha256(result.output.read_bytes()).hexdigest()
    assert note.rows == len(lines)
    assert [column.name for column in note.columns] == list(lines[0])
    assert note.model_dump(mode="json")["period"] == {"first": "2024-01-01", "last": "2024-02-28"}
    assert note.changes == ["moved"]
    totals = {"products": "all", "columns": ["Quantity", "Price"], "by": ["Store", "Date:month"]}
    assert note.exact_totals.model_dump() == totals | {"orders": "all"}
    assert takings(lines, "Store") == takings(lines_of(TEXT), "Store")
    assert note.exact[1].endswith("lines that share their value of Store and the month of Date.")


def test_the_note_is_the_same_whatever_the_secrets_and_even_with_no_edit(release):
    results = [release(sensitive, stand_ins="keep") for sensitive in (TEACUPS, [RULE], NO_HABIT)]
    assert [bool(len(result.edits)) for result in results] == [True, True, False]
    assert len({result.data_note.sha256 for result in results}) == 3
    [text] = {result.data_note.model_dump_json(exclude={"sha256"}) for result in results}
    assert not re.search("teacup|saucer|nappies|coffee|item0", text, re.IGNORECASE)


def test_hiding_under_thresholds_promises_no_total_even_with_no_edit(release):
    untouched, edited = (release(sensitive, **THRESHOLDS) for sensitive in (NO_HABIT, [RULE]))
    note = edited.data_note
    assert untouched.data_note.rows == len(lines_of(TEXT)) > note.rows
    assert note.rows == len(lines_of(edited.output.read_text()))
    assert (note.changes, note.exact_totals, note.exact) == (["removed"], None, [])
    assert untouched.data_note.model_copy(update={"rows": note.rows, "sha256": note.sha256}) == note


def test_invented_lines_are_owned_up_to(release):
    result = release([RULE], keep_columns=[], hider="verykios-1a", **THRESHOLDS)
    note = result.data_note
    assert note.rows == len(lines_of(result.output.read_text())) > len(lines_of(TEXT))
    assert "added" in note.changes
    assert note.exact_totals is None


def test_a_window_whose_totals_are_off_promises_none(release, tmp_path):
    release(TEACUPS, totals_by=["Date:month"]).save_report(tmp_path / "first.json")
    window = HEADER + "".join(line for line in TEXT.splitlines(True)[1:] if line.split(",")[1] > "2024-01-15")
    result = release(TEACUPS, window, totals_by=["Date:month"], based_on=tmp_path / "first.json")
    assert takings(lines_of(result.output.read_text())) != takings(lines_of(window))
    assert result.data_note.exact_totals is None
    assert "not in this file" in result.data_note.summary


def test_a_column_that_is_not_released_is_not_mentioned(release):
    note = release(TEACUPS, keep_columns=["Quantity"], totals_by=["Store", "Date:month"]).data_note
    assert note.period is None
    assert not re.search("Store|Date|Price", note.model_dump_json())


def test_dates_that_read_in_two_ways_give_no_period(release):
    content = re.sub(r"2024-(\d\d)-\d\d", r"03/\1/2024", TEXT)
    assert release([RULE], content, **THRESHOLDS).data_note.period is None
    period = release([RULE], content, columns={"Date": {"date_order": "dmy"}}, **THRESHOLDS).data_note.period
    assert (str(period.first), str(period.last)) == ("2024-01-03", "2024-02-03")


def test_the_owner_may_name_the_products_and_all_names_stay_text(release, tmp_path):
    content = TEXT.replace("Store", f"Store{MARKUP}").replace("teacup", f"teacup{MARKUP}")
    result = release(TEACUPS, content, totals_by=[f"Store{MARKUP}"], disclose_secrets=True)
    result.save_data_note(tmp_path / "note.html")
    result.save_data_note(tmp_path / "note.json")
    page = (tmp_path / "note.html").read_text()
    assert json.loads((tmp_path / "note.json").read_text())["changed_products"] == [
        "saucer",
        f"teacup{MARKUP}",
    ]
    assert page.count(html.escape(MARKUP)) == 3
    assert not re.search(r"<script|\b(src|href|style)=", page)


@pytest.mark.parametrize("name", ["in.csv", "out.csv"])
def test_a_note_never_replaces_the_data(release, tmp_path, name):
    with pytest.raises(InvalidSpec, match="would overwrite"):
        release(NO_HABIT).save_data_note(tmp_path / name)
    assert (tmp_path / name).read_text() == TEXT


def test_the_files_of_a_folder_can_be_checked_without_their_zip(tmp_path):
    (tmp_path / "in").mkdir()
    for month in (1, 2):
        (tmp_path / "in" / f"{month}.csv").write_text(HEADER + month_lines(month))
    result = ruleveil.sanitize(tmp_path / "in", output=tmp_path / "out.zip", sensitive=TEACUPS)
    with zipfile.ZipFile(result.output) as archive:
        listing = "".join(
            f"{hashlib.sha256(archive.read(name)).hexdigest()}  {name}\n" for name in ("1.csv", "2.csv")
        )
    assert result.data_note.folder_sha256 == hashlib.sha256(listing.encode()).hexdigest()
    assert result.data_note.rows == len(lines_of(TEXT))
