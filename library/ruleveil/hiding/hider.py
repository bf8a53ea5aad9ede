"""What another package imports to describe a hider of its own."""

from ruleveil.catalogue.hider import Hider, Options

__all__ = ["Hider", "Options"]
