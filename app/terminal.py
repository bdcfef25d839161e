"""Text for people: styled on a terminal, plain anywhere else, and never read as markup."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TextIO

from ..grammar.errors import Problem
from .api.load import Rules, game_of
from .text import cite_list

if TYPE_CHECKING:
    from rich.console import Console

# Plain text, or text with one of the styles below.
Piece = str | tuple[str, str]

STYLES = {
    "title": "bold",
    "name": "bold cyan",
    "cite": "magenta",
    "quote": "italic",
    "faint": "dim",
    "good": "bold green",
    "warn": "bold yellow",
    "bad": "bold red",
}
WIDTH = 100

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Terminal:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.styled = stream.isatty() and not os.environ.get("NO_COLOR")

    @cached_property
    def console(self) -> Console:
        """For tables and other rich objects."""
        from rich.console import Console
        from rich.theme import Theme

        return Console(
            file=self._stream,
            theme=Theme(STYLES),
            color_system="auto" if self.styled else None,
            force_terminal=self._stream.isatty(),
            width=None if self._stream.isatty() else WIDTH,
            markup=False,
            highlight=False,
            emoji=False,
        )

    def line(self, *pieces: Piece, indent: int = 0, hang: int = 0) -> None:
        """One line. A terminal folds it, with `hang` more indent; a pipe gets it whole."""
        pairs = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
        pairs = [(_CONTROL.sub("\ufffd", text), style) for text, style in pairs]
        if not self._stream.isatty():
            for part in "".join(text for text, _ in pairs).split("\n"):
                print((" " * indent + part).rstrip(), file=self._stream)
            return
        from rich.text import Text

        room = max(20, min(self.console.width, WIDTH + 20) - indent - hang)
        for whole in Text.assemble(*pairs).split(allow_blank=True):
            for number, folded in enumerate(whole.wrap(self.console, room)):
                folded.rstrip()
                margin = " " * (indent + hang * bool(number))
                self.console.print(Text(margin) + folded, soft_wrap=True)

    def rule(self, rules: Rules, name: str, *, indent: int = 2, note: str = "") -> None:
        """A rule's name, citation and sentence, then the printed lines where they are at hand."""
        rule = game_of(rules).rules.get(name)
        if rule is None:
            self.line((name, "name"), (f" {note}", "faint"), indent=indent)
            return
        marks = ["implied"] * rule.implied + ["todo"] * rule.todo + [note] * bool(note)
        cited = f" [{cite_list(rule.cites)}]" if rule.cites else ""
        marked = f" ({', '.join(marks)})" if marks else ""
        said = f": {rule.text}" if rule.text else ""
        self.line((name, "name"), (cited, "cite"), (marked, "faint"), said, indent=indent, hang=2)
        self.quotes(rules, rule.cites, indent=indent + 2)

    def quotes(self, rules: Rules, cites: Iterable[str], *, indent: int = 4, most: int = 3) -> None:
        quoted = [(cite, text) for cite in cites if (text := quotation(rules, cite))]
        for cite, text in quoted[:most]:
            number = cite.rpartition(":")[2]
            self.line((f"{number}> ", "faint"), (text, "quote"), indent=indent, hang=2)

    def play(self, moves: Sequence[tuple[str, Sequence[str]]], *, indent: int = 2) -> None:
        """Numbered moves, each with what it changes, as `describe_play` gives them."""
        width = len(str(len(moves)))
        for number, (move, changes) in enumerate(moves, 1):
            self.line((f"{number:>{width}}. ", "faint"), move, indent=indent, hang=width + 2)
            if changes:
                self.line(("; ".join(changes), "faint"), indent=indent + width + 4)

    def problems(self, problems: Iterable[Problem]) -> None:
        for number, problem in enumerate(problems):
            first, *rest = str(problem).split("\n")
            place, label, message = first.partition(f"error[{problem.code}]")
            if number:
                self.line()
            self.line((place, "title"), (label, "bad"), message, hang=2)
            folding = False  # not before the fix, so that the caret stays under its place
            for line in rest:
                folding |= self._stream.isatty() and line.startswith("  fix: ")
                if folding:
                    self.line(line.lstrip(), indent=len(line) - len(line.lstrip()), hang=2)
                else:
                    print(_CONTROL.sub("\ufffd", line), file=self._stream)


def quotation(rules: Rules, cite: str) -> str | None:
    """The printed line, with its page where the text has pages."""
    text = rules.quote(cite)
    return f"{text} (page {page})" if text and (page := rules.page(cite)) else text
