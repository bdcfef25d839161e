"""Reads XLSX, XLS and ODS, keeping what their libraries would hide: errors and empty formulas."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..cells import UNCALCULATED
from ..errors import Location, error
from ..files import optional_module
from .grid import MAX_ROWS, Merge, Table, check_size, merged_rows, tidy

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class _Cells:
    """The filled cells of one tab, which are refused as soon as they pass the limits."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.texts: dict[int, dict[int, str]] = {}

    def put(self, row: int, column: int, value: object) -> None:
        text = f"{value:.15g}" if isinstance(value, float) else str(value)  # as spreadsheets show
        if value is not None and (text := tidy(text.replace("_x000D_", ""))):
            self.texts.setdefault(row, {})[column] = text
            check_size(len(self.texts), column, Location(self.file, row))

    def table(self, tab: str, merges: Iterable[Merge], hidden: bool) -> Table:
        return Table(self.file, merged_rows(self.texts, merges), tab, hidden)


def _joined(runs: Iterable[tuple[str, bool]]) -> str:
    """Digits that are formatted as raised stay so, and do not join the number before them."""
    return "".join(text.translate(_RAISED) if raised else text for text, raised in runs)


def _check_row_count(xml: bytes, row_end: bytes, value: bytes, file: str) -> None:
    """Counting takes a hundredth of the time that parsing does."""
    if xml.count(row_end) > MAX_ROWS:
        filled = re.compile(value)
        check_size(sum(bool(filled.search(row)) for row in xml.split(row_end)), 0, Location(file))


def read_xlsx(data: bytes, file: str, hidden: bool) -> list[Table]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, rich_text=True)
    # A program that writes formulas without calculating them saves 0, and sets this mark.
    stale = bool(re.search(rb'fullCalcOnLoad="(1|true)"', book._archive.read("xl/workbook.xml")))
    tabs = [tab for tab in book.worksheets if hidden or tab.sheet_state == "visible"]
    return [_xlsx_tab(tab, stale, file) for tab in tabs]


def _xlsx_tab(tab: Any, stale: bool, file: str) -> Table:
    # openpyxl's worksheets give a formula or its value but not both, and either leave merges out
    # or make an object of every cell in them. The parser beneath them gives all three cheaply.
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    class Parser(WorkSheetParser):  # type: ignore[misc]
        def parse_cell(self, element: Any) -> Any:
            cell = super().parse_cell(element)
            if cell["data_type"] == "n" and element.find(FORMULA_TAG) is not None:
                placeholder = cell["value"] is None or (stale and cell["value"] == 0)
                cell["value"] = UNCALCULATED if placeholder else cell["value"]
            return cell

    xml, cells = tab._get_source().read(), _Cells(file)
    _check_row_count(xml, b"</row>", rb"<(v|is|f)\b", file)
    dates = tab.parent.epoch, tab.parent._date_formats
    parser = Parser(io.BytesIO(xml), tab._shared_strings, True, *dates, rich_text=True)
    for _, row in parser.parse():
        for cell in row:
            value = cell["value"]
            if isinstance(value, list):
                value = _joined((str(run), _is_raised(run)) for run in value)
            cells.put(cell["row"], cell["column"], value)
    ranges = parser.merged_cells.mergeCell if parser.merged_cells else ()
    merges = (Merge(r.min_row, r.min_col, r.max_row, r.max_col) for r in ranges)
    return cells.table(tab.title, merges, tab.sheet_state != "visible")


def _is_raised(run: Any) -> bool:
    return not isinstance(run, str) and getattr(run.font, "vertAlign", "") == "superscript"


def read_xls(data: bytes, file: str, hidden: bool) -> list[Table]:
    xlrd = optional_module("xlrd", "files", "reading XLS", Location(file))
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    tables = []
    for tab in (tab for tab in book.sheets() if hidden or not tab.visibility):
        cells = _Cells(file)
        for row in range(tab.nrows):
            for column in range(tab.row_len(row)):
                cells.put(row + 1, column + 1, _xls_value(xlrd, tab, row, column))
        merges = (Merge(top + 1, left + 1, low, end) for top, low, left, end in tab.merged_cells)
        tables.append(cells.table(tab.name, merges, bool(tab.visibility)))
    return tables


