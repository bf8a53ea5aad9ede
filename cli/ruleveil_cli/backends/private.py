"""The backend of --private: the file is read, written and verified here, and the service sees tokens."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ruleveil.core.progress import Progress
from ruleveil.errors import InvalidSpec
from ruleveil.operations.registry import MINE, SANITIZE, MinedRules, Operation
from ruleveil.schemas.spec import MineSpec
from ruleveil_cli.backends.base import Backend
from ruleveil_cli.backends.local import LocalBackend, LocalFile
from ruleveil_cli.terminal import percent, plural, say

if TYPE_CHECKING:
    from ruleveil.client import Client
    from ruleveil.formats import Dataset


def privately(
    backend: Backend, private: bool, frugal: int | None = None, bloom: int | None = None
) -> Backend:
    """The backend that these options ask for."""
    if not private and frugal is None and bloom is None:
        return backend
    from ruleveil_cli.backends.remote import RemoteBackend  # Local commands need not wait for httpx.

    if not isinstance(backend, RemoteBackend):
        raise InvalidSpec("--private needs --url; without a service, nothing leaves this machine anyway")
    if frugal is not None and bloom is not None:
        raise InvalidSpec("choose one of --frugal and --bloom")
    if backend.is_addressed:
        raise InvalidSpec(
            "a policy or a recipient names its items to the service; with --private, use a --spec file"
        )
    return _PrivateBackend(backend.catalogue, backend.client, frugal, bloom)


@dataclass
class _PrivateBackend(LocalBackend):
    client: "Client"
    frugal: int | None
    bloom: int | None

    def _file(self, dataset: "Dataset", is_several: bool, progress: Progress) -> LocalFile:
        return _PrivateFile(dataset, is_several, progress, self)


@dataclass
class _PrivateFile(LocalFile):
    backend: _PrivateBackend

    def _call(self, operation: Operation[Any, Any], spec: Any, output: Path | None) -> Any:
        from ruleveil.sharing.private import sanitize_privately

        if operation is MINE:
            return self._mine(spec)
        assert operation is SANITIZE, "only `mine` and `sanitize` offer --private"
        assert output
        if self.is_several:
            raise InvalidSpec(
                "--private makes a release of one file; join the folder's files, or leave it out"
            )
        return sanitize_privately(self.dataset, spec, self.backend.client, output, self.progress)

    def _mine(self, spec: MineSpec) -> MinedRules:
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
