"""The owner's secret key, from which unlinking and pseudonyms draw. Without it, nobody can repeat them."""

import hashlib
import hmac
import json
import os
import secrets
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from platformdirs import user_config_path

from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec
from ruleveil.releases import Background
from ruleveil.schemas.spec import HidingSpec

KEY_VARIABLE = "RULEVEIL_KEY_FILE"
_KEY_BYTES = 32
_FEWEST_BYTES = 16


def keyed_entropy(key: bytes | None, seed: int, original: Transactions, attempt: int) -> int:
    """A number to draw from, which takes the key, the seed and the transactions to work out.

    The transactions count, and not the file's bytes, so that how it was saved changes nothing.
    """
    message = json.dumps([seed, attempt, original.labels, _digest(original)])
    return int.from_bytes(hmac.digest(key or users_key(), message.encode(), "sha256"))


def with_salt(background: Background, spec: HidingSpec) -> Background:
    """With the key and the salt of the recipient's pseudonyms, if the spec treats a column."""
    earlier = background.earlier
    if not any(own.treatment for own in spec.columns.values()):
        return background
    fresh = secrets.token_hex(_FEWEST_BYTES) if spec.seed is None else f"seed {spec.seed}"
    salt = background.salt or (earlier and earlier.salt) or fresh
    background = replace(background, key=background.key or users_key(), salt=salt)
    had_pseudonyms = earlier and any(held.send == "pseudonym" for held in earlier.roles.values())
    if earlier and had_pseudonyms and earlier.key_check not in (None, key_check(background)):
        raise InvalidSpec(
            "the earlier release was made with another secret key, so its pseudonyms cannot be continued. "
            f"Set {KEY_VARIABLE} to the key file that made it"
        )
    return background


def chain_key(background: Background, *purpose: str) -> bytes:
    """A key for one purpose, which is the same in all of a recipient's releases, and in no other's."""
    assert background.key
    assert background.salt
    return hmac.digest(background.key, json.dumps([background.salt, *purpose]).encode(), "sha256")


def key_check(background: Background) -> str | None:
    """What a ledger knows the owner's key by, if the job used it for treatments."""
    if not (background.key and background.salt):
        return None
    return hmac.digest(background.key, b"key check", "sha256").hex()


def users_key() -> bytes:
    """The contents of the user's key file, which is made on first use."""
    path = Path(os.environ.get(KEY_VARIABLE) or user_config_path("ruleveil") / "key")
    try:
        if not path.exists():
            _make_key_file(path)
        key = path.read_bytes().strip()
    except OSError as error:
        raise InvalidSpec(
            f"this job needs a secret key, and the key file {path} cannot be used: {error.strerror}. "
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
