"""A database that is restored beside files which were copied after a delete."""

import shutil

import pytest

from ruleveil_store.models import Dataset, Job, Release
from tests.deployment import deployment, problem
from tests.service.routes.releasing import SPEC, history, month, release, succeeded


def check(stack, *flags):
    process = stack.command("check", *flags)
    return process.popen.wait(60), process.log.read_text()


@pytest.mark.exhaustive
def test_what_is_lost_is_listed_and_reported_as_missing(tmp_path):
    with deployment("embedded", tmp_path) as stack:
        api, blobs = stack.new_owner(), stack.data_dir / "blobs"
        lost, changed = (api.dataset(month(number))["id"] for number in (1, 2))
        api.wait(api.post(f"{api.folder({'a': month(3), 'b': month(4)})}/complete?files=2").json())
        sent, _ = release(api, changed, **SPEC)
        unsent = succeeded(api, changed, **SPEC)
        assert check(stack, "--digests") == (0, "Every file is there.\n")

        with stack.store.reading() as session:
            datasets = [session.get_one(Dataset, name) for name in (lost, changed)]
            bundles = datasets[0].bundle, datasets[0].read_job.bundle, session.get(Job, unsent["id"]).bundle
            record = blobs / str(session.get_one(Release, sent["id"]).bundle) / "sent"
        for bundle in bundles:
            shutil.rmtree(blobs / str(bundle))
        upload = blobs / datasets[1].upload["key"]
        upload.write_text(upload.read_text().upper())
        record.write_bytes(b"")

        status, said = check(stack, "--digests")
        faults = sorted(
            (line.split(" of the owner")[0], line.split("/")[-1]) for line in said.splitlines()[:-1]
        )
        assert status == 1
        assert faults == sorted(
            [
                (lost, "upload is missing"),
                (lost, "matrix is missing"),
                (changed, "upload is changed"),
                (unsent["id"], "output is missing"),
                (unsent["id"], "note is missing"),
                (unsent["id"], "ledger is missing"),
                (f"the release {sent['id']}", "sent is of the wrong size"),
            ]
        )
        assert api.run("mine", lost, min_count=2, min_confidence=0.5)["error"]["code"] == "file_missing"
        assert api.run("sanitize", lost, **SPEC)["error"]["code"] == "file_missing"
        problem(api.post(f"/v1/datasets/{lost}/readings"), 410, "file_missing")
        problem(api.get(unsent["links"]["output"]), 410, "file_missing")
        assert history(api) == [sent["id"]]
        assert api.delete(f"/v1/datasets/{lost}").status_code == 204
