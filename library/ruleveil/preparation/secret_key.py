"""The owner's secret key, from which unlinking draws. Without it, nobody can replay a deal."""

import hashlib
import hmac
import json
import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from platformdirs import user_config_path

from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec

KEY_VARIABLE = "RULEVEIL_KEY_FILE"
_KEY_BYTES = 32
_FEWEST_BYTES = 16


def keyed_entropy(key: bytes | None, seed: int, original: Transactions, attempt: int) -> int:
    """A number to draw from, which takes the key, the seed and the transactions to work out.

    The transactions count, and not the file's bytes, so that how it was saved changes nothing.
    """
    message = json.dumps([seed, attempt, original.labels, _digest(original)])
    return int.from_bytes(hmac.digest(key or users_key(), message.encode(), "sha256"))


def users_key() -> bytes:
    """The contents of the user's key file, which is made on first use."""
    path = Path(os.environ.get(KEY_VARIABLE) or user_config_path("ruleveil") / "key")
    try:
        if not path.exists():
            _make_key_file(path)
        key = path.read_bytes().strip()
    except OSError as error:
        raise InvalidSpec(
            f"unlinking needs a secret key, and the key file {path} cannot be used: {error.strerror}. "
            f"Set {KEY_VARIABLE} to a private file that can be read or made"
        ) from None
    if len(key) < _FEWEST_BYTES:
        raise InvalidSpec(
            f"the key file {path} holds fewer than {_FEWEST_BYTES} bytes, so its key could be guessed. "
            "Restore it from a backup, or delete it to get a new key"
        )
    return key


def _make_key_file(path: Path) -> None:
    """Only its owner can read it. Of two jobs that start together, the first to finish it wins."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile("w", dir=path.parent) as draft:
        print(secrets.token_hex(_KEY_BYTES), file=draft, flush=True)
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            path.hardlink_to(draft.name)


def _digest(data: Transactions) -> int:
    digest = hashlib.sha256(np.ascontiguousarray(data.indptr, "<i8").data)
    digest.update(np.ascontiguousarray(data.items, "<i4").data)
    return int.from_bytes(digest.digest())
