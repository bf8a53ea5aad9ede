import os
import time

import pytest

from ruleveil_service.http.pagination import all_result_rows
from ruleveil_store import bundles, erasure, queue, result_rows
from ruleveil_store.housekeeping import erase_orphans
from tests.store.rows import add_job, change, claim

ITEMS = [(f"item{number}", 1) for number in range(result_rows.BATCH + 5)]


def fill(store, bundle):
    result_rows.save_items(store, bundle, ITEMS)
    folders = [store.settings.data_dir / "blobs" / str(bundle), bundles.scratch_folder(store, bundle)]
    for folder in folders:
        folder.mkdir(parents=True)
        (folder / "output#1").write_text("what a killed writer leaves")
    return folders


def stored(store, bundle):
    with store.reading() as session:
        rows = result_rows.list_items(bundle, "").page(session, None, len(ITEMS) + 1)
    return [(row.item, result_rows.as_item(row).count) for row in rows]


def test_only_what_nothing_refers_to_is_erased(store):
    running, lost = (claim(store, add_job(store), 60) for _ in range(2))
    uploading = change(store, bundles.open_bundle, 60)
    folders = {bundle: fill(store, bundle) for bundle in (running.bundle, lost.bundle, uploading)}
    change(store, queue.retry, lost.holds)
    erasure.erase_unreferenced(store)
    for bundle, kept in ((running.bundle, True), (uploading, True), (lost.bundle, False)):
        assert [folder.exists() for folder in folders[bundle]] == [kept, kept]
        assert stored(store, bundle) == (ITEMS if kept else [])


def test_orphans_are_swept_unless_they_are_fresh_or_older_than_the_database(store):
    running, orphan, foreign = claim(store, add_job(store)).bundle, 1, 2
    time.sleep(0.02)  # File times come from a coarser clock.
    folders = [fill(store, bundle)[0] for bundle in (running, orphan)]
    folders.append(folders[0].with_name(str(foreign)))
    folders[2].mkdir()
    os.utime(folders[2], (1, 1))
    erase_orphans(store)
    assert (stored(store, running), stored(store, orphan)) == (ITEMS, [])
    folders[1].mkdir()
    for grace, left in ((60, [True, True, True]), (0, [True, False, True])):
        erase_orphans(store, grace)
        assert [folder.exists() for folder in folders] == left


def test_a_worker_erases_the_scratch_of_attempts_that_are_over(store):
    running, over = (claim(store, add_job(store), 60) for _ in range(2))
    folders = [fill(store, held.bundle)[1] for held in (running, over)]
    change(store, queue.cancel, over.job_id)
    erasure.erase_stale_scratch(store)
    assert [folder.exists() for folder in folders] == [True, False]


def test_a_list_erased_while_it_is_sent_does_not_end_as_if_whole(store):
    running = claim(store, add_job(store))
    fill(store, running.bundle)
    rows = all_result_rows(store, result_rows.list_items(running.bundle, ""))
    next(rows)
    change(store, queue.cancel, running.job_id)
    erasure.erase_unreferenced(store)
    with pytest.raises(LookupError):
        list(rows)
