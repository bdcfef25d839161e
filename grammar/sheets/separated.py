"""Reads CSV and TSV, in which a quote may be punctuation as well as syntax."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator

from ..errors import Location, RulesError, error
from .grid import MAX_COLUMNS, Row, Table, check_size, tidy

_SEPARATORS = ",;\t|"
_QUOTE_FIX = 'close the quote on its line, or write a quote inside a quoted cell as ""'


def read_separated(text: str, file: str, fit: Callable[[Table], int]) -> Table:
    separators = _SEPARATORS
    if stated := re.match(r'"?sep=(.)"?[^\S\n]*\n', text, re.IGNORECASE):
        text, separators = text[stated.end() - 1 :], stated[1]
    present = [each for each in separators if each in text] or [separators[0]]
    # The top of a sheet settles its separator, so a long one is split whole only once.
    top = "\n".join(text.lstrip("\n").split("\n", 200)[:200])[:100_000]

    def fit_of(separator: str) -> int:
        try:
            return fit(Table(file, tuple(_rows(_requoted(top, separator), separator, file))))
        except RulesError:
            return 0

    separator = max(present, key=fit_of) if len(present) > 1 else present[0]
    rows = tuple(_rows(_requoted(text, separator), separator, file))
    _refuse_stray_quotes(text, separator, rows, file)
    return Table(file, rows)


def _opening_quotes(separator: str) -> re.Pattern[str]:
    """A cell that starts with a quote: `quoted` if it ends with one, or else plain `words`."""
    sep = re.escape(separator)
    return re.compile(
        rf'(?<![^{sep}\n]) *+(?:"(?P<quoted>(?:[^"]++|"")*+)" *+(?![^{sep}\n])'
        rf'|(?P<words>"(?:[^"\n]*+")?[^{sep}\n]*))'
    )


def _requoted(text: str, separator: str) -> str:
    """The csv module would drop the quotes of `"Big" Joe`, so such a cell is quoted whole."""

    def whole(cell: re.Match[str]) -> str:
        return '"' + cell["words"].replace('"', '""') + '"' if cell["words"] else cell[0]

    return _opening_quotes(separator).sub(whole, text) if '"' in text else text


def _rows(text: str, separator: str, file: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line, count = 1, 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells):
                while len(cells) > MAX_COLUMNS and not cells[-1].strip():
                    cells.pop()
                check_size(count + 1, len(cells), Location(file, line))
                if (row := Row(number, line, tuple(map(tidy, cells)))).filled:
                    count += 1
                    yield row
            line = reader.line_num + 1
    except csv.Error:
        message = f"a cell is longer than the limit of {csv.field_size_limit():,} characters"
        raise error("too-large", message, Location(file, line), _QUOTE_FIX) from None


def _refuse_stray_quotes(text: str, separator: str, rows: tuple[Row, ...], file: str) -> None:
    """Rows that a stray quote has taken in bring their separators with them."""
    if '"' not in text or not rows:
        return
    separators_a_row = max(Counter(len(row.cells) for row in rows).most_common(1)[0][0] - 1, 1)
    # In prose a space follows a comma or a semicolon, so those with none part cells.
    unspaced = re.escape(separator) + r"(?![ \n])"
    padded = separator == "\t" or not re.search(unspaced, text)
    parting = re.compile(re.escape(separator) if padded else unspaced)
    for cell in _opening_quotes(separator).finditer(text):
        quoted, words = cell["quoted"] or "", cell["words"] or ""
        if words.count('"') == 1:
            message = "a quote opens in this row and never closes"
        elif "\n" in quoted and len(parting.findall(quoted)) >= separators_a_row:
            lines = quoted.count("\n") + 1
            message = f"a quote opens in this row and takes in {lines} lines that look like rows"
        else:
            continue
        where = Location(file, text.count("\n", 0, cell.start()) + 1)
        raise error("sheet-quote", message, where, f"{_QUOTE_FIX}; or save the sheet as XLSX")
