"""Splits a rulebook, in text or Markdown, into passages, and writes a `todo` rule for each."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...grammar.sheets.directions import quoted
from ..text import line_ranges
from .names import Names, slug

_ITEM = re.compile(r"(?:[-*+\u2022\u2013]|\d{1,3}(?:\.\d+)*[.)]|[a-z]\))\s+")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_LAYOUT = re.compile(r"[\W_]+|```\w*|!\[[^\]]*\]\([^)]*\)|<!--.*-->|\[page \d+\]")
_SMALL_WORDS = frozenset({"a", "an", "and", "for", "in", "of", "on", "or", "the", "to", "&"})
_DULL_WORDS = _SMALL_WORDS | {"at", "by", "is", "are", "it", "its", "you", "your", "their", "they"}
_WRAPPED = 55  # a shorter line was ended by its writer, not by the margin


@dataclass(slots=True)
class Passage:
    section: str
    lines: list[int]
    text: str


@dataclass(slots=True)
class Outline:
    passages: list[Passage] = field(default_factory=list)
    headings: list[int] = field(default_factory=list)
    layout: list[int] = field(default_factory=list)


def outline(lines: Sequence[str]) -> Outline:
    found, section = Outline(), ""
    stripped = [line.strip().lstrip(">").strip() or line.strip() for line in lines]
    for number, line in enumerate(stripped, 1):
        last = found.passages[-1] if found.passages else None
        if not line:
            continue
        if _LAYOUT.fullmatch(line):
            found.layout.append(number)
        elif last and last.lines[-1] == number - 1 and _goes_on(stripped[number - 2], line):
            last.lines.append(number)
            last.text += f" {_bare(line)}"
        elif _is_heading(line, "".join(stripped[number : number + 1])):
            found.headings.append(number)
            section = " ".join(re.sub(r"^[\d.)\s]+|[\[\],;:\"]", " ", _bare(line)).split())
        else:
            found.passages.append(Passage(section, [number], _bare(line)))
    return found


def todo_rules(found: Outline, names: Names) -> str:
    parts = [
        f'no rule [{line_ranges(lines)}] "{reason}"\n'
        for lines, reason in ((found.headings, "headings"), (found.layout, "layout"))
        if lines
    ]
    for passage in found.passages:
        words = [word for word in slug(passage.text, 12).split("_") if word not in _DULL_WORDS]
        name = "_".join(words[:3])
        name = names.new(name, "_".join(words[:4]), f"rule_{name}".rstrip("_"))
        section = f"{passage.section}, " if re.search(r"[^\W\d]", passage.section) else ""
        cited = f"[{section}{line_ranges(passage.lines)}]"
        parts.append(f"\nrule {name} {cited} todo\n  {quoted(passage.text)}\n")
    return "".join(parts)


def _goes_on(above: str, line: str) -> bool:
    if _ITEM.match(line) or line[0] in "#|" or above[0] == "|":
        return False
    ended = re.search(r"[.!?:\u3002][\"'\u201d\u2019)*_]*$", above)
    return not ended and (line[0].islower() or len(above) >= _WRAPPED)


def _is_heading(line: str, below: str) -> bool:
    """In doubt it is a passage, since a rule taken for a heading would be lost."""
    if re.match(r"#{1,6}\s", line) or (_UNDERLINE.fullmatch(below) and line[-1] not in ".!"):
        return True
    words = _bare(line).removesuffix(":").split()
    if re.match(r"[-*+\u2022]\s", line) or not 0 < len(words) <= 5:
        return False
    capitals = all(word[0].isupper() or word in _SMALL_WORDS for word in words)
    return capitals and not re.search(r"[\d.!:=|]", " ".join(words))


def _bare(line: str) -> str:
    line = re.sub(r"^#{1,6}\s+|\s+#+$", "", line)
    line = line[item.end() :] if (item := _ITEM.match(line)) else line
    line = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", line)
    return " ".join(re.sub(r"\*\*|__|`", "", line).strip("| ").split())
