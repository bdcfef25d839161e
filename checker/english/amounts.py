"""Questions whose answer is a number or another value, or that compare one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from rulelawyer.checker.ask.question import Asked, Explain, Extreme, Possibly, Value
from rulelawyer.checker.ask.verdict import NO, YES
from rulelawyer.checker.english import holding
from rulelawyer.checker.english.calls import Call, Extras
from rulelawyer.checker.english.lexicon import lexicon_of
from rulelawyer.checker.english.meaning import (
    ANY,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Measure,
    Quantity,
    Several,
    UnclearError,
)
from rulelawyer.checker.english.scene import Figure
from rulelawyer.checker.english.telling import Teller
from rulelawyer.checker.english.thesaurus import gist
from rulelawyer.checker.english.timing import its_own_phase, whole_turn, window
from rulelawyer.checker.english.words import spaced, stems
from rulelawyer.grammar.model import Signature


def compared(expression: str, count: Any) -> Value:
    """The value itself where it is asked for, and otherwise whether it is as stated."""
    if isinstance(count, Count) and count.value is not None:
        return Value(f"({expression}) {count.compare} {count.value}")
    return Value(
        f"{expression} = {count}" if isinstance(count, str) and count != "?" else expression
    )


def _direction(extras: Extras, default: str = "most") -> Literal["most", "least"]:
    said = extras.take("extreme")
    return "least" if (said.value if said else default) == "least" else "most"


def term(teller: Teller, call: Call, extras: Extras, extreme: str = "", can: bool = False) -> Asked:
    scene, cast = teller.scene, teller.cast
    groups = call.parameters("cards")
    if groups and (extreme or can):
        return _best_group(teller, call, extras, extreme or "most")
    if extreme or call.asked() or any(value == "?" for value in call.arguments.values()):
        raise UnclearError
    for parameter in call.open("player"):
        call.arguments[parameter.name] = call.actor or cast.me
        cast.seats_named.append(cast.me)
    for parameter in groups:
        figures = call.arguments.get(parameter.name)
        if not figures or not scene.survey.hand or any(not each.name for each in figures):
            raise UnclearError
        for figure in figures:
            figure.zone, figure.owner = scene.survey.hand, cast.me
        call.arguments[parameter.name] = f"{cast.me}.{scene.survey.hand}"
    if call.open("card", "kind", "enum"):
        raise UnclearError
    figures = call.figures()
    rules = [scene.game.rules[name] for name in call.signature.rules if name in scene.game.rules]
    if any("opposes(me, " in rule.source for rule in rules):
        for figure in figures:
            figure.owner = figure.owner or cast.opponent(call.actor)
    holder = next((v for v in call.arguments.values() if v in cast.seats()), call.actor)
    teller.conditions(extras, figures[0] if figures and not holder else holder)
    if call.value is not None and not scene.steps and not call.parameters("card"):
        extras.take("start") if "start" in _gist_of(call.signature) else None
        if not scene.figures and not scene.facts and call.parameters("player"):
            cast.any_player_may_ask()
    for parameter in call.open("flag"):
        call.arguments[parameter.name] = _flag(teller, parameter.name, extras)
    for parameter in call.open("number"):
        rolled = extras.take("number")
        if not rolled and teller.rolled is None:
            raise UnclearError
        call.arguments[parameter.name], teller.rolled = (
            rolled.value if rolled else Count(teller.rolled),
            None,
        )
    if any(isinstance(n, Count) and n.compare != "=" for n in call.arguments.values()):
        raise UnclearError
    if not scene.steps and scene.survey.is_constant(call.name):
        extras.take("turn_end", "each_turn") if "most" in _gist_of(call.signature) else None
    window(teller, extras, cast.me)
    if scene.steps and call.value is not None and not figures:
        # Moves that leave the term as it was may be asking about another one.
        scene.checks.append((f"change in {call.text(True)} != 0", len(scene.steps)))
    if call.value is None and not (scene.steps or scene.figures or scene.facts or scene.given):
        if call.parameters("player") and len(call.signature.parameters) == 1:
            scene.doubted = (NO,)  # "can I win" is not "have I won"
    return compared(call.text(True), call.value)


def _flag(teller: Teller, name: str, extras: Extras) -> str:
    """A flag parameter follows from a die, by the term that is named for it."""
    for each in teller.scene.game.signatures.values():
        if each.name in (name, f"is_{name}") and [p.type.form for p in each.parameters] == [
            "number"
        ]:
            said = [
                e
                for e in extras.left
                if e.kind == "outcome" and e.value.frames[0].name == each.name
            ]
            if said:
                extras.left.remove(said[0])
                return YES
            rolled = extras.take("number")
            face, teller.rolled = rolled.value.value if rolled else teller.rolled, None
            if face is not None:
                return f"{each.name}({face})"
    return NO


def _gist_of(signature: Signature) -> frozenset[str]:
    return gist(stems(" ".join([spaced(signature.name), *signature.reads])))


def _best_group(teller: Teller, call: Call, extras: Extras, extreme: str) -> Asked:
    """Over the groups that the listed cards make or, with none listed, over any."""
    scene = teller.scene
    actions = scene.survey.group_actions()
    action = scene.pick("group", "reading", actions, [each.name for each in actions])
    if len(call.signature.parameters) != 1 or (isinstance(call.value, Count) and call.value.value):
        raise UnclearError
    group = next(each.name for each in action.parameters if each.type.form == "cards")
    expression, direction = f"{call.name}({group})", _direction(extras, extreme)
    deed = extras.take_one(("in", "with", "for", "from"), Deed)
    if deed and deed != Deed(action.name):
        raise UnclearError
    if not (scene.figures or scene.given or extras.left):
        return Extreme(direction, expression, "any", action.name)
    holding.deal(teller, action, (), extras)
    if sum(figure.count for figure in scene.figures) < 3 and not scene.given:
        raise UnclearError("list all the cards that there are to choose from")
    return Extreme(direction, expression, "move", action.name)


def quantity(
    teller: Teller, what: Quantity, count: Any, extras: Extras, can: bool = False
) -> Asked:
    scene, cast, measure = teller.scene, teller.cast, what.measure
    bound = lexicon_of(scene.game).bags.get(gist(stems(f"{what.extreme} {spaced(measure.name)}")))
    if what.extreme and bound and bound != measure.name:
        return quantity(
            teller, replace(what, measure=Measure("term", bound), extreme=""), count, extras
        )
    if measure.kind == "term":
        call = Call(scene.game.signatures[measure.name], value=count)
        parameters = {each.name: each for each in call.signature.parameters}
        for name, value in what.arguments:
            teller.binder.fill(call, parameters[name], value) if name in parameters else None
        if isinstance(what.of, Deed):
            if not call.parameters("cards") or not what.extreme:
                raise UnclearError
        elif what.of is not None:
            forms = ("player",) if cast.is_seat(what.of) else ("card", "kind", "cards")
            fitting = call.open(*forms)
            single = isinstance(what.of, Cards) and not what.of.count
            if fitting and not (single and fitting[0].type.form == "cards"):
                teller.binder.fill(call, fitting[0], what.of)
            elif (
                call.signature.parameters
                or not cast.is_seat(what.of)
                or cast.seat(what.of) not in scene.game.seats[: scene.game.players]
            ):
                raise UnclearError
        return term(teller, call, extras, what.extreme, can)
    if measure.kind == "player" and (scoring := scene.survey.scoring(measure.name)):
        if what.extreme or not (what.of is None or cast.is_seat(what.of)):
            scored = replace(what, measure=Measure("term", scoring.name))
            return quantity(teller, scored, count, extras, can)
    if measure.kind == "setting" and what.extreme and not what.of:
        modal = frozenset({"must" if what.extreme == "least" else "can"})
        return teller.ask(Clause("join", (), (), Amount(count, measure), modal), extras)
    if what.extreme or extras.has("extreme"):
        return _utmost(teller, what, extras)
    if measure.kind == "setting":
        raise UnclearError
    if measure.kind in ("column", "state"):
        return _of_card(teller, what, count, extras)
    seat = cast.seat(what.of) if what.of else cast.me
    cast.seats_named.append(seat)
    name = f"{seat}.{measure.name}" if measure.kind == "player" else measure.name
    start = extras.take("start")
    teller.conditions(extras, seat)
    if teller.in_phase and seat != teller.turn and not extras.left:
        teller.end_turn()
    window(teller, extras, seat)
    if can:
        raise UnclearError
    if start or not (scene.steps or scene.given):
        if scene.steps or scene.figures or scene.facts:
            raise UnclearError
        scene.from_setup = True
        cast.any_player_may_ask()
        if _set_up_later(teller, measure.name):
            raise UnclearError
    return compared(name, count)


def _set_up_later(teller: Teller, name: str) -> bool:
    """Whether play opens with phases of preparation, so that setup's end is not the start."""
    survey = teller.scene.survey
    return any("go to " in r.source for r in survey.game.rules.values() if r.kind == "setup")


