"""Short hashes of texts, which ledgers store. They must never change."""

import hashlib
from collections.abc import Iterable

import numpy as np

from ruleveil._utils.arrays import Ints


def hashes(texts: Iterable[str]) -> Ints:
    """A 64-bit number for each text."""
    blank, digests = hashlib.blake2b(digest_size=8), bytearray()
    for text in texts:
        digest = blank.copy()  # Quicker than making one.
        digest.update(text.encode())
        digests += digest.digest()
    return np.frombuffer(digests, "<i8")
