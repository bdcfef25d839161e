"""Reads one cell of a card sheet as the type that the game gives its column."""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

from .columns import WantedColumn
from .declared import Cell
from .errors import did_you_mean
from .types import Type

UNCALCULATED = "\0formula"  # stands for a formula that was saved without its value

TICKS = frozenset({"✓", "✔", "☑", "✅"})
CROSSES = frozenset({"x", "\u00d7"})  # a yes, unless ticks stand beside them
YES = frozenset({"yes", "y", "true", "1"}) | TICKS | CROSSES
NO = frozenset({"no", "n", "false", "0", "☐"})
# TRUE and FALSE as spreadsheets in other languages write them.
YES |= {"wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar", "prawda", "истина"}
NO |= {"falsch", "faux", "falso", "onwaar", "fałsz", "ложь"}
BLANKS = frozenset({"", "-", "--", "n/a"})

_PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | {"\ufe0f": ""}
)
_MAX_LINE = 1_000_000
# `#REF!` and its kin in any language, LibreOffice's `Err:502`, and a column too narrow to show.
_FORMULA_ERROR = re.compile(r"#[¡¿]?[^\W\d_a-z]{3,}(/0)?[!?]|#N/?[AVD]|Err:\d{3}|#{4,}")
_RAISED_OR_LOWERED = re.compile("[\u00b2\u00b3\u00b9\u2070-\u209f]")


class BadCell(Exception):
    def __init__(self, complaint: str, fix: str) -> None:
        super().__init__(complaint)
        self.complaint, self.fix = complaint, fix


