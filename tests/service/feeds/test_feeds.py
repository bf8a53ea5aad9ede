"""Files that are dropped into a source, and what each recipient then gets."""

import json
import os

import pytest

from ruleveil import RuleveilError
from ruleveil_store.housekeeping import expire
from tests.deployment import until
from tests.service.routes.releasing import events
from tests.shop_lines import month_lines

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("feeds")]

READING = {"transaction": ["Order"], "item": "Item"}
ITEMS = sorted({line.split(",")[3] for line in month_lines(1).splitlines()})


def approve(shop, step):
    approver = shop.client_with("approve")
    approver.approve(step.job, approver.review(step.job, shop.folder / "review"))


def test_a_failure_or_an_approval_holds_only_what_comes_after_it_and_nothing_is_sent_twice(shop):
    client, source = shop.client, shop.location("source", "in")
    shop.recipient("Acme")
    shop.recipient("Bolt", requires_approval=True)
    (source / "a.csv").write_text(shop.lines(1))
    (source / "b.csv").write_bytes(b"PK\x03\x04 broken")
    (source / "c.csv").write_text(shop.lines(2))
    (source / "d.csv.part").write_text(shop.lines(3))
    client.create_feed("in", ["Acme", "Bolt"], reading=READING)
    feed = client.wait_for_feed("in")
    assert shop.states("Acme") == [("a.csv", "delivered"), ("b.csv", "stopped"), ("c.csv", "queued")]
    assert shop.states("Bolt") == [("a.csv", "awaiting_approval"), ("b.csv", "queued"), ("c.csv", "queued")]
    assert [each.name for each in feed.not_taken] == ["d.csv.part"]
    assert (feed.stopped[0].error.code, "erased" in feed.stopped[0].error.detail) == (
        "unreadable_file",
        False,
    )
    assert events(shop.api, "feed.stopped") == [(feed.stopped[0].arrival, "unreadable_file")]
    with pytest.raises(RuleveilError, match="another person must review"):
        client.review(feed.awaiting_approval[0].job, shop.folder / "review")

    expire(shop.stack.store, 0)  # Retention spares all that has yet to be sent.
    client.skip_arrival("in", "b.csv")
    client.skip_arrival("in", "c.csv", "Bolt")
    approve(shop, feed.awaiting_approval[0])
    os.utime(source / "a.csv")
    client.wait_for_feed("in")
    later = [("b.csv", "skipped"), ("c.csv", "delivered"), ("a.csv", "unchanged")]
    assert shop.states("Acme") == [("a.csv", "delivered"), *later]
    assert (shop.sent("Acme"), shop.sent("Bolt")) == (["a.csv", "c.csv"], ["a.csv"])

    client.delete(feed)
    (source / "b.csv").unlink()
    (source / "c.csv").write_text(shop.lines(3))
    client.create_feed("in", ["Acme"], reading=READING)
    client.wait_for_feed("in")
    assert shop.states("Acme") == [("a.csv", "unchanged"), ("c.csv", "delivered")]
    newest, before, _ = client.releases("Acme")
    assert client.job(newest.id).based_on == before.id


@pytest.mark.exhaustive
def test_resuming_reads_the_stored_file_with_the_new_options_and_a_new_catalogue_renews_a_held_copy(shop):
    client, source = shop.client, shop.location("source", "in")
    shop.recipient("Acme", {"sensitive": [{"products": {"Brand": "Own"}}]}, requires_approval=True)

    def drop_catalogue(*own):
        rows = (f"{item},{'Own' if item in own else 'Other'}\n" for item in ITEMS)
        (source / "products.csv").write_text("Item,Brand\n" + "".join(rows))

    drop_catalogue("coffee")
    (source / "a.csv").write_text(shop.lines(1))
    client.create_feed("in", ["Acme"], reading=READING | {"item": "Article"}, catalogue="products*")
    [stopped] = client.wait_for_feed("in").stopped
    assert "Article" in stopped.error.detail
    (source / "a.csv").unlink()
    client.update_feed("in", reading=READING)
    client.resume_feed("in")
    [first] = client.wait_for_feed("in").awaiting_approval

    drop_catalogue("coffee", "scones")
    until(lambda: client.delivery(first.job).status == "failed")
    [second] = client.wait_for_feed("in").awaiting_approval
    approve(shop, second)
    client.wait_for_feed("in")
    assert shop.states("Acme") == [("products.csv", "read"), ("a.csv", "delivered"), ("products.csv", "read")]
    assert [each.id for each in client.releases("Acme")] == [second.job]
    assert shop.api.read(f"/v1/jobs/{second.job}")["catalogue"] == next(client.catalogues()).id