def _of_card(teller: Teller, what: Quantity, count: Any, extras: Extras) -> Asked:
    scene, name = teller.scene, what.measure.name
    if isinstance(what.of, Several):
        extras.take("together")
        figures = teller.cast.figures(what.of)
        for figure in figures:
            figure.last_use = ("box", "")
        return compared(" + ".join(f"{f.count} * {f.kind}.{name}" for f in figures), count)
    figure = teller.cast.figure(what.of)
    if purpose := extras.take("purpose"):
        frames = teller.binder.frames(purpose.value, "action")
        if (
            purpose.value.objects
            or purpose.value.extras
            or not any(name in scene.game.rules[f.name].mentions for f in frames)
        ):
            raise UnclearError
    teller.conditions(extras, figure)
    window(teller, extras, figure.side or teller.cast.me)
    if what.measure.kind == "column":
        if scene.steps or figure.state:  # what is printed is not what play has made of it
            return _left_of(teller, figure, name, count)
        if scene.facts or len(scene.figures) > 1:
            raise UnclearError
        figure.last_use = ("box", "")
        return compared(f"{figure.count} * " * (figure.count > 1) + f"{figure.kind}.{name}", count)
    if not scene.steps and not figure.placed:
        raise UnclearError
    return compared(f"{figure.value}.{name}", count)


