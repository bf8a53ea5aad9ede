"""The commands that release something other than an edited copy."""

from pathlib import Path
from typing import Annotated

import typer

import ruleveil
from ruleveil.core.sensitive_rule import spell
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.sharing_reports import AnonymizeReport, RandomizeReport, ShareRulesReport
from ruleveil.schemas.sharing_specs import AnonymizeSpec, MineRandomizedSpec, RandomizeSpec, ShareRulesSpec
from ruleveil_cli.backend import Backend
from ruleveil_cli.options import (
    Fields,
    File,
    check_distinct,
    given,
    with_backend,
    with_reading,
    with_spec,
    with_thresholds,
)
from ruleveil_cli.sharing.running import Output, Release, ReportPath, RulesPath, deliver_rules
from ruleveil_cli.summaries import LISTED
from ruleveil_cli.terminal import percent, plural, progress_bar, say, table


@with_backend
@with_reading
@with_spec
def share_rules(
    file: File,
    output: Output,
    report: ReportPath = None,
    measures: Annotated[bool, typer.Option("--measures", help="Release counts and confidences too.")] = False,
    *,
    fields: Fields,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """Write a file's rules in place of its data, less those that give a sensitive rule away."""
    from ruleveil.sharing import rules

    spec = ShareRulesSpec.checked(fields | given(measures=measures or None))
    release = Release(file, reading, output, report, backend)
    result = release.make("share-rules", rules.share_rules, spec, ShareRulesReport)
    say(f"Released {result.released:,} of {plural(result.rules, 'rule')}.", "bold green")
    if result.withheld:
        table(["Withheld: every rule with"], ([spell((), names)] for names in result.withheld[:LISTED]))
    else:
        say("No rule matches the marks at these thresholds, so nothing was withheld.", "yellow")
    say(f"Side-effect factor: {percent(result.side_effect_factor)} of the other rules were withheld too.")
    say(f"Recovery factor: {result.recovery_factor:g}, by both inferences on the written file.")
    release.say_what_to_share("rules with their measures" if spec.measures else "rules without measures")


@with_backend
@with_reading
def anonymize(
    file: File,
    output: Output,
    report: ReportPath = None,
    k: Annotated[int, typer.Option("--k", "-k", help="The least number of transactions to hide among.")] = 5,
    m: Annotated[int, typer.Option("--m", "-m", help="How many of a basket's items may be known.")] = 2,
    taxonomy: Annotated[Path | None, typer.Option(help="A CSV: item, category, its parent, ...")] = None,
    *,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """Write baskets in which no few items single out a transaction (k^m-anonymity)."""
    from ruleveil.sharing import anonymity

    if taxonomy:
        check_distinct(taxonomy, output, report)
    spec = AnonymizeSpec.checked(given(k=k, m=m, taxonomy=taxonomy and anonymity.read_taxonomy(taxonomy)))
    release = Release(file, reading, output, report, backend)
    result = release.make("anonymize", anonymity.anonymize, spec, AnonymizeReport)
    smallest = plural(result.smallest_count, "transaction")
    say(f"Recounted: any {plural(m, 'item')} that occur together do so in at least {smallest}.", "bold green")
    rows = [
        ["Generalised", f"{len(result.generalised):,}", percent(result.share_generalised)],
        ["Suppressed", f"{len(result.suppressed):,}", percent(result.share_suppressed)],
    ]
    table(["", "Items", "Of all occurrences"], rows)
    release.say_what_to_share(f"{plural(result.transactions_after, 'basket')}, sorted, with no other column")


@with_backend
@with_reading
def randomize(
    file: File,
    output: Output,
    report: ReportPath = None,
    p: Annotated[float, typer.Option("--p", "-p", help="The chance that a cell is not flipped.")] = 0.9,
    min_support: Annotated[
        float | None, typer.Option(help="The share at which to measure the error.")
    ] = None,
    min_count: Annotated[int | None, typer.Option(help="Or the number of transactions.")] = None,
    *,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """Flip cells at random (MASK), and measure the error at a minimum support."""
    from ruleveil.sharing import mask

    spec = RandomizeSpec.checked(given(p=p, min_support=min_support, min_count=min_count))
    release = Release(file, reading, output, report, backend)
    result = release.make("randomize", mask.randomize, spec, RandomizeReport)
    say(f"{percent(result.true_share)} of the output's 1s are true.", "bold green")
    say(f"The original has {plural(result.frequent_itemsets, 'frequent itemset')}. From the output:")
    rows = (
        [
            each.estimator,
            f"{each.found:,}",
            f"{each.missed:,}",
            f"{each.spurious:,}",
            percent(each.support_error),
        ]
        for each in result.accuracy
    )
    table(["Estimator", "Found", "Missed", "Spurious", "Support error"], rows)
    say("Release one copy only: the noise of several cancels out.", "yellow")
    release.say_what_to_share("a shuffled one-hot table with no other column, for `ruleveil mine-randomized`")


@with_reading
@with_thresholds
def mine_randomized(
    file: File,
    output: RulesPath = None,
    estimator: Annotated[str | None, typer.Option(help="unbiased (the default) or em.")] = None,
    *,
    fields: Fields,
    reading: ReadOptions,
) -> None:
    """Estimate the original's rules from a randomized file."""
    from ruleveil.sharing import mask

    spec = MineRandomizedSpec.checked(fields | given(estimator=estimator))
    check_distinct(file, output)
    with progress_bar() as progress:
        dataset = ruleveil.read(file, reading, layout="onehot", header=True, recognise=False)
        rules = mask.mine_randomized(dataset, spec, progress)
    deliver_rules(rules, output)
    say("Every measure is an estimate.")
