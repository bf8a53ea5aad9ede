"""Messages name the spec's fields and the API's ids, which the reader of a page may never have seen."""

import re

_ID = "_[0-9a-f]{24}"

_PHRASES = {
    # Advice that only a caller of the API can follow.
    r":? (?:GET|POST) /v1/\S+\?wait=\d+": "",
    r" Submit the job again, with the default hider.*": "",
    r",? or allow more with max_\w+": "",
    r"\. Long transactions make long rules.*": "",
    r" or set max_length": "",
    r"`sanitize` with the default hider, .* work in": "Hiding with the recommended method works in",
    r" If it is for the same one, give `default` there\.": " If it is for the same one, give it a name.",
    r"name (?:them|one) in `recipient`": "choose them as the recipient",
    r"(?:add it to|Add it to) keep_columns": "release that column",
    r"out of keep_columns": "out",
    r"correct its role in `columns`": "correct its role",
    r"(?:Give it the role `date`|Say so), as in \"columns\".*": "Say so in the table of columns.",
    r"^columns: ": "",
    r'with "send": "\w+", and this spec does not\..*': (
        "as a pseudonym, a coarser time or a blank. In the table of columns, send it that way again, "
        "or choose “As it is from now on”"
    ),
    r"a product of `orders_with`": "one of the chosen products",
    r'with "orders_with": .*': "with the setting “Orders sent”",
    r"leave out min_support, min_count and min_confidence": "use no thresholds, or send all the orders",
    r"because the spec accepts that": "because you accepted that",
    r"list it in accept_exposure": "accept the risk",
    r"list them in `protect`": "list them as items never to edit",
    r"set stand_ins to `keep`": "keep the stand-ins",
    r"Mark with both_ways to hide it too": "To hide it too, hide each rule in reverse",
    r"Under secrecy `thresholds`": "When hiding from the thresholds only,",
    r"under secrecy `thresholds`": "hidden from the thresholds only",
    r"use secrecy `unlinked`, with a hider that can unlink": "hide from an analyst",
    r"the secrecy must stay `unlinked`[^;.]*": "the secrets must stay hidden from an analyst",
    r"Secrecy `unlinked`": "Hiding from an analyst",
    r"secrecy `unlinked`": "hiding from an analyst",
    r"`thresholds`": "hiding from the thresholds only",
    r"a `products` mark": "marking a product",
    r"Give fewer or coarser columns in `totals_by`, or an empty list": "Keep exact totals by fewer columns",
    r"the spec's own thresholds": "your thresholds",
    r"the spec's marks": "your marks",
    r"As the spec accepts": "As you accepted",
    r"the spec selects": "your marks select",
    r"this spec asks for": "you chose",
    r"the default hider": "the recommended method",
    r"this hider": "this method",
    r"the recipient 'default'": "the unnamed recipient",
    r"it is not the version that `If-Match` names; fetch it again": "somebody else has just changed it",
    rf"there is no \w+ '\w+{_ID}'": "it is no longer there, and may have been deleted",
    rf"job{_ID} cannot be withdrawn": "this release cannot be withdrawn",
    rf"must build on job{_ID}": "must build on the earlier one",
    rf"job{_ID}": "an earlier release",
    rf"(?:the policy )?pol{_ID}": "the policy",
    rf"(?:dataset )?ds{_ID}": "the file",
}
_FIELDS = {
    "accept_exposure": "the list of accepted risks",
    "based_on": "building on an earlier release",
    "both_ways": "hiding in reverse",
    "keep_columns": "the list of released columns",
    "max_edits": "the limit on edits",
    "max_item_loss": "the limit on each item's loss",
    "max_itemsets": "the limit on combinations of items",
    "max_rules": "the limit on rules",
    "min_confidence": "the confidence",
    "min_count": "the support",
    "min_support": "the support",
    "min_transactions": "minimum size",
    "orders_with": "the setting “Orders sent”",
    "stand_ins": "the choice about stand-ins",
    "totals_by": "keeping totals by column",
    "as_shown": "“Hidden rows and columns”",
    "bin_edges": "the ranges",
}

REWORDINGS = [
    *_PHRASES.items(),
    *((rf"\b{field}\b", words) for field, words in _FIELDS.items()),
    ("`protect`", "the list of items never to edit"),
    ("`sensitive`", "the list of secrets"),
    ("`", ""),
]
"""Patterns and their replacements, in order. The console applies them too, so they suit JavaScript."""


def in_words(message: str) -> str:
    for pattern, words in REWORDINGS:
        message = re.sub(pattern, words, message)
    return message
