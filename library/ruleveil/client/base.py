"""What all the client's methods rest on: requests, pages and paths."""

import os
from collections.abc import Iterator, Mapping
from typing import Any, Protocol, Self
from urllib.parse import quote

import httpx2
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from ruleveil.client.connection import Connection, M, parse
from ruleveil.client.resources import Caller, Page

Spec = BaseModel | Mapping[str, Any] | None

LONG_POLL = 30

_COLLECTIONS = {
    "ds": "datasets",
    "dir": "folders",
    "cat": "catalogues",
    "pol": "policies",
    "rcp": "recipients",
    "link": "links",
    "feed": "feeds",
}


class Identified(Protocol):
    @property
    def id(self) -> str: ...


class BaseClient:
    def __init__(
        self,
        url: str,
        key: str | None = None,
        *,
        patience: float = 60,
        transport: httpx2.BaseTransport | None = None,
    ) -> None:
        key = os.environ.get("RULEVEIL_API_KEY", "") if key is None else key
        self._connection = Connection(url, key.strip(), patience, transport)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.http.close()

    def scopes(self) -> list[str]:
        """What this key may do."""
        return self._get("/v1/me", Caller).scopes

    def delete(self, resource: Identified | str) -> None:
        """Erase a job, policy, catalogue, feed or folder; a dataset or recipient with its jobs; or a link.

        If its files are still there when `patience` ends, this raises `Outage` as `erasure_pending`.
        """
        self._connection.send("DELETE", path_of(resource))

    def entries(self, path: str, model: type[M], /, **query: Any) -> Iterator[M]:
        """Every entry of any list of the API, fetched a page at a time."""
        query = {"limit": 1000} | query
        while True:
            page = self._get(path, Page[model], **query)  # type: ignore[valid-type]
            yield from page.data
            if not page.next_cursor:
                return
            query["cursor"] = page.next_cursor

    def request(self, method: str, path: str, /, json: Any = None, **query: Any) -> Any:
        """Any other call, with the same retries and errors. Gives the JSON answer, if there is one."""
        response = self._connection.send(method, path, json=json, params=query or None)
        return response.json() if response.content else None

    def _get(self, path: str, model: type[M], /, **query: Any) -> M:
        return parse(self._connection.send("GET", path, params=query), model)

    def _send(self, method: str, path: str, model: type[M], /, **body: Any) -> M:
        return parse(self._connection.send(method, path, json=body or None), model)


def as_fields(spec: Spec, *, exclude_defaults: bool = False) -> dict[str, Any]:
    if isinstance(spec, BaseModel):
        return spec.model_dump(mode="json", exclude_unset=True, exclude_defaults=exclude_defaults)
    return to_jsonable_python(dict(spec or {}))


def id_of(resource: Identified | str) -> str:
    return resource if isinstance(resource, str) else resource.id


def path_of(resource: Identified | str, collection: str | None = None) -> str:
    name = id_of(resource)
    return f"/v1/{collection or _COLLECTIONS.get(name.partition('_')[0], 'jobs')}/{quote(name, safe='')}"
