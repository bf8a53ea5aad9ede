"""Product catalogues."""

import pytest
from sqlalchemy import update

from ruleveil_store.models import Job
from tests.deployment import one_mode, problem
from tests.service.routes.releasing import COFFEE, new_recipient, orders, output, release, succeeded
from tests.shop_lines import HEADER, baskets_of, lines_of, link, month_lines

pytestmark = one_mode

ITEMS = sorted({line["Item"] for line in lines_of(HEADER + month_lines(1))})
OWN_BRAND = {"sensitive": [{"products": {"Brand": "Private"}}]}


def table(*private):
    rows = (f"{item},{'Private' if item in private else 'National'},=Fine {item}\n" for item in ITEMS)
    return "Sku,Brand,Name\n" + "".join(rows)


def upload(api, private, **options):
    return upload_table(api, table(private), **options)


def upload_table(api, text, **options):
    accepted = api.upload(text, "/v1/catalogues", **options)
    return api.read(f"/v1/catalogues/{accepted['id']}", wait=60)


def test_jobs_use_the_newest_catalogue(api):
    older, newer = upload(api, "scones"), upload(api, "coffee")
    assert (newer["summary"]["products"], newer["summary"]["reading"]["item"]) == (len(ITEMS), "Sku")
    new_recipient(api, "Tolliver", OWN_BRAND)
    job, text = release(api, orders(api, 1), recipient="Tolliver")
    baskets = baskets_of(lines_of(text))
    assert link(baskets, "nappies", "coffee") < 3 < link(baskets, "scones", "teacup")
    assert job["catalogue"] == newer["id"]
    assert "=Fine coffee" in api.get(job["links"]["report"], params={"format": "html"}).text
    assert [dataset["id"] for dataset in api.entries("/v1/datasets")] == [job["dataset"]]
    assert api.delete(f"/v1/catalogues/{newer['id']}").status_code == 204
    preview = api.run("preview", job["dataset"], recipient="Tolliver")
    assert (preview["catalogue"], api.read(preview["links"]["report"])["products"]) == (
        older["id"],
        ["scones", "coffee"],  # What was sent stays hidden.
    )


def outdated_by(api, job):
    return api.read(f"/v1/jobs/{job['id']}/gate")["outdated_by"]


def test_a_catalogue_that_could_not_be_read_stops_what_uses_its_columns(api):
    upload(api, "scones")
    dataset = orders(api, 1)
    earlier = succeeded(api, dataset, **OWN_BRAND)
    failed = upload(api, "coffee", item="Code")
    for kind in ("sanitize", "audit"):
        error = api.run(kind, dataset, **OWN_BRAND)["error"]
        assert error["code"] == "catalogue_failed"
        assert failed["id"] in error["detail"]
    assert "could not be read" in problem(api.get(earlier["links"]["output"]), 409, "release_outdated")
    own_column = succeeded(api, dataset, sensitive=[{"products": {"Description": "*COFFEE"}}])
    assert outdated_by(api, own_column) is None
    api.delete(f"/v1/catalogues/{failed['id']}").raise_for_status()
    assert output(api, earlier)


def test_a_later_catalogue_stops_a_copy_only_if_it_marks_more_of_its_products(api):
    upload(api, "coffee")
    dataset = orders(api, 1)
    job = succeeded(api, dataset, **OWN_BRAND)
    by_name = succeeded(api, dataset, **COFFEE)
    marking_more = (
        table("coffee", "scones"),
        table("coffee") + "SCONES,Private,The same product from a second supplier\n",
        table("coffee").replace("scones,", "crumpets,"),
        table("coffee").replace("Brand", "Make"),
    )
    for text in marking_more:
        upload_table(api, text)
        detail = problem(api.get(job["links"]["output"]), 409, "release_outdated")
        assert not any(word in detail for word in ("scones", "coffee", "Private", "Brand"))
        assert (outdated_by(api, job), outdated_by(api, by_name)) == ("catalogue", None)
    upload_table(api, table("coffee").replace("Fine", "Finest") + "unsold,Private,New\n")
    api.delete(f"/v1/catalogues/{job['catalogue']}").raise_for_status()
    sent = output(api, job)
    upload(api, "scones")
    assert output(api, job) == sent


@pytest.mark.parametrize(
    "spec",
    [
        COFFEE | {"views": [{"item": "Brand"}]},
        {"sensitive": [{"match": {"any": "Private", "column": "Brand"}}]},
    ],
    ids=["view", "pattern"],
)
def test_views_and_patterns_are_held_to_the_current_catalogue_too(api, spec):
    upload(api, "coffee")
    job = succeeded(api, orders(api, 1), **spec)
    upload_table(api, table("coffee", "scones"))
    assert outdated_by(api, job) == "catalogue"
    upload_table(api, table("coffee").replace("Fine", "Finest"))
    assert outdated_by(api, job) is None


