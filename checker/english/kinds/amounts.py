"""Questions whose answer is a number or another value, or that compare one."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any, Literal

from ....grammar.model import Signature
from ...ask.question import Asked, Value
from ...ask.verdict import NO, YES
from ..meaning import (
    HOW_MANY,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Measure,
    Pronoun,
    Quantity,
    Several,
    UnclearError,
)
from ..parsing.lexicon import lexicon_of
from ..parsing.thesaurus import gist
from ..parsing.words import spaced, stems
from ..scenes.calls import Call, Extras, one_by_one
from ..scenes.causation import causation_of
from ..scenes.scene import Figure
from ..scenes.telling import Teller
from ..scenes.timing import window
from . import limits, printed
from .printed import compared


def direction_of(extras: Extras, default: str = "most") -> Literal["most", "least"]:
    said = extras.take("extreme")
    return "least" if (said.value if said else default) == "least" else "most"


def term(teller: Teller, call: Call, extras: Extras, extreme: str = "", can: bool = False) -> Asked:
    scene, cast = teller.scene, teller.cast
    groups = call.parameters("cards")
    if extreme or (groups and can) or call.asked() or "?" in call.arguments.values():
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
    if any(figure.count > 1 for figure in figures):
        raise UnclearError
    rules = [scene.game.rules[name] for name in call.signature.rules if name in scene.game.rules]
    if any("opposes(me, " in rule.source for rule in rules):
        for figure in figures:
            figure.owner = figure.owner or cast.opponent(call.actor)
    holder = next((v for v in call.arguments.values() if v in cast.seats()), call.actor)
    teller.conditions(extras, figures[0] if figures and not holder else holder)
    _whose(teller, figures)
    if call.value is not None and len(figures) == 1:
        scene.printed += [(figures[0], c) for c in [scene.survey.columns_of(call.name)] if c]
    if not call.signature.parameters and teller.calls and not _bears_on(teller, call.name):
        raise UnclearError
    if call.value is not None and not scene.steps and not call.parameters("card"):
        if "start" in _gist_of(call.signature):
            extras.take("start")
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
    limit = scene.survey.is_constant(call.name) and "most" in _gist_of(call.signature)
    if limit and not scene.steps:
        extras.take("turn_end", "each_turn")
    extras.take("this_turn")
    if any("game_ends" in rule.mentions for rule in rules):
        extras.take("game_end")  # that is when the term is looked at
    window(teller, extras, cast.me)
    if scene.steps and call.value is not None and not figures:
        # Moves that leave the term as it was may be asking about another one.
        scene.checks.append((f"change in {call.text(True)} != 0", len(scene.steps)))
    told = scene.steps or scene.figures or scene.facts or scene.given
    of_a_seat = [each.type.form for each in call.signature.parameters] == ["player"]
    if call.value is None and of_a_seat and not told:
        scene.doubted += (NO,)  # "can I win" is not "have I won"
    several = [n for n, v in call.arguments.items() if isinstance(v, list)]
    if several and call.value is None:  # "are A and B allied"
        return Value(" and ".join(each.text(True) for each in one_by_one(call)))
    return compared(call.text(True), call.value)


def _whose(teller: Teller, figures: list[Figure]) -> None:
    """A card that is nobody's may be the asker's, or lie with the others that are spoken of."""
    scene, me = teller.scene, teller.cast.me
    sides = {each.side for each in scene.figures if each not in figures} - {"", me}
    for figure in (each for each in figures if not each.side and not each.home):
        seats = [me, *sorted(sides)]
        figure.owner = scene.pick(scene.key("whose"), "reading", seats, [f"{s}'s" for s in seats])


def _bears_on(teller: Teller, term: str) -> bool:
    """Whether the term can change in play, or else the moves that are told of look at it."""
    game, flow = teller.scene.game, causation_of(teller.scene.game)
    own = {
        n
        for rule in game.signatures[term].rules
        if rule in game.rules
        for n in game.rules[rule].mentions
    }
    moves = {name for call in teller.calls for name in (call.name, *flow.reach(call.name))}
    return bool(own - {term}) or any(
        term in game.rules[n].mentions for n in moves & set(game.rules)
    )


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
            if name in parameters:
                teller.binder.fill(call, parameters[name], value)
        if isinstance(what.of, Deed):
            raise UnclearError
        if what.of is not None:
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
    if measure.kind == "setting" and what.extreme and not what.of:
        modal = frozenset({"must" if what.extreme == "least" else "can"})
        return teller.ask(Clause("join", (), (), Amount(count, measure), modal), extras)
    rank = getattr(what.of, "rank", None)
    if what.extreme or extras.has("extreme") or rank:
        direction = direction_of(extras, what.extreme or (rank or "m")[0])
        if measure.kind == "player" and direction == "most":
            return limits.ceiling(teller, measure.name, count)
        return printed.utmost(teller, what, direction, extras)
    if measure.kind in ("setting", "unit"):
        raise UnclearError
    if measure.kind in ("column", "state"):
        return _of_card(teller, what, count, extras)
    if extras.take("per_player"):
        return _per_player(teller, what, count, extras)
    if what.of == Pronoun("it") and any(not each.top for each in scene.figures):
        raise UnclearError  # it is a card's number that is meant
    seat = cast.seat(what.of) if what.of else cast.me
    cast.seats_named.append(seat)
    name = f"{seat}.{measure.name}" if measure.kind == "player" else measure.name
    start = extras.take("start") is not None
    teller.conditions(extras, seat)
    if first := extras.take("first_turn"):
        if scene.steps or scene.figures or scene.facts:
            raise UnclearError
        teller.open_play(
            seat
            if first.value in (None, Pronoun("they"), Pronoun("he"))
            else cast.seat(first.value)
        )
        cast.any_player_may_ask()
    if teller.in_phase and seat == teller.turn:
        extras.take("this_turn")  # by its end, it would all be spent
    if teller.in_phase and seat != teller.turn and not extras.left:
        teller.end_turn()
    window(teller, extras, seat, mine=True)
    teller.take_roll(extras)
    start = start and not scene.steps  # the plain position is as setup leaves it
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


def _per_player(teller: Teller, what: Quantity, count: Any, extras: Extras) -> Asked:
    """It has to come to the same for each, at two sizes of table."""
    scene = teller.scene
    if "players" not in scene.game.settings or "players" in scene.settings or count != HOW_MANY:
        raise UnclearError
    players = scene.pick(
        "table", "reading", [n for n in scene.game.settings["players"].choices if n != 1][:2]
    )
    scene.set("players", players)
    found = quantity(teller, what, count, extras)
    scene.then(lambda n: n // int(players) if isinstance(n, int) else n)
    return found


def _set_up_later(teller: Teller, name: str) -> bool:
    """Whether play opens with phases of preparation, so that setup's end is not the start."""
    survey = teller.scene.survey
    return any("go to " in r.source for r in survey.game.rules.values() if r.kind == "setup")


