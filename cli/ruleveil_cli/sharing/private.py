"""The backend of --private: the file is read, written and verified here, and the service sees tokens."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import ruleveil
from ruleveil.errors import InvalidSpec
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.spec import MineSpec, SanitizeSpec
from ruleveil_cli import local
from ruleveil_cli.backend import Backend, Data, Mined, Released
from ruleveil_cli.sharing.running import client_of
from ruleveil_cli.terminal import percent, plural, progress_bar, say

if TYPE_CHECKING:
    from ruleveil.client import Client


def _option(*flags: str, help: str) -> Any:
    return typer.Option(*flags, help=help, rich_help_panel="Through a service")


Private = Annotated[bool, _option("--private", help="Send only baskets of tokens: no names or columns.")]
Frugal = Annotated[
    int | None, _option(help="As --private, and add fakes until this many tokens share a count.")
]
Bloom = Annotated[int | None, _option(help="As --private, but send Bloom filters of this many bits.")]


def privately(
    backend: Backend, private: bool, frugal: int | None = None, bloom: int | None = None
) -> Backend:
    """The backend that these options ask for."""
    if not private and frugal is None and bloom is None:
        return backend
    if not (client := client_of(backend)):
        raise InvalidSpec("--private needs --url; without a service, nothing leaves this machine anyway")
    if frugal is not None and bloom is not None:
        raise InvalidSpec("choose one of --frugal and --bloom")
    if getattr(backend, "policy_id", None):
        raise InvalidSpec("a policy names its items to the service; with --private, use a --spec file")
    return _Private(client, frugal, bloom)


@dataclass
class _Private(local.Local):
    client: "Client"
    frugal: int | None
    bloom: int | None

    @contextmanager
    def opened(self, file: Path, reading: ReadOptions, *, keep: bool = False) -> Iterator[Data]:
        with progress_bar() as progress:
            yield _Data(ruleveil.read(file, reading), progress, self)


@dataclass
class _Data(local.LocalData):
    backend: _Private

    def mine(self, spec: MineSpec) -> Mined:
        from ruleveil.sharing import private

        client, k, bits = self.backend.client, self.backend.frugal, self.backend.bloom
        if k is not None:
            rules, fakes = private.mine_with_fakes(self.dataset, spec, client, k, self.progress)
            weak = f"a real one holds the whole of {fakes.weak_groups:,} of {plural(fakes.groups, 'group')}"
            say(f"Sent {plural(fakes.fake_transactions, 'fake transaction')}; {weak} of tokens.")
        elif bits is not None:
            rules, found = private.mine_with_bloom(self.dataset, spec, client, bits, self.progress)
            rate = f"{found.false_positives:,} of {found.passed:,} ({percent(found.false_positive_rate)})"
            say(f"False positives among the service's frequent itemsets, removed by a recount: {rate}.")
        else:
            rules = private.mine_privately(self.dataset, spec, client, self.progress)
        return rules

    def sanitize(self, spec: SanitizeSpec, output: Path) -> Released:
        from ruleveil.sharing.private import sanitize_privately

        return local.LocalRelease(
            sanitize_privately(self.dataset, spec, self.backend.client, output, self.progress)
        )
