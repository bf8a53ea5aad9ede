"""What hiding cost: in sales, and in other rules."""

from ruleveil.schemas.figures import Figure
from ruleveil.schemas.links import SalesChange, SalesCost
from ruleveil.schemas.report import Report
from ruleveil.schemas.reservations import totals_are_exact
from ruleveil_cli.naming import Names
from ruleveil_cli.terminal import percent, plural, say, table

_PRODUCTS = 3
_LOSERS = 5
_FIGURES = 4


def describe_cost(report: Report, names: Names) -> None:
    counts, sales = report.counts, report.sales
    if sales:
        _describe_sales(sales, names)
        _describe_totals(report, sales)
    else:
        _describe_edits(report, names)
    if report.verified:
        _describe_figures(report.figures)
    if counts.damage is not None:
        lost = f"{counts.lost:,} lost ({counts.unavoidable:,} unavoidably)"
        say(f"Other rules: of {counts.rules:,} mined before, {lost}; {counts.ghost:,} new.")
        if (picked := report.cost_thresholds) and not picked.given:
            thresholds = (
                f"{percent(picked.min_support)} support and {percent(picked.min_confidence)} confidence"
            )
            say(f"They were counted at {thresholds}, which the report picked.")


def _describe_sales(sales: SalesCost, names: Names) -> None:
    if not sales.products:
        return
    entries: list[tuple[str, SalesChange]] = [("All products", sales)]
    entries += [(names.item(product.item), product) for product in sales.products[:_PRODUCTS]]
    measures = [name for name in SalesChange.model_fields if getattr(sales, name)]
    actions = [action for action in ("moved", "removed") if getattr(sales.lines, action)]
    table(
        ["Cost", *(f"{measure.capitalize()} {action}" for action in actions for measure in measures)],
        (
            [name, *(_figure(change, measure, action) for action in actions for measure in measures)]
            for name, change in entries
        ),
        padded=False,
    )


def _figure(change: SalesChange, measure: str, action: str) -> str:
    amounts = getattr(change, measure)
    part = getattr(amounts, action)
    if measure == "lines":
        return f"{part:,.0f} ({percent(part / amounts.total)})"
    return f"{part:,.2f}" if measure == "money" or part % 1 else f"{part:,.0f}"


def _describe_totals(report: Report, sales: SalesCost) -> None:
    counts, sentences = report.counts, []
    if counts.added:
        sentences.append(f"{plural(counts.added, 'item')} added.")
    elif sales.lines.moved and totals_are_exact(report):
        within = f", also by {' and '.join(sales.totals_by)}" if sales.totals_by else ""
        sentences.append(f"Every product's totals are exact{within}: its {sales.held} were recounted.")
    say(" ".join([*sentences, *sales.caveats, f"{_unchanged(report)}."]))


def _describe_figures(figures: list[Figure]) -> None:
    """The worst few, which come first. The report has them all."""
    wrong = [figure for figure in figures if figure.error]
    if not wrong:
        return
    say("The usual figures that are furthest off:")
    for figure in wrong[:_FIGURES]:
        say(f"  - {figure}")


def _describe_edits(report: Report, names: Names) -> None:
    """For the reports of version 0.1.0, which have no sales."""
    counts = report.counts
    added = f" and {counts.added:,} added" if counts.added else ""
    say(f"Edits: {plural(counts.removed, 'item')} removed{added}; {_unchanged(report)}.")
    if losers := [item for item in report.changed_items if item.share_removed][:_LOSERS]:
        shares = (f"{names.item(item.item)} ({percent(item.share_removed)})" for item in losers)
        say(f"Lost most: {', '.join(shares)}.")


def _unchanged(report: Report) -> str:
    return f"{report.metrics.accuracy:.1%} of transactions are unchanged"
