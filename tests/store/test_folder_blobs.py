import asyncio
import os
from pathlib import Path

import pytest

from ruleveil_store.blobs.folder import FolderBlobs


async def chunks(*parts):
    for part in parts:
        if isinstance(part, Exception):
            raise part
        yield part


WRITES = {
    "stream": lambda blobs, _: asyncio.run(blobs.put_stream("2/new", chunks(b"a ", b"b"))),
    "file": lambda blobs, root: blobs.put_file("2/new", root / "1/old"),
    "bytes": lambda blobs, _: blobs.write("2/new", memoryview(b"a b")),
    "copy": lambda blobs, _: blobs.copy("1/old", "2/new"),
}


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="no /proc to name a descriptor's file")
@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_a_write_syncs_its_bytes_then_its_name_and_shares_no_inode(tmp_path, monkeypatch, write):
    blobs, new, synced = FolderBlobs(tmp_path), tmp_path / "2/new", []
    blobs.write("1/old", memoryview(b"a b"))

    def note(descriptor):
        path = Path(f"/proc/self/fd/{descriptor}").resolve()
        synced.append((path if path.is_dir() else path.read_bytes(), new.exists()))

    monkeypatch.setattr(os, "fsync", note)
    write(blobs, tmp_path)
    assert synced == [(b"a b", False), (new.parent, True), (tmp_path, True)]
    assert (new.read_bytes(), new.stat().st_nlink, blobs.sizes(2)) == (b"a b", 1, {"new": 3})


def test_a_write_that_fails_leaves_nothing(tmp_path):
    with pytest.raises(ConnectionError):
        asyncio.run(FolderBlobs(tmp_path).put_stream("2/new", chunks(bytes(2**21), ConnectionError())))
    assert list(tmp_path.glob("*/*")) == []
