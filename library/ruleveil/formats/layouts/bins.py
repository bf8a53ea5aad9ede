"""Cuts a numeric column into ranges."""

from itertools import pairwise

import numpy as np

from ruleveil._utils.arrays import Floats
from ruleveil.errors import InvalidSpec


def choose_edges(numbers: Floats, bins: int, binning: str) -> Floats:
    if binning == "width":
        exact = np.linspace(numbers.min(), numbers.max(), bins + 1)[1:-1]
        edges = np.array([float(f"{edge:.12g}") for edge in exact])
    else:
        edges = np.sort(numbers)[np.arange(1, bins) * len(numbers) // bins]
        # A value that fills whole ranges, such as a frequent 0, gets a range to itself.
        edges = np.maximum(edges, numbers[numbers > numbers.min()].min())
    return np.unique(edges)


def parse_edges(option: str) -> tuple[str, Floats]:
    name, _, listed = option.rpartition("=")
    try:
        edges = np.array([float(edge) for edge in listed.split(",")] if listed else [])
    except ValueError:
        edges = np.array([np.nan])
    if not name or not np.isfinite(edges).all() or (np.diff(edges) <= 0).any():
        raise InvalidSpec(f"bin_edges: {option!r} must be a column and rising numbers, like age=18,40,65")
    return name, edges


def format_edges(name: str, edges: Floats) -> str:
    return f"{name}={','.join(map(_plain, edges))}"


def range_names(edges: Floats) -> list[str]:
    """`18..40` holds 18 but not 40. There is no comma or arrow in a name, so a rule can be typed."""
    return [f"{low}..{high}" for low, high in pairwise(["", *map(_plain, edges), ""])]


def _plain(edge: float) -> str:
    return repr(float(edge)).removesuffix(".0")
