"""Deck lists as people type and save them: `4 Imp`, `4x Imp`, `Imp x4`, `Imp,4`, with headings."""

from __future__ import annotations

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...grammar.cells import is_failed_formula, whole_number
from ...grammar.errors import Location, Problem, RulesError, did_you_mean
from ...grammar.files import read_text, split_lines
from ...grammar.model import Game
from ...grammar.sheets.grid import Table
from ...grammar.sheets.tables import read_tables
from ..positions.names import folded

MAX_COPIES = 9_999

_NAME_HEADERS = {"name", "card", "cards", "card name", "title"}
_COUNT_HEADERS = {"count", "copies", "qty", "quantity", "number", "amount", "no", "n", "x", "num"}
_HEADING_WORDS = {"deck", "decklist", "main", "maindeck", "mainboard", "list", "total", "other"}
_SET_ASIDE = {"sideboard", "side", "side deck", "maybeboard", "maybe", "considering"}
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*")
_BULLET = re.compile(r"\s*(?:[-*+\u2022\u2013](?!\d)|\d+[.)](?=\s))\s*")
_TITLE = re.compile(r"\s*(?:name|title|deck name|author|by|format)\s*:", re.IGNORECASE)
_NOT_A_COUNT = re.compile(r"(?<![\w-])[-\u2212]\d|\d[.,/]\d+(?!\S*[^\W\d])")
_MOST_WORDS = 4_000


@dataclass(slots=True)
class DeckList:
    copies: Counter[int] = field(default_factory=Counter)  # by kind
    notes: list[str] = field(default_factory=list)


def read_deck_text(game: Game, text: str, file: str = "") -> DeckList:
    numbered = enumerate(split_lines(text), 1)
    return _Reader(game).read(Location(file, n if file else 0, text=line) for n, line in numbered)


