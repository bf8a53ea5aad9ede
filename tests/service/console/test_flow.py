"""The console in headless Chromium, against a real service."""

import csv
import io
import random

import httpx2
import pytest
from playwright.sync_api import expect

from tests.library.formats.test_workbooks import LINES, as_xlsx
from tests.library.helpers import is_visible, regroup, rule
from tests.support import EXAMPLE_A, EXAMPLE_A_SPEC, EXAMPLE_A_TEXT, brute_rules, random_baskets

pytestmark = pytest.mark.xdist_group("console")

SCRIPT = "<script>alert(1)</script>"
IMAGE = "<img src=x onerror=alert(2)>"
FAST = {"options": {"effort": "fast"}}
NARROW = 400


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def shop(orders):
    """Baskets in which nappies lead to an item named like a script."""
    rng = random.Random(1)
    errands = [["nappies", SCRIPT], ["tea", "jam"], ["bread", "butter", "milk"]]
    return [
        sorted({item for item in rng.choice(errands) if rng.random() < 0.8} | {rng.choice(["milk", "eggs"])})
        for _ in range(orders)
    ]


def test_from_a_file_to_a_link(console, api):
    page, baskets = console.page, shop(200)
    thresholds = {"min_support": 0.07, "min_confidence": 0.55}
    console.shows("No files yet")
    console.upload(f"{IMAGE}.csv", as_csv(baskets))
    console.shows("Read as baskets")
    console.shows(IMAGE)
    assert console.fits(NARROW)

    console.follow("Yes, choose thresholds")
    console.set_thresholds(7, 55)
    console.shows(f"{len(brute_rules(baskets, **thresholds))} rules at 7% support and 55% confidence")
    assert console.fits(NARROW)

    console.follow("Find the rules")
    console.press("Continue")
    console.shows("Mark at least one rule")
    console.field("Pattern").fill("nappis")
    console.press("Add pattern")
    expect(page.get_by_role("alert")).to_contain_text("nappis")
    console.press("Continue")
    console.shows("What you typed is not marked yet")
    console.field("Pattern").fill("SCRIPT")
    console.press("Add pattern")
    expect(page.get_by_label(f"nappies leads to {SCRIPT}", exact=True)).to_be_checked()
    console.field("Filter by item").first.fill("te")
    page.keyboard.press("Enter")
    expect(page.get_by_label(f"nappies leads to {SCRIPT}", exact=True)).to_have_count(0)
    page.get_by_label("tea leads to jam", exact=True).press("Space")
    assert console.fits(NARROW)

    console.press("Continue")
    expect(console.heading("Ready to hide")).to_be_visible()
    page.reload()
    console.unfold("Method")
    console.field("Effort").select_option("fast")
    console.unfold("Safety margin")
    console.field("Margin, in %").fill("80")
    console.press("Hide the secrets")
    expect(console.field("Margin, in %")).to_be_focused()
    console.field("Margin, in %").fill("20")
    console.shows("means moving lines")
    page.get_by_role("radio", name="The thresholds only").check()
    console.field("Also hide each rule in reverse").check()
    console.shows("means removing at least")
    assert console.fits(NARROW)

    console.press("Hide the secrets")
    console.shows("hidden from your thresholds, but an analyst can still find")
    console.shows(SCRIPT)
    assert console.fits(NARROW)
    name, released = console.download("Download the file")
    assert name.endswith("-release.csv")
    for secret in (f"nappies => {SCRIPT}", f"{SCRIPT} => nappies", "tea => jam", "jam => tea"):
        assert is_visible(baskets, rule(secret), **thresholds)
        assert not is_visible(csv.reader(io.StringIO(released)), rule(secret), **thresholds, margin=0.2)

    console.press("Make a link")
    console.confirm("Make the link")
    url = page.get_by_role("textbox", name="Link for the recipient").input_value()
    assert httpx2.get(url, trust_env=False).text == released
    page.go_back()
    page.go_forward()
    console.shows("A link with 1 download")
    console.press("Revoke")
    console.shows("The link no longer works")
    assert httpx2.get(url, trust_env=False).status_code == 404

    digest = api.read(f"/v1/jobs/{console.current_id()}")["result"]["output_sha256"]
    _, saved = console.download("Save report")
    page.goto("about:blank")
    page.set_content(saved)
    console.shows(digest)
    console.shows(SCRIPT)
    expect(page.locator(".verdict")).to_have_css("display", "grid")


