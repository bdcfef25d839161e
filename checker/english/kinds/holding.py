"""Questions of what a zone, a deck or a group holds, may hold or must hold."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Literal

from rulelawyer.checker.ask.question import Asked, Can, Extreme, LegalDeck, Moves, Value
from rulelawyer.checker.ask.verdict import NO, YES, Reply
from rulelawyer.checker.english.kinds import permission
from rulelawyer.checker.english.meaning import (
    ANY,
    HOW_MANY,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Place,
    Pronoun,
    Quantity,
    Seat,
    Several,
    Trait,
    UnclearError,
)
from rulelawyer.checker.english.parsing.lexicon import lexicon_of
from rulelawyer.checker.english.parsing.thesaurus import gist
from rulelawyer.checker.english.parsing.words import spaced, stems
from rulelawyer.checker.english.scenes.calls import Call, Extras
from rulelawyer.checker.english.scenes.samples import condition, fits, quoted
from rulelawyer.checker.english.scenes.telling import Teller
from rulelawyer.checker.english.scenes.timing import window
from rulelawyer.grammar.model import Signature, Zone

Mode = Literal["is", "can", "must"]


def listed(things: tuple[Any, ...]) -> list[Cards]:
    cards = [c for each in things for c in (each.things if isinstance(each, Several) else [each])]
    if not cards or not all(isinstance(each, Cards) and not each.clauses for each in cards):
        raise UnclearError
    return cards


def holds(
    teller: Teller, holder: Any, things: tuple[Any, ...], mode: Mode, extras: Extras
) -> Asked:
    """`holder` is a place, a deed, a seat, or None."""
    cards = listed(things)
    inner = [each.place for each in cards if each.place]
    if where := extras.take("where"):
        inner.append(where.value)
    if deed := extras.take_one(("in", "for"), Deed):
        inner.append(deed)
    if extras.take("box"):
        inner.append(Place("box"))
    extras.take("together")
    if mode == "can" and Extra("extreme", "least") in extras.left:
        mode = "must"  # the fewest that it can have
    if Extra("extreme", {"can": "most", "must": "least"}.get(mode)) in extras.left:
        extras.take("extreme")
    seat = holder if isinstance(holder, Seat) or teller.cast.is_seat(holder) else None
    inner += [holder] * (holder is not None and seat is None)
    if len(set(inner)) > 1 or any(each.owner for each in cards if seat or inner):
        raise UnclearError
    cards = [replace(each, place=None) for each in cards]
    container = inner[0] if inner else None
    if isinstance(container, Deed):
        if container.holding:
            extras.left.append(Extra("with", (container.holding,)))
            container = replace(container, holding=None)
        return in_group(teller, _group_action(teller, container), cards, mode, extras)
    if container is not None and not isinstance(container, Place):
        raise UnclearError
    if mode == "is":
        return _count(teller, seat, container, cards, extras)
    return _limit(teller, seat, container, cards, mode, extras)


def _group_action(teller: Teller, deed: Deed) -> Signature:
    found = [each for each in teller.scene.survey.group_actions() if each.name == deed.name]
    if not found or deed != Deed(deed.name):
        raise UnclearError
    return found[0]


def counting(cards: Cards, *zones: str) -> str:
    test = condition(cards.traits, cards.name)
    domain = zones[0] if len(zones) == 1 else f"({', '.join(zones)})"
    return f"(count c in {domain}{f' where {test}' * bool(test)})"


def _test(cards: Cards, *zones: str, exactly: bool = True) -> str:
    count = cards.count or ANY
    if count.value is None or cards.article in ("every", "which", "another"):
        raise UnclearError
    compare = ">=" if count.compare == "=" and count.value and not exactly else count.compare
    return f"{counting(cards, *zones)} {compare} {count.value}"


def _count(
    teller: Teller, seat: Any, place: Place | None, cards: list[Cards], extras: Extras
) -> Asked:
    scene, survey, cast = teller.scene, teller.scene.survey, teller.cast
    owner = cast.seat(seat) if seat else ""
    start = extras.take("start") is not None or bool(place and place.at_start)
    dealt_from = scene.game.zones.get(place.zone) if place and seat and start else None
    if dealt_from and dealt_from.shuffled and dealt_from.holder.form == "game":
        cards = [replace(each, traits=each.traits + _shared(teller, dealt_from)) for each in cards]
        place = None
    if place and place.zone != "box":
        zone, owner = cast.zone(place, owner or cast.me)
        zones = [f"{owner}.{zone}".lstrip(".")]
        cast.seats_named.append(owner)
    elif not owner:
        zone, zones = "box", ["box"]
    elif cards[0].traits or cards[0].name:
        own = [each.name for each in survey.own_zones] if start else [scene.default_zone]
        zone, zones = "", [f"{owner}.{each}" for each in own]
    else:
        zone, zones = survey.hand, [f"{owner}.{survey.hand}"]
    teller.conditions(extras)
    window(teller, extras, owner or cast.me)
    if zone == "box":
        if survey.game.deck_rules or scene.steps or scene.figures:
            raise UnclearError("the cards that there are depend on each player's deck")
    elif not (scene.steps or scene.figures or scene.given):
        shuffled = zone in scene.game.zones and scene.game.zones[zone].shuffled
        if scene.game.deck_rules and zone in (survey.deck, "decklist"):
            raise UnclearError("decks are built by the players: ask what one can or must hold")
        if not start and zone in ("", survey.field):
            raise UnclearError
        scene.from_setup = not shuffled
        scene.assumed += [f"{zone} is whole, as before the deal"] * shuffled
        cast.any_player_may_ask()
    elif start:
        raise UnclearError
    if len(cards) == 1 and cards[0].count == HOW_MANY:
        return Value(counting(cards[0], *zones)[1:-1])
    return Value(" and ".join(_test(each, *zones) for each in cards))


def _shared(teller: Teller, zone: Zone) -> tuple[Trait, ...]:
    """What tells the cards of that pile from all others."""
    survey = teller.scene.survey
    inside = {card.name for card in survey.lying(zone)}
    for column in survey.game.columns.values():
        for value in column.type.values if column.type.form == "enum" else ():
            if inside == {c.name for c in survey.cards if c.values.get(column.name) == value}:
                return (Trait("column", column.name, value),)
    raise UnclearError


def _limit(
    teller: Teller, seat: Any, place: Place | None, cards: list[Cards], mode: Mode, extras: Extras
) -> Asked:
    scene, survey, cast = teller.scene, teller.scene.survey, teller.cast
    owner = cast.seat(seat) if seat else cast.me
    if place is None:
        zones = [survey.deck] * bool(scene.game.deck_rules) + [survey.field]
        if not (cards[0].traits or cards[0].name or cards[0].copies) or not survey.field:
            zones = [survey.hand]
        elif cards[0].copies or len(cards) > 1:
            zones = zones[:1] if cards[0].copies else zones[-1:]
        elif _limit_term(teller, cards[0], survey.field, mode):
            zones = [survey.field]
        place = Place(scene.pick("zone", "reading", zones, [f"in the {each}" for each in zones]))
    if place.zone not in scene.game.zones:
        raise UnclearError
    zone, owner = cast.zone(place, owner)
    if scene.game.deck_rules and zone in (survey.deck, "decklist"):
        return _deck_size(teller, cards, mode, extras) or _in_deck(teller, cards, mode, extras)
    count, term = cards[0].count or ANY, _limit_term(teller, cards[0], zone, mode)
    at_end = extras.take("turn_end")
    if term and len(cards) == 1 and not extras.left and (count == HOW_MANY or at_end):
        term += f"({owner})" * bool(scene.game.signatures[term].parameters)
        return Value(term if count == HOW_MANY else f"{term} >= {count.value}")
    if zone != survey.field or mode != "can" or at_end:
        raise UnclearError
    if term and len(cards) == 1 and count.value and count.value > 1 and not extras.left:
        return Value(f"{term} >= {count.value}")
    return _one_more(teller, owner, cards, extras)


def _limit_term(teller: Teller, cards: Cards, zone: str, mode: Mode) -> str:
    """A number term whose name says that it is this limit."""
    said = [str(t.name if t.value is True else t.value) for t in cards.traits]
    if cards.name or cards.copies or any(trait.negated for trait in cards.traits):
        return ""
    bags = lexicon_of(teller.scene.game).bags
    words = [{"can": "most", "must": "least"}[mode], *said]
    survey = teller.scene.survey
    wider = {survey.field: [words] * bool(said), survey.hand: [[words[0], zone]]}
    for names in ([*words, zone], *wider.get(zone, [])):
        if term := bags.get(gist(stems(spaced(" ".join(names))))):
            return term
    return ""


def _one_more(teller: Teller, owner: str, cards: list[Cards], extras: Extras) -> Asked:
    """To have three in the field is to play one with two there already."""
    scene, survey = teller.scene, teller.scene.survey
    *others, last = cards
    count = last.count or Count(2 if last.plural else 1)
    if count == HOW_MANY:
        count = Count(scene.pick("rung", "rung", range(permission.RUNGS)) + 1)
    if not count.value or count.compare == "<=" or any((c.count or ANY).value != 1 for c in others):
        raise UnclearError
    field = Place(survey.field)
    for each in [*others, *[replace(last, count=Count(count.value - 1))] * (count.value > 1)]:
        teller.cast.figure(replace(each, place=field), owner, fresh=True)
    figure = teller.cast.figure(replace(last, count=None), owner, fresh=True)
    actions = [a for a in survey.actions_on(survey.hand) if len(a.parameters) == 1]
    action = scene.pick("use", "way", actions, [each.name for each in actions])
    call = Call(action, owner, {action.parameters[0].name: figure})
    teller.binder.place(call, first=False)
    teller.conditions(extras, owner)
    teller.stage(owner)
    if scene.pick("try", "also", ["allowed", "kept"]) == "allowed":
        return Can(call.move())
    teller.do(call)  # playing it may push another out, or it may not stay
    zone = f"{owner}.{survey.field}"
    wanted = [*others, replace(last, count=count)]
    if count.value == 1 and not others:
        return Value("yes")
    return Value(" and ".join(_test(each, zone, exactly=False) for each in wanted))


def _whether(reply: Reply) -> Reply:
    return YES if reply == 1 else NO if reply == 0 else reply


def _extreme(
    teller: Teller, cards: list[Cards], zone: str, mode: Mode, where: list[str]
) -> tuple[Literal["most", "least"], str]:
    direction: Literal["most", "least"] = "most" if mode == "can" else "least"
    if len(cards) == 1 and cards[0].count == HOW_MANY:
        if cards[0].copies and not cards[0].name:
            test = condition(cards[0].traits, "")
            copies = f"highest (count d in {zone} where d = c) for c in {zone}"
            return direction, f"({copies}{f' where {test}' * bool(test)})"
        return direction, counting(cards[0], zone)
    tests = list(where)
    for each in cards:
        if each.copies and not each.name and each.count:
            test = "".join(f" and {t}" for t in [condition(each.traits, "")] if t)
            many = f"(count d in {zone} where d = c) >= {each.count.value}"
            if each.count.compare == "<=" or mode != "can":
                raise UnclearError
            tests.append(f"(some c in {zone} where {many}{test})")
        else:
            bare = not each.traits and not each.name
            tests.append(_test(each, zone, exactly=mode == "can" or bare))
    teller.scene.convert = _whether
    return direction, f"(if {' and '.join(tests)} then 1 else 0)"


def _sides(teller: Teller, extras: Extras, zone: str) -> list[str]:
    """What "with ..." and "without ..." say that the same deck or group holds."""
    tests = []
    while extra := extras.take("with", "without"):
        for each in listed(extra.value):
            if each.place or each.owner or (extra.kind == "without" and each.count):
                raise UnclearError
            tests.append(
                _test(replace(each, count=Count(0)) if extra.kind == "without" else each, zone)
            )
    for extra in [each for each in extras.left if each.kind == "if"]:
        extras.left.remove(extra)
        tests += [_said_of_whole(teller, clause, zone) for clause in extra.value]
    return tests


def _said_of_whole(teller: Teller, clause: Clause, zone: str) -> str:
    """ "If it has no red cards", "if its total is less than its cost"."""
    negated = "not " * ("not" in clause.marks)
    if clause.extras or clause.marks - {"not"}:
        raise UnclearError
    if clause.verb == "have" and clause.subject in (Pronoun("it"), Seat("me")):
        tests = [_test(each, zone) for each in listed(clause.objects)]
        if any(each.place for each in listed(clause.objects)):
            raise UnclearError
        return f"{negated}({' and '.join(tests)})"
    if clause.verb != "compare":
        raise UnclearError
    sides = []
    for each in (clause.subject, clause.objects[1]):
        term = (
            teller.scene.game.signatures.get(each.measure.name)
            if isinstance(each, Quantity)
            else None
        )
        if not term or [p.type.form for p in term.parameters] != ["cards"] or each.extreme:
            raise UnclearError
        sides.append(f"{term.name}({zone})")
    return f"{negated}({sides[0]} {clause.objects[0]} {sides[1]})"


def _deck_size(teller: Teller, cards: list[Cards], mode: Mode, extras: Extras) -> Asked | None:
    """The game's own terms for the size, since they know which cards count towards it."""
    count, deck = cards[0].count, teller.scene.survey.deck
    most, least = (_limit_term(teller, cards[0], deck, each) for each in ("can", "must"))
    if len(cards) > 1 or cards[0].traits or extras.left or not (count and most and least):
        return None
    if count.value is None:
        return Value(most if mode == "can" else least)
    low, high = (f"{least} <= {count.value}", f"{most} >= {count.value}")
    if mode == "must":
        low, high = (f"{most} <= {count.value}", f"{least} >= {count.value}")
    return Value({"=": f"{low} and {high}", ">=": high, "<=": low}[count.compare])


