"""A policy binds every field of a spec that is not known to be free."""

import pytest

from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.schemas.tightening import DIRECTIONS, FREE, loosenings

RULE = {"antecedent": ["quince"], "consequent": ["medlar"]}
BASE = {"sensitive": [RULE], "min_support": 0.1, "min_confidence": 0.5}
LOOSE_AND_TIGHT = {
    "sensitive": ([RULE], [RULE, {"products": "sloe"}]),
    "protect": ([], ["sloe"]),
    "views": ([], [{"slice_by": "Store"}]),
    "secrecy": ("thresholds", "unlinked"),
    "stand_ins": ("keep", "cut"),
    "min_support": (0.2, 0.1),
    "min_count": (9, 8),
    "min_confidence": (0.6, 0.5),
    "max_edits": (None, 0),
    "max_item_loss": (0.5, 0.1),
    "margin": (0.1, 0.2),
    "max_itemsets": (10, 20),
    "max_rules": (10, 20),
    "keep_columns": ("all", ["Store"]),
    "accept_exposure": (["Store"], []),
    "rows": ({}, {"Item": "sloe"}),
    "seed": (None, 0),
    "columns": ({}, {"Date": {"date_order": "dmy"}, "Tip": {"role": "unknown"}}),
    "orders_with": (None, "sloe"),
    "disclose_secrets": (True, False),
}


def spec_with(name, value):
    dropped = {"min_count": ["min_support"], "orders_with": ["min_support", "min_confidence"]}.get(name, [])
    return SanitizeSpec.checked(BASE | dict.fromkeys(dropped) | {name: value})


def test_only_fields_of_the_spec_are_listed_and_none_twice():
    assert {"miner", "hider", "options", "based_on"} == FREE
    assert DIRECTIONS.keys() <= SanitizeSpec.model_fields.keys() - FREE


@pytest.mark.parametrize("name", DIRECTIONS)
def test_a_field_with_a_direction_moves_only_that_way(name):
    loose, tight = (spec_with(name, value) for value in LOOSE_AND_TIGHT[name])
    assert list(loosenings(loose, tight)) == []
    refusal = next(loosenings(tight, loose))
    assert name in refusal
    assert "sloe" not in refusal


def test_a_job_cannot_vouch_for_a_column():
    assert list(loosenings(spec_with("columns", {}), spec_with("columns", {"Tip": {"role": "order_detail"}})))


class Grown(SanitizeSpec):
    added_later: int = 0


@pytest.mark.parametrize("name", sorted(Grown.model_fields.keys() - FREE - DIRECTIONS.keys()))
def test_any_other_field_may_not_change(name):
    policy = Grown.checked(BASE)
    changed = policy.model_copy(update={name: ["something else"]})
    assert list(loosenings(policy, policy)) == []
    assert list(loosenings(policy, changed)) == list(loosenings(changed, policy))
    assert list(loosenings(policy, changed)) == [f"{name} may not change"]


SOME = {"send": "blank", "except": "sloe"}


@pytest.mark.parametrize(
    ("policy", "job", "is_allowed"),
    [
        ({}, {"send": "pseudonym"}, True),
        ({}, SOME, True),
        ({}, {"send": "as_is"}, False),
        ({}, {"send": "pseudonym", "refers_to": "store"}, False),
        ({"send": "day"}, {"send": "week"}, True),
        ({"send": "day"}, {"send": "hour"}, False),
        ({"send": "day"}, {"send": None, "date_order": "dmy"}, True),
        ({"send": "pseudonym"}, {"send": "as_is"}, False),
        ({"send": "pseudonym", "refers_to": "store"}, {"send": "pseudonym"}, True),
        ({"send": "pseudonym"}, {"send": "blank"}, True),
        (SOME, {"send": "blank"}, True),
        (SOME, {"except": "*"}, False),
        ({"send": "blank"}, SOME, False),
    ],
)
def test_a_job_cannot_loosen_a_treatment(policy, job, is_allowed):
    bound = spec_with("columns", {"Paid": policy, "Store": {"send": "pseudonym"}})
    asked = SanitizeSpec.checked(merge_specs(bound, {"columns": {"Paid": job}}))
    assert (not list(loosenings(bound, asked))) == is_allowed
    assert asked.columns["Store"].send == "pseudonym"
