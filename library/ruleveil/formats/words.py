"""What the names of columns and the texts of cells commonly mean."""

import re
from collections.abc import Iterable

import numpy as np

from ruleveil._utils.arrays import Bools, Floats
from ruleveil.formats.texts import Texts

MISSING = frozenset({"", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none"})
OPPOSITES = {"1": "0", "1.0": "0.0", "true": "false", "t": "f", "yes": "no", "y": "n", "x": ""}
FLAGS = MISSING | set(OPPOSITES) | set(OPPOSITES.values())
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?"
DATE = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?"
MOMENT = rf"(?:{DATE})(?:[ T]\d\d?:.*)?|\d\d?:\d\d(?::\d\d)?"

_ID = "(id|no|nr|num|number|nummer|code|key|ref)"
KEY = (
    f"{_ID}?(transaction|trans|txn|tx|order|invoice|receipt|basket|cart|ticket|bill|session|visit|sale"
    f"|purchase|bestellung|bestell|beleg|bon|rechnung|commande|facture|pedido|factura)s?{_ID}?|tid"
)
ROW_KEY = f"{_ID}|index|row{_ID}?|unnamed0|indexlevel0"
ITEM = (
    f"{_ID}?(item|product|sku|stock(?=code)|good|article|artikel|produkt|produit|producto|upc|ean|barcode)s?"
    f"({_ID}|names?|description|desc|list|ids|bought|purchased)?"
)
PLAIN_KEY = "(order|transaction)id"
ITEM_NAME = "(line|menu|order)?(item|product|article|artikel|produkt|produit|producto)(name|title)?"
ITEM_COLUMN = f"{ITEM_NAME}|(line|menu|order)?({ITEM})"
ITEM_TEXT = "description"
SLOT = rf"({ITEM})\d{{1,5}}"
SUM = (
    "(?:(?:grand|sub|order|sous|eind)?[- \xa0]?(?:total[est]?|totaal)|(?:zwischen|gesamt)?summe"
    "|gesamt(?:ergebnis)?|summ?a|razem|celkem|итого)"
)
SUM_COLUMN = "(grand|sub|row)totals?|all|summe|gesamt(ergebnis)?|totalgénéral|totalgeneral|totalecomplessivo"
MEASURE = "age|year|month|week|day|hour|.*(price|cost|amount|total|quantity|qty|count)"
PLACE = f"(store|shop|branch|till|register){_ID}?"
CUSTOMER = f"(customer|client|member|user|shopper)({_ID}|name)?"
DETAIL = (
    f"{PLACE}|{CUSTOMER}|({KEY})?(date|time|datetime|timestamp|total|size|line{_ID}?)"
    "|country|(unit)?price|quantity|qty|amount|(item)?count|(n|num|numberof)items"
)
LINE_ONLY = (
    f"({ITEM}|line)?(quantity|qty|units|menge|quantité|cantidad)(ordered|sold)?"
    "|(unit|item|product|list)(price|cost)|priceeach|priceperunit|einzelpreis|(item|product)?description"
)
ORDER_ONLY = f"{KEY}|{PLACE}|{CUSTOMER}|({KEY}|created)?(date|time|datetime|timestamp)|createdat"
LINE_NUMBER = f"({KEY})?(line|lineitem|pos|position|seq|sequence){_ID}?"


def is_called(title: str, *patterns: str) -> bool:
    """Case, spaces and punctuation in the title do not matter."""
    squashed = re.sub(r"[\W_]", "", title.lower())
    return any(re.fullmatch(pattern, squashed) for pattern in patterns)


def is_an_id(title: str) -> bool:
    return is_called(title, KEY, ROW_KEY) or bool(re.search(rf"(?i:[\W_]{_ID})$|[a-z](Id|ID|No)$", title))


def among(values: Texts, known: Iterable[str]) -> Bools:
    """Whether each value is one of these lower-case words, in any case."""
    return values.lower().index_in(Texts.of(known)) >= 0


def ungrouped(values: Texts, marks: str) -> Texts:
    """Numbers lose these marks, which are a class of RE2, from between their thousands."""
    grouped = np.flatnonzero(values.matches(rf"[-+]?[1-9]\d{{0,2}}([{marks}]\d{{3}})+([^\d{marks}]\d+)?"))
    return values.put(grouped, values.take(grouped).without(f"[{marks}]"))


def numbers(values: Texts, *, decimal_comma: bool) -> Floats:
    """NaN for what is not a number, such as the code `007`. `decimal_comma` settles `1,234`."""
    plain = (values if decimal_comma else ungrouped(values, ",")).replace(",", ".")
    numeric = np.flatnonzero(plain.matches(NUMBER) & ~plain.matches(r"0\d+"))
    parsed = np.full(len(values), np.nan)
    parsed[numeric] = plain.take(numeric).floats()
    return parsed
