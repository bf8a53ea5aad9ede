"""Gives the columns their treatments, before anything is hidden or verified."""

from ruleveil.preparation.treating.deciding import with_treatments
from ruleveil.preparation.treating.giving_back import giving_back

__all__ = ["giving_back", "with_treatments"]
