"""Output and exit codes. Item names are users' text, never to be taken for markup or escape codes."""

import signal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

from rich import box
from rich.console import Console
from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars
from rich.table import Column, Table
from rich.text import Text

from ruleveil.core.progress import Progress

BAD_INPUT = 2
NOT_HIDDEN = 3
OUTAGE = 4
NEEDS_APPROVAL = 5

_out = Console(highlight=False)
_err = Console(highlight=False, stderr=True)


def _text(value: object, style: str = "") -> Text:
    return Text("".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(value)), style)


def say(line: str = "", style: str = "") -> None:
    _out.print(_text(line, style), soft_wrap=True)


def record(*cells: object) -> None:
    """One line of a list, with tabs between its cells so that `cut` can take it apart."""
    print(*(_text("-" if cell is None else cell).plain for cell in cells), sep="\t")


def moment(time: datetime | None) -> str | None:
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if time else None


def complain(message: str) -> None:
    first, *rest = message.splitlines() or [""]
    _err.print(Text("Error: ", "bold red") + _text(first), *map(_text, rest), sep="\n", soft_wrap=True)


def table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1, *, padded: bool = True
) -> None:
    """The columns after the first `text_columns` hold figures. `padded` leaves a blank line on each side."""
    columns = (
        Column(_text(heading), justify="left" if place < text_columns else "right", overflow="fold")
        for place, heading in enumerate(headings)
    )
    grid = Table(*columns, box=box.SIMPLE_HEAD, show_edge=padded)
    for row in rows:
        grid.add_row(*map(_text, row))
    _out.print(grid)


def percent(share: float) -> str:
    return f"{share * 100:.3g}%"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def progress_bar(first_stage: str = "reading") -> Iterator[Progress]:
    """Drawn on a terminal only, and gone when the work ends."""
    columns = TextColumn("{task.description:<10}"), BarColumn(), TimeElapsedColumn()
    with Bars(*columns, console=_err, transient=True, disable=not _err.is_terminal) as bars:
        task = bars.add_task(first_stage, total=1)
        # A task that reaches its total stops its clock for good.
        yield lambda stage, done: bars.update(task, description=stage, completed=min(done, 0.999))


@contextmanager
def term_as_interrupt() -> Iterator[None]:
    """A scheduler's SIGTERM must erase the upload or the working files, as Ctrl-C does."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt as interrupt:
        for note in getattr(interrupt, "__notes__", ()):
            complain(note)
        raise
    finally:
        signal.signal(signal.SIGTERM, usual)
