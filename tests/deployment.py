"""The service as real processes on loopback, with a database, queue and folders of its own.

with deployment("deployed", folder) as stack:
    api = stack.new_owner()
    job = api.run("mine", api.upload("a b\\n")["id"], min_count=1, min_confidence=0.5)
"""

import json
import os
import re
import secrets
import signal
import ssl
import subprocess
import sys
import time
import zipfile
from contextlib import ExitStack, contextmanager, suppress
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

import httpx2
import psutil
import psycopg
import pytest
import redis
import zstandard
from sqlalchemy import make_url, update

from ruleveil_store.models import Base, Dataset, Owner
from ruleveil_store.owners import create_key
from ruleveil_store.schema import prepare_schema
from ruleveil_store.settings import Settings
from ruleveil_store.store import Store
from tests.support import KEY_FILE

POSTGRES_URL = os.environ.get("RULEVEIL_TEST_DATABASE_URL", "postgresql://postgres@127.0.0.1:5432/postgres")
REDIS_URL = os.environ.get("RULEVEIL_TEST_BROKER_URL", "redis://127.0.0.1:6379/0")
PATIENCE = 300
"""Seconds before a test gives up. Kernels may have to compile first, on a busy machine."""
_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
"""Never used on loopback. By default, each client would load the system's certificates."""


def modes(group, *, exhaustive=None):
    """Parameters for a shared deployment, grouped so that under xdist only one process starts each."""

    def marks(mode):
        return [pytest.mark.xdist_group(f"{group}-{mode}"), *[pytest.mark.exhaustive] * (mode == exhaustive)]

    return [pytest.param(mode, marks=marks(mode)) for mode in ("deployed", "embedded")]


one_mode = pytest.mark.parametrize("stack", modes("service")[:1], indirect=True)
"""For a test in tests/service whose subject is the same in both modes."""


def until(condition, seconds=PATIENCE):
    """The first true value that `condition()` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Api(httpx2.Client):
    """One owner's view of the service."""

    def __init__(self, url, key):
        self.key = key
        headers = {"Authorization": f"Bearer {key}"}
        super().__init__(base_url=url, headers=headers, timeout=PATIENCE, trust_env=False, verify=_TLS)

    def read(self, path, **params):
        return _body(self.get(path, params=params), 200)

    def upload(self, content, path="/v1/datasets", **params):
        return _body(self.post(path, content=content, params=params), 202)

    def dataset(self, content, path="/v1/datasets", **params):
        """Upload, and wait until it is ready or has failed."""
        return self.wait(self.upload(content, path, **params))

    def folder(self, files, **params):
        """Open a folder and put these files, by their names. Returns its path."""
        path = f"/v1/folders/{_body(self.post('/v1/folders', params=params), 201)['id']}"
        for name, content in files.items():
            _body(self.put(f"{path}/files/{quote(name)}", content=content), 200)
        return path

    def submit(self, kind, dataset, **spec):
        return _body(self.post("/v1/jobs", json={"kind": kind, "dataset": dataset, **spec}), 202)

    def run(self, kind, dataset, **spec):
        """Submit, and wait until it has ended."""
        return self.wait(self.submit(kind, dataset, **spec))

    def wait(self, resource):
        path = f"/v1/{'jobs' if 'kind' in resource else 'datasets'}/{resource['id']}"

        def ended():
            seen = self.read(path, wait=30)
            return seen["status"] not in ("reading", "queued", "running") and seen

        return until(ended)

    def entries(self, path, **params):
        """Every entry of a paged list."""
        page = self.read(path, **params)
        found = page["data"]
        while page["next_cursor"]:
            page = self.read(path, **params, cursor=page["next_cursor"])
            found += page["data"]
        assert len(found) == page["total"]
        return found


def _body(response, status):
    assert response.status_code == status, response.text
    return response.json()


