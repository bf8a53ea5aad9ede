"""A feed under two API processes and two workers, which are killed while they collect and deliver."""

import signal

import pytest
from sqlalchemy import select

from ruleveil_store.locations.records import create_location
from ruleveil_store.models import Arrival, Delivery
from tests.chaos.cluster import cluster
from tests.deployment import until
from tests.s3 import s3_bucket
from tests.shop_lines import HEADER, month_lines

pytestmark = pytest.mark.exhaustive

NAMES = "Acme", "Bolt"
FILES = [f"{month}.csv" for month in range(1, 7)]


def kill_apis_when(running, query):
    def is_under_way():
        with running.stack.store.reading() as session:
            return session.scalar(query.limit(1))

    until(is_under_way)
    for api in list(running.apis):
        running.withdraw(api)
        api.stop(signal.SIGKILL)
    hit = is_under_way()
    running.replenish()
    return bool(hit)


def test_each_file_reaches_each_recipient_once_and_in_order(tmp_path):
    with s3_bucket() as s3, cluster("deployed", tmp_path, s3, lease_seconds=3, concurrency=1) as running:
        out = s3.bucket.meta.client
        out.create_bucket(Bucket="out")
        out.put_bucket_versioning(Bucket="out", VersioningConfiguration={"Status": "Enabled"})
        create_location(running.stack.store, "owner", "in", "source", "s3://files/in")
        with running.client() as client:
            policy = client.create_policy("coffee", {"sensitive": [{"products": "coffee"}]})
            for name in NAMES:
                create_location(running.stack.store, "owner", name, "destination", f"s3://out/{name}")
                client.create_recipient(name, policy, destination=name)
            for month, name in enumerate(FILES, 1):
                s3.bucket.put_object(Key=f"in/{name}", Body=HEADER + month_lines(month))
            client.create_feed("in", NAMES, reading={"transaction": ["Order"], "item": "Item"})

            assert kill_apis_when(running, select(Arrival.id).filter_by(is_due=True))
            writing = select(Delivery.id).filter_by(status="writing")
            assert sum(kill_apis_when(running, writing.filter_by(sequence=number)) for number in (1, 3))
            for server in (running.postgres, running.redis):
                server.close()
                server.start()
            until(lambda: not client.wait_for_feed("in").is_busy)

            assert len(list(client.datasets())) == len(FILES)
            assert len(list(client.jobs())) == len(FILES) * len(NAMES)
            for name in NAMES:
                releases = list(client.releases(name))[::-1]
                assert [each.dataset_name for each in releases] == FILES
                writes = [
                    each["Key"] for each in out.list_object_versions(Bucket="out", Prefix=name)["Versions"]
                ]
                manifests = [f"{name}/{each.delivery.folder}/manifest.json" for each in releases]
                assert sorted(key for key in writes if key.endswith("manifest.json")) == manifests
