"""The step that edits one part."""

from dataclasses import dataclass, replace

from ruleveil._utils.arrays import Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.core.parts import StoredPart, store_part
from ruleveil.core.progress import silent
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.steps import PartFiles
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.editor import Brief, EditedPart, PartEditor
from ruleveil.hiding.problem import WholeCounts
from ruleveil.in_parts.allotting import count_ceiling
from ruleveil.in_parts.reading import no_transactions
from ruleveil.in_parts.source import Source, load_part
from ruleveil.mining.recount import count_in
from ruleveil.preparation.part import Plan, PreparedPart
from ruleveil.releases.matching import hashes
from ruleveil.views.requirements import Requirements


@dataclass(frozen=True, eq=False)
class Round:
    """What all the parts that are edited side by side are told."""

    source: Source
    plan: Plan
    n: int
    """Of the whole file."""
    driver: Driver
    may_borrow: bool
    number: int
    name: str
    tracked: str | None
    """The file of the whole's itemsets, and whether they are of every length."""
    counts: Ints | None
    """Of those, as the round begins."""
    slack: dict[SensitiveRule, int]
    neighbours: str | None = None
    must_mend: bool = False


@dataclass(frozen=True, eq=False)
class Edited:
    """What the job keeps of a part that has been edited."""

    stored: StoredPart
    record: str
    """The file of its `EditedPart`, which lacks the rows."""
    own_edits: int
    is_borrowed: bool
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class EditTask:
    number: int
    previous: Edited | None
    requirements: Requirements
    share: float
    max_edits: int | None
    due_products: frozenset[str] = frozenset()


def edit_part(round_: Round, files: PartFiles, task: EditTask) -> tuple[Edited, Ints | int]:
    """Also how the tracked counts have changed."""
    part, previous = (
        _own_terms(load_part(files, round_.source, round_.plan, task.number), round_, task),
        task.previous,
    )
    data = files.load(previous.record).edits.apply(part.data) if previous else None
    whole = _whole_counts(files, round_, task, part.data if data is None else data)
    neighbours = files.load(round_.neighbours).of_part(task.number, part.rows) if round_.neighbours else None
    brief = Brief(round_.number, task.due_products, whole, neighbours, round_.must_mend)
    editor = PartEditor(part, round_.driver, silent, may_borrow=round_.may_borrow, brief=brief)
    if data is not None:
        editor.accept(data)
    editor.run_hider(task.requirements if data is None else _holding_gains(task, round_, data))
    if previous and editor.data is data:
        return replace(previous, notes=editor.result().notes), 0
    edited, name = editor.result(), round_.source.file(f"edited{round_.name}.", task.number)
    files.store(f"{name}.record", replace(edited, rows=FileRows(no_transactions(()))))
    version = Edited(
        stored=store_part(files, name, edited.rows),
        record=f"{name}.record",
        own_edits=editor.own_edits,
        is_borrowed=edited.borrowed_from is not None,
        notes=edited.notes,
    )
    return version, count_in(editor.data, whole.itemsets) - whole.here if whole else 0


def load_edited(files: PartFiles, edited: Edited) -> EditedPart:
    return replace(files.load(edited.record), rows=files.load(edited.stored.name))


def _own_terms(part: PreparedPart, round_: Round, task: EditTask) -> PreparedPart:
    """The part draws its own random numbers, and has its share of the support and of `max_edits`."""
    support = {"min_support": min(1.0, float(part.thresholds.least(round_.n) / round_.n)), "min_count": None}
    own_bits = int(hashes([f"{part.entropy} {task.number}"])[0]) % 2**53
    return replace(
        part,
        entropy=part.entropy - part.entropy % 2**53 + own_bits,
        counted=part.counted.model_copy(update=support),
        spec=part.spec.model_copy(update={"max_edits": task.max_edits}),
    )


def _whole_counts(files: PartFiles, round_: Round, task: EditTask, data: Transactions) -> WholeCounts | None:
    if round_.tracked is None or round_.counts is None:
        return None
    itemsets, is_complete = files.load(round_.tracked)
    return WholeCounts(
        itemsets=itemsets,
        thresholds=round_.plan.thresholds,
        n=round_.n,
        now=round_.counts,
        here=count_in(data, itemsets),
        share=task.share,
        is_complete=is_complete,
    )


def _holding_gains(task: EditTask, round_: Round, data: Transactions) -> Requirements:
    """No line may go where it would undo what earlier rounds have achieved."""
    plain, *others = task.requirements.each
    lowered = {frozenset(condition.items) for condition in plain.conditions}
    held = (
        count_ceiling(rule, data.count_named(rule.items) + int(room * task.share))
        for rule, room in round_.slack.items()
        if frozenset(rule.items) not in lowered and task.due_products.isdisjoint(rule.items)
    )
    plain = replace(plain, conditions=(*plain.conditions, *dict.fromkeys(held)))
    return replace(task.requirements, each=(plain, *others))