def _left_of(teller: Teller, figure: Figure, column: str, count: Any) -> Asked:
    """By a term named for the column, such as `fuel_left`."""
    for each in teller.scene.game.signatures.values():
        named = set(stems(spaced(each.name))) - set(stems("left remaining current"))
        if (
            each.kind == "term"
            and named == set(stems(spaced(column)))
            and len(each.parameters) == 1
        ):
            teller.scene.checks.append((f"{figure.value} in {teller.scene.survey.field}", 99))
            return compared(f"{each.name}({figure.value})", count)
    raise UnclearError


def _utmost(teller: Teller, what: Quantity, extras: Extras) -> Asked:
    direction, name = _direction(extras, what.extreme), what.measure.name
    if what.measure.kind != "column" or extras.left:
        raise UnclearError
    cards = what.of or Cards()
    if (
        not isinstance(cards, Cards)
        or cards.count not in (None, Count(1))
        or cards != Cards("", cards.traits, cards.count, cards.article, cards.plural)
    ):
        raise UnclearError
    if teller.scene.game.deck_rules:
        raise UnclearError
    test = holding.condition(cards.traits, "")
    word = {"most": "highest", "least": "lowest"}[direction]
    return Value(f"{word} c.{name} for c in box{f' where {test}' * bool(test)}")


