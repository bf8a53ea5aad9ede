"""The table of columns."""

import io

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks.derived_columns import DERIVED, PLAIN, SECRET, order_lines
from tests.service.routes.releasing import new_recipient


def test_roles_are_shown_and_corrected(console, api):
    rng = np.random.default_rng(1)
    lines = order_lines(rng, 300)
    lines["Grams"] = DERIVED["weight"](lines, rng)
    lines["Tip"] = lines.Order * 37 % 499 / 100
    new_recipient(api, "Tolliver", {"sensitive": [{"products": SECRET}], "keep_columns": "all"})
    dataset = api.upload(lines.to_csv(index=False), transaction="Order", item="Product")
    api.put(
        f"/v1/datasets/{dataset['id']}/draft", json={"recipient": api.read("/v1/recipients")["data"][0]["id"]}
    )
    console.open(dataset, "/hide")

    expect(console.field("Role of Date")).to_have_value("date")
    console.shows("Grams is left out. It seems to rest on the order's lines")
    console.shows("Tip is left out.")
    console.field("Role of Tip").focus()
    console.field("Role of Tip").select_option("order_detail")
    expect(console.field("Role of Tip")).to_be_focused()
    console.lacks("Tip is left out.")
    assert console.fits_a_phone()
    console.field("Keep these choices").check()
    console.press("Hide the secrets")
    console.shows("Left out: Grams")
    console.page.screenshot(path="/tmp/c2.png", full_page=True)
    assert list(pd.read_csv(io.StringIO(console.download("Download the file")[1]))) == [*PLAIN, "Tip"]
