"""Reads a designer's own spreadsheet whole, or says which line of the game would settle it."""

from ..columns import WantedColumn
from .cards import read_cards

__all__ = ["WantedColumn", "read_cards"]