def flow(
    teller: Teller,
    expression: str,
    seat: str,
    count: Any,
    extras: Extras,
    can: bool,
    about: Any = None,
) -> Asked:
    """How much of something comes or goes over the moves that the question describes."""
    scene = teller.scene
    if can:
        scene.default_zone = scene.survey.hand
        while extra := extras.take("from"):
            extras.left.append(replace(extra, kind="with"))
        teller.conditions(extras, seat)
        extras.take("this_turn", "each_turn")
        if not scene.given and not (scene.figures and all(each.name for each in scene.figures)):
            raise UnclearError("name the cards that there are to do it with")
        for figure in scene.figures:
            figure.zone = figure.home or scene.survey.hand
        teller.stage(teller.turn or seat)
        scene.doubted = (0,)
        if isinstance(count, Count) and count.value is not None:
            if count.compare == "<=":
                raise UnclearError
            return Possibly(f"({expression}) >= {count.value}", this_turn=True)
        return Extreme(_direction(extras), expression, "turn")
    source = extras.take_one(("from", "for"), Cards, Several, Deed, Clause)
    if purpose := extras.take("purpose"):
        extras.left.append(Extra("if", (purpose.value,)))
    teller.conditions(extras, seat)
    if isinstance(source, Deed):
        teller.do(teller.binder.deed(source, seat, about))
    elif isinstance(source, Clause):
        teller.tell(source)
    elif source is not None:
        for figure in teller.cast.figures(source):
            obtain(teller, figure, seat)
    if extras.take("start") or ("order" in scene.picks and not scene.steps and not extras.left):
        scene.from_setup = True
        teller.cast.seats_named.append(seat)
        teller.cast.any_player_may_ask()
    elif teller.in_phase and not extras.left:
        teller.end_turn()
    window(teller, extras, seat)
    if not scene.steps and not scene.from_setup and not its_own_phase(teller):
        scene.presumed.clear()
        if scene.figures or scene.facts:
            raise UnclearError
        whole_turn(teller, seat)
        scene.doubted += (0, NO)
    return compared(expression, count)


def obtain(teller: Teller, figure: Figure, seat: str) -> None:
    """What a card gives is what comes of using it, in the first way that gives anything."""
    scene = teller.scene
    scene.doubted += (0,)
    dealt = [each for each in scene.survey.events if scene.survey.dealer(each.name)]
    if dealt and seat in scene.game.seats[scene.game.players :]:
        teller.do(Call(dealt[0], seat, {dealt[0].parameters[0].name: figure}))
    else:
        teller.use(figure, figure.side or teller.cast.me)


def event(teller: Teller, call: Call, extras: Extras, can: bool) -> Asked:
    """ "How many cards do I draw", "how much damage does it take", "does it come back"."""
    asked = call.asked()
    seat = next((v for v in call.arguments.values() if v in teller.cast.seats()), call.actor)
    teller.binder.place(call, first=False)
    for each in teller.scene.game.variables:
        if seat and call.signature in teller.scene.survey.shifting(each.name, "-"):
            _presume(teller, seat, each.name)
    for flag in re.findall(r"\A[^=]*?\.(\w+) = no$", teller.scene.survey.source(call.name), re.M):
        if seat and any(
            v.name == flag and v.holder.form == "player" for v in teller.scene.game.variables
        ):
            teller.scene.presumed[f"{seat}.{flag}"] = YES  # what it undoes was so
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
    if can and tally is not None and tally.value is not None and extras.has("if"):
        can, teller.scene.doubted = False, (NO,)  # "do I get to": what simply happens can happen
    if tally is not None and tally.extra:  # only what the move itself leads to is counted
        if not extras.has("if", "from", "for", "on") and not teller.scene.steps:
            raise UnclearError
        tally = replace(tally, extra=False)
    own = all(f.owner in ("", call.actor) for f in call.figures()) and (asked or tally == ANY)
    if own and (
        fixed := _fixed(
            teller,
            [call.name],
            call.arguments.get(asked) or (tally if asked else None),
            extras,
            call.figures(),
        )
    ):
        return fixed
    found = flow(teller, expression, seat or teller.cast.me, tally, extras, can)
    doers = [each.actor for each in teller.calls if each.actor] or [teller.cast.me]
    if call.actor and call.actor not in call.arguments.values() and call.actor != doers[-1]:
        raise UnclearError  # the event does not say who did it, so it is whoever is playing
    if tally == ANY and isinstance(found, Value):
        if any(each.name == call.name for each in teller.calls):
            raise UnclearError
        if (effect := teller.scene.survey.done_otherwise(call.signature)) is not None:
            flag, value = effect
            if len(figures := call.figures()) != 1 or figures[0].first_use:
                teller.scene.doubted += (NO,)
            else:
                figures[0].state.setdefault(flag, YES if value == NO else NO)
                return Value(f"{figures[0].value}.{flag} = {value}")
        return Value(f"happens {subject}")
    if asked and any(each.name == call.name for each in teller.calls):
        raise UnclearError  # it would only repeat the question's own number
    return found