@lru_cache(maxsize=4096)  # each header is sought in each cell of a sheet's first rows
def plain(text: str) -> str:
    """Without letter case, typographic marks or wide forms."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold().split())


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    """What is left of a header or a value when spacing and punctuation are set aside too."""
    text = plain(text)
    return "".join(c for c in text if unicodedata.category(c)[0] in "LMN") or text


def read_cell(text: str, column: WantedColumn) -> Cell:
    """None for a blank cell."""
    kind, spellings = column.type, _spellings(column)
    text = spellings.get(spelling(text), text)
    refuse_failed_formula(text)
    if kind.form == "enum" and (value := _value(text, kind)):
        return value
    if plain(text) in BLANKS or plain(text) == "none":
        if text and column.name == "copies":
            raise BadCell("could mean 0 or 1", "write the number, or leave it blank for 1")
        return None
    if kind.form == "number":
        return _bounded_number(text, column)
    if kind.form == "flag":
        return _flag(text, column)
    if kind.form == "enum":
        raise _no_such_value(text, column)
    if kind.form == "set":
        return _members(text, column, spellings)
    return text


def is_spelt_out(text: str, column: WantedColumn) -> bool:
    """Whether the game says what this text stands for."""
    return spelling(text) in _spellings(column)


def is_failed_formula(text: str) -> bool:
    return text == UNCALCULATED or bool(_FORMULA_ERROR.fullmatch(text))


def refuse_failed_formula(text: str) -> None:
    if text == UNCALCULATED:
        fix = "open the workbook, have it calculate every formula, and save it as XLSX"
        raise BadCell("is a formula with no saved value", fix)
    if is_failed_formula(text):
        raise BadCell("is a spreadsheet's error, not a value", "mend the formula in the sheet")


def spelling(text: str) -> str:
    """`2¹` is not `21`."""
    return plain(text) + "".join(_RAISED_OR_LOWERED.findall(text))


@lru_cache(maxsize=1024)
def _spellings(column: WantedColumn) -> dict[str, str]:
    return {spelling(written): value for written, value in column.spellings}


@lru_cache(maxsize=4096)
def whole_number(text: str) -> int | None:
    """Also `+3`, `3.0`, `3,00` and `1,000`. Not `1.000`, which countries read differently."""
    marked = len(text) > 1 and any(unicodedata.category(sign) == "No" for sign in text)
    if marked or _RAISED_OR_LOWERED.search(text):  # a footnote's mark is no digit
        return None
    text = re.sub(r"^'|(?<=^[+-]) ", "", plain(text))
    if found := re.fullmatch(r"([+-]?\d{1,18})(?:[.,]0{1,2})?", text):
        return int(found[1])
    if re.fullmatch(r"[+-]?\d{1,7}[.,](0{7}|9{7})\d{1,12}", text):  # 100 * 1.1 in binary
        return round(float(text.replace(",", ".")))
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(?:[, ]\d{3}){1,5}", text):
        return int(re.sub("[, ]", "", text))
    if re.fullmatch(r"[+-]?\d(?:[.,]\d{1,9})?e\+0?\d", text):  # a spreadsheet's narrow column
        number = Fraction(text.replace(",", "."))
        return int(number) if number.denominator == 1 else None
    return None


def read_lines(text: str) -> tuple[int, ...]:
    """A citation: `12`, `12, 15` or `12-14`."""
    if plain(text) in BLANKS:
        return ()
    lines: list[int] = []
    for part in re.split("[,; ]+", re.sub(" ?- ?", "-", plain(text).strip("[], ;"))):
        found = re.fullmatch(r"(\d{1,7})(?:\.0+|-(\d{1,7}))?", part)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if not 0 < first <= last <= min(first + 1000, _MAX_LINE):
            raise BadCell("is not a line of the printed text", "write `12`, `12, 15` or `12-14`")
        lines += range(first, last + 1)
    return tuple(dict.fromkeys(lines))


def _bounded_number(text: str, column: WantedColumn) -> int:
    number, kind = whole_number(text), column.type
    if number is None:
        fix = (
            f"write a number, or say in the game what it stands for: {_mapping(text, column, '0')}"
        )
        raise BadCell("is not a whole number", fix)
    if not kind.low <= number <= kind.high:
        wider = f"{column.name}: {min(kind.low, number)}..{max(kind.high, number)}"
        fix = "correct the cell" + f", or declare `{wider}`" * (column.name != "copies")
        raise BadCell(f"is outside {kind.low}..{kind.high}", fix)
    return number


def _flag(text: str, column: WantedColumn) -> bool:
    number = whole_number(text)
    word = plain(text) if number is None else str(number)
    if word in YES or word in NO:
        return word in YES
    if key(text) in (key(column.name), key(column.header)):  # "Guard" in the column Guard
        return True
    fix = f"write yes, no or x, or say in the game what it means: {_mapping(text, column, 'yes')}"
    raise BadCell("is neither yes nor no", fix)


def _value(text: str, kind: Type) -> str | None:
    # Signs and stars can be all that tells two values apart, so only spacing is set aside.
    spacing = re.compile(r"(?<=\w)[ _'-]+(?=\w)|(?<=\w)\.$")
    for same in (str, plain, lambda word: spacing.sub("", plain(word))):
        wanted = same(text)
        matches = [value for value in kind.values if same(value) == wanted]
        if len(matches) == 1:
            return matches[0]
    return None


def _members(text: str, column: WantedColumn, spellings: dict[str, str]) -> tuple[str, ...] | None:
    def member(word: str) -> str | None:
        word = spellings.get(spelling(word), word)
        return _value(word, column.type) or ("" if plain(word) == "none" else None)

    members = set()
    for part in re.split(r"[,;|/&+\n\u3001\uff0c]|\.(?:\s|$)", text):
        part = part.strip()
        words = [part] if part and member(part) is not None else part.split()
        for word in words:
            if (value := member(word)) is None and plain(word) != "and":
                raise _no_such_value(part, column, whole=part == text)
            members.add(value)
    return tuple(value for value in column.type.values if value in members) or None


def _no_such_value(text: str, column: WantedColumn, whole: bool = True) -> BadCell:
    kind = column.type
    listed = ", ".join(kind.values[:12]) + ", …" * (len(kind.values) > 12)
    fix = did_you_mean(text, kind.values, f"write one of {listed}, or add it to `enum {kind.name}`")
    subject = "is" if whole else f"holds `{text}`, which is"
    return BadCell(f"{subject} not a value of {kind.name}", fix)


def _mapping(text: str, column: WantedColumn, value: str) -> str:
    return f'`{column.name}: … ("{text[:30]}" is {value})`'
