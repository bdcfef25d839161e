"""Moves and what came of them, in the game's words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from ....grammar.core import Position, Role
from ...engine.interpreter import Note, Step
from ...positions.writing import LISTED, Differences, differences, route_text
from ..situating.scene import Scene
from ..situating.settling import FACTS
from .groups import about_the_group
from .lines import Line

_CLOCKWORK = ("phase = ", "phases_follow = ")


def told_moves(
    scene: Scene, moves: Iterable[tuple[Line, Step]], changes: bool = True
) -> list[tuple[str, list[str]]]:
    notation, told = scene.runtime.notation, []
    for line, step in moves:
        text = "the facts take effect"
        if step.entry.name != FACTS:
            text = notation.write_move(line.position, step)
        if step.entry.name in scene.events:
            text = str(scene.events[step.entry.name]) + "".join(text.partition(";")[1:])
        changed = (
            notation.changes(line.position, step.position) if changes and step.position else []
        )
        told.append((text, [each for each in changed if not each.startswith(_CLOCKWORK)]))
    return told


def traced(scene: Scene, position: Position, step: Step) -> Step:
    step = scene.runtime.runner.replay(position, step.entry, step.choices, trace=True)
    return step._replace(notes=about_the_group(step.notes, step))


def said(scene: Scene, note: Note, position: Position) -> str:
    """A term with its value, or an event."""
    site, words = note.site, scene.runtime.words
    texts, me = words.values(site, note.values), words.seat(max(0, position[scene.runtime.turn]))
    at = 0
    for n, kind in enumerate(site.types[: len(texts)]):
        owner = words.owner(note.values[at : at + 3]) if kind.form == "card" else None
        texts[n] = f"{owner}'s {texts[n]}" if owner and site.role is not Role.RAISED else texts[n]
        at += kind.width
    if site.names[-1:] == ("value",) and site.role is not Role.RAISED:
        return words.case(site, texts, me)
    return words.say(site.subject, texts, me=me)


def net_changes(scene: Scene, line: Line) -> list[str]:
    """From the start to the end of the line. Cards that were left to chance are only counted."""
    notation, told = scene.runtime.notation, []
    drawn_from = {place for place, _, _ in _draws(scene, line)}
    stated = Counter((place, kind) for place, kind, said in _draws(scene, line) if said)
    routes, others = _differences(scene, line)
    for (origin, place), cards in routes.items():
        known, unnamed = [], 0
        for card in cards if origin in drawn_from else ():
            stated[origin, card.kind] -= 1
            known += [card] * (stated[origin, card.kind] >= 0)
            unnamed += stated[origin, card.kind] < 0
        names = notation.refs.write_held(known if origin in drawn_from else cards)
        names += [f"{unnamed} random card{'s' * (unnamed > 1)}"] * bool(unnamed)
        many = len(cards) > LISTED and origin not in drawn_from
        told.append(route_text(f"{len(cards)} cards" if many else ", ".join(names), origin, place))
    return told + [text for _, text in others if not text.startswith("phases_follow")]


def names_a_stand_in(scene: Scene, line: Line) -> bool:
    """Whether the changes name a card that was drawn in place of others, or left in their pile."""
    if not line.stand_ins:
        return False
    draws = [(place, kind) for place, kind, said in _draws(scene, line) if not said]
    drawn, piles = {kind for _, kind in draws}, {place for place, _ in draws}
    routes, others = _differences(scene, line)
    for (origin, place), cards in routes.items():
        named = line.stand_ins.intersection(card.kind for card in cards)
        if origin not in piles and (named & drawn or (named and place in piles)):
            return True
    return any(kind in drawn and kind in line.stand_ins for kind, _ in others)


def _differences(scene: Scene, line: Line) -> Differences:
    notation, moves = scene.runtime.notation, line.moves()
    start = moves[0][0].position if moves else line.position
    return differences(notation.table, notation.refs, start, line.position)


def _draws(scene: Scene, line: Line) -> Iterator[tuple[str, int, bool]]:
    """The pile and card of each draw by chance, and whether the question says that it is drawn."""
    notation = scene.runtime.notation
    for before, step in line.moves():
        move = scene.stages[before.stage].move if before.stage < len(scene.stages) else None
        own = move is not None and any(form.entry is step.entry for form in move.forms)
        answers = move.answers if move and own else ()
        said = Counter(
            kind
            for answer in answers
            if answer.role in (Role.CHANCE, None)
            for kind in scene.runtime.kinds_in(answer.pick)
        )
        for pick in step.picks:
            if pick.site.role is not Role.CHANCE or pick.site.types[0].form != "card":
                continue
            zone, kind = notation.table.zones.get(pick.values[1]), pick.values[0]
            said[kind] -= 1
            if len(pick.options) > 1 and zone and zone.form == "pile":
                yield notation.names.place(zone, pick.values[2]), kind, said[kind] >= 0
