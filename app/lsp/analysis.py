"""A game as it stands in the editor, saved or not: its errors, and what each word in it names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...grammar import rulebook
from ...grammar.errors import Location, Problem, RulesError
from ...grammar.files import read_text
from ...grammar.parse_cache import parsed
from ...grammar.syntax import Node
from ...grammar.tree import Definition, Symbol

_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|\[[^\]]*\]|#(?!\d).*|([^\W\d]\w*)')
_BLANK = re.compile(r"\{ *(\w+)")


class Word(NamedTuple):
    """A name in a file. One in a ruling's notation or a template is known only by its spelling."""

    text: str
    where: Location
    declaration: Node
    blank: bool = False  # as in `reads "{c} is played"`


class Analysis:
    def __init__(self, main: Path, unsaved: Mapping[Path, str]) -> None:
        self.main, self.unsaved = main, unsaved
        try:
            self.book, self.tree, self.problems = rulebook.examine(main, unsaved)
        except RulesError as bad:  # past a limit
            self.book = rulebook.Rulebook("", "", main, [], [])
            self.tree, self.problems = None, list(bad.problems)
        self._words: dict[Path, list[Word]] = {}

    @cached_property
    def files(self) -> dict[Path, str]:
        """Its `.rules` files by their resolved paths, each with the name that locations give it."""
        named = (file.path for file in self.book.files if file.path.suffix == ".rules")
        return {path.resolve(): str(path) for path in named} or {self.main: str(self.main)}

    def compiled_problems(self) -> list[Problem]:
        """The few that show only in compiling, which takes longer."""
        try:
            self.book.compile()
        except RulesError as bad:
            return list(bad.problems)
        return []

    def text(self, path: Path) -> str:
        return self.unsaved[path] if path in self.unsaved else read_text(path)

    def declarations(self, path: Path) -> list[Node]:
        return parsed(self.text(path), self.files.get(path, str(path)), path not in self.unsaved)[0]

    def words(self, path: Path) -> list[Word]:
        if path not in self._words:
            self._words[path] = [word for each in self.declarations(path) for word in _words(each)]
        return self._words[path]

    @cached_property
    def symbols(self) -> list[Symbol]:
        return self.tree.symbols if self.tree else []

    @cached_property
    def globals(self) -> dict[str, Symbol]:
        return {each.name: each for each in reversed(self.symbols) if each.kind != "local"}

    @cached_property
    def _resolved(self) -> dict[Location, Symbol]:
        uses = self.tree.uses if self.tree else {}
        return {each.where: each for each in self.symbols} | uses

    def locals(self, declaration: Node) -> list[Symbol]:
        start = declaration.where
        lines = range(start.line, start.line + declaration.text.count("\n") + 1)
        return [
            each
            for each in self.symbols
            if each.kind == "local" and each.where.line in lines and each.where.file == start.file
        ]

    def meaning(self, word: Word) -> Symbol | None:
        if word.blank:
            return next((it for it in self.locals(word.declaration) if it.name == word.text), None)
        found = self._resolved.get(word.where)
        if found and (found.name == word.text or found.kind in ("card", "variable")):
            return found
        return self.globals.get(word.text)

    def occurrences(self, symbol: Symbol) -> Iterator[Word]:
        """`symbol` may come from another game that shares the file that declares it."""
        for path in self.files:
            for word in self.words(path):
                if word.text == symbol.name or symbol.kind == "card":
                    found = self.meaning(word)
                    if _identity(found) == _identity(symbol) if found else _may_name(word, symbol):
                        yield word


def _may_name(word: Word, symbol: Symbol) -> bool:
    """A word that names nothing here may name what this game repeals."""
    return (
        isinstance(symbol, Definition) and word.where.width == len(symbol.name) and not word.blank
    )


def _identity(symbol: Symbol) -> tuple[object, ...]:
    if isinstance(symbol, Definition):  # one that replaces it under the same name is the same
        return (symbol.name,)
    where = symbol.where
    return symbol.name, symbol.kind, Path(where.file).resolve(), where.line, where.column


def _words(declaration: Node) -> Iterator[Word]:
    def part(found: re.Match[str], of: Location, blank: bool = False) -> Word:
        where = replace(of, column=of.column + found.start(1), width=len(found[1]))
        return Word(found[1], where, declaration, blank)

    if declaration.kind == "ruling":
        for number, line in enumerate(declaration.text.split("\n")[1:], declaration.where.line + 1):
            start = Location(declaration.where.file, number, 1, text=line)
            names = [part(found, start) for found in _WORD.finditer(line) if found[1]]
            yield from names[bool(re.match(r" *(given|ask|expect|set|assume|scope)\b", line)) :]
        return
    for node in declaration.walk():
        if node.kind in ("NAME", "RULE_NAME", "notation"):
            yield from (part(found, node.where) for found in _WORD.finditer(node.text) if found[1])
        elif node.kind == "STRING":
            yield from (part(found, node.where, True) for found in _BLANK.finditer(node.text))
            yield Word(node.string, node.where, declaration)


class Project:
    """The games that the open files belong to, each analysed once as its texts now stand."""

    def __init__(self, unsaved: Mapping[Path, str]) -> None:
        self.unsaved = unsaved
        self._analyses: dict[Path, Analysis] = {}

    def _analysis(self, main: Path) -> Analysis:
        if main not in self._analyses:
            self._analyses[main] = Analysis(main, self.unsaved)
        return self._analyses[main]

    def game_of(self, path: Path) -> Analysis:
        """A part that another file includes makes sense only within that game."""
        seen = [path]
        while including := next((it for it in self._includers(seen[-1]) if it not in seen), None):
            seen.append(including)
        return self._analysis(seen[-1])

    def _includers(self, path: Path) -> Iterator[Path]:
        for other in self._beside(path, *path.parents[:2]):
            try:
                text = self.unsaved[other] if other in self.unsaved else read_text(other)
            except RulesError:
                continue
            names = re.findall(r'^\s*include +["“]([^"”\n\0]*)', text, re.MULTILINE)
            if any((other.parent / name).resolve() == path for name in names):
                yield other

    def games_using(self, path: Path) -> list[Analysis]:
        """Its own game first, then the errata and expansions that stand beside that."""
        own = self.game_of(path)
        others = (self.game_of(other) for other in self._beside(own.main, own.main.parent))
        shared = (
            each for each in others if own.files.keys() & each.files.keys() & {own.main, each.main}
        )
        return list(dict.fromkeys([own, *shared]))

    def _beside(self, path: Path, *folders: Path) -> list[Path]:
        saved = {each.resolve() for folder in folders for each in folder.glob("*.rules")}
        found = saved | {each for each in self.unsaved if each.parent in folders}
        return sorted(found - {path}, key=lambda each: (each.name != rulebook.MAIN_FILE, each))
