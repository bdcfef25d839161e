"""Whether some way of playing can make an event happen."""

from __future__ import annotations

import re
from dataclasses import replace

from ...ask.question import Asked, Possibly
from ...ask.verdict import NO, OPEN
from ..meaning import ANY, Cards, Count, Deed, UnclearError
from ..parsing.words import spaced, stems
from ..scenes.calls import Call, Extras, one_by_one
from ..scenes.causation import causation_of
from ..scenes.scene import Figure
from ..scenes.telling import Teller

_PLENTY = 10


def can_bring(teller: Teller, call: Call, extras: Extras) -> Asked:
    """Whether some way of playing the turn makes the event happen."""
    scene, cast = teller.scene, teller.cast
    if call.tally != ANY or call.asked():
        raise UnclearError
    actor = call.actor or cast.me
    if purpose := extras.take("purpose"):  # "can I scrap this to build that"
        teller.binder.place(call, first=True)
        teller.conditions(extras, actor)
        teller.tell(purpose.value)
        scene.doubted += (NO,)
        return Possibly(brought(teller, call))
    for figure in call.figures():
        if (
            not figure.zone
            and not scene.survey.is_hostile(call.name)
            and extras.has("with", "using")
        ):
            zones = [each for each in (scene.survey.hand, scene.survey.field) if each]
            figure.zone = scene.pick(scene.key("zone"), "way", zones) * (not scene.survey.scattered)
        if not figure.owner:
            sides = [cast.opponent(actor), actor]
            figure.owner = (
                sides[0]
                if scene.survey.is_hostile(call.name)
                else scene.pick(scene.key("side"), "way", sides[::-1])
            )
    teller.binder.place(call, first=False)
    if scene.survey.is_hostile(call.name) and call.figures():
        teller.their_side = call.figures()[0].side
    effected = _by_an_effect(teller, call, extras)
    spoken = len(scene.figures)
    lone = [e for e in extras.left if e.kind == "with" and len(e.value) == 1]
    lone = [e for e in lone if isinstance(e.value[0], Cards) and not e.value[0].count]
    labels = ["by that card's own effect", "by any play this turn"]
    ways = [True, False] if scene.survey.is_hostile(call.name) else [True]
    own = extras.take("using") or (
        lone and scene.pick("means", "reading", ways, labels[: len(ways)]) and extras.take("with")
    )
    if own:
        card = cast.figure(own.value[0])
        teller.conditions(extras, actor)
        once = extras.take_one(("in",), Deed)
        if once and (len(call.figures()) != 1 or once.count not in (None, Count(1))):
            raise UnclearError
        printed = [c for c in scene.survey.cards if c.name == card.name]
        worded = any(call.name in causation_of(scene.game).of_card(c) for c in printed)
        worded |= any(trait.kind == "says" for trait in card.traits)
        fights = any(
            len(a.parameters) == 2 == len(Call(a).parameters("card"))
            for a in scene.survey.aimed_actions()
        )
        fights = fights and len(call.figures()) == 1 and all(map(scene.survey.lasts, printed))
        if once or (fights and not worded):
            teller.use_on(card, call.figures()[0])
        else:
            teller.use(card, actor, kind="way")
        struck = bool(card.name) and len(teller.calls[-1].figures()) > 1
        # A card that lacks the words may still pay for it, if it is something that can be paid for.
        idle = bool(printed) and not scene.survey.is_hostile(call.name) and not fights
        scene.doubted += () if worded or struck or idle else (NO,)
        return Possibly(f"({brought(teller, call)}){teller.or_taken(call)}")
    by_means = _by_means(extras)
    teller.conditions(extras, actor)
    for figure in scene.figures[spoken:] if by_means else ():
        if figure.side in ("", actor) and not figure.home:
            figure.zone = scene.survey.hand
    extras.take("this_turn", "each_turn")
    if effected or (
        scene.steps
        and call.name in causation_of(scene.game).reach(teller.calls[-1].name)
        and teller.calls[-1].signature.kind == "event"
    ):
        scene.doubted += OPEN  # it is asked of what has just been set off
        for figure in call.figures():
            _bystanders(teller, figure)
        return Possibly(brought(teller, call))
    teller.stage(teller.turn or actor)
    means = any(
        f"{actor}.{pool}" in scene.facts for pool in (*scene.survey.pools, *scene.survey.prices())
    )
    cards = [each for each in scene.figures[spoken:] if each.side == actor]
    if not (means or scene.given or (cards and all(each.name for each in cards))):
        scene.doubted += (NO,)
        _plenty(teller, actor)
    return Possibly(brought(teller, call), this_turn=True)


