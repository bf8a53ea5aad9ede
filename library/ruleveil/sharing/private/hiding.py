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
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.operations.prepare import Plan
from ruleveil.operations.result import Result
from ruleveil.operations.sanitize import release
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
    plan = _TokenPlan(dataset, spec, progress)
    remote = _RemoteHider(**vars(replace(hider, honours=honours)), plan=plan, client=client)
    return release(plan, remote, spec.options, output)


class _TokenPlan(Plan):
    """Gives each rule the margin that the service will draw for its tokens."""

    def __init__(self, dataset: Dataset, spec: SanitizeSpec, progress: Progress) -> None:
        super().__init__(dataset, spec, progress=progress)
        self.disguise = Disguise(dataset)
        # The plan's own seed is part of the file's digest.
        self.remote_seed = self.disguise.number("seed", self.seed) % 2**53

    def in_tokens(self, secret: SensitiveRule) -> SensitiveRule:
        return SensitiveRule.of(*map(self.disguise.of, secret))

    def margin(self, secret: SensitiveRule) -> Fraction:
        return self.in_tokens(secret).margin(exact(self.spec.margin), self.remote_seed)


@dataclass(frozen=True, kw_only=True)
class _RemoteHider(Hider):
    plan: _TokenPlan
    client: Client

    def run(self, problem: Problem, options: Options) -> Outcome:
        disguise = self.plan.disguise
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
        plan, data = self.plan, problem.data
        margin, marks = plan.spec.margin, []
        for target in problem.targets:
            if not data.item_counts[list(target.items)].all():
                continue  # the service would take an item that has gone for a typo
            secret = SensitiveRule.of(data.names(target.antecedent), data.names(target.consequent))
            left, right = plan.in_tokens(secret)
            marks.append({"antecedent": left, "consequent": right} if left else {"itemset": right})
            # Where spellings are merged, a rule goes by other names than those that drew its margin.
            if 1 - target.thresholds.support / problem.thresholds.support > plan.margin(secret):
                margin = min(1.5 * plan.spec.margin, 0.5)
        shared = {"min_support", "min_count", "min_confidence", "miner", "max_itemsets", "max_rules"}
        return plan.spec.model_dump(include=shared) | {
            "sensitive": marks,
            "margin": margin,
            "protect": plan.disguise.of(
                data.names(np.flatnonzero(problem.protected & (data.item_counts > 0)))
            ),
            "max_edits": problem.max_edits,
            "seed": plan.remote_seed,
            "hider": self.id,
            "options": options.model_dump(mode="json", exclude_unset=True),
            "based_on": False,
        }

    def _decoded(self, listed: Iterable[Edit], rows_sent: list[int], problem: Problem) -> Edits:
        ids = {self.plan.disguise.tokens[label]: item for label, item in problem.data.ids.items()}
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
        if len(edits.added) and not self.edits_with(options) & INVENTING:
            raise WrongAnswer("the service added items, which this hider must not do")
