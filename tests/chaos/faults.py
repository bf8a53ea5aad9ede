"""Each fault strikes while a wave of jobs runs, and returns a function to call once the wave is over.

That function says whether the fault hit work under way. A fault that finds nothing to hit returns None.
"""

import random
import signal
import time
from contextlib import suppress

import httpx2
import psutil
import redis

from tests.chaos.disk import filled
from tests.deployment import problem, until


def kill_job_process(cluster, wave):
    if not (job := wave.catch(cluster.pause_a_job)):
        return None
    job.process.kill()
    return lambda: _ended_as("process_lost", job)


def kill_worker(cluster, wave):
    if not (job := len(cluster.workers) > 1 and wave.catch(cluster.pause_a_job)):
        return None
    _kill(cluster, job.worker)
    _resume(job)
    return lambda: _ran_again(cluster, job)


def freeze_worker(cluster, wave):
    """Its job's process works on. The worker thaws, with that stale result, after its successor's is out."""
    if not (job := len(cluster.workers) > 1 and wave.catch(cluster.pause_a_job)):
        return None
    cluster.withdraw(job.worker)
    job.worker.popen.send_signal(signal.SIGSTOP)
    _resume(job)

    def thaw():
        job.worker.popen.send_signal(signal.SIGCONT)
        cluster.workers.append(job.worker)
        until(lambda: _ended_as(None, job))
        return _ran_again(cluster, job)

    return thaw


def kill_helper_process(cluster, wave):
    """It works on a part of a job that runs in another process."""
    wave.add(wave.in_parts)
    if not (helper := wave.catch(cluster.pause_a_helper)):
        return None
    helper.process.kill()
    return lambda: bool(cluster.stack.events("task_failed", job_id=helper.job_id, outcome="process_lost"))


def kill_helping_worker(cluster, wave):
    wave.add(wave.in_parts)
    if not (helper := wave.catch(cluster.pause_a_helper)):
        return None
    if len(cluster.workers) < 2:
        _resume(helper)
        return None
    _kill(cluster, helper.worker)
    _resume(helper)
    return lambda: True


def kill_api_process(cluster, wave):
    """In the middle of an upload, and of whatever else it is answering."""
    killed = []

    def kill(api):
        _kill(cluster, api)
        killed.append(api)

    wave.add(midway=kill)
    return lambda: any(cluster.broken_requests[api] for api in killed)


def kill_embedded_service(cluster, wave):
    if not (job := wave.catch(cluster.pause_a_job)):
        return None
    _kill(cluster, job.worker)
    _resume(job)
    cluster.replenish()
    return lambda: _ran_again(cluster, job)


def restart_redis_empty(cluster, wave):
    with redis.Redis.from_url(cluster.redis.url) as broker:
        if not wave.catch(lambda: broker.llen("ruleveil") > 1):
            return None
    cluster.redis.close()
    cluster.redis.start()
    return lambda: True


def crash_postgres(cluster, wave):
    if not (job := wave.catch(cluster.pause_a_job)):
        return None
    before = len(cluster.stack.events("database_unreachable"))
    cluster.postgres.close()
    _resume(job)
    time.sleep(1)
    cluster.postgres.start()
    return lambda: len(cluster.stack.events("database_unreachable")) > before


def s3_outage(cluster, wave):
    """Long enough for every retry of the S3 client to fail."""
    if not (job := wave.catch(cluster.pause_a_job)):
        return None
    status, code = random.choice([(503, "SlowDown"), (403, "AccessDenied"), (404, "NoSuchBucket")])

    def noticed():
        return len(cluster.stack.events("job_ended", outcome="blobs_unreachable"))

    before, deadline = noticed(), time.monotonic() + 12
    with cluster.s3.failing(status, code):
        _resume(job)
        time.sleep(4)
        until(lambda: noticed() > before or time.monotonic() > deadline)
    return lambda: noticed() > before


def fill_disk(cluster, wave):
    """New work must be refused for that reason, while an owner can still download and delete."""
    with cluster.client() as client, cluster.plain_client() as plain:
        file, spec = next(
            case for case in wave.upcoming if case[1]["kind"] == "sanitize" and case[0].is_file()
        )
        spare = client.run("sanitize", client.upload(file), spec)
        for _ in range(4):
            wave.add()
        job = wave.catch(cluster.pause_a_job)
        with filled(cluster.stack.data_dir):
            if job:
                _resume(job)
            time.sleep(1)
            problem(plain.post("/v1/datasets", content="a b\n"), 507, "disk_full")
            answers = plain.get(f"/v1/jobs/{spare.id}/output"), plain.delete(f"/v1/datasets/{spare.dataset}")
            assert [answer.status_code for answer in answers] == [200, 204], answers[0].text
            time.sleep(2)
    return job and (lambda: True)


def cut_upload(cluster, wave):
    def cut(_):
        raise httpx2.WriteTimeout("the upload was cut")

    def cut_short():
        routes = "/v1/datasets", "/v1/folders/{folder_id}/files/{name:path}"
        return sum(len(cluster.stack.events("request", route=route, status=400)) for route in routes)

    before = cut_short()
    wave.add(midway=cut)
    return lambda: cut_short() > before


def lose_answers(cluster, wave):
    """The client repeats an upload and a job that the service has already accepted."""
    lost = []
    wave.add(lost=lost)
    return lambda: len(lost) == 2


FAULTS = {
    "deployed": [
        kill_api_process,
        kill_worker,
        restart_redis_empty,
        freeze_worker,
        kill_job_process,
        crash_postgres,
        cut_upload,
        lose_answers,
        kill_helper_process,
        kill_helping_worker,
    ],
    "embedded": [kill_embedded_service],
}
"""Those that need neither S3 nor a disk of their own."""


def _kill(cluster, process):
    cluster.withdraw(process)
    process.stop(signal.SIGKILL)


def _resume(job):
    with suppress(psutil.NoSuchProcess):
        job.process.resume()


def _ran_again(cluster, job):
    return cluster.row(job.job_id).attempts > job.attempt


def _ended_as(outcome, job):
    """Whether its worker has logged the end of that attempt, with this outcome or, for None, with any."""
    events = [event for event in job.worker.events() if event.get("job_id") in (job.job_id, None)]
    start = next(place for place, event in enumerate(events) if event.get("pid") == job.process.pid)
    ends = (e for e in events[start:] if e["event"] in ("job_ended", "job_left_to_sweeper"))
    return any(outcome in (None, event.get("outcome")) for event in ends)
