"""Keeps users' text from running as a formula when a spreadsheet opens a CSV file: it is written as JSON."""

import json
import re

_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?(e[+-]?\d+)?\Z)\s*[=+@-]")
"""A signed number is none."""


def quoted(text: str) -> str:
    """The text as a JSON string, which a spreadsheet takes for no formula, number or date."""
    return json.dumps(text, ensure_ascii=False)


def cell_of(text: str) -> str:
    """The text itself or, if it starts like a formula or would be read back as another, the text quoted."""
    return quoted(text) if _FORMULA.match(text) or text_of(text) != text else text


def text_of(cell: str) -> str:
    """The text that `cell_of` was given."""
    try:
        text = json.loads(cell) if cell.startswith('"') else cell
    except ValueError:
        return cell
    return text if text != cell and cell_of(text) == cell else cell
