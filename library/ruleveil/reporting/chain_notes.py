"""What the owner is told of how a release stands to the earlier ones."""

from collections.abc import Iterator

from ruleveil.hiding.rounds import Hidden
from ruleveil.preparation.job import PreparedJob
from ruleveil.reporting.wording import some_of


def about_the_chain(job: PreparedJob, hidden: Hidden) -> Iterator[str]:
    overlap = job.overlap
    if job.release:
        yield (
            f"{overlap.sent_before:,} of {job.data.n:,} transactions were released before "
            "and are sent the same again. The rules hidden then stay hidden."
        )
        if settled_lines := len(overlap.settled_lines):
            fate = "were moved among them at random" if job.corrects else "cannot move, so they are withheld"
            yield (
                f"Transactions that were sent before have since gained {settled_lines:,} lines of "
                f"secret items. Those {fate}."
            )
        if late := some_of(list(job.late_secrets)):
            yield f"Earlier releases did not unlink {late}, and what they showed stays shown."
