"""Frequent itemsets and association rules."""

from ruleveil.mining.api import frequent_itemsets, mine, rules_as_asked
from ruleveil.mining.database import Database
from ruleveil.mining.derive import derive_rules
from ruleveil.mining.itemsets import Itemsets
from ruleveil.mining.matrix import Matrix
from ruleveil.mining.mined_data import MinedData
from ruleveil.mining.rule_index import RuleIndex
from ruleveil.mining.rules import Rules

__all__ = [
    "Database",
    "Itemsets",
    "Matrix",
    "MinedData",
    "RuleIndex",
    "Rules",
    "derive_rules",
    "frequent_itemsets",
    "mine",
    "rules_as_asked",
]
