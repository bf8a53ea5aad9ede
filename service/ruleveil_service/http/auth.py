"""The authenticated caller. Every query is limited to its owner, so another owner's id is not found."""

from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Request, Security
from fastapi.security import HTTPBearer, SecurityScopes
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ruleveil_service.http.errors import ApiError, documented
from ruleveil_store import events
from ruleveil_store.broker import NotifyWorker
from ruleveil_store.logs import log
from ruleveil_store.models import READ, Job, Key, Owned
from ruleveil_store.store import Store

OwnedRow = TypeVar("OwnedRow", bound=Owned)

NOT_FOUND = documented({404: "No such id belongs to this key's owner."})


def not_found(table: type[Owned], wanted: str) -> ApiError:
    return ApiError("not_found", f"there is no {table.__name__.lower()} {wanted[:80]!r}")


@dataclass(frozen=True)
class Caller:
    key: Key
    store: Store
    notify_worker: NotifyWorker

    @property
    def owner_id(self) -> str:
        return self.key.owner_id

    @property
    def actor(self) -> str:
        """Who events name."""
        return self.key.id

    def own(self, table: type[OwnedRow]) -> Select[OwnedRow]:
        rows = select(table).where(table.owner_id == self.owner_id)
        return rows.where(Job.kind != READ) if issubclass(table, Job) else rows

    def one(self, session: Session, table: type[OwnedRow], wanted: str, *, lock: bool = False) -> OwnedRow:
        """With `lock`, nobody else can delete it or build on it until the transaction ends."""
        query = self.own(table).with_for_update(of=table) if lock else self.own(table)
        found = session.scalar(query.where(table.id == wanted)) if wanted.isprintable() else None
        if found is None:
            raise not_found(table, wanted)
        return found

    def find(self, table: type[OwnedRow], wanted: str) -> OwnedRow:
        with self.store.reading() as session:
            return self.one(session, table, wanted)

    def record(self, session: Session, action: events.Action, target: str, detail: str | None = None) -> None:
        events.record(session, self.owner_id, self.actor, action, target, detail)

    def require(self, *scopes: str) -> None:
        if missing := [scope for scope in scopes if scope not in self.key.scopes]:
            raise ApiError("forbidden", f"this needs a key with the scope `{missing[0]}`")

    def may_see(self, job: Job) -> bool:
        """Its spec and its error's detail, which name secrets. Without `read`, only what it wrote itself."""
        is_own_words = job.submitted_by == self.key.id and not (job.policy_id or job.based_on)
        return "read" in self.key.scopes or is_own_words

    def remove(self, table: type[Owned], wanted: str, action: events.Action) -> None:
        with self.store.writing() as session:
            session.delete(self.one(session, table, wanted, lock=True))
            self.record(session, action, wanted)

    def notify_queued(self, job: Job) -> None:
        """Call after the commit. If the notification fails, the job is still accepted."""
        log.info("job_queued", job_id=job.id, kind=job.kind, dataset_id=job.dataset_id)
        self.notify_worker()


# The middleware has already checked the key. This declares it in the OpenAPI document.
_bearer = HTTPBearer(scheme_name="ApiKey", description="A key from `ruleveil keys create`.")


async def _caller(request: Request, needed: SecurityScopes, _: Annotated[object, Depends(_bearer)]) -> Caller:
    caller = Caller(request.state.key, request.app.state.store, request.app.state.notify_worker)
    caller.require(*needed.scopes)
    return caller


Anyone = Annotated[Caller, Security(_caller)]
Reader = Annotated[Caller, Security(_caller, scopes=["read"])]
Writer = Annotated[Caller, Security(_caller, scopes=["write"])]
Editor = Annotated[Caller, Security(_caller, scopes=["read", "write"])]
"""May change what binds a pipeline. A pipeline's own key lacks `read`."""
Sender = Annotated[Caller, Security(_caller, scopes=["read", "write", "download"])]
"""May arrange for releases to leave by themselves."""
Approver = Annotated[Caller, Security(_caller, scopes=["approve"])]
Downloader = Annotated[Caller, Security(_caller, scopes=["download"])]
Deleter = Annotated[Caller, Security(_caller, scopes=["delete"])]
Admin = Annotated[Caller, Security(_caller, scopes=["admin"])]
