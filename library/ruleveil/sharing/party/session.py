"""What the parties agree on beforehand. All of it is known to all of them."""

import hashlib
import json
from collections.abc import Mapping
from functools import cached_property
from importlib.metadata import version
from ipaddress import ip_address
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from ruleveil.core.model import Model, explain
from ruleveil.errors import InvalidSpec, RuleveilError
from ruleveil.schemas.spec import MineSpec


class PartyFailed(RuleveilError):
    """Another party is missing, has left or disagrees."""

    code = "party_failed"


class Party(Model):
    name: str = Field(min_length=1)
    host: str = Field(min_length=1)
    """Where the party listens, and where the others reach it."""
    port: int = Field(ge=1, le=65535)
    certificate: Path | None = None
    """The party's own PEM certificate, which may be self-signed. No other is accepted from it."""

    @property
    def is_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


class Session(MineSpec):
    split: Literal["rows", "columns"]
    """Whether the parties hold other transactions of the same items, or other items of the same ones."""
    catalogue: Path
    """A text file with a name on each line: every item for `rows`, every transaction's key for `columns`."""
    parties: list[Party] = Field(max_length=20)

    @model_validator(mode="after")
    def _parties_are_safe(self) -> Self:
        if len(self.parties) < 3:
            raise ValueError("secret sharing needs at least three parties; one of them may hold no data")
        for values in ({p.name for p in self.parties}, {(p.host, p.port) for p in self.parties}):
            if len(values) < len(self.parties):
                raise ValueError("each party needs a name and an address of its own")
        needs_tls = any(party.certificate or not party.is_loopback for party in self.parties)
        if needs_tls and not all(party.certificate for party in self.parties):
            raise ValueError("off loopback the parties must use TLS: give every party a certificate")
        return self

    @classmethod
    def load(cls, path: Path) -> Self:
        """From JSON, in which paths are relative to the file."""
        try:
            session = cls.model_validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
        except ValidationError as error:
            raise InvalidSpec(f"{path}: {explain(error.errors())}") from None
        parties = [
            party.model_copy(update={"certificate": party.certificate and path.parent / party.certificate})
            for party in session.parties
        ]
        return session.model_copy(update={"catalogue": path.parent / session.catalogue, "parties": parties})

    def place_of(self, name: str) -> int:
        names = [party.name for party in self.parties]
        if name not in names:
            raise InvalidSpec(f"the session has no party {name!r}; it has {', '.join(names)}")
        return names.index(name)

    @cached_property
    def names(self) -> list[str]:
        """The catalogue, sorted."""
        try:
            lines = self.catalogue.read_text(encoding="utf-8-sig").split("\n")
        except UnicodeDecodeError:
            raise InvalidSpec(f"the catalogue {self.catalogue} must be UTF-8 text") from None
        if not (names := set(filter(None, map(str.strip, lines)))):
            raise InvalidSpec(f"the catalogue {self.catalogue} is empty")
        return sorted(names)

    def terms(self) -> dict[str, Any]:
        """What must be the same for every party."""
        return self.model_dump(exclude={"catalogue", "parties", "miner"}) | {
            "catalogue": hashlib.sha256(json.dumps(self.names).encode()).hexdigest(),
            "parties": [party.name for party in self.parties],
            "the version of ruleveil": version("ruleveil"),
            "the version of MPyC": version("mpyc"),
        }

    def check_agreement(self, terms_by_party: Mapping[str, Mapping[str, Any]]) -> None:
        own = self.terms()
        for name, terms in terms_by_party.items():
            if differing := [term for term in own if terms.get(term) != own[term]]:
                raise PartyFailed(f"{name} disagrees about {' and '.join(differing)}")
