"""Opens a sheet of any format. Its first bytes say which, since names often mislead."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..errors import NOWHERE, Location, error
from ..files import check_unpacked_size, decode, read_bytes, refusing_damage
from .grid import Table
from .separated import read_separated
from .workbooks import read_ods, read_xls, read_xlsx

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def read_tables(
    path: Path, fit: Callable[[Table], int], where: Location = NOWHERE, hidden: bool = False
) -> list[Table]:
    """A workbook's tabs, or a text file split at the separator that gives the best `fit`."""
    data, file = read_bytes(path, where), str(path)
    if not is_workbook(data):
        return [read_separated(decode(data, file), file, fit)]
    with refusing_damage("sheet-format", "workbook", file):
        tables = _reader(data, file)(data, file, hidden)
    return [replace(table, alone=len(tables) == 1) for table in tables]


def _reader(data: bytes, file: str) -> Callable[[bytes, str, bool], list[Table]]:
    if data.startswith(_OLD_OFFICE):
        return read_xls
    parts = check_unpacked_size(data, file)
    if "xl/workbook.xml" in parts:
        return read_xlsx
    if "content.xml" in parts:
        return read_ods
    message = "this is not an XLSX, XLS or ODS workbook"
    raise error("sheet-format", message, Location(file), "save it as XLSX or CSV")
