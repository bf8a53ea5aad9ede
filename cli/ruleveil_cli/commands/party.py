"""`ruleveil party`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import ruleveil
from ruleveil.schemas.read_options import ReadOptions
from ruleveil_cli.commands import SHARING_PANEL
from ruleveil_cli.options import RulesPath, check_distinct, with_reading
from ruleveil_cli.summaries import describe_file, describe_rules, save_rules
from ruleveil_cli.terminal import plural, progress_bar, say

PANEL = SHARING_PANEL


@with_reading
def party(
    session: Annotated[Path, typer.Option(help="The JSON file that all the parties have agreed on.")],
    name: Annotated[str, typer.Option("--as", help="This party's name in the session.")],
    file: Annotated[
        Path | None, typer.Argument(exists=True, help="This party's data, if it has any.")
    ] = None,
    output: RulesPath = None,
    itemsets: Annotated[Path | None, typer.Option(help="Write the frequent itemsets as CSV.")] = None,
    key: Annotated[Path | None, typer.Option(help="The private key of this party's certificate.")] = None,
    timeout: Annotated[float, typer.Option(min=0, help="Seconds to wait for another party.")] = 120,
    *,
    reading: ReadOptions,
) -> None:
    """Mine together with other owners, none of whom shows its data."""
    from ruleveil.sharing.files import write_rows
    from ruleveil.sharing.party import Session, mine_jointly

    agreed = Session.load(session)
    for source in filter(None, (file, session, agreed.catalogue, key)):
        check_distinct(source, output, itemsets)
    with progress_bar() as progress:
        dataset = ruleveil.read(file, reading) if file else None
        rules = mine_jointly(dataset, agreed, name, key=key, timeout=timeout, progress=progress)
    found = rules.itemsets
    if itemsets:
        rows = ([json.dumps(sorted(items), ensure_ascii=False), str(count)] for items, count in found)
        write_rows(itemsets, [["itemset", "count"], *rows])
    if dataset:
        describe_file(dataset.summary)
    say(f"Together: {plural(found.n, 'transaction')} and {plural(len(found), 'frequent itemset')}.")
    describe_rules(len(rules), save_rules(rules, output), output)
