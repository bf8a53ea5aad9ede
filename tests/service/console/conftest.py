import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.deployment import deployment, modes
from tests.service.console.browsing import QUIET, WAIT_MS, Console


@pytest.fixture(scope="session", params=modes("console", exhaustive="embedded"))
def stack(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    with deployment(request.param, folder, max_upload_mb=1, settle_seconds=0) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    """Not for the session: Playwright keeps an event loop running, which other tests must not meet."""
    # The shell has no interface of its own to draw, and takes a third of the time.
    installed = filter(None, map(shutil.which, ("chromium-headless-shell", "chromium")))
    chromium = next(installed, None) or pytest.skip("no chromium on PATH")
    expect.set_options(timeout=WAIT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def url(stack):
    return stack.service.url


@pytest.fixture
def visitor(browser, url):
    """A browser of its own, not yet signed in. Any fault in any of its tabs fails the test."""
    with browser.new_context(reduced_motion="reduce", has_touch=True) as context:
        context.set_default_timeout(WAIT_MS)
        tab = Console(context.new_page(), url)
        tab.go("/")
        yield tab
        assert tab.faults == []


@pytest.fixture
def console(visitor, api):
    visitor.sign_in(api.key)
    expect(visitor.heading("Files")).to_be_visible()
    return visitor
