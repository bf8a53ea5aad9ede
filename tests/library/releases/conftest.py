import pytest

import ruleveil
from ruleveil.releases import Background, load_ledger, merged, save_ledger
from tests.library.helpers import read_baskets, read_rows, write_baskets, write_rows


class Recipient:
    """Keeps a ledger for each release, as the service does. With `erases`, only what was sent is kept."""

    def __init__(self, folder, erases, **spec):
        self.folder, self.erases, self.paths = folder, erases, []
        self.spec = {"keep_columns": "all", "options": {"effort": "fast"}, **spec}
        folder.mkdir()

    @property
    def ledger(self):
        return merged([load_ledger(path) for path in reversed(self.paths)]) if self.paths else None

    def send(self, data, background=None, layout="long", **spec):
        """Baskets or order lines. Gives the release as it is read without our code."""
        name, has_columns = self.folder / str(len(self.paths)), isinstance(data[0], dict)
        if has_columns:
            reading = {"transaction": ["order"], "item": "item"} if layout == "long" else {}
            dataset = ruleveil.read(write_rows(name.with_suffix(".csv"), data), layout=layout, **reading)
        else:
            dataset = ruleveil.read(write_baskets(name.with_suffix(".dat"), data), layout="basket")
        known = Background(self.ledger, **background or {})
        result = ruleveil.sanitize(
            dataset, output=name.with_suffix(".out"), background=known, **self.spec | spec
        )
        self.report, self.own = result.report, result.own_ledger()
        save_ledger(self.own.as_sent() if self.erases else self.own, name.with_suffix(".ledger"))
        self.paths.append(name.with_suffix(".ledger"))
        return (read_rows if has_columns else read_baskets)(result.output)


@pytest.fixture(params=["kept", "erased"])
def new_recipient(request, tmp_path):
    return lambda name="one", **spec: Recipient(tmp_path / name, request.param == "erased", **spec)
