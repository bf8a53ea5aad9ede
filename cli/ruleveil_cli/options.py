"""The groups of options that several commands share."""

import csv
import inspect
import json
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from ruleveil.core.model import Model
from ruleveil.errors import InvalidSpec
from ruleveil.schemas.marks import StandIns
from ruleveil.schemas.merge import Fields, merge_specs
from ruleveil.schemas.product_catalogue import CatalogueOptions
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.spec import Secrecy
from ruleveil_cli.backends.base import Backend, CatalogueFile
from ruleveil_cli.backends.local import LocalBackend
from ruleveil_cli.service_access import URL_VARIABLE, Service

Command = Callable[..., None]

File = Annotated[Path, typer.Argument(exists=True, help="The transaction file, or a folder of them.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead.")]
RulesPath = Annotated[Path | None, typer.Option("--output", "-o", help="Write all rules as CSV.")]

_OF_CATALOGUE = "catalogue_"
_ARROW_OUTSIDE_QUOTES = re.compile(r'=>(?=(?:[^"]*"[^"]*")*[^"]*$)')
_TREATMENT = re.compile(r"(.+?):=(\w+)(?:\s+(for|except)\s+(.+))?")
_AND_ANOTHER_COLUMN = re.compile(r"\s*&&\s*(?=.*:=)")


def given(**fields: Any) -> Fields:
    """Without the options that were left out."""
    return {name: value for name, value in fields.items() if value is not None and value != []}


def check_distinct(source: Path, *targets: Path | None) -> None:
    paths = [path.resolve() for path in (source, *targets) if path]
    if len(set(paths)) < len(paths):
        raise InvalidSpec("the input and each file to write must all be different files")
    if source.is_dir() and (inside := [path for path in paths[1:] if path.is_relative_to(paths[0])]):
        raise InvalidSpec(f"{inside[0]} must not be inside the input's folder")
    check_writable(*targets)


def check_writable(*targets: Path | None) -> None:
    folders = [path.resolve().parent for path in targets if path]
    if missing := [folder for folder in folders if not folder.is_dir()]:
        raise InvalidSpec(f"the folder {missing[0]} does not exist")
    if special := [path for path in targets if path and path.exists() and not path.is_file()]:
        raise InvalidSpec(f"{special[0]} is not a regular file")


def _group(
    name: str, build: Callable[..., Any], options: list[inspect.Parameter]
) -> Callable[[Command], Command]:
    """Offer `options` in place of the command's parameter `name`, which gets what `build` makes of them."""
    options = [option.replace(kind=inspect.Parameter.KEYWORD_ONLY) for option in options]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**values: Any) -> None:
            built = build(**{option.name: values.pop(option.name) for option in options})
            command(**values, **{name: built})

        own = [other for other in inspect.signature(command).parameters.values() if other.name != name]
        run.__signature__ = inspect.Signature([*own, *options])  # type: ignore[attr-defined]
        run.__annotations__ = {option.name: option.annotation for option in (*own, *options)}
        return run

    return decorate


