"""Moves, and what they change, in the game's words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from ...grammar import tree as t
from ...grammar.core import Array, Position, Role, Site
from ..engine.interpreter import Note, Pick, Step
from ..positions import Notation
from .english import listed, possessive, sentence
from .obstacles import Obstacles
from .phrasing import Phrasing
from .positions import PositionWords
from .words import Words

_DENIED = 2  # changes of another outcome

Told = tuple[str, tuple[str, ...]]  # a move, with what it changes


class Narrator:
    """It gives clauses, with no full stop. `sentence` closes one."""

    def __init__(self, notation: Notation, words: Words | None = None) -> None:
        self._notation, self._game = notation, notation.game
        self.words = words or Words(notation.game)
        self.positions = PositionWords(notation, self.words)
        self._obstacles = Obstacles(notation, self.words)

    def actor(self, before: Position, step: Step) -> str:
        return self.words.seat(self._acting_seat(before, step))

    def arguments(self, before: Position, step: Step) -> dict[str, str]:
        """By name, with `me`. A refused move may lack the later ones."""
        picks = [pick for pick in step.picks if pick.site.role is Role.ARGUMENT]
        actor = self.actor(before, step)
        runs = groupby(picks, lambda pick: pick.site.names[0])
        return {name: self._picked(list(run), actor) for name, run in runs} | {"me": actor}

    def action(self, before: Position, step: Step) -> str:
        """Such as "Ann attacks Bob for 3", without the choices made along the way."""
        entry, given = step.entry, self.arguments(before, step)
        if entry.kind == "setup":
            return "the game is set up"
        if entry.kind == "resolve":
            newest = list(self.positions.under_way(before))[-1:]
            return " as ".join(["nobody responds", *newest])
        if entry.kind == "phase":
            phase = self.words.phase(entry.name).removeprefix("the ")
            return f"{possessive(given['me'])} {phase} is played"
        texts = []
        for each in self._game.signatures[entry.name].parameters:
            if each.name in given or (each.type.form == "cards" and not step.refusals):
                texts.append(given.get(each.name, "no cards"))
            else:
                texts.append(self.words.anything(each.type))
        said = self.words.say(entry.name, texts, me=given["me"])
        # A wording such as "{attacker} attacks" would not say whose move it is.
        leads = any(said.startswith(text) and "'s " not in text for text in given.values())
        return f"{possessive(given['me'])} {said}" if leads and given["me"] not in said else said

    def move(self, before: Position, step: Step) -> str:
        """The action, and what was chosen or rolled. Drawn cards show in what changes."""
        return "; ".join([self.action(before, step), *dict.fromkeys(self._choices(step))])

    def refusal(self, position: Position, step: Step) -> list[str]:
        """Why a move is refused, for each of the needs that it fails."""
        return list(dict.fromkeys(c for s in step.refusals for c in self.need(s, position, step)))

    def need(self, site: Site, position: Position, step: Step) -> list[str]:
        """The same for one of them."""
        seat = self._acting_seat(position, step)
        return self._obstacles.need(site, position, step, self.arguments(position, step), seat)

    def failure(self, note: Note, before: Position, step: Step) -> str:
        """Why the step that marked a gap cannot be carried out: "Ann's deck is empty"."""
        return self._obstacles.step(note, self.actor(before, step) * (step.entry.kind != "setup"))

    def about(self, note: Note, arguments: Sequence[str], me: str) -> Phrasing:
        """For the condition or step behind a mark, given the arguments of what it speaks of."""
        return self._obstacles.phrasing(note.site, arguments, me)

    def changes(self, before: Position, after: Position) -> list[str]:
        return [each.said for each in self.positions.changes(before, after)]

    def situation(self, position: Position, about: Collection[Array] | None = None) -> list[str]:
        """Whole sentences. `about` are the arrays that matter, such as those that a rule reads."""
        facts = self.positions.facts(position, about)
        return [sentence(each) for each in (self.positions.status(position), *facts)]

    def contrast(self, before: Position, ends: Sequence[Position]) -> list[list[str]]:
        """For each end, the changes that not all of them share, the weightiest first. One that has
        none of its own denies those of the others."""
        changes = [self.positions.changes(before, end) for end in ends]
        own = [[c for c in each if not all(c in other for other in changes)] for each in changes]
        if not any(own) and len(set(ends)) > 1:
            # The same words can cover different cards, where there were too many to name.
            apart = (self.changes(ends[at - 1], end) for at, end in enumerate(ends))
            waits = (list(self.positions.waiting(end)) for end in ends)
            return [one or other for one, other in zip(apart, waits, strict=True)]
        own = [sorted(each, key=lambda change: not change.decisive) for each in own]
        denials = list(dict.fromkeys(change.denied for each in own for change in each))
        return [[change.said for change in each] or denials[:_DENIED] for each in own]

    def play(self, start: Position, steps: Sequence[Step]) -> list[Told]:
        """Each move with what it changes. A setup that leaves nothing open is no move."""
        told = []
        for step in steps:
            if step.entry.kind != "setup" or self._notation.interpreter.start(start) == start:
                changes = self.changes(start, step.position) if step.position else []
                changes += [f"the model stops here: {step.cut.text}"] if step.cut else []
                move = self.move(start, step)
                told.append((move[:1].upper() + move[1:], tuple(changes)))
            start = step.position or start
        return told

    def _acting_seat(self, before: Position, step: Step) -> int:
        for pick in step.picks[:1]:
            if pick.site.role is Role.ARGUMENT and pick.site.names[0] == "me":
                return pick.values[0]
        return max(0, before[self._game.variable("turn").array.offset])

    def _choices(self, step: Step) -> Iterator[str]:
        free = [p for p in step.picks if p.site.role is not Role.ARGUMENT and len(p.options) > 1]
        for _, run in groupby(free, lambda pick: pick.site if pick.site.group else id(pick)):
            picks = list(run)
            site, who = picks[0].site, picks[0].who
            if not site.types or (site.role is Role.CHANCE and site.types[-1].form == "card"):
                continue
            chooser = self.words.seat(who) if who >= 0 else ""
            signature = self._game.signatures.get(site.subject)
            if signature and signature.kind == "term" and site.names[-1:] == ("value",):
                *arguments, value = self.words.values(site, picks[0].values)
                said = self.words.say(site.subject, arguments, value)
                opening = "the referee rules" if site.role is Role.REFEREE else "suppose"
                yield f"{opening} that {said}"
            elif site.role is Role.PLAYER and isinstance(site.node, t.May):
                yield f"{chooser} {'takes' if picks[0].option else 'declines'} the option"
            elif site.role is Role.PLAYER:
                yield f"{chooser} chooses {self._picked(picks, chooser)}"
            elif site.role is Role.CHANCE:
                yield f"chance gives {self._picked(picks, '')}"
            elif site.role is Role.REFEREE:
                yield f"the referee chooses {self._picked(picks, '')}"

    def _picked(self, picks: Sequence[Pick], chooser: str) -> str:
        site = picks[0].site
        if site.group:
            taken = Counter[str]()
            for pick in picks:
                taken[self._game.cards[pick.values[0] - 1].name] += pick.values[-1]
            named = (f"{count} " * (count > 1) + name for name, count in taken.items() if count)
            return listed(named) or "no cards"
        kind = site.types[-1]
        cells = picks[0].values[-kind.width :]
        text = self.words.value(kind, cells)
        owner = self.words.owner(cells) if kind.form == "card" else None
        return f"{possessive(owner)} {text}" if owner and owner != chooser else text