def test_links_and_files_past_the_limit_stop_the_feed_and_are_never_read(shop):
    client, source = shop.client, shop.location("source", "in")
    shop.recipient("Acme")
    (outside := shop.folder / "outside").mkdir()
    (outside / "theirs.csv").write_text(shop.lines(1))
    (outside / "_SUCCESS").touch()
    (source / "file.csv").symlink_to(outside / "theirs.csv")
    (source / "folder").symlink_to(outside)
    os.mkfifo(source / "pipe")
    (source / "large.csv").write_bytes(bytes(2**20 + 1))
    (source / os.fsdecode(b"\xff.csv")).write_text(shop.lines(1))
    for name, inner in (("holder", "part.csv"), ("lake", "_delta_log")):
        (source / name).mkdir()
        (source / name / inner).symlink_to(outside / "theirs.csv")
        (source / name / "_SUCCESS").touch()
    client.create_feed("in", ["Acme"])
    causes = {}
    client.wait_for_feed("in")
    for _ in range(7):
        [step] = until(lambda: client.feed("in").stopped)
        causes[step.file] = step.error.detail
        client.skip_arrival("in", step.arrival)
    expected = dict.fromkeys(["file.csv", "folder", "pipe", "holder"], "only plain files")
    expected |= {"large.csv": "over the limit", "\\udcff.csv": "cannot name a file", "lake": "Delta Lake"}
    assert [name for name, words in expected.items() if words not in causes[name]] == []
    assert list(client.datasets()) == []


@pytest.mark.exhaustive
def test_a_completed_folder_in_a_bucket_is_delivered_to_a_bucket_as_its_files(shop, s3):
    client = shop.client
    source, target = shop.bucket_location("source", "in"), shop.bucket_location("destination", "out")
    policy = client.create_policy("p", {"sensitive": [{"products": "coffee"}]})
    client.create_recipient("Acme", policy, destination="out")
    names = ["day 1/50% #1.csv", "day 2/é.csv"]
    for key, body in {
        "": "",
        "2024/week/": "",
        **{f"2024/week/{n}": shop.lines(i) for i, n in enumerate(names, 1)},
    }.items():
        s3.bucket.put_object(Key=f"{source}/{key}", Body=body)
    stray = s3.bucket.put_object(Key=f"{source}/../a.csv", Body="a b\n")
    client.create_feed("in", ["Acme"], reading=READING)
    assert "`..`" in until(lambda: client.feed("in").problem)
    stray.delete()
    assert [(each.name, "_SUCCESS" in each.reason) for each in client.wait_for_feed("in").not_taken] == [
        ("2024", True)
    ]
    s3.bucket.put_object(Key=f"{source}/2024/week/_SUCCESS", Body="")
    client.wait_for_feed("in")
    assert shop.states("Acme") == [("2024/week", "delivered")]
    folder = f"{target}/{next(client.releases('Acme')).delivery.folder}/"
    files = {
        each.key.removeprefix(folder): each.get()["Body"].read()
        for each in s3.bucket.objects.filter(Prefix=target)
    }
    manifest = json.loads(files.pop("manifest.json"))
    assert {each["name"]: each["size"] for each in manifest["files"]} == {
        name: len(data) for name, data in files.items()
    }
    assert files.keys() == {"note.json", "note.html", "replaces.csv", *(f"data/{name}" for name in names)}
