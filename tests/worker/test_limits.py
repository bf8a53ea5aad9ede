import pytest

from ruleveil_store.models import Job
from ruleveil_worker import runner
from tests.deployment import is_alive, opened_store
from tests.store.rows import add_job


@pytest.mark.parametrize(
    ("limit", "code"),
    [({"job_seconds": 0.01}, "deadline_exceeded"), ({"job_memory_mb": 1}, "memory_exceeded")],
)
def test_a_job_over_a_limit_is_killed_and_says_which(tmp_path, monkeypatch, limit, code):
    monkeypatch.setattr(runner.Launcher, "_start_fork_server", lambda *_: None)
    launched, launch = [], runner.Launcher.launch
    monkeypatch.setattr(
        runner.Launcher, "launch", lambda *args, **more: launched.append(launch(*args, **more)) or launched[0]
    )
    with opened_store(data_dir=tmp_path, **limit) as store:
        job_id = add_job(store)
        runner.Runner(store, lambda: True, []).run_job()
        with store.reading() as session:
            job = session.get_one(Job, job_id)
    assert (job.status, job.error["code"], job.attempts) == ("failed", code, 1)
    assert f"RULEVEIL_{next(iter(limit)).upper()}" in job.error["detail"]
    assert not is_alive(launched[0].pid)
