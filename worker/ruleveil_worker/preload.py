"""Imported once by the fork server, so that each job process starts with the library and kernels loaded.

Run as a program, it compiles those kernels into the cache, and fails if it cannot.
"""

import gc
import os
import tempfile
from pathlib import Path

from ruleveil_store.logs import configure_logs, log
from ruleveil_store.periodic import repeating
from ruleveil_worker.processes import leave_signals_to_the_worker

_BASKETS = "a b c\na b\na b d\na b e\nc d\nc d e\nc e\nd e\n" * 4
"""Enough for the link of a and b to stand out, so that the search for moves runs."""
_THRESHOLDS = {"min_count": 6, "min_confidence": 0.4}
_RULE = {"antecedent": ["a"], "consequent": ["b"]}
_PRODUCT = {"products": "e"}
_SPECS_BY_LOCK: dict[str, list[dict[str, object]]] = {
    "compile": [{"sensitive": [_PRODUCT]}],
    "compile-searches": [
        {"sensitive": [_RULE, _PRODUCT], "stand_ins": "keep", "options": {"effort": "fast"}, **_THRESHOLDS},
        {"sensitive": [_RULE], "secrecy": "thresholds", **_THRESHOLDS},
    ],
}
"""The searches take longest to compile, and most jobs need neither. So no job waits on their lock."""


def _load_everything() -> None:
    from sqlalchemy.orm import configure_mappers

    from ruleveil import formats, mining, sanitize
    from ruleveil.operations.registry import OPERATIONS
    from ruleveil.releases import Background
    from ruleveil.schemas.spec import MineSpec, SanitizeSpec
    from ruleveil_store.database import connect
    from ruleveil_store.settings import Settings
    from ruleveil_worker import compile_lock, job_process  # noqa: F401

    for operation in OPERATIONS.values():
        operation.load_function()
    configure_mappers()
    connect(Settings())  # Imports the driver. No connection is opened, as none may cross a fork.
    compile_lock.share_compile_lock()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in").write_text(_BASKETS)
        data = formats.read(Path(folder, "in"))
        list(mining.mine(mining.Matrix.of(data.transactions), MineSpec.checked(_THRESHOLDS)))
        background = Background(key=bytes(32))  # Without a key, the library would make a key file.
        for lock, specs in _SPECS_BY_LOCK.items():
            compile_lock.share_compile_lock(lock)
            for spec in map(SanitizeSpec.checked, specs):
                list(sanitize(data, spec, output=Path(folder, "out"), background=background).edit_list())


def _warm_up() -> None:
    worker = os.getppid()

    def exit_if_orphaned() -> None:
        if os.getppid() != worker:
            os._exit(0)

    leave_signals_to_the_worker()
    configure_logs()
    gc.disable()  # Imports leave little garbage, and looking for it takes a third of their time.
    with repeating(exit_if_orphaned, 0.2):
        try:
            _load_everything()
        except Exception:
            log.exception("warm_up_failed")
    gc.freeze()  # Collections in a job would otherwise copy every shared page.
    gc.enable()


if __name__ == "__main__":
    _load_everything()
else:
    _warm_up()
