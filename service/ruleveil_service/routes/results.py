"""What a job leaves for its owner: rules, the report and the edit list."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, StreamingResponse
from sqlalchemy import Row

from ruleveil import html_report
from ruleveil.html_report.verdict import OUTDATED
from ruleveil.operations.registry import SANITIZE
from ruleveil.schemas.report import Edit, Provenance, Report
from ruleveil.schemas.rule import NamedRule, Rule, csv_lines
from ruleveil_service.edit_csv import edit_lines
from ruleveil_service.http.auth import NOT_FOUND, Caller, Reader
from ruleveil_service.http.conditions import prefers
from ruleveil_service.http.errors import ApiError, documented
from ruleveil_service.http.pagination import (
    Page,
    PageQuery,
    all_result_rows,
    reading_bundle,
    result_rows_page,
)
from ruleveil_service.http.streaming import attachment
from ruleveil_service.job_models import ANY_REPORT
from ruleveil_service.products import require_product
from ruleveil_service.provenance import provenance_of
from ruleveil_store import gate, result_rows, rules
from ruleveil_store.errors import ApprovalRequired, BaseDeleted, ReleaseOutdated
from ruleveil_store.events import Action
from ruleveil_store.models import EditRow, Job, Json

router = APIRouter(
    prefix="/v1/jobs/{job_id}",
    tags=["results"],
    responses=NOT_FOUND | documented({409: "The job has not succeeded."}),
)


class RuleQuery(PageQuery, rules.RuleFilter):
    format: Literal["json", "csv"] | None = None
    """`csv`, like `Accept: text/csv`, gives every matching rule in one response."""
    names: bool = False
    """Add the items' names, as the catalogue or a column of descriptions gave them when the job ran."""


class EditQuery(PageQuery):
    format: Literal["json", "csv"] | None = None
    """`csv`, like `Accept: text/csv`, gives every edit in one response, with its text as JSON strings."""


@router.get(
    "/rules", response_model=Page[Rule] | Page[NamedRule], responses={200: {"content": {"text/csv": {}}}}
)
def list_rules(
    request: Request, caller: Reader, job_id: str, query: Annotated[RuleQuery, Query()]
) -> Page[Rule] | Page[NamedRule] | Response:
    """The rules that a job found, filtered and sorted."""
    job = require_product("rules", caller.find(Job, job_id), caller)
    listing = rules.list_rules(caller.store, job.bundle, query)
    convert = _naming(caller, job) if query.names else rules.as_rule
    if _wants("csv", query.format, request):
        _record(request, caller, "rules.downloaded", job_id)
        found = map(convert, all_result_rows(caller.store, listing))
        return _csv_file("rules.csv", csv_lines(found, names=query.names))
    page = result_rows_page(caller.store, listing, query, convert)
    return Page[NamedRule](**dict(page)) if query.names else Page[Rule](**dict(page))


def _naming(caller: Caller, job: Job) -> Callable[[Row[Any]], Rule]:
    with reading_bundle(caller.store, job.bundle) as session:
        names = result_rows.product_names(session, job.bundle)
    return lambda row: NamedRule.of(rules.as_rule(row), names)


@router.get(
    "/report",
    response_model=ANY_REPORT,
    responses={
        200: {"content": {"text/html": {}}},
        **documented({406: "Only `sanitize` has an HTML report."}),
    },
)
def get_report(
    request: Request, caller: Reader, job_id: str, format: Literal["json", "html"] | None = None
) -> Response:
    """The job's findings, by its kind; also for one that failed as `not_hidden`. It names the secrets.

    For a `sanitize` job, `format=html` or `Accept: text/html` gives one printable page.
    """
    with caller.store.reading() as session:
        job = require_product("report", caller.one(session, Job, job_id), caller)
        report = job.report
        has_page = job.kind == SANITIZE.kind
        provenance = provenance_of(session, job) if has_page else None
    if report and provenance:
        report = _as_it_stands(caller, job, report, provenance)
    if format == "html" and not has_page:
        raise ApiError("not_acceptable", f"the report of a {job.kind} job comes only as JSON")
    _record(request, caller, "report.downloaded", job_id)
    if has_page and _wants("html", format, request):
        page = html_report.render(Report.model_validate(report))
        return HTMLResponse(page, headers={"Content-Security-Policy": html_report.CONTENT_SECURITY_POLICY})
    return JSONResponse(report)


@router.get("/edits", response_model=Page[Edit], responses={200: {"content": {"text/csv": {}}}})
def list_edits(
    request: Request, caller: Reader, job_id: str, query: Annotated[EditQuery, Query()]
) -> Page[Edit] | Response:
    """Every edit made, moves included. Whoever has these and the output can restore the original."""
    listing = result_rows.Listing(EditRow, require_product("edits", caller.find(Job, job_id), caller).bundle)
    if _wants("csv", query.format, request):
        _record(request, caller, "edits.downloaded", job_id)
        edits = map(result_rows.as_edit, all_result_rows(caller.store, listing))
        return _csv_file("edits.csv", edit_lines(edits))
    page = result_rows_page(caller.store, listing, query, result_rows.as_edit)
    _record(request, caller, "edits.downloaded", job_id)
    return page


def _as_it_stands(caller: Caller, job: Job, report: Json, provenance: Provenance) -> Json:
    """The report with today's names, and with a warning first if its copy can no longer be sent."""
    try:
        if job.output:
            gate.check(caller.store, job)
    except ApprovalRequired:
        pass
    except (ReleaseOutdated, BaseDeleted):
        provenance = provenance.model_copy(update={"outdated": True})
        report = report | {"headline": f"{OUTDATED.title}. As it was made: {report.get('headline', '')}"}
    return report | {"provenance": provenance.model_dump(mode="json")}


def _csv_file(name: str, lines: Iterator[str]) -> StreamingResponse:
    chunks = iter(lambda: "".join(islice(lines, 1000)), "")
    return StreamingResponse(chunks, headers=attachment(name), media_type="text/csv")


def _wants(text_format: str, named: str | None, request: Request) -> bool:
    return named == text_format if named else prefers(request, f"text/{text_format}")


def _record(request: Request, caller: Caller, action: Action, job_id: str) -> None:
    if request.method != "HEAD":
        with caller.store.writing() as session:
            caller.record(session, action, job_id)
