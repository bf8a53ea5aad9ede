"""Policies: opening, editing, renaming and comparing them, and a file's choices over them."""

import pytest
from playwright.sync_api import expect

from tests.service.console.browsing import SCRIPT
from tests.service.routes.releasing import COFFEE, new_recipient, orders, save, succeeded


def policy_of(api, recipient):
    return api.read(f"/v1/policies/{api.read(f'/v1/recipients/{recipient}')['policy']}")


@pytest.mark.exhaustive
def test_a_policy_is_edited_renamed_and_compared_and_keeps_what_has_no_field(console, api):
    spec = {
        "sensitive": [{"products": "coffee"}, {"itemset": ["bread", "butter"]}],
        "totals_by": ["Store"],
        "protect": [{"Description": "*item00"}, "item01"],
        "keep_columns": ["Store"],
        "views": [{"where": {"Store": {"other_than": ["South"]}}}],
        "seed": 5,
    }
    path = f"/v1/policies/{new_recipient(api, 'Tolliver', spec)['policy']}"
    console.follow("Policies")
    console.follow("monthly")
    console.shows("where Store is not South")
    console.pick("Secret product", "scones")
    console.shows("Whatever goes with “scones”")
    console.unfold("Limits on editing")
    console.press("Remove item01")
    console.press("Rename")
    console.page.get_by_role("dialog").get_by_label("Name").fill(SCRIPT)
    console.confirm("Rename")
    expect(console.heading(SCRIPT)).to_be_visible()
    console.follow("Files")
    console.shows("Your changes to the policy do not apply yet")
    assert console.fits_a_phone()

    api.put(path, json={"name": SCRIPT, "spec": spec | {"max_edits": 900}})
    console.press("Save a new version")
    console.shows("no file to check the new secrets against")
    console.confirm("Save anyway")
    console.shows("Somebody else has just changed this policy")
    console.press("Save a new version")
    console.confirm("Save anyway")
    console.shows("The policy is saved")
    changes = {"sensitive": [*spec["sensitive"], {"products": "scones"}], "protect": spec["protect"][:1]}
    assert (api.read(path)["version"], api.read(path)["spec"]) == (3, spec | changes | {"max_edits": 900})

    versions = console.page.get_by_role("region", name="Versions")
    versions.get_by_label("Compare").select_option("1")
    expect(versions.get_by_role("row")).to_contain_text(["What differs", "scones", "item01", "No limit900"])

    console.follow("Policies")
    console.press(f"Delete {SCRIPT}")
    console.shows("No file can be made for Tolliver")
    console.confirm("Delete")
    console.shows("No policies yet")
    console.open({"id": orders(api, 1)})
    console.choose("Tolliver")
    console.follow("Give Tolliver a policy")
    console.shows("Their policy was deleted")


@pytest.mark.exhaustive
def test_a_secret_left_unsaved_by_going_back_stops_the_next_file(console, api):
    policy = new_recipient(api, "Tolliver", COFFEE)["policy"]
    console.open({"id": orders(api, 1)})
    console.choose("Tolliver")
    expect(console.button("Hide the secrets")).to_be_visible()
    console.go(f"/policies/{policy}")
    console.pick("Secret product", "scones")
    console.shows("Your changes are not saved yet")
    console.page.go_back()
    console.press("Hide the secrets")
    console.confirm("Open the policy")
    assert api.entries("/v1/jobs", kind="sanitize") == []
    console.press("Save a new version")
    console.confirm("Save")
    console.shows("The policy is saved")
    console.page.go_back()
    console.press("Hide the secrets")
    assert {"products": "scones"} in console.released_job(api)["spec"]["sensitive"]


