"""The formal syntax of questions and rulings. This only splits the text; names are read later."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Literal

from ...grammar.errors import NOWHERE, Location, did_you_mean, error
from ...grammar.model import Line
from . import question as q
from .text import find_outside, split_outside

MAX_LENGTH = 20_000

_WORDS = ("set", "assume", "given", "after", "ask")
_CLAUSE = re.compile(rf"({'|'.join(_WORDS)})\s+(.*)", re.DOTALL)
_THIS_TURN = re.compile(r"\s+this turn$")


def read_question(text: str, where: Location = NOWHERE) -> q.Question:
    """`given ...; after ...; ask ...` on one line or several, or just what is asked."""
    if len(text) > MAX_LENGTH:
        raise error("limit", f"a question is at most {MAX_LENGTH:,} characters long", where)
    lines: list[Line] = []
    for part in split_outside(text, ";\n"):
        if clause := _CLAUSE.fullmatch(part):
            lines.append(Line(clause[1], clause[2], where))
        elif lines:
            lines[-1] = Line(lines[-1].word, f"{lines[-1].text}; {part}", where)
        else:
            lines.append(Line("ask", part, where))
    return question_of(lines, where)


def question_of(lines: Iterable[Line], where: Location) -> q.Question:
    parts: dict[str, list[Line]] = {word: [] for word in _WORDS}
    for line in lines:
        if line.word not in parts:
            fix = did_you_mean(line.word, [*_WORDS, "expect"], f"use {', '.join(_WORDS)} or expect")
            raise error("syntax", f"no line starts with `{line.word}`", line.where, fix)
        if not line.text.strip():
            raise error("syntax", f"nothing follows `{line.word}`", line.where)
        parts[line.word].append(line)
    if not parts["ask"]:
        raise error("syntax", "nothing is asked", where, "end with `ask` and the question")
    first, *others = parts["ask"]
    if others:
        raise error("syntax", "this asks a second question", others[0].where, "ask one at a time")
    return q.Question(
        read_asked(first.text, first.where),
        given=tuple(line.text for line in parts["given"]),
        after=tuple(line.text for line in parts["after"]),
        settings=tuple((name, _literal(value)) for name, value in map(_pair, parts["set"])),
        assume=tuple(map(_pair, parts["assume"])),
        where=where,
    )


def read_asked(text: str, where: Location = NOWHERE) -> q.Asked:
    text = " ".join(text.split()).removesuffix("?").rstrip()
    words = r"what happens$|(?:why not|can|count moves|possibly|most|least|ever|chance|explain)\s"
    lead = re.match(rf"{words}|(?:count )?moves$|moves\s(?![-+*/=<>!]|is\b)|legal deck\s", text)
    if not lead:
        if not text:
            raise error("syntax", "nothing is asked", where)
        return q.Value(text)
    rest = text[lead.end() :].strip()
    match lead[0].strip():
        case "what happens":
            return q.WhatHappens()
        case "can" | "why not" as word:
            return q.Can(rest, word == "why not")
        case "moves" | "count moves" as word:
            return q.Moves(rest, word == "count moves")
        case "possibly":
            return q.Possibly(_THIS_TURN.sub("", rest), bool(_THIS_TURN.search(rest)))
        case "most":
            return _extreme("most", rest, where)
        case "least":
            return _extreme("least", rest, where)
        case "ever":
            return q.Ever(rest)
        case "chance":
            return q.Chance(rest)
        case "explain":
            return q.Explain(rest)
    return q.LegalDeck(rest)


def _extreme(direction: Literal["most", "least"], text: str, where: Location) -> q.Asked:
    if found := find_outside(text, r" such that "):
        inner = read_asked(text[found.end() :], where)
        if not isinstance(inner, q.Value | q.Can | q.Possibly):
            fix = "follow `such that` with a condition, `can` or `possibly`"
            raise error("syntax", f"`{inner}` is not a question with a yes or no", where, fix)
        return q.Needed(direction, text[: found.start()], inner)
    if found := find_outside(text, r" for any (legal deck|\w+)(?: where |$)"):
        expression, condition = text[: found.start()], text[found.end() :]
        if found[1] == "legal deck":
            return q.Extreme(direction, expression, "deck", where=condition)
        return q.Extreme(direction, expression, "any", found[1], condition)
    if found := find_outside(text, r" by "):
        return q.Extreme(direction, text[: found.start()], "move", text[found.end() :])
    if _THIS_TURN.search(text):
        return q.Extreme(direction, _THIS_TURN.sub("", text), "turn")
    return q.Extreme(direction, text)


def _pair(line: Line) -> tuple[str, str]:
    found = re.fullmatch(r"\s*(\w+)\s*=\s*([\w+-]+)\s*", line.text)
    if not found:
        form = "NAME = VALUE" if line.word == "set" else "AMBIGUITY = READING"
        fix = f"write `{line.word} {form}`"
        raise error("syntax", f"`{line.word} {line.text}` is incomplete", line.where, fix)
    return found[1], found[2]


def _literal(value: str) -> int | str:
    return int(value) if re.fullmatch(r"[+-]?[0-9]{1,18}", value) else value


def looks_formal(text: str) -> bool:
    """Whether it has marks that English does not, so that a formal error is the one to report."""
    marks = r"\w\(|\w\.\w|[=<>{\[_]|;\s*(ask|after|given) | for any | such that "
    leads = r"^\s*((given|ask|legal deck|explain|count moves|possibly) |what happens$)"
    return bool(re.search(f"{marks}|{leads}", text))
