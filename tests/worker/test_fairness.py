"""One owner's long jobs have taken every slot."""

import pytest

from tests.deployment import deployment, modes, until

MINE = {"min_count": 1, "min_confidence": 0.5}


@pytest.mark.parametrize("mode", modes("fairness"))
@pytest.mark.exhaustive
def test_short_work_has_a_lane_and_long_work_gets_a_slot(mode, tmp_path):
    with deployment(mode, tmp_path, short_seconds=3) as stack:
        busy, other = stack.new_owner(), stack.new_owner()
        endless, also_endless = busy.dataset("a b\n"), other.dataset("c d\n")

        def status(api, job):
            return api.read(f"/v1/jobs/{job['id']}")["status"]

        with stack.stalling(endless), stack.stalling(also_endless):
            first = busy.submit("mine", endless["id"], **MINE)
            stack.job_pid(first)
            second = busy.submit("mine", endless["id"], **MINE)
            stack.job_pid(second)
            assert busy.dataset("e f\n")["status"] == "ready"
            assert other.run("mine", other.upload("a b\na b\n")["id"], **MINE)["result"]["rules"] == 2

            long = other.submit("mine", also_endless["id"], **MINE)
            stack.job_pid(long, attempt=2)
            assert stack.events("job_ended", job_id=long["id"])[0]["outcome"] == "too_long"
            assert [status(busy, first), status(busy, second), status(other, long)] == [
                "running",
                "queued",
                "running",
            ]
            assert len(stack.events("job_started", job_id=first["id"])) == 1
        other.post(f"/v1/jobs/{long['id']}/cancel")
        until(lambda: status(busy, second) == "succeeded")
        assert busy.read(f"/v1/jobs/{second['id']}")["attempts"] == 1
