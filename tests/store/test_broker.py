"""The broker's address is ours, and its password goes only to a server that proves its name."""

import subprocess

import kombu.pools
import pytest
import redis

from ruleveil_store.broker import CeleryBroker
from ruleveil_store.settings import Settings
from tests.chaos import servers


@pytest.fixture(scope="module")
def tls_redis(tmp_path_factory):
    """Its certificate is for 127.0.0.1, and signed by itself."""
    certificate, key = (tmp_path_factory.mktemp("tls") / name for name in ("certificate", "key"))
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    port = servers.free_port()
    tls = (
        "--tls-port",
        port,
        "--tls-cert-file",
        certificate,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
    )
    with servers.redis(*tls):
        yield port, certificate


@pytest.mark.parametrize(
    ("host", "query", "accepted"),
    [
        ("127.0.0.1", "", False),
        ("127.0.0.1", "?ssl_ca_certs={}", True),
        ("localhost", "?ssl_ca_certs={}", False),
        ("127.0.0.1", "?ssl_cert_reqs=none", True),
    ],
    ids=["unknown signer", "trusted signer", "another name", "verification turned off"],
)
def test_a_server_is_verified(tls_redis, host, query, accepted):
    kombu.pools.reset()  # It would reuse the last case's connection to this address.
    port, certificate = tls_redis
    url = f"rediss://{host}:{port}/0{query.format(certificate)}"
    assert CeleryBroker(Settings(broker_url=url)).notify_worker() == accepted


@pytest.mark.parametrize("variable", ["CELERY_BROKER_URL", "CELERY_BROKER_WRITE_URL"])
def test_another_programs_variable_does_not_take_our_messages(monkeypatch, variable):
    with servers.redis() as ours, servers.redis() as theirs:
        monkeypatch.setenv(variable, theirs.url)
        assert CeleryBroker(Settings(broker_url=ours.url)).notify_worker()
        with redis.Redis.from_url(ours.url) as one, redis.Redis.from_url(theirs.url) as other:
            assert (one.llen("ruleveil"), other.llen("ruleveil")) == (1, 0)
