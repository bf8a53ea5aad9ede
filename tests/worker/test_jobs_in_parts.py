"""Real jobs in parts, on workers that share only the database, the broker and a bucket."""

import os
import shutil
import signal
from pathlib import Path

import psutil
import pytest
from sqlalchemy import func, select

import ruleveil
from ruleveil import Client
from ruleveil.errors import UnknownItem
from ruleveil.schemas.report import Audit
from ruleveil_store.models import PartTask
from tests.deployment import deployment, is_alive, problem, until
from tests.s3 import s3_bucket
from tests.shop_lines import HEADER, RULE, baskets_of, lines_of, link, month_lines

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("jobs-in-parts")]

PART_CELLS = 20_000
READING = {"transaction": ["Order"], "item": "Item"}
SPEC = {"sensitive": [RULE], "options": {"effort": "fast"}, "based_on": False}
MONTHS = {f"{month}.csv": month_lines(month) for month in (1, 2, 3)}


@pytest.fixture(scope="module")
def s3():
    with s3_bucket() as mock:
        yield mock


@pytest.fixture(scope="module")
def stack(s3, tmp_path_factory):
    folder, settings = tmp_path_factory.mktemp("parts"), {"concurrency": 1, "lease_seconds": 6, **s3.settings}
    with deployment("deployed", folder, start=False, part_cells=PART_CELLS, **settings) as running:
        running.start_service(data_dir=folder / "api")
        yield running


def workers(stack, count):
    """At least so many, all warm."""
    alive = [each for each in stack.processes if each is not stack.service and each.popen.poll() is None]
    for _ in range(count - len(alive)):
        alive.append(stack.start_worker(data_dir=stack.folder / f"worker{len(stack.processes)}"))
    for worker in alive:
        worker.wait_for("worker_warm")
    return alive


@pytest.fixture(scope="module")
def months(tmp_path_factory):
    folder = tmp_path_factory.mktemp("months")
    for name, lines in MONTHS.items():
        (folder / name).write_text(HEADER + lines)
    return folder


@pytest.fixture(scope="module")
def local(months, tmp_path_factory):
    """The report of the same job without a service."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEVEIL_PART_CELLS", str(PART_CELLS))
        output = tmp_path_factory.mktemp("local") / "release.zip"
        return ruleveil.sanitize(ruleveil.scan(months, **READING), output=output, **SPEC).report


@pytest.fixture(scope="module")
def api(stack):
    return stack.new_owner()


@pytest.fixture(scope="module")
def client(stack, api):
    with Client(stack.service.url, api.key) as opened:
        yield opened


@pytest.fixture(scope="module")
def dataset(stack, client, months):
    workers(stack, 1)
    return client.upload(months, READING)


def count_tasks(stack, *conditions):
    with stack.store.reading() as session:
        return session.scalar(select(func.count()).select_from(PartTask).where(*conditions))


def held_up(stack, s3, client, dataset):
    """A job that cannot end, as its helper has stopped with a task in hand; and that helper's process."""
    workers(stack, 2)
    with s3.holding_downloads("/[0-9a-f]{64}$"):
        job = client.submit("sanitize", dataset, SPEC)
        until(lambda: count_tasks(stack, PartTask.due_at > 0))
        helper = psutil.Process(until(lambda: stack.events("help_started", job_id=job.id))[0]["pid"])
        helper.suspend()
    until(lambda: count_tasks(stack, PartTask.status == "succeeded") == dataset.parts - 1)
    return job, helper


def assert_no_part_is_left(stack, s3):
    def left():
        digests = [blob.key for blob in s3.bucket.objects.all() if len(blob.key.rpartition("/")[2]) == 64]
        return [*digests, *stack.folder.glob("*/scratch/*"), *range(count_tasks(stack))]

    until(lambda: not left(), 30)
    assert not any("nappies" in process.log.read_text() for process in stack.processes)


def test_one_worker_alone_makes_the_local_release(stack, s3, client, dataset, local, tmp_path):
    job = client.run("sanitize", dataset, SPEC)
    assert job.result["output_sha256"] == local.output_sha256
    assert job.parts == job.parts_done == dataset.parts > 2
    assert len(list(client.edits(job))) == local.counts.moved > 0
    release = client.review(job, tmp_path / "release.zip")
    shutil.unpack_archive(release, tmp_path)
    lines = [line for name in MONTHS for line in lines_of(Path(tmp_path, name).read_text())]
    assert abs(link(baskets_of(lines), "nappies", "coffee")) < 3
    assert_no_part_is_left(stack, s3)


