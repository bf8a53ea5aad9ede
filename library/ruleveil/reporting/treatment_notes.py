"""What the owner should know about the treatments of a release."""

from collections.abc import Iterator

from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.kept_columns import held_role
from ruleveil.reporting.wording import some_of
from ruleveil.schemas.columns import TIME_STEPS


def about_treatments(job: PreparedJob) -> Iterator[str]:
    treatments = job.dataset.roles.treatments
    key = job.dataset.summary.reading.transaction
    released = [*key, *job.columns.kept.names]
    explained = [*released, *job.columns.kept.reasons]
    if idle := [name for name, own in job.spec.columns.items() if own.treatment and name not in explained]:
        yield f"keep_columns leaves out {some_of(idle)}, so there was nothing to treat."
    is_time_cut = any(each.send in TIME_STEPS for name, each in treatments.items() if name in released)
    if is_time_cut and (bare := [name for name in key if name not in treatments]):
        yield (
            f"The key {some_of(bare)} goes out as it is. If it rises with time, it shows the order of the "
            "sales within each period; a pseudonym would not."
        )
    if job.history:
        ledger = job.history.ledger
        sent = [name for name in released if name in key or name in ledger.sent.columns]
        asked = {name: each for name, each in treatments.items() if not each.because_of}

        def has_changed(name: str) -> bool:
            held = held_role(name, ledger)
            now = (asked[name].send, asked[name].subject) if name in asked else (None, None)
            return now != (held.send, held.refers_to)

        if changed := list(filter(has_changed, sent)):
            yield (
                f"Earlier releases had {some_of(changed)} in another form. The recipient keeps those values, "
                "and can match them with the new ones through any order that comes again."
            )
