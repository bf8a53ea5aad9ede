"""The console's forms take their defaults and limits from the service."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.deployment import deployment
from tests.support import EXAMPLE_A_TEXT

OTHER_DEFAULTS = Path(__file__).with_name("other_defaults")


@pytest.fixture
def stack(browser, tmp_path, monkeypatch):
    """A service with other defaults. It asks for `browser` so as not to start where there is none."""
    monkeypatch.setenv("PYTHONPATH", str(OTHER_DEFAULTS), prepend=os.pathsep)
    with deployment("embedded", tmp_path) as running:
        yield running


def limits(field):
    return field.get_attribute("min"), field.get_attribute("max")


@pytest.mark.exhaustive
def test_defaults_and_limits_changed_in_the_service_reach_the_forms(console, api):
    console.open(api.dataset(EXAMPLE_A_TEXT, name="example.dat"))
    console.press("Correct the reading")
    console.choose("A table of attributes")
    console.unfold("More options")
    bins = console.field("Ranges for a number column")
    assert limits(bins) == ("2", "9")
    expect(bins).to_have_attribute("placeholder", "Automatic: 7")
    console.press("Cancel")

    console.press("Choose the secrets")
    console.name_recipient("Tolliver")
    console.follow("Pick single rules")
    console.set_thresholds(30, 40)
    console.press("Find the rules")
    console.page.locator("tbody input").first.check()
    console.press("Continue")
    margin = console.field("Margin, in %")
    assert (margin.input_value(), *limits(margin)) == ("17", "2", "30")
    assert console.field("Hiding method").input_value() == "fhsar"

    console.press("Hide the secrets")
    spec = api.read(console.released_job(api)["links"]["report"])["spec"]
    assert (spec["margin"], spec["hider"]) == (0.17, "fhsar")

    lifetime = api.read("/openapi.json")["components"]["schemas"]["LinkBody"]["properties"]["expires_in"]
    console.press("Make a download URL")
    assert console.field("It works for").input_value() == str(lifetime["default"])
