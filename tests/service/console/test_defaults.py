"""The console's forms take their defaults and limits from the service."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.deployment import PATIENCE, deployment
from tests.service.console.browsing import Console
from tests.support import EXAMPLE_A_TEXT

pytestmark = pytest.mark.xdist_group("console")

OTHER_DEFAULTS = Path(__file__).with_name("other_defaults")


@pytest.fixture
def changed_stack(tab, tmp_path, monkeypatch):
    """A service with other defaults. It asks for `tab` so as not to start where there is no browser."""
    monkeypatch.setenv("PYTHONPATH", str(OTHER_DEFAULTS), prepend=os.pathsep)
    with deployment("embedded", tmp_path) as running:
        yield running


@pytest.fixture
def api(changed_stack):
    return changed_stack.new_owner()


@pytest.fixture
def visitor(tab, changed_stack):
    url = changed_stack.service.url
    with tab.page.context.browser.new_page(base_url=url) as page:
        page.set_default_timeout(PATIENCE * 1000)
        visitor = Console(page, url)
        page.goto("/")
        yield visitor
        assert visitor.faults == []


def limits(field):
    return field.get_attribute("min"), field.get_attribute("max")


def test_defaults_and_limits_changed_in_the_service_reach_the_forms(console, api):
    console.open(api.dataset(EXAMPLE_A_TEXT, name="example.dat"))
    console.press("No, correct it")
    console.unfold("More options")
    bins = console.field("Ranges for a number column")
    assert (bins.get_attribute("placeholder"), *limits(bins)) == ("7", "2", "9")

    console.page.reload()
    console.follow("Yes, choose thresholds")
    console.set_thresholds(30, 40)
    console.follow("Find the rules")
    console.page.locator("tbody input").first.check()
    console.press("Continue")
    console.unfold("Safety margin")
    console.unfold("Method")
    margin = console.field("Margin, in %")
    assert (margin.input_value(), *limits(margin)) == ("17", "2", "30")
    assert console.field("Hiding method").input_value() == "fhsar"

    console.press("Hide the secrets")
    expect(console.button("Download the file")).to_be_visible()
    spec = api.read(f"/v1/jobs/{console.current_id()}")["spec"]
    assert (spec["margin"], spec["hider"]) == (0.17, "fhsar")

    lifetime = api.read("/openapi.json")["components"]["schemas"]["LinkBody"]["properties"]["expires_in"]
    console.press("Make a link")
    assert console.field("It works for").input_value() == str(lifetime["default"])
