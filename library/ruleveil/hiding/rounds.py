"""Hides in a file of one part, until the conditions hold in it, in its views, and with earlier releases."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from ruleveil.catalogue.hider import IN_CELLS, INVENTING
from ruleveil.core.progress import Progress
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.editor import EditedPart, PartEditor
from ruleveil.hiding.pattern_search import PatternSearch
from ruleveil.hiding.presence import check_secrets_are_present
from ruleveil.mining import MinedData
from ruleveil.preparation.job import SmallJob
from ruleveil.preparation.requirements import RequirementsBuilder
from ruleveil.views.requirements import Requirements

_MAX_PASSES = 30


@dataclass(frozen=True, eq=False)
class Hidden:
    """What the hider was held to in the end, and what it has to say."""

    rules: tuple[SensitiveRule, ...]
    """The job's sensitive rules, and any that editing created and a pattern matches."""
    requirements: Requirements
    """For those rules."""
    mined: MinedData
    """Of the edited data."""
    is_borrowed: bool
    """Whether it repeats the edits of another recipient."""
    notes: tuple[str, ...]
    details: dict[str, JsonValue]


def hide(job: SmallJob, driver: Driver, progress: Progress, *, may_borrow: bool) -> tuple[Hidden, EditedPart]:
    """Hiding in one place can expose a rule in another, so this goes round until nothing more is needed."""
    check_edit_kinds(job.dataset, job.survey.kept, driver)
    builder, patterns = RequirementsBuilder(job), PatternSearch(job)
    editor = PartEditor(job.part, driver, progress, may_borrow=may_borrow, mined=job.mined)
    requirements = builder.build(job.rules)
    if patterns.search_views(editor.merged_rows, editor.data, requirements):
        requirements = builder.build(list(patterns.rules), patterns.view_rules)
    check_secrets_are_present(job, requirements, patterns)
    searched: Transactions | None = None
    for _ in range(_MAX_PASSES):
        editor.run_hider(requirements)
        if editor.data is searched:
            break
        searched, merged = editor.data, editor.merged_rows
        found = patterns.search_file(editor.mined, merged.transactions)
        if editor.data is not editor.start.data:
            found |= patterns.search_views(merged, editor.data, requirements)
        if not found:
            break
        requirements = builder.build(list(patterns.rules), patterns.view_rules)
    if not editor.data.n:
        raise InvalidSpec("hiding these rules would leave no transaction to release")
    edited = editor.result()
    notes = tuple(dict.fromkeys([*edited.notes, *patterns.notes]))
    is_borrowed = edited.borrowed_from is not None
    return Hidden(
        tuple(patterns.rules), requirements, editor.mined, is_borrowed, notes, edited.details
    ), edited


def check_edit_kinds(dataset: Dataset, kept: Sequence[str], driver: Driver) -> None:
    """Refuse edits that this file cannot hold."""
    kinds, is_table = driver.edit_kinds, dataset.summary.layout == "table"
    if kinds & IN_CELLS and not is_table:
        raise InvalidSpec("the edits `blank` and `replace` need the table layout")
    if is_table and kinds & {"add", "rebuild"}:
        raise InvalidSpec(
            f"{driver.hider.id} would add items, but a row of a table holds one value for each column"
        )
    dataset.check_writable(kept, adds=bool(kinds & INVENTING), unknowns="unknown" in kinds)
