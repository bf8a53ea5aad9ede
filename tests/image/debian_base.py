"""A stand-in for the Python image, made from Debian's packages, so that no registry is needed."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.image.commands import output_of, succeeds

NAME = "ruleveil-test-base"
SUITE = "bookworm"
"""Its Python is that of the Dockerfile."""
PACKAGES = "python3,python3-pip,python-is-python3,ca-certificates"
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
ENVIRONMENT = {
    "PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
    # Otherwise pip and uv trust only their own lists.
    "PIP_CERT": CERTIFICATES,
    "SSL_CERT_FILE": CERTIFICATES,
}
FROM_THE_HOST = ["etc/hostname", "etc/resolv.conf", "etc/apt/sources.list", "var/log/bootstrap.log"]
DOWNLOADS = ["var/cache/apt/archives/*.deb", "var/lib/apt/lists/*_*"]
BAN_ON_PIP = "usr/lib/python3*/EXTERNALLY-MANAGED"


def debian_base():
    """The base's name. It is made on first use, which needs root, and is then kept."""
    if not succeeds("buildah", "inspect", "--type", "image", NAME):
        with TemporaryDirectory() as folder:
            root = Path(folder, "root")
            _install_debian(root)
            _commit(root)
    return NAME


def _install_debian(root):
    mirror = os.environ.get("DEBIAN_MIRROR", "").split()
    command = ["debootstrap", "--variant=minbase", f"--include={PACKAGES}", SUITE, root, *mirror]
    subprocess.run(command, check=True)
    for pattern in [*FROM_THE_HOST, *DOWNLOADS, BAN_ON_PIP]:
        for path in root.glob(pattern):
            path.unlink()


def _commit(root):
    container = output_of("buildah", "from", "scratch")
    try:
        output_of("buildah", "add", container, root, "/")
        variables = [f"--env={name}={value}" for name, value in ENVIRONMENT.items()]
        output_of("buildah", "config", *variables, container)
        output_of("buildah", "commit", "--quiet", container, NAME)
    finally:
        output_of("buildah", "rm", container)
