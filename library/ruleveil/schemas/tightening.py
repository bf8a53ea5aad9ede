"""A job may tighten its policy and never loosen it. This says which is which."""

from collections.abc import Iterator

from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.schemas.views import as_tests


def loosenings(policy: SanitizeSpec, job: SanitizeSpec) -> Iterator[str]:
    """`job` has been merged over `policy`."""
    if policy.unlinks and not job.unlinks:
        yield "the secrecy must stay `unlinked`, which needs a margin above 0 and a hider that can unlink"
    if policy.has_thresholds and not _has_no_higher_support(policy, job):
        name = "min_count" if policy.min_count else "min_support"
        yield f"{name} may only go down from {getattr(policy, name):g}"
    for name in ("min_confidence", "max_edits", "max_item_loss"):
        bound, asked = getattr(policy, name), getattr(job, name)
        if bound is not None and (asked is None or asked > bound):
            yield f"{name} may only go down from {bound:g}"
    # With a smaller budget, a pattern could be left unchecked in a view.
    for name in ("margin", "max_itemsets", "max_rules"):
        if getattr(job, name) < getattr(policy, name):
            yield f"{name} may only go up from {getattr(policy, name):g}"
    if policy.keep_columns != "all" and not (
        job.keep_columns != "all" and {*job.keep_columns} <= {*policy.keep_columns}
    ):
        yield "keep_columns may only lose columns"
    if not {*job.accept_exposure} <= {*policy.accept_exposure}:
        yield "accept_exposure may only lose columns"
    if any(view not in job.views for view in policy.views):
        yield "views must hold all the policy's views"
    if any(as_tests(job.rows).get(name) != test for name, test in as_tests(policy.rows).items()):
        yield "rows must hold all the policy's tests, and may add some on other columns"
    if job.totals_by != policy.totals_by:
        yield "totals_by may not change: more totals show more, and fewer leave the figures wrong"
    if policy.seed is not None and job.seed != policy.seed:
        yield "seed may not change"
    allowed = policy.edit_kinds | ({"move"} if job.unlinks else set())
    if not policy.edit_kinds & {"move"} <= job.edit_kinds <= allowed:
        yield f"the edits must be of the policy's kinds: {', '.join(sorted(policy.edit_kinds))}"


def _has_no_higher_support(policy: SanitizeSpec, job: SanitizeSpec) -> bool:
    """A share cannot stand for a count: in a slice, or merged with other months, one of them is higher."""
    if not job.has_thresholds or job.thresholds.absolute != policy.thresholds.absolute:
        return False
    return job.thresholds.support <= policy.thresholds.support
