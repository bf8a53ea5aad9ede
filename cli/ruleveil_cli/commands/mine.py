"""`ruleveil mine`."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Annotated

import typer

from ruleveil.operations.registry import MINE, MinedRules, check_thresholds_given
from ruleveil.schemas.merge import Fields, merge_specs
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.rule import Measure, NamedRule
from ruleveil.schemas.spec import MineRequest, SanitizeSpec
from ruleveil_cli.backends.base import Backend, OpenedFile
from ruleveil_cli.backends.local import LocalFile
from ruleveil_cli.backends.private import privately
from ruleveil_cli.commands import FILE_PANEL
from ruleveil_cli.naming import Names
from ruleveil_cli.options import (
    Bloom,
    File,
    Frugal,
    Private,
    RulesPath,
    check_distinct,
    given,
    with_backend_for_hiding,
    with_reading,
    with_thresholds,
)
from ruleveil_cli.summaries import describe_file, describe_rules
from ruleveil_cli.terminal import percent, say, table

PANEL = FILE_PANEL

_option = partial(typer.Option, rich_help_panel="Which rules", show_default=False)
MaxLength = Annotated[int | None, _option(help="The most items in a rule. Try 2 or 3 for long baskets.")]
MaxAntecedent = Annotated[int | None, _option(help="The most items on the left.")]
MaxConsequent = Annotated[int | None, _option(help="The most items on the right.")]
AntecedentItems = Annotated[
    list[str] | None, _option("--antecedent-item", help="A name or glob allowed on the left. Repeatable.")
]
ConsequentItems = Annotated[
    list[str] | None, _option("--consequent-item", help="A name or glob allowed on the right. Repeatable.")
]


@with_backend_for_hiding
@with_reading
@with_thresholds
def mine(
    file: File,
    output: RulesPath = None,
    names: Annotated[bool, typer.Option("--names", help="Add the items' names to the CSV file.")] = False,
    top: Annotated[int, typer.Option(min=0, help="How many rules to print.")] = 20,
    max_length: MaxLength = None,
    max_antecedent: MaxAntecedent = None,
    max_consequent: MaxConsequent = None,
    antecedent_items: AntecedentItems = None,
    consequent_items: ConsequentItems = None,
    min_link: Annotated[
        float | None, _option(help="3 leaves out the rules that say no more than a simpler one.")
    ] = None,
    sort: Annotated[Measure | None, _option(help="The highest first. By default, confidence.")] = None,
    links: Annotated[
        bool | None, _option(help="Measure each rule's link. By default, unless that is very slow.")
    ] = None,
    private: Private = False,
    frugal: Frugal = None,
    bloom: Bloom = None,
    *,
    fields: Fields,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """List the association rules of a file."""
    public, backend = backend, privately(backend, private, frugal, bloom)
    fields = merge_specs(backend.policy(), fields) | given(
        max_length=max_length,
        max_antecedent=max_antecedent,
        max_consequent=max_consequent,
        antecedent_items=antecedent_items,
        consequent_items=consequent_items,
        min_link=min_link,
        sort=sort,
        links=links,
    )
    if "sensitive" in fields:
        check_thresholds_given(MINE, fields)
    about_hiding = SanitizeSpec.model_fields.keys() - MineRequest.model_fields.keys()
    spec = MineRequest.checked({name: value for name, value in fields.items() if name not in about_hiding})
    check_distinct(file, output)
    with backend.opened(file, reading) as data:
        rules = data.run(MINE, spec).result
        if backend is not public:
            rules = _finished_here(rules, data, spec)
        if output:
            rules.write_csv(output, names=names)
        first = list(islice(rules.named(), top))
    describe_file(data.summary)
    describe_rules(len(rules), (), output)
    if first:
        _print_rules(first, spec)
    if not len(rules):
        lower = "Lower the thresholds" if spec.min_link is None else "Lower the thresholds or --min-link"
        say(f"{lower}; `ruleveil preview` counts the rules at several.")
    elif len(rules) > top and not output:
        say(f"{len(rules) - top:,} more are not shown; -o RULES.csv writes them all.")


def _finished_here(rules: MinedRules, data: OpenedFile, spec: MineRequest) -> MinedRules:
    """A service that sees only tokens can neither match names nor measure links."""
    from ruleveil.mining import Rules, rules_as_asked  # Other commands need not wait for numba.
    from ruleveil.operations.mine import with_names

    assert isinstance(rules, Rules)
    assert isinstance(data, LocalFile)
    return with_names(rules_as_asked(rules.itemsets, data.dataset, spec), data.dataset)


def _print_rules(first: Sequence[NamedRule], spec: MineRequest) -> None:
    columns = {
        "Most confident rules" if spec.sort == "confidence" else f"Rules by {spec.sort}": [
            Names.of(rule).rule(rule.antecedent, rule.consequent) for rule in first
        ],
        "Count": [f"{rule.count:,}" for rule in first],
        "Confidence": [percent(rule.confidence) for rule in first],
        "Lift": [f"{rule.lift:.2f}" for rule in first],
    }
    if spec.sort in ("leverage", "conviction"):
        values = (getattr(rule, spec.sort) for rule in first)
        columns[spec.sort.title()] = ["inf" if value is None else f"{value:.3g}" for value in values]
    if first[0].link is not None:
        columns["Link"] = [f"{rule.link:.1f}" for rule in first]
    table(list(columns), map(list, zip(*columns.values(), strict=True)))
    if first[0].link is None and spec.links is None:
        say("Links would be slow to measure for these rules; --links measures them anyway.")
