"""Containers turn a file's bytes into a grid of text cells, and back."""

import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from ruleveil.errors import UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.encodings import detect_encoding
from ruleveil.formats.containers.source import OLE_START, ZIP_START, Source, open_source
from ruleveil.formats.containers.streamed import Streamed
from ruleveil.formats.containers.text import Text
from ruleveil.formats.memory import check_memory
from ruleveil.schemas.read_options import ContainerName, ReadOptions

# Each is imported when first needed, and its library with it.
_HOMES: dict[ContainerName, tuple[str, str]] = {
    "text": ("delimited", "Delimited"),
    "spmf": ("spmf", "Spmf"),
    "xlsx": ("xlsx", "Workbook"),
    "parquet": ("parquet", "Parquet"),
    "json": ("json_document", "JsonDocument"),
    "jsonl": ("jsonl", "JsonLines"),
    "arff": ("arff", "Arff"),
}
_OPENINGS: dict[ContainerName, str] = {
    "arff": r"(?i)\s*+(%.*\s++)*+@relation\s",
    "spmf": r"\s*+([#%].*\s++)*+@(CONVERTED_FROM_|ITEM=)",
    # An array of arrays or objects, an object that outlasts its line, or one line of nested objects.
    "json": r'\s*+(\[\s*(\{\s*["}]|\[\s*["\d\]{\[-])|\{\s*\n\s*"|\{\s*".*[\[{,][ \t\r]*\n'
    r'|\{\s*"(?=.*+\s*\Z).*?(:\s*\{|\[\s*[\[{]))',
    "jsonl": r'\s*+((//|```).*\s++)*+(\{\s*["}]|\[\s*(["\[\]{]|-?\d+\s*(,|\]\s*\n)))',
}
_NO_TABLES = {
    "a PDF document": rb"%PDF-\d",
    "a picture": rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|\0...ftyp(hei|avif)",
    "an SQLite database": rb"SQLite format 3\0",
    "compressed by another method than gzip or zip": (
        rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY&SY|\x28\xb5\x2f\xfd"
    ),
}
"""By their first bytes, the files that no reading option can help."""
_SPMF_HEAD = r"\s*+([#%@].*\s++)*+"
_NOT_READ = {
    r"(?i)\s*+(<[?!][^>]*+>\s*+)*+(<(html|head|meta|body|style|table|div)\b|MIME-Version:)": (
        "the file is HTML; save it as xlsx or CSV"
    ),
    r'\s*+\{(\s*+"[^"]*+"\s*+:\s*+\[[^\[\]{}]*+\]\s*+,){5}': (
        "a JSON object with a list for each order or column is not read; save an array of records"
    ),
    r"\s*+<\?xml\s": "the file is XML; save it as xlsx or CSV",
    rf"{_SPMF_HEAD}(\d+ ?\([01]?\.?\d+\)[ \t]*)++(\r?\n|\Z)": (
        "SPMF's uncertain format is not read: its items have probabilities, as in 101(0.5)"
    ),
    rf"{_SPMF_HEAD}(?!.*,).* -1 +-2\b": (
        "SPMF's sequence format is not read: its lines are sequences of itemsets that end in -1"
    ),
}


def open_container(path: Path, options: ReadOptions) -> Container:
    return container_of(open_source(path), options)


def _check_size(container: Container) -> None:
    """Refuses at once what could not be read in one piece."""
    source = container.source
    limits.BYTES.check(source.size)
    limits.BYTES.check(source.unpacked_size, "the file, when decompressed,")
    if container.name != "xlsx":  # A worksheet has a limit of its own.
        check_memory(_bytes_to_parse(container))


def _bytes_to_parse(container: Container) -> float:
    """An estimate from the file's punctuation, and rather too low than too high."""
    counts = container.source.survey.byte_counts
    lines, commas, records, lists = (float(counts[mark]) for mark in b"\n,{[")
    if container.name == "arff":
        return 55 * lines + 10 * commas
    if records > 2 * lists > 4:  # Orders with their line items, each of which is parsed by itself.
        return 55 * lists + 132 * records + 3 * container.source.unpacked_size
    return 45 * max(records, lists) + 10 * commas + 32 * max(records, commas * (lists > records))


def container_of(source: Source, options: ReadOptions, others: Sequence[Source] = ()) -> Container:
    """The container is told from the bytes, never from the name. `others` are files of the same kind."""
    if not source.start:
        raise UnreadableFile("the file is empty")
    _check_holds_a_table(source.start)
    name = options.container or binary_container(source.start)
    if others and name in (None, "text") and not options.encoding:
        options = options.model_copy(update={"encoding": detect_encoding([source, *others])})
    if name is None:
        text = Text(source, options.encoding)
        name = _text_container(text.start)
        options = options.model_copy(update={"encoding": text.encoding})
    module, kind = _HOMES[name]
    container: Container = getattr(import_module(f"{__name__}.{module}"), kind)(source, options)
    if not isinstance(container, Streamed):
        _check_size(container)
    return container


def _check_holds_a_table(start: bytes) -> None:
    for kind, opening in _NO_TABLES.items():
        if re.match(opening, start, re.DOTALL):
            raise UnreadableFile(f"the file is {kind}; give the data as CSV, xlsx, JSON or Parquet")


def binary_container(start: bytes) -> ContainerName | None:
    if start.startswith((OLE_START, ZIP_START)):
        return "xlsx"
    return "parquet" if start.startswith(b"PAR1\x15") else None


def _text_container(start: str) -> ContainerName:
    start = start if "\n" in start else start.replace("\r", "\n")
    for opening, refusal in _NOT_READ.items():
        if re.match(opening, start):
            raise UnreadableFile(refusal)
    return next((kind for kind, opening in _OPENINGS.items() if re.match(opening, start)), "text")
