"""The cooling schedule: over one attempt the temperature falls and the smoothing of the costs narrows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

MIN_WIDTH = 0.8


@dataclass(frozen=True)
class Schedule:
    """Each setting moves geometrically from its first value to its last. `state.CONTROL` explains them."""

    width: tuple[float, float]
    temperature: tuple[float, float]
    risk_penalty: tuple[float, float]
    repair_credit: tuple[float, float]
    confidence_weight: tuple[float, float]
    hidden_share: tuple[float, float] = (0.5, 0.8)

    @classmethod
    def draw(cls, typical_edits: float, rng: np.random.Generator) -> Self:
        """A random schedule for one attempt, since no single one suits both sparse and dense data.

        `typical_edits` is the number of edits that a typical target needs.
        """

        def between(low: float, high: float) -> float:
            return _interpolate((low, high), rng.random())

        temperature, confidence_weight = between(0.025, 0.3), between(0.3, 1)
        last_width = max(typical_edits * between(0.002, 0.04), MIN_WIDTH)
        return cls(
            width=(max(typical_edits * between(0.12, 1.5), last_width), last_width),
            temperature=(temperature, temperature / 15),
            risk_penalty=(between(0.07, 0.4), between(0.035, 0.12)),
            repair_credit=(1, between(0.3, 0.9)),
            confidence_weight=(confidence_weight, confidence_weight * between(0.1, 0.6)),
        )

    def at(self, progress: float) -> dict[str, float]:
        """The fields of `CONTROL`, at a `progress` from 0 to 1."""
        settings = {name: _interpolate(ends, progress) for name, ends in vars(self).items()}
        return settings | {"window": 1.2 * settings["width"] + 4, "penalty_offset": 0.7 * settings["width"]}


def _interpolate(ends: tuple[float, float], share: float) -> float:
    return float(ends[0] * (ends[1] / ends[0]) ** share)


FINISH = [
    {
        "width": MIN_WIDTH,
        "window": 9,
        "temperature": 3e-4,
        "penalty_offset": 0,
        "hidden_share": 1,
        "confidence_weight": 1,
    }
    | slopes
    for slopes in (
        {"risk_penalty": 0.05, "repair_credit": 0.3},
        {"risk_penalty": 0.01, "repair_credit": 0.03},
        {"risk_penalty": 0, "repair_credit": 0},
    )
]
"""The last stages. The smoothing fades out, so edits that only kept a rule at a safe distance are reverted.
"""
