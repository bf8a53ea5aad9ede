"""Hides until the conditions hold in the file, in its views, and with earlier releases."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from ruleveil.catalogue.hider import IN_CELLS, INVENTING
from ruleveil.core.progress import Progress
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.editor import Editor
from ruleveil.hiding.pattern_search import PatternSearch
from ruleveil.hiding.presence import check_secrets_are_present
from ruleveil.mining import MinedData
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.requirements import RequirementsBuilder
from ruleveil.views.requirements import Requirements

_MAX_PASSES = 30


@dataclass(frozen=True, eq=False)
class Hidden:
    """A hider's best attempt, what it was held to in the end, and what it has to say."""

    edits: Edits
    data: Transactions
    """After the edits, with the original's item ids and row numbers."""
    classes: RowClasses
    mined: MinedData
    """Of the edited data."""
    rules: tuple[SensitiveRule, ...]
    """The job's sensitive rules, and any that editing created and a pattern matches."""
    requirements: Requirements
    """For those rules."""
    is_borrowed: bool
    """Whether it repeats the edits of another recipient."""
    notes: tuple[str, ...]
    details: dict[str, JsonValue]


def hide(job: PreparedJob, driver: Driver, progress: Progress, *, may_borrow: bool) -> Hidden:
    """Hiding in one place can expose a rule in another, so this goes round until nothing more is needed."""
    check_edit_kinds(job.dataset, job.columns.kept.names, driver)
    builder, patterns = RequirementsBuilder(job), PatternSearch(job)
    editor = Editor(job, driver, progress, may_borrow=may_borrow)
    requirements = builder.build(job.rules)
    if patterns.search_views(editor.version.rows_for, editor.version.data, requirements):
        requirements = builder.build(list(patterns.rules), patterns.view_rules)
    check_secrets_are_present(job, requirements, patterns)
    version = None
    for _ in range(_MAX_PASSES):
        editor.run_hider(requirements)
        if editor.version is version:
            break
        version = editor.version
        found = patterns.search_file(version.mined, version.rows_for)
        if version.data is not version.start.data:
            found |= patterns.search_views(version.rows_for, version.data, requirements)
        if not found:
            break
        requirements = builder.build(list(patterns.rules), patterns.view_rules)
    version = editor.version
    if not version.data.n:
        raise InvalidSpec("hiding these rules would leave no transaction to release")
    return Hidden(
        edits=editor.edits,
        data=version.data,
        classes=version.classes,
        mined=version.mined,
        rules=tuple(patterns.rules),
        requirements=requirements,
        is_borrowed=version.start.borrowed_from is not None,
        notes=tuple(dict.fromkeys([*editor.notes, *patterns.notes])),
        details=editor.details,
    )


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
