"""Writing a move, so that it reads back as that very path, or as paths that end the same."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import cast

from ...grammar.core import Position, Role, Site
from ..engine.interpreter import Choice, Chooser, Interpreter, Step
from .matching import Matcher
from .moves import Move, said_from
from .names import SLOT
from .refs import Refs, Value
from .table import Table
from .text import Unreadable

_SIDES = 6


@dataclass(slots=True)
class _Said:
    """One choice, or a whole run of a group's."""

    site: Site
    who: int
    forced: bool
    text: str = ""
    cards: list[Value] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    cells: Sequence[int] = ()


class MoveWriter:
    def __init__(
        self,
        table: Table,
        refs: Refs,
        read: Callable[[str], Move],
        matcher: Matcher,
        run: Interpreter,
    ) -> None:
        self._table, self._refs, self._read = table, refs, read
        self._matcher, self._interpreter = matcher, run
        self._seats = table.game.seats

    def move(self, position: Position, step: Step) -> str:
        """The most natural wording that can mean nothing else."""
        said = self._said(position, step)
        inner = [each for each in said if each.site.role is not Role.ARGUMENT]
        free = [each for each in inner if not each.forced]
        unforked = [each for each in free if each.site.role is not Role.FORK]
        attempts = [unforked] * (unforked != free) + [free, inner]
        text = ""
        for head in self._heads(position, step, said):
            for answers in attempts:
                text = "; ".join([head, *self._answers(answers)])
                if self._means(position, text, step):
                    return text
        return text

    def action(self, position: Position, step: Step) -> str:
        return next(self._heads(position, step, self._said(position, step)))

    def label(self, choice: Choice, option: int, me: str) -> str:
        first, parts = said_from(choice.site), []
        start = sum(kind.width for kind in choice.site.types[:first])
        types = choice.site.types[first:]
        shown = [choice.shows(each) for each in choice.options]
        index = choice.options.index(option)
        for kind in types:
            values = [each[start : start + kind.width] for each in shown]
            if kind.form == "card" and len(types) == 1:
                return str(self._refs.label(values, index, choice.cells, me))
            parts.append(self._refs.write(kind, values[index]))
            start += kind.width
        if not parts or shown.count(shown[index]) > 1:
            return f"option {index + 1}"
        return " & ".join(parts)

    def unsaid_owner(self, choice: Choice) -> str:
        if choice.site.role is Role.CHANCE:
            return "*"
        return self._seats[choice.who] if choice.who >= 0 else ""

    def _said(self, position: Position, step: Step) -> list[_Said]:
        said: list[_Said] = []
        options = iter(step.choices)
        actor = self._seats[self._actor(position, step)]

        def note(choice: Choice) -> int | None:
            if (option := next(options, None)) is None:
                return None
            site, forced = choice.site, len(choice.options) == 1
            if not site.group:
                me = actor if site.role is Role.ARGUMENT else self.unsaid_owner(choice)
                said.append(_Said(site, choice.who, forced, self.label(choice, option, me)))
                return option
            *card, count = choice.shows(option)
            if not said or said[-1].site is not site or tuple(card) in said[-1].cards:
                said.append(_Said(site, choice.who, True, cells=tuple(choice.cells)))
            said[-1].forced &= forced
            said[-1].cards.append(tuple(card))
            said[-1].counts.append(count)
            return option

        self._interpreter.run(position, step.entry, cast(Chooser, note), all_needs=True)
        for each in said:
            if each.site.group:
                each.text = self._group(each)
        return said

    def _group(self, run: _Said) -> str:
        taken: Counter[str] = Counter()
        for index, (card, count) in enumerate(zip(run.cards, run.counts, strict=True)):
            if count and len(card) == 1:
                taken[self._table.names.card(card[0])] += count
            elif count:
                taken[str(self._refs.label(run.cards, index, run.cells, "*"))] += count
        return f"[{', '.join(f'{n} ' * (n > 1) + name for name, n in taken.items())}]"

    def _actor(self, position: Position, step: Step) -> int:
        for pick in step.picks[:1]:
            if pick.site.role is Role.ARGUMENT and pick.site.names[0] == "me":
                return pick.values[0]
        return max(0, position[self._table.names.turn])

    def _heads(self, position: Position, step: Step, said: list[_Said]) -> Iterator[str]:
        entry, actor = step.entry, self._seats[self._actor(position, step)]
        if entry.kind != "action":
            yield f"{actor}: {entry.name}" if entry.kind == "phase" else entry.name
            return
        parameters = self._table.names.parameters(entry)
        texts = {p.name: "[]" for p in parameters if p.type.form == "cards" and not step.refusals}
        texts |= {each.site.names[0]: each.text for each in said if each.site.role is Role.ARGUMENT}
        texts["me"] = actor
        needed = {each.name for each in parameters}
        for wording in self._table.names.wordings(entry):
            if needed <= set(SLOT.findall(wording)) <= set(texts):
                yield self._worded(wording, texts, step)
                break
        listed = ", ".join(texts.get(each.name, "_") for each in parameters)
        yield f"{actor}: {entry.name}" + f"({listed})" * bool(listed)

    def _worded(self, wording: str, texts: dict[str, str], step: Step) -> str:
        text, actor = SLOT.sub(lambda found: texts[found[1]], wording), texts["me"]
        if "{me}" in wording:
            return text
        if re.match(r"\w+s\b", wording):
            return f"{actor} {text}"
        first = SLOT.match(wording)
        for pick in step.picks:
            if first and pick.site.names == (first[1],) and pick.site.types[0].form == "card":
                zone = self._table.zones.get(pick.values[1])
                if zone and self._table.owner(zone, pick.values[2]) == actor:
                    return text if text.startswith(f"{actor}'s ") else f"{actor}'s {text}"
        return f"{actor}: {text}"

    def _answers(self, said: list[_Said]) -> Iterator[str]:
        for opening, run in itertools.groupby(said, self._opening):
            yield opening + ", ".join(each.text for each in run)

    def _opening(self, said: _Said) -> str:
        site = said.site
        if site.role is Role.FORK:
            return f"suppose {site.subject} = " if site.subject.isidentifier() else "suppose "
        if site.role is Role.PLAYER:
            return f"{self._seats[said.who]} picks " if said.who >= 0 else ""
        return f"{site.role} picks " + f"{site.subject} = " * (
            site.names[-1:] == ("value",) and site.role is Role.REFEREE
        )

    def _means(self, position: Position, text: str, step: Step) -> bool:
        try:
            move = self._read(text)
        except Unreadable:
            return False
        paths = self._matcher.steps(position, move, False, bool(step.refusals), False, None)
        first = next(paths, None)
        if first is None or (first.entry, first.choices) != (step.entry, step.choices):
            return False
        # A fork whose sides all end alike need not be spoken of.
        for count, other in enumerate(paths):
            if count == _SIDES or other.position != step.position or _own(other) != _own(step):
                return False
        return True


def _own(step: Step) -> list[tuple[int, ...]]:
    """What players and chance picked, in no order."""
    return sorted(pick.values for pick in step.picks if pick.site.role is not Role.FORK)
