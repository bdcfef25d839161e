"""Moves and what came of them, in the game's words."""

from __future__ import annotations

from collections.abc import Iterable

from rulelawyer.checker.ask.groups import about_the_group
from rulelawyer.checker.ask.lines import Line
from rulelawyer.checker.ask.scene import Scene
from rulelawyer.checker.interpreter import Note, Step
from rulelawyer.grammar.core import Position, Role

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
    """From the start to the end of the line. Cards that chance picked are only counted."""
    notation, moves = scene.desk.notation, line.moves()
    picks = (pick for _, step in moves for pick in step.picks if pick.site.role is Role.CHANCE)
    drawn_from = {
        notation.names.place(zone, pick.values[2])
        for pick in picks
        if len(pick.options) > 1 and pick.site.types[0].form == "card"
        if (zone := notation.table.zones.get(pick.values[1])) and zone.form == "pile"
    }
    told = []
    for change in notation.changes(moves[0][0].position if moves else line.position, line.position):
        cards, _, route = change.rpartition(": ")
        if route.partition(" -> ")[0] in drawn_from:
            count = sum(notation.refs.counted(each)[0] for each in notation.refs.items(cards))
            change = f"{count} random card{'s' * (count > 1)}: {route}"
        told += [change] * (not change.startswith("phases_follow"))
    return told
