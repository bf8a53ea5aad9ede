"""The request to compare hiders, and its result."""

from typing import Any, Literal, Self

from pydantic import Field, JsonValue, model_validator

from ruleveil.catalogue import DEFAULT_HIDER, check_hider, hiders
from ruleveil.core.model import Model
from ruleveil.schemas.links import Cut, SalesChange
from ruleveil.schemas.report import Counts, Metrics
from ruleveil.schemas.spec import HidingSpec, SanitizeSpec, Secrecy

SHORTLIST = DEFAULT_HIDER, "mdsrrc", "fhsar", "relevance-sorting", "verykios-2a", "bba", "max-min-2"
"""Quick hiders that only remove items."""


class CompareSpec(HidingSpec):
    """What to hide, and which hiders to try."""

    hiders: list[str] | Literal["all"] = Field([], examples=[["mdsrrc", "fhsar"]])
    """Ids from the catalogue. By default, the default hider and a few quick published ones.
    That choice and `all` leave out the hiders that cannot honour the spec, or build on an earlier release."""
    options: dict[str, dict[str, Any]] = {}
    """Each hider's own parameters, by its id."""
    based_on: str | Literal[False] | None = None
    """An earlier release, as for `sanitize`."""

    @property
    def names_hiders(self) -> bool:
        return bool(self.hiders) and self.hiders != "all"

    def for_hider(self, hider: str, options: dict[str, Any]) -> SanitizeSpec:
        shared = self.model_dump(exclude={"hiders", "options"}, exclude_unset=True)
        return SanitizeSpec.checked(shared | {"hider": hider, "options": options})

    def as_release(self) -> SanitizeSpec:
        """With the hider that can build on the most."""
        return self.for_hider(DEFAULT_HIDER, {})

    @property
    def chosen(self) -> list[str]:
        if self.names_hiders:
            return list(dict.fromkeys(self.hiders))
        able = [hider.id for hider in hiders().values() if self.needs <= hider.honours and not hider.same_as]
        return [name for name in able if self.hiders == "all" or name in SHORTLIST]

    @model_validator(mode="after")
    def _hiders_can_do_it(self) -> Self:
        for name in self.chosen or [DEFAULT_HIDER]:
            check_hider(name, self.options.get(name, {}), self.needs)
        if unused := [name for name in self.options if name not in self.chosen]:
            raise ValueError(f"options go by hider, and {unused[0]!r} is not one of those compared")
        return self


class ProductLoss(Model):
    item: str
    share: float
    measure: str
    """`transactions`, or `revenue` if that share is higher."""


class Trial(Model):
    """How one hider did. The figures are null if it ended before it had anything to verify."""

    hider: str
    verified: bool
    """Whether `sanitize` with this hider would release a file."""
    code: str | None = None
    """If not, the code of the error that it would end with."""
    message: str | None = None
    counts: Counts | None = None
    metrics: Metrics | None = None
    secrecy: Secrecy | None = None
    """What `sanitize` with this hider would promise."""
    invents_data: bool | None = None
    """Whether the hider, with its options, may add what nobody bought. Damage does not count that."""
    edits_show: bool | None = None
    """Whether a recipient can see which cells were edited."""
    can_build_on_a_release: bool | None = None
    """If not, the hider is of no use for a later file to the same recipient."""
    still_linked: int | None = None
    """Secret rules and products that an analyst can still tell from chance."""
    predicted: int | None = None
    """Other secret rules, which a recipient can find through their stand-ins."""
    cuts: list[Cut] = []
    partners_found: float | None = None
    """The share of the secret products' best partners that an analyst still finds."""
    headline: str | None = None
    sales: SalesChange | None = None
    largest_loss: ProductLoss | None = None
    """Null if no product lost sales. Damage does not count this."""
    edits: int | None = None
    """Cells changed. A dropped transaction counts its items."""
    seconds: float | None = None
    """Spent hiding."""
    notes: list[str] = []

    @property
    def findable(self) -> int | None:
        """The secrets that a recipient can find, by their own links or through stand-ins."""
        return None if self.still_linked is None else self.still_linked + (self.predicted or 0)


class Comparison(Model):
    """It names the secrets, so it is for the owner alone."""

    input_sha256: str
    spec: dict[str, JsonValue]
    """The spec as run, with its seed and hiders."""
    ranking: list[Trial]
    """Best first: the verified, then by hiding failure, secrets still to be found, damage, edits and time."""

    @property
    def best(self) -> Trial | None:
        return next((trial for trial in self.ranking if trial.verified), None)
