"""A taxonomy as people keep it: a table with an item, its category, that category's parent and so on."""

from itertools import pairwise
from pathlib import Path

from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.formats.containers import open_container
from ruleveil.schemas.read_options import ReadOptions


def read_taxonomy(path: Path) -> dict[str, str]:
    """The parent of each name. A header does no harm, as it names no item."""
    try:
        table = open_container(path, ReadOptions())
        rows = table.read().values()
    except UnreadableFile as error:
        raise InvalidSpec(f"save the taxonomy {path} as a CSV file in UTF-8: {error}") from None
    parents: dict[str, str] = {}
    for row in rows:
        # A category is often named after its main item, and is then the same node.
        for child, parent in pairwise(dict.fromkeys(filter(None, map(str.strip, row)))):
            if parents.setdefault(child, parent) != parent:
                raise InvalidSpec(f"the taxonomy puts {child!r} under both {parents[child]!r} and {parent!r}")
    if not parents or table.options.delimiter == " ":
        raise InvalidSpec(f"each line of {path} must hold an item, a comma and its category")
    return parents