class Process:
    """A `ruleveil` command, in a process group of its own, with its output in a file."""

    def __init__(self, arguments, environment, folder):
        self.log = folder / f"{arguments[0]}-{secrets.token_hex(4)}.log"
        with self.log.open("wb") as log:
            self.popen = subprocess.Popen(
                [sys.executable, "-m", "ruleveil_cli", *arguments],
                env=environment,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def wait_for(self, pattern):
        def found():
            match = re.search(pattern, self.log.read_text())
            assert match or self.popen.poll() is None, self.log.read_text()
            return match

        return until(found)

    @property
    def url(self):
        return self.wait_for(r"Serving on (\S+) ")[1]

    def events(self):
        lines = self.log.read_text().splitlines(keepends=True)
        return [json.loads(line) for line in lines if line.startswith("{") and line.endswith("\n")]

    def stop(self, how=signal.SIGTERM):
        """Signal the main process alone, and return its exit code."""
        self.popen.send_signal(how)
        return self.popen.wait(60)

    def close(self):
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()


class Deployment:
    """Starts nothing until asked. Keywords of the `start` methods override settings for one process."""

    def __init__(self, folder, settings, cleanup):
        self.folder, self.settings, self._cleanup = folder, settings, cleanup
        self.data_dir = folder / "ruleveil-data"
        self.store, self.processes = None, []
        self.service = self.worker = None

    def start(self, **settings):
        """`worker` is the process that runs jobs, which in embedded mode is the service."""
        deployed = "broker_url" in self.settings
        self.worker = self.start_worker(**settings) if deployed else None
        self.start_service(**settings)
        self.worker = self.worker or self.service

    def start_service(self, **settings):
        self.service = self.command("serve", "--port", "0", **settings)
        return self.service

    def start_worker(self, **settings):
        self.worker = self.command("worker", **settings)
        return self.worker

    def command(self, *arguments, **settings):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("RULEVEIL_")}
        environment |= {f"RULEVEIL_{k.upper()}": str(v) for k, v in (self.settings | settings).items()}
        process = Process(arguments, environment, self.folder)
        self._cleanup.callback(process.close)
        self.processes.append(process)
        return process

    def new_owner(self, *, has_own_key=False):
        """By default with the library tests' secret key, so that every run draws the same."""
        with self.store.writing() as session:
            name = secrets.token_hex(8)
            key = create_key(session, name)
            if not has_own_key:
                secret_key = KEY_FILE.read_bytes().strip()
                session.execute(update(Owner).filter_by(name=name).values(secret_key=secret_key))
        return self.client(key)

    def client(self, key):
        return self._cleanup.enter_context(Api(self.service.url, key))

    def events(self, name, **fields):
        """The log entries, of every process, that have this name and these fields."""
        wanted = {"event": name, **fields}.items()
        found = (event for process in self.processes for event in process.events() if wanted <= event.items())
        return sorted(found, key=lambda event: event["timestamp"])

    def job_pid(self, job, attempt=1):
        """The process of that attempt, once it has started."""
        return until(lambda: self.events("job_started", job_id=job["id"])[attempt - 1 :])[0]["pid"]

    @contextmanager
    def stalling(self, dataset):
        """While the block lasts, a job that starts on this ready dataset hangs on opening its files."""
        with self.store.reading() as session:
            row = session.get_one(Dataset, dataset["id"])
        blobs = self.data_dir / "blobs"
        files = [blobs / row.file["key"], blobs / str(row.read_job.bundle) / "matrix"]
        contents = {file: file.read_bytes() for file in files}
        for file in files:
            file.unlink()
            os.mkfifo(file)
        try:
            yield
        finally:
            for file in filter(Path.exists, files):
                file.unlink()
                file.touch(0o600)
                file.write_bytes(contents[file])

    def holders(self, text):
        """The files, logs included, and the PostgreSQL tables in which this text can be found."""
        # Closing one of SQLite's files would drop this process's locks on it, so another process reads them.
        # A checkpoint can move a row from the log to a file that has been searched already, so search twice.
        found = _files_with(text, self.folder, self.folder)
        ledgers = _files_with("head.uint8", self.folder)  # They are compressed.
        found += [path for path in ledgers if _holds_unzipped(Path(path).read_bytes(), text.encode())]
        if "database_url" in self.settings:
            with psycopg.connect(self.settings["database_url"]) as database:
                query = "SELECT 1 FROM {} AS t WHERE strpos(t::text, %s) > 0"
                found += [
                    t for t in Base.metadata.tables if database.execute(query.format(t), [text]).fetchone()
                ]
        return found


def _files_with(text, *folders):
    search = subprocess.run(["grep", "-rlsF", text, *folders], capture_output=True, text=True)
    return list(dict.fromkeys(search.stdout.splitlines()))


def _holds_unzipped(content, needle):
    if (start := content.find(zstandard.FRAME_HEADER)) >= 0 and not content.startswith(b"PK"):
        return needle in zstandard.decompress(content[start:])
    if not content.startswith(b"PK\x03\x04"):
        return needle in content
    with zipfile.ZipFile(BytesIO(content)) as archive:
        return any(_holds_unzipped(archive.read(name), needle) for name in archive.namelist())


@contextmanager
def deployment(mode, folder, *, start=True, **settings):
    """With `start`, a service and a warm worker are running when the block begins."""
    with ExitStack() as cleanup:
        if mode == "deployed":
            queue = cleanup.enter_context(redis_queue())
            database_url = cleanup.enter_context(postgres_database())
            settings = {"database_url": database_url, "broker_url": REDIS_URL, "queue": queue, **settings}
        stack = Deployment(Path(folder), settings, cleanup)
        stack.store = cleanup.enter_context(opened_store(**{"data_dir": stack.data_dir, **settings}))
        if start:
            stack.start()
            stack.worker.wait_for("worker_warm" if sys.platform == "linux" else "")
        yield stack


@contextmanager
def opened_store(**settings):
    """A store at the newest schema, which ignores the developer's own RULEVEIL_* variables."""
    defaults = {name: field.default for name, field in Settings.model_fields.items()}
    settings.pop("part_cells", None)  # The library reads that one itself.
    store = Store(Settings(**defaults | settings))
    store.make_folders()
    prepare_schema(store.engine, upgrade=True)
    try:
        yield store
    finally:
        store.engine.dispose()


@contextmanager
def postgres_database():
    """The URL of a new, empty database."""
    name = f"ruleveil_test_{secrets.token_hex(6)}"
    try:
        server = psycopg.connect(POSTGRES_URL, autocommit=True, connect_timeout=5)
    except psycopg.OperationalError:
        pytest.skip("no PostgreSQL at RULEVEIL_TEST_DATABASE_URL")
    with server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(POSTGRES_URL).set(database=name).render_as_string(hide_password=False)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def redis_queue():
    """The name of an unused queue."""
    name = f"ruleveil-test-{secrets.token_hex(6)}"
    with redis.Redis.from_url(REDIS_URL, socket_connect_timeout=5) as server:
        try:
            server.ping()
        except redis.RedisError:
            pytest.skip("no Redis at RULEVEIL_TEST_BROKER_URL")
        try:
            yield name
        finally:
            server.delete(name, f"_kombu.binding.{name}")


def problem(response, status, code):
    """The detail of an error, which must be an RFC 9457 problem with this status and code."""
    assert response.headers["Content-Type"] == "application/problem+json", response.text
    body = _body(response, status)
    assert (body["status"], body["code"]) == (status, code), body
    return body["detail"]