def _of_card(teller: Teller, what: Quantity, count: Any, extras: Extras) -> Asked:
    scene, name = teller.scene, what.measure.name
    if isinstance(what.of, Several):
        grouped = [a for a in scene.survey.group_actions() if len(what.of.things) > 2]
        if (
            grouped
            and not extras.has("together")
            and not extras.total
            and Measure("column", name) == scene.survey.worth()
        ):
            raise UnclearError("ask what the cards add up to, or what they score")
        return printed.total(teller, what.of, name, count, extras)
    if (
        isinstance(what.of, Cards)
        and not what.of.count
        and (extras.total or (what.of.plural and what.of.article in ("the", "every")))
        and what.measure.kind == "column"
    ):
        raise UnclearError("say how many of them there are")
    each = isinstance(what.of, Cards) and what.of.article == "every" and not what.of.plural
    figure = teller.cast.figure(replace(what.of, article="a") if each else what.of or Pronoun("it"))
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
            return _as_modified(teller, figure, name, count)
        figure.last_use = ("box", "")
        scene.printed.append((figure, {name}))
        return compared(f"{figure.count} * " * (figure.count > 1) + f"{figure.kind}.{name}", count)

    return compared(f"{teller.in_its_place(figure).value}.{name}", count)


def _as_modified(teller: Teller, figure: Figure, column: str, count: Any) -> Asked:
    """By the one term that starts from that printed number alone, and that rules then change."""
    survey = teller.scene.survey
    terms = [
        each
        for each in survey.game.signatures.values()
        if each.kind == "term" and [p.type.form for p in each.parameters] == ["card"]
        if re.search(rf"(means|otherwise) \w+\.{column}$", survey.source(each.name), re.M)
    ]
    if len(terms) != 1 or figure.count > 1 or teller.scene.facts:
        raise UnclearError
    if column in ("cost", "price"):
        figure.last_use = ("box", "")
    return compared(f"{terms[0].name}({figure.kind if figure.last_use else figure.value})", count)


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
