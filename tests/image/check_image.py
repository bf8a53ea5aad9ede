"""The container image and the compose file. Only `make test-image` runs this, as a build takes minutes."""

import csv
import json
import os
import re
import secrets
from collections import Counter

import pyarrow.csv
import pyarrow.parquet as pq
import pytest

from ruleveil import Client
from ruleveil_store.settings import PREFIX, Settings
from tests.deployment import until
from tests.image.commands import output_of, succeeds
from tests.image.engines import Buildah, Docker, started
from tests.shop_lines import HEADER, RULE, month_lines
from tests.support import ROOT

SHOP = ROOT / "examples" / "shop.csv"
COFFEE = "Larkfield coffee"
USER = "10001"
IMPORT_EVERYTHING = """
import importlib, pkgutil, psycopg, redis
for name in ["ruleveil", "ruleveil_store", "ruleveil_service", "ruleveil_worker", "ruleveil_cli"]:
    for module in pkgutil.walk_packages(importlib.import_module(name).__path__, name + "."):
        if not module.name.endswith((".__main__", ".migrations.env")) and ".party" not in module.name:
            print(importlib.import_module(module.name).__name__)
"""


@pytest.fixture(scope="module")
def image():
    if not (docker_runs := succeeds("docker", "info")) and not succeeds("buildah", "--version"):
        pytest.fail("start Docker, or install buildah and debootstrap")
    image = (Docker if docker_runs else Buildah)(f"ruleveil-test-{secrets.token_hex(4)}")
    try:
        image.build()
        yield image
    finally:
        image.remove()


@pytest.fixture(scope="module")
def client(image, tmp_path_factory):
    log = tmp_path_factory.mktemp("image") / "log"
    with started(image, log) as process:

        def announced():
            assert process.poll() is None, log.read_text()
            return re.search(r"Serving on \S+:(\d+)", log.read_text())

        url = image.url(until(announced)[1])
        with Client(url, image.run("cat", "/data/api-key")) as client:
            yield client


@pytest.fixture(scope="module")
def compose_services():
    """The services, as Compose reads them. It refuses a file that breaks its schema."""
    commands = (["docker", "compose"], ["docker-compose"])
    compose = next((command for command in commands if succeeds(*command, "version")), None)
    if not compose:
        pytest.fail("install Docker Compose 2 or later, which needs no daemon to validate a file")
    environment = os.environ | {"POSTGRES_PASSWORD": "unused"}
    return json.loads(output_of(*compose, "config", "--format", "json", cwd=ROOT, env=environment))[
        "services"
    ]


def baskets_in(path):
    return list(csv.reader(path.read_text().splitlines()))


def lift(baskets, first, second):
    def share(*items):
        return sum(set(items) <= set(basket) for basket in baskets) / len(baskets)

    return share(first, second) / share(first) / share(second)


def sales(baskets):
    return Counter(item for basket in baskets for item in basket)


def test_a_release_hides_a_partner_and_keeps_the_sales(client, tmp_path):
    output = client.sanitize(SHOP, sensitive=[{"products": COFFEE}], output=tmp_path / "release.csv").output
    original = baskets_in(SHOP)
    release = baskets_in(output)
    assert lift(release, COFFEE, "nappies") < 2 < lift(original, COFFEE, "nappies")
    assert sales(release) == sales(original)


def test_the_service_writes_as_the_images_own_user_and_cannot_change_its_code(image, client):
    assert set(image.run("find", "/data", "/cache", "-printf", "%U\n").split()) == {USER}
    assert image.run("find", "/opt/ruleveil", "-writable") == ""


def test_the_default_jobs_compile_nothing(image, client):
    def kernels_in(folder):
        return set(image.run("find", folder, "-name", "*.nbc", "-printf", "%P\n").split())

    with client.uploaded(SHOP) as dataset:
        rule = {"antecedent": ["nappies"], "consequent": [COFFEE]}
        thresholds = {"min_support": 0.01, "min_confidence": 0.4}
        client.run("mine", dataset, thresholds)
        client.run("sanitize", dataset, sensitive=[rule])
        client.run("sanitize", dataset, thresholds, sensitive=[rule], secrecy="thresholds")
    assert kernels_in("/cache") == kernels_in("/opt/ruleveil/kernels") != set()


def test_parquet_works_with_what_is_left_of_arrow(client, tmp_path):
    (tmp_path / "lines.csv").write_text(HEADER + month_lines(1))
    original = pyarrow.csv.read_csv(tmp_path / "lines.csv")
    pq.write_table(original, tmp_path / "lines.parquet")
    release = client.sanitize(tmp_path / "lines.parquet", sensitive=[RULE]).table()
    assert Counter(release["Item"].to_pylist()) == Counter(original["Item"].to_pylist())


def test_every_module_finds_its_libraries(image, client):
    assert "ruleveil_worker.celery_app" in image.run("python", "-c", IMPORT_EVERYTHING).split()


def test_compose_passes_only_settings_that_exist(compose_services):
    variables = {name for service in compose_services.values() for name in service.get("environment", ())}
    names = [*Settings.model_fields, "part_cells"]  # The library reads the last one itself.
    settings = {PREFIX + name.upper() for name in names}
    assert set() < {name for name in variables if name.startswith(PREFIX)} <= settings


def test_compose_runs_only_commands_that_the_image_has(compose_services, image, client):
    commands = [service["command"] for service in compose_services.values() if "build" in service]
    assert commands
    for command in commands:
        assert f"ruleveil {command[0]}" in image.run("ruleveil", *command, "--help")
