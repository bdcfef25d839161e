"""Turns a CSV, TSV or XLSX file into rows of text, with no idea of what they mean."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import NOWHERE, Location, RulesError, error
from .files import decode, read_bytes

MAX_ROWS = 20_000
MAX_COLUMNS = 500
MAX_WORKBOOK_BYTES = 32 * 1024 * 1024  # of its cells, unpacked

UNCALCULATED = "\0formula"  # stands for a formula that was saved without its value

_SEPARATORS = ",;\t|"
_END = "\0end"
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_EXPORT = "save it as XLSX or CSV"


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet shows it
    line: int  # as a text editor does; they part after a cell of several lines
    cells: tuple[str, ...]
    spanning: tuple[int, ...] = ()  # the cells that are merged across several columns

    def __getitem__(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def filled(self) -> list[int]:
        return [index for index, cell in enumerate(self.cells) if cell]


@dataclass(frozen=True, slots=True)
class Table:
    file: str
    rows: tuple[Row, ...]  # blank ones are left out
    tab: str = ""  # in a workbook of several
    separated: bool = True  # text, in which a stray separator shifts the cells after it
    open_quote: int = 0  # the line of a row whose quote never closes

    def place(self, row: Row, index: int) -> Location:
        return Location(self.file, row.line, index + 1)

    def describe(self, row: Row, index: int | None = None) -> str:
        parts = [f"tab `{self.tab}`"] * bool(self.tab) + [f"row {row.number}"]
        return ", ".join(parts if index is None else [*parts, f"column {_letters(index)}"])


def read_tables(path: Path, fit: Callable[[Table], int], where: Location = NOWHERE) -> list[Table]:
    """Each visible tab. A text file has one, split at the separator that gives the best `fit`."""
    data = read_bytes(path, where)
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data, str(path))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        message = "this is an old (.xls) or password-protected Excel workbook"
        raise error("sheet-format", message, Location(str(path)), _EXPORT)
    text, separators = decode(data, str(path)), _SEPARATORS
    if stated := re.match(r'"?sep=(.)"?[^\S\n]*\n', text, re.IGNORECASE):
        text, separators = text[stated.end() - 1 :], stated[1]
    present = [each for each in separators if each in text] or [separators[0]]
    tables, refusals = [], []
    for separator in present:
        try:
            tables.append(_split(text, separator, str(path)))
        except RulesError as refusal:
            refusals.append(refusal)
    table = max(tables, key=fit, default=None)
    if table is None or (refusals and not fit(table)):
        raise refusals[0]
    if table.open_quote:
        place = Location(table.file, table.open_quote)
        fix = 'close it, or write a quote inside a cell as ""'
        raise error("sheet-quote", "a quote opens in this row and never closes", place, fix)
    return [table]


def _split(text: str, separator: str, file: str) -> Table:
    lines = io.StringIO(f"{text}\n{_END}")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    line = 1
    try:
        for number, cells in enumerate(reader, 1):
            if cells == [_END]:
                return Table(file, tuple(rows))
            _add(rows, Row(number, line, tuple(map(_tidy, cells))), file)
            line = reader.line_num + 1
    except csv.Error:
        return Table(file, tuple(rows), open_quote=line)
    return Table(file, tuple(rows), open_quote=rows[-1].line)


def _add(rows: list[Row], row: Row, file: str) -> None:
    filled = row.filled
    if filled:
        rows.append(row)
    if len(rows) > MAX_ROWS or (filled and filled[-1] >= MAX_COLUMNS):
        message = f"this sheet is past the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS} columns"
        raise error("too-large", message, Location(file, row.line), "keep only the card list in it")


def _tidy(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    return "\n".join(" ".join(line.split()) for line in cell.strip().splitlines())


def _workbook(data: bytes, file: str) -> list[Table]:
    import openpyxl

    try:
        _check_archive(data, file)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), data_only=only) for only in (True, False)
            )
    except RulesError:
        raise
    except Exception as failure:  # zip, XML and openpyxl each raise their own
        message = f"this workbook is damaged and cannot be read ({failure})"
        raise error("sheet-format", message, Location(file), "open it and save it again") from None
    tabs = [tab for tab in values.worksheets if tab.sheet_state == "visible"]
    tables = []
    for tab in tabs:
        rows: list[Row] = []
        for row in _tab_rows(tab, formulas[tab.title]):
            _add(rows, row, file)
        tables.append(Table(file, tuple(rows), tab.title if len(tabs) > 1 else "", False))
    return tables


def _check_archive(data: bytes, file: str) -> None:
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
    if not any(part.filename.startswith("xl/") for part in parts):
        raise error("sheet-format", "this is not an XLSX workbook", Location(file), _EXPORT)
    if sum(part.file_size for part in parts if "/media/" not in part.filename) > MAX_WORKBOOK_BYTES:
        message = f"this workbook unpacks to more than the limit of {MAX_WORKBOOK_BYTES >> 20} MB"
        raise error("too-large", message, Location(file), "export the card list as CSV")


def _tab_rows(tab: Any, formulas: Any) -> Iterator[Row]:
    # `iter_rows` would make up every cell as far as a stray format in the last row and column.
    texts: dict[int, dict[int, str]] = {}
    for (row, column), cell in tab._cells.items():
        text = _cell_text(cell.value)
        if not text and cell.data_type == "n" and formulas.cell(row, column).data_type == "f":
            text = UNCALCULATED
        if text:
            texts.setdefault(row, {})[column] = text
    spanning: dict[int, list[int]] = {}
    for merged in tab.merged_cells.ranges:  # a cell merged downwards speaks for each of its rows
        if merged.max_col > merged.min_col:
            spanning.setdefault(merged.min_row, []).append(merged.min_col - 1)
        if text := texts.get(merged.min_row, {}).get(merged.min_col, ""):
            for row in range(merged.min_row + 1, min(merged.max_row, MAX_ROWS) + 1):
                if row in texts:
                    texts[row][merged.min_col] = text
    for row, cells in sorted(texts.items()):
        across = tuple(cells.get(n, "") for n in range(1, max(cells) + 1))
        yield Row(row, row, across, tuple(spanning.get(row, ())))


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else _tidy(str(value).replace("_x000D_", ""))


def _letters(index: int) -> str:
    above, last = divmod(index, 26)
    return (_letters(above - 1) if above else "") + chr(ord("A") + last)
