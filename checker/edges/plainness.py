"""How far an example is from the plainest that would do, and putting plainer cards into it."""

from __future__ import annotations

from collections.abc import Callable

from ...grammar.core import Position, Role
from ..engine.interpreter import Step
from ..positions.table import DECKLIST, Held, kinds_in
from .keyword_meetings import cards_in_play, held_cards
from .keywords import features
from .lab import Lab
from .meeting import Meeting

Scene = tuple[Position, Step]

_STAND_INS = 8


def oddness(lab: Lab, before: Position, meeting: Meeting) -> int:
    """Counts what a reader must take in besides the meeting itself."""
    step, game = meeting.outcome.steps[0], lab.game
    read = {n.site.subject for n in step.notes if n.site.role is Role.READING}
    readings = sum(bool(before[game.ambiguities[name].array.offset]) for name in read)
    forks = sum(p.site.role is Role.FORK and p.option != p.options[0] for p in step.picks)
    cards = kinds_in(list(held_cards(lab, before, step).values()))
    waits = meeting.outcome.waited or step.entry.kind == "resolve"
    events = sum(note.site.role is Role.RAISED for note in step.notes)
    fixtures = cards_in_play(lab, lab.notation.plain())
    cast = {*cards, *cards_in_play(lab, before)}.difference(fixtures) if lab.stock else ()
    dear = max((lab.weights[kind] for kind in cast), default=0) // 2
    return dear + 2 * readings + forks + 3 * waits + 2 * cards.total() - len(cards) + events // 3


def plainer(lab: Lab, scene: Scene, shows: Callable[[Position, Step], object]) -> Scene:
    """With the first side of each fork, and the plainest cards, that still show the same."""
    before, step = scene
    for number, pick in enumerate(step.picks):
        if pick.site.role in (Role.FORK, Role.REFEREE) and pick.option != pick.options[0]:
            usual = step._replace(picks=step.picks[:number] + step.picks[number + 1 :])
            if shows(before, usual):
                return plainer(lab, (before, lab.trials.follow(before, usual)), shows)
    for kind in _cast(lab, scene)[:4]:
        for other in _stand_ins(lab, scene, kind):
            if (trial := swapped(lab, scene, kind, other)) and shows(*trial):
                scene = trial[0], lab.trials.follow(*trial)
                break
    return scene


def _cast(lab: Lab, scene: Scene) -> list[int]:
    named = kinds_in(list(held_cards(lab, *scene).values()))
    fixtures = cards_in_play(lab, lab.notation.plain())
    return [k for k in dict.fromkeys([*named, *cards_in_play(lab, scene[0])]) if k not in fixtures]


def _stand_ins(lab: Lab, scene: Scene, kind: int) -> list[int]:
    """Plainer cards of its type with no keyword that this one lacks, those most like it first."""
    game, cast = lab.game, _cast(lab, scene)
    own, words = set(features(game, game.cards[kind - 1])), set(lab.keywords_on[kind])
    enums = (column.type for column in game.columns.values() if column.type.form == "enum")
    sorts = {value for enum in enums for value in enum.values}.intersection(lab.spoken)
    others = [
        card
        for card in game.cards
        if card.kind not in cast and card.copies and lab.weights[card.kind] < lab.weights[kind]
        if words >= set(lab.keywords_on[card.kind])
        and sorts & own == sorts & set(features(game, card))
    ]
    others.sort(key=lambda c: lab.weights[c.kind] - 3 * len(own.intersection(features(game, c))))
    return sorted((card.kind for card in others[:_STAND_INS]), key=lab.weights.__getitem__)


def swapped(lab: Lab, scene: Scene, kind: int, other: int) -> Scene | None:
    """With one card in place of another. None where its numbers or stack may not fit that."""
    table, (before, step) = lab.notation.table, scene
    fits = True

    def swap(card: Held) -> Held:
        nonlocal fits
        stacks = tuple((zone, tuple(map(swap, cards))) for zone, cards in card.stacks)
        if card.kind != kind:
            return card._replace(stacks=stacks)
        fits &= not stacks and all(variable.type.form != "number" for variable, _ in card.state)
        return Held(other, card.state)

    cells = list(before)
    for zone, holder in table.places:
        if zone.form != "pile":
            table.put(
                cells, zone, holder, [swap(card) for card in table.cards(before, zone, holder)]
            )
        elif not zone.shuffled and zone.name != DECKLIST:
            first = zone.array.offset + holder * zone.size - 1
            most = zone.array.high[other - 1]
            fits &= zone.holder.form != "game" or not cells[first + kind]
            cells[first + other] = min(cells[first + other] + cells[first + kind], most)
            cells[first + kind] = 0
    picks = tuple(
        pick._replace(values=(other, *pick.values[1:]))
        if pick.site.types and pick.site.types[0].form == "card" and pick.values[0] == kind
        else pick
        for pick in step.picks
    )
    return (lab.interpreter.tidy(cells), step._replace(picks=picks)) if fits else None
