"""The client against scripted answers. tests/chaos tries it against real faults."""

import hashlib
import subprocess
import sys
import tracemalloc
from types import SimpleNamespace

import httpx2
import pytest

from ruleveil.client import Client, Outage, Refused, connection
from ruleveil.errors import AmbiguousFile, BudgetExceeded, InvalidSpec, UnknownItem

CONTENT = b"0123456789"


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """A clock that moves only when the client sleeps."""
    slept = []
    monkeypatch.setattr(connection, "time", SimpleNamespace(sleep=slept.append, monotonic=lambda: sum(slept)))
    return slept


class Script(httpx2.BaseTransport):
    """Gives each answer in turn, and then the last for ever."""

    def __init__(self, *answers):
        self.answers, self.requests, self.bodies = list(answers), [], []
        self.client = Client("http://service.invalid", "key", transport=self)

    def handle_request(self, request):
        self.requests.append(request)
        self.bodies.append(sum(map(len, request.stream)))
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        if isinstance(answer, BaseException):
            raise answer
        return answer


def problem(status, code, **headers):
    return httpx2.Response(status, json={"status": status, "code": code, "detail": "why"}, headers=headers)


def job(status="succeeded", **fields):
    result = {"output_sha256": hashlib.sha256(CONTENT).hexdigest()}
    known = {"id": "job_1", "kind": "sanitize", "dataset": "ds_1", "status": status, "result": result}
    rest = {"stage": None, "progress": 0, "attempts": 1, "error": None, "links": {}, "from_the_future": 1}
    return httpx2.Response(200, json=known | rest | fields)


def upload(content, status="reading", error=None):
    sha256 = hashlib.sha256(content).hexdigest()
    return httpx2.Response(202, json={"id": "ds_1", "status": status, "sha256": sha256, "error": error})


def cut_after(content, status=200):
    def chunks():
        yield content
        raise httpx2.ReadError("cut")

    return httpx2.Response(status, content=chunks())


def test_retries_bear_one_key_and_heed_retry_after(pauses):
    busy = problem(429, "rate_limited", **{"Retry-After": "7"})
    script = Script(httpx2.ConnectError("down"), httpx2.Response(502, text="<html>"), busy, job())
    assert script.client.submit("mine", "ds_1").id == script.client.submit("mine", "ds_1").id == "job_1"
    *retried, other = (request.headers["Idempotency-Key"] for request in script.requests)
    assert retried == retried[:1] * 4
    assert other != retried[0]
    assert pauses[0] <= pauses[1] < 7 < pauses[2]


def test_patience_ends_in_an_outage(pauses):
    with pytest.raises(Outage) as raised:
        Script(problem(503, "unavailable")).client.job("job_1")
    assert (raised.value.code, sum(pauses)) == ("unavailable", pytest.approx(60))


@pytest.mark.parametrize(
    ("answer", "kind", "code"),
    [
        (problem(422, "unknown_item"), UnknownItem, "unknown_item"),
        (problem(401, "unauthorized"), Refused, "unauthorized"),
        (problem(429, "rate_limited", **{"Retry-After": "3600"}), Outage, "rate_limited"),
        (httpx2.Response(302, headers={"Location": "http://other.invalid"}), Refused, "bad_answer"),
        (httpx2.Response(200, text="<html>"), Outage, "bad_answer"),
        (job("cancelled"), Refused, "job_cancelled"),
        (job("failed", error=problem(422, "budget_exceeded").json()), BudgetExceeded, "budget_exceeded"),
        (job("failed", error=problem(500, "crashed").json()), Outage, "crashed"),
    ],
)
def test_a_lasting_failure_is_raised_at_once_by_its_code(answer, kind, code):
    script = Script(answer)
    with pytest.raises(kind) as raised:
        script.client.wait("job_1")
    assert (raised.value.code, len(script.requests)) == (code, 1)


def test_waiting_reports_progress():
    seen, script = [], Script(job("queued"), job("running", stage="hiding", progress=0.5), job())
    script.client.wait("job_1", progress=lambda *step: seen.append(step))
    assert seen == [("queued", 0), ("hiding", 0.5)]


@pytest.mark.parametrize(
    ("answers", "ranges"),
    [
        ([cut_after(CONTENT[:4]), httpx2.Response(206, content=CONTENT[3:])], [None, "bytes=3-"]),
        ([cut_after(CONTENT), httpx2.Response(206, content=CONTENT[9:])], [None, "bytes=9-"]),
        ([cut_after(CONTENT[:4]), httpx2.Response(200, content=CONTENT)], [None, "bytes=3-"]),
        ([httpx2.Response(200, content=b"x" * 20), httpx2.Response(200, content=CONTENT)], [None, None]),
    ],
)
def test_a_download_resumes_or_starts_again(tmp_path, answers, ranges):
    script = Script(job(), *answers)
    assert script.client.download("job_1", tmp_path / "out").read_bytes() == CONTENT
    assert [request.headers.get("Range") for request in script.requests[1:]] == ranges


@pytest.mark.parametrize(
    ("last", "kind"),
    [
        (httpx2.Response(200, content=CONTENT[:9]), Outage),
        (httpx2.ConnectError("down"), Outage),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failed_download_leaves_the_folder_as_it_was(tmp_path, last, kind):
    (tmp_path / "out").write_text("earlier")
    with pytest.raises(kind):
        Script(job(), cut_after(CONTENT[:4]), last).client.download("job_1", tmp_path / "out")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "earlier"}


def test_an_upload_is_streamed_again_in_whole_and_erased_if_unreadable(tmp_path):
    content = bytes(32 * 2**20)
    (tmp_path / "big").write_bytes(content)
    failed = upload(content, "failed", problem(422, "ambiguous_file").json())
    script = Script(httpx2.ReadError("cut"), upload(content), failed, httpx2.Response(204))
    tracemalloc.start()
    with pytest.raises(AmbiguousFile):
        script.client.upload(tmp_path / "big")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(content) / 4
    assert script.bodies[:2] == [len(content)] * 2
    assert script.requests[-1].method == "DELETE"


def test_a_damaged_upload_is_refused_and_named_if_it_cannot_be_erased(tmp_path):
    (tmp_path / "file").write_bytes(CONTENT)
    with pytest.raises(Outage, match="delete ds_1") as raised:
        Script(upload(b"other"), httpx2.ConnectError("down")).client.upload(tmp_path / "file")
    assert raised.value.code == "digest_mismatch"


def test_not_found_means_deleted_only_on_a_retry():
    Script(httpx2.ReadError("cut"), problem(404, "not_found")).client.delete("ds_1")
    with pytest.raises(Refused):
        Script(problem(404, "not_found")).client.delete("ds_1")


@pytest.mark.parametrize(
    ("url", "key"),
    [("service.invalid", "key"), ("http://x:y", "key"), ("http://service.invalid", "sec\nret")],
)
def test_a_malformed_url_or_key_is_refused_without_showing_the_key(url, key):
    with pytest.raises(InvalidSpec) as raised:
        Client(url, key)
    assert "sec" not in str(raised.value)


def test_the_client_loads_no_miner_or_parser():
    code = "import sys; from ruleveil import Client; print({'numba', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
