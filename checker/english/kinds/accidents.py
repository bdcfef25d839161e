"""Answers to "can I" that may come of what the question left unsaid, and so are not given."""

from __future__ import annotations

import re

from ...ask.verdict import NO, YES
from ..meaning import (
    Cards,
    Extra,
)
from ..scenes.calls import Call
from ..scenes.causation import causation_of
from ..scenes.telling import Teller


def doubt_the_scene(teller: Teller, call: Call, said: list[Extra]) -> None:
    """`said` are the phrases that the question had."""
    scene, survey = teller.scene, teller.scene.survey
    own = causation_of(scene.game).reach(*(each.name for each in survey.phases))
    if call.actor in survey.automata and call.name not in own:
        scene.doubted += (YES,)  # its turn may have no phase for that
    if any(
        f.first_use
        and not f.owner
        and f.first_use[1] not in ("", call.actor)
        and (f.last_use or ("", ""))[1] == call.actor
        for f in call.figures()
    ):
        scene.doubted += (NO,)  # "it" may be the asker's own copy
    seen = survey.looks_at(call.signature)
    tools = (t for e in said if e.kind == "with" for t in e.value if isinstance(t, Cards))
    for tool in (each for each in tools if each.article == "a" and each.traits and not each.place):
        if (
            not call.figures()
            and "need" not in scene.picks
            and not seen & {n for t in tool.traits for n in (t.name, t.value)}
        ):
            scene.doubted += (YES,)  # it is offered as a means, and would only be lying there
    if (
        "distance" in seen
        and call.open("player")
        and any(c.parameters("number") for c in teller.calls)
    ):
        scene.doubted += (NO,)  # nothing says where the target stands
    if _is_used_up(teller, call):
        scene.doubted += (YES,)
    spoken = [zone for _, zone in scene.emptied] + [scene.resting(f) for f in scene.figures]
    for zone in re.findall(r"needs .*?some \w+ in me\.(\w+)", survey.source(call.name)):
        scene.doubted += (NO,) * (not scene.given and all(zone not in each for each in spoken))
    turns = [n for n, step in enumerate(scene.steps) if step.startswith("until turn is")]
    actions = (each.signature for each in teller.calls if each.signature.kind == "action")
    if not turns or not ("the turn" in scene.steps or any(map(survey.ends_the_turn, actions))):
        return
    phases = call.signature.phases
    if phases and not survey.phases[0].automatic and survey.phases[0].name not in phases:
        scene.steps[turns[-1]] += f" and phase is {phases[0]}"
    unpaid = any(
        f"{call.actor}.{name}" not in scene.facts for name in survey.prices(call.signature)
    )
    held = [f for f in call.figures() if f.last_use and f.last_use[0] == survey.hand]
    scene.doubted += (NO,) * (unpaid or any(f.filler for f in held))
    for figure in (each for each in held if not each.first_use):
        scene.checks.append(
            (f"some c in {call.actor}.{survey.hand} is {figure.kind}", len(scene.steps))
        )


def _is_used_up(teller: Teller, call: Call) -> bool:
    """Whether a move that could have led to an event that is told of sets what this one tests."""
    survey, flow = teller.scene.survey, causation_of(teller.scene.game)
    told = {each.name for each in teller.calls if each.signature.kind == "event"}
    sources = (survey.source(a.name) for a in survey.actions if told & flow.reach(a.name))
    flags = {name for source in sources for name in re.findall(r"\bme\.(\w+) = yes", source)}
    return any(f"me.{name}" in survey.source(call.name) for name in flags)
