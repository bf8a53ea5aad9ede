"""Cuts a large input into parts of whole transactions, and stitches the edited parts into its shape."""

from ruleveil.formats.cutting.cut import Cut
from ruleveil.formats.cutting.scanning import Scan, scan

__all__ = ["Cut", "Scan", "scan"]
