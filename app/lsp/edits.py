"""Renames and quick fixes. Each is tried on a copy of the game before it is offered."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...grammar.errors import Location, Problem, error
from ...grammar.habits import habit_in
from ...grammar.rulebook import is_shipped
from ...grammar.tree import Symbol
from .analysis import Analysis


class Edit(NamedTuple):
    where: Location
    text: str


def span(where: Location, line: str) -> tuple[int, int]:
    """Its offsets in the line as typed. The parser's columns count a tab as spaces."""

    def indent(text: str) -> int:
        return len(text) - len(text.lstrip())

    if not where.column:
        return indent(line), len(line)
    shift = indent(line) - indent(where.text) if where.text else 0
    start = min(max(where.column - 1 + shift, 0), len(line))
    return start, min(start + where.width, len(line))


def _after(game: Analysis, edits: Iterable[Edit]) -> Analysis:
    texts = dict(game.unsaved)
    for where, new in sorted(edits, key=lambda edit: -edit.where.column):
        if (path := Path(where.file).resolve()) in game.files:
            lines = (texts[path] if path in texts else game.text(path)).split("\n")
            start, end = span(where, line := lines[where.line - 1])
            lines[where.line - 1] = line[:start] + new + line[end:]
            texts[path] = "\n".join(lines)
    return Analysis(game.main, texts)


def rename(games: list[Analysis], symbol: Symbol, name: str) -> list[Edit]:
    """Raises `RulesError` with the reason if the game would not mean the same."""
    declared = Path(symbol.where.file)
    if (
        not symbol.where.file
        or declared.name == "prelude.rules"
        or (is_shipped(declared) and declared.resolve().parent != games[0].main.parent)
    ):
        raise error("rename", f"`{symbol.name}` is built in, or part of the shipped rules")
    if symbol.kind == "card":
        raise error("rename", "a card is also named in sheets and wordings; rename it by hand")
    if not re.fullmatch(r"[^\W\d]\w*", name):
        raise error("rename", "a name is made of letters, digits and `_`")
    words = [(game, word) for game in games for word in game.occurrences(symbol)]
    for game, word in words:
        if name in game.globals or any(it.name == name for it in game.locals(word.declaration)):
            raise error("rename", f"`{name}` is already in use")
    by_place = {(Path(w.where.file).resolve(), w.where.line, w.where.column): w for _, w in words}
    edits = [Edit(word.where, name) for word in by_place.values()]
    for game in games:
        if len(broken := _after(game, edits).problems) > len(game.problems):
            new = next((each for each in broken if each not in game.problems), broken[0])
            raise error("rename", f"that would break the game: {new.message}")
    return edits


def quick_fixes(game: Analysis, problem: Problem, at: Location) -> Iterator[tuple[str, Edit]]:
    """The pieces of code that its fix proposes, each put where it makes the error go away.

    `at` is where it is shown: for an error in a sheet, the line that names the sheet.
    """
    lines = game.text(Path(at.file).resolve()).split("\n")
    declared = re.findall(r"^declare it: (phrase .*)", problem.fix)
    for code in declared or re.findall(r"`([^`…]+)`", problem.fix)[:3]:
        for edit in _places(game, problem, at, lines, code):
            if _is_mended(problem, game, _after(game, [edit])):
                yield f"Write `{code}`", edit
                break


def _places(
    game: Analysis, problem: Problem, at: Location, lines: list[str], code: str
) -> Iterator[Edit]:
    def end_of(number: int) -> Location:
        return Location(at.file, number, len(lines[number - 1]) + 1, 0)

    if problem.code == "phrase" and code.startswith("phrase "):
        yield Edit(end_of(len(lines)), f"\n{code} todo\n")
    elif at != problem.where:
        nodes = game.declarations(Path(at.file).resolve())
        for sheet in (node for node in nodes if node.where.line == at.line):
            last = at.line + sheet.text.count("\n")
            indent = lines[last - 1].removesuffix(lines[last - 1].lstrip()) or "  "
            opening = "" if sheet.each("columns") else " with"
            yield Edit(end_of(last), f"{opening}\n{indent}{code}")
    elif re.match(r"add `|end it with|.*mark this one", problem.fix):
        yield Edit(end_of(at.line), " " * code[0].isalpha() + code)
    elif at.column:
        yield from _places_in_line(problem, at, lines[at.line - 1], code)


def _places_in_line(problem: Problem, at: Location, line: str, code: str) -> Iterator[Edit]:
    start, end = span(at, line)
    written, (habit, _) = line[start:end], habit_in(line)

    def over(words: str, after: int = 0) -> Edit:
        return Edit(Location(at.file, at.line, line.index(words, after) + 1, len(words)), code)

    if problem.fix.startswith("did you mean"):
        slip = re.search(r"`(\w+)`", problem.message)
        if written[:1] == '"':
            yield Edit(at, f'"{code}"')
        else:  # its place may be the whole of a call
            yield over(slip[1] if slip and slip[1] in written else written, start)
        if problem.code == "syntax":  # a misspelt keyword shows only at the next word
            yield over(line.split()[0])
    elif problem.fix == f"expected `{code}`":
        yield Edit(replace(at, width=0), f"{code} ")
    elif problem.code == "syntax":
        if habit and habit in line and (problem.fix == f"write `{code}`" or code.startswith(habit)):
            yield over(habit)
    elif written in code:
        yield Edit(at, code)


def _is_mended(problem: Problem, before: Analysis, after: Analysis) -> bool:
    """What could not be read before may now show errors of other kinds, which is no harm."""
    was, now = (Counter(each.code for each in game.problems) for game in (before, after))
    in_sheet = Path(problem.where.file).resolve() not in before.files
    unread = problem.code == "syntax" or in_sheet or before.tree is None
    unveils = unread and now["syntax"] <= was["syntax"]
    return now[problem.code] < was[problem.code] and (unveils or now < was)