def _fixed(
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


def _presume(teller: Teller, seat: str, variable: str) -> None:
    """To ask about losing something takes it for granted that there is some to lose."""
    scene, number = teller.scene, teller.scene.survey.variable(variable, "player")
    if not number.array.initial[0]:
        scene.presumed[f"{seat}.{variable}"] = min(10, number.type.high)


def change(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Gain", "lose" and "give", of any number that a player has."""
    scene, cast = teller.scene, teller.cast
    amount: Amount = clause.objects[0]
    measure: Measure = amount.measure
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
    if measure.kind != "player":
        raise UnclearError
    if clause.verb != "drop" and (scoring := scene.survey.scoring(measure.name)):
        call = Call(scoring, value=amount.count)
        listed = None if cast.is_seat(clause.subject) else clause.subject
        can = "can" in clause.marks
        if not can:
            listed = listed or extras.take_one(("with", "for", "from"), Several, Clause)
        if not can and not listed and (told := extras.take("if")):
            made = told.value[0]
            if (
                len(told.value) > 1
                or made.extras
                or made.marks - {"past"}
                or len(made.objects) != 1
            ):
                raise UnclearError
            if not any(
                teller.binder.signature(f) in scene.survey.group_actions() for f in made.frames
            ):
                raise UnclearError
            listed = made.objects[0]
        if isinstance(listed, Cards) or not (listed or can):
            raise UnclearError
        if listed:
            teller.binder.fill(call, scoring.parameters[0], listed)
        return term(teller, call, extras, can=can)
    events = [each.name for each in scene.survey.shifting(measure.name, "+")]
    if clause.verb == "gain" and (fixed := _fixed(teller, events, amount.count, extras)):
        return fixed
    if clause.verb == "give" and isinstance(clause.subject, Clause):
        teller.tell(clause.subject)
        seat = teller.calls[-1].actor or cast.me
        if (taker := extras.take("taker")) and cast.seat(taker.value) != seat:
            raise UnclearError
        if any(not figure.name and not figure.filler for figure in scene.figures):
            scene.doubted = (0,)
    elif clause.verb == "give":
        taker = extras.take("taker")
        seat = cast.seat(taker.value) if taker else cast.me
        if cast.is_seat(clause.subject) or clause.subject is None:
            raise UnclearError
        figures = cast.figures(clause.subject)
        if extras.has("if"):
            teller.conditions(extras, seat)
        for figure in figures:
            if not any(figure in call.figures() for call in teller.calls):
                obtain(teller, figure, seat)
    else:
        seat = cast.seat(clause.subject) if clause.subject else cast.me
    name = f"{seat}.{measure.name}"
    expression = f"{'drop' if clause.verb == 'drop' else 'change'} in {name}"
    adding = scene.survey.shifting(measure.name, "+")
    if clause.verb == "drop":
        _presume(teller, seat, measure.name)
    if clause.verb != "drop" and len(adding) == 1:  # it may be spent or lost again by the end
        expression = f"total {adding[0].parameters[1].name} of {adding[0].name}({seat})"
    if amount.count.extra and not (scene.steps and not teller.in_phase):
        raise UnclearError
    return flow(teller, expression, seat, amount.count, extras, "can" in clause.marks)
