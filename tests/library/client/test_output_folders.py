import zipfile

import pytest

from ruleveil.client.output_folders import check_output, unpacking
from ruleveil.errors import InvalidSpec


def release(output, *names):
    with unpacking(output, is_several=True) as target, zipfile.ZipFile(target, "w") as archive:
        for name in names:
            archive.writestr(name, name)


def test_a_zip_is_unpacked_unless_one_is_asked_for(tmp_path):
    (tmp_path / "empty").mkdir(0o700)
    for output in ("new", "empty", "all.ZIP"):
        release(tmp_path / output, "a", "day=1/b")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["all.ZIP", "empty", "new"]
    assert zipfile.ZipFile(tmp_path / "all.ZIP").namelist() == ["a", "day=1/b"]
    assert {(tmp_path / folder / "day=1/b").read_text() for folder in ("new", "empty")} == {"day=1/b"}
    assert (tmp_path / "empty").stat().st_mode & 0o777 == 0o700


def test_no_file_appears_unless_all_do(tmp_path):
    with pytest.raises(InvalidSpec, match="cannot name a file"):
        release(tmp_path / "out", "a", "../../b")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "output", ["used", "used/file", "missing/out", "input", "input/out", "input/out.zip"]
)
def test_a_release_goes_neither_among_old_files_nor_into_its_input(tmp_path, output):
    for name in ("used", "input"):
        (tmp_path / name).mkdir()
    (tmp_path / "used/file").touch()
    with pytest.raises(InvalidSpec):
        check_output(tmp_path / output, True, [tmp_path / "input"])