def test_a_dropped_file_is_read_unless_it_is_too_large(console):
    drop = """(copies) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["a b\\nb c d\\n".repeat(copies)], "dropped.dat"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    console.page.evaluate(drop, 2**17)
    console.shows("over this service's limit of 1 MB")
    console.page.evaluate(drop, 5)
    console.shows("Read as baskets")


def test_a_policy_builds_on_last_months_release(console, api):
    baskets = shop(300)
    spec = {"min_support": 0.07, "min_confidence": 0.55, "sensitive": [rule("tea => jam")], **FAST}
    console.open(api.submit("sanitize", api.upload(as_csv(baskets[:200]))["id"], **spec))
    console.press("Change the settings")
    console.press("Save as a policy")
    console.field("Name").fill(SCRIPT)
    console.page.keyboard.press("Enter")
    console.shows(f"Under the policy {SCRIPT}")
    console.press("Hide the secrets")
    _, january = console.download("Download the file")
    earlier = console.current_id()

    console.open(api.upload(as_csv(baskets)))
    console.follow("Yes, choose thresholds")
    console.press("Use this policy")
    console.unfold("Limits on editing")
    console.page.get_by_role("combobox", name="Items never to edit").fill("mil")
    console.page.get_by_role("option", name="milk").click()
    console.press("Save to the policy")
    console.shows("now has these marks and settings")
    console.press("Hide the secrets")
    _, february = console.download("Download the file")
    assert api.read(f"/v1/jobs/{console.current_id()}")["based_on"] == earlier
    assert february.startswith(january)
    assert [policy["spec"]["protect"] for policy in api.entries("/v1/policies")] == [["milk"]]

    console.follow("Policies")
    console.press(f"Delete {SCRIPT}")
    console.confirm("Delete")
    console.shows("No policies yet")
    assert api.entries("/v1/policies") == []


def test_hidden_columns_are_named_and_can_be_read_after_all(console, api):
    dataset = api.dataset(as_xlsx(LINES, hide=True))
    console.page.goto(f"/#/files/{dataset['id']}")
    console.shows("Hidden columns are left out of the reading and the copy: C.")
    console.press("No, correct it")
    console.unfold("More options")
    console.field("Hidden rows and columns").select_option("Read and release them")
    console.press("Read it this way")
    console.shows("Hidden columns are read, and not hidden in the copy: C.")
    assert [found["items"] for found in api.entries("/v1/datasets")] == [4]


def test_an_ambiguous_file_is_settled_from_its_first_rows(console, api):
    rows = [[f"k{order}", item, f"z{order}"] for order, basket in enumerate(shop(30)) for item in basket]
    dataset = api.dataset(as_csv([["alpha", IMAGE, "gamma"], *rows]))
    assert dataset["error"]["code"] == "ambiguous_file"
    console.follow("History")
    console.follow("Files")
    console.shows("Needs your help")
    console.follow(dataset["name"])
    console.shows("This file can be read in more than one way")

    console.page.get_by_role("radio", name="Order lines").check()
    console.field("Column 1").select_option("Transaction id")
    console.field("Column 2").select_option("Item")
    console.page.get_by_role("combobox", name="First row").select_option("Names the columns")
    assert console.fits(NARROW)
    console.press("Read it this way")
    console.shows(f"Transactions are told apart by alpha. Items come from {IMAGE}.")
    assert [found["transactions"] for found in api.entries("/v1/datasets")] == [30]

    console.press("No, correct it")
    console.page.get_by_role("radio", name="A yes/no grid").check()
    console.press("Read it this way")
    console.shows("The file could not be read")
    assert [found["layout"] for found in api.entries("/v1/datasets")] == ["long"]


def test_each_way_out_of_an_exposing_column(console, api):
    """Each customer buys tea in one order and jam in the next."""
    orders = [
        (f"c{n}", items)
        for n in range(20)
        for items in (["tea", "jam" if n < 12 else "eggs"], ["jam", "milk"])
    ]
    rows = [[f"o{order}", item, who] for order, (who, items) in enumerate(orders) for item in items]
    dataset = api.upload(as_csv([["Order", "Item", "Customer"], *rows]), transaction="Order", item="Item")
    thresholds, secret = {"min_support": 0.2, "min_confidence": 0.9}, rule("tea => jam")
    failed = api.submit(
        "sanitize",
        dataset["id"],
        **thresholds,
        sensitive=[secret],
        keep_columns="all",
        secrecy="thresholds",
        max_edits=0,
        **FAST,
    )

    def released_after(*buttons):
        console.open(failed)
        console.shows("Do not share: the column Customer would give a secret away")
        expect(console.button("Download the file")).to_have_count(0)
        for button in buttons:
            console.press(button)
        _, text = console.download("Download the file")
        console.press("Withdraw")  # Or the next copy would have to repeat this one.
        console.confirm("It was never sent")
        expect(console.button("Withdraw")).to_be_hidden()
        return list(csv.DictReader(io.StringIO(text)))

    def shows_by_customer(released):
        return is_visible(regroup(released, "Customer", "Item"), secret, **thresholds)

    assert list(released_after("Leave out Customer")[0]) == ["Order", "Item"]
    assert shows_by_customer(released_after("Release anyway", "Accept the risk"))
    console.shows("except through the column Customer")

    console.open(failed)
    console.press("Change the settings")
    console.unfold("Limits on editing")
    console.field("Most edits in all").fill("")
    console.press("Hide the secrets")
    assert not shows_by_customer(list(csv.DictReader(io.StringIO(console.download("Download the file")[1]))))


def test_many_rules_are_paged_sorted_and_sampled(console, api):
    baskets = random_baskets(1, n=100)
    rules = brute_rules(baskets, min_support=0.02, min_confidence=0.1)
    assert len(rules) > 1200
    console.open(api.upload(as_csv(baskets), layout="basket", header=False))
    console.follow("Yes, choose thresholds")
    console.press(f"{len(rules):,} rules at 2% support and 10% confidence")
    console.follow("Find the rules")
    console.shows(f"A sample of the {len(rules):,} rules")
    console.press("Next")
    console.shows(f"13\N{EN DASH}24 of {len(rules):,}")

    [job] = api.entries("/v1/jobs", kind="mine")
    for order in ("desc", "asc"):
        console.press("Lift")
        expected = api.read(job["links"]["rules"], sort="lift", order=order, limit=12)["data"]
        for index in (0, -1):
            label = " leads to ".join(
                ", ".join(expected[index][side]) for side in ("antecedent", "consequent")
            )
            expect(console.page.locator("tbody input").nth(index)).to_have_accessible_name(label)
    console.field("Every rule on this page").check()
    console.shows("12 rules marked as secret")
    assert len(console.download("Export CSV")[1].splitlines()) == len(rules) + 1


def test_from_a_failure_through_a_comparison(console, api, example):
    console.open(api.submit("sanitize", example["id"], **EXAMPLE_A_SPEC, **FAST, max_edits=0))
    console.shows("Do not share: 3 of 3 secret rules could not be hidden")
    console.press("Change the settings")
    console.unfold("Limits on editing")
    console.field("Most edits in all").fill("")
    console.press("Compare methods")
    console.unfold("Choose them")
    for hider in ("mdsrrc", "fhsar"):
        console.page.get_by_role("checkbox", name=hider).check()
    console.confirm("Compare")
    console.shows("2 methods tried")
    console.shows("Thresholds only")
    assert console.fits(NARROW)
    console.press("Use fhsar")
    console.shows("All 3 secret rules are hidden")
    assert api.read(f"/v1/jobs/{console.current_id()}")["spec"]["hider"] == "fhsar"


def test_rule_counts_come_only_from_previews_without_marks(console, api, example):
    page, has_marks = console.page, {}

    def note_marks(route):
        response = route.fetch()
        if route.request.method == "POST":
            has_marks[response.json()["id"]] = bool(route.request.post_data_json.get("sensitive"))
        route.fulfill(response=response)

    def withhold_grid(route):
        response = route.fetch()
        report = response.json()
        if has_marks[route.request.url.split("/")[-2]]:
            report.pop("grid", None)
        route.fulfill(response=response, json=report)

    console.open(api.run("sanitize", example["id"], **EXAMPLE_A_SPEC, **FAST))
    expect(console.button("Download the file")).to_be_visible()
    with page.route("**/v1/jobs", note_marks), page.route("**/v1/jobs/*/report", withhold_grid):
        console.press("Change the settings")
        console.shows("Hiding 3 rules means removing at least")
        console.follow("Thresholds")
        page.get_by_role("spinbutton", name="Confidence, in %").fill("55")
        page.keyboard.press("Tab")
        rules = brute_rules(EXAMPLE_A, min_count=3, min_confidence=0.55)
        console.shows(f"{len(rules)} rules at 3 transactions and 55% confidence")
    assert set(has_marks.values()) == {True, False}


def test_cancelling_and_deleting(console, api, stack):
    dataset = api.dataset(EXAMPLE_A_TEXT, name="old.dat")
    with stack.stalling(dataset):
        job = api.submit("sanitize", dataset["id"], **EXAMPLE_A_SPEC)
        console.open(job)
        expect(console.page.get_by_role("progressbar")).to_be_visible()
        console.press("Cancel")
        console.shows("Nothing was released")

    console.follow("History")
    console.shows("Cancelled")
    assert console.fits(NARROW)
    console.press("Delete this release")
    console.confirm("Delete")
    console.shows("Nothing here yet")
    assert api.entries("/v1/jobs") == []

    console.follow("Files")
    console.press("Delete old.dat")
    console.page.keyboard.press("Enter")
    expect(console.page.get_by_role("dialog")).to_have_count(0)
    assert len(api.entries("/v1/datasets")) == 1
    console.press("Delete old.dat")
    console.confirm("Delete")
    console.shows("No files yet")
    assert api.entries("/v1/datasets") == []

    console.open(job)
    console.shows("There is nothing here")
    console.expect_refusal(404)


def test_the_first_link_signs_in_once(visitor, stack):
    page, link = visitor.page, stack.service.wait_for(r"http\S+#code=\S+")[0]
    page.goto(link)
    visitor.shows("No files yet")
    assert "code" not in page.url
    visitor.press("Sign out")
    expect(visitor.heading("Sign in")).to_be_visible()
    assert page.evaluate("() => sessionStorage.length + localStorage.length") == 0

    page.goto(link)
    visitor.shows("That link or key no longer works")
    visitor.expect_refusal(401)
    visitor.sign_in("not-a-key")
    visitor.shows("That key is not known here")
    visitor.expect_refusal(401)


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