def test_a_copy_waits_for_a_catalogue_that_is_still_being_read(stack, api):
    upload(api, "coffee")
    job = succeeded(api, orders(api, 1), **OWN_BRAND)
    waiting = {"status": "queued", "bundle": None, "waits_until": 2**40}
    newer = upload(api, "coffee")["id"]
    with stack.store.writing() as session:
        session.execute(update(Job).filter_by(dataset_id=newer).values(waiting))
    assert "still being read" in problem(api.get(job["links"]["output"]), 409, "release_outdated")
    api.delete(f"/v1/catalogues/{newer}").raise_for_status()
    assert output(api, job)


def test_names_are_looked_up_and_a_catalogue_is_no_dataset(api):
    catalogue = upload(api, "coffee")["id"]
    path = f"/v1/catalogues/{catalogue}/products"
    assert api.entries(path, item=["coffee", "none"]) == [{"item": "coffee", "name": "=Fine coffee"}]
    assert [product["item"] for product in api.entries(path, q="FINE S")] == ["saucer", "scones"]
    problem(api.post("/v1/jobs", json={"kind": "preview", "dataset": catalogue}), 404, "not_found")
    problem(api.delete(f"/v1/datasets/{catalogue}"), 404, "not_found")


def with_ids(*private):
    """Under a title, and after a column whose title sounds like that of the codes."""
    rows = table(*private).splitlines()[1:]
    return "Our range\nProduct ID,Kod,Brand,Name\n" + "".join(f"{k},{row}\n" for k, row in enumerate(rows))


def test_a_recognised_column_of_codes_does_not_bind_but_a_given_one_does(api):
    assert upload_table(api, with_ids("coffee"))["summary"]["reading"]["item"] == "Product ID"
    dataset = orders(api, 1)
    job = succeeded(api, dataset, **OWN_BRAND)
    newer = upload_table(api, with_ids("coffee"))
    names = api.entries(f"/v1/catalogues/{newer['id']}/products", item=["coffee"])
    assert (names, outdated_by(api, job)) == ([{"item": "coffee", "name": "=Fine coffee"}], None)
    upload_table(api, with_ids("coffee", "scones"))
    assert outdated_by(api, job) == "catalogue"
    upload_table(api, with_ids("coffee"), item="Product ID")
    assert "lacks most" in api.run("preview", dataset, **OWN_BRAND)["error"]["detail"]


def test_the_columns_of_a_catalogue_without_a_header_can_be_named(api):
    upload_table(api, table("coffee").partition("\n")[2], column_names=["Kod", "Brand"])
    preview = api.run("preview", orders(api, 1), **OWN_BRAND)
    assert api.read(preview["links"]["report"])["products"] == ["coffee"]


def test_a_catalogue_that_was_stored_without_its_header_option_has_one(stack, api):
    """Its last title is also a value, so it would now be taken for a product."""
    text = table("coffee").replace("Sku,Brand,Name", "Kod,Make,Name").replace("=Fine coffee", "Name")
    stored = upload_table(api, text, header=True)
    reading = dict.fromkeys(["delimiter", "encoding", "sheet", "skip_rows"]) | {"item": "Kod", "label": []}
    earlier = {"spec": {}, "result": stored["summary"] | {"reading": reading}}
    with stack.store.writing() as session:
        session.execute(update(Job).filter_by(dataset_id=stored["id"]).values(earlier))
    preview = api.run("preview", orders(api, 1), sensitive=[{"products": {"Make": "Private"}}])
    assert api.read(preview["links"]["report"])["products"] == ["coffee"]


def test_items_are_found_by_their_names_in_the_file_or_the_catalogue(api):
    dataset = api.wait({"id": orders(api, 1)})
    path = f"/v1/datasets/{dataset['id']}"

    def found(**query):
        return {each["item"] for each in api.entries(f"{path}/items", **query)}

    assert found(q="regency") == {"teacup", "saucer"}
    assert found(q="Regency Saucer", exact=True) == {"saucer"}
    assert api.entries(f"{path}/products", item="bread") == [{"item": "bread", "name": "PLAIN BREAD"}]
    assert found(q="sourdough") == set()
    upload_table(api, "Sku,Name\nbread,Sourdough loaf\nbutter,Salted butter\n")
    assert found(q="sourdough") == {"bread"}
