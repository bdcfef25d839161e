"""Writes moved citations back into the user's files, changing nothing else in them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from ...grammar.cells import BadCell, plain, read_lines
from ...grammar.files import ENCODINGS, characters, read_bytes
from ...grammar.sheets.tables import is_workbook
from ..folder import belongs
from ..saving import replace_file
from ..text import line_ranges
from .follow import Followed

_LINE = re.compile(r"[^\r\n]*(?:\r\r\n|\r\n|\r|\n|\Z)")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\\r\n]|\\.)*"|#.*|( *)(\[[^\[\]\r\n]*\])')


def rewrite(moved: Iterable[Followed], game: str, folder: Path) -> list[Followed]:
    """Returns those that were written.

    Files outside the game's `folder` are left alone, and so are workbooks, which could lose parts.
    """
    by_file: dict[Path, list[Followed]] = {}
    for each in moved:
        by_file.setdefault(Path(each.citing.where.file), []).append(each)
    written, drafts = [], {}
    for path, changes in by_file.items():
        data = read_bytes(path)
        if is_workbook(data) or not belongs(path, folder):
            continue
        text = characters(data, str(path))
        mark, encoding = _as_saved(text, data)
        starts = [line.start() for line in _LINE.finditer(text)]
        edits = {}
        for each in changes:
            start = starts[each.citing.where.line - 1]
            edit = (
                _bracket(text, start, each, game)
                if each.citing.bracket
                else _cell(text, start, each)
            )
            if edit is not None:
                edits[edit[:2]] = edit[2]
                written.append(each)
        for (start, end), new in sorted(edits.items(), reverse=True):
            text = text[:start] + new + text[end:]
        drafts[path] = (mark + text).encode(encoding)
    for path, draft in drafts.items():
        replace_file(path.resolve(), draft)
    return written


def _as_saved(text: str, data: bytes) -> tuple[str, str]:
    """The byte-order mark and the encoding that give the same bytes again."""
    ways = ((mark, encoding) for encoding in ENCODINGS for mark in ("", "\ufeff"))
    return next(way for way in ways if (way[0] + text).encode(way[1], "replace") == data)


def _bracket(text: str, start: int, each: Followed, game: str) -> tuple[int, int, str] | None:
    end = next(_LINE.finditer(text, start)).end()
    for found in _STRING_OR_BRACKET.finditer(text, start, end):
        if found[2] and plain(found[2]) == plain(each.citing.bracket):
            ours = rf"(?:{re.escape(game)}: *){'?' * (not each.citing.prefixed)}[\d\s\W]+"
            parts = [part.strip() for part in re.split("[,;]", found[2][1:-1])]
            parts = [part for part in parts if not re.fullmatch(ours, part)]
            prefix = f"{game}:" * each.citing.prefixed
            parts += [prefix + run for run in line_ranges(each.lines).split(", ") if run]
            if parts:
                return *found.span(2), f"[{', '.join(parts)}]"
            return (start, end, "") if each.citing.use == "no rule" else (*found.span(), "")
    return None


def _cell(text: str, start: int, each: Followed) -> tuple[int, int, str] | None:
    for separator in ",;\t|":
        cell = rf'(?: *"(?:[^"]|"")*" *|[^"{separator}\r\n][^{separator}\r\n]*|)'
        before = rf"(?:{cell}[{separator}]){{{each.citing.where.column - 1}}}"
        found = re.compile(rf"{before}({cell})(?=[{separator}\r\n]|\Z)").match(text, start)
        try:
            if found and read_lines(found[1].strip(' "')) == each.citing.lines:
                new = line_ranges(each.lines)
                return *found.span(1), f'"{new}"' if '"' in found[1] or "," in new else new
        except BadCell:
            continue
    return None
