"""The base of every request and report model."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from ruleveil.errors import InvalidSpec


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False)

    @classmethod
    def checked(cls, fields: Mapping[str, Any]) -> Self:
        """Validate a user's input; raise `InvalidSpec` naming each field at fault."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise InvalidSpec(explain(error.errors())) from None


def explain(errors: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's errors as one line of plain text."""
    return "; ".join(map(_explain_one, errors))


def _explain_one(error: Mapping[str, Any]) -> str:
    place = ".".join(map(str, error["loc"]))
    unknown = error["type"] == "extra_forbidden"
    message = "unknown field" if unknown else str(error["msg"]).removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
