import numpy as np

from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.mining import MinedData
from ruleveil.reporting.side_effects import Cost, SideEffects, countable_rules
from ruleveil.schemas.spec import MineSpec
from tests.library.analyst import baking_baskets


def test_lost_and_ghost_rules_are_listed_with_their_counts_in_both_files():
    before = Transactions.from_baskets(baking_baskets(1))
    edits = Edits(before.pairs(np.flatnonzero(np.random.default_rng(0).random(len(before.items)) < 0.1)))
    after, spec = edits.apply(before), MineSpec(min_support=0.01, min_confidence=0.1)
    was, now, _ = countable_rules(MinedData(before, spec), MinedData(after, spec), edits.unknown)
    cost = Cost(before, after, edits, SideEffects.between(was, now.rules, []))
    for changes in (cost.lost_rules(), cost.ghost_rules()):
        assert changes
        for change in changes:
            items = {*change.antecedent, *change.consequent}
            counts = [sum(items <= set(basket) for basket in data) for data in (before, after)]
            assert [change.before.count, change.after.count] == counts
