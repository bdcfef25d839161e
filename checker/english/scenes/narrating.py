"""Conditions that are put with the verbs that any game has: have, be, roll, take."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..meaning import (
    ANY,
    LAST,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Place,
    Pronoun,
    Quantity,
    Seat,
    Several,
    Sorts,
    Trait,
    UnclearError,
)
from ..parsing.words import stems
from .calls import Call, Extras
from .scene import Figure
from .traits import saying

if TYPE_CHECKING:
    from .telling import Teller


def narrate(teller: Teller, clause: Clause, extras: Extras) -> None:
    verb, first, negated = clause.verb, clause.first, "not" in clause.marks
    if (
        negated
        and verb in ("spend", "drop", "consume")
        and isinstance(first, Amount)
        and len(clause.objects) == 1
        and clause.subject is not None
    ):
        count = Count(1) if first.count == ANY else first.count
        teller.have(
            teller.resolved(clause.subject), Amount(count, first.measure), False
        )  # it is left
    elif verb == "have" and clause.subject == Seat("each"):
        said = list(extras.left)
        for seat in teller.scene.game.seats[: teller.scene.game.players]:
            extras.left = list(said)
            _having(teller, replace(clause, subject=seat), extras)
    elif verb in ("have", "exist", "own"):
        _having(teller, clause, extras)
    elif verb == "turn_out":  # "my attack is a critical hit"
        if not teller.calls and clause.subject:
            teller.act(clause.subject, teller.cast.me)
        if negated:
            teller.roll_as_usual()
        else:
            teller.roll_for(first.frames[0].name)
    elif verb == "be":
        teller.be(clause.subject, first, negated)
    elif verb == "turn":
        seat = teller.cast.seat(clause.subject)
        if negated and seat != teller.cast.me:
            raise UnclearError
        teller.stage(teller.cast.seat(Seat("other")) if negated else seat)
    elif negated or not (_of_the_table(teller, clause) or _of_play(teller, clause, extras)):
        raise UnclearError


def _having(teller: Teller, clause: Clause, extras: Extras) -> None:
    where = extras.take("where")
    place = (
        where.value
        if where
        else Place(teller.scene.survey.hand)
        if "held" in clause.marks
        else None
    )
    subject = clause.subject
    if subject in (Pronoun("they"), Pronoun("he")) and isinstance(clause.first, Cards | Several):
        subject = teller.cast.seat(subject)  # only a seat has cards
    holder = (
        teller.their_side or teller.cast.me if clause.verb == "exist" else teller.resolved(subject)
    )
    if "also" in clause.marks and isinstance(holder, str):
        for figure in teller.scene.figures:
            figure.owner = figure.side or holder
    for thing in clause.objects:
        if place and isinstance(thing, Cards | Sorts) and not thing.place:
            thing = replace(thing, place=place)
        elif place and isinstance(thing, Several):
            thing = Several(
                tuple(replace(each, place=each.place or place) for each in thing.things)
            )
        elif where and not isinstance(thing, Amount):
            raise UnclearError
        teller.have(holder, thing, "not" in clause.marks)


def _of_the_table(teller: Teller, clause: Clause) -> bool:
    """Whether it says how things stand, and was taken in."""
    verb, subject, first, scene, cast = (
        clause.verb,
        clause.subject,
        clause.first,
        teller.scene,
        teller.cast,
    )
    if verb == "alone_has":
        for seat in (each for each in cast.seats() if each != cast.seat(subject)):
            scene.lacking += [seat] * (seat != cast.me or not teller.their_side)
            if isinstance(first, Cards) and len(first.traits) == 1:
                cast.residents_are((replace(first.traits[0], negated=True),), seat)
        _having(teller, replace(clause, verb="have"), Extras(()))
    elif verb == "already":
        alike = [f for f in scene.figures if not f.other and set(f.traits) >= set(first.traits)]
        if sum(figure.count for figure in alike) != first.count.value:
            teller.have(cast.me, replace(first, place=Place(scene.survey.field)), False)
    elif verb == "empty" and isinstance(subject, Place):
        decks = [z.name for z in scene.game.zones.values() if z.shuffled]
        place = (
            Place(scene.pick("deck", "reading", decks))
            if subject.zone in ("box", "each")
            else subject
        )
        teller.empty(*cast.zone(place, cast.me))
    elif verb == "spare" and subject == ME and isinstance(first, Cards) and not clause.extras:
        cast.figure(first, cast.opponent())  # to pass it over is to leave it there
    elif verb == "empty" and isinstance(subject, Quantity):
        teller.reach(
            teller.resolved(subject.of or Pronoun("it")), Amount(Count(0), subject.measure)
        )
    elif verb == "come_off" and isinstance(subject, Amount) and subject.count == LAST:
        teller.reach(teller.resolved(first or Pronoun("it")), Amount(Count(0), subject.measure))
    elif verb == "full" and isinstance(subject, Place):
        teller.fill(subject)
    elif verb == "first":
        return subject in (None, ME, Seat("opponent")) and "order" in scene.picks
    elif verb == "make" and isinstance(subject, Cards) and len(scene.figures) == 1:
        # "While this protects it": it lies on the same side, and has that effect.
        other, trait = scene.figures[0], clause.objects[1]
        form = scene.game.signatures[trait.name].parameters[0].type.form
        if form != "card" or first not in (Pronoun("it"), Pronoun("he")):
            return False
        cast.figure(subject, other.side or teller.their_side, fresh=True)
        scene.checks.append((f"{trait.name}({other.value})", 0))
    elif verb == "present":
        cast.figure(subject)
    elif verb == "acting":
        figure, flags = (
            cast.figure(subject, teller.their_side),
            [c.name for c in scene.game.columns.values() if c.type.form == "flag"],
        )
        named = [name for name in flags if stems(name) == (first,)]
        if not named:
            return False
        figure.zone = figure.zone or scene.survey.field
        cast.describe(figure, Trait("column", named[0]))
    elif verb == "beside":
        other = cast.figure(first)
        cast.figure(subject, other.side or teller.their_side, fresh=True)
    elif verb == "tie" and isinstance(subject, Cards) and subject.count == Count(2):
        subject = replace(subject, traits=subject.traits or (Trait("filled", first),))
        one = cast.figure(replace(subject, count=None), fresh=True)
        cast.figure(
            replace(subject, count=None, traits=(*subject.traits, Trait("like", first))),
            one.owner,
            True,
        )
    elif (
        verb == "give"
        and isinstance(subject, Cards | Figure)
        and first.measure.kind in ("unit", "state")
    ):
        cast.describe(cast.figure(subject), saying(scene.survey, first))
    else:
        return False
    return True


def _of_play(teller: Teller, clause: Clause, extras: Extras) -> bool:
    """Whether it tells of something done, and was taken in."""
    verb, subject, first, scene, cast = (
        clause.verb,
        clause.subject,
        clause.first,
        teller.scene,
        teller.cast,
    )
    if verb == "pick" and first.compare == "=" and first.value is not None:
        teller.roller = cast.seat(subject or ME)
        against = extras.take_one(("against",), Cards)
        teller.conditions(extras, teller.roller)
        last = teller.calls[-1] if teller.calls else None
        if last and last.signature.kind == "action" and last.actor != teller.roller and subject:
            raise UnclearError
        teller.roll(first.value)
        if against:
            teller.throw(about=cast.figure(against))
    elif verb == "end_turn" and cast.seat(subject or ME) == cast.me:
        teller.conditions(extras, cast.me)
        teller.end_turn()
    elif verb == "arrive":
        teller.reach(teller.resolved(subject), first)
    elif verb == "reach" and isinstance(subject, Quantity) and isinstance(first, Count):
        teller.reach(teller.resolved(subject.of), Amount(first, subject.measure))
    elif verb == "reduce":
        teller.reach(cast.seat(first), clause.objects[1], subject)
    elif verb == "spend" and first.count == LAST and isinstance(clause.objects[1], Cards):
        teller.reach(teller.resolved(subject), Amount(Count(0), first.measure), clause.objects[1])
    elif verb == "enter" and (first is None or first.zone == scene.survey.field):
        figure = cast.figure(subject)
        teller.use(figure, figure.side or cast.me, (scene.survey.hand,))
    elif verb == "undergo":
        holder, first = teller.resolved(subject), teller.as_rolled(first)
        acted = scene.game.signatures[first.name].kind == "action"
        doer = (cast.opponent(holder) if acted else holder) if isinstance(holder, str) else ""
        call = teller.binder.deed(replace(first, outcome=""), doer, holder)
        _undergo(teller, holder, call, first)
    elif (
        verb == "suffer" and first.measure.kind in ("unit", "state") and first.count.compare == "="
    ):
        teller.suffer(teller.resolved(subject), first)
    elif verb in ("use", "play"):
        zones = (scene.survey.hand,) * (verb == "play")
        for figure in cast.figures(first):
            teller.use(figure, cast.seat(subject or ME), zones)
    elif verb == "cause" and cast.is_seat(first) and (subject is None or cast.is_seat(subject)):
        teller.stage(cast.seat(subject or ME))
        teller.tell(replace(clause.objects[1], subject=first))
    elif verb == "gain" and first.count == ANY and scene.survey.scoring(first.measure.name):
        if teller.calls:
            teller.end_turn()
        return bool(teller.calls)
    elif verb == "get" and isinstance(first, Sorts):
        teller.have(teller.resolved(subject), first, False)
        teller.set_going()
    elif verb == "complete" and scene.survey.dealing():
        named = isinstance(subject, Cards | Figure) or not scene.dealt
        _complete_the_row(teller, cast.figure(subject) if named else scene.dealt[-1], first)
    else:
        return False
    return True


def _undergo(teller: Teller, holder: Any, call: Call, deed: Deed) -> None:
    if call.signature.kind == "event" and deed.roll is None:
        if deed.outcome:
            raise UnclearError
        for parameter in call.open("player")[:1] if isinstance(holder, str) else ():
            call.arguments[parameter.name] = holder
        return teller.do(call, call.tally)
    if not isinstance(holder, str) or len(call.open("player")) != 1:
        raise UnclearError
    call.actor, call.arguments[call.open("player")[0].name] = teller.cast.opponent(holder), holder
    teller.do(call, call.tally)
    return teller.roll_for(deed.outcome) if deed.outcome else teller.roll_as_usual()


def _complete_the_row(teller: Teller, last: Figure, sorts: Sorts) -> None:
    """The card that is turned up is the last sort, and its owner has the others."""
    scene = teller.scene
    values = scene.game.columns[sorts.column].type.values
    cards = [card for card in scene.survey.fitting(last.traits) if last.name in ("", card.name)]
    own = {card.values.get(sorts.column) for card in cards}
    if len(own) != 1 or (sorts.count and sorts.count.value != len(values)):
        raise UnclearError
    for value in (each for each in values if each not in own):
        trait = Trait("column", sorts.column, value)
        owner = (*scene.survey.automata, teller.cast.me)[0]
        scene.add(traits=[trait], owner=owner, zone=scene.survey.field, filler=True)
