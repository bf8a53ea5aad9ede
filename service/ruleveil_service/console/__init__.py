"""The web console: static files that use the public API. They hold no data, so they need no key."""

import json
from pathlib import Path

from fastapi import FastAPI, Response

from ruleveil.html_report import STYLE_SOURCE, STYLESHEET
from ruleveil.html_report.plain_words import REWORDINGS
from ruleveil_service.http.errors import ApiError

_FOLDER = Path(__file__).with_name("static")
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    f"style-src 'self' {STYLE_SOURCE}",  # The result screen parses the HTML report, which has its own styles.
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types report",
)
_HEADERS = {"Content-Security-Policy": "; ".join(_POLICY), "Referrer-Policy": "no-referrer"}


def install(app: FastAPI) -> None:
    """Serve the console at `/`, and its files under `/console/`."""
    paths = (path for suffix in _MEDIA_TYPES for path in _FOLDER.rglob(f"*{suffix}"))
    files = {path.relative_to(_FOLDER).as_posix(): path.read_bytes() for path in paths}
    files["report.css"] = STYLESHEET.encode()
    files["rewordings.js"] = f"export default {json.dumps(REWORDINGS)};".encode()

    @app.get("/console/{name:path}", include_in_schema=False)
    async def console_file(name: str) -> Response:
        if name not in files:
            raise ApiError("not_found", "the console has no such file")
        return Response(files[name], headers=_HEADERS, media_type=_MEDIA_TYPES[Path(name).suffix])

    @app.get("/", include_in_schema=False)
    async def console() -> Response:
        return await console_file("index.html")
