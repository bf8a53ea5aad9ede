"""One JSON array of records or of lists, perhaps inside an object such as `{"orders": [...]}`.

All records are laid out again in one way, so that an edited one cannot stand out.
"""

import json
import re
from collections.abc import Iterator

from ruleveil.errors import UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers import json_text
from ruleveil.formats.containers.jsonl import JsonLines
from ruleveil.formats.frame import listed

_RECORDS = re.compile(r"\[\s*[\[{]")
_AS_RECORDS = 'save it as an array of records, in pandas with to_json(orient="records")'


class JsonDocument(JsonLines):
    name = "json"
    media_type = "application/json"
    extension = ".json"
    row_word = "record"

    def _records(self) -> Iterator[tuple[int, str]]:
        whole = "".join(self.text.blocks())
        _check_syntax(whole)
        document = whole.strip()
        array = self._array(document)
        self._before = self._opening(document)
        gap = re.match(r"\[(\s*)", array)
        self._gap = gap[1] if gap else ""
        self._after = (
            array[len(array[:-1].rstrip()) :] + self._closing(document) + whole[len(whole.rstrip()) :]
        )
        self._indent = ""
        for number, record in enumerate(json_text.parts(array), 1):
            limits.LINE.check(len(record), f"record {number}")
            if not self._indent and (inner := re.match(r".\r?\n([ \t]+)", record)):
                self._indent = inner[1].removeprefix(self._gap.lstrip("\r\n"))
            yield number, self._spacing.on_one_line(record) if "\n" in record else record

    def _array(self, document: str) -> str:
        self._key = ""
        if document.startswith("["):
            return document
        members = dict(json_text.members(document)) if document.startswith("{") else {}
        arrays = [key for key, text in members.items() if _RECORDS.match(text)]
        if len(arrays) != 1 or '"columns"' in members:
            raise UnreadableFile(
                "the file is a JSON document, not JSON Lines, and does not hold one array of records; "
                + _AS_RECORDS
            )
        (self._key,) = arrays
        if others := [json_text.value(key) for key in members if key != self._key]:
            self.notes.append(f"Only {self._key} is read and released, and not {listed(others)}.")
        return members[self._key]

    def _opening(self, document: str) -> str:
        return document[: document.index('"')] + self._key + self._spacing.colon + "[" if self._key else "["

    def _closing(self, document: str) -> str:
        return document[len(document[:-1].rstrip()) :] if self._key else ""

    def _not_a_record(self, number: int, kind: str) -> UnreadableFile:
        return UnreadableFile(
            f"record {number} of the JSON array is not an {kind} like the first; {_AS_RECORDS}"
        )

    def _laid_out(self, records: Iterator[str]) -> Iterator[str]:
        yield self._before
        before = self._gap
        for record in records:
            if self._indent:
                yield before + self._spacing.indented(record, self._indent, self._gap or self.text.newline)
            else:
                yield before + (record if json_text.is_flat(record) else self._spacing.on_one_line(record))
            before = "," + self._gap if self._gap else self._spacing.comma
        yield self._after


def _check_syntax(text: str) -> None:
    try:
        json.loads(text, object_hook=len)  # the hook keeps the records out of memory
    except json.JSONDecodeError as error:
        raise UnreadableFile(f"line {error.lineno} is not valid JSON at character {error.colno}") from None
    except (ValueError, RecursionError):
        raise UnreadableFile("the JSON is nested too deeply, or holds too long a number") from None
