"""Unlinking draws from a secret key, so the seed replays nothing."""

import random
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

import ruleveil
from ruleveil.errors import InvalidSpec
from ruleveil.operations import sanitize
from ruleveil.preparation.secret_key import users_key
from tests.library.analyst import SECRET, shop_baskets
from tests.library.helpers import read_baskets, read_rows, write_baskets, write_rows

PRODUCT = [{"products": "roast"}]
THRESHOLDS = {"min_support": 0.02, "min_confidence": 0.4}


@pytest.fixture
def key_file(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEVEIL_KEY_FILE", str(path := tmp_path / "settings" / "key"))
    return path


@pytest.fixture
def release(tmp_path):
    def run(baskets=None, **spec):
        source = write_baskets(tmp_path / "in.dat", baskets or shop_baskets(1))
        result = ruleveil.sanitize(source, output=tmp_path / "out.dat", **{"sensitive": PRODUCT, **spec})
        result.save_report(tmp_path / "report.json")
        return read_baskets(result.output)

    return run


def holders(baskets):
    return {row for row, basket in enumerate(baskets) if "roast" in basket}


def test_the_key_is_made_on_first_use_for_its_owner_alone_and_is_never_shown(release, key_file, tmp_path):
    release()
    key = key_file.read_bytes().strip()
    assert len(bytes.fromhex(key.decode())) == 32
    assert stat.S_IMODE(key_file.stat().st_mode) == 0o600
    assert [path.name for path in key_file.parent.iterdir()] == ["key"]
    assert not any(key in (tmp_path / name).read_bytes() for name in ("report.json", "report.ledger"))


def test_by_default_it_lies_in_the_configuration_folder(release, tmp_path, monkeypatch):
    monkeypatch.delenv("RULEVEIL_KEY_FILE")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    release()
    assert (tmp_path / "config/ruleveil/key").is_file()


def test_jobs_that_start_together_get_one_key(key_file):
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: users_key(), range(8))) == {key_file.read_bytes().strip()}


@pytest.mark.parametrize("marks", [PRODUCT, [SECRET]], ids=str)
def test_the_same_key_input_and_spec_give_the_same_release_and_another_key_does_not(release, key_file, marks):
    first = release(sensitive=marks, seed=42)
    assert release(sensitive=marks, seed=42) == first != release(sensitive=marks, seed=43)
    key_file.unlink()
    assert release(sensitive=marks, seed=42) != first


def test_running_a_release_through_again_does_not_confirm_its_secret(release):
    """Not even with the owner's key and seed."""
    sent = release(seed=42)
    assert len(holders(release(sent, seed=42)) & holders(sent)) < 0.3 * len(holders(sent))


def test_a_chain_goes_on_after_its_key_is_lost(release, key_file, tmp_path):
    january = release()
    key_file.unlink()
    both = release([*shop_baskets(1), *shop_baskets(2)], based_on=tmp_path / "report.json")
    assert both[: len(january)] == january


def test_thresholds_audits_and_previews_need_no_key(release, key_file, tmp_path):
    release(sensitive=[SECRET], secrecy="thresholds", **THRESHOLDS)
    ruleveil.audit(tmp_path / "out.dat", sensitive=PRODUCT)
    ruleveil.preview(tmp_path / "in.dat", sensitive=[SECRET])
    assert not key_file.exists()


@pytest.mark.parametrize(("text", "cause"), [("", "could be guessed"), (None, "cannot be used")])
def test_a_key_file_that_will_not_do_stops_the_job(release, key_file, text, cause):
    key_file.parent.mkdir()
    key_file.mkdir() if text is None else key_file.write_text(text)
    with pytest.raises(InvalidSpec, match=cause):
        release()


def test_a_tables_swap_cannot_be_run_backwards_even_with_the_draws(tmp_path, monkeypatch):
    """Two tables that differ only in who holds the secret value get the same release."""
    monkeypatch.setattr(sanitize, "keyed_entropy", lambda *_: 42)
    rng = random.Random(1)
    public = [{"age": rng.choice("abc"), "town": rng.choice("wxyz")} for _ in range(600)]
    values = ["yes"] * 150 + ["no"] * 450
    released = []
    for _ in range(2):
        rng.shuffle(values)
        rows = [row | {"ill": value} for row, value in zip(public, values, strict=True)]
        table = ruleveil.read(write_rows(tmp_path / "in.csv", rows), layout="table")
        result = ruleveil.sanitize(table, output=tmp_path / "out.csv", sensitive=[{"products": "ill=yes"}])
        released.append(read_rows(result.output))
    assert released[0] == released[1]
