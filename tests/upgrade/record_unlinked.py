"""Record the unlinked chains that a released version writes, for test_unlinked_state.py to upgrade.

Run it from this project's root with the interpreter of that release:

    RELEASE/.venv/bin/python -m tests.upgrade.record_unlinked tests/upgrade/states/COMMIT

record.py says what it needs and what the folder holds. Every file here is cut into parts, but for the
recipient "Whole", whose files are half as large.
"""

import json
import shutil
import sys
from pathlib import Path
from urllib.parse import urlsplit

from tests.library.analyst import FILLERS, PARTNERS, SECRET, shop_lines
from tests.upgrade.record import (
    LINK_EXPIRY,
    Installation,
    answer,
    make_other_keys,
    post,
    readable_paths,
    record,
    run_job,
    save_backup,
    upload,
    wait_until,
)

READING = {"transaction": "order", "item": "item"}
READING_FLAGS = [word for name, value in READING.items() for word in (f"--{name}", value)]
COLUMNS = ["order", "date", "customer", "item", "quantity"]
PART_CELLS = "4000"
ORDERS = {"Whole": 140, "Parts": 280}
SPECS = {
    "Whole": {"sensitive": [SECRET], "keep_columns": "all"},
    "Parts": {"sensitive": [{"products": {"brand": "Own"}}], "keep_columns": "all"},
}
CATALOGUE = "sku,brand\n" + "".join(
    f"{item},{'Own' if item == 'roast' else 'Other'}\n" for item in ["roast", *sorted(PARTNERS), *FILLERS]
)


def file_name(recipient, month):
    return f"{recipient.lower()}-{month}.csv"


def month_files():
    """Three months for each recipient, with no order in common. The third is left for the tests."""
    for first_month, (recipient, orders) in zip((1, 5), ORDERS.items(), strict=True):
        for number in range(3):
            rows = shop_lines(recipient, [first_month + number], orders)
            lines = [COLUMNS, *([row[name] for name in COLUMNS] for row in rows)]
            yield file_name(recipient, number + 1), "".join(",".join(line) + "\n" for line in lines).encode()


def joined(state, recipient, months):
    first, *later = ((state / "months" / file_name(recipient, month)).read_bytes() for month in months)
    return first + b"".join(content.partition(b"\n")[2] for content in later)


def send_two_months(api, state, recipient):
    """The first upload is deleted, so that only what was sent of it remains."""
    policy = post(api, "/v1/policies", json={"name": recipient, "spec": SPECS[recipient]})["id"]
    post(api, "/v1/recipients", json={"name": recipient, "policy": policy})
    handles = {"sent": []}
    for month in (1, 2):
        dataset = upload(api, joined(state, recipient, [month]), name=file_name(recipient, month), **READING)
        job = run_job(api, "sanitize", dataset, recipient=recipient)
        handles["sent"].append(api.get(f"/v1/jobs/{job}/output").raise_for_status().text)
        if month == 1:
            api.delete(f"/v1/datasets/{dataset}").raise_for_status()
    return handles | {"dataset": dataset, "job": job}


def record_service(state, target, installation, execute, dump):
    installation.environment["RULEVEIL_PART_CELLS"] = PART_CELLS
    with installation.serving() as api:
        catalogue = post(api, "/v1/catalogues", content=CATALOGUE, params={"name": "products.csv"})
        wait_until(api, f"/v1/catalogues/{catalogue['id']}", "ready")
        handles = {recipient: send_two_months(api, state, recipient) for recipient in SPECS}
        assert answer(api, f"/v1/jobs/{handles['Parts']['job']}")["parts"] > 1
        handles["link"] = urlsplit(post(api, f"/v1/jobs/{handles['Parts']['job']}/links")["url"]).path
        handles |= make_other_keys(api) | {"key": installation.key}
        for kind in ("preview", "audit", "compare"):
            run_job(api, kind, handles["Whole"]["dataset"], recipient="Whole")
        execute(f"UPDATE links SET expires_at = {LINK_EXPIRY.timestamp()}")
        paths = [
            "/v1/catalogues",
            *(f"/v1/recipients/{name}/releases" for name in SPECS),
            *readable_paths(api),
        ]
        answers = [(path, answer(api, path)) for path in paths]
    save_backup(target, installation, dump(), handles, answers)


def record_command(state, scratch):
    installation = Installation(scratch / "command", part_cells=PART_CELLS)
    folder = installation.folder
    (folder / "products.csv").write_text(CATALOGUE)
    for recipient, spec in SPECS.items():
        (folder / f"{recipient}-spec.json").write_text(json.dumps(spec) + "\n")
        (folder / "orders.csv").write_bytes(joined(state, recipient, [1]))
        inputs = [
            "orders.csv",
            *READING_FLAGS,
            "--spec",
            f"{recipient}-spec.json",
            "--catalogue",
            "products.csv",
        ]
        installation.run("sanitize", *inputs, "-o", f"{recipient}.csv", "--report", f"{recipient}.json")
    shutil.copytree(folder, state / "command", ignore=shutil.ignore_patterns("orders.csv"))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    record(Path(sys.argv[1]), dict(month_files()), record_command, record_service)
