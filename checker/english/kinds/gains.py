"""Questions of what is gained or lost of a player's own numbers."""

from __future__ import annotations

from dataclasses import replace

from ....grammar.model import Signature
from ...ask.question import Asked, Explain, Possibly
from ..meaning import (
    ANY,
    Amount,
    Cards,
    Clause,
    Deed,
    Extra,
    Measure,
    Quantity,
    UnclearError,
)
from ..scenes.calls import Call, Extras
from ..scenes.scene import Figure
from ..scenes.telling import Teller
from .amounts import quantity
from .fixed import fixed_by_rule, is_for
from .flows import (
    at_the_cap,
    flow,
    obtain,
    presume_some,
)
from .units import deals, in_units


def change(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Gain", "lose" and "give", of any number that a player has."""
    scene, cast = teller.scene, teller.cast
    amount: Amount = clause.objects[0]
    measure: Measure = amount.measure
    if len(clause.objects) > 1:
        return _all_at_once(teller, clause, extras)
    if "order" in scene.picks and not scene.steps and not extras.left:
        extras.left.append(Extra("start"))  # "going second, how much do I get"
    if clause.verb == "gain" and measure.kind == "player" and extras.has("start", "per_player"):
        return quantity(teller, Quantity(measure, clause.subject), amount.count, extras)
    if measure.kind == "unit" and clause.verb == "give":
        return deals(teller, clause, extras)
    if measure.kind == "column" and clause.verb == "give" and not extras.left:
        return quantity(teller, Quantity(measure, clause.subject), amount.count, extras)
    if measure.kind == "state" and clause.verb == "drop" and not cast.is_seat(clause.subject):
        figure = cast.figure(clause.subject)
        found = flow(
            teller,
            f"change in {figure.value}.{measure.name}",
            cast.me,
            amount.count,
            extras,
            False,
            figure,
        )
        scene.checks.append((f"{figure.value} in {scene.survey.field}", len(scene.steps)))
        return found
    if measure.kind != "player" or measure.name not in (
        "",
        *(v.name for v in scene.game.variables),
    ):
        raise UnclearError
    if not measure.name:
        measure = replace(measure, name=scene.pick("pool", "reading", scene.survey.pools))
    if clause.verb == "give" and scene.survey.scoring(measure.name):
        raise UnclearError
    events = [each.name for each in scene.survey.shifting(measure.name, "+")]
    if clause.verb == "gain" and (fixed := fixed_by_rule(teller, events, amount.count, extras)):
        if clause.subject and not is_for(
            teller, getattr(fixed, "name", ""), cast.seat(clause.subject)
        ):
            raise UnclearError
        return fixed
    if clause.verb == "give" and isinstance(clause.subject, Clause):
        teller.tell(clause.subject)
        seat = teller.calls[-1].actor or cast.me
        if (taker := extras.take("taker")) and cast.seat(taker.value) != seat:
            raise UnclearError
        if any(not figure.name and not figure.filler for figure in scene.figures):
            scene.doubted += (0,)
    elif clause.verb == "give":
        taker = extras.take("taker")
        seat = cast.seat(taker.value) if taker else cast.me
        if cast.is_seat(clause.subject) or clause.subject is None:
            raise UnclearError
        extras.take("together")
        figures = cast.figures(clause.subject)
        _use_each(teller, figures, seat, measure.name, extras)
    else:
        seat = cast.seat(clause.subject) if clause.subject else cast.me
    name = f"{seat}.{measure.name}"
    expression = f"{'drop' if clause.verb == 'drop' else 'change'} in {name}"
    adding = scene.survey.shifting(measure.name, "+")
    if clause.verb == "drop":
        presume_some(teller, seat, measure.name)
    if clause.verb != "drop" and len(adding) == 1:  # it may be spent or lost again by the end
        expression = f"total {adding[0].parameters[1].name} of {adding[0].name}({seat})"
    if clause.verb != "drop" and len(adding) == 1 and at_the_cap(teller, adding[0], seat, extras):
        expression = f"change in {name}"
    scene.only_yes |= clause.verb == "give" and clause.mode == "can"
    if amount.count.extra and amount.count.value and len(adding) == 1 and clause.verb != "drop":
        gain = f"times {adding[0].name}({seat}, {amount.count.value})"  # "the 15": that very gain
        return flow(teller, gain, seat, ANY, extras, False, event=adding[0].name)
    if amount.count.extra and not (scene.steps and not teller.in_phase):
        return _bonus(teller, adding, extras, seat)
    found = flow(teller, expression, seat, amount.count, extras, "can" in clause.marks)
    several = len(teller.calls) > 1 or sum(not each.filler for each in scene.figures) > 1
    if amount.count.extra and amount.count.value is None and several:
        raise UnclearError  # more than what?
    return found


def yields(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "How much is that", of the moves that are told of."""
    scene, amount = teller.scene, clause.first
    teller.conditions(
        extras, teller.cast.seat(clause.subject) if clause.subject else teller.cast.me
    )
    teller.set_going()
    loose = [each for each in scene.figures if any(t.kind == "text" for t in each.traits)]
    if loose and not teller.calls:
        teller.use_on(loose[0], teller.cast.opponent())
    if not teller.calls:
        raise UnclearError
    if amount.measure.kind == "unit":
        return in_units(teller, amount, None, extras)
    seat = clause.subject or next((c.actor for c in reversed(teller.calls) if c.actor), None)
    return change(teller, replace(clause, verb="gain", subject=seat), extras)


def _use_each(
    teller: Teller, figures: list[Figure], seat: str, number: str, extras: Extras
) -> None:
    """What cards give "in total" includes playing them; and beside others, what those enable."""
    scene, survey = teller.scene, teller.scene.survey
    told = [clause for each in extras.left if each.kind == "if" for clause in each.value]
    if any(each.frames for each in told) and (
        extras.total or any(Extra("total") in each.extras for each in told)
    ):
        for figure in figures:
            teller.use(figure, seat, (survey.hand,))
    teller.conditions(extras, seat)
    extras.take("together")
    others = any(f not in figures and f.side in ("", seat) for f in scene.figures)
    for figure in figures:
        if any(figure in call.figures() for call in teller.calls):
            continue
        obtain(teller, figure, seat)
        printed = next((each.values for each in survey.cards if each.name == figure.name), {})
        for action in survey.actions_on(survey.field) if others else ():
            texts = map(printed.get, scene.game.rules[action.name].mentions)
            gives = any(isinstance(text, str) and number in text.lower() for text in texts)
            fresh = all(call.name != action.name for call in teller.calls)
            enabled = gives and fresh and survey.needs_company(action)
            if enabled and scene.pick(scene.key("enabled"), "else", [True, False]):
                scene.checks.append((f"change in {seat}.{number} > 0", len(scene.steps)))
                teller.do(Call(action, seat, {action.parameters[0].name: figure}))


def _all_at_once(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Whether one use of a card can give some of each."""
    seat = teller.cast.me
    if clause.verb != "give" or any(
        e.count != ANY or e.measure.kind != "player" for e in clause.objects
    ):
        raise UnclearError
    figure, deed = teller.cast.figure(clause.subject), extras.take_one(("from", "with", "in"), Deed)
    extras.take("together")
    if deed is None:
        raise UnclearError
    teller.act(deed, figure)
    return Possibly(" and ".join(f"change in {seat}.{e.measure.name} > 0" for e in clause.objects))


def _bonus(teller: Teller, events: list[Signature], extras: Extras, seat: str) -> Asked:
    """The fixed amount that a rule adds for such a card, beside what any card gives."""
    scene = teller.scene
    source = extras.take_one(("from", "for", "on"), Cards)
    teller.conditions(extras)
    traits = [t for each in (*scene.figures, *filter(None, [source])) for t in each.traits]
    found = (
        scene.survey.constant(str(traits[0].value), [e.name for e in events])
        if len(traits) == 1
        else None
    )
    if found is None or (source and source.count) or any(f.count > 1 for f in scene.figures):
        raise UnclearError
    if not is_for(teller, found[0], seat):
        raise UnclearError
    scene.forget()
    scene.convert = lambda _: found[1]
    return Explain(found[0])
