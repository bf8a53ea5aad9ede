"""The verdict in a sentence or two."""

from collections.abc import Sequence

from ruleveil.mining.links import TOP_PARTNERS
from ruleveil.reporting.links import partners_found
from ruleveil.schemas.links import LinkResult
from ruleveil.schemas.report import Report
from ruleveil.schemas.reservations import judge_release


def analyst_finds(links: Sequence[LinkResult], *, any_shown_before: bool) -> str:
    """`any_shown_before` covers the secrets that have no link in this file, too."""
    linked, shown, predicted = (
        [link for link in links if leak in link.leaks] for leak in ("linked", "shown_before", "predicted")
    )
    sentences = []
    if linked:
        sentences.append(f"An analyst can still tell {_share(linked, links)} from chance.")
    if shown or any_shown_before:
        sentences.append(f"Rows that were sent before still give away {_share(shown, links) or 'a secret'}.")
    if predicted:
        sentences.append(
            f"A recipient can find {_share(predicted, links)} through stand-ins: items linked to both sides."
        )
    if links and not sentences:
        sentences.append(f"An analyst cannot tell {_share(links, links, 'any of the ')} from chance.")
    sentence = " ".join(sentences) or "No secret here has a link that an analyst could look for."
    if (found := partners_found(links)) is not None:
        ranked = max(link.ranked for link in links)
        sentence += f" Asked what goes with a secret product, the copy names {found:.0%} of its best partners"
        sentence += f" (a guess would name {min(1, TOP_PARTNERS / ranked):.0%})." if ranked else "."
    if low := [link for link in links if link.below_chance]:
        names = "; ".join(link.subject for link in low[:3]) + " and others" * (len(low) > 3)
        sentence += f" These now stand out by meeting less often than chance: {names}."
    return sentence


def release_headline(report: Report) -> str:
    if not report.verified:
        if unvouched := report.unvouched_columns:
            return f"There is no copy, because {', '.join(unvouched)} cannot be vouched for."
        return f"Not hidden, so there is no copy. {report.audit.headline}"
    return " ".join(
        filter(
            None,
            [
                judge_release(report).opening,
                report.audit.headline,
                report.totals_in_words,
                report.cuts_in_words,
                report.notable_figure,
                report.columns_in_words,
            ],
        )
    )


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
