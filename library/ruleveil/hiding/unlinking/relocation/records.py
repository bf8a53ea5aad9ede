"""The flat arrays that the kernels work on."""

from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil._utils.records import Records, record_type

ZERO = 0
"""A counter that is always 0."""
RULE, CONDITION, FLOOR = 0, 1, 2
"""A rule costs at most its weight. The others cost more the further they are from their bounds, and the
weight of a condition is a Lagrange multiplier, which rises for as long as the condition fails."""
MAX_MOVES = 128
"""Of one step. Taking an item from a customer moves all the customer's lines of it."""

i4, i8, f8 = np.int32, np.int64, np.float64


GROUP = record_type(first=i8, end=i8, limit=i8, first_row=i8, end_row=i8, layer=i8)
ENTRY = record_type(
    item=i4,
    lines=np.int16,  # the cells that put the item in the group
    is_home=np.bool_,  # in the data: whether the row held the item before any move
)
COUNTER = record_type(count=i8, pending=i8, touched=np.bool_)
# A term's surplus is the lesser of `count - least` and `count - (the weighted other counts) - offset`.
TERM = record_type(
    itemset=i8,
    left=i8,
    right=i8,
    given=i8,
    kind=i8,
    sign=i8,  # 1 if a surplus above 0 costs, and -1 if one below 0 does
    least=f8,
    by_left=f8,
    by_right=f8,
    by_given=f8,
    offset=f8,
    weight=f8,
    cost=f8,
    seen=i8,  # the last step that looked at it
)
CONTROL = record_type(
    temperature=f8,
    jump=f8,  # the share of a rule's cost that comes at once, when it crosses its threshold
    edit_cost=f8,
    max_edits=i8,
    swaps=np.bool_,
    allows_blanks=np.bool_,
    random=np.uint64,
    work=i8,
    step=i8,
    mark=i8,
    edits=i8,  # cells that differ from home
    # The lengths in use of the state's arrays of these names.
    touched=i8,
    moves=i8,
    arrivals=i8,
    vacancies=i8,
    failing=i8,
    costly=i8,
)


class Lists(NamedTuple):
    """List `k` is `values[starts[k]:starts[k + 1]]`."""

    starts: Ints
    values: Ints


class Layers(NamedTuple):
    """The first layer is the data: its groups are the rows, and its items the data's. Others number on."""

    groups: Records
    entries: Records
    """By group, with room to spare."""
    group_rows: Ints
    row_groups: Lists
    """By row: its groups in the views."""
    item_in: Ints
    """By layer and item of the data: the layer's item, or -1."""
    data_item: Ints
    """By item of any layer: an item of the data that may be moved to add it, or -1."""
    layer_of: Ints
    """By item of any layer."""
    holders: Lists
    """By item of any layer: the rows that held it when the search began."""
    counters: Records
    itemsets: Lists
    """By counter, with the rarest item first."""
    anchor_starts: Ints
    """By item: its anchors. The counters that hold an item are filed under their rarest other item."""
    anchors: Ints
    filed: Lists
    """By anchor: counters."""
    marks: Ints
    """By item: scratch space, to tell at once whether a group holds it."""
    touched: Ints
    control: Records


class OnSale(NamedTuple):
    """Where an item may go. `days` and `stores` are by row, and the next two by item of the data."""

    days: Ints
    stores: Ints
    launches: Ints
    listings: Ints
    stocked: Bools
    """By listing and store."""


class Search(NamedTuple):
    terms: Records
    """The conditions come first."""
    conditions: int
    readers: Lists
    """By counter: the terms that read it."""
    bands: Ints
    band_rows: Lists
    on_sale: OnSale
    sizes: Ints
    """By row."""
    movable: Bools
    """By item of the data: whether a step may start with it."""
    swap_columns: Ints
    """By item of the data. Negative for an item that may not go the other way."""
    moves: Ints
    """The step on trial, as (source, destination, item)."""
    arrivals: Ints
    """(row, item) that may be away from home. Stale ones are dropped when they are drawn."""
    vacancies: Ints
    failing: Ints
    """The conditions that fail, and then the other terms that cost, as of the last sweep."""
    costly: Ints
