"""Whether one move of a version goes differently in another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from ....grammar.core import Position, Role, Site
from ....grammar.model import Game
from ...engine.interpreter import Chooser, Pick, Step
from ...positions.table import DECKLIST, Held
from ...positions.waiting import waiting_facts
from ...search.compare import Difference, Run, compare
from ...search.mimic import Mimic, translated
from ..analysis import Analysis
from ..trials import cost, named_cards
from .versions import changed_cards, changed_rules

NOT_OFFERED = Site(-1, Role.NEED, "")


@dataclass(frozen=True, slots=True)
class Parting:
    rules: tuple[str, ...]  # those that changed, and have a part in it
    cards: tuple[str, ...]
    before: tuple[Position, Position]  # here, and there
    difference: Difference  # its paths are traced

    @property
    def cause(self) -> frozenset[str]:
        return frozenset(self.rules + self.cards or [self.difference.one.entry.name])


class Comparer:
    """Takes moves of one version, `here`, and makes them in the other."""

    def __init__(self, here: Analysis, there: Analysis) -> None:
        self.here, self.there = here, there
        self.rules = changed_rules(here.game, there.game)
        self.cards = changed_cards(here.game, there.game)
        ours, theirs = ({(v.name, v.holder.name) for v in a.game.variables} for a in (here, there))
        self._shared = ours & theirs

    def parting(self, before: Position, model: Step, most: int) -> Parting | None:
        """None unless it is shown to differ. `most` is the most paths to list in each version."""
        here, there = self.here, self.there
        other = here.notation.carry(before, there.notation)
        other = self._start(other) if model.entry.kind == "setup" else other
        if other is None or model.entry not in here.interpreter.entries(before):
            return None
        sides = (
            (here, before, list(model.picks)),
            (there, other, translated(model.picks, here.game, there.game)),
        )
        steps = [self._made(*side, model, None) for side in sides]
        if self._look_alike(*steps) or any(s.role is not Role.NEED for s in steps[0].refusals):
            return None
        runs = [
            Run(
                side[0].game,
                partial(self._made, *side, model),
                partial(self._named, side[0]),
            )
            for side in sides
        ]
        found = compare(runs[0], runs[1], most, model.picks).difference
        if found is None or found.how == "cut":  # a bound of the model is no rule
            return None
        return Parting(
            *self._blame((before, other), found.one, found.other), (before, other), found
        )

    def _made(
        self,
        analysis: Analysis,
        position: Position,
        picks: Sequence[Pick],
        model: Step,
        choose: Chooser | None,
    ) -> Step:
        """With the same arguments. Without `choose`, all its other choices are the same too."""
        offered = analysis.interpreter.entries(position)
        entry = next((each for each in offered if each.name == model.entry.name), None)
        if entry is None:
            return Step(model.entry, None, (), (), (NOT_OFFERED,))
        mimic = Mimic(analysis.game, picks)
        if choose is not None:
            mimic = Mimic(analysis.game, picks, choose, lambda site: site.role is Role.ARGUMENT)
        step = analysis.interpreter.run(position, entry, mimic.choose, trace=True)
        self.here.trials.work += cost(step)
        return step

    def _look_alike(self, ours: Step, theirs: Step) -> bool:
        """They end alike, and nothing suggests that another path would not."""
        if ours.refusals or theirs.refusals:
            return bool(ours.refusals and theirs.refusals)
        odds = [
            [(p.who, len(p.options), p.total) for p in s.picks if p.site.role is not Role.ARGUMENT]
            for s in (ours, theirs)
        ]
        marks = (note.site for step in (ours, theirs) for note in step.notes)
        said = {rule for site in marks if site.role is not Role.FAILED for rule in site.rules}
        named = {self.here.game.cards[card[0] - 1].name for card in named_cards(ours)}
        untouched = said.isdisjoint(self.rules) and named.isdisjoint(self.cards)
        same = self._named(self.here, ours) == self._named(self.there, theirs)
        fixed = all(p.site.role is Role.ARGUMENT or len(p.options) == 1 for p in ours.picks)
        return same and odds[0] == odds[1] and (untouched or fixed)

    def _start(self, carried: Position | None) -> Position:
        """Each version starts from its own first values and deck lists."""
        cells = list(self.there.notation.start())
        for each in self.there.game.ambiguities.values() if carried else ():
            cells[each.array.offset] = (carried or cells)[each.array.offset]
        return tuple(cells)

    def _named(self, analysis: Analysis, step: Step) -> Hashable:
        """Where a path ends, as facts in the names that both versions have."""
        table, names, position = analysis.notation.table, analysis.notation.names, step.position
        if position is None:
            return None

        def named(card: Held) -> object:
            shared = (
                pair for pair in card.state if (pair[0].name, pair[0].holder.name) in self._shared
            )
            state = sorted((variable.name, names.write(variable.type, n)) for variable, n in shared)
            stacks = ((zone.name, tuple(map(named, cards))) for zone, cards in card.stacks)
            return analysis.game.cards[card.kind - 1].name, tuple(state), tuple(stacks)

        facts: list[Hashable] = [
            (
                each.name,
                each.holder.name,
                n,
                names.write(each.type, position[each.array.offset + n]),
            )
            for each, n in table.variables()
            if (each.name, each.holder.name) in self._shared
        ]
        for zone, holder in (place for place in table.places if place[0].name != DECKLIST):
            cards = table.cards(position, zone, holder)
            if zone.form == "stack":
                facts += [(zone.name, holder, tuple(map(named, cards)))] * bool(cards)
            else:
                facts += [(zone.name, holder, named(c), n) for c, n in Counter(cards).items()]
            facts += [(zone.name, holder, "size", len(cards))] * bool(cards)
            facts += [
                (zone.name, holder, n, names.card(k))
                for n, k in enumerate(table.top(position, zone, holder))
            ]
        return frozenset([*facts, *waiting_facts(table, analysis.notation.refs, position)])

    def _blame(
        self, before: tuple[Position, Position], ours: Step, theirs: Step
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The changed rules and cards that have a part in either version's path."""
        game, games = self.here.game, (self.here.game, self.there.game)
        told = [_told(*each) for each in zip(games, before, (ours, theirs), strict=True)]
        present = [
            name
            for name in self.rules
            if name in told[0] or name in told[1] or name == ours.entry.name
            if "." not in name or name.partition(".")[0] not in self.rules
        ]
        # A rule that does the same in both is not the cause, unless nothing else is.
        blamed = [name for name in present if told[0].get(name) != told[1].get(name)] or present
        heirs = (r.name for g in games for r in g.rules.values() if set(r.replaces) & set(blamed))
        rules = tuple(dict.fromkeys([*blamed, *(name for name in heirs if name in self.rules)]))
        if ours.entry.kind == "setup":
            old, new = ({c.name: c.copies for c in a.game.cards} for a in (self.here, self.there))
            return rules, tuple(name for name in self.cards if old.get(name) != new.get(name))
        for near in (
            [card[0] for card in named_cards(ours)],
            self.here.in_play(before[0]) * (not rules),
        ):
            if cards := [c.name for c in game.cards if c.kind in near and c.name in self.cards]:
                return rules, tuple(cards)
        return rules, ()


def _told(game: Game, before: Position, step: Step) -> dict[str, set[object]]:
    """What a trace says of each rule that is at work in it, and of each reading that it asks."""
    told: dict[str, set[object]] = {}
    running: list[str] = []
    for site, values, _ in step.notes:
        if site.role is Role.READING:
            ambiguity = game.ambiguities[site.subject]
            told[site.subject] = {ambiguity.readings[before[ambiguity.array.offset]]}
        elif site.role is Role.END:
            del running[-1:]
        elif site.role is not Role.FAILED:
            running += site.rules[:1] * (site.role is Role.BEGIN)
            own = () if site.role in (Role.VALUE, Role.RAISED) else site.rules
            for name in (*own, *running[-1:]):
                told.setdefault(name, set()).add((site.role, site.subject, values))
    return told
