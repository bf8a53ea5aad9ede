"""Waves of jobs, with two faults in each."""

from collections import Counter, deque
from dataclasses import dataclass, field
from itertools import cycle

from tests.chaos import checks
from tests.chaos.workload import Wave, cases

FAULTS_A_WAVE = 2
"""A job may lose an attempt to each, and has three."""
SPARE_WAVES = 8


@dataclass
class Outcome:
    errands: list
    expected: dict
    hits: Counter = field(default_factory=Counter)
    missed: list = field(default_factory=list)

    def violations(self, cluster, grace=30):
        """What the service did wrong. A fault that `missed` proves nothing either way."""
        return checks.violations(cluster, self.errands, self.expected, grace)


def run(cluster, faults, wave_size, say=lambda line: None):
    """A fault that hits nothing is tried again in a later wave."""
    checks.record_endings(cluster.stack.store)
    inputs = list(cases(cluster.stack.folder))
    upcoming, pending = cycle([*inputs[:-1] * 3, inputs[-1]]), deque(faults)
    calm, _ = _wave(cluster, iter(inputs), inputs[-1], len(inputs), [])
    outcome = Outcome(calm, {errand.file: errand.digest for errand in calm})
    for _ in range(len(faults) // FAULTS_A_WAVE + SPARE_WAVES):
        if not (chosen := _next_faults(pending)):
            break
        errands, hit = _wave(cluster, upcoming, inputs[-1], wave_size, chosen)
        outcome.errands += errands
        outcome.hits.update(fault.__name__ for fault in hit)
        pending.extend(fault for fault in chosen if fault not in hit)
        told = ", ".join(fault.__name__ + " (missed)" * (fault not in hit) for fault in chosen)
        say(f"{len(outcome.errands) - len(inputs):4} jobs: {told}")
    outcome.missed = [fault.__name__ for fault in pending]
    return outcome


def _next_faults(pending):
    chosen = list(dict.fromkeys(pending))[:FAULTS_A_WAVE]
    for fault in chosen:
        pending.remove(fault)
    return chosen


def _wave(cluster, upcoming, in_parts, size, faults):
    cluster.replenish()
    wave = Wave(cluster, upcoming, in_parts)
    for _ in range(size):
        wave.add()
    verdicts = {fault: fault(cluster, wave) for fault in faults}
    errands = wave.finish()
    return errands, [fault for fault, verdict in verdicts.items() if verdict and verdict()]
