"""Fills in the options that a file makes plain, and asks for those that it does not."""

from ruleveil.errors import AmbiguousFile, InvalidSpec
from ruleveil.formats.detection.baskets import packed_baskets, titled_baskets, untitled_baskets
from ruleveil.formats.detection.columns import attribute_table, flag_columns
from ruleveil.formats.detection.evidence import Detector, Evidence
from ruleveil.formats.detection.header import find_header
from ruleveil.formats.detection.names import name_choices
from ruleveil.formats.detection.order_lines import order_lines
from ruleveil.formats.detection.refusals import refuse_known_shapes
from ruleveil.formats.detection.sample import Sample
from ruleveil.formats.frame import Frame
from ruleveil.formats.grid import Grid
from ruleveil.schemas.read_options import Layout, ReadOptions

_DETECTORS: list[tuple[Layout, Detector]] = [
    ("onehot", flag_columns),
    ("basket", titled_baskets),
    ("basket", packed_baskets),
    ("long", order_lines),
    ("table", attribute_table),
    ("basket", untitled_baskets),
]
_MOST_OFFERS = 6


def recognise(grid: Grid, options: ReadOptions, *, named: bool) -> tuple[Frame, ReadOptions]:
    """`named` says that the container's first row is a header, whatever it looks like."""
    if named:
        options = options.model_copy(
            update={"header": True, "skip_rows": 0, "skip_footer": options.skip_footer or 0}
        )
    elif options.recognise:
        options = find_header(grid, options)
    if options.recognise:
        frame, options = _detect(grid, options)
    else:
        frame = Frame.of(grid, options)
    if options.layout == "basket" and options.item and not options.item_separator:
        options = options.model_copy(update={"item_separator": ","})
    _check(options)
    return frame, options


def _detect(grid: Grid, options: ReadOptions) -> tuple[Frame, ReadOptions]:
    """Subtotals are looked for twice, since some show only once the item column is known."""
    skip = {"skip_totals": options.header if options.skip_totals is None else options.skip_totals}
    sample = Sample(Frame.of(grid, options.model_copy(update=skip)), options)
    refuse_known_shapes(sample)
    options = options.model_copy(update=_decide(sample).choices)
    frame = Frame.of(grid, options.model_copy(update=skip)) if options.layout == "long" else sample.frame
    found = {"skip_totals": True} if frame.had_totals else {}
    return frame, options.model_copy(update=found | name_choices(frame, options))


def _decide(sample: Sample) -> Evidence:
    """The first detector to find anything decides if it is sure. Otherwise the owner is asked."""
    found: list[Evidence] = []
    for layout, detector in _DETECTORS:
        if sample.options.layout in (None, layout):
            found += detector(sample)
        if found and found[0].is_clear:
            return found[0]
    cause = found[0].doubt if found else "it is not plain which columns hold the key and the items"
    offers = list(dict.fromkeys(evidence.offer for evidence in found))[:_MOST_OFFERS]
    offers = offers or ["`layout`, `transaction` and `item`"]
    raise AmbiguousFile(f"{cause}; {sample.frame.listing()}. Give {'; or '.join(offers)}")


def _check(options: ReadOptions) -> None:
    if options.layout is None:
        raise InvalidSpec("layout: must be given when `recognise` is off")
    if options.layout == "long" and not (options.transaction and options.item):
        raise InvalidSpec("the long layout needs `transaction` and `item`")
    if options.item and options.layout in ("onehot", "table"):
        raise InvalidSpec(f"item: the {options.layout} layout has no single item column; see `other_columns`")
    if options.item_separator and not (options.layout == "basket" and options.item):
        raise InvalidSpec("item_separator: goes with the basket layout and an `item` column")
    if (options.cells_per_item or 1) > 1 and (options.layout != "basket" or options.item):
        raise InvalidSpec("cells_per_item: goes with the basket layout, and no `item` column")
    if options.bin_edges and options.layout != "table":
        raise InvalidSpec("bin_edges: goes with the table layout")
