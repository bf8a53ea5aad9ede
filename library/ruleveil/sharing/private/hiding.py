"""Hiding on tokens. The service only proposes edits: the owner's machine writes and verifies the file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from ruleveil.catalogue import hiders
from ruleveil.catalogue.hider import INVENTING, Hider, Options
from ruleveil.client import Client
from ruleveil.core.progress import Progress, silent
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
from ruleveil.preparation.job import prepare
from ruleveil.schemas.report import Edit
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.sharing.private.disguise import Disguise, WrongAnswer, uploaded

_NEEDS_COLUMNS = {"blank", "replace", "unknown"}


def sanitize_privately(
    dataset: Dataset, spec: SanitizeSpec, client: Client, output: Path, progress: Progress = silent
) -> Result:
    """As `ruleveil.sanitize`, with the search for edits left to a service that sees only tokens."""
    hider = hiders()[spec.hider]
    options = hider.options.checked(spec.options)
    honours = hider.honours & ({"protect"} if dataset.summary.layout == "table" else {"protect", "max_edits"})
    if refused := sorted({*spec.needs - honours, *hider.edits_with(options) & _NEEDS_COLUMNS}):
        raise InvalidSpec(f"a private job sends only bare baskets, so it cannot use {' or '.join(refused)}")
    progress("selecting", 0)
    job, disguise = prepare(dataset, spec), Disguise(dataset)
    # The job's own seed is part of the file's digest, so the service gets another.
    remote = _RemoteHider(hider, spec, disguise, disguise.number("seed", job.seed) % 2**53, client)
    driver = Driver(replace(hider, honours=honours), options, remote.run)
    return make_release(
        dataset, spec, output, progress, job=replace(job, margin=remote.margin), driver=driver
    )


@dataclass(frozen=True)
class _RemoteHider:
    hider: Hider
    spec: SanitizeSpec
    disguise: Disguise
    seed: int
    client: Client

    def margin(self, rule: SensitiveRule) -> Fraction:
        """The margin that the service will draw for the rule's tokens."""
        return self._in_tokens(rule).margin(exact(self.spec.margin), self.seed)

    def _in_tokens(self, rule: SensitiveRule) -> SensitiveRule:
        return SensitiveRule.of(*map(self.disguise.of, rule))

    def run(self, problem: Problem, options: Options) -> Outcome:
        disguise = self.disguise
        baskets = disguise.baskets(problem.data)
        with uploaded(self.client, baskets, problem.progress) as remote:
            try:
                request = self._request(problem, options)
                job = self.client.run("sanitize", remote, request, progress=problem.progress)
            except NotHidden as error:
                return Outcome(Edits(), (f"The service said: {disguise.revealed(str(error))}",))
            rows_sent = sorted(problem.data.supporters(()).tolist(), key=baskets.__getitem__)
            edits = self._decoded(self.client.edits(job), rows_sent, problem)
        self._check(edits, problem, options)
        return Outcome(edits)

    def _request(self, problem: Problem, options: Options) -> dict[str, Any]:
        data = problem.data
        margin, marks = self.spec.margin, []
        for target in problem.targets:
            if not data.item_counts[list(target.items)].all():
                continue  # the service would take an item that has gone for a typo
            rule = SensitiveRule.of(data.names(target.antecedent), data.names(target.consequent))
            left, right = self._in_tokens(rule)
            marks.append({"antecedent": left, "consequent": right} if left else {"itemset": right})
            # Where spellings are merged, a rule goes by other names than those that drew its margin.
            if 1 - target.thresholds.support / problem.thresholds.support > self.margin(rule):
                margin = min(1.5 * self.spec.margin, 0.5)
        edits_left = (int(limit.allowance[0]) for limit in problem.limits if isinstance(limit, MaxEdits))
        shared = {"min_support", "min_count", "min_confidence", "miner", "max_itemsets", "max_rules"}
        return self.spec.model_dump(include=shared) | {
            "sensitive": marks,
            "margin": margin,
            "protect": self.disguise.of(
                data.names(np.flatnonzero(problem.protected & (data.item_counts > 0)))
            ),
            "max_edits": next(edits_left, None),
            "seed": self.seed,
            "hider": self.hider.id,
            "options": options.model_dump(mode="json", exclude_unset=True),
            "based_on": False,
        }

    def _decoded(self, listed: Iterable[Edit], rows_sent: list[int], problem: Problem) -> Edits:
        ids = {self.disguise.tokens[label]: item for label, item in problem.data.ids.items()}
        cells: dict[str, set[tuple[int, int]]] = {"remove": set(), "add": set()}
        for edit in listed:
            if edit.item not in ids or edit.action not in cells or edit.transaction < 1:
                raise WrongAnswer("the service's edits do not fit the baskets that it was sent")
            beyond = edit.transaction - 1 - len(rows_sent)
            row = rows_sent[beyond] if beyond < 0 else len(problem.data) + beyond
            cells[edit.action].add((row, ids[edit.item]))
        return Edits.of(sorted(cells["remove"]), sorted(cells["add"]))

    def _check(self, edits: Edits, problem: Problem, options: Options) -> None:
        if (problem.data.find(*edits.removed.T) < 0).any():
            raise WrongAnswer("the service removed an item from a basket that does not hold it")
        if len(edits.added) and not self.hider.edits_with(options) & INVENTING:
            raise WrongAnswer("the service added items, which this hider must not do")
