"""What titles say of a role. They settle only what the values leave open."""

import re

from ruleveil.formats import words

_ID = "(id|no|nr|num|number|nummer|code|key|ref)"
_LINE = "(line|item|lineitem|orderlines?|row)"
_SALE = f"({words.KEY}|sales?|sold|created|placed|ordered|booking)"
_WHEN = "(date|day|time|datetime|timestamp|ts|datum|fecha|data|at|on)"

QUANTITY = f"({_LINE}|order|product)*(qty|units|pieces|menge|anzahl|quantit[yaàeé]|cantidad)(sold|ordered)?"
PRICE = (
    f"({_LINE}|unit|retail|sale|menu|product|einzel)*(price|preis|prix|prezzo|precio)(each|perunit|unitario)?"
)
AMOUNT = (
    f"({_LINE}|net|gross|total|sub|extended)*"
    "(amount|total|totalprice|sales|salesvalue|revenue|value|betrag|umsatz|importo)"
)
CUSTOMER = f"(customer|client|member|user|shopper|household|buyer|kunden?|loyalty(card)?)({_ID}|name)?"
STORE = f"(store|shop|branch|outlet|location|filiale)({_ID}|name)?"
CURRENCY = ".*(currency|währung|devise|moneda)(code)?|ccy"
SALE_DATE = f"{_SALE}?{_WHEN}+(utc|local)?|{_WHEN}(of)?{_SALE}"
ANY_DATE = ".*(date|day|time|datum|fecha|created|stamp).*"
LATER_DATE = ".*(ship|deliver|dispatch|fulfil|cancel|refund|return|due|updat|modif|paid|export|load).*"
NO_SALE_DATE = ".*(since|birth|dob|join|regist|signup|first|last|expir|before|launch).*"
KIND_OF_LINE = f"({words.KEY}|event|line|doc|document)?(type|kind|status)"
LINE_DETAIL = (
    f"{words.LINE_ONLY}|{words.ITEM}|(line|item|product).*"
    "|price|preis|prix|precio|cost|discount|category|brand"
)
ORDER_DETAIL = (
    f"({words.KEY}|{words.PLACE}|{CUSTOMER}|grand|shipping|delivery|payment).*"
    "|(zip|post|postal)(code)?|year|month|week|day|weekday|hour|age"
)
RUNNING = ".*(running|cumulative|balance|todate|saldo).*|cum(?!e).*"
TOTAL = (
    f"{RUNNING}|.*(total|amount|revenue|spen[dt]|paid|summe|gesamt|betrag|montant|importe).*"
    f"|({words.KEY}|net|gross)?(sum|value|price|cost|sales|net|gross)"
)
TAX = "(total|sales)?(tax|taxes|vat|gst|mwst|tva|iva)(total|amount)?"
CHARGE = ".*(shipping|postage|freight|delivery|versand|discount|coupon|rabatt|fee|tip(?!o)).*"
PERSON = (
    ".*(email|phone|mobile|street|address|surname).*|tel"
    "|(first|last|full|given|family|customer|client|member|buyer|billing|shipping|contact|recipient)name"
)


def fit(name: str, *patterns: str) -> bool:
    """Whether a column's name does, or its last part, as in `items.price` or `Till[Quantity]`."""
    last = re.split(r"[./\[]", name)[-1]
    return words.is_called(name, *patterns) or words.is_called(last, *patterns)
