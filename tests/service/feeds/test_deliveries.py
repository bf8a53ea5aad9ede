"""Releases that are written to a recipient's destination."""

import hashlib
import json
import stat
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from sqlalchemy import update

from ruleveil import RuleveilError
from ruleveil_service.delivering.courier import attempt_delivery
from ruleveil_store import deliveries, leases
from ruleveil_store.database import now
from ruleveil_store.locations.folder import FolderPlace
from ruleveil_store.models import Delivery, Job
from tests.deployment import problem, until
from tests.service.routes.releasing import events

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("feeds")]

FAR_AHEAD = 10**6


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def checked_manifest(folder):
    files = contents(folder)
    manifest = json.loads(files.pop("manifest.json"))
    listed = {each["name"]: (each["size"], each["sha256"]) for each in manifest["files"]}
    assert listed == {name: (len(data), hashlib.sha256(data).hexdigest()) for name, data in files.items()}
    assert manifest["release"] == folder.name
    return manifest


def refusal(function, *arguments, **keywords):
    with pytest.raises(RuleveilError) as raised:
        function(*arguments, **keywords)
    return raised.value.code


def test_a_release_is_delivered_as_it_would_be_downloaded_and_counts_as_sent(shop, receiver):
    client, folder = shop.client, shop.recipient("Acme")
    folder.chmod(0o750)
    shop.api.post("/v1/webhooks", json={"url": f"http://{receiver.host}/{shop.name}"})
    jobs = []
    for month in (1, 2):
        jobs.append(shop.sanitized(month, "Acme"))
        client.wait_for_delivery(jobs[-1])
    first, second = sorted(folder.iterdir())
    manifests = [checked_manifest(each) for each in (first, second)]
    assert [(each["sequence"], each["previous"]) for each in manifests] == [(1, None), (2, first.name)]
    files = contents(second)
    assert files.keys() == {"data/release.csv", "note.json", "note.html", "replaces.csv", "manifest.json"}
    assert files["replaces.csv"] == b"Order,Item\n"
    assert files["data/release.csv"] == shop.api.get(jobs[1].links["output"]).content
    assert manifests[1]["rows"] == files["data/release.csv"].count(b"\n") - 1
    assert json.loads(files.pop("note.json")) == shop.api.read(jobs[1].links["note"])
    for private in (b"coffee", b"private-", b"Acme", jobs[1].dataset.encode()):
        assert private not in files["manifest.json"] + files["note.html"]
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (second, second / "data", second / "note.json")]
    assert modes == [0o750, 0o750, 0o640]

    assert refusal(client.withdraw, jobs[0]) == "already_sent"
    assert client.deliver(jobs[0]).status == "delivered"
    client.delete(jobs[0].dataset)
    history = [(each.dataset_name, each.delivery.folder) for each in client.releases("Acme")]
    assert history == [("private-2.csv", second.name), ("private-1.csv", first.name)]
    assert [job for job, _ in events(shop.api, "release.delivered")] == [job.id for job in jobs]

    def announced():
        messages = [json.loads(body) for path, body, _ in receiver.received if path == f"/{shop.name}"]
        return {each["data"]["job"] for each in messages if each["type"] == "release.delivered"}

    until(lambda: announced() == {job.id for job in jobs})


def test_nothing_is_written_before_approval_or_ahead_of_its_base_or_against_the_gate(shop):
    client, folder = shop.client, shop.recipient("Acme", requires_approval=True)
    approver = shop.client_with("approve")

    def approve(job):
        approver.approve(job, approver.review(job, shop.folder / "review"))

    first = shop.sanitized(1, "Acme")
    second = shop.sanitized(2, "Acme", based_on=first.id)
    assert refusal(client.wait_for_delivery, first) == "approval_required"
    approve(second)
    until(lambda: client.delivery(second).waits_for == f"the delivery of {first.id}")
    assert (list(folder.iterdir()), shop.sent("Acme")) == ([], [])
    approve(first)
    assert [client.wait_for_delivery(job).sequence for job in (first, second)] == [1, 2]

    outdated = shop.sanitized(3, "Acme")
    spec = client.policy("Acme").spec
    client.update_policy("Acme", spec | {"sensitive": [*spec["sensitive"], {"products": "scones"}]})
    approve(outdated)
    assert refusal(client.wait_for_delivery, outdated) == "release_outdated"
    assert "scones" not in client.delivery(outdated).error.detail  # The record outlives the job.
    assert len(list(folder.iterdir())) == len(shop.sent("Acme")) == 2


@pytest.mark.exhaustive
def test_a_destination_out_of_reach_is_waited_for_and_until_then_nothing_counts_as_sent(shop):
    client, folder = shop.client, shop.recipient("Acme")
    job = shop.sanitized(1, "Acme", deliver=False)
    assert refusal(client.delivery, job) == "not_found"
    assert (
        refusal(shop.client_with("write", "read").submit, "sanitize", job.dataset, recipient="Acme")
        == "forbidden"
    )
    away = folder.rename(folder.with_name("away"))
    folder.symlink_to(away)
    client.deliver(job)
    assert str(shop.folder) not in until(lambda: client.delivery(job).waits_for)
    assert (shop.sent("Acme"), list(away.iterdir())) == ([], [])
    client.withdraw(job)
    assert client.delivery(job).status == "cancelled"
    folder.unlink()
    client.deliver(job)
    until(lambda: "No such file" in (client.delivery(job).waits_for or ""))
    assert "ruleveil_deliveries_held_up 0" not in shop.api.get("/metrics").text
    away.rename(folder)
    assert checked_manifest(folder / client.wait_for_delivery(job).folder)["sequence"] == 1

    client.update_recipient("Acme", destination=None)
    assert refusal(client.create_recipient, "Rival", destination="Acme") == "location_in_use"
    client.update_recipient("Acme", destination="Acme")


