"""The schema and the function of a toy job kind, which copies the baskets that have enough items."""

import hashlib

from pydantic import Field

from ruleveil.core.model import Model


class LongBasketsSpec(Model):
    min_items: int = Field(ge=1)


class LongBasketsReport(Model):
    output_sha256: str
    baskets: int


def copy_long_baskets(dataset, spec, *, output, progress):
    lines = [",".join(sorted(items)) + "\n" for items in dataset.transactions if len(items) >= spec.min_items]
    output.write_text("".join(lines))
    digest = hashlib.sha256(output.read_bytes()).hexdigest()
    return LongBasketsReport(output_sha256=digest, baskets=len(lines))
