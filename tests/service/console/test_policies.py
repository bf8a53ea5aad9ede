"""Policies: opening, editing, renaming and comparing them, and a file's choices over them."""

import pytest
from playwright.sync_api import expect

from tests.service.console.browsing import SCRIPT
from tests.service.routes.releasing import COFFEE, new_recipient, orders, save, succeeded


def policy_of(api, recipient):
    return api.read(f"/v1/policies/{api.read(f'/v1/recipients/{recipient}')['policy']}")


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
    console.confirm("Save")
    console.shows("Somebody else has just changed this policy")
    console.press("Save a new version")
    console.confirm("Save")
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