@pytest.mark.exhaustive
def test_own_marks_go_with_the_file_and_a_policy_is_loosened_only_knowingly(console, api):
    new_recipient(api, "Baker", {"sensitive": [{"products": "scones"}]})
    new_recipient(api, "Roaster", {"sensitive": [{"products": "coffee"}, {"products": "saucer"}]})
    console.open({"id": orders(api, 1)})
    console.choose("Baker")
    console.follow("Secrets")
    console.pick("Secret product", "butter")
    console.shows("2 products marked")
    console.follow("File and recipient")
    console.choose("Roaster")
    console.follow("Continue")
    console.shows("Hiding 3 products")
    console.lacks("scones")

    console.follow("Secrets")
    console.page.get_by_role("listitem").filter(has_text="saucer").get_by_role("button").click()
    console.confirm("Take it out")
    console.shows("2 products marked")
    console.press("Continue")
    console.page.get_by_role("checkbox", name="Store", exact=True).check()
    console.press("Hide the secrets")
    console.confirm("Cancel")
    assert policy_of(api, "Roaster")["spec"] == {"sensitive": [{"products": "coffee"}]}
    console.press("Hide the secrets")
    console.confirm("Change the policy")
    expected = {"sensitive": [{"products": "coffee"}, {"products": "butter"}], "keep_columns": ["Store"]}
    assert console.released_job(api)["spec"] == policy_of(api, "Roaster")["spec"] == expected


@pytest.mark.parametrize("has_policy", [False, True])
@pytest.mark.exhaustive
def test_the_unnamed_recipient_is_never_bound_to_a_policy(console, api, has_policy):
    fields = {"policy": save(api, COFFEE)} if has_policy else COFFEE
    console.open(succeeded(api, orders(api, 1), **fields))
    console.press("Change the settings")
    console.unfold("Limits on editing")
    console.pick("Items never to edit", "bread")
    expect(console.button("Remove bread")).to_be_visible()
    console.field("Keep these choices").check()
    console.press("Hide the secrets")
    job = console.released_job(api)
    assert api.read(f"/v1/policies/{job['policy']}")["spec"] == COFFEE | {"protect": ["bread"]}
    assert api.read("/v1/recipients/default")["policy"] is None


@pytest.mark.exhaustive
def test_choices_become_the_policy_only_with_a_copy(console, api):
    draft = {"recipient": new_recipient(api, "Tolliver")["id"], "spec": COFFEE | {"protect": ["coffee"]}}
    dataset = api.wait({"id": orders(api, 1)})
    api.put(f"/v1/datasets/{dataset['id']}/draft", json=draft).raise_for_status()
    console.open(dataset, "/hide")
    console.shows("both secret and never to be edited")
    console.press("Hide the secrets")
    console.shows("these choices were not kept")
    assert (api.entries("/v1/policies"), api.read("/v1/recipients/Tolliver")["policy"]) == ([], None)

    console.press("Change the protected items")
    console.press("Remove coffee")
    console.shows("Lines that will move")
    for is_ticked in (False, True):
        console.field("Keep these choices").set_checked(is_ticked)
        console.page.reload()
        expect(console.field("Keep these choices")).to_be_checked(checked=is_ticked)
    console.press("Hide the secrets")
    assert console.released_job(api)["policy"] == policy_of(api, "Tolliver")["id"]
    assert policy_of(api, "Tolliver")["spec"] == COFFEE | {"columns": {"Order": {"send": "pseudonym"}}}
    console.shows(api.read(console.released_job(api)["links"]["note"])["summary"])


@pytest.mark.exhaustive
@pytest.mark.parametrize("changes", [{"max_edits": 1}, {"max_edits": 1, "keep_columns": ["Store"]}])
def test_a_job_that_fails_leaves_its_policy_as_it_was(console, api, changes):
    spec = {"sensitive": COFFEE["sensitive"]}
    draft = {"recipient": new_recipient(api, "Tolliver", spec)["id"], "spec": changes, "save_to_policy": True}
    dataset = api.wait({"id": orders(api, 1)})
    api.put(f"/v1/datasets/{dataset['id']}/draft", json=draft).raise_for_status()
    console.open(dataset, "/hide")
    console.press("Hide the secrets")
    console.shows("these choices were not kept")
    assert policy_of(api, "Tolliver")["spec"] == spec


@pytest.mark.exhaustive
def test_a_mistyped_secret_is_questioned_before_it_is_saved(console, api):
    api.wait({"id": orders(api, 1)})
    console.go(f"/policies/{save(api, COFFEE)}")
    console.pick("Secret product", "sconez")
    console.press("Save a new version")
    expect(console.page.get_by_role("dialog")).to_contain_text("nearest: 'scones'")
    expect(console.button("Save anyway")).to_be_visible()
