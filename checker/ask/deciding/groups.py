"""Moves that take a group of cards, of which there are too many to try in the usual way."""

from __future__ import annotations

from collections.abc import Sequence

from ....grammar.core import Entry, Role
from ....grammar.model import Game
from ....grammar.types import NO_ZONE
from ...engine.interpreter import Note, Step
from ...positions import Move
from ...positions.matching import argument_site


def open_group(game: Game, move: Move, turn: int) -> Entry | None:
    """The move's action, if that takes a group and the move says nothing but its name."""
    if len(move.forms) != 1 or move.forms[0].arguments:
        return None
    entry, actor = move.forms[0].entry, move.forms[0].actor
    parameters = game.signatures[entry.name].parameters if entry.kind == "action" else ()
    if all(each.type.form != "cards" for each in parameters):
        return None
    return entry if actor is None or (actor == turn and not argument_site(entry, "me")) else None


def with_absent_group(move: Move, step: Step) -> Step:
    """From an empty zone no group is picked at all, and the needs then judge an empty one."""
    if not step.refusals or step.refusals[-1].role is not Role.NEED:
        return step
    picked = {pick.site.names[0] for pick in step.picks if pick.site.group}
    for form in (form for form in move.forms if form.entry is step.entry):
        for name, given in form.arguments.items():
            site = argument_site(form.entry, name) if given and isinstance(given, tuple) else None
            if site is not None and name not in picked:
                return step._replace(refusals=(site,))
    return step


def about_the_group(notes: Sequence[Note], step: Step) -> tuple[Note, ...]:
    """Marks show a group as the zone that it was picked from, which reads as the whole zone."""
    zones = {pick.values[1] for pick in step.picks if pick.site.group}

    def changed(note: Note) -> Note:
        values, at = list(note.values), 0
        for kind in note.site.types:
            if kind.form == "cards" and at < len(values) and values[at] in zones:
                values[at] = NO_ZONE
            at += kind.width
        return note._replace(values=tuple(values))

    return tuple(map(changed, notes) if zones else notes)
