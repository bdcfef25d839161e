"""Cutting up text, with brackets and quotes kept whole."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...grammar.errors import Location, error

QUOTED = r'"(?:[^"\\]|\\.)*"'

_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u201e\u00a0\t", '\'\'"""  ')
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_HIDDEN = "\0"
_DEEPEST = 12


class Unreadable(Exception):
    """`located` turns this into a RulesError that points at `fragment`."""

    def __init__(self, message: str, fragment: str = "", fix: str = "") -> None:
        super().__init__(message)
        self.message, self.fragment, self.fix = message, fragment, fix


@contextmanager
def located(where: Location) -> Iterator[None]:
    try:
        yield
    except Unreadable as bad:
        start = where.text.find(bad.fragment, max(0, where.column - 1)) if bad.fragment else -1
        if start >= 0:
            where = replace(where, column=start + 1, width=len(bad.fragment))
        raise error("notation", bad.message, where, bad.fix) from None


def clean(text: str) -> str:
    return re.sub(" +", " ", text.translate(_TYPOGRAPHY)).strip()


def masked(text: str) -> str:
    """The text with all that is inside brackets or quotes blanked out, at the same length."""
    shown: list[str] = []
    closers: list[str] = []
    for token in re.findall(rf"{QUOTED}|.", text, re.DOTALL):
        if token == '"':
            raise Unreadable("a quotation is not closed", text, 'add the closing `"`')
        if token in _CLOSERS.values() and (not closers or closers.pop() != token):
            raise Unreadable(f"`{token}` closes nothing", token, "check the brackets")
        if closers:
            shown.append(_HIDDEN * len(token))
        else:
            shown.append(token if len(token) == 1 else f'"{_HIDDEN * (len(token) - 2)}"')
        if token in _CLOSERS:
            closers.append(_CLOSERS[token])
            if len(closers) > _DEEPEST:
                raise Unreadable("the brackets go too deep", token, "use fewer of them")
    if closers:
        raise Unreadable("a bracket is not closed", text, f"add the closing `{closers[-1]}`")
    return "".join(shown)


def split(text: str, separator: str) -> list[str]:
    """The parts that are not blank. `separator` is a pattern."""
    cuts = [found.span() for found in re.finditer(separator, masked(text))]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    parts = (" ".join(text[start:end].split()) for start, end in zip(starts, ends, strict=True))
    return [part for part in parts if part]


def match(pattern: str, text: str) -> list[str] | None:
    """The groups of a whole match, in any letter case, that sees into no bracket or quote."""
    found = re.fullmatch(pattern, masked(text), re.IGNORECASE)
    if found is None:
        return None
    return [text[slice(*found.span(n + 1))].strip() for n in range(found.re.groups)]


def quote(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", "\\n") + '"'


def unquote(text: str) -> str:
    if not re.fullmatch(QUOTED, text):
        return text
    return re.sub(r"\\(.)", lambda found: "\n" if found[1] == "n" else found[1], text[1:-1])


def without_comment(line: str) -> str:
    return re.sub(rf"({QUOTED})|#.*", lambda found: found[1] or "", line)


def number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[+-]?[0-9]{1,9}", text) else None