def _options_for(model: type[Model], panel: str, prefix: str = "") -> list[inspect.Parameter]:
    """An option for each of the model's fields."""
    options = []
    for name, field in model.model_fields.items():
        option = typer.Option(help=field.description, rich_help_panel=panel, show_default=False)
        kind = Annotated[field.annotation | None, option]  # type: ignore[name-defined]
        options.append(
            inspect.Parameter(prefix + name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        )
    return options


def _catalogue_reading(**fields: Any) -> CatalogueOptions:
    return CatalogueOptions.checked(
        given(**{name.removeprefix(_OF_CATALOGUE): fields[name] for name in fields})
    )


def _reading(**fields: Any) -> ReadOptions:
    return ReadOptions.checked(given(**fields))


def _spec_option(*flags: str, help: str) -> Any:
    return typer.Option(*flags, help=help, rich_help_panel="The spec (options override --spec)")


def _thresholds(
    spec: Annotated[Path | None, _spec_option(help="A JSON file with the spec.")] = None,
    min_support: Annotated[float | None, _spec_option(help="The least share, such as 0.01.")] = None,
    min_count: Annotated[int | None, _spec_option(help="Or the least number of transactions.")] = None,
    min_confidence: Annotated[float | None, _spec_option(help="From 0 to 1.")] = None,
    miner: Annotated[str | None, _spec_option(help="matrix-apriori, apriori or fp-growth.")] = None,
    max_itemsets: Annotated[int | None, _spec_option(help="Refuse to mine more itemsets.")] = None,
    max_rules: Annotated[int | None, _spec_option(help="Refuse to mine more rules.")] = None,
) -> Fields:
    thresholds = given(min_support=min_support, min_count=min_count, min_confidence=min_confidence)
    budgets = given(miner=miner, max_itemsets=max_itemsets, max_rules=max_rules)
    return merge_specs(_load(spec) if spec else {}, thresholds | budgets)


def _sensitive_rules(
    hide: Annotated[list[str] | None, _spec_option(help="A rule, as 'a, b => c'. Repeatable.")] = None,
    hide_products: Annotated[
        list[str] | None,
        _spec_option(help="Hide what goes with these items: 'GLOB' or 'COLUMN:=GLOB [&& ...]'. Repeatable."),
    ] = None,
    margin: Annotated[float | None, _spec_option(help="How far under the thresholds to hide: 0.1.")] = None,
    **thresholds: Any,
) -> Fields:
    sensitive = [
        *map(_parse_rule, hide or []),
        *({"products": _parse_items(text)} for text in hide_products or []),
    ]
    return merge_specs(_thresholds(**thresholds), given(sensitive=sensitive, margin=margin))


def _editing(
    secrecy: Annotated[
        Secrecy | None, _spec_option(help="Hide from an analyst (the default), or only from the thresholds.")
    ] = None,
    stand_ins: Annotated[
        StandIns | None,
        _spec_option(help="Cut the links that point at a hidden rule (the default), or keep them."),
    ] = None,
    totals_by: Annotated[
        list[str] | None,
        _spec_option(help="Keep totals within this column, such as Date:week; '' for none. Repeatable."),
    ] = None,
    protect: Annotated[
        list[str] | None, _spec_option(help="An item never to edit, or 'COLUMN:=GLOB'. Repeatable.")
    ] = None,
    rows: Annotated[
        list[str] | None, _spec_option(help="Send only the rows that match 'COLUMN:=GLOB'. Repeatable.")
    ] = None,
    orders_with: Annotated[
        str | None,
        _spec_option(
            help="Send only whole orders that hold such an item: 'GLOB' or 'COLUMN:=GLOB [&& ...]'."
        ),
    ] = None,
    keep_column: Annotated[list[str] | None, _spec_option(help="A column to release. Repeatable.")] = None,
    keep_all_columns: Annotated[
        bool, _spec_option("--keep-all-columns", help="Release every column that can be vouched for.")
    ] = False,
    role: Annotated[
        list[str] | None, _spec_option(help="Correct a column's role, as 'COLUMN:=date'. Repeatable.")
    ] = None,
    date_order: Annotated[
        list[str] | None,
        _spec_option(help="How a column writes dates: 'COLUMN:=dmy', mdy or ymd. Repeatable."),
    ] = None,
    send: Annotated[
        list[str] | None,
        _spec_option(
            help="Treat a column: 'COLUMN:=pseudonym', hour, day, week, blank, or 'COLUMN:=blank except "
            "ITEMS' or 'for ITEMS', with ITEMS as in --orders-with. Repeatable."
        ),
    ] = None,
    accept_exposure: Annotated[
        list[str] | None, _spec_option(help="Release this kept column whatever it shows. Repeatable.")
    ] = None,
    disclose_secrets: Annotated[
        bool, _spec_option("--disclose-secrets", help="Name the moved products in the recipient's data note.")
    ] = False,
    seed: Annotated[int | None, _spec_option(help="Fixes every random choice.")] = None,
    **others: Any,
) -> Fields:
    if keep_all_columns and keep_column:
        raise InvalidSpec("choose one of --keep-column and --keep-all-columns")
    kept = "all" if keep_all_columns else keep_column
    editing = given(
        secrecy=secrecy,
        stand_ins=stand_ins,
        protect=[*map(_parse_items, protect or [])],
        orders_with=None if orders_with is None else _parse_items(orders_with),
        keep_columns=kept,
        accept_exposure=accept_exposure,
        disclose_secrets=disclose_secrets or None,
        seed=seed,
    )
    if totals_by:
        editing["totals_by"] = [column for column in totals_by if column]
    fields = _sensitive_rules(**others)
    if rows:
        editing["rows"] = laid_over(fields.get("rows"), _parse_rows(rows))
    for field, texts in (("role", role), ("date_order", date_order)):
        for name, value in (pair for text in texts or () for pair in _parse_columns(text)):
            fields = merge_specs(fields, {"columns": {name: {field: value}}})
    for text in send or ():
        fields = merge_specs(fields, {"columns": _parse_treatment(text)})
    return merge_specs(fields, editing)


def _products(
    products: Annotated[
        str | None,
        typer.Option(help="The recipient's products: 'GLOB' or 'COLUMN:=GLOB [&& ...]'.", show_default=False),
    ] = None,
) -> Fields:
    return {} if products is None else {"products": _parse_items(products)}


def laid_over(earlier: Any, later: Any) -> Any:
    """For `rows` and `options`, where one more entry must not drop the others. Validation comes later."""
    if not earlier or not isinstance(later, dict):
        return later
    return earlier | later if isinstance(earlier, dict) else earlier


def _service_option(*flags: str, help: str) -> Any:
    return typer.Option(*flags, help=help, rich_help_panel="Through a service")


Private = Annotated[
    bool, _service_option("--private", help="Send only baskets of tokens: no names or columns.")
]
Frugal = Annotated[
    int | None, _service_option(help="As --private, and add fakes until this many tokens share a count.")
]
Bloom = Annotated[int | None, _service_option(help="As --private, but send Bloom filters of this many bits.")]


def _service(
    url: Annotated[str, typer.Option(envvar=URL_VARIABLE, help="The service; set RULEVEIL_API_KEY too.")],
    patience: Annotated[int, typer.Option(help="Seconds to keep trying if it does not answer.")] = 60,
) -> Service:
    return Service(url, patience)


def _backend(
    url: Annotated[
        str | None, _service_option(help="A service to do the work; set RULEVEIL_API_KEY.")
    ] = None,
    patience: Annotated[int, _service_option(help="Seconds to keep trying if it does not answer.")] = 60,
    recipient: Annotated[
        str | None, _service_option(help="Who it is for: the name or id. Its policy applies.")
    ] = None,
    policy: Annotated[str | None, _service_option(help="The id or name of a saved spec to apply.")] = None,
    catalogue: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A table of products, whose columns a spec may use."),
    ] = None,
    **catalogue_reading: Any,
) -> Backend:
    if not catalogue and (stray := given(**catalogue_reading)):
        raise InvalidSpec(f"--{next(iter(stray)).replace('_', '-')} needs --catalogue")
    products = CatalogueFile(catalogue, _catalogue_reading(**catalogue_reading)) if catalogue else None
    if url is None:
        if recipient is not None:
            raise InvalidSpec(
                "--recipient needs --url; without a service, give the report of their last release "
                "to --based-on"
            )
        if policy is not None:
            raise InvalidSpec("--policy needs --url; without a service, keep the spec in a --spec file")
        return LocalBackend(products)
    from ruleveil_cli.backends.remote import RemoteBackend  # Local commands need not wait for httpx.

    return RemoteBackend(Service(url, patience), given(policy=policy, recipient=recipient), products)


