"""The verdict in a sentence or two."""

from collections.abc import Sequence

from ruleveil.mining.links import TOP_PARTNERS
from ruleveil.reporting.links import partners_found
from ruleveil.schemas.links import LinkResult


def analyst_finds(links: Sequence[LinkResult]) -> str:
    if not links:
        return "No secret here has a link that an analyst could look for."
    linked = [link for link in links if link.linked]
    if linked:
        sentence = f"An analyst can still tell {_share(linked, links)} from chance."
    else:
        sentence = f"An analyst cannot tell {_share(links, links, 'any of the ')} from chance."
    if (found := partners_found(links)) is not None:
        ranked = max(link.ranked for link in links)
        sentence += f" Asked what goes with a secret product, the copy names {found:.0%} of its best partners"
        sentence += f" (a guess would name {min(1, TOP_PARTNERS / ranked):.0%})." if ranked else "."
    if low := [link for link in links if link.below_chance]:
        names = "; ".join(link.subject for link in low[:3]) + " and others" * (len(low) > 3)
        sentence += f" These now stand out by meeting less often than chance: {names}."
    return sentence


def release_headline(analyst: str, *, passed: bool, unlinks: bool) -> str:
    if not passed:
        return f"Not hidden, so there is no copy. {analyst}"
    return f"{'Unlinked' if unlinks else 'Hidden from the thresholds only'}. {analyst}"


def _share(some: Sequence[LinkResult], of: Sequence[LinkResult], whole: str = "all ") -> str:
    """Such as "2 of the 7 secret rules or the partners of the secret product"."""
    parts = []
    for kind, prefix in (("rule", ""), ("product", "the partners of ")):
        count, total = (sum(link.kind == kind for link in links) for links in (some, of))
        if count and total == 1:
            parts.append(f"{prefix}the secret {kind}")
        elif count:
            parts.append(
                f"{prefix}{whole if count == total else f'{count:,} of the '}{total:,} secret {kind}s"
            )
    return (" and " if whole == "all " else " or ").join(parts)
