"""The main flow in Firefox."""

import shutil

import pytest

from tests.deployment import until
from tests.service.console.firefox import firefox
from tests.shop_lines import HEADER, baskets_of, lines_of, link, month_lines

ENTER = "\ue007"


@pytest.fixture
def browser(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("no Firefox on PATH")
    with firefox(program, tmp_path) as running:
        yield running


@pytest.mark.exhaustive
def test_two_months_for_a_recipient(browser, url, api, tmp_path):
    def upload(name, *months):
        (tmp_path / f"{name}.csv").write_text(HEADER + "".join(month_lines(n, orders=300) for n in months))
        browser.type("//section[h2='Drop a file here']/input", str(tmp_path / f"{name}.csv"))
        browser.shows("Who gets this file?")

    def download(name):
        browser.click("Download the file")
        path = tmp_path / f"{name}-release.csv"
        return until(lambda: path.exists() and not [*tmp_path.glob("*.part")] and path.read_text(), 60)

    browser.call("Navigate", url=url)
    browser.type("//input[@type='password']", api.key + ENTER)
    upload("january", 1)
    browser.click("Choose the secrets")
    browser.type("//dialog//input", "Tolliver" + ENTER)
    browser.type("//input[@aria-label='Secret product']", "coffee" + ENTER)
    browser.shows("Bought with it")
    browser.click("Pick single rules")
    browser.click("Go on without thresholds")
    browser.click("Continue")
    browser.shows("Hiding 1 product")
    browser.click("Hide the secrets")
    browser.shows("The secret product is hidden from an analyst")
    january = download("january")

    browser.click("Files")
    upload("to-february", 1, 2)
    browser.click("Tolliver")
    browser.click("Hide the secrets")
    browser.shows("january.csv, sent")
    february = download("to-february")
    assert february.startswith(january)
    assert abs(link(baskets_of(lines_of(february)), "nappies", "coffee")) < 3
