"""Moved to grammar/sheets."""

from .sheets.grid import Table
from .sheets.tables import read_tables

__all__ = ["Table", "read_tables"]
