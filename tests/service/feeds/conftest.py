import secrets
from contextlib import ExitStack

import pytest

from ruleveil import Client
from ruleveil_store.locations.records import create_location
from tests.deployment import deployment
from tests.s3 import s3_bucket
from tests.service.receiver import receiving
from tests.shop_lines import HEADER, READING, month_lines

COFFEE = {"sensitive": [{"products": "coffee"}], "keep_columns": "all", "options": {"effort": "fast"}}


@pytest.fixture(scope="package")
def s3():
    with s3_bucket() as mock:
        yield mock


@pytest.fixture(scope="package")
def receiver():
    with receiving() as server:
        yield server


@pytest.fixture(scope="package")
def stack(s3, receiver, tmp_path_factory):
    """An embedded service that keeps its own files in a folder, and can reach the mock of S3."""
    access = {name: value for name, value in s3.settings.items() if name != "blob_url"}
    settings = {"lease_seconds": 3, "settle_seconds": 0, "webhook_hosts": receiver.host, "max_upload_mb": 1}
    with deployment("embedded", tmp_path_factory.mktemp("feeds"), **settings, **access) as running:
        yield running


class Shop:
    """An owner, and what its operator does for it."""

    def __init__(self, stack, folder, cleanup):
        self.stack, self.folder, self._cleanup = stack, folder, cleanup
        self.api = stack.new_owner()
        self.name = self.api.read("/v1/me")["owner"]
        self.client = cleanup.enter_context(Client(stack.service.url, self.api.key))

    def client_with(self, *scopes):
        key = self.client.request("POST", "/v1/keys", {"scopes": scopes})["key"]
        return self._cleanup.enter_context(Client(self.stack.service.url, key))

    def location(self, kind, name):
        (folder := self.folder / name).mkdir()
        create_location(self.stack.store, self.name, name, kind, str(folder))
        return folder

    def bucket_location(self, kind, name):
        """Returns its prefix."""
        prefix = f"{secrets.token_hex(4)}/{name}"
        create_location(self.stack.store, self.name, name, kind, f"s3://files/{prefix}")
        return prefix

    def recipient(self, name, spec=COFFEE, **fields):
        """Returns the folder of its destination."""
        folder = self.location("destination", name)
        self.client.create_recipient(name, self.client.create_policy(name, spec), destination=name, **fields)
        return folder

    def lines(self, month):
        return HEADER + month_lines(month, orders=300)

    def sanitized(self, month, recipient, **fields):
        dataset = self.api.upload(self.lines(month), name=f"private-{month}.csv", **READING)
        return self.client.run("sanitize", dataset["id"], recipient=recipient, **fields)

    def states(self, recipient):
        steps = (step for arrival in self.client.arrivals("in") for step in arrival.steps)
        return [(step.file, step.state) for step in steps if step.recipient == recipient][::-1]

    def sent(self, recipient):
        return [release.dataset_name for release in self.client.releases(recipient)][::-1]


@pytest.fixture
def shop(stack, tmp_path):
    with ExitStack() as cleanup:
        yield Shop(stack, tmp_path, cleanup)
