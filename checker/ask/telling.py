"""Moves and what came of them, in the game's words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ...grammar.core import Position, Role
from ..engine.interpreter import Note, Step
from .groups import about_the_group
from .lines import Line
from .scene import Scene

_CLOCKWORK = ("phase = ", "phases_follow = ")


def told_moves(
    scene: Scene, moves: Iterable[tuple[Line, Step]], changes: bool = True
) -> list[tuple[str, list[str]]]:
    notation, told = scene.desk.notation, []
    for line, step in moves:
        text = notation.write_move(line.position, step)
        if step.entry.name in scene.events:
            text = scene.events[step.entry.name] + "".join(text.partition(";")[1:])
        changed = (
            notation.changes(line.position, step.position) if changes and step.position else []
        )
        told.append((text, [each for each in changed if not each.startswith(_CLOCKWORK)]))
    return told


def traced(scene: Scene, position: Position, step: Step) -> Step:
    step = scene.desk.runner.replay(position, step.entry, step.choices, trace=True)
    return step._replace(notes=about_the_group(step.notes, step))


def said(scene: Scene, note: Note, position: Position) -> str:
    """A term with its value, or an event."""
    site, notation = note.site, scene.desk.notation
    texts = notation.values(site, note.values)
    me = scene.game.seats[max(0, position[scene.desk.turn])]
    if site.names[-1:] == ("value",) and site.role is not Role.RAISED:
        return notation.say(site.subject, texts[:-1], texts[-1], me)
    text = notation.say(site.subject, texts, me=me)
    return text.replace(f" {me}'s ", " ") if text.startswith(f"{me} ") else text


def net_changes(scene: Scene, line: Line) -> list[str]:
    """From the start to the end of the line. Cards that were left to chance are only counted."""
    notation, moves = scene.desk.notation, line.moves()
    drawn_from = {place for place, _, _ in _draws(scene, line)}
    stated = Counter((place, kind) for place, kind, said in _draws(scene, line) if said)
    told = []
    for change in notation.changes(moves[0][0].position if moves else line.position, line.position):
        cards, _, route = change.rpartition(": ")
        if (place := route.partition(" -> ")[0]) in drawn_from:
            names, unnamed = [], 0
            for count, name in map(notation.refs.counted, notation.refs.items(cards)):
                key = place, next(iter(scene.desk.named_kinds(name)), 0)
                known = min(count, stated[key])
                stated[key] -= known
                names += [f"{known} " * (known > 1) + name] * bool(known)
                unnamed += count - known
            names += [f"{unnamed} random card{'s' * (unnamed > 1)}"] * bool(unnamed)
            change = f"{', '.join(names)}: {route}"
        told += [change] * (not change.startswith("phases_follow"))
    return told


def names_a_stand_in(scene: Scene, line: Line, changes: Sequence[str]) -> bool:
    """Whether the changes name a card that was drawn in place of others, or left in their pile."""
    if not line.stand_ins:
        return False
    draws = [(place, kind) for place, kind, said in _draws(scene, line) if not said]
    drawn, piles = {kind for _, kind in draws}, {place for place, _ in draws}
    for change in changes:
        kinds = line.stand_ins.intersection(scene.desk.named_kinds(change))
        # The letter case parts a card from a variable of the same name.
        named = {kind for kind in kinds if scene.game.cards[kind - 1].name in change}
        if named & drawn or (named and change.rpartition("-> ")[2] in piles):
            return True
    return False


def _draws(scene: Scene, line: Line) -> Iterator[tuple[str, int, bool]]:
    """The pile and card of each draw by chance, and whether the question says that it is drawn."""
    notation = scene.desk.notation
    for before, step in line.moves():
        move = scene.stages[before.stage].move if before.stage < len(scene.stages) else None
        own = move is not None and any(form.entry is step.entry for form in move.forms)
        answers = move.answers if move and own else ()
        said = Counter(
            kind
            for answer in answers
            if answer.role in (Role.CHANCE, None)
            for kind in scene.desk.named_kinds(answer.text)
        )
        for pick in step.picks:
            if pick.site.role is not Role.CHANCE or pick.site.types[0].form != "card":
                continue
            zone, kind = notation.table.zones.get(pick.values[1]), pick.values[0]
            said[kind] -= 1
            if len(pick.options) > 1 and zone and zone.form == "pile":
                yield notation.names.place(zone, pick.values[2]), kind, said[kind] >= 0
