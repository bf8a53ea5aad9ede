"""Says where a product's lines may go: to transactions of like size, where and when it was on sale."""

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, members, numbered, offsets, run_starts, spans
from ruleveil.hiding.market import Shelves
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.unlinking.dealing.roomy_spans import RARE, roomy_spans
from ruleveil.hiding.unlinking.dealing.urn import Destinations
from ruleveil.mining.bands import LEAST_ROOM
from ruleveil.preparation.totals_groups import ROOM
from ruleveil.preparation.totals_steps import CROWD


class Crowds:
    """The transactions that may be edited, class by class and band by band. `bands` is by row."""

    def __init__(self, problem: Problem, bands: Ints, has_room: Bools) -> None:
        self._problem = problem
        self._bands = bands
        self._has_room = has_room
        order, starts = members(bands + 1, int(bands.max()) + 2)
        self._rows = order[starts[1] :]
        self._band_starts = starts[1:] - starts[1]
        self._classes = numbered(problem.row_classes.move_classes[order[starts[1:-1]]])
        """By band."""
        self._class_starts = np.append(self._band_starts[:-1][run_starts(self._classes)], len(self._rows))
        self._everywhere = np.ones(len(bands), np.bool_)
        self._no_companies = np.zeros(len(bands), np.int16)

    def destinations(self, name: str, examples: Ints, shelves: Shelves | None) -> Destinations:
        """For lines that should go to rows like these."""
        bands = self._bands[examples]
        classes = self._classes[bands]
        lines = np.bincount(bands, minlength=len(self._classes))
        rates = np.bincount(self._classes, lines) / np.diff(self._class_starts)
        alike = np.zeros((len(lines), 2), np.int64)
        roomy_spans(self._classes, self._band_starts, offsets(lines), rates, alike)
        found = np.column_stack([alike[bands], self._class_starts[classes], self._class_starts[classes + 1]])
        on_shelf = self._on_shelf(name, shelves) if shelves else None
        if on_shelf is None:
            on_shelf = self._everywhere
        else:
            offered = offsets(on_shelf[self._rows].view(np.int8))
            lacks_room = offered[found[:, 1]] - offered[found[:, 0]] < LEAST_ROOM
            found[lacks_room, :2] = found[lacks_room, 2:]
        return Destinations(
            self._rows, self._bands, self._has_room, on_shelf, self._no_companies, examples, found
        )

    def sparing(self, name: str, places: Destinations) -> Destinations:
        """A line also keeps its company among the spared items, where that is a crowd to get lost in."""
        data = self._problem.data
        if not ((spared := self._problem.spared.get(name)) and len(places.examples)):
            return places
        companies = np.zeros(len(data), np.int16)
        for bit, item in enumerate(spared):
            companies[data.supporters([data.ids[item]])] |= 1 << bit
        (starts, ends), line_spans = np.unique(places.spans[:, :2].T, axis=1, return_inverse=True)
        rows = self._rows[spans(starts, ends - starts)]
        width = 1 << len(spared)
        offered = np.repeat(np.arange(len(starts)) * width, ends - starts) + companies[rows]
        wanted = line_spans * width + companies[places.examples]
        is_open = places.has_room[rows] & places.on_shelf[rows]
        rooms, lines = (
            np.bincount(keys, minlength=len(starts) * width).reshape(-1, width)
            for keys in (offered[is_open], wanted)
        )
        is_crowd = (rooms >= LEAST_ROOM) & (lines <= RARE * rooms)
        # The other companies share the rest of the span, which must be roomy too.
        is_crowd[(lines * ~is_crowd).sum(axis=1) > RARE * (rooms * ~is_crowd).sum(axis=1)] = False
        companies[rows[~is_crowd.ravel()[offered]]] = -1
        return places._replace(companies=companies)

    def _on_shelf(self, name: str, shelves: Shelves) -> Bools | None:
        """By row, or None for all. A limit holds only in the classes in which it leaves a crowd."""
        limits = []
        if (launch := shelves.launches[name]) > 1:
            limits.append(shelves.days >= launch)
        if not shelves.stocked[name][1:].all():
            limits.append(shelves.stocked[name][shelves.stores])
        sizes = np.diff(self._class_starts)
        crowds = np.clip(sizes // 2, ROOM, CROWD)
        found = None
        for allowed in limits:
            both = allowed if found is None else allowed & found
            is_cramped = np.add.reduceat(both[self._rows], self._class_starts[:-1], dtype=np.int64) < crowds
            waived = self._rows[spans(self._class_starts[:-1][is_cramped], sizes[is_cramped])]
            both[waived] = True if found is None else found[waived]
            found = both
        return found
