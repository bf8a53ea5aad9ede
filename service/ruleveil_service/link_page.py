"""What a recipient's browser shows in place of a link's file. It says nothing of the owner or the product."""

from http import HTTPStatus

from fastapi import Response
from fastapi.responses import HTMLResponse

_GONE = "This address no longer works", "It has expired or been revoked. Ask whoever sent it for another."
_LATER = "The file cannot be fetched just now", "Try again in a few minutes. The address may still be good."
_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<body style="font: 1rem/1.5 system-ui, sans-serif; margin: 15vh auto; max-width: 32rem; padding: 0 1rem">
<h1 style="font-size: 1.5rem">{0}</h1>
<p>{1}</p>
</html>
"""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def refusal_page(refusal: Response) -> Response:
    """With the status and the headers of the problem that a program would get."""
    if refusal.status_code == HTTPStatus.NOT_MODIFIED:
        return refusal
    is_gone = refusal.status_code in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
    kept = {
        name: refusal.headers[name] for name in ("Retry-After", "Content-Range") if name in refusal.headers
    }
    page = _PAGE.format(*_GONE if is_gone else _LATER)
    return HTMLResponse(page, refusal.status_code, kept | {"Content-Security-Policy": _POLICY})
