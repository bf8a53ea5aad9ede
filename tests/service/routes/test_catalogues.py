"""Product catalogues."""

from tests.deployment import one_mode, problem
from tests.service.routes.releasing import new_recipient, orders, release
from tests.shop_lines import HEADER, baskets_of, lines_of, link, month_lines

pytestmark = one_mode

ITEMS = sorted({line["Item"] for line in lines_of(HEADER + month_lines(1))})
OWN_BRAND = {"sensitive": [{"products": {"Brand": "Private"}}]}


def upload(api, private, **options):
    rows = (f"{item},{'Private' if item == private else 'National'},=Fine {item}\n" for item in ITEMS)
    accepted = api.upload("Sku,Brand,Name\n" + "".join(rows), "/v1/catalogues", **options)
    return api.read(f"/v1/catalogues/{accepted['id']}", wait=60)


def test_jobs_use_the_newest_catalogue_that_could_be_read(api):
    older, newer = upload(api, "scones"), upload(api, "coffee")
    assert upload(api, "bread", item="Code")["error"]["code"] == "unreadable_file"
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


def test_names_are_looked_up_and_a_catalogue_is_no_dataset(api):
    catalogue = upload(api, "coffee")["id"]
    path = f"/v1/catalogues/{catalogue}/products"
    assert api.entries(path, item=["coffee", "none"]) == [{"item": "coffee", "name": "=Fine coffee"}]
    assert [product["item"] for product in api.entries(path, q="FINE S")] == ["saucer", "scones"]
    problem(api.post("/v1/jobs", json={"kind": "preview", "dataset": catalogue}), 404, "not_found")
    problem(api.delete(f"/v1/datasets/{catalogue}"), 404, "not_found")
