"""From a spec's marks to the rules that they select."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import translate
from functools import cached_property
from itertools import product

import numpy as np

from ruleveil._utils.arrays import Bools
from ruleveil.core.file_rows import FileRows
from ruleveil.core.names import check_columns, check_items, folded, nearest, spellings
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import exact
from ruleveil.core.transactions import Transactions
from ruleveil.errors import LimitExceeded, UnknownItem, UnknownRule
from ruleveil.formats import Dataset
from ruleveil.mining import Rules
from ruleveil.mining.cohesion import cohesive_rules
from ruleveil.mining.rule_index import RuleIndex, mine_at
from ruleveil.schemas.marks import Cohesion, Itemset, Pattern, Reversible, RuleById, RuleByItems, Sensitive
from ruleveil.schemas.spec import HidingSpec

MAX_SECRETS = 20_000


class Selector:
    def __init__(self, dataset: Dataset, spec: HidingSpec) -> None:
        self._dataset = dataset
        self._data = dataset.transactions
        self._spec = spec
        self._patterns = [_Matcher(mark, dataset) for mark in spec.sensitive if isinstance(mark, Pattern)]

    def select(self) -> list[SensitiveRule]:
        """Named rules in the spec's order, then the patterns' matches, then other spellings of them all."""
        named = [
            secret
            for mark in self._spec.sensitive
            for secret in _with_reverses(mark, list(self._named_by(mark)))
        ]
        check_items((item for secret in named for item in secret.items), self._data.labels)
        secrets = _limited([*named, *self.matches(self._data)])
        return _limited([*secrets, *self._respelled(secrets)])

    def matches(self, data: Transactions) -> list[SensitiveRule]:
        """What the patterns select in this data, which may be an edited copy."""
        if not self._patterns:
            return []
        lowered = self._spec.thresholds.lowered(exact(self._spec.margin))
        index = RuleIndex(mine_at(data, lowered, self._spec))
        return _limited(
            [
                secret
                for pattern in self._patterns
                for secret in _with_reverses(pattern.mark, pattern.select(index))
            ]
        )

    def descriptions(self, items: Iterable[str]) -> dict[str, str]:
        """The usual text of these items in the label column that a pattern matches, if one does."""
        columns = (pattern.mark.match.column for pattern in self._patterns)
        if not (column := next(filter(None, columns), None)):
            return {}
        texts = FileRows.of(self._dataset, [column]).commonest_values(column)
        return {item: texts[item] for item in sorted(set(items)) if texts.get(item)}

    def _named_by(self, mark: Sensitive) -> Iterator[SensitiveRule]:
        match mark:
            case RuleByItems():
                yield SensitiveRule.of(mark.antecedent, mark.consequent)
            case Itemset():
                yield SensitiveRule.of((), mark.itemset)
            case RuleById():
                if mark.id not in self._rule_ids:
                    raise UnknownRule(f"no rule mined at these thresholds has the id {mark.id!r}")
                yield from _secrets(self._rules.take(np.array([self._rule_ids[mark.id]])))
            case Cohesion():
                yield from _secrets(cohesive_rules(self._rules, **dict(mark.cohesion)))

    def _respelled(self, secrets: list[SensitiveRule]) -> Iterator[SensitiveRule]:
        """`Tea => jam` gives away `tea => jam`. Spellings that never occur together give away nothing."""
        twins = spellings(self._data.labels)
        for secret in secrets:
            if not any(item in twins for item in secret.items):
                continue
            for names in product(*(twins.get(item, [item]) for item in secret.items)):
                twin = secret.renamed(dict(zip(secret.items, names, strict=True)))
                if twin and self._data.count_named(twin.items):
                    yield twin

    @cached_property
    def _rules(self) -> Rules:
        return mine_at(self._data, self._spec.thresholds, self._spec)

    @cached_property
    def _rule_ids(self) -> dict[str, int]:
        return {rule_id: index for index, rule_id in enumerate(self._rules.ids())}


class _Matcher:
    def __init__(self, mark: Pattern, dataset: Dataset) -> None:
        self.mark = mark
        globs = mark.match
        texts = _texts(dataset, globs.column)
        given = {"antecedent": globs.antecedent, "consequent": globs.consequent, "whole": globs.any}
        self._items = {side: _matching(glob, texts, dataset) for side, glob in given.items() if glob}

    def select(self, index: RuleIndex) -> list[SensitiveRule]:
        rules = index.rules
        chosen: Bools = np.ones(len(rules), np.bool_)
        for side, names in self._items.items():
            items = [item for item, label in enumerate(rules.itemsets.labels) if label in names]
            chosen &= (index.overlaps(items) > 0)[getattr(rules, side)]
        return _secrets(rules.take(np.flatnonzero(chosen)))


def _texts(dataset: Dataset, column: str | None) -> list[tuple[str, str]]:
    """Each item's label, with every text by which a glob may find it."""
    labels = dataset.transactions.labels
    if column is None:
        return [(label, label) for label in labels]
    check_columns([column], dataset.summary.columns)
    frame = FileRows.of(dataset, [column])
    cells = frame.columns[column]
    pairs = np.unique(frame.entry_items.astype(np.int64) << 32 | cells.codes).tolist()
    return [(labels[pair >> 32], cells.values[pair & 0xFFFFFFFF]) for pair in pairs]


def _matching(glob: str, texts: list[tuple[str, str]], dataset: Dataset) -> set[str]:
    # Brackets are common in product names, so they stand for themselves.
    expression = re.compile(translate(folded(glob).replace("[", "[[]")))
    if found := {label for label, text in texts if expression.match(folded(text))}:
        return found
    hint = nearest(glob.strip("*"), (text for _, text in texts))
    if hint and not {"*", "?"} & set(glob):
        hint += f"; a glob covers the whole name, so try '*{glob}*'"
    elif not hint and (columns := dataset.summary.other_columns):
        hint = f"; `column` can name another column to match: {', '.join(columns)}"
    raise UnknownItem(f"the pattern {glob!r} matches no item{hint}")


def _with_reverses(mark: Sensitive, secrets: list[SensitiveRule]) -> list[SensitiveRule]:
    both_ways = isinstance(mark, Reversible) and mark.both_ways
    return secrets + [secret.reversed() for secret in secrets if both_ways]


def _secrets(rules: Rules) -> list[SensitiveRule]:
    _check_size(len(rules))
    return [SensitiveRule.of(rule.antecedent, rule.consequent) for rule in rules]


def _limited(secrets: list[SensitiveRule]) -> list[SensitiveRule]:
    secrets = list(dict.fromkeys(secrets))
    _check_size(len(secrets))
    return secrets


def _check_size(count: int) -> None:
    if count > MAX_SECRETS:
        raise LimitExceeded(
            f"the spec selects {count:,} sensitive rules, and the limit is {MAX_SECRETS:,}: "
            "narrow the marks or raise the thresholds"
        )
