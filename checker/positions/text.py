"""The words of the notation, with each pair of brackets kept whole, and its errors."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal, NamedTuple

from ...grammar.errors import Location, error
from .facts import quote

__all__ = ["quote"]

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_LETTER = r"[\w\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e]"
_LEXEME = re.compile(
    rf"(?P<string>{_QUOTED})"
    rf"|(?P<ordinal>[1-9][0-9]{{0,3}}(?:st|nd|rd|th)(?!{_LETTER}))"
    rf"|(?P<number>[0-9]+(?!{_LETTER}))"
    rf"|(?P<word>{_LETTER}+(?:'(?![sS]\b){_LETTER}*)*)"
    r"|(?P<sign>'[sS]\b|[<>!=]=|\.\.|\S|\n)"
)
_TYPOGRAPHY = str.maketrans("‘’“”„«»\u00a0\t\r−–×", "''" + '"' * 5 + "   --*")  # noqa: RUF001
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DEEPEST = 40


class Unreadable(Exception):
    """`located` turns this into a RulesError that points at `fragment`."""

    def __init__(self, message: str, fragment: str = "", fix: str = "", code: str = "") -> None:
        super().__init__(message)
        self.message, self.fragment, self.fix, self.code = message, fragment, fix, code


@contextmanager
def located(where: Location, code: str = "notation") -> Iterator[None]:
    try:
        yield
    except Unreadable as bad:
        start = where.text.find(bad.fragment, max(0, where.column - 1)) if bad.fragment else -1
        if start >= 0:
            where = replace(where, column=start + 1, width=len(bad.fragment))
        raise error(bad.code or code, bad.message, where, bad.fix) from None


class Lexeme(NamedTuple):
    """A bracket's `text` is its opening sign, and `inner` all that it holds."""

    kind: Literal["word", "number", "ordinal", "string", "sign", "bracket"]
    text: str
    spaced: bool = True  # from the one before
    inner: tuple[Lexeme, ...] = ()

    @property
    def closer(self) -> str:
        return _CLOSERS[self.text]


Run = tuple[Lexeme, ...]

SEPARATOR = Lexeme("sign", ";", False)


def scan(text: str) -> Run:
    """A new line is a `;`. Empty parts are dropped, and so is the stop that ends a part."""
    levels: list[tuple[Lexeme, list[Lexeme]]] = [(SEPARATOR, [])]
    end = -1
    for found in _LEXEME.finditer(clean(text)):
        lexeme = Lexeme(found.lastgroup, found[0], found.start() != end)  # type: ignore[arg-type]
        end = found.end()
        opener, run = levels[-1]
        if lexeme.text == '"':
            raise Unreadable("a quotation is not closed", text, 'add the closing `"`')
        if lexeme.text in _CLOSERS:
            if len(levels) > _DEEPEST:
                raise Unreadable("the brackets go too deep", lexeme.text, "use fewer of them")
            levels.append((lexeme, []))
        elif lexeme.text in _CLOSERS.values():
            if _CLOSERS.get(opener.text) != lexeme.text:
                fix = "check the brackets"
                raise Unreadable(f"`{lexeme.text}` closes nothing", lexeme.text, fix)
            levels.pop()
            levels[-1][1].append(opener._replace(kind="bracket", inner=tuple(run)))
        elif lexeme.text in (";", "\n") and len(levels) == 1:
            _end_part(run)
        elif lexeme.text != "\n":
            run.append(lexeme)
    opener, run = levels[-1]
    if len(levels) > 1:
        raise Unreadable("a bracket is not closed", text, f"add the closing `{opener.closer}`")
    _end_part(run)
    return tuple(run[:-1])


def _end_part(run: list[Lexeme]) -> None:
    if run and run[-1].text in (".", "?"):
        run.pop()
    if run and run[-1] != SEPARATOR:
        run.append(SEPARATOR)


def spelt(run: Iterable[Lexeme]) -> str:
    """As it was written."""
    texts = (
        " " * each.spaced
        + each.text
        + (spelt(each.inner) + each.closer if each.kind == "bracket" else "")
        for each in run
    )
    return "".join(texts).lstrip()


def parted(run: Run, separator: str) -> list[Run]:
    cuts = [at for at, each in enumerate(run) if each.text == separator]
    bounds = zip([-1, *cuts], [*cuts, len(run)], strict=True)
    return [part for start, end in bounds if (part := run[start + 1 : end])]


def clean(text: str) -> str:
    return re.sub(" +", " ", unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)).strip()


def unquote(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    return re.sub(r"\\(.)", lambda found: "\n" if found[1] == "n" else found[1], text[1:-1])


def without_comment(line: str) -> str:
    return re.sub(rf"({_QUOTED})|#.*", lambda found: found[1] or "", line)


def number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[+-]?[0-9]{1,9}", text) else None
