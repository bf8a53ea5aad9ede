"""What an analyst finds of each secret, in words and with a picture."""

import shlex
from collections.abc import Sequence

from ruleveil.core.conditions import LINK_BOUND
from ruleveil.schemas.links import LinkResult, PartnerRank
from ruleveil_cli.naming import Names, some_of
from ruleveil_cli.terminal import say

SHOWN = 5
_BOUND = round(LINK_BOUND)
_NAMED = 3
_BELOW, _ABOVE = 3, 9
"""The places on either side of the band. Each is one unit of link, and the last takes all beyond it."""


def picture(before: float | None, after: float) -> str:
    """A scale with the band of chance in brackets. `*` is the link now, and `o` the link before."""
    places = list(f"{'.' * _BELOW}[{'-' * (2 * _BOUND + 1)}]{'.' * _ABOVE}")
    if before is not None:
        places[_place(before)] = "o"
    places[_place(after)] = "*"
    return "".join(places)


def _place(link: float) -> int:
    """Rounding never takes a link into the band."""
    zero, beyond = _BELOW + 1 + _BOUND, max(1, round(abs(link)) - _BOUND)
    if link > _BOUND:
        return zero + _BOUND + 1 + min(beyond, _ABOVE)
    if link < -_BOUND:
        return _BELOW - min(beyond, _BELOW)
    return zero + round(link)


def describe_links(links: Sequence[LinkResult], names: Names) -> None:
    """The secrets that still stand out come first, and then those that were strongest."""
    if not links:
        return
    ordered = sorted(
        links,
        key=lambda link: (not link.linked, not link.leaks, -(link.link_before or link.link_after)),
    )
    legend = "* now" if links[0].link_before is None else "o before, * now"
    say()
    say(f"Links ({legend}). Chance gives -{_BOUND} to {_BOUND}, the band in brackets.")
    for link in ordered[:SHOWN]:
        _describe_link(link, names)
    if rest := ordered[SHOWN:]:
        linked = sum(link.linked for link in rest)
        say(f"The JSON has {len(rest):,} more; still linked among them: {linked:,}.")
    _describe_below_chance(ordered, names)
    _describe_stand_ins(ordered, names)
    say()


def _describe_link(link: LinkResult, names: Names) -> None:
    scale, before = picture(link.link_before, link.link_after), link.link_before
    figures = f"{link.link_after:.1f}" if before is None else f"{before:.1f} > {link.link_after:.1f}"
    say(
        f"  {scale}  {_subject(link, names)}: {figures}, {_standing(link)}",
        "yellow" if link.leaks else "",
    )
    if link.secret_partner:
        say(f"    {_rank_of_secret(link, link.secret_partner, names)}")
    elif link.best_partners:
        say(f"    {_best_partners(link, names)}")


def _subject(link: LinkResult, names: Names) -> str:
    if link.kind == "product":
        return names.item(link.consequent[0])
    return names.rule(link.antecedent, link.consequent)


def _standing(link: LinkResult) -> str:
    if link.standing == "shown_before":
        return "shown by rows that were sent before"
    if link.standing == "predicted":
        return "predicted by its stand-ins"
    if link.linked:
        only_in_views = link.linked_in and abs(link.link_after) <= _BOUND
        return f"still linked ({some_of(link.linked_in, 1)})" if only_in_views else "still linked"
    if link.below_chance:
        return "below chance"
    # The verdict allows for counts that are too small to tell, and for exposure that the spec accepts.
    return "within chance" if link.link_after <= _BOUND else "not counted as linked"


def _rank_of_secret(link: LinkResult, partner: PartnerRank, names: Names) -> str:
    product = " and ".join(map(names.item, link.partners_of))
    among = f", given {' and '.join(map(names.item, link.among))}" if link.among else ""
    was = "" if partner.rank_before is None else f"was no. {partner.rank_before:,} and "
    now = f"is no. {partner.rank_after:,} of {link.ranked:,}"
    return f"Among the partners of {product}{among}, {names.item(partner.item)} {was}{now}."


def _best_partners(link: LinkResult, names: Names) -> str:
    best = link.best_partners[:_NAMED]
    items = ", ".join(names.item(partner.item) for partner in best)
    if link.link_before is None:
        return f"Its best partners are {items}."
    ranks = ", ".join(f"{partner.rank_after:,}" for partner in best)
    return f"Its best partners were {items}: now no. {ranks} of {link.ranked:,}."


def _describe_below_chance(links: Sequence[LinkResult], names: Names) -> None:
    if low := [_subject(link, names) for link in links if link.below_chance]:
        say(
            f"Below chance, where they stand out: {some_of(low, _NAMED, '; ')}. "
            "Low thresholds can force this; try higher ones, or none.",
            "yellow",
        )


def _describe_stand_ins(links: Sequence[LinkResult], names: Names) -> None:
    """A cut disarms all the stand-ins of a rule. A product's need marks of their own."""
    found = [(link, each) for link in links if not link.shown_before for each in link.stand_ins]
    if not found:
        return
    texts = {f"{names.item(each.item)} for {names.item(each.stands_for)}": None for _, each in found}
    link, first = found[0]
    if link.kind == "rule":
        offer = "sanitize with --secrecy unlinked --stand-ins cut"
    else:
        offer = f"add --hide-products {shlex.quote(first.item)}"
    say(
        f"Stand-ins still tell much of it: {some_of(list(texts), _NAMED, '; ')}. "
        f"To close the first gap, {offer}",
        "yellow",
    )
