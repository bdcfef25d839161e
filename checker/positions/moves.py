"""A written move, bound to the entries, cards and choices of one compiled game."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ...grammar.core import Entry, Role, Site
from ...grammar.errors import did_you_mean
from .facts import Action, Pick, WrittenMove, argument
from .names import INNER_CHOICES, Index
from .refs import Ref, Refs
from .table import Table
from .text import Unreadable

Bound = Ref | tuple[Ref, ...]

_ROLES = {"": None, "suppose": Role.FORK, "chance": Role.CHANCE, "referee": Role.REFEREE}
_ORDER_OF_PHASES = "order_of_phases"  # a term that a game has only while its rules disagree


@dataclass(frozen=True, slots=True)
class Form:
    """One action that the move may be. Arguments that were left out are absent."""

    entry: Entry
    actor: int | None
    arguments: Mapping[str, Bound]


@dataclass(frozen=True, slots=True)
class Answer:
    pick: Pick
    role: Role | None = None  # None is any but a fork
    who: int | None = None


@dataclass(frozen=True, slots=True)
class Move:
    text: str
    forms: tuple[Form, ...]
    answers: tuple[Answer, ...] = ()
    settled: tuple[Pick, ...] = ()  # what it supposes of terms that the rules have since settled


class MoveBinder:
    def __init__(self, table: Table, refs: Refs) -> None:
        game = table.game
        self._game, self._names, self._refs = game, table.names, refs
        self._entries = Index("action or phase", ((e.name, e) for e in game.program.entries))

    def bind(self, move: WrittenMove, text: str = "") -> Move:
        settled = tuple(filter(self._is_settled, move.picks))
        answers = tuple(self._answer(pick) for pick in move.picks if pick not in settled)
        return Move(text or str(move), tuple(map(self._form, move.actions)), answers, settled)

    def shown(self, site: Site, pick: Pick) -> list[Ref] | None:
        """The pick as one value for each that the site shows; None if it cannot be those."""
        types = site.types[said_from(site) :]
        if len(pick.values) != len(types):
            return None
        try:
            return [self._refs.bind(*pair) for pair in zip(types, pick.values, strict=True)]
        except Unreadable:
            return None

    def _form(self, action: Action) -> Form:
        entry = self._entries.get(action.name)
        parameters = self._names.parameters(entry)
        if len(action.arguments) > len(parameters):
            raise Unreadable(f"`{entry.name}` has no place for `{argument(action.arguments[-1])}`")
        arguments: dict[str, Bound] = {
            parameter.name: self._refs.group(value)
            if isinstance(value, tuple)
            else self._refs.bind(parameter.type, value)
            for parameter, value in zip(parameters, action.arguments, strict=False)
            if value is not None
        }
        return Form(entry, self._names.seats.get(action.actor) if action.actor else None, arguments)

    def _is_settled(self, pick: Pick) -> bool:
        is_a_term = pick.subject in self._game.signatures or pick.subject == _ORDER_OF_PHASES
        forks = (site.subject for site in self._game.program.sites if site.role is Role.FORK)
        return pick.by == "suppose" and is_a_term and pick.subject not in forks

    def _answer(self, pick: Pick) -> Answer:
        sites = (site for site in self._game.program.sites if site.role in INNER_CHOICES)
        group = pick.values and isinstance(pick.values[0], tuple)
        if not (group or pick.option or any(self.shown(site, pick) for site in sites)):
            text = str(Pick(pick.values)).strip('"')
            known = [*self._names.cards.exact, *self._names.labels.exact]
            fix = did_you_mean(text, known, "name a card, player, number or option")
            raise Unreadable(f"no choice has the option `{text}`", text, fix)
        if pick.by in _ROLES:
            return Answer(pick, _ROLES[pick.by])
        return Answer(pick, Role.PLAYER, self._names.seats.get(pick.by))


def said_from(site: Site) -> int:
    """The first of a choice's values that is written. A term's arguments are not."""
    of_term = site.role in (Role.FORK, Role.REFEREE) and site.names[-1:] == ("value",)
    return len(site.types) - 1 if of_term else 0
