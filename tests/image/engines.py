"""Building and running the image, with Docker or, where no daemon runs, with buildah."""

import json
import os
import ssl
import subprocess
from contextlib import contextmanager

from tests.image.commands import output_of, succeeds
from tests.image.debian_base import CERTIFICATES, debian_base
from tests.support import ROOT

BASE = os.environ.get("IMAGE_BASE")


class Docker:
    """An image and a container, both of the given name."""

    def __init__(self, name):
        self.name = name

    def build(self):
        options = ["--build-arg", f"BASE={BASE}"] if BASE else []
        subprocess.run(["docker", "build", *options, "--tag", self.name, ROOT], check=True)

    def start_command(self):
        confined = ["--init", "--read-only", "--tmpfs", "/tmp", "--cap-drop", "ALL"]
        return ["docker", "run", *confined, "--publish", "127.0.0.1::8000", "--name", self.name, self.name]

    def url(self, port):
        return f"http://{output_of('docker', 'port', self.name, port)}"

    def run(self, *command):
        return output_of("docker", "exec", self.name, *command)

    def remove(self):
        succeeds("docker", "rm", "--force", "--volumes", self.name)
        succeeds("docker", "rmi", self.name)


class Buildah:
    """The same in a chroot, which shares the host's network."""

    def __init__(self, name):
        self.name = name
        self._run = ["buildah", "run", "--isolation", "chroot", name, "--"]

    def build(self):
        options = ["--isolation", "chroot", "--no-cache", "--force-rm"]
        options += ["--build-arg", f"BASE={BASE or debian_base()}"]
        if trusted := ssl.get_default_verify_paths().cafile:  # A mount leaves nothing in the layers.
            options += ["--volume", f"{trusted}:{CERTIFICATES}:ro"]
        subprocess.run(["buildah", "build", *options, "--tag", self.name, ROOT], check=True)
        output_of("buildah", "from", "--pull-never", "--name", self.name, self.name)

    def start_command(self):
        config = json.loads(output_of("buildah", "inspect", "--type", "image", self.name))["OCIv1"]["config"]
        return [*self._run, *config["Entrypoint"], *config["Cmd"], "--host", "127.0.0.1", "--port", "0"]

    def url(self, port):
        return f"http://127.0.0.1:{port}"

    def run(self, *command):
        return output_of(*self._run, *command)

    def remove(self):
        succeeds("buildah", "rm", self.name)
        succeeds("buildah", "rmi", self.name)


@contextmanager
def started(engine, log):
    """The process that runs the image's own command. Both engines end the service when it is stopped."""
    command = engine.start_command()
    with (
        log.open("w") as file,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()
