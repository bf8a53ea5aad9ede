"""Signing in and out, in every tab, and what a page may load and run."""

import httpx2
import pytest
from playwright.sync_api import expect

from tests.deployment import modes
from tests.service.console.browsing import IMAGE


@pytest.mark.parametrize("stack", modes("console")[1:], indirect=True)
@pytest.mark.exhaustive
def test_the_first_link_signs_in_once_and_signing_out_revokes_its_key(visitor, stack):
    page, link = visitor.page, stack.service.wait_for(r"http\S+#code=\S+")[0]
    visitor.shows("ruleveil keys create --owner local")
    page.goto(link)
    visitor.shows("No files yet")
    assert "code" not in page.url
    made = stack.client(page.evaluate("() => sessionStorage['ruleveil.key']"))
    assert made.get("/v1/me").is_success
    assert "rv_" not in page.evaluate("() => JSON.stringify(localStorage)")
    visitor.press("Sign out")
    expect(visitor.heading("Sign in")).to_be_visible()
    assert page.evaluate("() => sessionStorage.length + localStorage.length") == 0
    assert made.get("/v1/me").status_code == 401

    page.goto(link)
    visitor.shows("That sign-in address or key no longer works")
    visitor.sign_in("not-a-key")
    visitor.shows("That key is not known here")


@pytest.mark.exhaustive
def test_all_tabs_share_one_sign_in(console, stack, api):
    other_owner, second = stack.new_owner(), console.another_tab()
    second.shows(api.read("/v1/me")["owner"])
    second.press("Sign out")
    expect(console.heading("Sign in")).to_be_visible()
    assert api.get("/v1/me").is_success

    second.field("Stay signed in").check()
    second.sign_in(other_owner.key)
    console.shows(other_owner.read("/v1/me")["owner"])
    console.upload("theirs.dat", "a b\nb c d\n" * 5)
    console.shows("Read as baskets")
    assert (len(api.entries("/v1/datasets")), len(other_owner.entries("/v1/datasets"))) == (0, 1)

    other_owner.delete(f"/v1/keys/{other_owner.read('/v1/me')['key_id']}")
    console.follow("History")
    console.shows("That sign-in address or key no longer works")
    expect(second.heading("Sign in")).to_be_visible()


def test_a_tab_that_missed_the_change_sends_nothing_with_its_old_key(console, api):
    """A tab gets no event for its own change of the storage, as if it had been frozen."""
    console.page.evaluate("() => localStorage.setItem('ruleveil.sign-in', 'another')")
    console.upload("stray.dat", "a b\nb c d\n" * 5)
    expect(console.heading("Sign in")).to_be_visible()
    assert api.entries("/v1/datasets") == []


def test_markup_cannot_run_in_the_console(console):
    """Also shows that the faults which the other tests watch for are seen."""
    refused = "(markup) => { try { document.body.innerHTML = markup } catch (error) { return error.name } }"
    with console.page.expect_console_message(lambda message: message.text == "require-trusted-types-for"):
        assert console.page.evaluate(refused, IMAGE) == "TypeError"
    assert console.faults
    console.faults.clear()


def test_the_files_need_no_key_and_stay_out_of_the_api(stack):
    with httpx2.Client(base_url=stack.service.url, trust_env=False) as stranger:
        for path, media_type in (("/", "text/html"), ("/console/main.js", "text/javascript")):
            response = stranger.get(path)
            assert response.headers["Content-Type"].startswith(media_type)
            assert "default-src 'none'" in response.headers["Content-Security-Policy"]
            assert "unsafe" not in response.headers["Content-Security-Policy"]
        assert stranger.get("/console/%2e%2e/__init__.py").status_code == 404
        assert not [
            path for path in stranger.get("/openapi.json").json()["paths"] if "console" in path or path == "/"
        ]
