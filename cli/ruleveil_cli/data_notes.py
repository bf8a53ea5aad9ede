"""The recipient's data note, which is written beside a release."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ruleveil._utils.atomic_files import whole_or_absent
from ruleveil.errors import InvalidSpec
from ruleveil.reporting.data_note.page import is_saved_note, save
from ruleveil.schemas.data_note import DataNote

WithNote = Annotated[
    bool, typer.Option(help="Write the recipient's note beside the copy, as OUT.note.html and OUT.note.json.")
]


def note_paths(output: Path) -> list[Path]:
    """The page and the JSON. They keep the output's ending, so that no two outputs share a note."""
    if output.name in ("", ".."):
        output = output.resolve()
    return [output.with_name(f"{output.name}.note.{ending}") for ending in ("html", "json")]


def check_note_paths(output: Path, *in_use: Path | None) -> None:
    """Refuse to replace anything but an earlier note. `in_use` are the command's other files."""
    taken = {path.resolve() for path in in_use if path}
    for path in note_paths(output):
        if path.resolve() in taken or (os.path.lexists(path) and not is_saved_note(path)):
            raise InvalidSpec(
                f"the data note would overwrite {path}; choose another output, or give --no-data-note"
            )


def save_beside(output: Path, note: DataNote | None, replaced_keys: bytes | None) -> str:
    """Save the note, if there is one, with any list of replaced keys. Returns words on what to share."""
    if note is None:
        return f"Share {output}."
    paths = note_paths(output)
    for path in paths:
        save(note, path)
    sentences = f"Share {output}. Its data note is {paths[0]}, and {paths[1].name} for programs."
    listed = paths[0].with_name(paths[0].name.removesuffix(".note.html") + ".replaces.csv")
    if replaced_keys is None:
        listed.unlink(missing_ok=True)  # That of an earlier copy would have the recipient delete good rows.
        return sentences
    with whole_or_absent(listed) as draft:
        draft.write_bytes(replaced_keys)
    return f"{sentences} Share {listed.name} too: it lists the earlier rows that this copy replaces."