def _in_deck(teller: Teller, cards: list[Cards], mode: Mode, extras: Extras) -> Asked:
    if len(cards) > 2 and all(each.name for each in cards) and mode == "can":
        counts = [(each.count or ANY).value for each in cards]
        return LegalDeck(
            ", ".join(f"{n} {quoted(c.name)}" for n, c in zip(counts, cards, strict=True))
        )
    scene, survey = teller.scene, teller.scene.survey
    spoken = [c for e in extras.left if e.kind == "with" for c in listed(e.value)]
    spoken += [
        c
        for e in extras.left
        if e.kind == "if"
        for k in e.value
        for c in k.objects
        if isinstance(c, Cards)
    ]
    missing = [
        each
        for each in (*cards, *spoken)
        if not any(all(fits(survey, trait, card) for trait in each.traits) for card in survey.cards)
    ]
    for each in missing:
        scene.invented.append(scene.add(traits=list(each.traits), zone="box"))
    if missing and not spoken:
        scene.doubted = (0,)  # a deck for it may need other cards that this list lacks
    where = _sides(teller, extras, "me.decklist")
    direction, expression = _extreme(teller, cards, "me.decklist", mode, [])
    return Extreme(direction, expression, "deck", where=" and ".join(where))


def in_group(
    teller: Teller, action: Signature, cards: list[Cards], mode: Mode, extras: Extras
) -> Asked:
    """Of any legal group, such as a run or a set, that holds those cards among others."""
    group = next(each.name for each in action.parameters if each.type.form == "cards")
    sides = _sides(teller, extras, group)
    extras.take("together")
    if (not cards and not sides) or mode == "is" or any(each.place or each.owner for each in cards):
        raise UnclearError
    counted = len(cards) == 1 and cards[0].count == HOW_MANY
    joined = mode == "can" and not counted
    direction, expression = _extreme(teller, cards, group, mode, sides if joined else [])
    return Extreme(direction, expression, "any", action.name, "" if joined else " and ".join(sides))


def groups_in(teller: Teller, deed: Deed, things: tuple[Any, ...], extras: Extras) -> Asked:
    """How many legal groups those cards make, or whether they make one."""
    action = _group_action(teller, replace(deed, count=None))
    deal(teller, action, things, extras)
    if deed.count not in (None, ANY, HOW_MANY):
        raise UnclearError
    return Moves(action.name, count=True) if deed.count == HOW_MANY else Can(action.name)


def deal(teller: Teller, action: Signature, things: tuple[Any, ...], extras: Extras) -> None:
    """Puts the cards that the question lists where the action picks its group from."""
    scene = teller.scene
    parameter = next(each for each in action.parameters if each.type.form == "cards")
    scene.default_zone = parameter.zones[0] if parameter.zones else scene.default_zone
    while extra := extras.take("from", "in"):
        things += extra.value
    for thing in things:
        teller.cast.figures(thing, teller.cast.me)
    teller.conditions(extras)
    extras.take("this_turn")
    if not scene.figures and not scene.given:
        raise UnclearError("say which cards there are")
    if any(not figure.name for figure in scene.figures):
        raise UnclearError("name the cards")
