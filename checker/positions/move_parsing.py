"""From lark's tree of a move to a typed one: a call or a wording, and answers to its choices."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence

from ...grammar.core import Entry
from ...grammar.errors import did_you_mean
from ...grammar.types import CARD, CARDS
from .facts import NONE, Action, Argument, CardRef, Pick, WrittenMove
from .names import SLOT, Index
from .parsing import FactParser
from .text import Lexeme, Run, Unreadable, number, parted, scan, spelt, unquote

_LONGEST_WORDING = 200  # lexemes; every way of cutting it up is tried

_Slots = list[tuple[str, Run]]  # each parameter that is written, with its words


class MoveParser(FactParser):
    def on_move(self, head: Run, *picks: list[Pick]) -> WrittenMove:
        try:
            actions = self._actions(head)
        except Unreadable:
            if len(alternatives := parted(head, "or")) < 2:
                raise
            actions = tuple(action for each in alternatives for action in self._actions(each))
        return WrittenMove(actions, tuple(pick for several in picks for pick in several))

    def on_answer(self, *runs: Run) -> tuple[Run, ...]:
        return runs

    def on_pick(
        self, by: Run | Lexeme | None, subject: Run | None, *answers: tuple[Run, ...]
    ) -> list[Pick]:
        who = "suppose" if isinstance(by, Lexeme) else spelt(by or ()).removeprefix("the ")
        if who.lower() in ("", "suppose", "chance", "referee"):
            who = who.lower()
        else:
            who = self._game.seats[self._names.seats.get(who)]
        about = spelt(subject or ())
        return [
            Pick((), who, about, int(option[1]))
            if (option := re.fullmatch(r"option ([1-9][0-9]{0,8})", spelt(runs[0])))
            else Pick(tuple(map(self._picked, runs)), who, about)
            for runs in answers
        ]

    def _picked(self, run: Run) -> Argument:
        """Its type is not known until the choice comes up, so this goes by its words."""
        names, text = self._names, spelt(run)
        if run[0].text == "[":
            return self.argument(CARDS, run)
        if (amount := number(text)) is not None:
            return amount
        if unquote(text) not in names.cards.exact:
            if text.lower() in ("yes", "no", NONE):
                return NONE if text.lower() == NONE else text.lower() == "yes"
            if (label := names.labels.find(text)) is not None:
                return label
        if (place := names.find_place(text)) and not names.kind(text):
            return CardRef(place[0].name, names.holder(place[0].holder, place[1]))
        try:
            return self.argument(CARD, run)
        except Unreadable:
            return unquote(text)

    def _actions(self, run: Run) -> tuple[Action, ...]:
        """Each action that the words fit."""
        starts = [("", run)]
        if len(sides := parted(run, ":")) == 2:
            starts = [(self._seat(sides[0]), sides[1])]
        elif run[1:] and run[0].text.title() in self._game.seats:
            starts.append((self._seat(run[:1]), run[1:]))
        actions: dict[str, Action] = {}
        failures: list[tuple[int, Unreadable]] = []
        for actor, rest in starts:
            for entry, slots, fit in (*self._calls(rest), *self._wordings(rest)):
                try:
                    actions.setdefault(entry.name, self._action(entry, actor, slots))
                except Unreadable as bad:
                    failures.append((fit, bad))
        if actions:
            return tuple(actions.values())
        if failures:
            raise max(failures, key=lambda failure: (failure[0], -len(failure[1].fragment)))[1]
        entries = self._entries.exact
        examples = [self._example(each) for each in entries.values() if each.kind == "action"]
        near = did_you_mean(starts[-1][1][0].text, entries)
        fix = near or f"the moves are {', '.join(examples[:12])}"
        raise Unreadable(f"`{spelt(run)}` is not a move of this game", spelt(run), fix)

    @functools.cached_property
    def _entries(self) -> Index[Entry]:
        entries = (entry for entry in self._game.program.entries if entry.kind != "deck")
        return Index("action or phase", ((entry.name, entry) for entry in entries))

    def _seat(self, run: Run) -> str:
        return self._game.seats[self._names.seats.get(spelt(run))]

    def _example(self, entry: Entry) -> str:
        names = ", ".join(each.name for each in self._names.parameters(entry))
        return f"{entry.name}({names})" if names else entry.name

    def _calls(self, run: Run) -> Iterator[tuple[Entry, _Slots, int]]:
        """As an entry's name and arguments, with how well that fits."""
        if entry := self._entries.find(spelt(run)):
            yield entry, [], len(entry.name)
        elif entry := self._entries.find(run[0].text):
            given = run[1].inner if len(run) == 2 and run[1].text == "(" else run[1:]
            parameters = self._names.parameters(entry)
            one_group = [each.type.form for each in parameters] == ["cards"]
            runs = [given] * bool(given) if one_group else parted(given, ",")
            names = [each.name for each in parameters] + [""] * len(runs)
            yield entry, list(zip(names, runs, strict=False)), len(entry.name)

    def _wordings(self, run: Run) -> Iterator[tuple[Entry, _Slots, int]]:
        for entry in self._entries.exact.values() if len(run) <= _LONGEST_WORDING else ():
            for wording in self._names.wordings(entry):
                for literals, names in _templates(wording):
                    fit = sum(len(word) + 1 for literal in literals for word in literal)
                    for runs in _between(literals, run):
                        yield entry, list(zip(names, runs, strict=True)), fit

    def _action(self, entry: Entry, actor: str, slots: _Slots) -> Action:
        parameters = self._names.parameters(entry)
        types = {each.name: each.type for each in parameters}
        given: dict[str, Argument] = {}
        for name, run in slots:
            if name == "me":
                if actor not in ("", seat := self._seat(run)):
                    message = "the move names two players as taking it"
                    raise Unreadable(message, spelt(run), "keep one")
                actor = seat
            elif name in types:
                given[name] = self.argument(types[name], run)
            else:
                message = f"`{entry.name}` has no place for `{spelt(run)}`"
                raise Unreadable(message, spelt(run), f"write `{self._example(entry)}`")
        arguments = [given.get(each.name) for each in parameters]
        while arguments and parameters[len(arguments) - 1].name not in given:
            arguments.pop()
        return Action(entry.name, tuple(arguments), actor)


@functools.lru_cache(maxsize=1024)
def _templates(wording: str) -> list[tuple[list[list[str]], list[str]]]:
    """Its words and the blanks between them; also without who acts, and as a command."""
    bare = wording.removeprefix("{me} ")
    templates = []
    for variant in dict.fromkeys([wording, bare, re.sub(r"^(\w+)s\b", r"\1", bare)]):
        try:
            run = scan(variant)
        except Unreadable:
            continue
        literals: list[list[str]] = [[]]
        for lexeme in run:
            if lexeme.text == "{":
                literals.append([])
            else:
                literals[-1].append(spelt([lexeme]).lower())
        if len(names := SLOT.findall(variant)) == len(literals) - 1:
            templates.append((literals, names))
    return templates


def _between(literals: Sequence[list[str]], run: Run) -> Iterator[list[Run]]:
    """What could lie between the literals, so that they and it make the run."""
    first, *later = literals
    if [spelt([each]).lower() for each in run[: len(first)]] != first:
        return
    rest = run[len(first) :]
    if not later:
        yield from [[]] * (not rest)
        return
    for end in range(1, len(rest) + 1):
        for runs in _between(later, rest[end:]):
            yield [rest[:end], *runs]
