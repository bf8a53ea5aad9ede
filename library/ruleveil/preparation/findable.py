"""Refuses a job whose secrets are not in the file as it was read. Hiding them would prove nothing."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.errors import AmbiguousFile, NothingToHide
from ruleveil.formats import Dataset
from ruleveil.formats.item_names import STYLES

_OPENING = r"""^(c\(|[\[{"'])+"""
# What may be attached to a name. Product names do not look like these, so one is enough.
_SURE = {
    "a quantity": (STYLES["2 x tea"], STYLES["tea=2"], r"(?<=\d)\.0+$", r"\(\d\.\d+\)$"),
    "an id": (r"^\w*\d ?[:;|\t] ?",),
    "brackets or quotes": (
        rf"""{_OPENING}|["']*[\]}}]$""",
        rf"""{_OPENING}|["']+\)?$""",
        r"[,;|]$",
    ),
}
# A real name may look like these, as `60 cake cases` does, so it takes a good share of the items.
_LIKELY = {
    "a quantity": (STYLES["2 tea"], STYLES["tea x2"], STYLES["tea (2)"]),
    # Whatever else a till may write with a name, such as `tea - 2`, `tea 2 pcs`, `tea <2>` or `2 St. tea`.
    "a number": (r"\W+\d.{0,12}$", r" ?[(\[{<].*\d.*", r"^\W*\d[\d.,]*\W+", r"^\W*\d[\d.,]* ?\w{1,6}\W+"),
}
_ZERO_PADDED = re.compile(r"^0+(?=\d+$)")
_LEAST_ITEMS, _LEAST_SHARE = 3, 0.05
_SHOWN = 3


def nothing_to_hide(cause: str, dataset: Dataset) -> NothingToHide:
    return NothingToHide(
        f"{cause}, so there is nothing to hide. {dataset.how_it_was_read()} "
        "If that is wrong, correct the reading options. If it is right, correct or drop the mark."
    )


def never_together(rule: SensitiveRule, dataset: Dataset) -> NothingToHide:
    return nothing_to_hide(f"the items of '{rule}' never occur together", dataset)


def check_stand_alone(marked: Collection[str], dataset: Dataset, acknowledged: Iterable[str] = ()) -> None:
    """`2 x oat milk` would keep the rules of `oat milk`, under a verdict that they are hidden."""
    if dataset.summary.layout == "table":
        return
    labels = dataset.transactions.labels
    known, names = {*marked, *acknowledged}, {*labels, *marked}
    worded = [label for label in labels if not label.isdecimal()]
    # A workbook that was once read as stored, and is now read as shown, has `00007` for `7`.
    for name, padded in _names_inside(_ZERO_PADDED, labels, names).items():
        if name not in dataset.transactions.ids and known.isdisjoint(padded):
            raise AmbiguousFile(
                f"the file has {padded[0]!r} but not the marked {name!r}. {dataset.how_it_was_read()} "
                "Mark the name as it is spelled now, or read a workbook with `as_shown` set to false."
            )
    for patterns, is_sure in ((_SURE, True), (_LIKELY, False)):
        for attached, pattern in ((what, each) for what, several in patterns.items() for each in several):
            inside = _names_inside(re.compile(pattern), worded, names)
            is_habit = len(inside) >= max(_LEAST_ITEMS, _LEAST_SHARE * len(labels))
            for name in sorted(inside.keys() & marked) if is_sure or is_habit else ():
                if others := [label for label in inside[name] if label not in known]:
                    raise AmbiguousFile(
                        f"{name!r} also stands inside other items with {attached} attached, such as "
                        f"{', '.join(map(repr, others[:_SHOWN]))}, and those would not be hidden. "
                        f"{dataset.how_it_was_read()} Correct the reading options or the file. If these "
                        "really are other items, mark them too, or list them in `protect`."
                    )


def _names_inside(
    attachment: re.Pattern[str], labels: Sequence[str], names: Collection[str]
) -> dict[str, list[str]]:
    """For each of the names, the labels that are that name with something attached."""
    found = defaultdict(list)
    for label in filter(attachment.search, labels):
        if (name := attachment.sub("", label)) in names:
            found[name].append(label)
    return found
