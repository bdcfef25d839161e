"""A PDF's paragraphs in reading order. pdfminer finds the lines; their places tell the rest."""

from __future__ import annotations

import io
import itertools
import logging
import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...grammar.errors import Location, error
from ...grammar.files import optional_module

_ITEM = re.compile(r"([-*\u2022\u2013\u25aa\u25cf\u25e6\uf0a7\uf0b7]|\d{1,2}[.)]|[a-z]\))\s")
_BULLET = re.compile(r"^[\u2022\u25aa\u25cf\u25e6\uf0a7\uf0b7]\s*")
_ENDED = re.compile(r"[.!?:\u3002][\"'\u201d\u2019)]*$")
_MARGIN = 0.17  # of a page's height, where running heads and page numbers stand
_NARROWEST_COLUMN = 12  # in ems; narrower ones are a table's, or a list's numbers


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    page: int
    left: float
    right: float
    top: float  # measured upwards, as PDF does
    size: float
    bold: bool
    in_margin: bool


def pdf_paragraphs(data: bytes, name: str) -> Iterator[tuple[int, str]]:
    """Each with the page that it starts on."""
    pages = _without_running_heads(list(_pages(data, name)))
    lines = [line for page in pages for line in page]
    letters = sum(map(str.isalpha, "".join(re.sub(r"\(cid:\d+\)", "", it.text) for it in lines)))
    if letters <= sum(line.text.count("(cid:") for line in lines):
        message = "this PDF holds no text that can be read: it is a scan, or its letters are shapes"
        fix = "run it through OCR (`ocrmypdf`, say), or start from the document it was made from"
        raise error("document", message, Location(name), fix)
    body_size = statistics.median(line.size for line in lines for _ in line.text)
    words = {word for line in lines for word in re.findall(r"\w+-\w+", line.text.lower())}
    columns = [column for page in pages for column in _columns(page)]
    for paragraph in _paragraphs(columns):
        first, text = paragraph[0], paragraph[0].text
        for line in paragraph[1:]:
            text = _joined(text, line.text, words)
        stands_out = first.size > 1.12 * body_size or all(line.bold for line in paragraph)
        heading = stands_out and len(text.split()) <= 10 and not re.search(r"[.!|]$", text)
        yield first.page, "## " * heading + _BULLET.sub("- ", text)
    for number, page in enumerate(pages, 1):
        if not page and number > 1:
            yield lines[-1].page, f"<!-- page {number} holds no text, and may be a picture -->"


def _pages(data: bytes, name: str) -> Iterator[list[_Line]]:
    reader = optional_module("pdfminer.high_level", "files", "reading PDF", Location(name))
    from pdfminer.layout import LAParams, LTChar, LTContainer, LTTextLine

    logging.getLogger("pdfminer").addHandler(logging.NullHandler())  # it warns of fonts and colours

    def text_lines(item: Any) -> Iterator[Any]:
        if isinstance(item, LTTextLine):
            yield item
        elif isinstance(item, LTContainer):
            for part in item:
                yield from text_lines(part)

    layout = LAParams(boxes_flow=None, all_texts=True)
    for number, page in enumerate(reader.extract_pages(io.BytesIO(data), laparams=layout), 1):
        lines = []
        for line in text_lines(page):
            if chars := [c for c in line if isinstance(c, LTChar) and c.get_text().strip()]:
                size = statistics.median(char.size for char in chars)
                bold = all(re.search("bold|black|heavy", str(c.fontname).lower()) for c in chars)
                in_margin = not _MARGIN < (line.y0 + line.y1) / 2 / page.height < 1 - _MARGIN
                box = chars[0].x0, chars[-1].x1, statistics.median(char.y1 for char in chars)
                lines.append(_Line(line.get_text().strip(), number, *box, size, bold, in_margin))
        yield lines


def _without_running_heads(pages: list[list[_Line]]) -> list[list[_Line]]:
    """Page numbers go, and so do the repeats of a line that stands in the margins of most pages."""

    def form(line: _Line) -> tuple[str, int]:
        numbered = re.sub(rf"\b{line.page}\b", "#", line.text)
        return numbered, round(line.top / line.size)

    counts = Counter(form(line) for page in pages for line in page if line.in_margin)
    seen = set()

    def is_kept(line: _Line, page: list[_Line]) -> bool:
        offsets = [ems for it in page if abs(ems := (it.top - line.top) / line.size) > 0.5]
        outermost = all(ems > 1.7 for ems in offsets) or all(ems < -1.7 for ems in offsets)
        if not (line.in_margin and outermost):
            return True
        if re.fullmatch(r"(?i)\W*(page )?\d+( ?(of|/) ?\d+)?[^\w.)]*", line.text):
            return False
        again = form(line) in seen and counts[form(line)] >= len(pages) / 3
        seen.add(form(line))
        return not again

    return [[line for line in page if is_kept(line, page)] for page in pages]


