"""What two recipients would learn by putting their copies side by side."""

from collections.abc import Iterable, Iterator

import numpy as np

from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.preparation.job import PreparedJob
from ruleveil.schemas.report import Pooling

_TELLING_SHARE = 0.25
_LISTED = 100


def describe_pooling(job: PreparedJob, release: Transactions) -> Iterator[Pooling]:
    """For each other recipient that holds some of these transactions."""
    own = [*job.rules, *job.secrets.rules], job.secrets.products
    for name, history in job.others.items():
        rows, ledger = np.flatnonzero(history.frozen), history.ledger
        original, ours, theirs = (
            each.take(rows) for each in (job.data, release, history.edits.apply(job.data))
        )
        differences = Edits.between(ours, theirs)
        pooled = Edits(added=differences.added).apply(ours)
        learned, share = _restored(_itemsets(*own), original, ours, pooled)
        their_secrets = _itemsets([*ledger.rules, *ledger.unlinked_rules], ledger.products)
        given_away, share_given = _restored(their_secrets, original, theirs, pooled)
        yield Pooling(
            recipient=name,
            shared_transactions=len(rows),
            differing_transactions=len(differences.rows),
            restored=share,
            secrets_learned=learned[:_LISTED],
            restored_for_them=share_given,
            their_secrets_learned=given_away[:_LISTED],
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
) -> tuple[list[str], float]:
    """Of the transactions in which a copy no longer shows a secret, the share in which the pool does."""
    counts = {}
    for name, items in secrets.items():
        if original.count_named(items):
            ids = [original.ids[item] for item in items]
            hidden = np.setdiff1d(original.supporters(ids), copy.supporters(ids))
            counts[name] = int(np.isin(hidden, pooled.supporters(ids)).sum()), len(hidden)
    learned = [name for name, (back, hidden) in counts.items() if back and back >= _TELLING_SHARE * hidden]
    total = sum(hidden for _, hidden in counts.values())
    return learned, sum(back for back, _ in counts.values()) / max(total, 1)
