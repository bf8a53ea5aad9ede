"""All that is settled before a hider runs, so that several hiders can share it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from ruleveil._utils.arrays import Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.core.names import check_columns, check_items
from ruleveil.core.progress import Progress, Stopwatch, silent
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds, exact
from ruleveil.errors import BudgetExceeded, InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.mining import Itemsets, derive_rules
from ruleveil.mining.rule_index import RuleIndex, itemsets_at
from ruleveil.operations.select import Selector
from ruleveil.releases import History, Ledger
from ruleveil.releases.matching import hashes
from ruleveil.schemas.report import Measures
from ruleveil.schemas.spec import HidingSpec
from ruleveil.views.definition import View, required_lenses
from ruleveil.views.projection import Demands


class Plan:
    """Checks the spec against the data, selects the secrets and mines the original."""

    def __init__(
        self, dataset: Dataset, spec: HidingSpec, earlier: Ledger | None = None, progress: Progress = silent
    ) -> None:
        self.dataset = dataset
        self.data = dataset.transactions
        self.spec = spec
        self.stopwatch = Stopwatch(progress)
        self.kept_columns = _kept_columns(dataset, spec)
        key = dataset.summary.reading.transaction
        # One part of a compound key, such as the member of (member, date), can regroup the rows too.
        self.released_columns = [*self.kept_columns, *(key if len(key) > 1 else [])]
        check_items(spec.protect, self.data.labels)
        if earlier and sorted(earlier.bin_edges) != sorted(dataset.summary.reading.bin_edges):
            raise InvalidSpec(
                "the earlier release cut its numbers into other ranges, so its rows cannot be recognised: "
                f"read this file with bin_edges {earlier.bin_edges}"
            )
        # An earlier release was edited to the margins that its seed drew, and cannot be edited further.
        default_seed = earlier.seed if earlier else int(dataset.sha256[:13], 16)
        self.seed = default_seed if spec.seed is None else spec.seed

        with self.stopwatch.stage("selecting"):
            self.selector = Selector(dataset, spec)
            self.secrets = list(
                dict.fromkeys([*self.selector.select(), *(earlier.secrets if earlier else ())])
            )
            self.frame = FileRows.of(
                dataset, list(dict.fromkeys([*self.released_columns, *spec.view_columns]))
            )
            self.history = History(earlier, self.data, self.keys) if earlier else None

        # Rules too many to mine leave the cost uncounted; named rules can be hidden all the same.
        self.itemsets: Itemsets | None = None
        self.rules: RuleIndex | None = None
        with self.stopwatch.stage("mining"), suppress(BudgetExceeded):
            self.itemsets = itemsets_at(self.data, spec.thresholds, spec)
            self.rules = RuleIndex(derive_rules(self.itemsets, spec.thresholds, spec.max_rules))

    @cached_property
    def keys(self) -> Ints | None:
        keys = self.dataset.keys()
        return None if keys is None else hashes(keys)

    def measures(self, secret: SensitiveRule) -> Measures:
        """In the original."""
        both, antecedent, consequent = map(self.data.count_named, (secret.items, *secret))
        return Measures.of(both, antecedent, consequent, self.data.n)

    def is_visible(self, secret: SensitiveRule) -> bool:
        """In the original, at the spec's own thresholds."""
        both, antecedent = map(self.data.count_named, (secret.items, secret.antecedent))
        return self._thresholds(secret).visible(both, antecedent, self.data.n)

    def margin(self, secret: SensitiveRule) -> Fraction:
        return secret.margin(exact(self.spec.margin), self.seed)

    def demands(self, secrets: Iterable[SensitiveRule]) -> Demands:
        return {secret: self._thresholds(secret).lowered(self.margin(secret)) for secret in secrets}

    def lenses(self, secrets: Iterable[SensitiveRule]) -> list[View]:
        return required_lenses(self.frame, self.spec.views, secrets)

    def _thresholds(self, secret: SensitiveRule) -> Thresholds:
        thresholds = self.spec.thresholds
        return thresholds if secret.antecedent else replace(thresholds, confidence=Fraction(0))


def _kept_columns(dataset: Dataset, spec: HidingSpec) -> list[str]:
    summary = dataset.summary
    named = summary.other_columns if spec.keep_columns == "all" else spec.keep_columns
    check_columns([*named, *spec.view_columns, *spec.accept_exposure], summary.columns)
    for name in spec.view_columns:
        if name in summary.other_columns and name not in named:
            raise InvalidSpec(
                f"a view uses the column {name!r}, which is not released: add it to keep_columns"
            )
    return [name for name in summary.other_columns if name in named]