@pytest.mark.exhaustive
def test_two_workers_make_it_too(stack, s3, client, dataset, local):
    workers(stack, 2)
    with s3.holding_downloads("/[0-9a-f]{64}$"):
        job = client.submit("sanitize", dataset, SPEC)
        until(lambda: count_tasks(stack, PartTask.due_at > 0))
    assert client.wait(job).result["output_sha256"] == local.output_sha256
    assert until(lambda: stack.events("help_ended", job_id=job.id))[0]["tasks"] > 0
    assert_no_part_is_left(stack, s3)


def test_reading_mining_counting_and_auditing_see_every_part(client, dataset):
    baskets = baskets_of(lines_of(HEADER + "".join(MONTHS.values())))
    both = sum({"nappies", "coffee"} <= basket for basket in baskets)
    assert dataset.summary.transactions == len(baskets)
    [item] = client.request("GET", f"/v1/datasets/{dataset.id}/items", q="nappies")["data"]
    assert item["count"] == sum("nappies" in basket for basket in baskets)
    mined = client.run("mine", dataset, min_count=both, min_confidence=0.1)
    assert [rule.count for rule in client.rules(mined, antecedent="nappies")] == [both]
    counted = client.run("count", dataset, itemsets=[["nappies", "coffee"]])
    assert client.request("GET", counted.links["report"])["counts"] == [both]
    assert not client.report(client.run("audit", dataset, sensitive=[RULE]), Audit).passed
    with pytest.raises(UnknownItem):
        client.run("sanitize", dataset, SPEC, protect=["nappie"])


def test_a_dataset_in_parts_can_have_a_version(api, dataset):
    version = api.upload(HEADER + (april := month_lines(4)), f"/v1/datasets/{dataset.id}/versions")
    version = api.read(f"/v1/datasets/{version['id']}", wait=60)
    orders = {line.split(",")[0] for line in april.splitlines()}
    assert version["summary"]["transactions"] == dataset.summary.transactions + len(orders)
    assert version["parts"] > 1


@pytest.mark.exhaustive
def test_the_gate_compares_large_releases_row_by_row(stack, dataset, months):
    api = stack.new_owner()
    with Client(stack.service.url, api.key) as client:
        own = client.upload(months, READING)
        first, same, other = (client.run("sanitize", own, SPEC, seed=seed) for seed in (1, 1, 2))
    assert [api.get(f"/v1/jobs/{job.id}/output").status_code for job in (first, same)] == [200, 200]
    assert "would undo" in problem(api.get(f"/v1/jobs/{other.id}/output"), 409, "release_outdated")


@pytest.mark.exhaustive
def test_cancelling_stops_every_part(stack, s3, client, dataset):
    job, helper = held_up(stack, s3, client, dataset)
    until(lambda: client.job(job).parts == dataset.parts)  # The worker reports that with its next heartbeat.
    assert client.cancel(job).parts == dataset.parts
    until(lambda: not is_alive(helper.pid) and not is_alive(stack.job_pid({"id": job.id})))
    assert_no_part_is_left(stack, s3)


@pytest.mark.exhaustive
def test_a_job_that_loses_its_own_process_starts_again(stack, s3, client, dataset, local):
    job, helper = held_up(stack, s3, client, dataset)
    os.kill(stack.job_pid({"id": job.id}), signal.SIGKILL)
    job = client.wait(job)
    assert (job.attempts, job.result["output_sha256"]) == (2, local.output_sha256)
    assert not is_alive(helper.pid)
    assert_no_part_is_left(stack, s3)


@pytest.mark.exhaustive
def test_a_killed_worker_costs_one_task(stack, s3, client, dataset, local):
    job, helper = held_up(stack, s3, client, dataset)
    [worker] = [each for each in workers(stack, 2) if each.popen.pid == os.getpgid(helper.pid)]
    worker.stop(signal.SIGKILL)
    helper.resume()
    job = client.wait(job)
    assert (job.attempts, job.result["output_sha256"]) == (1, local.output_sha256)
    assert_no_part_is_left(stack, s3)