def _load(path: Path) -> Fields:
    try:
        fields = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
    except ValueError as error:
        raise InvalidSpec(f"{path} is not valid JSON: {error}") from None
    if not isinstance(fields, dict):
        raise InvalidSpec(f"{path} must hold a JSON object")
    return fields


def _without_repeats(pairs: list[tuple[str, Any]]) -> Fields:
    """JSON would keep the last of two `sensitive` lists, and release the rules of the first."""
    if len(fields := dict(pairs)) < len(pairs):
        names = [name for name, _ in pairs]
        raise ValueError(f"{max(names, key=names.count)!r} is given twice")
    return fields


def _parse_rule(text: str) -> Fields:
    sides = _ARROW_OUTSIDE_QUOTES.split(text)
    if len(sides) != 2 or "\n" in text:
        raise InvalidSpec(f"--hide takes one rule such as 'a, b => c', not {text!r}; see also --spec")
    left, right = csv.reader((side.strip() for side in sides), skipinitialspace=True)
    return {"antecedent": left, "consequent": right}


def _parse_items(text: str) -> str | dict[str, str]:
    """A plain `=` will not do, since the items of a table are named `column=value`."""
    if ":=" not in text:
        return text
    pairs = _parse_columns(text)
    if len(globs := dict(pairs)) < len(pairs):
        raise InvalidSpec(f"{text!r} names a column twice; for either value, repeat the option")
    return globs


