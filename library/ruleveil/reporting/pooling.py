"""What two recipients would learn by putting their copies side by side."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.preparation.job import PreparedJob
from ruleveil.schemas.report import Pooling

_TELLING_SHARE = 0.25
_LISTED = 100


@dataclass(frozen=True)
class _Restored:
    """By secret: the transactions in which a copy no longer shows it, and those in which the pool does."""

    hidden: Counter[str]
    back: Counter[str]

    @property
    def share(self) -> float:
        return self.back.total() / max(self.hidden.total(), 1)

    @property
    def learned(self) -> list[str]:
        return [name for name, back in self.back.items() if back >= _TELLING_SHARE * self.hidden[name]][
            :_LISTED
        ]


def poolings(job: PreparedJob, release: Transactions) -> Iterator[Pooling]:
    """For each other recipient that holds some of these transactions."""
    own = _itemsets([*job.rules, *job.secrets.rules], job.secrets.products)
    sent = job.sent_of(release)[: len(job.data)] | (job.spec.orders_with is None)
    for name, history in job.others.items():
        rows = np.flatnonzero(history.was_sent & sent)
        ledger = history.ledger
        if not len(rows):
            continue
        original, ours, theirs = (
            each.take(rows) for each in (job.data, release, history.edits.apply(job.data))
        )
        differences = Edits.between(ours, theirs)
        pooled = Edits(added=differences.added).apply(ours)
        their_secrets = _itemsets([*ledger.rules, *ledger.unlinked_rules], ledger.products)
        for_us, for_them = (
            _restored(own, original, ours, pooled),
            _restored(their_secrets, original, theirs, pooled),
        )
        yield Pooling(
            recipient=name,
            shared_transactions=len(rows),
            differing_transactions=len(differences.rows),
            restored=for_us.share,
            secrets_learned=for_us.learned,
            restored_for_them=for_them.share,
            their_secrets_learned=for_them.learned,
        )


def pooling_note(pooling: Pooling) -> str:
    start = f"{pooling.recipient} holds {pooling.shared_transactions:,} of these transactions too"
    if not pooling.differing_transactions:
        return f"{start}, with the same edits, so pooling the copies would show nothing."
    return (
        f"{start}, and {pooling.differing_transactions:,} of them differ. By pooling the copies, the two "
        f"would get back {pooling.restored:.0%} of what this one hides, and "
        f"{pooling.restored_for_them:.0%} of what is hidden from {pooling.recipient}."
    )


def _itemsets(rules: Iterable[SensitiveRule], products: Iterable[str]) -> dict[str, tuple[str, ...]]:
    return {str(rule): rule.items for rule in rules} | {name: (name,) for name in products}


def _restored(
    secrets: dict[str, tuple[str, ...]], original: Transactions, copy: Transactions, pooled: Transactions
) -> _Restored:
    found = _Restored(Counter(), Counter())
    for name, items in secrets.items():
        if original.count_named(items):
            ids = [original.ids[item] for item in items]
            hidden = np.setdiff1d(original.supporters(ids), copy.supporters(ids))
            found.hidden[name] = len(hidden)
            if back := int(np.isin(hidden, pooled.supporters(ids)).sum()):
                found.back[name] = back
    return found
