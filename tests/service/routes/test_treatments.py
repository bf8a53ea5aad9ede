"""Treatments under a recipient's policy."""

from tests.deployment import one_mode
from tests.service.routes.releasing import COFFEE, new_recipient, orders, refusal, release, save, succeeded
from tests.service.routes.test_catalogues import outdated_by, table, upload, upload_table
from tests.shop_lines import lines_of

pytestmark = one_mode

COLUMNS = {"Store": {"send": "pseudonym"}, "Price": {"send": "blank", "except": {"Brand": "Private"}}}


def test_each_recipient_has_its_own_lasting_pseudonyms_which_no_job_loosens(api):
    upload(api, "scones")
    policy = save(api, COFFEE | {"columns": COLUMNS})
    for name in ("Tolliver", "Dunmore"):
        api.post("/v1/recipients", json={"name": name, "policy": policy}).raise_for_status()
    january = orders(api, 1)
    weekly = {"Date": {"send": "week"}}
    copies = [
        release(api, january, recipient="Tolliver")[1],
        release(api, orders(api, 2), recipient="Tolliver", columns=weekly)[1],
        release(api, january, recipient="Dunmore")[1],
    ]
    first, second, other = ({line["Store"] for line in lines_of(text)} for text in copies)
    assert first == second
    assert first.isdisjoint({*other, "North", "South"})
    assert {line["Item"] for text in copies for line in lines_of(text) if line["Price"]} == {"scones"}
    for looser in ({"Store": {"send": "as_is"}}, {"Price": {"except": "*"}}):
        detail = refusal(api, january, 422, "invalid_spec", recipient="Dunmore", columns=looser)
        assert "treatments" in detail


def test_a_later_catalogue_stops_a_copy_that_it_would_blank_more_of(api):
    upload_table(api, table("scones", "bread"))
    new_recipient(api, "Tolliver", COFFEE | {"columns": COLUMNS})
    job = succeeded(api, orders(api, 1), recipient="Tolliver")
    upload_table(api, table("scones", "bread", "butter"))
    assert outdated_by(api, job) is None
    upload(api, "scones")
    assert outdated_by(api, job) == "catalogue"
