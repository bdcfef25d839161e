"""Loading a game, and the handle that the other functions take."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ...grammar.errors import Problem, RulesError
from ...grammar.files import may_read, read_text, split_lines
from ..folder import strays

if TYPE_CHECKING:
    from ...grammar.model import Game, Options


class Rules:
    """A game's rules, read and type-checked. `load` makes one."""

    __slots__ = ("_errata", "_game", "_moved", "_source", "_texts")

    def __init__(self, game: Game, errata: bool, source: Path | None) -> None:
        self._game, self._errata, self._source = game, errata, source
        self._texts: dict[str, list[str]] = {}
        self._moved: Mapping[int, tuple[int, ...]] | None = None
        if source is not None:
            self._texts[game.id] = split_lines(read_text(source))

    @property
    def id(self) -> str:
        """What its citations start with."""
        return self._game.id

    @property
    def title(self) -> str:
        return self._game.title

    @property
    def path(self) -> Path:
        return self._game.path

    def quote(self, citation: str) -> str | None:
        """The printed line for a citation such as `"duel:7"`, if that text is at hand."""
        lines, numbers = self._cited(citation)
        return " ".join(word for n in numbers for word in lines[n - 1].split()) or None

    def page(self, citation: str) -> int | None:
        """The page that a cited line is on, if the text marks its pages as `[page 3]`."""
        lines, numbers = self._cited(citation)
        above = reversed(lines[: min(numbers, default=0)])
        marks = (re.fullmatch(r"\s*\[page (\d{1,6})\]\s*", line) for line in above)
        return next((int(mark[1]) for mark in marks if mark), None)

    def _cited(self, citation: str) -> tuple[list[str], list[int]]:
        """The text's lines, and the numbers that the cited one has now."""
        name, _, number = citation.rpartition(":")
        if name not in self._texts:
            path = self._game.sources.get(name)
            at_hand = path and may_read(path) and path.is_file()
            self._texts[name] = split_lines(read_text(path)) if path and at_hand else []
        lines = self._texts[name]
        if not lines or not number.isdecimal():
            return lines, []
        now = self._moves().get(int(number)) if name == self.id else None
        return lines, [n for n in ((int(number),) if now is None else now) if 0 < n <= len(lines)]

    def _moves(self) -> Mapping[int, tuple[int, ...]]:
        """Where the cited lines are, if the text was edited and the citations not yet updated."""
        if self._moved is None:
            from ..citations.follow import moves_of

            self._moved = moves_of(self._game, self._texts[self.id])
        return self._moved

    def __repr__(self) -> str:
        return f"<Rules {self.id}>"


def load(
    game: str | os.PathLike[str],
    *,
    errata: bool = False,
    settings: Mapping[str, int | str] | None = None,
    assume: Mapping[str, str] | None = None,
    scope: str | None = None,
    source: str | os.PathLike[str] | None = None,
) -> Rules:
    """Reads a shipped game by its id, a `.rules` file or a folder. Raises `RulesError`.

    `errata` adds the game's `errata.rules`, `assume` picks a reading for each ambiguity named,
    and `source` is the printed text, which output then quotes.
    """
    return loaded(game, errata, options_of(settings, assume, scope), source)


def options_of(
    settings: Mapping[str, int | str] | None,
    assume: Mapping[str, str] | None,
    scope: str | None,
    roomy: bool = False,
) -> Options:
    from ...grammar.model import Options

    fixed, picked = sorted((settings or {}).items()), sorted((assume or {}).items())
    return Options(tuple(fixed), tuple(picked), scope, roomy=roomy)


def loaded(
    game: str | os.PathLike[str],
    errata: bool,
    options: Options,
    source: str | os.PathLike[str] | None,
) -> Rules:
    from ...grammar import rulebook

    book = rulebook.load(game if isinstance(game, str) else Path(game), errata=errata)
    return Rules(book.compile(options), errata, None if source is None else Path(source))


def game_of(rules: Rules) -> Game:
    """The compiled game. Its `rulebook` and `options` give it under other options."""
    return rules._game


def has_errata(rules: Rules) -> bool:
    """Whether it was loaded with its errata."""
    return rules._errata


def source_of(rules: Rules, *, anywhere: bool = False) -> Path | None:
    """The printed text: the one given to `load`, or else the one that the game names.

    One that it names outside its folder counts only with `anywhere`, for the user's eyes alone.
    """
    named = rules._game.sources.get(rules.id)
    hidden = not anywhere and any(file.path == named for file in strays(rules._game.rulebook))
    return rules._source or (None if hidden else named)


def for_sharing(rules: Rules) -> Rules:
    """The same game, quoting no text from outside its folder but the one given to `load`.

    Raises `RulesError` if its cards or rules come from outside, since those cannot be left out.
    """
    outside, folder = strays(rules._game.rulebook), rules.path.parent
    problems = [
        Problem(
            "outside-folder",
            f"`{file.path}` is outside the game's folder, so nothing for sharing is made from it",
            file.where,
            f"if it is meant to be shared, move it into `{folder}` and name it there",
        )
        for file in outside
        if not file.printed
    ]
    if problems:
        raise RulesError(*problems)
    shared = Rules(rules._game, rules._errata, rules._source)
    for name, path in rules._game.sources.items():
        if any(file.path == path for file in outside):
            shared._texts.setdefault(name, [])
    return shared


def reload(rules: Rules, *, errata: bool) -> Rules:
    """The same game under the same options, read again from its files."""
    options = rules._game.options
    return load(
        rules.path,
        errata=errata,
        settings=dict(options.settings),
        assume=dict(options.assume),
        scope=options.scope,
        source=rules._source,
    )
