import threading

from sqlalchemy import delete, select

from ruleveil_store.models import Dataset, Draft, Job
from ruleveil_store.readings import delete_drafts_without_a_file
from tests.store.rows import add_job


def test_a_draft_goes_with_its_last_two_readings_when_both_are_deleted_at_once(store):
    jobs = [add_job(store, owner_id="acme") for _ in range(2)]
    with store.writing() as session:
        first, second = (session.get_one(Job, job).dataset_id for job in jobs)
        session.get_one(Dataset, second).first_reading_id = first
        session.add(Draft(id=first, owner_id="acme", content={}))

    def delete_in(session, dataset):
        session.execute(delete(Dataset).where(Dataset.id == dataset))
        delete_drafts_without_a_file(session, {"acme"})

    def delete_second():
        with store.writing() as session:
            delete_in(session, second)

    other = threading.Thread(target=delete_second)
    with store.writing() as session:
        delete_in(session, first)
        assert session.scalars(select(Draft.id)).all() == [first]
        other.start()
        other.join(0.3)  # It finishes in this time only if nothing makes it wait.
    other.join()
    with store.reading() as session:
        assert session.scalars(select(Draft.id)).all() == []