def _parse_treatment(text: str) -> Fields:
    if not (parts := _TREATMENT.fullmatch(text)):
        raise InvalidSpec(
            f"--send takes 'COLUMN:=HOW', such as 'Price:=blank except Brand:=Acme', not {text!r}"
        )
    column, send, way, items = parts.groups()
    return {column: {"send": send, **({way: _parse_items(items)} if way else {})}}


def _parse_rows(texts: list[str]) -> dict[str, list[str]]:
    """A row must match in every column, and one of the globs will do."""
    globs: dict[str, list[str]] = {}
    for text in texts:
        for column, glob in _parse_columns(text):
            globs.setdefault(column, []).append(glob)
    return globs


def _parse_columns(text: str) -> list[tuple[str, str]]:
    parts = [part.partition(":=") for part in _AND_ANOTHER_COLUMN.split(text)]
    if not all(map(all, parts)):
        raise InvalidSpec(f"expected 'COLUMN:=GLOB', or several joined by &&, not {text!r}")
    return [(column, glob) for column, _, glob in parts]


def _options_of(*functions: Callable[..., Any]) -> list[inspect.Parameter]:
    parameters = (inspect.signature(function).parameters.values() for function in functions)
    return [option for group in parameters for option in group if option.kind is not option.VAR_KEYWORD]


def _with_backend(*names: str) -> Callable[[Command], Command]:
    return _group("backend", _backend, [each for each in _options_of(_backend) if each.name in names])


with_reading = _group("reading", _reading, _options_for(ReadOptions, "Reading the file"))
with_catalogue_reading = _group(
    "reading", _catalogue_reading, _options_for(CatalogueOptions, "Reading the file")
)
with_prefixed_catalogue_reading = _group(
    "catalogue_reading",
    _catalogue_reading,
    _options_for(CatalogueOptions, "Reading the catalogue", _OF_CATALOGUE),
)
with_thresholds = _group("fields", _thresholds, _options_of(_thresholds))
with_sensitive_rules = _group("fields", _sensitive_rules, _options_of(_thresholds, _sensitive_rules))
with_spec = _group("fields", _editing, _options_of(_thresholds, _sensitive_rules, _editing))
with_products = _group("products", _products, _options_of(_products))
with_service = _group("service", _service, _options_of(_service))
with_backend = _with_backend("url", "patience")
with_backend_for_hiding = _group(
    "backend",
    _backend,
    [*_options_of(_backend), *_options_for(CatalogueOptions, "Reading the catalogue", _OF_CATALOGUE)],
)
