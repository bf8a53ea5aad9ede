"""What the service gets in place of the owner's file."""

import hashlib
import hmac
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ruleveil import client as remote
from ruleveil.core.progress import Progress
from ruleveil.core.transactions import Transactions
from ruleveil.errors import RuleveilError
from ruleveil.formats import Dataset
from ruleveil.schemas.read_options import ReadOptions

_BARE = ReadOptions(layout="basket", header=False, delimiter=" ", encoding="utf-8", recognise=False)
_TOKEN_BYTES = 10
_TOKEN = re.compile(f"t[0-9a-f]{{{2 * _TOKEN_BYTES}}}")


class WrongAnswer(RuleveilError):
    """The service's answer cannot be right for what it was sent."""

    code = "wrong_answer"


class Disguise:
    """The key derives from the file's bytes, so there is none to keep, and a rerun sends nothing new.

    The file's plain SHA-256, which reports and checksum lists show, does not give the key.
    """

    def __init__(self, dataset: Dataset) -> None:
        with dataset.paths[0].open("rb") as file:
            self._key = hashlib.file_digest(file, lambda: hmac.new(b"ruleveil", digestmod="sha256")).digest()
        self.tokens = {
            label: "t" + self._digest("item", label)[:_TOKEN_BYTES].hex()
            for label in dataset.transactions.labels
        }
        self.names = {token: label for label, token in self.tokens.items()}

    def number(self, *purpose: object) -> int:
        """256 bits that only a holder of the file can work out."""
        return int.from_bytes(self._digest(*purpose))

    def of(self, labels: Iterable[str]) -> list[str]:
        return sorted(self.tokens[label] for label in labels)

    def baskets(self, data: Transactions) -> list[str]:
        return [" ".join(self.of(row)) for row in data]

    def revealed(self, message: str) -> str:
        return _TOKEN.sub(lambda token: self.names.get(token[0], token[0]), message)

    def _digest(self, *parts: object) -> bytes:
        return hmac.digest(self._key, "\0".join(map(str, parts)).encode(), "sha256")


@contextmanager
def uploaded(client: remote.Client, baskets: Iterable[str], progress: Progress) -> Iterator[remote.Dataset]:
    """Sorted, so that their order tells nothing, and erased from the service when the block ends."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "baskets.dat"
        path.write_text("".join(f"{basket}\n" for basket in sorted(baskets) if basket), encoding="utf-8")
        with client.uploaded(path, _BARE, progress=progress) as dataset:
            yield dataset
