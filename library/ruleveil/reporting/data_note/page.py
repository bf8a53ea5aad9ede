"""A data note as one printable page, with no script and nothing to fetch; and as a file."""

from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from pydantic import ValidationError

from ruleveil._utils.atomic_files import check_target, whole_or_absent
from ruleveil.errors import InvalidSpec
from ruleveil.schemas.data_note import DataNote

_FILES = files("ruleveil.reporting.data_note")
_STYLESHEET = (_FILES / "note.css").read_text("utf-8")
_STYLE_SOURCE = f"'sha256-{b64encode(sha256(_STYLESHEET.encode()).digest()).decode()}'"
CONTENT_SECURITY_POLICY = (
    f"default-src 'none'; style-src {_STYLE_SOURCE}; base-uri 'none'; form-action 'none'"
)

_OPENING = b'<!doctype html>\n<html lang="en" class="data-note">'
_LARGEST = 2**26


def render(note: DataNote) -> str:
    from jinja2 import Environment, StrictUndefined  # Most commands need not wait for it.

    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = templates.from_string((_FILES / "note.html").read_text("utf-8"))
    return template.render(note=note, stylesheet=_STYLESHEET, policy=CONTENT_SECURITY_POLICY)


def save(note: DataNote, path: str | Path, others: Iterable[Path] = ()) -> None:
    """Write the note as a page if the name ends in `.html`, and otherwise as JSON. It spares `others`."""
    check_apart(path, others)
    is_page = Path(path).suffix.lower() in (".html", ".htm")
    text = render(note) if is_page else note.model_dump_json(indent=2)
    with whole_or_absent(Path(path)) as draft:
        draft.write_bytes(f"{text}\n".encode())


def check_apart(path: str | Path, others: Iterable[Path]) -> None:
    """Refuse a path for a note that is one of these files, or that cannot be written."""
    if Path(path).resolve() in {other.resolve() for other in others}:
        raise InvalidSpec(f"the data note would overwrite {path}")
    check_target(Path(path))


def is_saved_note(path: Path) -> bool:
    """Whether `save` wrote this file."""
    if not path.is_file() or path.stat().st_size > _LARGEST:
        return False
    content = path.read_bytes()
    if content.startswith(_OPENING):
        return True
    try:
        DataNote.model_validate_json(content)
    except ValidationError:
        return False
    return True