def _xls_value(xlrd: Any, tab: Any, row: int, column: int) -> object:
    kind, value = tab.cell_type(row, column), tab.cell_value(row, column)
    if kind == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[value]
    if kind == xlrd.XL_CELL_BOOLEAN:
        return bool(value)
    if kind == xlrd.XL_CELL_DATE:
        return xlrd.xldate_as_datetime(value, tab.book.datemode)
    if kind == xlrd.XL_CELL_TEXT and not value:  # all that XLS keeps of a formula never calculated
        return UNCALCULATED
    if runs := tab.rich_text_runlist_map.get((row, column)):
        raised = {0: False} | {at: tab.book.font_list[font].escapement == 1 for at, font in runs}
        spans = zip(raised, [*list(raised)[1:], len(value)], strict=True)
        return _joined((value[start:end], raised[start]) for start, end in spans)
    return value


def read_ods(data: bytes, file: str, hidden: bool) -> list[Table]:
    odfdo = optional_module("odfdo", "files", "reading ODS", Location(file))
    document = odfdo.Document(io.BytesIO(data))
    if "spreadsheet" not in document.mimetype:
        raise error("sheet-format", "this document is not a spreadsheet", Location(file))
    for xml in document.container.get_part("content.xml").split(b"</table:table>"):
        _check_row_count(xml, b"</table:table-row>", rb"<text:p\b", file)

    def styles(having: str) -> set[str]:
        return set(map(str, document.content.xpath(f"//style:style[*[{having}]]/@style:name")))

    unseen = styles("@table:display='false'")
    shift = "substring-before(@style:text-position, '%')"  # `super 58%`, or `33% 58%`
    raised = styles(f"starts-with({shift}, 'super') or {shift} > 0")
    tables = []
    for tab in document.body.get_elements("table:table"):
        if hidden or tab.style not in unseen:
            cells, merges = _Cells(file), []
            for row, column, cell in _ods_cells(tab, file):
                cells.put(row, column, _ods_value(cell, raised))
                down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                if down * across > 1:
                    merges.append(Merge(row, column, row + down - 1, column + across - 1))
            tables.append(cells.table(tab.name, merges, tab.style in unseen))
    return tables


def _count(element: Any, what: str) -> int:
    return int(element.get_attribute_string(f"table:number-{what}") or 1)


def _ods_cells(tab: Any, file: str) -> Iterator[tuple[int, int, Any]]:
    """ODS writes a run of like cells or rows once, and ends a tab with a million blank rows."""
    top = 1
    for row in tab.get_elements("descendant::table:table-row"):
        left, rows = 1, _count(row, "rows-repeated")
        for cell in row.children:
            columns = _count(cell, "columns-repeated")
            written = cell.get_attribute_string("office:value-type") or cell.children
            if cell.tag == "table:table-cell" and (written or cell.formula):
                check_size(rows, left + columns - 1, Location(file, top))
                for down in range(rows):
                    yield from ((top + down, left + n, cell) for n in range(columns))
            left += columns
        top += rows


def _ods_value(cell: Any, raised: set[str]) -> object:
    def runs(element: Any) -> Iterator[tuple[str, bool]]:
        yield element.text or "", element.get_attribute_string("text:style-name") in raised
        for child in element.children:
            yield (
                {"text:s": " ", "text:tab": " ", "text:line-break": "\n"}.get(child.tag, ""),
                False,
            )
            yield from runs(child)
            yield child.tail or "", False

    kind = cell.get_attribute_string("office:value-type")
    lines = [_joined(runs(child)) for child in cell.children if child.tag == "text:p"]
    if cell.formula and not lines and not cell.get_attribute_string("office:value"):
        return UNCALCULATED
    shown = "\n".join(lines)
    if kind in ("float", "percentage", "currency") and not shown.startswith(("#", "Err:")):
        return float(cell.get_attribute_string("office:value"))
    if kind == "boolean":
        return cell.get_attribute_string("office:boolean-value")
    return shown or cell.get_attribute_string("office:string-value")
