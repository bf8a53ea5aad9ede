"""Invented orders with the columns of Shopify's export."""

import numpy as np
import pandas as pd

FIRST = ["Ada", "Bruno", "Chloe", "Dev", "Elin", "Femi", "Greta", "Hugo", "Ines", "Jon", "Kaya", "Lev"]
LAST = ["Abbot", "Brook", "Clay", "Dale", "Eddy", "Ford", "Glen", "Heath", "Isle", "Moor", "Reed", "Stone"]
TAXES = {
    "CA": [0.06, 0.0125, 0.01],
    "NY": [0.04, 0.045, 0.00375],
    "TX": [0.0625, 0.02],
    "OR": [],
    "WA": [0.065],
}


def export(lines, rng):
    rows = []
    for number, (key, own) in enumerate(lines.groupby("Order")):
        who = int(own.Customer.iat[0][1:])
        name, state = f"{FIRST[who % 12]} {LAST[who // 12 % 12]}", list(TAXES)[who % 5]
        gross = round((own.Quantity * own.Price).sum(), 2)
        code = rng.choice(["", "", "", "WELCOME10", "SPRING20"])
        discount = round(gross * int(code[-2:] or 0) / 100, 2)
        subtotal, shipping = round(gross - discount, 2), rng.choice([4.95, 4.95, 9.95])
        taxes = [round(subtotal * rate, 2) for rate in TAXES[state]]
        total, is_refunded = round(subtotal + shipping + sum(taxes), 2), rng.random() < 0.04
        created = pd.Timestamp(own.Date.iat[0]) + pd.Timedelta(minutes=480 + 37 * (number % 14))
        stamp = f"{created:%Y-%m-%d %H:%M:%S} -0500"
        head = {
            "Financial Status": "refunded" if is_refunded else "paid",
            "Paid at": stamp,
            "Fulfilled at": f"{created + pd.Timedelta(hours=rng.integers(5, 70)):%Y-%m-%d %H:%M:%S} -0500",
            "Accepts Marketing": ["yes", "no"][who % 2],
            "Currency": "USD",
            "Subtotal": subtotal,
            "Shipping": shipping,
            "Taxes": sum(taxes),
            "Total": total,
            "Discount Code": code,
            "Discount Amount": discount,
            "Shipping Method": "Express" if shipping > 5 else "Standard",
            "Billing Name": name,
            "Billing Street": f"{who + 3} {LAST[who % 11]} Road",
            "Billing City": f"{LAST[who % 7]}ton",
            "Billing Zip": f"'{10_000 + 317 * who}",
            "Billing Province": state,
            "Billing Phone": f"+1 555 01{who:05}",
            "Notes": f"please leave the {own.Product.iat[0]} at the back door" if rng.random() < 0.1 else "",
            "Payment Reference": f"c{rng.integers(10**13, 10**14)}.1",
            "Refunded Amount": total * is_refunded,
            "Outstanding Balance": 0.0,
            "Id": str(5 * 10**12 + 32_768 * 17 * key + rng.integers(9999)),
            "Risk Level": "Low" if rng.random() < 0.97 else "High",
            "Source": rng.choice(["web", "web", "pos"]),
        }
        for place in range(5):
            head[f"Tax {place + 1} Name"] = (
                f"{state} Tax {TAXES[state][place]:.3%}" if place < len(taxes) else ""
            )
            head[f"Tax {place + 1} Value"] = taxes[place] if place < len(taxes) else np.nan
        for place, line in enumerate(own.itertuples()):
            each = {
                "Order": f"#{key}",
                "Email": f"{name.replace(' ', '.').lower()}{who}@example.com",
                "Created at": stamp,
                "Lineitem quantity": line.Quantity,
                "Product": line.Product,
                "Lineitem price": line.Price,
                "Lineitem sku": f"SKU-{line.Product[1:]}7",
                "Lineitem requires shipping": "true",
                "Lineitem discount": 0.0,
                "Vendor": f"Maker {int(line.Product[1:]) % 4}",
            }
            rows.append(each | (head if place == 0 else {}))
    frame = pd.DataFrame(rows)
    money = frame.select_dtypes(float)
    return frame.assign(**money.map("{:.2f}".format, na_action="ignore"))
