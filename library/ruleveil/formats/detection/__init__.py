"""Fills in the options that a file makes plain, and asks for those that it does not."""

from ruleveil.errors import InvalidSpec
from ruleveil.formats.detection.header import find_header
from ruleveil.formats.detection.sample import Sample
from ruleveil.formats.detection.titled import titled_layout
from ruleveil.formats.detection.untitled import untitled_layout
from ruleveil.formats.frame import Frame
from ruleveil.formats.grid import Grid
from ruleveil.schemas.read_options import ReadOptions


def recognise(grid: Grid, options: ReadOptions, *, named: bool) -> tuple[Frame, ReadOptions]:
    """`named` says that the container's first row is a header, whatever it looks like."""
    if named:
        options = options.model_copy(
            update={"header": True, "skip_rows": 0, "skip_footer": options.skip_footer or 0}
        )
    elif options.recognise:
        options = find_header(grid, options)
    frame = Frame.of(grid, options)
    if options.recognise:
        sample = Sample(frame, options)
        options = options.model_copy(update=(titled_layout if any(frame.titles) else untitled_layout)(sample))
    if options.layout == "basket" and options.item and not options.item_separator:
        options = options.model_copy(update={"item_separator": ","})
    _check(options)
    return frame, options


def _check(options: ReadOptions) -> None:
    if options.layout is None:
        raise InvalidSpec("layout: must be given when `recognise` is off")
    if options.layout == "long" and not (options.transaction and options.item):
        raise InvalidSpec("the long layout needs `transaction` and `item`")
    if options.item and options.layout in ("onehot", "table"):
        raise InvalidSpec(f"item: the {options.layout} layout has no single item column; see `other_columns`")
    if options.item_separator and not (options.layout == "basket" and options.item):
        raise InvalidSpec("item_separator: goes with the basket layout and an `item` column")
    if options.bin_edges and options.layout != "table":
        raise InvalidSpec("bin_edges: goes with the table layout")
