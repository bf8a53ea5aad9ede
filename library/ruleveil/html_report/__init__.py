"""A report as one printable page, with no script and nothing to fetch. The console shows the same page."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from ruleveil.core.names import enumerated
from ruleveil.html_report import figures, links, wording
from ruleveil.html_report.plain_words import in_words
from ruleveil.html_report.verdict import verdict
from ruleveil.schemas.report import Report
from ruleveil.schemas.reservations import largest_loss, totals_are_exact

STYLESHEET = "".join((files(__name__) / name).read_text("utf-8") for name in ("theme.css", "report.css"))
STYLE_SOURCE = f"'sha256-{b64encode(sha256(STYLESHEET.encode()).digest()).decode()}'"
"""What a content security policy must list to allow the page's own styles."""
CONTENT_SECURITY_POLICY = f"default-src 'none'; style-src {STYLE_SOURCE}; base-uri 'none'; form-action 'none'"

_templates = Environment(
    loader=PackageLoader(__name__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(
    number="{:,}".format,
    amount=wording.amount,
    chosen_rows=wording.chosen_rows,
    group=wording.group,
    in_words=in_words,
    enumerated=enumerated,
    moment=wording.moment,
    ordinal=wording.ordinal,
    percent=wording.percent,
    plural=wording.plural,
    score=wording.score,
    selector=wording.selector,
    partners=links.partners,
)


def render(report: Report) -> str:
    """The page carries its own policy, which still holds once it is saved as a file."""
    secrets = links.worst_first(report)
    return _templates.get_template("report.html").render(
        report=report,
        verdict=verdict(report),
        secrets=secrets,
        scale=links.LinkScale.fitting(secrets),
        chance=links.CHANCE,
        too_rare=links.forced_below_chance(report),
        hints=links.hints(report),
        largest_loss=largest_loss(report),
        totals_are_exact=totals_are_exact(report),
        has_thresholds=figures.has_thresholds(report),
        rules=figures.rule_rows(report),
        hidden_everywhere=figures.hidden_everywhere(report),
        figure_groups=figures.by_group(report),
        fates=figures.fates(report),
        views=figures.view_rows(report),
        first_return=figures.first_return(report),
        stylesheet=STYLESHEET,
        policy=CONTENT_SECURITY_POLICY,
    )
