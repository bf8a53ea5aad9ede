"""A job's products: its rules, output, report and edits."""

from ruleveil_service.access import check_may_take_output
from ruleveil_service.http.auth import Caller
from ruleveil_service.http.errors import ApiError, Problem
from ruleveil_store.models import ACTIVE, Job


def require_product(product: str, job: Job, caller: Caller) -> Job:
    """The job, if it has this product. Otherwise the error says why not."""
    if product in job.products:
        return job
    if job.status in ACTIVE:
        raise ApiError("not_ready", f"the job is {job.status}: GET /v1/jobs/{job.id}?wait=30")
    if job.status == "cancelled":
        raise ApiError("job_cancelled", f"the job was cancelled, so it has no {product}")
    if error := shown_error(job, caller):
        cause = f"{error.code}: {error.detail}"
        raise ApiError("job_failed", f"the job has no {product}, as it failed with {cause}")
    raise ApiError("not_found", f"a {job.kind} job has no {product}")


def output_for(caller: Caller, job_id: str) -> Job:
    """The job, if it has an output that this key may take. The gate has yet to judge it."""
    with caller.store.reading() as session:
        job = require_product("output", caller.one(session, Job, job_id), caller)
        check_may_take_output(session, caller, job)
    return job


def shown_error(job: Job, caller: Caller) -> Problem | None:
    if job.error is None:
        return None
    withheld = "the detail may name a secret, so only a key with the scope `read` can see it"
    return Problem.of(job.error["code"], job.error["detail"] if caller.may_see(job) else withheld)
