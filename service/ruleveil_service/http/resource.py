"""The base of the responses that show a database row."""

from typing import Any, Self

from ruleveil.core.model import Model


class Resource(Model):
    """A row as the API shows it."""

    @classmethod
    def of(cls, row: Any, **derived: Any) -> Self:
        own = {name: getattr(row, name) for name in cls.model_fields.keys() - derived.keys()}
        return cls.model_validate(own | derived)
