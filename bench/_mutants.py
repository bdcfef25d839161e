"""Small slips of the pen, made in a game's text one at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rulelawyer.grammar.model import Game

_SWAPS = {
    ">=": (">", "<"),
    "<=": ("<", ">"),
    ">": (">=", "<="),
    "<": ("<=", ">="),
    "!=": ("=",),
    "is at least": (">", "is at most"),
    "is at most": ("<", "is at least"),
}
_COMPARISON = re.compile(r" (>=|<=|!=|>|<|is at least|is at most) ")
_GOES_ON = re.compile(r"\s+(and|or|when|where|satisfies)\b")


@dataclass(frozen=True)
class Mutant:
    operator: str
    file: Path
    first: int  # the lines that it replaces, from 0
    last: int
    text: str

    def applied(self) -> str:
        lines = self.file.read_text(encoding="utf-8").split("\n")
        return "\n".join([*lines[: self.first], self.text, *lines[self.last + 1 :]])

    def __str__(self) -> str:
        return f"{self.file.name}:{self.first + 1} {self.operator}: {self.text.strip() or '(gone)'}"


def mutants(game: Game) -> Iterator[Mutant]:
    """Of the game's own rules that are in force."""
    terms = [name for name, each in game.signatures.items() if each.kind == "term"]
    case = re.compile(rf"  (not )?({'|'.join(terms)})\b|  otherwise |  instead of |\s+otherwise$")
    for rule in game.rules.values():
        file = Path(rule.where.file)
        if rule.kind in ("reading", "scope") or file.parent != game.path.parent:
            continue
        lines = file.read_text(encoding="utf-8").split("\n")
        for first, last, end, line in _statements(lines, rule.where.line - 1):
            if case.match(line) or re.match(r"  (applies|responses|order of) ", line):
                yield Mutant("drop a case", file, first, end, "")
            for operator, text in _edits(line):
                yield Mutant(operator, file, first, last, text)


def _statements(lines: list[str], start: int) -> Iterator[tuple[int, int, int, str]]:
    """Each line of a declaration: where it starts and ends, where its block ends, and its text."""
    stop = next((n for n in range(start + 1, len(lines)) if lines[n][:1].strip()), len(lines))
    first = start
    while first < stop:
        last = first
        while last + 1 < stop and (_GOES_ON.match(lines[last + 1]) or lines[last].endswith(",")):
            last += 1
        end = last
        while end + 1 < stop and _indent(lines[end + 1]) > _indent(lines[first]):
            end += 1
        text = " ".join([lines[first], *(line.strip() for line in lines[first + 1 : last + 1])])
        if text.strip() and '"' not in text:
            yield first, last, end, text.partition(" #")[0]
        first = last + 1


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _edits(line: str) -> Iterator[tuple[str, str]]:
    if found := re.search(r" overrides [\w.]+(, [\w.]+)*", line):
        yield "drop an override", line.replace(found[0], "")
    if " if able" in line:
        yield "drop an `if able`", line.replace(" if able", "")
    if found := re.search(r"(?<!exactly) when [^:]*", line):
        yield "widen a condition", line.replace(found[0], "")
    if re.search(r"\b(when|where|needs|if|while|as long as) ", line):
        for found in re.finditer(r" and (?:(?! and | or )[^:,])+", line):
            yield "widen a condition", line[: found.start()] + line[found.end() :]
    for found in _COMPARISON.finditer(line):
        for other in _SWAPS[found[1]]:
            yield "swap a comparison", line[: found.start(1)] + other + line[found.end(1) :]
