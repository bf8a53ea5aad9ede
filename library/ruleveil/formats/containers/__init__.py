"""Containers turn a file's bytes into a grid of text cells, and back."""

import re
from importlib import import_module
from pathlib import Path

from ruleveil.errors import UnreadableFile
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.source import Source, Text
from ruleveil.schemas.read_options import ContainerName, ReadOptions

# Each is imported when first needed, and its library with it.
_HOMES: dict[ContainerName, tuple[str, str]] = {
    "text": ("delimited", "Delimited"),
    "spmf": ("spmf", "Spmf"),
    "xlsx": ("xlsx", "Workbook"),
    "parquet": ("parquet", "Parquet"),
    "jsonl": ("jsonl", "JsonLines"),
    "arff": ("arff", "Arff"),
}
_OPENINGS: dict[ContainerName, str] = {
    "arff": r"(?i)\s*+(%.*\s++)*+@relation\s",
    "spmf": r"\s*+([#%].*\s++)*+@(CONVERTED_FROM_|ITEM=)",
    "jsonl": r'\s*+((//|```).*\s++)*+(\{\s*["}]|\[\s*(["\[\]{]|-?\d+\s*(,|\]\s*\n)))',
}


def open_container(path: Path, options: ReadOptions) -> Container:
    """The container is told from the bytes, never from the name."""
    source = Source(path)
    name = options.container or _binary_container(source.start)
    if name is None:
        text = Text(source, options.encoding)
        name = next((kind for kind, opening in _OPENINGS.items() if re.match(opening, text.start)), "text")
        options = options.model_copy(update={"encoding": text.encoding})
    module, kind = _HOMES[name]
    container: type[Container] = getattr(import_module(f"{__name__}.{module}"), kind)
    return container(source, options.model_copy(update={"container": name}))


def _binary_container(start: bytes) -> ContainerName | None:
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnreadableFile("this is an old (.xls) or password-protected workbook; save it as plain .xlsx")
    if start.startswith(b"PK\x03\x04"):
        return "xlsx"
    return "parquet" if start.startswith(b"PAR1\x15") else None
