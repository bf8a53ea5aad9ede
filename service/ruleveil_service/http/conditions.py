"""Conditional requests and the choice of a media type, as RFC 9110 describes them."""

import hashlib
import re
from collections.abc import Iterator

from fastapi import Request, Response
from starlette.exceptions import HTTPException

from ruleveil.core.model import Model
from ruleveil_service.http.errors import ApiError, documented

PRECONDITIONS = documented({412: "`If-Match` or `If-None-Match` does not hold."})
UNCHANGED = PRECONDITIONS | {304: {"description": "It matches `If-None-Match`."}}

_TAG = re.compile(r'(W/)?"([^"]*)"')
_WEIGHT = re.compile(r";\s*q=([01](?:\.[0-9]*)?)")


def check_preconditions(request: Request, tag: str | None) -> None:
    """`tag` is the resource's entity tag without its quotes, or None if there is no such resource."""
    wanted, unwanted = (",".join(request.headers.getlist(name)) for name in ("If-Match", "If-None-Match"))
    if wanted and not _matches(wanted, tag, weakly=False):
        raise ApiError("precondition_failed", "it is not the version that `If-Match` names; fetch it again")
    if _matches(unwanted, tag, weakly=True):
        if request.method in ("GET", "HEAD"):
            raise HTTPException(304, headers={"ETag": f'"{tag}"'})
        raise ApiError("precondition_failed", "it exists already, and matches `If-None-Match`")


def _matches(header: str, tag: str | None, *, weakly: bool) -> bool:
    named = {text for weak, text in _TAG.findall(header) if weakly or not weak}
    return tag is not None and (header.strip() == "*" or tag in named)


def tag_of(resource: Model) -> str:
    return hashlib.sha256(resource.model_dump_json().encode()).hexdigest()


def set_tag(response: Response, resource: Model) -> None:
    response.headers["ETag"] = f'"{tag_of(resource)}"'


def prefers(request: Request, media_type: str) -> bool:
    """Whether `Accept` puts it before JSON. Of equal weights, it wins only if it is named."""
    (weight, is_named), (usual, _) = (_weight(request, each) for each in (media_type, "application/json"))
    return weight > usual or (is_named and weight == usual > 0)


def _weight(request: Request, media_type: str) -> tuple[float, bool]:
    """That of the narrowest range which covers the type, and whether that range is the type itself."""
    weights = dict(_ranges(request))
    covering = media_type, f"{media_type.partition('/')[0]}/*", "*/*"
    return next((weights[each] for each in covering if each in weights), 0), media_type in weights


def _ranges(request: Request) -> Iterator[tuple[str, float]]:
    for entry in ",".join(request.headers.getlist("Accept")).lower().split(","):
        weight = _WEIGHT.search(entry)
        yield entry.partition(";")[0].strip(), float(weight[1]) if weight else 1
