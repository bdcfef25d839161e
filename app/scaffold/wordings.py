"""Counts the wordings in a sheet's ability cells, and writes a `todo` phrase for each."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Sequence

from ...grammar.sheets.directions import quoted
from ..text import counted
from .names import Names, slug

_NUMBER = re.compile(
    r"((?<![0-9])[0-9]{1,4}(?![0-9])|\b(?:an?|one|two|three|four|five|six|seven|eight|nine|ten)\b)",
    re.IGNORECASE,
)
_WORD = re.compile(r"([^\W\d_]+)")


def count_wordings(cells: Iterable[str]) -> list[tuple[str, int]]:
    """The commonest first. Wordings that differ only in numbers and plurals count as one."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for cell in cells:
        for part in re.split(r"[.;!\n]", cell):
            # A phrase passes over commas, so one keeps a card's own `{T}` from being a blank.
            part = re.sub(r"\{(?= *\w+ *[:}])|(?<=\w)\((?=e?s\))", r"\g<0>,", part.strip())
            words = re.findall(r"[0-9]+|[^\W\d_]+|[^\w\s,]|\d", _NUMBER.sub(" 0 ", part.casefold()))
            if words and words != ["todo"]:
                same = tuple(re.sub(r"(?<=\w)s$", "", word) for word in words)
                alike.setdefault(same, []).append(part)
    return [(_template(each), len(each)) for each in sorted(alike.values(), key=lambda e: -len(e))]


def todo_phrases(wordings: Iterable[tuple[str, int]], names: Names) -> str:
    lines = []
    for template, count in wordings:
        name = slug(re.sub(r"\{\w+\}|\(s\)", "", template), 4)
        name = names.new(name, f"phrase_{name}".rstrip("_"))
        lines.append(f"phrase {name} {quoted(template)} todo  # {counted(count, 'time')}\n")
    return "".join(lines)


def _template(wordings: Sequence[str]) -> str:
    holes = itertools.chain("nmk", (f"n{n}" for n in itertools.count(4)))
    template = ""
    for at, pieces in enumerate(zip(*map(_NUMBER.split, wordings), strict=False)):
        if at % 2 == 0:
            template += _with_endings(pieces)
        elif pieces[0].isdigit() or len(set(map(str.casefold, pieces))) > 1:
            template += f"{{{next(holes)}}}"
        else:
            template += pieces[0]
    return template


def _with_endings(texts: Sequence[str]) -> str:
    """`card(s)`, from `card` and `cards`."""
    merged = ""
    for at, forms in enumerate(zip(*map(_WORD.split, texts), strict=False)):
        varies = at % 2 and len(set(map(str.casefold, forms))) > 1
        merged += f"{min(forms, key=len)}(s)" if varies else forms[0]
    return merged
