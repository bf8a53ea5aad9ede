"""Hides in a large file. Each part first unlinks by itself; then the sums say what is still to be done."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ruleveil.core.conditions import (
    BelowThresholds,
    HidingCondition,
    RuleCondition,
    UnlinkedProduct,
    UnlinkedRule,
)
from ruleveil.core.parts import KnownAnswers, StoredPart, settled
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.errors import InvalidSpec
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.pattern_search import PatternSearch
from ruleveil.hiding.presence import check_secrets_are_present
from ruleveil.hiding.rounds import Hidden, check_edit_kinds
from ruleveil.hiding.unlinking.aims import NOTICEABLE, chance_link
from ruleveil.in_parts.allotting import Surplus, allot, parts_to_deal, slack, surpluses, without_overlap
from ruleveil.in_parts.editing import Edited, EditTask, Round, edit_part
from ruleveil.in_parts.job import LargeJob
from ruleveil.in_parts.standings import Neighbours, standings
from ruleveil.in_parts.tracking import Tracking
from ruleveil.mining import MinedData
from ruleveil.preparation.part import Plan, fields_of
from ruleveil.preparation.requirements import RequirementsBuilder
from ruleveil.verification.verdict import Breach, JudgedFile, judge
from ruleveil.views.requirements import Requirement, Requirements, Scope

_MAX_ROUNDS = 40
_MAX_MENDS = 8
_PATIENCE = 4
"""Rounds in a row that may bring the whole no nearer to passing."""


class PartsHider:
    def __init__(self, job: LargeJob, driver: Driver, *, may_borrow: bool) -> None:
        check_edit_kinds(job.dataset.scan.head, job.survey.kept, driver)
        self._job, self._runner, self._driver, self._may_borrow = job, job.runner, driver, may_borrow
        self._builder, self._patterns = RequirementsBuilder(job), PatternSearch(job)
        self.requirements = self._builder.build(job.rules)
        check_secrets_are_present(job, self.requirements, self._patterns)
        is_searching = "move" in driver.edit_kinds and (job.rules or job.secrets.rules)
        self._tracking = Tracking.of(job, job.original) if is_searching else None
        self._known: KnownAnswers = {}
        self._round, self._fewest, self._fruitless = 0, np.inf, 0
        self.edited: dict[int, Edited] = {}
        self._mined: MinedData | None = None

    @property
    def parts(self) -> list[StoredPart]:
        return [self.edited[number].stored for number in range(len(self.edited))]

    @property
    def hidden(self) -> Hidden:
        notes = (note for part in self.edited.values() for note in part.notes)
        return Hidden(
            rules=tuple(self._patterns.rules),
            requirements=self.requirements,
            mined=self.mined,
            is_borrowed=any(part.is_borrowed for part in self.edited.values()),
            notes=tuple(dict.fromkeys(notes)),
            details={"parts": len(self.edited), "rounds": self._round},
        )

    @property
    def mined(self) -> MinedData:
        self._mined = self._mined or MinedData(self._job.version(self.parts), self._job.counted)
        return self._mined

    def begin(self) -> None:
        """Slices are left to the sums, as a part has too few rows of one to tell a link from chance."""
        job, own = self._job, list[Requirement]()
        for requirement in self.requirements.each:
            spec = requirement.view.spec
            is_whole = spec is None or (job.together in spec.group_by and not spec.slice_by)
            links = tuple(each for each in requirement.conditions if not isinstance(each, BelowThresholds))
            if not own or (is_whole and links and not requirement.scope.with_earlier):
                own.append(replace(requirement, conditions=links))
        requirements = replace(self.requirements, each=tuple(own), checks=())
        weights = {number: part.n for number, part in enumerate(job.original.parts)}
        self._edit(dict.fromkeys(weights, requirements), weights, {}, self._driver)
        # The aim is chance, so a link that is only just within the bound is lowered too.
        self._correct_once(_with_bound(self._measurable(), NOTICEABLE))
        self._fewest = np.inf

    def settle(self) -> None:
        """Until the edited parts meet every condition that is cheap to measure, or no round helps."""
        while True:
            while self._correct_once(self._measurable()):
                pass
            if not self.mined.data.n:
                raise InvalidSpec("hiding these rules would leave no transaction to release")
            if self._round >= _MAX_ROUNDS or not self._patterns.search_file(
                self.mined, self._job.with_earlier(self.parts)
            ):
                return
            self.requirements = self._builder.build(list(self._patterns.rules))
            self._fewest, self._fruitless = np.inf, 0

    def mend(self) -> None:
        """Parts that are edited side by side must guess at each other's edits. One at a time, they know."""
        job, rules = self._job, list(self._patterns.rules)
        if not self._tracking or self._fruitless > _PATIENCE or job.repeats_only:
            return
        self._tracking, damages = Tracking.of(job, job.version(self.parts)), list[int]()
        driver = _only_moving(self._driver)
        for number in sorted(self.edited, key=lambda number: -self.edited[number].own_edits)[:_MAX_MENDS]:
            damage = self._tracking.damage(job, rules) if self._tracking else 0
            if not damage or damages.count(damage) >= _PATIENCE:
                break
            damages.append(damage)
            self._edit({number: self._as_requirements({})}, {number: 1}, {}, driver, must_mend=True)
        self._fewest = np.inf

    def correct(self, breaches: Iterable[Breach], file: JudgedFile, requirements: Requirements) -> bool:
        """One round of edits against what was found in a version of the file. False if none can help."""
        if not (breaches := [each for each in breaches if each.stops_release and not each.stand_ins]):
            return False
        files = [file.parts(breach.requirement) for breach in breaches]
        found, due = settled(partial(self._needs, breaches, file, requirements), *files)
        left = sum(each.meetings for each in found) + sum(len(breach.slices) for breach in breaches)
        self._fruitless = 0 if left < self._fewest else self._fruitless + 1
        self._fewest = min(left, self._fewest)
        if self._fruitless > _PATIENCE or self._round >= _MAX_ROUNDS:
            return False
        conditions, neighbours = self._allot(without_overlap(found), due)
        numbers = sorted({*conditions, *due})
        own = {number: self._as_requirements(conditions.get(number, {})) for number in numbers}
        is_hopeful = (
            "move" in self._driver.edit_kinds and self._fruitless < 2
        )  # Another part may have a move.
        driver = _only_moving(self._driver) if is_hopeful else self._driver
        self._edit(own, dict.fromkeys(numbers, 1), due, driver, neighbours)
        return bool(numbers)

    def _measurable(self) -> Requirements:
        """Groups that cross parts take long to gather and mostly pass, unless they span releases."""
        job = self._job
        each = (r for r in self.requirements.each if r.scope.with_earlier or not job.crosses_parts(r))
        return replace(self.requirements, each=tuple(each), checks=())

    def _correct_once(self, requirements: Requirements) -> bool:
        file = self._job.judged(self.parts, requirements, self._known)
        return self.correct(judge(file, (), requirements, self._job.counted).breaches, file, requirements)

    def _needs(
        self, breaches: Sequence[Breach], file: JudgedFile, requirements: Requirements
    ) -> tuple[list[Surplus], dict[int, set[str]]]:
        """The meetings to take away, and by part the products to deal again."""
        job, found, due = self._job, list[Surplus](), defaultdict(set)
        editable = [number for number in self.edited if not job.repeats_only]
        for breach in breaches:
            view, condition = file.seen_by(breach.requirement, requirements, job.counted), breach.condition
            if isinstance(condition, RuleCondition):
                draw = chance_link(job.entropy, job.release, job.data.n, condition.rule.undirected)
                found += surpluses(breach, view, draw)
            elif isinstance(condition, UnlinkedProduct):
                crosses = job.crosses_parts(breach.requirement) or breach.requirement.scope.with_earlier
                for number in editable if crosses else parts_to_deal(condition, view, breach.slices):
                    due[number].add(condition.product)
        return found, due

    def _allot(
        self, found: Sequence[Surplus], first: Iterable[int]
    ) -> tuple[dict[int, dict[Requirement, list[HidingCondition]]], str | None]:
        """By part, ceilings on its counts; and the file of the rows that its groups have elsewhere."""
        job, count = self._job, len(self.edited)
        conditions: dict[int, dict[Requirement, list[HidingCondition]]] = defaultdict(
            lambda: defaultdict(list)
        )
        if not found:
            return conditions, None
        seen = {(each.requirement, each.slice): self._in_a_part(each) for each in found}
        places = [(seen[each.requirement, each.slice], each.rule) for each in found]
        neighbours = None
        if crossing := [place for place in places if place[0].scope.with_earlier]:
            neighbours = f"neighbours{self._runner.new_name()}"
            self._runner.files.store(neighbours, Neighbours.of(job.with_earlier(self.parts), crossing))
        tasks = [(number, part.name) for number, part in enumerate(self.parts)]
        figures = np.array(list(self._runner.map(partial(standings, places, job.release, neighbours), tasks)))
        # Few parts are edited, and not the same ones again if they did not help.
        order = list(dict.fromkeys([*first, *((number + self._round) % count for number in range(count))]))
        taken = allot(found, figures[:, :, 2].T, order)
        for place, number in np.argwhere(taken).tolist():
            own, antecedent, _ = figures[number, place].tolist()
            ceiling = found[place].ceiling(own - int(taken[place, number]), antecedent)
            conditions[number][places[place][0]].append(ceiling)
        return conditions, neighbours

    def _in_a_part(self, surplus: Surplus) -> Requirement:
        requirement = surplus.requirement
        view = requirement.view
        return Requirement(
            name=requirement.name,
            view=replace(view, declared=True),
            scope=Scope(self._job.crosses_parts(requirement), requirement.scope.since),
            conditions=(),
            only_slice=surplus.slice if view.spec and view.spec.slice_by else None,
        )

    def _as_requirements(self, conditions: dict[Requirement, list[HidingCondition]]) -> Requirements:
        def is_plain(requirement: Requirement) -> bool:
            return requirement.view.is_plain and not requirement.scope.since

        own = tuple(
            each for requirement in conditions if is_plain(requirement) for each in conditions[requirement]
        )
        views = (
            replace(each, conditions=tuple(conditions[each])) for each in conditions if not is_plain(each)
        )
        return replace(
            self.requirements, each=(replace(self.requirements.each[0], conditions=own), *views), checks=()
        )

    def _edit(
        self,
        requirements: dict[int, Requirements],
        weights: dict[int, int],
        due: dict[int, set[str]],
        driver: Driver,
        neighbours: str | None = None,
        must_mend: bool = False,
    ) -> None:
        job, edited = self._job, self.edited
        round_ = Round(
            source=job.source,
            plan=Plan(**fields_of(job, Plan)),
            n=job.data.n,
            driver=driver,
            may_borrow=self._may_borrow,
            number=self._round,
            name=self._runner.new_name(),
            tracked=self._tracking.file if self._tracking else None,
            counts=self._tracking.now if self._tracking else None,
            neighbours=neighbours,
            must_mend=must_mend,
            slack=self._slack() if edited and job.spec.unlinks else {},
        )
        used, tasks = sum(part.own_edits for part in edited.values()), []
        for number, own in requirements.items():
            previous, share, most = (
                edited.get(number),
                weights[number] / sum(weights.values()),
                job.spec.max_edits,
            )
            if most is not None:
                most = (previous.own_edits if previous else 0) + int((most - used) * share)
            tasks.append(EditTask(number, previous, own, share, most, frozenset(due.get(number, ()))))
        for task, (part, change) in zip(
            tasks, self._runner.map(partial(edit_part, round_), tasks), strict=True
        ):
            if task.previous is None or part.stored.name != task.previous.stored.name:
                self._mined = None
                self._forget(task.previous)
            edited[task.number] = part
            self._tracking = self._tracking and replace(self._tracking, now=self._tracking.now + change)
        self._round += 1

    def _slack(self) -> dict[SensitiveRule, int]:
        """For each rule that must not meet more often, by how much it still may."""
        job, file = self._job, self._job.version(self.parts, self._known)
        below = [each for each in self.requirements.each[0].conditions if isinstance(each, BelowThresholds)]
        found = settled(lambda: {each.rule: slack(each, file) for each in below}, file)
        return found | dict.fromkeys(job.secrets.rules, 0)

    def _forget(self, version: Edited | None) -> None:
        if version:
            self._known.pop(version.stored.name, None)
            self._runner.files.discard(version.stored.name)


def _only_moving(driver: Driver) -> Driver:
    return replace(driver, options=driver.options.model_copy(update={"edits": ["move"]}))


def _with_bound(requirements: Requirements, bound: float) -> Requirements:
    """In the views that hold all the new rows."""

    def tightened(requirement: Requirement) -> Requirement:
        spec = requirement.view.spec
        if requirement.scope.with_earlier or (spec and spec.slice_by):
            return requirement
        each = (replace(c, bound=bound) if isinstance(c, UnlinkedRule) else c for c in requirement.conditions)
        return replace(requirement, conditions=tuple(each))

    return replace(requirements, each=tuple(map(tightened, requirements.each)))