def _columns(lines: Sequence[_Line]) -> Iterator[list[_Line]]:
    """Cuts a page at its gutter, above and below each line that runs across it."""
    ordered = sorted(lines, key=lambda line: -line.top)
    if (gutter := _gutter(ordered)) is None:
        yield from [_rows(ordered)] if ordered else []
        return
    for across, band in itertools.groupby(ordered, lambda line: line.left < gutter < line.right):
        part = list(band)
        if across:
            yield from _columns(part)
        else:
            yield from _columns([line for line in part if line.left < gutter])
            yield from _columns([line for line in part if line.left >= gutter])


def _gutter(lines: Sequence[_Line]) -> float | None:
    """Just left of a margin that several wide lines start at, with others standing beside them."""
    wide = [line for line in lines if line.right - line.left > _NARROWEST_COLUMN * line.size]

    def sides(gutter: float) -> tuple[int, float]:
        left = [line for line in wide if line.right < gutter]
        right = [line for line in wide if line.left > gutter]
        beside = sum(any(abs(one.top - it.top) < 2 * it.size for one in left) for it in right)
        return beside - sum(line.left < gutter < line.right for line in lines) // 20, -gutter

    best = max({round(line.left) - 2 for line in wide}, key=sides, default=None)
    return best if best is not None and sides(best)[0] > 0 else None


def _rows(lines: Sequence[_Line]) -> list[_Line]:
    """Pieces at one height are a bullet and its text, a widely spaced line, or a table's row."""
    rows: list[list[_Line]] = []
    for line in lines:
        if rows and rows[-1][0].top - line.top < line.size / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    joined = []
    for row in rows:
        row.sort(key=lambda line: line.left)
        main, text = max(row, key=lambda line: len(line.text)), " ".join(it.text for it in row)
        gaps = [after.left - before.right for before, after in itertools.pairwise(row)]
        if max(gaps, default=0) > 2 * main.size and not _ITEM.fullmatch(f"{row[0].text} "):
            text = "| " + " | ".join(line.text for line in row) + " |"
        box = row[0].left, row[-1].right, main.top
        joined.append(_Line(text, main.page, *box, main.size, all(it.bold for it in row), False))
    return joined


def _paragraphs(columns: Sequence[list[_Line]]) -> list[list[_Line]]:
    drops = [(a.top - b.top) / b.size for each in columns for a, b in itertools.pairwise(each)]
    leading = statistics.quantiles(drops, n=4)[0] if len(drops) > 3 else 1.2
    paragraphs: list[list[_Line]] = []
    margin = 0.0
    for column in columns:
        for line in column:
            if paragraphs and _goes_on(paragraphs[-1][-1], line, margin, leading):
                paragraphs[-1].append(line)
            else:
                paragraphs.append([line])
            if line is column[0]:
                margin = max(max(it.right, it.left + _NARROWEST_COLUMN * it.size) for it in column)
    return paragraphs


def _goes_on(above: _Line, line: _Line, margin: float, leading: float) -> bool:
    """`margin` is the right edge of the column that `above` stands in."""
    if (
        abs(above.size - line.size) > 0.5
        or _ITEM.match(line.text)
        or "|" in above.text[0] + line.text[0]
    ):
        return False
    ended = bool(_ENDED.search(above.text))
    if not ended and line.text[0].islower():
        return True
    next_word = (line.right - line.left) * (len(line.text.split()[0]) + 3) / len(line.text)
    if above.right + next_word < margin or above.bold != line.bold:  # its writer ended that line
        return False
    if above.page != line.page or line.top > above.top:  # at the head of a column
        return not ended
    indented = ended and line.left - above.left > line.size / 2 and not _ITEM.match(above.text)
    return above.top - line.top < 1.25 * leading * line.size and not indented


def _joined(text: str, more: str, hyphenated: set[str]) -> str:
    """A hyphen at the end of a line stays only if the rulebook has that word with one elsewhere."""
    start, end = re.search(r"(\w+)[-\u00ad]$", text), re.match(r"\w+", more)
    if not start or not end:
        return f"{text} {more}"
    broken = start[1].isalpha() and end[0].islower()
    return (
        text[:-1] + more
        if broken and f"{start[1]}-{end[0]}".lower() not in hyphenated
        else text + more
    )