def read_deck_file(game: Game, path: Path) -> DeckList:
    if path.suffix.lower() not in (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"):
        return read_deck_text(game, read_text(path), str(path))
    names = {folded(card.name) for card in game.cards}

    def fit(table: Table) -> int:
        return sum(folded(cell) in names for row in table.rows for cell in row.cells)

    return _Reader(game).read(_table_lines(max(read_tables(path, fit), key=fit), str(path)))


def _table_lines(table: Table, file: str) -> Iterator[Location]:
    """Below a header row, only the columns of names and counts are read."""
    wanted: list[int] = []
    for row in table.rows:
        headers = [folded(cell) or "n" * (cell == "#") for cell in row.cells]
        name = next((at for at, each in enumerate(headers) if each in _NAME_HEADERS), None)
        if not wanted and name is not None:
            wanted = [at for at, each in enumerate(headers) if each in _COUNT_HEADERS][:1]
            unread = len([each for each in headers if each]) > 1 and not wanted
            wanted = list(range(len(headers))) if unread else [*wanted, name]
            continue
        cells = [row.cells[at] for at in wanted if at < len(row.cells)] if wanted else row.cells
        yield Location(file, row.number, text=" ".join(str(whole_number(c) or c) for c in cells))


def _words(text: str) -> list[str]:
    """`4x` and `x4` are the number alone."""
    spaced = folded(text.replace("\u00d7", " x "))
    return re.sub(r"\b(\d+) ?x\b|\bx ?(\d+)\b", lambda m: m[1] or m[2], spaced).split()


class _Reader:
    def __init__(self, game: Game) -> None:
        self._game = game
        exact = {tuple(_words(card.name)): card.kind for card in game.cards}
        plurals = {
            (*name[:-1], name[-1] + ending): kind
            for name, kind in exact.items()
            if name
            for ending in ("s", "es")
        }
        self._kinds = plurals | exact
        self._longest = max(map(len, self._kinds), default=0)
        groups = [*game.columns, *(value for enum in game.enums.values() for value in enum.values)]
        single = {word for name in (*groups, *_NAME_HEADERS) for word in _words(name)}
        self._heading_words = {w + ending for w in single for ending in ("", "s", "es")}
        self._heading_words |= _HEADING_WORDS | _COUNT_HEADERS | {"and"}

    def read(self, lines: Iterable[Location]) -> DeckList:
        deck, problems = DeckList(), list[Problem]()
        first, aside, promised = True, False, None
        for where in lines:
            # A spreadsheet's error starts as a comment does, and so may a row of hashes.
            failed = (w for w in where.text.split() if is_failed_formula(w) and w.strip("#"))
            if (cell := next(failed, None)) is not None:
                fix = "mend the formula in the sheet, or type its value"
                problems.append(Problem("deck", f"`{cell}` is a failed formula", where, fix))
                continue
            line = _COMMENT.sub("", where.text)
            line = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
            words = _words(line)
            if not words or _TITLE.match(line):
                continue
            cards = self._cards(line)
            if cards is not None:
                promised = None
                for kind, copies in () if aside else cards:
                    deck.copies[kind] += copies
            elif " ".join(word for word in words if not word.isdecimal()) in _SET_ASIDE:
                aside = True
                deck.notes.append(f"The cards under `{line.strip()}` are not counted.")
            elif self._is_heading(words):
                problems += [promised] if promised else []
                aside = aside and not {"deck", "main", "maindeck", "mainboard"} & set(words)
                # `5 heroes` heads a list of them; alone, it names no card.
                counts = words[0].isdecimal() and not {"cards", "total"} & set(words)
                promised = self._problem(line, where) if counts else None
            elif first and where.file and self._is_title(line):
                deck.notes.append(f"The first line, `{line.strip()}`, is taken for a title.")
            else:
                problems.append(self._problem(line, where))
            first = False
        problems += [promised] if promised else []
        if not problems and not deck.copies.total():
            problems.append(Problem("deck", "the list has no cards", fix="write `4 Card Name`"))
        if problems:
            raise RulesError(*problems[:20])
        return deck

    def _cards(self, line: str) -> list[tuple[int, int]] | None:
        """Counts stand all before their names, or all after."""
        label, colon, rest = line.partition(":")
        texts = [line, rest] if colon and self._is_heading(_words(label)) else [line]
        for words in map(_words, texts):
            if 0 < len(words) <= _MOST_WORDS and not _NOT_A_COUNT.search(line):
                found = self._items(words, before=True) or self._items(words, before=False)
                if found:
                    return found
        return None

    def _items(self, words: list[str], before: bool) -> list[tuple[int, int]] | None:
        def count(at: int) -> int | None:
            usable = at < len(words) and words[at].isdecimal() and len(words[at]) < 9
            return int(words[at]) if usable and int(words[at]) <= MAX_COPIES else None

        # From the end backwards, since a name may start another name, or hold a number.
        rest: dict[int, list[tuple[int, int]]] = {len(words): []}
        for at in reversed(range(len(words))):
            for start in (at + 1, at) if before and count(at) is not None else (at,):
                for end in range(min(len(words), start + self._longest), start, -1):
                    if kind := self._kinds.get(tuple(words[start:end])):
                        after = None if before else count(end)
                        if after is not None and end + 1 in rest:
                            rest.setdefault(at, [(kind, after), *rest[end + 1]])
                        if end in rest:
                            copies = int(words[at]) if start > at else 1
                            rest.setdefault(at, [(kind, copies), *rest[end]])
        return rest.get(0)

    def _is_heading(self, words: list[str]) -> bool:
        named = [word for word in words if not word.isdecimal()]
        return bool(named) and all(word in self._heading_words for word in named)

    def _is_title(self, line: str) -> bool:
        names = [folded(card.name) for card in self._game.cards]
        counted = any(word.isdecimal() for word in _words(line))
        return not counted and not difflib.get_close_matches(folded(line), names, 1, 0.8)

    def _problem(self, line: str, where: Location) -> Problem:
        parts = [part for part in re.split("[,;]", line) if _words(part) and not self._cards(part)]
        part = (parts[0] if parts else line).strip()
        place = Location(where.file, where.line, where.text.find(part) + 1, len(part), where.text)
        name = " ".join(word for word in _words(part) if not word.isdecimal())
        if not name or tuple(name.split()) in self._kinds:
            fix = f"give each card one whole number up to {MAX_COPIES:,}, as in `4 Card Name`"
            return Problem("deck", f"`{part}` is not a card with its count", place, fix)
        fix = did_you_mean(
            name, [card.name for card in self._game.cards], "a comment starts with #"
        )
        return Problem("name", f"`{part}` names no card of {self._game.title}", place, fix)
