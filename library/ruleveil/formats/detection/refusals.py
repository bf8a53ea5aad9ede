"""Shapes that are not read, and that would pass for something else."""

from ruleveil.errors import UnreadableFile
from ruleveil.formats.detection.header import names_key_and_item
from ruleveil.formats.detection.sample import Sample

_ORANGE_TYPES = {"d", "c", "s", "t", "discrete", "continuous", "string", "time", "basket"}


def refuse_known_shapes(sample: Sample) -> None:
    first, *below = sample.frame.header.values() + sample.rows
    later = {cell for row in below[1:] for cell in row}
    types = {cell for row in below[:1] for cell in row}
    if (
        sample.options.delimiter == "\t"
        and later
        and types <= _ORANGE_TYPES - later
        and later.isdisjoint(first)
    ):
        raise UnreadableFile("this is an Orange table with extra header rows; delete the two under the names")
    if len(first) == 1 and names_key_and_item(first[0].split(",")):
        raise UnreadableFile("each line of this CSV file is in quotes as a whole; remove those quotes")
