"""`ruleveil catalogues` and `ruleveil datasets`."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleveil.errors import InvalidSpec, RuleveilError
from ruleveil.schemas.product_catalogue import CatalogueOptions
from ruleveil_cli.options import with_catalogue_reading, with_service
from ruleveil_cli.service_access import Service
from ruleveil_cli.terminal import moment, plural, record, say

if TYPE_CHECKING:
    from ruleveil.client.resources import Folder, Upload

catalogues = typer.Typer(name="catalogues", help="Say what each item code stands for.", no_args_is_help=True)
datasets = typer.Typer(name="datasets", help="See and erase the uploaded files.", no_args_is_help=True)

Names = Annotated[list[str], typer.Argument(help="Ids, or file names. A name stands for all its uploads.")]


@catalogues.command()
@with_service
@with_catalogue_reading
def upload(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A row for each product.")],
    *,
    reading: CatalogueOptions,
    service: Service,
) -> None:
    """Upload a table of products. Every later job uses it, in place of any earlier one."""
    catalogue = service.client.upload_catalogue(file, **dict(reading))
    summary = catalogue.summary
    names = f" and names from {', '.join(summary.reading.label)}" if summary.reading.label else ""
    say(f"Read {plural(summary.products, 'product')}, with codes from {summary.reading.item}{names}.")
    say(f"Jobs now use {catalogue.id}, and a spec may name its columns: {', '.join(summary.columns)}.")


@catalogues.command("list")
@with_service
def list_catalogues(*, service: Service) -> None:
    """Print a line for each catalogue, newest first, with tabs between its id, time, status and name."""
    _list(service.client.catalogues())


@catalogues.command("delete")
@with_service
def delete_catalogues(names: Names, *, service: Service) -> None:
    """Erase catalogues. Jobs then use the newest one that is left."""
    _delete(names, "cat_", service.client.catalogues(), service)


@datasets.command("list")
@with_service
def list_datasets(*, service: Service) -> None:
    """Print a line for each upload, newest first, with tabs between its id, time, status and name.

    Folders whose upload was interrupted come first, with the status `open`.
    """
    for folder in service.client.folders():
        record(folder.id, moment(folder.created_at), "open", folder.name)
    _list(service.client.datasets())


@datasets.command("delete")
@with_service
def delete_datasets(names: Names, *, service: Service) -> None:
    """Erase uploads with their jobs, reports and download URLs. What was sent stays with each recipient."""
    _delete(names, "(ds|dir)_", chain(service.client.folders(), service.client.datasets()), service)


def _list(uploads: Iterable["Upload"]) -> None:
    for each in uploads:
        record(each.id, moment(each.created_at), each.status, each.name)


def _delete(names: list[str], prefix: str, uploads: Iterable["Upload | Folder"], service: Service) -> None:
    """Ids alone need no listing, and so no scope `read`."""
    ids = [name for name in names if re.fullmatch(f"{prefix}[0-9a-f]+", name)]
    files = set(names).difference(ids)
    named = {each.id: each.name for each in uploads if each.name in files} if files else {}
    if unknown := sorted(files.difference(named.values())):
        raise InvalidSpec(f"no upload is named {unknown[0]!r}, so nothing was deleted")
    waiting = list(dict.fromkeys([*named, *ids]))
    while waiting:
        upload_id = waiting.pop(0)
        try:
            service.client.delete(upload_id)
        except RuleveilError as error:
            if waiting:
                error.add_note(f"Not deleted yet: {' '.join(waiting)}")
            raise
        say(f"Deleted {named[upload_id]} ({upload_id})." if upload_id in named else f"Deleted {upload_id}.")