def _by_an_effect(teller: Teller, call: Call, extras: Extras) -> bool:
    """Of "a discard effect" on another's card, all that is known is that it has them discard."""
    sides = {figure.side for figure in call.figures()} - {teller.cast.me}
    for extra in [
        each for each in extras.left if each.kind in ("with", "using") and len(sides) == 1
    ]:
        said = [t.name for t in getattr(extra.value[0], "traits", ()) if t.kind == "says"]
        for event in teller.scene.survey.events:
            if list(stems(spaced(event.name))[:1]) == said and [
                p.type.form for p in event.parameters
            ] == ["player"]:
                extras.left.remove(extra)
                teller.do(Call(event, "", {event.parameters[0].name: next(iter(sides))}))
                return True
    return False


def _bystanders(teller: Teller, figure: Figure) -> None:
    """A card of another sort lies beside it, so that a choice among them is never empty."""
    sort = teller.scene.survey.sort
    own = [replace(t, negated=not t.negated) for t in figure.traits if t.name == sort]
    if len(own) == 1:
        teller.scene.add(traits=own, owner=figure.side, zone=figure.home, filler=True)


def brought(teller: Teller, call: Call) -> str:
    """A card that an event takes from the field is as much gone if a rule reroutes it."""
    survey, figures = teller.scene.survey, call.figures()
    if len(figures) > 1 and len(each := one_by_one(call)) == len(figures):
        return " and ".join(f"({brought(teller, one)})" for one in each)
    if any(figure.count > 1 for figure in figures):
        return f"times {call.text(True)} >= {figures[0].count}"
    happens = f"happens {call.text(True)}"
    if (
        len(figures) == 1
        and (pile := re.search(r"move \w+ to (?:\w+\.)*(\w+)$", survey.source(call.name)))
        and pile[1] in call.name
    ):  # other rules may put it there too, and that is the same thing
        return f"({happens}) or change in (count c in {pile[1]} where c is {figures[0].kind}) > 0"
    rerouted = any(f"instead of {call.name}(" in rule.source for rule in survey.game.rules.values())
    if len(figures) != 1 or not rerouted or figures[0].side in ("", call.actor or teller.cast.me):
        return happens
    if "move " not in survey.source(call.name) or figures[0].home != survey.field:
        return happens
    copies = f"count c in {figures[0].side}.{survey.field} where c is {figures[0].kind}"
    own = {call.name, *causation_of(survey.game).reach(call.name)}
    others = [
        f" and not (happens {e.name}({figures[0].value}))"
        for e in survey.events
        if e.name not in own and [p.type.form for p in e.parameters] == ["card"]
        if "move " in survey.source(e.name) and survey.is_hostile(e.name)
    ]
    return f"({happens}) or (drop in ({copies}) > 0{''.join(others)})"


def _plenty(teller: Teller, actor: str) -> None:
    """With no means named, there is plenty of whatever the game's actions spend as they like."""
    scene = teller.scene
    for pool in scene.survey.pools:
        scene.presumed[f"{actor}.{pool}"] = min(
            _PLENTY, scene.survey.variable(pool, "player").type.high
        )


def _by_means(extras: Extras) -> bool:
    return any(each.kind == "with" for each in extras.left)
