"""Which files in a source are whole."""

from dataclasses import replace

from ruleveil_service.feeding import sightings as module
from ruleveil_service.feeding.sightings import Settling, sightings
from ruleveil_store.locations import Entry


def entry(name, written_at=0, size=1):
    return Entry(name, size, f"{size} {written_at}", written_at, written_at)


def test_only_finished_files_and_marked_folders_are_whole():
    names = ["a.csv", ".a.csv.x7Q", "_SUCCESS", "~$a.xlsx", "b.csv.TMP", "_staging/c/_SUCCESS", "open/1.csv"]
    names += ["y/w/_SUCCESS", "y/w/_temporary/0.csv", "y/w/d=1/1.csv", "y/w/d=1/_SUCCESS", "again/_SUCCESS"]
    seen = sightings([*map(entry, names), entry("again/1.csv", 5), entry("empty.csv", size=0)])
    whole = {each.name: list(each.files) for each in seen if not each.why_unfinished()}
    assert whole == {"a.csv": [""], "y/w": ["d=1/1.csv"]}
    assert {each.name for each in seen} - whole.keys() == {"b.csv.TMP", "open", "again", "empty.csv"}


def test_clearing_out_a_folder_does_not_make_the_rest_of_it_arrive_again():
    marker, *parts = map(entry, ["w/_SUCCESS", "w/1.csv", "w/2.csv"])
    looks = [marker, *parts], [marker, parts[0]], [replace(marker, version="new"), *parts]
    full, cleared, rewritten = (sightings(entries)[0].version for entries in looks)
    assert full == cleared != rewritten


def test_a_file_is_taken_once_it_has_stopped_growing_and_none_overtakes_it(monkeypatch):
    settling = Settling()

    def look(at, size):
        monkeypatch.setattr(module.time, "monotonic", lambda: at)
        new = sightings([entry("a.csv", size=size), entry("w/1.csv"), entry("w/_SUCCESS")])
        return [each.name for each in settling.settled(new, 30)]

    assert [look(0, 1), look(29, 1), look(31, 2), look(60, 2)] == [[]] * 4
    assert look(61, 2) == ["a.csv", "w"]
