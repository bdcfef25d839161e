"""Feeds lexemes to a lark parser, telling keywords from a game's names by where they stand."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .names import Names
from .text import Lexeme, Run, Unreadable, spelt

if TYPE_CHECKING:
    from lark import Tree

NOTATION = Path(__file__).with_name("notation.lark")

_NEVER_NAMES = ("not", "if")
_JOINING = frozenset(
    ["is", "has", "have", "holds", "and", "or", "in", "then", "else", "where", "for", "mod", "by"]
)
_DESCRIPTIONS = {"WORD": "a name", "NUMBER": "a number", "ANY": "more", "$END": "the end"}
_DEEPEST = 150  # levels of a tree


class Syntax:
    def __init__(self, files: tuple[Path, ...], starts: tuple[str, ...]) -> None:
        from lark import Lark
        from platformdirs import user_cache_path

        folder = user_cache_path("rulelawyer")
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        self._lark = Lark(
            "\n".join(file.read_text(encoding="utf-8") for file in files),
            parser="lalr",
            lexer="basic",
            start=list(starts),
            cache=str(folder / f"{files[-1].stem}.parser"),
        )
        self._spellings = {each.name: each.pattern.value for each in self._lark.terminals}
        self._keywords: dict[str, list[tuple[list[str], str]]] = {}  # by first word, longest first
        for name, text in sorted(self._spellings.items(), key=lambda each: -len(each[1])):
            words = text.split()
            self._keywords.setdefault(words[0], []).append((words, name))

    def parse(self, run: Run, start: str, names: Names) -> Tree[Any]:
        """Each token's `value` is its lexeme."""
        from lark import Token

        parser: Any = self._lark.parse_interactive("", start)
        for terminal, lexeme in self._tokens(run, _Expected(parser), names):
            token = Token(terminal, lexeme.text)
            token.value = lexeme
            parser.feed_token(token)
        if "$END" not in (expected := _Expected(parser)):
            raise self._unexpected(
                f"`{spelt(run[_clause_start(run, len(run)) :])}` is incomplete", "", expected
            )
        tree: Tree[Any] = parser.feed_eof()
        _refuse_depth(tree)
        return tree

    def _tokens(self, run: Run, expected: _Expected, names: Names) -> Iterator[tuple[str, Lexeme]]:
        at, after_operand = 0, False
        while at < len(run):
            lexeme, rest = run[at], run[at : at + names.longest]
            terminal, length = self._terminal(rest, expected, names, after_operand)
            if terminal not in expected:
                problem = (
                    "is incomplete"
                    if lexeme.text == ";"
                    else f"cannot go on with `{spelt([lexeme])}`"
                )
                clause = spelt(run[_clause_start(run, at) : at]) or spelt(run)
                message = f"`{clause}` {problem}"
                raise self._unexpected(message, lexeme.text, expected)
            if length > 1:
                lexeme = Lexeme("word", spelt(rest[:length]), lexeme.spaced)
            yield terminal, lexeme
            if terminal == "LPAR":
                yield from self._tokens(lexeme.inner, expected, names)
                if "RPAR" not in expected:
                    raise self._unexpected(f"`{spelt([lexeme])}` is incomplete", "", expected)
                yield "RPAR", lexeme
            at += length
            after_operand = terminal == "LPAR" or terminal not in self._spellings

    def _terminal(
        self, rest: Run, expected: _Expected, names: Names, after_operand: bool
    ) -> tuple[str, int]:
        """What the first lexemes are, and how many of them."""
        first = rest[0]
        if first.text == "(" and "BRACKET" in expected:
            return "BRACKET", 1
        if "WORD" in expected and (length := names.card_length(rest)):
            return "WORD", length
        could_be_a_name = first.kind == "word" and ("WORD" in expected or "ANY" in expected)
        for words, terminal in self._keywords.get(first.text.lower(), ()):
            if [each.text.lower() for each in rest[: len(words)]] != words:
                continue
            sure = after_operand or len(words) > 1 or not could_be_a_name
            if terminal in expected and (sure or _leads_an_operand(rest)):
                return terminal, len(words)
        if "ANY" in expected and first.text != ";":
            return "ANY", 1
        if "EVENT" in expected and first.text in names.events:
            return "EVENT", 1
        return first.kind.upper(), 1

    def _unexpected(self, message: str, fragment: str, expected: _Expected) -> Unreadable:
        wanted = [said for name, said in _DESCRIPTIONS.items() if name in expected]
        wanted += [f"`{text}`" for name, text in self._spellings.items() if name in expected]
        return Unreadable(message, fragment, f"what may follow is {', '.join(wanted[:8])}")


@functools.cache
def syntax(*files: Path, starts: tuple[str, ...] = ()) -> Syntax:
    """The notation, with the rules of any further grammars."""
    return Syntax((NOTATION, *files), ("facts", "move", "cards", "reference", *starts))


class _Expected:
    """The terminals that the parser can take next. Its table alone lists too many."""

    def __init__(self, parser: Any) -> None:
        self._state = parser.parser_state

    def __contains__(self, terminal: str) -> bool:
        rows, stack = self._state.parse_conf.states, list(self._state.state_stack)
        while terminal in rows[stack[-1]]:
            _, rule = rows[stack[-1]][terminal]
            if isinstance(rule, int):  # a shift
                return True
            del stack[len(stack) - len(rule.expansion) :]
            stack.append(rows[stack[-1]][rule.origin.name][1])
            if terminal == "$END" and stack[-1] == self._state.parse_conf.end_state:
                return True
        return False


def _leads_an_operand(rest: Run) -> bool:
    """So `count c in hand` and `count - 1` are both read as meant."""
    if rest[0].text in _NEVER_NAMES or len(rest) == 1:
        return rest[0].text in _NEVER_NAMES
    following = rest[1]
    if following.text in ("-", "+"):
        return following.spaced and len(rest) > 2 and not rest[2].spaced
    return following.spaced and following.kind != "sign" and following.text not in _JOINING


def _clause_start(run: Run, at: int) -> int:
    return max((n + 1 for n in range(at) if run[n].text == ";"), default=0)


def _refuse_depth(tree: Any) -> None:
    level = [tree]
    for _ in range(_DEEPEST):
        level = [child for node in level for child in getattr(node, "children", ())]
        if not level:
            return
    raise Unreadable(f"this is nested more than {_DEEPEST} deep", "", "ask in parts", "limit")
