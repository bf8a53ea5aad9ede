"""The best that the catalogue's published hiders can do on a case, by removing items alone."""

import hashlib
import json
import resource
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import asdict, dataclass
from multiprocessing import get_context
from pathlib import Path

import ruleveil
from benchmarks.hiding_cases import Case, dataset_of, run, spec_of
from ruleveil.catalogue import hiders

RIVALS = [
    hider.id
    for hider in hiders().values()
    if hider.edits == {"remove"} and not hider.same_as and hider.id not in ("balanced", "exact")
]
"""`exact` is ours, and refuses files of this size."""
SLOW_RIVAL, SLOW_SECONDS = "inline", 40
"""Its integer program can run for minutes, so it is stopped after this much processor time."""

Score = tuple[int, int]
"""The damage, and the items removed."""


@dataclass(frozen=True)
class Rivals:
    scores: dict[str, Score]
    """By hider, as its own report counts them."""
    left_out: dict[str, str]
    """By hider: why it has no score."""

    @property
    def best(self) -> str:
        return min(self.scores, key=self.scores.__getitem__)

    @property
    def damage(self) -> int:
        return self.scores[self.best][0]

    @property
    def removed(self) -> int:
        return self.scores[self.best][1]


def rivals_on(case: Case, cache: Path | None = None) -> Rivals:
    """`cache` is a folder of earlier results, which is out of date once a published hider changes."""
    if cache is None:
        return _measure(case)
    key = hashlib.sha256(json.dumps([case, RIVALS], sort_keys=True).encode()).hexdigest()
    path = cache / f"{key[:16]}.json"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(_measure(case))))
    return Rivals(**json.loads(path.read_text()))


def _measure(case: Case) -> Rivals:
    quick, slow = _compare(case, [name for name in RIVALS if name != SLOW_RIVAL]), _try_slow_rival(case)
    rivals = Rivals(quick.scores | slow.scores, quick.left_out | slow.left_out)
    # The referee takes longer than most hiders, so it checks only the winner.
    checked = run(case, rivals.best)
    if checked is None or checked.damage != rivals.damage:
        raise AssertionError(f"the referee does not confirm the damage of {rivals.best}")
    return rivals


def _compare(case: Case, names: list[str]) -> Rivals:
    trials = ruleveil.compare(dataset_of(case), hiders=names, **spec_of(case)).ranking
    return Rivals(
        {trial.hider: (trial.counts.damage, trial.counts.removed) for trial in trials if trial.verified},
        {trial.hider: trial.code for trial in trials if not trial.verified},
    )


def _try_slow_rival(case: Case) -> Rivals:
    limit = resource.RLIMIT_CPU, (SLOW_SECONDS, SLOW_SECONDS)
    with ProcessPoolExecutor(1, get_context("spawn"), resource.setrlimit, limit) as process:
        try:
            return process.submit(_compare, case, [SLOW_RIVAL]).result()
        except BrokenProcessPool:
            return Rivals({}, {SLOW_RIVAL: f"over {SLOW_SECONDS} CPU seconds"})
