"""Servers of the run's own, which it is free to crash."""

import os
import pwd
import random
import shutil
import signal
import socket
import subprocess
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.deployment import until


class Server:
    def __init__(self, command, url, ready, crash_signal, **options):
        self.command, self.url, self.ready = command, url, ready
        self.crash_signal, self.options = crash_signal, options
        self.popen = None

    def start(self):
        """Readiness is read from its own log, so nothing else on the port can be taken for it."""
        log = Path(self.options["cwd"]) / "log"
        with log.open("wb") as file:
            self.popen = subprocess.Popen(
                self.command, stdout=file, stderr=file, start_new_session=True, **self.options
            )
        until(lambda: self.ready in log.read_text() or self.popen.poll() is not None)
        assert self.popen.poll() is None, log.read_text()

    def close(self):
        """Stop it with no chance to save anything."""
        self.popen.send_signal(self.crash_signal)
        self.popen.wait(60)


@contextmanager
def postgres():
    initdb, port = postgres_program("initdb"), free_port()
    with TemporaryDirectory(prefix="ruleveil-postgres-") as folder:
        options = _without_root(folder)
        create = [initdb, "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "data"]
        subprocess.run(create, check=True, stdout=subprocess.DEVNULL, **options)
        command = [initdb.with_name("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", ""]
        url = f"postgresql://postgres@127.0.0.1:{port}/postgres"
        # SIGQUIT is its "immediate" shutdown: no checkpoint, and crash recovery on the next start.
        with closing(
            Server(command, url, "ready to accept connections", signal.SIGQUIT, **options)
        ) as server:
            server.start()
            yield server


@contextmanager
def redis(*more):
    program, port = shutil.which("redis-server") or pytest.skip("redis-server is not on PATH"), free_port()
    command = [program, "--bind", "127.0.0.1", "--port", port, "--save", "", "--appendonly", "no", *more]
    url = f"redis://127.0.0.1:{port}/0"
    with (
        TemporaryDirectory(prefix="ruleveil-redis-") as folder,
        closing(Server(command, url, "Ready to accept connections", signal.SIGKILL, cwd=folder)) as server,
    ):
        server.start()
        yield server


@contextmanager
def pgbouncer(target):
    """In transaction mode, with so few sessions that the clients must share them."""
    path, port = os.pathsep.join([os.environ["PATH"], "/usr/sbin"]), free_port()
    program = shutil.which("pgbouncer", path=path) or pytest.skip("pgbouncer is not installed")
    with TemporaryDirectory(prefix="ruleveil-pgbouncer-") as folder:
        Path(folder, "settings").write_text(
            f"[databases]\n{target.database} = host={target.host} port={target.port} user={target.username}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\n"
        )
        Path(folder, "settings").chmod(0o644)
        url, options = str(target.set(port=int(port))), _without_root(folder)
        with closing(Server([program, "settings"], url, "process up", signal.SIGKILL, **options)) as server:
            server.start()
            yield server


def _without_root(folder):
    """PostgreSQL and PgBouncer refuse to run as root."""
    options = {"cwd": folder, "env": {"LC_ALL": "C"}}
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        os.chown(folder, nobody.pw_uid, nobody.pw_gid)
        options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    return options


def postgres_program(name):
    folders = [os.environ["PATH"], *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))]
    if shutil.which("pg_config"):
        folders.append(subprocess.check_output(["pg_config", "--bindir"], text=True).strip())
    found = shutil.which(name, path=os.pathsep.join(folders))
    return Path(found or pytest.skip(f"PostgreSQL's {name} is not installed")).resolve()


def free_port():
    """Below the ports that the system hands out, so that it is still free after a restart."""
    for port in random.sample(range(20_000, 32_000), 100):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return str(port)
    raise OSError("no free port")
