"""What JSON bodies must meet besides their models."""

import json
import re
from collections import Counter
from typing import Annotated, Any

from fastapi import Request
from pydantic import StringConstraints

from ruleveil.errors import InvalidSpec
from ruleveil_service.http.errors import ApiError

_JSON = re.compile(r"application/([\w.-]+\+)?json *(;|$)", re.IGNORECASE)

Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^[^\x00-\x1f]*$")]


async def json_body(request: Request) -> str:
    """The body in a standard spelling, or nothing for an upload. Refuses what the parser lets through."""
    if not request.scope["route"].body_field or not await request.body():
        return ""
    if not _JSON.match(request.headers.get("Content-Type", "")):
        raise ApiError("bad_request", "send the body as JSON, with `Content-Type: application/json`")
    body = json.loads(await request.body(), object_pairs_hook=_without_repeats)
    try:
        return json.dumps(body, sort_keys=True, ensure_ascii=False, allow_nan=False).encode().decode()
    except UnicodeError:
        raise InvalidSpec("a string holds half of a surrogate pair, which is not Unicode text") from None
    except ValueError:
        raise InvalidSpec("a number is infinite or NaN") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two `sensitive` lists the parser would keep the last, and the first would go unhidden."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise InvalidSpec(f"{name!r} is given twice in one object")
    return fields
