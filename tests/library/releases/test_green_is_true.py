"""Over random chains of releases: whenever the verdict is green, an audit of the download passes."""

import random
from collections import Counter

import pytest

import ruleveil
from ruleveil.errors import NotHidden
from ruleveil.html_report.verdict import verdict
from tests.library.helpers import rule, write_rows

HABITS = [["crib", "roast", "wipes", "bib"], ["cup", "saucer", "scones"], ["bread", "butter"]]
OTHERS = [f"item{number:02}" for number in range(25)]
MARKS = [
    rule("crib=>roast"),
    rule("bread=>butter"),
    rule("cup saucer=>scones"),
    {"products": "cup"},
    {"products": "wipes"},
]
COLUMNS = [[], ["date"], ["customer"], "all"]
ORDERS = 400


def month_of_orders(rng, month):
    """Some habits are far commoner in some months, which links their items in any file of several."""
    rates = [rng.choice([0.06, 0.15, 0.3]) for _ in HABITS]
    rows = []
    for number in range(ORDERS):
        items = set(rng.sample(OTHERS, rng.randint(2, 5)))
        for habit, rate in zip(HABITS, rates, strict=True):
            chance = 0.75 if rng.random() < rate else 0.03
            items.update(item for item in habit if rng.random() < chance)
        order = {
            "order": f"o{month}-{number}",
            "date": f"2025-{month:02}-{1 + number * 28 // ORDERS:02}",
            "customer": f"c{rng.randrange(300)}",
        }
        rows += [order | {"item": item} for item in rng.sample(sorted(items), len(items))]
    return rows


def next_file(rng, months):
    """A new month alone, with the last one or with all, or else an old month, as it was or corrected."""
    kind = rng.choice(["month", "window", "cumulative", "again", "corrected"]) if months else "month"
    if kind == "corrected":
        cancelled = set(rng.sample(sorted({row["order"] for row in months[-1]}), 5))
        months[-1] = [row for row in months[-1] if row["order"] not in cancelled]
    elif kind != "again":
        months.append(month_of_orders(rng, len(months) + 1))
    first = {"window": -2, "cumulative": 0}.get(kind, -1)
    return [row for month in months[first:] for row in month]


def read(path):
    return ruleveil.read(path, layout="long", transaction=["order"], item="item")


def run_chain(seed, folder):
    """For each release: its report, and an audit of its download if there is one."""
    rng = random.Random(seed)
    marks = rng.sample(MARKS, len(MARKS))
    spec = {"sensitive": [marks.pop()], "keep_columns": rng.choice(COLUMNS)}
    months = []
    based_on = None
    for number in range(4):
        if rng.random() < 0.25:
            spec["sensitive"] = [*spec["sensitive"], marks.pop()]
        source = write_rows(folder / "upload.csv", next_file(rng, months))
        choices = {"stand_ins": "keep" if rng.random() < 0.1 else "cut", "options": {"effort": "fast"}}
        try:
            result = ruleveil.sanitize(
                read(source), output=folder / f"{number}.csv", based_on=based_on, **choices, **spec
            )
        except NotHidden as refusal:
            yield refusal.report, None
            continue
        result.save_report(based_on := folder / f"{number}.json")
        yield result.report, ruleveil.audit(read(result.output), sensitive=spec["sensitive"])


@pytest.mark.parametrize("seeds", [range(6), range(6, 12)], ids=str)
def test_a_green_release_passes_an_audit(tmp_path, seeds):
    tones = Counter()
    for seed in seeds:
        for report, audit in run_chain(seed, tmp_path):
            page = verdict(report)
            tones[page.tone] += 1
            if report.verified:
                assert (page.tone == "good") == (not report.reservations), seed
            if page.tone == "good":
                assert audit.passed, seed
                assert not any(link.linked for link in report.audit.links), seed
            if audit and not audit.passed:
                assert report.headline.startswith("Only partly hidden."), seed
                assert page.title.startswith("Only partly hidden"), seed
    assert tones["good"] >= 5
    assert tones["warn"] >= 2
