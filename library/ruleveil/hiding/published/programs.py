"""Methods that solve an integer program.

The papers have variables for each transaction. Here transactions that are alike share one that counts them,
which has the same optimum and far fewer variables.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import highspy
import numpy as np

from ruleveil._utils.arrays import Ints, offsets
from ruleveil.catalogue.published_options import Solver
from ruleveil.errors import BudgetExceeded
from ruleveil.hiding.published.borders import Border
from ruleveil.hiding.published.family import Incidence
from ruleveil.hiding.published.loop import Strategy, most_shared
from ruleveil.hiding.published.workspace import TrackedTarget, Workspace

_ROOM, _MAX_SIZE = 100_000, 3_000_000
"""Coefficients. Past the first, `inline` considers only rows that it cannot do without."""
_SETTINGS = {
    "mip_rel_gap": 0.0,
    "parallel": "off",
    # Work that the node limit does not count, and that seldom finds a better solution in so few nodes.
    "mip_pscost_minreliable": 0,
    "mip_allow_restart": False,
    "mip_allow_cut_separation_at_nodes": False,
    "mip_detect_symmetry": False,
}
Held = tuple[TrackedTarget, ...]


@dataclass
class _Program:
    """Minimise a cost over whole numbers. A variable has one coefficient, in all its constraints."""

    lower: list[float] = field(default_factory=list)
    upper: list[float] = field(default_factory=list)
    variables: list[tuple[float, float, Sequence[int], float]] = field(default_factory=list)
    size: int = 0

    def constraint(self, lower: float = -np.inf, upper: float = np.inf) -> int:
        self.lower.append(lower)
        self.upper.append(upper)
        return len(self.lower) - 1

    def variable(self, cost: float, most: float, constraints: Sequence[int], coefficient: float = 1) -> None:
        self.variables.append((cost, most, constraints, coefficient))
        self.size += len(constraints)
        if self.size > _MAX_SIZE:
            raise BudgetExceeded(
                f"the integer program would have more than {_MAX_SIZE:,} coefficients; choose another hider"
            )

    def solve(self, db: Workspace, options: Solver) -> list[int]:
        costs, most, constraints, coefficients = zip(*self.variables, strict=True)
        size, lengths = len(costs), np.array(list(map(len, constraints)))
        matrix = offsets(lengths)[:-1], np.concatenate(constraints), np.repeat(coefficients, lengths)
        highs = highspy.Highs()
        highs.silent()
        for name, value in (_SETTINGS | {"mip_max_nodes": options.node_limit}).items():
            highs.setOptionValue(name, value)
        highs.addRows(len(self.lower), self.lower, self.upper, 0, [], [], [])
        highs.addCols(size, costs, np.zeros(size), most, lengths.sum(), *matrix)
        highs.changeColsIntegrality(size, np.arange(size), np.ones(size, np.uint8))
        highs.run()
        if highs.getInfo().primal_solution_status != highspy.kSolutionStatusFeasible:
            raise BudgetExceeded(f"no solution in {options.node_limit:,} nodes; raise options.node_limit")
        proven = highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
        db.details["optimal"] = proven and "optimal" not in db.details
        return [round(value) for value in highs.getSolution().col_value]


@Strategy
def menon_ip(db: Workspace, options: Solver) -> None:
    program = _Program()
    demands = {itemset: program.constraint(lower=itemset.excess) for itemset in db.pending(db.itemsets())}
    alike = defaultdict(list)
    for t, held in _supported(db).items():
        alike[held].append(t)
    for held, rows in alike.items():
        program.variable(1, len(rows), [demands[itemset] for itemset in held])
    for (held, rows), chosen in zip(alike.items(), program.solve(db, options), strict=True):
        for t in rows[:chosen]:
            while left := [item for itemset in held if t in itemset.supporters for item in itemset.items]:
                db.remove(t, most_shared(t, db.editable(left), held))


@Strategy
def inline(db: Workspace, options: Solver) -> None:
    program, border, supported = _Program(), Border.of(db), _supported(db)
    demands = {itemset: program.constraint(lower=itemset.excess) for itemset in db.pending(db.itemsets())}
    enough = sum(itemset.excess for itemset in demands)
    slack, data = border.counts - border.min_count, db.take(supported)
    overrun = np.minimum(border.members.count(data), enough) - slack
    at_risk = (slack >= 0) & (overrun > 0)
    members = border.members.take(at_risk)
    limits = np.array([program.constraint(upper=most) for most in slack[at_risk]], np.int64)
    holders = {item: members.containing([item]) for item in db.targets_with}

    choices, short = [], {itemset: itemset.excess for itemset in demands}
    for held, inside, rows in _alike(supported, members.inside(data)):
        if program.size > _ROOM and all(short[itemset] <= 0 for itemset in held):
            db.details["optimal"] = False
            continue
        short |= {itemset: short[itemset] - len(rows) for itemset in held}
        supply = program.constraint(upper=len(rows))
        for victims in _useful_removals(db, held):
            broken = [demands[itemset] for itemset in held if itemset.items & victims]
            harmed = inside[np.any([holders[item][inside] for item in victims], axis=0)]
            program.variable(len(victims), len(rows), [supply, *broken, *limits[harmed]])
            choices.append((rows, victims))
    # Giving up a member of the border costs more than all the removals together.
    for limit, most in zip(limits, overrun[at_risk], strict=True):
        program.variable(enough + 1, 1, [limit], -most)

    for (rows, victims), chosen in zip(choices, program.solve(db, options), strict=False):
        for _ in range(chosen):
            db.remove(rows.pop(0), *victims)


def _alike(supported: dict[int, Held], inside: Incidence) -> list[tuple[Held, Ints, list[int]]]:
    """Rows with the same sensitive itemsets and the same border members; those with fewest members first."""
    groups: dict[tuple[Held, bytes], tuple[Held, Ints, list[int]]] = {}
    for place, (t, held) in enumerate(supported.items()):
        members = inside.of(place)
        groups.setdefault((held, members.tobytes()), (held, members, []))[2].append(t)
    return sorted(groups.values(), key=lambda group: len(group[1]))


def _supported(db: Workspace) -> dict[int, Held]:
    """By row, ascending: the frequent sensitive itemsets that it holds."""
    held = defaultdict(list)
    for itemset in db.pending(db.itemsets()):
        for t in itemset.supporters:
            held[t].append(itemset)
    return {t: tuple(held[t]) for t in sorted(held)}


def _useful_removals(
    db: Workspace, held: Sequence[TrackedTarget], chosen: frozenset[int] = frozenset()
) -> Iterator[frozenset[int]]:
    """The sets of items in which each breaks one of these itemsets that the others leave whole."""
    for item in db.editable(
        {item for itemset in held if not itemset.items & chosen for item in itemset.items}
    ):
        victims = chosen | {item}
        if item == max(victims) and all(any(z.items & victims == {own} for z in held) for own in chosen):
            yield victims
            yield from _useful_removals(db, held, victims)
