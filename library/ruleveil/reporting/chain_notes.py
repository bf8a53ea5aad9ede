"""What the owner is told of how a release stands to the earlier ones."""

from collections.abc import Iterator

import numpy as np

from ruleveil.hiding.rounds import Hidden
from ruleveil.preparation.job import PreparedJob
from ruleveil.releases.crowds import CORRECTION_CROWD
from ruleveil.reporting.wording import some_of


def about_the_chain(job: PreparedJob, hidden: Hidden) -> Iterator[str]:
    if job.spec.orders_with:
        sent = int(job.sent_of(hidden.data).sum())
        yield (
            f"The release has the {sent:,} of {job.data.n:,} transactions that hold a product of "
            "`orders_with` after hiding. Other products have only the lines in those. The lines moved, "
            "the rules lost and the usual figures are counted in the whole file."
        )
    if not job.release:
        return
    yield (
        f"{job.overlap.sent_before:,} of {job.data.n:,} transactions were released before "
        "and are sent the same again. The rules hidden then stay hidden."
    )
    yield from _about_corrections(job, hidden)
    if late := some_of(list(job.late_secrets)):
        yield f"Earlier releases did not unlink {late}, and what they showed stays shown."


def _about_corrections(job: PreparedJob, hidden: Hidden) -> Iterator[str]:
    if not (job.history and job.replay):
        return
    if parts := int(job.history.is_part.sum()):
        yield f"{parts:,} transactions hold only late lines of earlier orders."
    if omitted := int(job.omitted.sum()):
        yield (
            f"{omitted:,} transactions are left out. The recipient has them as they would be sent, and among "
            "corrected orders they would stand out as those whose secret lines have changed."
        )
    if late := len(job.overlap.settled_lines):
        fate = "None stays on its order" if job.corrects else "Those cannot move, so they are withheld"
        yield f"Earlier transactions have since gained {late:,} lines of secret items. {fate}."
    if held_back := job.replay.held_back:
        yield (
            f"Corrections to {held_back:,} moved or late lines are held back, because too few like orders "
            "have changed to hide whose they are. They wait for a file that has those orders whole, once "
            f"{CORRECTION_CROWD} or more have changed. Until then, the totals of their products may be off."
        )
    sources = hidden.edits.moves.sources
    arrived = int(np.count_nonzero(sources < 0))
    if not held_back and (arrived or len(job.replay.departed)):
        yield (
            f"This file cuts through earlier moves: {len(job.replay.departed):,} of its lines were sent with "
            f"orders outside it, and it has {arrived:,} from such orders. For exact totals, send whole "
            "periods."
        )
