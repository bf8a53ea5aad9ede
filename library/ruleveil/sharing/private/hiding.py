"""Hiding on tokens. The service only proposes edits: the owner's machine writes and verifies the file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from ruleveil._utils.atomic_files import check_target
from ruleveil.catalogue.hider import INVENTING, Options
from ruleveil.client import Client
from ruleveil.core.progress import Progress, Stopwatch, silent
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import exact
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec, NotHidden
from ruleveil.formats import Dataset
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.limits import MaxEdits
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.operations.result import Result
from ruleveil.operations.sanitize import make_release
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.job_input import job_input
from ruleveil.preparation.preparing import prepare
from ruleveil.schemas.report import Edit
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.sharing.private.disguise import Disguise, WrongAnswer, uploaded

_NEEDS_COLUMNS = {"blank", "replace", "unknown"}
_NOTHING_SENT = "The edits were chosen on this machine, and nothing was sent to the service."


def sanitize_privately(
    dataset: Dataset, spec: SanitizeSpec, client: Client, output: Path, progress: Progress = silent
) -> Result:
    """As `ruleveil.sanitize`, with the search for edits left to a service that sees only tokens."""
    driver = Driver.of(spec.hider, spec.options, unlinks=spec.unlinks)
    allowed = {"unlinked", "protect", *([] if dataset.summary.layout == "table" else ["max_edits"])}
    if refused := sorted({*spec.needs - allowed, *driver.edit_kinds & _NEEDS_COLUMNS}):
        raise InvalidSpec(f"a private job sends only bare baskets, so it cannot use {' or '.join(refused)}")
    check_target(output, dataset.paths)
    progress("selecting", 0)
    dataset = job_input(dataset, None, spec)
    job, disguise = prepare(dataset, spec), Disguise(dataset)
    # The job's own seed is part of the file's digest, so the service gets another.
    remote = _RemoteHider(driver, job, disguise, disguise.number("seed", job.seed) % 2**53, client)
    job, driver = replace(job, margin=remote.margin), replace(driver, function=remote.run)
    return make_release(job, spec, output, Stopwatch(progress), driver)


@dataclass(frozen=True)
class _RemoteHider:
    local: Driver
    job: PreparedJob
    disguise: Disguise
    seed: int
    client: Client

    def margin(self, rule: SensitiveRule) -> Fraction:
        """The margin that the service will draw for the rule's tokens."""
        return self._in_tokens(rule).margin(exact(self.job.spec.margin), self.seed)

    def _in_tokens(self, rule: SensitiveRule) -> SensitiveRule:
        return SensitiveRule.of(*map(self.disguise.of, rule))

    def run(self, problem: Problem, options: Options) -> Outcome:
        """The service gets the main search. What it cannot see, such as a view, is finished here."""
        if (
            problem.attempt
            or problem.data is not self.job.data
            or not (rules := self._rules_to_send(problem))
        ):
            outcome = self.local.function(problem, options)
            return replace(outcome, notes=(*outcome.notes, *([] if problem.attempt else [_NOTHING_SENT])))
        disguise = self.disguise
        baskets = disguise.baskets(problem.data)
        with uploaded(self.client, baskets, problem.progress) as remote:
            try:
                request = self._request(rules, problem, options)
                job = self.client.run("sanitize", remote, request, progress=problem.progress)
            except NotHidden as error:
                return Outcome(Edits(), (f"The service said: {disguise.revealed(str(error))}",))
            rows_sent = sorted(problem.data.supporters(()).tolist(), key=baskets.__getitem__)
            edits = self._decoded(self.client.edits(job), rows_sent, problem)
        self._check(edits, problem)
        if not len(edits) and problem.views:  # A run without edits would end the search.
            return self.local.function(problem, options)
        return Outcome(edits)

    def _rules_to_send(self, problem: Problem) -> list[SensitiveRule]:
        """None if the moves depend on columns. Products need no search, so they never go to the service."""
        job = self.job
        if not job.spec.unlinks:
            rules = [condition.rule for condition in problem.conditions]
        elif problem.products or job.has_one_length or job.rows.classes.move_classes.any():
            return []
        else:
            rules = list(dict.fromkeys([*job.selection.named, *job.secrets.rules]))
        # The service would refuse a rule that its baskets lack.
        return [rule for rule in rules if problem.data.count_named(rule.items)]

    def _request(self, rules: list[SensitiveRule], problem: Problem, options: Options) -> dict[str, Any]:
        data, spec = problem.data, self.job.spec
        sides = map(self._in_tokens, rules)
        marks = [
            {"antecedent": left, "consequent": right} if left else {"itemset": right} for left, right in sides
        ]
        edits_left = (int(limit.allowance[0]) for limit in problem.limits if isinstance(limit, MaxEdits))
        shared = {
            "min_support",
            "min_count",
            "min_confidence",
            "margin",
            "miner",
            "max_itemsets",
            "max_rules",
        }
        return spec.model_dump(include=shared) | {
            "sensitive": marks,
            "secrecy": "unlinked" if spec.unlinks else "thresholds",
            "stand_ins": "keep",  # A rule that needs a cut is never sent.
            "protect": self.disguise.of(
                data.names(np.flatnonzero(problem.protected & (data.item_counts > 0)))
            ),
            "max_edits": next(edits_left, None),
            "seed": self.seed,
            "hider": self.local.hider.id,
            "options": options.model_dump(mode="json", exclude_unset=True),
            "based_on": False,
        }

    def _decoded(self, listed: Iterable[Edit], rows_sent: list[int], problem: Problem) -> Edits:
        ids = {self.disguise.tokens[label]: item for label, item in problem.data.ids.items()}
        cells: dict[str, set[tuple[int, int]]] = {"remove": set(), "add": set()}

        def cell(transaction: int | None, item: str) -> tuple[int, int]:
            if item not in ids or transaction is None or transaction < 1:
                raise WrongAnswer("the service's edits do not fit the baskets that it was sent")
            beyond = transaction - 1 - len(rows_sent)
            return rows_sent[beyond] if beyond < 0 else len(problem.data) + beyond, ids[item]

        for edit in listed:
            if edit.action == "unknown":
                raise WrongAnswer("the service's edits do not fit the baskets that it was sent")
            cells["add" if edit.action == "add" else "remove"].add(cell(edit.transaction, edit.item))
            if edit.action == "move":
                cells["add"].add(cell(edit.to_transaction, edit.item))
        return Edits.of(sorted(cells["remove"]), sorted(cells["add"]))

    def _check(self, edits: Edits, problem: Problem) -> None:
        if (problem.data.find(*edits.removed.T) < 0).any():
            raise WrongAnswer("the service removed an item from a basket that does not hold it")
        kinds, after = self.local.edit_kinds, edits.apply(problem.data)
        is_moved = (
            "move" in kinds
            and len(after) == len(problem.data)
            and (problem.data.find(*edits.added.T) < 0).all()
        )
        is_moved = is_moved and (after.item_counts <= problem.data.item_counts).all()
        if len(edits.added) and not (is_moved or kinds & INVENTING):
            raise WrongAnswer("the service added items, which this hider must not do")
