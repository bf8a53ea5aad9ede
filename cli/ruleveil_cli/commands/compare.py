"""`ruleveil compare`."""

from typing import Annotated

import typer

from ruleveil.catalogue import catalogue
from ruleveil.operations.registry import COMPARE
from ruleveil.schemas.compare import CompareSpec, Comparison, Trial
from ruleveil.schemas.merge import Fields, merge_specs
from ruleveil.schemas.read_options import ReadOptions
from ruleveil_cli.backends.base import Backend
from ruleveil_cli.commands import FILE_PANEL
from ruleveil_cli.options import AsJson, File, given, with_backend_and_policy, with_reading, with_spec
from ruleveil_cli.summaries import describe_file
from ruleveil_cli.terminal import NOT_HIDDEN, say, table

PANEL = FILE_PANEL


@with_backend_and_policy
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
    """Try several hiders on a file, and rank them by the harm they do. Writes no copy."""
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
    dropped = {"hider", "based_on", *(["options"] if of_one else [])}
    return {name: value for name, value in fields.items() if name not in dropped}


def describe_comparison(comparison: Comparison) -> None:
    headings = ["Hider", "Hidden", "Damage", "Lost", "Ghost", "Edits", "Seconds"]
    table(headings, map(_row, comparison.ranking), text_columns=2)
    for trial in comparison.ranking:
        if trial.message:
            say(f"{trial.hider}: {trial.message} [{trial.code}]")
    verified = {trial.hider for trial in comparison.ranking if trial.verified}
    tried = [hider for hider in catalogue() if hider.id in verified]
    if inventing := [hider.id for hider in tried if hider.invents_data]:
        say(f"These invent data: {', '.join(inventing)}.")
    if showing := [hider.id for hider in tried if hider.edits_show]:
        say(f"A recipient can see and undo the edits of these: {', '.join(showing)}.")
    best = comparison.best
    say(f"Least harm: {best.hider}." if best else "No hider hid every rule.", "bold")


def _row(trial: Trial) -> list[str]:
    counts = trial.counts
    figures = (counts.damage, counts.lost, counts.ghost, trial.edits) if counts else (None,) * 4
    return [
        trial.hider,
        "yes" if trial.verified else "no",
        *("-" if figure is None else f"{figure:,}" for figure in figures),
        "-" if trial.seconds is None else f"{trial.seconds:.2f}",
    ]
