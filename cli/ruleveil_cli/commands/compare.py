"""`ruleveil compare`."""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from ruleveil.operations.registry import COMPARE
from ruleveil.schemas.compare import CompareSpec, Comparison, Trial
from ruleveil.schemas.merge import Fields, merge_specs
from ruleveil.schemas.read_options import ReadOptions
from ruleveil_cli.backends.base import Backend
from ruleveil_cli.commands import FILE_PANEL
from ruleveil_cli.naming import some_of
from ruleveil_cli.options import AsJson, File, given, with_backend_for_hiding, with_reading, with_spec
from ruleveil_cli.summaries import describe_file
from ruleveil_cli.terminal import NOT_HIDDEN, percent, plural, say, table

PANEL = FILE_PANEL
_NAMED = 3


@with_backend_for_hiding
@with_reading
@with_spec
def compare(
    file: File,
    hider: Annotated[list[str] | None, typer.Option(help="An id, or `all`. Repeatable.")] = None,
    as_json: AsJson = False,
    *,
    fields: Fields,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """Try several hiders on a file, and rank them by what they leak and cost. Writes no copy."""
    fields = _for_comparing(merge_specs(backend.policy(), fields))
    spec = CompareSpec.checked(fields | given(hiders="all" if hider == ["all"] else hider))
    with backend.opened(file, reading) as data:
        comparison = data.run(COMPARE, spec).result
    if as_json:
        typer.echo(comparison.model_dump_json(indent=2))
    else:
        describe_file(data.summary)
        describe_comparison(comparison)
    if comparison.best is None:
        raise typer.Exit(NOT_HIDDEN)


def _for_comparing(fields: Fields) -> Fields:
    """Without what only a spec for `sanitize` holds. There, `options` are those of one hider."""
    options = fields.get("options")
    of_one = isinstance(options, dict) and not all(isinstance(value, dict) for value in options.values())
    dropped = {"hider", *(["options"] if of_one else [])}
    return {name: value for name, value in fields.items() if name not in dropped}


def describe_comparison(comparison: Comparison) -> None:
    """In two tables, as one would not fit 80 columns."""
    leaks = ["Hider", "Hidden", "Secrecy", "Still linked", "Partners found"]
    table(leaks, map(_leaks, comparison.ranking), text_columns=3)
    costs = ["Hider", "Moved", "Removed", "Damage", "Lost", "Ghost", "Seconds"]
    table(costs, map(_costs, comparison.ranking), padded=False)
    say()
    for trial in comparison.ranking:
        if trial.message:
            say(f"{trial.hider}: {trial.message} [{trial.code}]")
    verified = [trial for trial in comparison.ranking if trial.verified]
    if inventing := [trial.hider for trial in verified if trial.invents_data]:
        say(f"These invent data: {', '.join(inventing)}.")
    if showing := [trial.hider for trial in verified if trial.edits_show]:
        say(f"A recipient can see and undo the edits of these: {', '.join(showing)}.")
    best = comparison.best
    if best is None:
        say("No hider hid every secret.", "bold")
        return
    say(" ".join([f"Least harm: {best.hider}.", *_caveats(best, comparison.ranking)]), "bold")


def _caveats(best: Trial, ranking: Sequence[Trial]) -> Iterator[str]:
    """The ranking weighs leaks against damage, so its first need not be the best at either."""
    others = [trial for trial in ranking if trial.verified and trial is not best]
    if best.secrecy != "unlinked":
        linked = f", and leaves {plural(best.still_linked, 'secret')} linked" if best.still_linked else ""
        yield f"It hides only from the thresholds{linked}."
    if best.predicted:
        yield f"A recipient can find {plural(best.predicted, 'rule')} through stand-ins."
    if best.cuts:
        items = some_of([cut.item for cut in best.cuts], _NAMED)
        yield f"To leave no stand-in, it cuts all links from {items}."
    if loss := best.largest_loss:
        yield f"With it, {loss.item} loses {percent(loss.share)} of its {loss.measure}."
    if best.can_build_on_a_release is False:
        yield "It cannot build on a release, so it is of no use for a later file to the same recipient."
    if safer := [trial.hider for trial in others if _leaks_more(best, trial)]:
        yield f"It leaks more than {some_of(safer, _NAMED)}."
    gentler = (trial for trial in others if _damage(trial) < _damage(best))
    if leakier := [trial.hider for trial in gentler if _leaks_more(trial, best)]:
        yield f"Less damage, but more leaks: {some_of(leakier, _NAMED)}."


def _leaks_more(trial: Trial, other: Trial) -> bool:
    return (
        (trial.findable or 0) > (other.findable or 0)
        or (trial.partners_found or 0) > (other.partners_found or 0)
        or (trial.secrecy, other.secrecy) == ("thresholds", "unlinked")
    )


def _damage(trial: Trial) -> float:
    return trial.counts.damage if trial.counts and trial.counts.damage is not None else math.inf


def _leaks(trial: Trial) -> list[str]:
    return [
        trial.hider,
        "yes" if trial.verified else "no",
        trial.secrecy or "-",
        _count(trial.still_linked),
        "-" if trial.partners_found is None else percent(trial.partners_found),
    ]


def _costs(trial: Trial) -> list[str]:
    counts, lines = trial.counts, trial.sales.lines if trial.sales else None
    return [
        trial.hider,
        *map(_count, (lines.moved, lines.removed) if lines else (None,) * 2),
        *map(_count, (counts.damage, counts.lost, counts.ghost) if counts else (None,) * 3),
        "-" if trial.seconds is None else f"{trial.seconds:.2f}",
    ]


def _count(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:,.0f}"
