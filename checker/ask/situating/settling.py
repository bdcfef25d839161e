"""Stated facts take effect: a rule that watches for 0 health acts on `Bob has 0 health`."""

from __future__ import annotations

from dataclasses import replace
from textwrap import indent

from ....grammar import core
from ....grammar import tree as t
from ....grammar.core import Entry, Position, Space
from ....grammar.errors import Location, error
from ....grammar.model import Game
from ...positions import Situation
from ...positions.facts import Equals, Holds
from ..expressions import texts_in
from ..questions import Question
from .flow import ENDING
from .runtime import ADDED, Runtime, any_of
from .stages import Stage

FACTS = f"{ADDED}facts"

_ENDINGS = ("out", "won", "over")


def endings_watched(game: Game, question: Question) -> str:
    """A rule that ends the game as soon as a stated variable has been changed, as a `whenever`.

    `after hurt(p) when p.health = 0: p loses` then acts on a stated 0 as well.
    """
    effects, watchers = game.tree.effects, []
    facts = question.given
    stated = {
        each.name for each in facts if isinstance(each, Equals) and isinstance(each.owner, str)
    }
    # An empty hand is often stated only to keep cards out of the way.
    if not set(texts_in(question.asked)).isdisjoint(_ENDINGS):
        stated |= {each.zone for each in facts if isinstance(each, Holds)}
    for subject in game.tree.of_kind("event", "action") if stated else ():
        if not (changed := stated & effects(*subject.body).writes):
            continue
        triggers = [each for each in subject.about(t.Trigger) if each.timing == "after"]
        triggers = [
            each for each in triggers if not (each.granted or each.rule.reading or each.each)
        ]
        steps = [*subject.body, *(step for each in triggers if not each.when for step in each.body)]
        tests = [(step.condition, step.then) for step in steps if isinstance(step, t.If)]
        for test, body in tests + [(each.when, each.body) for each in triggers if each.when]:
            names = {local.name for part in (test, *body) for local in part.find(t.Local)}
            ends = ENDING & effects(*body).controls and changed & effects(test).reads
            if ends and len(names) < 2 and all(name.type.form == "player" for name in names):
                each_seat = "".join(f" for each {name.name} in seats" for name in names)
                block = indent("\n".join(map(t.printed, body)), "    ")
                watchers.append(f"  whenever {t.printed(test)}{each_seat}\n{block}\n")
    return f"rule {FACTS}_rule\n{''.join(dict.fromkeys(watchers))}" if watchers else ""


def settling_stage(runtime: Runtime, situation: Situation, where: Location) -> Stage | None:
    """None if no rule acts on them. One that would act again, as a bonus does, has had its turn."""
    if runtime.game.settling is None or not situation.stated:
        return None
    entry, start = _entry(runtime, runtime.game.settling, situation), situation.position

    def settled(position: Position) -> Position:
        return (
            runtime.runner.run(position, entry, lambda choice: choice.options[0]).position
            or position
        )

    if (once := settled(start)) == start:
        return None
    endings = [
        (variable, holder)
        for variable, holder in runtime.notation.table.variables()
        if variable.name in _ENDINGS and once[cell := variable.array.offset + holder] != start[cell]
    ]
    for variable, holder in endings:
        if variable.array.offset + holder in situation.stated:
            said = runtime.words.flag(variable, runtime.words.holder(variable, holder))
            message = f"the facts contradict each other: by the rules, the others mean that {said}"
            raise error("contradiction", message, where, "drop one of them")
    return (
        Stage("facts", "the facts", any_of([entry])) if endings or settled(once) == once else None
    )


def _entry(runtime: Runtime, settling: Entry, situation: Situation) -> Entry:
    """As a move from the plain position to the stated one: only what it makes true fires."""
    before = list(runtime.notation.plain())
    for name, holder in situation.closed:
        zone = runtime.game.zones[name]
        if zone.form == "pile" and not runtime.notation.table.cards(before, zone, holder):
            before[zone.array.offset + holder * zone.size] = 1  # so that an empty hand is news
    cells = [
        (array, core.Const(index), core.Const(before[cell]), f"stated_{cell}")
        for array in runtime.game.program.arrays
        if array.space is Space.POSITION
        for index, cell in enumerate(range(array.offset, array.offset + array.size))
        if cell in situation.stated
        and cell != runtime.turn
        and before[cell] != situation.position[cell]
    ]
    body = (
        *(core.Let(name, core.Load(array, index)) for array, index, _, name in cells),
        *(core.Store(array, index, plain) for array, index, plain, _ in cells),
        *settling.offer,
        *(core.Store(array, index, core.Local(name)) for array, index, _, name in cells),
        *settling.body,
    )
    return replace(settling, name=FACTS, offer=(), body=body)
