"""Questions of what comes and goes over some moves: gains, losses, and how often."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rulelawyer.checker.ask.question import Asked, Explain, Extreme, Possibly, Value
from rulelawyer.checker.ask.verdict import NO, OPEN, YES
from rulelawyer.checker.english.kinds import bringing
from rulelawyer.checker.english.kinds.amounts import direction_of
from rulelawyer.checker.english.kinds.printed import compared
from rulelawyer.checker.english.meaning import (
    ANY,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Several,
    UnclearError,
    parts,
)
from rulelawyer.checker.english.parsing.templates import units_of
from rulelawyer.checker.english.scenes.calls import Call, Extras, one_by_one
from rulelawyer.checker.english.scenes.causation import causation_of
from rulelawyer.checker.english.scenes.mechanics import spent
from rulelawyer.checker.english.scenes.scene import Figure
from rulelawyer.checker.english.scenes.telling import Teller
from rulelawyer.checker.english.scenes.timing import comes_later, whole_turn, window
from rulelawyer.grammar.model import Signature

_MOST_HELPERS = 30


def flow(
    teller: Teller,
    expression: str,
    seat: str,
    count: Any,
    extras: Extras,
    can: bool,
    about: Any = None,
    event: str = "",
) -> Asked:
    """How much of something comes or goes over the moves that the question describes."""
    scene = teller.scene
    if can:
        scene.default_zone = scene.survey.hand
        while extra := extras.take("from"):
            extras.left.append(replace(extra, kind="with"))
        teller.conditions(extras, seat)
        extras.take("this_turn", "each_turn")
        means = [each for each in scene.figures if each.side in ("", teller.cast.me)]
        pooled = any(f"{teller.cast.me}.{pool}" in scene.facts for pool in scene.survey.pools)
        if not scene.given and not ((means or pooled) and all(each.name for each in means)):
            raise UnclearError("name the cards that there are to do it with")
        for figure in means:
            figure.zone = figure.home or scene.survey.hand
        scene.default_zone = scene.survey.field or scene.survey.hand
        teller.stage(teller.turn or (teller.cast.me if means or pooled else seat))
        scene.doubted = (0,)
        if isinstance(count, Count) and count.value is not None:
            if count.compare == "<=":
                raise UnclearError
            return Possibly(f"({expression}) >= {count.value}", this_turn=True)
        return Extreme(direction_of(extras), expression, "turn")
    source = extras.take_one(("from", "for"), Cards, Several, Deed, Clause)
    source = source or _means(teller, extras, event)
    if purpose := extras.take("purpose"):
        extras.left.append(Extra("if", (purpose.value,)))
    teller.conditions(extras, seat)
    if isinstance(source, Deed) and _is_suffered(teller, source, expression, event):
        teller.tell(Clause("undergo", (source,), subject=seat))
    elif isinstance(source, Deed):
        teller.act(source, about or seat)
    elif isinstance(source, Clause):
        teller.tell(source)
    elif source is not None:
        for figure in teller.cast.figures(source):
            obtain(teller, figure, seat, about)
    teller.set_going()
    if extras.take("start") or ("order" in scene.picks and not scene.steps and not extras.left):
        scene.from_setup = True
        scene.doubted += (0, NO)  # setup may do it by other means
        teller.cast.seats_named.append(seat)
        teller.cast.any_player_may_ask()
    elif teller.in_phase and scene.dealt and event == teller.calls[-1].name:
        scene.steps.append("the phase")
        scene.doubted += (len(scene.steps),)  # there may be more yet
    elif teller.in_phase and not extras.left and (not event or comes_later(teller, event)):
        teller.end_turn()
    elif teller.in_phase and scene.dealt and not extras.left:
        scene.assumed.append("only what comes of the cards that are named is counted")
    if (
        event
        and not scene.steps
        and teller.turn in scene.survey.automata
        and teller.own_phase(event)
    ):
        extras.take("each_turn", "this_turn")
    if scene.dealt:
        extras.take("each_turn")
    if (
        scene.steps
        and extras.has("turn_end")
        and not teller.in_phase
        and teller.turn in teller.cast.seats()
    ):
        labels = ["over the whole turn", "only as it ends"]
        scene.steps += ["counting starts"] * scene.pick("span", "reading", [0, 1], labels)
    window(teller, extras, seat)
    teller.take_roll(extras, event, about)
    if about and teller.calls and _is_passed_over(teller, about):
        scene.doubted += (0, NO)
    if event and not scene.figures and _at_a_moment(teller, event):
        helpers = [None, *scene.survey.cards]
        if card := scene.pick("helper", "else", helpers[:_MOST_HELPERS]):
            scene.add(name=card.name, owner=teller.cast.me, filler=True)
            scene.assumed.append(f"{teller.cast.me} has a card such as {card.name}")
        scene.doubted += (NO, 0)
    if (
        event
        and teller.calls
        and len(scene.steps) == len(teller.calls)
        and not _may_lead_to(teller, event)
    ):
        scene.doubted += (0,)  # the moves have nothing to do with what is counted
    if not scene.steps and not scene.from_setup and not teller.own_phase():
        scene.presumed.clear()
        if scene.figures or scene.facts:
            raise UnclearError
        whole_turn(teller, seat)
        scene.doubted += (0, NO)
    if any(
        each.actor == seat and _is_suffered(teller, Deed(each.name), expression, event)
        for each in teller.calls
        if each.signature.kind == "action" and not each.figures()
    ):
        scene.doubted += (0, NO)  # the seat may have been meant for its target
    if not teller.calls and not event:
        scene.doubted += (0, NO)  # it may come and go again within the turn
    return compared(expression, count)


def _is_suffered(teller: Teller, deed: Deed, expression: str, event: str) -> bool:
    """What is lost "from an attack" is lost by its target."""
    game, signature = teller.scene.game, teller.scene.game.signatures[deed.name]
    aimed = signature.kind == "action" and any(
        p.type.form == "player" for p in signature.parameters
    )
    lowers = (causation_of(game).lowers(event, each.name) for each in game.variables)
    return aimed and (expression.startswith("drop in") or (bool(event) and any(lowers)))


def at_the_cap(teller: Teller, event: Signature, seat: str, extras: Extras) -> bool:
    """With the number given and a limit on it, a gain may be what is offered or what is added."""
    scene = teller.scene
    names = [v.name for v in scene.game.variables if event in scene.survey.shifting(v.name, "+")]
    said = (
        e.measure.name for e in parts(tuple(extras.left)) if isinstance(e, Amount) and e.count.value
    )
    stated = any(f"{seat}.{name}" in scene.facts for name in names) or bool(set(said) & set(names))
    labels = ["before the limit", "after it"]
    return (
        stated
        and scene.survey.is_capped(event)
        and scene.pick("cap", "reading", [False, True], labels)
    )


def is_for(teller: Teller, rule: str, seat: str) -> bool:
    """Whether what the rule gives may go to that seat."""
    named = [
        s for s in teller.scene.survey.automata if f"({s}, " in teller.scene.survey.source(rule)
    ]
    return not named or seat in named


def _means(teller: Teller, extras: Extras, event: str) -> Cards | Deed | None:
    """ "In one raid", or "with" a card whose own text is all that could do it."""
    survey = teller.scene.survey
    if teller.scene.steps or len(extras.left) != 1 or extras.left[0].kind not in ("in", "with"):
        return None
    thing, *more = extras.left[0].value
    cards = [card for card in survey.cards if card.name == getattr(thing, "name", "")]
    worded = any(event in causation_of(survey.game).of_card(card) for card in cards)
    acted = isinstance(thing, Deed) and survey.game.signatures[thing.name].kind == "action"
    if more or not (acted or (worded and not thing.place)):
        return None
    extras.left.clear()
    return thing if worded else replace(thing, count=None) if thing.count == Count(1) else thing


def _is_passed_over(teller: Teller, figure: Figure) -> bool:
    """Whether the moves are all made with cards that only stand in, and none with this one."""
    used = [each for call in teller.calls for each in call.figures()]
    return bool(used) and figure not in used and all(each.filler for each in used)


def _may_lead_to(teller: Teller, event: str) -> bool:
    flow, names = causation_of(teller.scene.game), [call.name for call in teller.calls]
    names += [each.name for each in teller.scene.survey.phases if teller.in_phase]
    by_text = any(call.signature.kind == "action" and call.figures() for call in teller.calls)
    return event in {*names, *flow.reach(*names)} or (by_text and event in flow.by_cards())


def _at_a_moment(teller: Teller, event: str) -> bool:
    """Whether all that is told is a moment at which the event may come, given the right card."""
    calls = teller.calls
    bare = len(calls) == 1 and calls[0].signature.kind == "event" and not calls[0].arguments
    return (
        bare
        and not teller.scene.facts
        and event in causation_of(teller.scene.game).reach(calls[0].name)
    )


def obtain(teller: Teller, figure: Figure, seat: str, target: Figure | None = None) -> None:
    """What a card gives is what comes of using it, in the first way that gives anything."""
    scene = teller.scene
    dealt = scene.survey.dealing()
    if dealt and (seat in scene.survey.automata or teller.turn in scene.survey.automata):
        if figure.count > 1:
            raise UnclearError
        if figure not in scene.dealt:
            teller.deal(figure)
    elif target is not None:
        teller.use_on(figure, target)
    elif not any(figure in call.figures() for call in teller.calls):
        scene.doubted += (0,) if figure.name else (0, NO)
        teller.use(figure, figure.side or teller.cast.me)


def effect_of(teller: Teller, event: Signature, number: str, target: Any) -> str:
    """Where the event alters its own number, what counts is the change that it makes."""
    survey = teller.scene.survey
    if not survey.tempers(event.name, number):
        return ""
    changed = re.findall(rf"\b{event.parameters[0].name}\.(\w+) ([-+])=", survey.source(event.name))
    if len(changed) != 1 or target is None:
        raise UnclearError
    holder = target.value if isinstance(target, Figure) else target
    teller.scene.doubted += OPEN
    return f"{'change' if changed[0][1] == '+' else 'drop'} in {holder}.{changed[0][0]}"


def event(teller: Teller, call: Call, extras: Extras, can: bool) -> Asked:
    """ "How many cards do I draw", "how much damage does it take", "does it come back"."""
    asked = call.asked()
    seat = next((v for v in call.arguments.values() if v in teller.cast.seats()), call.actor)
    if call.actor in teller.scene.survey.automata:
        teller.stage(teller.turn or call.actor)
        for figure in (
            each for each in call.figures() if teller.scene.survey.is_hostile(call.name)
        ):
            figure.owner = figure.owner or teller.cast.me
    teller.binder.place(call, first=False)
    if any(e.kind == "with" and isinstance(e.value[0], Clause | Deed) for e in extras.left):
        teller.scene.doubted += (YES,) * bool(teller.scene.survey.automata)  # or by other means
    for each in teller.scene.game.variables:
        if seat and call.signature in teller.scene.survey.shifting(each.name, "-"):
            presume_some(teller, seat, each.name)
    for flag in re.findall(r"\A[^=]*?\.(\w+) = no$", teller.scene.survey.source(call.name), re.M):
        if seat and any(
            v.name == flag and v.holder.form == "player" for v in teller.scene.game.variables
        ):
            teller.scene.presumed[f"{seat}.{flag}"] = YES  # what it undoes was so
    if len(each_one := one_by_one(call)) > 1 and not can and call.tally == ANY and not asked:
        flow(teller, "", seat or teller.cast.me, None, extras, False, event=call.name)
        return Value(" and ".join(f"({bringing.brought(teller, one)})" for one in each_one))
    if dealer := teller.scene.survey.dealer(call.name):
        bare = [f.zone for f in teller.scene.figures if not (f.name or f.traits or f.count > 1)]
        bare += [e.value.zone for e in extras.left if e.kind == "where"]
        if (
            bare == [dealer[1]]
            and len(teller.scene.figures) + len(extras.left) == 1
            and call.tally == ANY
        ):
            extras.take("where")  # "from that pile" is all that is asked
            teller.scene.forget()
            teller.scene.convert = lambda _: YES
            return Explain(dealer[0])
    times = extras.take("times")
    tally = times.value if times else call.tally
    stated = [n for n, v in call.arguments.items() if isinstance(v, Count) and v.value is not None]
    if stated and not asked and tally == ANY:
        asked, tally = stated[0], call.arguments.pop(stated[0])
    elif asked:
        if tally != ANY:
            raise UnclearError
        tally = None
    subject = call.text(True)
    if any(isinstance(value, list) for value in call.arguments.values()):
        raise UnclearError
    expression = f"total {asked} of {subject}" if asked else f"times {subject}"
    if asked:
        own = {each.name for each in teller.scene.game.variables if each.holder.form == "player"}
        units = units_of(teller.scene.game).items()
        alike = (es for unit, es in units if (call.signature, asked) in es and unit not in own)
        kinds = [e.parameters[0].type for events in alike for e, _ in events]
        # Another event may count in the same word.
        teller.scene.doubted += (0,) * (kinds.count(call.signature.parameters[0].type) > 1)
        whom = call.arguments.get(call.signature.parameters[0].name)
        expression = effect_of(teller, call.signature, asked, whom) or expression
    if (
        isinstance(seat, str)
        and call.parameters("number")
        and at_the_cap(teller, call.signature, seat, extras)
    ):
        if not asked:
            raise UnclearError("ask how much")
        name = next(
            v.name
            for v in teller.scene.game.variables
            if call.signature in teller.scene.survey.shifting(v.name, "+")
        )
        expression = f"change in {seat}.{name}"
    if can and tally is not None and tally.value is not None and extras.has("if"):
        can, teller.scene.doubted = False, (NO,)  # "do I get to": what simply happens can happen
    if tally is not None and tally.extra:  # only what the move itself leads to is counted
        if not extras.has("if", "from", "for", "on") and not teller.scene.steps:
            raise UnclearError
        tally = replace(tally, extra=False)
    own = all(f.owner in ("", call.actor) for f in call.figures()) and (asked or tally == ANY)
    if own and (
        fixed := fixed_by_rule(
            teller,
            [call.name],
            call.arguments.get(asked) or (tally if asked else None),
            extras,
            call.figures(),
        )
    ):
        if not is_for(teller, getattr(fixed, "name", ""), seat or teller.cast.me) and seat:
            raise UnclearError
        return fixed
    about = next(iter(call.figures()), None)
    if asked and _is_yet_to_spend(teller, call):
        can = True
    if asked and any(
        f"{teller.cast.me}.{pool}" in teller.scene.facts for pool in teller.scene.survey.pools
    ):
        teller.scene.doubted += (0,)  # it may only be that the pool is not spent yet
    found = flow(teller, expression, seat or teller.cast.me, tally, extras, can, about, call.name)
    doers = [each.actor for each in teller.calls if each.actor] or [teller.turn or teller.cast.me]
    if (
        call.actor
        and call.actor not in call.arguments.values()
        and call.actor not in (doers[-1], teller.turn)
    ):
        raise UnclearError  # the event does not say who did it, so it is whoever is playing
    if tally == ANY and isinstance(found, Value) and not teller.scene.convert:
        if any(each.name == call.name for each in teller.calls):
            raise UnclearError
        if (effect := teller.scene.survey.done_otherwise(call.signature)) is not None:
            flag, value = effect
            if len(figures := call.figures()) != 1 or figures[0].first_use:
                teller.scene.doubted += (NO,)
            else:
                figures[0].state.setdefault(flag, YES if value == NO else NO)
                return Value(f"{figures[0].value}.{flag} = {value}")
        return Value(bringing.brought(teller, call))
    rerouted = any(
        f"instead of {call.name}(" in rule.source for rule in teller.scene.game.rules.values()
    )
    if asked and not rerouted and any(each.name == call.name for each in teller.calls):
        raise UnclearError  # it would only repeat the question's own number
    return found


def _is_yet_to_spend(teller: Teller, event: Call) -> bool:
    """Whether the event comes of spending a pool that the asker has, and is not told to spend."""
    scene, flow = teller.scene, causation_of(teller.scene.game)
    actions = [a for a in scene.survey.actions if a.parameters and event.name in flow.reach(a.name)]
    pools = [f"{teller.cast.me}.{spent(each.parameters[-1])}" for each in actions]
    return any(pool in scene.facts for pool in pools) and not any(
        c.signature in actions for c in teller.calls
    )


def fixed_by_rule(
    teller: Teller, events: list[str], count: Any, extras: Extras, causes: Sequence[Figure] = ()
) -> Asked | None:
    """An amount that a keyword or a state of affairs gives is read from the rule that gives it."""
    scene = teller.scene
    names = [str(t.value) for f in causes for t in f.traits if t.kind == "member" and not f.name]
    said = [c for e in extras.left if e.kind == "if" for c in e.value]
    if not names and len(said) == len(extras.left) == 1 and said[0].frames:
        plain = not (said[0].objects or said[0].extras or said[0].marks - {"past"})
        names = [f.name for f in said[0].frames[:1] if f.kind == "term" and plain]
    elif extras.left or len(causes) != 1 or causes[0].state:
        return None
    if len(names) == 1 and count is None and not scene.steps and len(events) == 1:
        rules = scene.survey.answering(names[0], events[0])
        if len(rules) == 1 and not any(
            f.name or f.traits or f.state
            for f in causes
            if not f.traits or names[0] not in [t.value for t in f.traits]
        ):
            extras.left.clear()
            scene.figures.clear()
            scene.convert = lambda _: YES
            return Explain(rules[0])
    found = scene.survey.constant(names[0], events) if len(names) == 1 else None
    if found is None or scene.steps or not isinstance(count, Count) or count.compare != "=":
        return None
    extras.left.clear()
    scene.figures.clear()
    rule, number = found
    scene.convert = lambda _: (
        number if count.value is None else YES if count.value == number else NO
    )
    return Explain(rule)


def presume_some(teller: Teller, seat: str, variable: str) -> None:
    """To ask about losing something takes it for granted that there is some to lose."""
    scene, number = teller.scene, teller.scene.survey.variable(variable, "player")
    if not number.array.initial[0]:
        scene.presumed[f"{seat}.{variable}"] = min(10, number.type.high)
