"""Counts the wordings in a sheet's ability cells, and writes a `todo` phrase for each."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterable

from rulelawyer._starting.names import Names, quoted, slug
from rulelawyer._terminal import counted
from rulelawyer.grammar.cells import plain


def count_wordings(cells: Iterable[str]) -> list[tuple[str, int]]:
    """The commonest first. Wordings that differ only in their numbers count as one."""
    counts: Counter[str] = Counter()
    shown: dict[str, str] = {}
    for cell in cells:
        for part in re.split(r"[.;\n]", cell):
            if template := _template(part):
                same = re.sub(r"(?<=\w)s\b", "", plain(template))
                shown[same] = _merged(shown.get(same, template), template)
                counts[same] += 1
    return [(shown[same], count) for same, count in counts.most_common()]


def todo_phrases(wordings: Iterable[tuple[str, int]], names: Names) -> str:
    lines = []
    for template, count in wordings:
        name = slug(re.sub(r"\{\w+\}|\(s\)", "", template), 4)
        name = names.new(name, f"phrase_{name}".rstrip("_"))
        lines.append(f"phrase {name} {quoted(template)} todo  # {counted(count, 'time')}\n")
    return "".join(lines)


def _template(wording: str) -> str:
    holes = itertools.chain("nmk", (f"n{n}" for n in itertools.count(4)))
    return re.sub(r"\b[0-9]{1,3}\b", lambda _: f"{{{next(holes)}}}", " ".join(wording.split()))


def _merged(one: str, other: str) -> str:
    """`card(s)`, from `card` and `cards`."""
    words = []
    for first, second in zip(one.split(), other.split(), strict=False):
        if "(s)" not in first and len(first) != len(second):
            first = re.sub(r"s\b", "(s)", max(first, second, key=len))
        words.append(first)
    return " ".join(words)
