"""Reading a move: a call, or one of the action's wordings, and then answers to its choices."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from ...grammar.core import Entry, Role, Site
from ...grammar.errors import did_you_mean
from ...grammar.model import Parameter
from ...grammar.types import PLAYER
from .described import without_descriptions
from .names import Index
from .refs import Ref, Refs
from .table import Table
from .text import Unreadable, masked, match, split

Argument = Ref | tuple[Ref, ...]

INNER_CHOICES = (Role.PLAYER, Role.CHANCE, Role.REFEREE, Role.FORK)
SLOT = re.compile(r"\{(\w+)\}")

_ME = Parameter("me", PLAYER)
_LONGEST_WORDING = 2000  # characters; every way of cutting it up is tried


@dataclass(frozen=True, slots=True)
class Form:
    """One action that the words fit. Arguments that were left out are absent."""

    entry: Entry
    actor: int | None
    arguments: Mapping[str, Argument]


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    role: Role | None = None  # None is any but a fork
    who: int | None = None
    subject: str = ""  # of a fork, or of what a referee decides

    @property
    def option(self) -> int | None:
        """Where it gives an option by its place among those offered, from 0."""
        found = re.fullmatch(r"option ([1-9][0-9]{0,8})", self.text)
        return int(found[1]) - 1 if found else None


@dataclass(frozen=True, slots=True)
class Move:
    text: str
    forms: tuple[Form, ...]
    answers: tuple[Answer, ...]


class MoveReader:
    def __init__(self, table: Table, refs: Refs) -> None:
        self._game, self._names, self._refs = table.game, table.names, refs
        self._entries = [entry for entry in table.game.program.entries if entry.kind != "deck"]
        self._by_name = Index("action or phase", ((e.name, e.name) for e in self._entries))

    def read(self, text: str) -> Move:
        head, *rest = split(without_descriptions(text), ";") or [""]
        answers = tuple(answer for part in rest for answer in self._answers(part))
        return Move(text, self._forms(head.removesuffix(".")), answers)

    def parameters(self, entry: Entry) -> tuple[Parameter, ...]:
        signature = self._game.signatures.get(entry.name)
        return signature.parameters if signature and entry.kind == "action" else ()

    def wordings(self, entry: Entry) -> tuple[str, ...]:
        signature = self._game.signatures.get(entry.name)
        return signature.reads if signature and entry.kind == "action" else ()

    def shown(self, site: Site, text: str) -> list[Ref] | None:
        """The text as one value for each that the site shows; None if it cannot be those."""
        parts, types = split(text, " & "), site.types[said_from(site) :]
        if len(parts) != len(types):
            return None
        try:
            return [self._refs.read(*pair) for pair in zip(types, parts, strict=True)]
        except Unreadable:
            return None

    def _forms(self, text: str) -> tuple[Form, ...]:
        if not text:
            raise Unreadable("a move is missing", fix="write an action, as in `action(CARD)`")
        starts: list[tuple[int | None, str]] = [(None, text)]
        if found := match(r"([^:]+): ?(.+)", text):
            starts = [(self._names.seats.get(found[0]), found[1])]
        elif (found := match(r"(\S+) (.+)", text)) and found[0].title() in self._game.seats:
            starts.append((self._names.seats.get(found[0]), found[1]))
        forms: dict[Entry, Form] = {}
        failures: list[tuple[int, Unreadable]] = []
        for actor, rest in starts:
            for entry, written, fit in self._cuts(rest):
                try:
                    forms.setdefault(entry, self._form(entry, actor, written))
                except Unreadable as bad:
                    failures.append((fit, bad))
        if forms:
            return tuple(forms.values())
        if failures:
            raise max(failures, key=lambda failure: (failure[0], -len(failure[1].fragment)))[1]
        examples = [self._example(entry) for entry in self._entries if entry.kind == "action"]
        called = re.match(r"\w+", starts[-1][1])
        near = did_you_mean(called[0] if called else text, self._by_name.exact)
        fix = near or f"the moves are {', '.join(examples[:12])}"
        raise Unreadable(f"`{text}` is not a move of this game", text, fix)

    def _example(self, entry: Entry) -> str:
        names = ", ".join(each.name for each in self.parameters(entry))
        return f"{entry.name}({names})" if names else entry.name

    def _cuts(self, text: str) -> Iterator[tuple[Entry, list[tuple[str, str]], int]]:
        """Each way to read it as an entry with (parameter, text) pairs, and how well that fits."""
        call = match(r"(\w+)\((.*)\)", text) or match(r"(\w+)( .+)", text) or [text, ""]
        if self._by_name.find(text):
            call = [text, ""]
        for entry in self._entries:
            if self._by_name.find(call[0]) == entry.name:
                names = [each.name for each in self.parameters(entry)]
                texts = split(call[1], ",")
                whole = self.parameters(entry)[:1]
                if len(names) == 1 and whole[0].type.form == "cards" and texts:
                    texts = [call[1]]
                names += [""] * len(texts)
                yield entry, list(zip(names, texts, strict=False)), len(entry.name)
        if len(text) > _LONGEST_WORDING:
            return
        seen = masked(text).lower()
        if len(seen) != len(text):
            seen = masked(text)
        for entry in self._entries:
            for wording in self.wordings(entry):
                for variant in _variants(wording):
                    parts = SLOT.split(variant)
                    for spans in _spans(seen, [part.lower() for part in parts[::2]], 0):
                        texts = [text[start:end].strip() for start, end in spans]
                        fit = sum(map(len, parts[::2]))
                        yield entry, list(zip(parts[1::2], texts, strict=True)), fit

    def _form(self, entry: Entry, actor: int | None, written: list[tuple[str, str]]) -> Form:
        parameters = {each.name: each for each in (_ME, *self.parameters(entry))}
        arguments: dict[str, Argument] = {}
        for name, text in written:
            if name not in parameters:
                fix = f"write `{self._example(entry)}`"
                raise Unreadable(f"`{entry.name}` has no place for `{text}`", text, fix)
            kind = parameters[name].type
            if name == "me":
                if actor not in (None, seat := self._names.seats.get(text)):
                    raise Unreadable("the move names two players as taking it", text, "keep one")
                actor = seat
            elif text != "_":
                group = kind.form == "cards"
                arguments[name] = (
                    self._refs.read_group(text) if group else self._refs.read(kind, text)
                )
        return Form(entry, actor, arguments)

    def _answers(self, text: str) -> list[Answer]:
        role, who, subject = None, None, ""
        if found := match(r"suppose (?:(\w+) ?= ?)?(.+)", text):
            role, (subject, text) = Role.FORK, found
        elif found := match(r"(?:the )?(\S+) (?:picks|chooses|gives|rolls) (.+)", text):
            role = {"chance": Role.CHANCE, "referee": Role.REFEREE}.get(
                found[0].lower(), Role.PLAYER
            )
            who, text = self._names.seats.get(found[0]) if role is Role.PLAYER else None, found[1]
            if role is Role.REFEREE and (found := match(r"(\w+) ?= ?(.+)", text)):
                subject, text = found
        answers = [Answer(part, role, who, subject) for part in split(text, ",")]
        for answer in answers:
            if answer.text.startswith("["):
                self._refs.read_group(answer.text)
            elif answer.option is None and not any(self.shown(s, answer.text) for s in self._inner):
                known = [*self._names.cards.exact, *self._game.seats]
                known += [
                    value for site in self._inner for each in site.types for value in each.values
                ]
                fix = did_you_mean(answer.text, known, "name a card, player, number or option")
                raise Unreadable(f"no choice has the option `{answer.text}`", answer.text, fix)
        return answers

    @cached_property
    def _inner(self) -> list[Site]:
        """One choice for each list of types that any shows."""
        sites = (site for site in self._game.program.sites if site.role in INNER_CHOICES)
        return list({site.types[said_from(site) :]: site for site in sites}.values())


def said_from(site: Site) -> int:
    """The first of a choice's values that is written. A term's arguments are not."""
    of_term = site.role in (Role.FORK, Role.REFEREE) and site.names[-1:] == ("value",)
    return len(site.types) - 1 if of_term else 0


def _variants(wording: str) -> list[str]:
    """Also without who acts, and with the verb as a command."""
    bare = wording.removeprefix("{me} ")
    return list(dict.fromkeys([wording, bare, re.sub(r"^(\w+)s\b", r"\1", bare)]))


def _spans(text: str, literals: list[str], start: int) -> Iterator[list[tuple[int, int]]]:
    """Where the gaps between the literals could lie, so that they and the gaps make the text."""
    if not text.startswith(literals[0], start):
        return
    start += len(literals[0])
    if len(literals) == 1:
        if start == len(text):
            yield []
        return
    for end in range(start + 1, len(text) + 1):
        if end == len(text) or not text[end].isalnum():
            for rest in _spans(text, literals[1:], end):
                yield [(start, end), *rest]