class Killed(BaseException):
    pass


@pytest.fixture
def by_hand(shop, monkeypatch):
    """Requests a delivery that only this process attempts, as its clock runs far ahead of the service's."""
    ticks = count(FAR_AHEAD)
    monkeypatch.setattr(leases, "now", lambda: now() + next(ticks))

    def request(job):
        with shop.stack.store.writing() as session:
            deliveries.request(session, session.get_one(Job, job.id), "test").due_at = now() + FAR_AHEAD / 2

    return request


def test_attempts_that_die_at_each_point_leave_one_whole_folder_whose_manifest_is_written_once(
    shop, by_hand, monkeypatch
):
    folder, store = shop.recipient("Acme"), shop.stack.store
    job = shop.sanitized(1, "Acme", deliver=False)
    by_hand(job)
    write, written = FolderPlace.write, []

    def attempt(last_file):
        def dying(place, name, file, size):
            write(place, name, file, size)
            written.append(name.partition("/")[2])
            if name.endswith(last_file):
                raise Killed

        monkeypatch.setattr(FolderPlace, "write", dying)
        attempt_delivery(store, job.id)

    for last_file in ("release.csv", "note.json", "note.html"):
        with pytest.raises(Killed):
            attempt(last_file)
        [half] = folder.iterdir()
        assert not (half / "manifest.json").exists()
        assert refusal(shop.client.withdraw, job) == "already_sent"
    (half / ".draft-left").write_text("half a file")
    with pytest.raises(Killed):
        attempt("manifest.json")
    assert shop.client.delivery(job).status == "writing"
    attempt("nothing")
    assert (shop.client.delivery(job).status, written.count("manifest.json")) == ("delivered", 1)
    assert [checked_manifest(each)["sequence"] for each in folder.iterdir()] == [1]
    assert len(events(shop.api, "release.delivered")) == len(events(shop.api, "release.created")) == 1


def test_an_attempt_that_has_lost_its_lease_writes_no_more(shop, by_hand, monkeypatch):
    folder, store = shop.recipient("Acme"), shop.stack.store
    job = shop.sanitized(1, "Acme", deliver=False)
    by_hand(job)
    write, written = FolderPlace.write, []

    def overtaken(place, name, file, size):
        written.append(name.partition("/")[2])
        if len(written) == 1:
            with store.writing() as session:  # The lease lapses, as when its process freezes.
                session.execute(update(Delivery).filter_by(id=job.id).values(due_at=now() + FAR_AHEAD / 2))
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(attempt_delivery, [store] * 2, [job.id] * 2))
        write(place, name, file, size)

    monkeypatch.setattr(FolderPlace, "write", overtaken)
    attempt_delivery(store, job.id)
    assert written == [*["data/release.csv"] * 2, "note.json", "note.html", "replaces.csv", "manifest.json"]
    assert [checked_manifest(each)["sequence"] for each in folder.iterdir()] == [1]
    assert len(events(shop.api, "release.delivered")) == 1


def test_a_link_planted_in_a_destination_is_not_followed_and_a_half_written_release_stays_sent(shop, by_hand):
    folder, store = shop.recipient("Acme"), shop.stack.store
    job = shop.sanitized(1, "Acme", deliver=False)
    (elsewhere := shop.folder / "elsewhere").mkdir()
    (half := folder / f"000001-{job.id}").mkdir()
    (half / "data").symlink_to(elsewhere)
    by_hand(job)
    attempt_delivery(store, job.id)
    assert (shop.client.delivery(job).status, list(elsewhere.iterdir())) == ("writing", [])
    shop.client.delete(job)
    with store.writing() as session:
        leases.wake(session, Delivery, job.id)
    assert refusal(shop.client.wait_for_delivery, job) == "undeliverable"
    assert shop.sent("Acme") == ["private-1.csv"]


def test_the_history_says_whether_a_download_was_broken_off(shop):
    shop.client.create_recipient("Acme")
    job = shop.sanitized(1, "Acme", sensitive=[{"products": "coffee"}])

    def after(span):
        assert shop.api.get(job.links["output"], headers={"Range": f"bytes={span}"}).status_code == 206
        return next(shop.client.releases("Acme")).download

    shop.client.link(job)
    assert next(shop.client.releases("Acme")).download is None
    assert [after(span) for span in ("0-99", "200-", "-8")] == ["unfinished"] * 3
    until(lambda: after("100-") == "complete")
    assert after("0-9") == "complete"


def test_a_request_can_only_choose_a_free_destination_of_its_own_by_name(shop, stack, tmp_path):
    shop.recipient("Acme")
    shop.location("source", "in")
    shop.location("destination", "spare")

    def create(api, name, destination):
        return api.post("/v1/recipients", json={"name": name, "destination": destination})

    problem(create(shop.api, "Rival", "Acme"), 409, "location_in_use")
    problem(create(shop.api, "Rival", "in"), 422, "invalid_spec")
    problem(create(shop.api, "default", "spare"), 422, "invalid_spec")
    problem(create(shop.api, "Rival", str(tmp_path / "spare")), 404, "not_found")
    problem(create(stack.new_owner(), "Rival", "spare"), 404, "not_found")
    assert (
        refusal(shop.client_with("read", "write").create_recipient, "Rival", destination="spare")
        == "forbidden"
    )
    assert str(tmp_path) not in shop.api.get("/v1/locations").text
    assert {each.name: bool(each.used_by) for each in shop.client.locations()} == {
        "Acme": True,
        "in": False,
        "spare": False,
    }
