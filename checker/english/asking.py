"""What a question asks, as a formal one, and which of its answers settle the English."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations

from ..ask import expressions as e
from ..ask import questions as q
from ..ask.homes import phrases_of
from ..ask.situating.flow import NEW_TURN
from ..ask.verdict import NO, YES, Reply
from ..positions import facts as f
from .doings import cap_of, die_of
from .meaning import ASKED, IN_PLAY, Card, Clause, Place, Trait
from .roles import fits
from .scene import Undecided, all_of, gap_of
from .staging import Stage
from .unfolding import Senseless

_PRINTED = ("column", "exceeds", "alike", "is", "copies")
_BEFORE_PLAY = ("setting", "seat")
_ENDINGS = ("won", "out", "over")


def _first(answer: Reply, *_: Reply) -> Reply | None:
    return answer


@dataclass(frozen=True, slots=True)
class Plan:
    """`settle` takes the answer of each question. None is for answers that settle nothing."""

    question: q.Question
    others: tuple[q.Question, ...] = ()
    settle: Callable[..., Reply | None] = _first
    needs_others: tuple[Reply, ...] = ()  # the only answers after which they are asked, if any
    premise: q.Question | None = None  # without a yes to this, the question makes no sense
    rules: tuple[str, ...] = ()  # that decide it, though the question does not run them

    def answer(self, reply: Callable[[q.Question], Reply]) -> Reply | None:
        first = reply(self.question)
        others = self.others if not self.needs_others or first in self.needs_others else ()
        return self.settle(first, *map(reply, others))


def plan_of(stage: Stage) -> Plan:
    query, clause = stage.query, stage.query.clause
    if clause is None:
        return _of_no_clause(stage)
    if clause.kind in (*_PRINTED, "group", "start", "dealt", "setting", "best"):
        if query.form not in ("amount", "whether", "can"):
            raise Senseless
        if any(each.kind not in _BEFORE_PLAY for each in query.told):
            raise Senseless
        return _of_the_box(stage, clause)
    if clause.kind == "cap":
        if query.told or not (found := cap_of(stage.game, clause.name)):
            raise Senseless
        cap, value = e.Number(found[0]), clause["value"]
        is_within = e.Binary("<=", e.Number(value), cap) if isinstance(value, int) else cap
        return Plan(q.Question(q.Value(is_within)), rules=tuple(found[1]))
    if clause.kind == "lasts":
        return _lasting(stage, clause)
    if clause.kind == "term" and query.form == "chance":
        return _on_a_die(stage, clause)
    if clause.kind == "term":
        _refuse_unread(stage, clause)
    match query.form:
        case "can" if clause.is_deed or clause.kind in ("gain", "loss"):
            return _possible(stage, clause)
        case "must" if clause.kind == "event":
            if not stage.after:
                raise Undecided
            # Players do no more than they must, so what happens had to.
            return Plan(stage.question(q.Value(stage.condition(clause))), settle=_only(YES))
        case "must" if clause.kind == "action" and q.RestOf("turn") not in stage.after:
            can = stage.question(q.Can(stage.move(clause)))
            return Plan(stage.question(q.Must(stage.move(clause))), (can,), _unless_vacuous(clause))
        case "can" if clause.kind == "term" and isinstance(value := clause["value"], int):
            if "hand" in clause.name.split("_"):
                raise Undecided  # a hand may pass its limit until the turn ends
            most = stage.quantity(clause)
            return Plan(stage.question(q.Value(e.Binary("<=", e.Number(value), most))))
        case "can" | "must" if clause.kind == "term":
            return Plan(stage.question(q.Value(stage.condition(clause))))
        case "ever" if not query.told and clause.kind in ("action", "event", "variable"):
            cards = (replace(stage.ref(card), owner="") for card in clause.cards)
            condition = e.substituted(stage.condition(clause), _unowned)
            if clause.is_deed or not any(cards):
                return Plan(q.Question(q.Ever(condition)))
        case "chance" if stage.after:
            return Plan(stage.question(q.Chance(stage.condition(clause))))
        case "most" if not _may_be_summed(stage):
            slot = next(slot for slot, thing in clause.arguments if thing is ASKED)
            return Plan(stage.question(q.Extreme("most", e.Name(slot), "move", stage.move(clause))))
        case "needed":
            plan = _possible(stage, clause)
            asked = plan.question.asked
            assert isinstance(asked, q.Can | q.Possibly)
            least = q.Needed("least", stage.seat(None), query.name, asked)
            return Plan(stage.question(least), premise=plan.premise)
        case "whether" | "can":
            return _whether(stage, clause)
        case "amount":
            return _amount(stage, clause, q.Value(stage.quantity(clause)))
    raise Senseless


def _on_a_die(stage: Stage, clause: Clause) -> Plan:
    faces = die_of(stage.game, clause.name)
    if not faces or any(isinstance(thing, int) for _, thing in clause.arguments):
        if not stage.after:
            raise Senseless
        return Plan(stage.question(q.Chance(stage.condition(clause))))
    if stage.query.told:
        raise Undecided
    span = e.Binary("..", e.Number(faces[0]), e.Number(faces[-1]))
    count = e.Quantified("count", "face", span, e.Call(clause.name, (e.Name("face"),)))
    return Plan(
        stage.question(q.Value(count)),
        settle=lambda n: Fraction(n, len(faces)) if isinstance(n, int) else n,
    )


def _refuse_unread(stage: Stage, clause: Clause) -> None:
    """A term that reads nothing of what is told is not what the sentence asks about."""
    tree, told = stage.game.tree, stage.query.told
    reads = tree.effects(tree.definitions[clause.name]).reads
    spoken_of = set(clause.cards)
    for each in told:
        names = {each.name} if each.kind == "variable" else set()
        if each.kind == "has" and spoken_of.isdisjoint(each.cards):
            names = {stage.zones.get(card) or card.zone for card in each.cards} - {"", IN_PLAY}
        if each.is_deed:
            names = set(tree.effects(tree.definitions[each.name]).writes) or {each.name}
        if names and reads.isdisjoint(names):
            raise Senseless


def _may_be_summed(stage: Stage) -> bool:
    """ "Ten spaces, with two moves" or "if I sprint" may be of more than the one move."""
    return any(each.is_deed or (each["p"] and each["value"]) for each in stage.query.told)


def _unowned(part: e.Expr) -> e.Expr | None:
    if isinstance(part, f.CardRef):
        return replace(part, owner="")
    if isinstance(part, e.Happens):
        given = (
            replace(a, owner="") if isinstance(a, f.CardRef) else a for a in part.action.arguments
        )
        return e.Happens(replace(part.action, arguments=tuple(given)))
    return None


def _of_no_clause(stage: Stage) -> Plan:
    query = stage.query
    match query.form:
        case "explain" if not query.told:
            return Plan(q.Question(q.Explain(query.name)))
        case "what happens" if stage.after:
            return Plan(stage.question(q.WhatHappens()))
        case "what can be done":
            return Plan(stage.question(q.Moves()))
        case "who starts" if all(each.kind == "setting" for each in query.told):
            if stage.game.players > 1:
                raise Undecided  # the first seat begins, but who sits there?
            return Plan(stage.question(q.Value(e.Name("turn")), from_setup=True))
    raise Senseless


def _of_the_box(stage: Stage, clause: Clause) -> Plan:
    """What is so before anybody plays."""
    value, is_gap = clause["value"], clause["value"] is ASKED
    if clause["seated"] and not any(each.kind == "seat" for each in stage.query.told):
        raise Senseless
    if clause.kind == "group":
        return _of_a_group(stage, clause)
    if clause.kind == "best":
        term, action = clause.name.split()
        group = e.Name(stage.game.signatures[action].parameters[0].name)
        move = f.WrittenMove((f.Action(action),))
        if term == action:
            return Plan(stage.question(q.Moves(move, count=True)))
        return Plan(stage.question(q.Extreme("most", e.Call(term, (group,)), "move", move)))
    if clause.kind == "setting":
        setting = stage.game.settings.get(clause.name)
        if setting is None or not isinstance(value, int):
            raise Senseless
        counts = [int(each) for each in setting.choices]
        tests = [e.Binary("=", e.Number(value), e.Number(each)) for each in counts]
        if counts == list(range(counts[0], counts[-1] + 1)):
            span = e.Binary("..", e.Number(counts[0]), e.Number(counts[-1]))
            tests = [e.Binary("in", e.Number(value), span)]
        return Plan(
            q.Question(q.Value(tests[counts.index(value) if tests[1:] and value in counts else 0]))
        )
    if clause.kind == "copies" and isinstance(card := clause["c"], Card):
        # Where each player has a deck of them, the list of cards does not say how many there are.
        _none_in_a_deck(stage, card)
    asked = q.Value(stage.quantity(clause) if is_gap else stage.condition(clause))
    if clause.kind == "dealt" and stage.game.deck_rules and is_gap:
        raise Undecided  # that is for whoever builds the deck
    if clause.kind in ("start", "dealt"):
        return Plan(stage.question(asked, from_setup=True), settle=_unless_nil)
    names = {stage.name(card) for card in clause.cards if clause.kind in ("column", "exceeds")}
    if any(each.values.get(clause.name) is None for each in stage.game.cards if each.name in names):
        raise Senseless  # a blank is not a 0
    return Plan(stage.question(asked))


def _none_in_a_deck(stage: Stage, sort: Card) -> None:
    for zone in stage.game.zones.values():
        if zone.shuffled and zone.holder.form == "player":
            stage.absences.append(e.Binary("=", stage.count(sort, Place(zone.name)), e.Number(0)))


def _of_a_group(stage: Stage, clause: Clause) -> Plan:
    """z3 looks through every legal group, or deck, for one like this."""
    if clause.name:
        among: e.Expr = e.Name(stage.game.signatures[clause.name].parameters[0].name)
        over = q.Extreme("most", among, "any", f.WrittenMove((f.Action(clause.name),)))
    else:
        among = e.Attribute(e.Name("me"), "decklist")
        over = q.Extreme("most", among, "deck")
    if not all(any(fits(stage.game, x.name, c) for x in stage.game.cards) for c in clause.cards):
        raise Undecided  # the rules may allow a card that the game does not have
    counts = {card: stage.count(card, among) for card in clause.cards}
    if any(not one.name and one.traits <= other.traits for one, other in permutations(counts, 2)):
        raise Undecided  # "60 cards and a leader": is it one of them?
    # The rules may leave some cards out of a size, so only one that no list has is settled.
    is_a_size = not any(card.name or card.traits for card in counts)
    if clause["value"] is ASKED and is_a_size:
        raise Senseless
    if clause["value"] is ASKED:
        return Plan(stage.question(replace(over, expression=next(iter(counts.values())))))

    def some(sign: str) -> q.Question:
        tests = (e.Binary(sign, number, e.Number(card.count)) for card, number in counts.items())
        found = e.Conditional(all_of(list(tests)), e.Number(1), e.Number(0))
        return stage.question(replace(over, expression=found))

    if isinstance(user := clause["user"], Card):
        if not user.name:
            raise Senseless
        # One card uses another only if it leads the group: each group has just one of its type.
        values = next(each.values for each in stage.game.cards if each.name == user.name)
        types = frozenset(Trait(x, str(values[x])) for x in ("type", "kind") if values.get(x))
        is_led = e.Binary("=", stage.count(Card(traits=types), among), e.Number(1))
        unled = stage.question(
            replace(over, expression=e.Conditional(is_led, e.Number(0), e.Number(1)))
        )

        def if_led(most: Reply, without: Reply = 0) -> Reply | None:
            return None if without != 0 else {"0": NO, "1": YES}.get(str(most), most)

        return Plan(some(">="), (unled,), if_led, needs_others=(1,))
    answers: dict[object, Reply] = {0: YES, 1: NO} if clause["needed"] else {0: NO, 1: YES}
    if clause["other"] or clause["needed"] or all(card.count == 1 for card in counts):
        sign = "<" if clause["other"] or clause["needed"] else ">="
        return Plan(some(sign), settle=lambda most: answers.get(most, most))
    if is_a_size:
        return Plan(some("="), settle=(answers if clause.name else {0: NO}).get)

    def either_way(exactly: Reply, at_least: Reply = 1) -> Reply | None:
        return answers.get(exactly, exactly) if exactly in (1, at_least) else None

    return Plan(some("="), (some(">="),), either_way, needs_others=(0,))


def _lasting(stage: Stage, clause: Clause) -> Plan:
    """It lasts if the next turn is any different for it."""
    if any(each.kind not in (*_BEFORE_PLAY, "next turn", "turn ends") for each in stage.query.told):
        raise Senseless
    card, seat = clause["c"], stage.seat(None)
    owner = stage.ref(card) if isinstance(card, Card) else seat
    number = e.Attribute(e.Name(owner) if isinstance(owner, str) else owner, clause.name)
    asked = q.Extreme("most", number)  # so that a roll on the way does not leave it open
    base = replace(stage.question(asked), after=tuple(stage.next_turn(seat)))
    amounts = (1, 0) if card else (2, 1)
    more, less = (
        replace(base, given=(*base.given, f.Equals(owner, clause.name, n))) for n in amounts
    )

    def differs(first: Reply, second: Reply) -> Reply | None:
        if not isinstance(first, int) or not isinstance(second, int):
            raise Senseless
        return YES if (first != second) != clause.denied else NO

    return Plan(more, (less,), differs)


def _only(settling: Reply) -> Callable[..., Reply | None]:
    return lambda answer: answer if answer == settling else None


def _unless_vacuous(clause: Clause) -> Callable[..., Reply | None]:
    """That one need not do what one cannot do says nothing, unless cards of one's own are asked."""
    return lambda must, can: must if can == YES or must != NO or not any(clause.cards) else None


def _possible(stage: Stage, clause: Clause) -> Plan:
    """A play shows that an event can happen. That it cannot is shown only of the means named."""
    if clause.kind == "action":
        can = stage.question(q.Can(stage.move(clause)))
        is_summed = clause[gap_of(stage.game, clause)] is not None and _may_be_summed(stage)
        # A card or two may be a part of the group, and not the whole.
        is_a_part = any(
            isinstance(g, tuple) and sum(c.count for c in g) < 3 for _, g in clause.arguments
        )
        return Plan(can, settle=_only(YES) if is_summed or is_a_part else _first)
    if any(each.is_deed and each.name == clause.name for each in stage.query.told):
        raise Senseless  # the time that is told would pass for the time that is asked
    if stage.query.told and stage.query.told[-1].kind == "action" and clause["me"] is None:
        return Plan(stage.question(q.Possibly(stage.condition(clause))), settle=_only(YES))
    if clause.kind != "event" or clause.denied or clause[gap_of(stage.game, clause)] is not None:
        raise Senseless
    can = stage.question(q.Can(stage.move(clause)))
    me, amounts = stage.seat(None), [x for x in stage.facts if isinstance(x, f.Equals)]
    means = [x.name for x in amounts if type(x.value) is int and x.owner == me]
    means += [stage.query.name] * (stage.query.form == "needed")
    if len(means) != 1:
        return Plan(can, settle=_only(YES))
    plenty = f.Equals(me, means[0], stage.game.variable(means[0], "player").type.high)
    others = (x for x in can.given if not (x in amounts and x.name == plenty.name))
    in_the_turn = q.Possibly(stage.condition(clause), this_turn=True)
    return Plan(stage.question(in_the_turn), premise=replace(can, given=(*others, plenty)))


def _whether(stage: Stage, clause: Clause) -> Plan:
    holds = q.Value(stage.condition(clause))
    if clause.kind == "term":
        return Plan(stage.question(holds))
    if clause.kind == "stays":
        card, place = clause["c"], clause["place"]
        assert isinstance(card, Card)
        if isinstance(place, Place) and place.zone != stage.zones[card] and not stage.after:
            raise Undecided
        if not stage.zones[card] or (stage.query.form == "can" and not card.zone):
            raise Senseless
        if stage.zones[card] == "hand":
            _none_in_a_deck(
                stage, Card(stage.name(card))
            )  # or a copy that is drawn would pass for it
        is_timed = any(isinstance(each, q.RestOf) for each in stage.after)
        return Plan(stage.question(holds, *[q.RestOf("turn")] * (not is_timed)))
    is_ending = clause.kind == "loses" or (clause.kind == "variable" and clause.name in _ENDINGS)
    if not stage.after:
        if clause.kind not in ("variable", "loses") or clause["value"] is not None:
            raise Senseless
        # A rule may wait for the change, and facts that are only stated do not come of one.
        return Plan(stage.question(holds), settle=_only(YES))
    if clause.kind == "variable" and clause["value"] is not None:
        raise Undecided
    if is_ending:
        later = stage.question(q.Value(stage.condition(clause)), q.RestOf("turn"))
        return Plan(stage.question(holds), (later,), _unless_later, needs_others=(NO,))
    if clause.kind in ("gain", "loss", "event"):
        return _amount(stage, clause, holds)
    if clause.kind == "pays":
        paid = NO if clause.denied else YES
        return Plan(stage.question(holds), settle=_only(paid) if _may_pay(stage) else _first)
    if clause.kind not in ("variable", "in", "goes", "discards"):
        raise Senseless
    to, is_acted = clause["place"], any(each.kind == "action" for each in stage.query.told)
    if isinstance(to, Place) and to.owner and not next(clause.cards).owner and not is_acted:
        raise Undecided  # whose card it is decides whose pile it goes to
    return Plan(stage.question(holds))


def _amount(stage: Stage, clause: Clause, asked: q.Value) -> Plan:
    told = stage.query.told
    card, is_untold = clause["c"], all(each.kind in _BEFORE_PLAY for each in told)
    if clause.kind == "term" or stage.is_given(clause):
        return Plan(stage.question(asked))
    is_stated = any(each.kind == "variable" and each.name == clause.name for each in told)
    if clause.kind in ("gain", "loss") and not (is_stated or any(each.is_deed for each in told)):
        raise Senseless  # a turn may set the number anew, and then it matters what it was
    if clause.kind == "loss" and _is_also_gained(stage, clause):
        return Plan(stage.question(asked), settle=_only(YES))
    if clause.kind == "event" and any(each.kind == "first turn" for each in told):
        # Setup may begin the first turn, and what happens then is not counted.
        tree = stage.game.tree
        is_early = clause.name in tree.effects(tree.definitions[NEW_TURN]).raises
        return Plan(
            stage.question(asked, q.RestOf("turn")), settle=_only(YES) if is_early else _first
        )
    if clause.kind == "variable" and is_untold and card is None:
        return Plan(stage.question(asked, from_setup=True), settle=_unless_nil)
    if clause.kind == "count" and isinstance(card, Card):
        zone = stage.game.zones.get(card.zone)
        if is_untold and zone and not (stage.game.deck_rules and zone.shuffled):
            question = replace(stage.question(asked), start="exactly" if zone.shuffled else "setup")
            return Plan(question, settle=_unless_nil)
        held = (c for each in told if each.kind == "has" for c in each.cards)
        if not any((c.zone or "hand") == (card.zone or "hand") for c in held):
            raise Senseless
    if not stage.after:
        raise Senseless
    if clause.kind == "event" and isinstance(asked.expression, e.Change):
        # The marks on a card are lost with it.
        return Plan(stage.question(asked), settle=lambda n: n if isinstance(n, int) else None)
    if clause.kind == "gain" or (clause.kind == "event" and not any(clause.cards)):
        # What a deed brings may come later in the turn.
        is_over = any(isinstance(each, q.RestOf) for each in stage.after)
        later = stage.question(asked, *[q.RestOf("turn")] * (not is_over))
        return Plan(stage.question(asked), (later,), _unless_later, needs_others=(0, NO))
    return Plan(stage.question(asked))


def _may_pay(stage: Stage) -> bool:
    """Unseen: the card may give back what the move takes, or a bet be kept as a pot that grows."""
    tree = stage.game.tree
    moves = [tree.definitions[each.name] for each in stage.query.told if each.is_deed]
    numbers = {each.name for each in stage.game.variables if each.holder.form != "card"}
    prices = tree.effects(*(x for each in tree.of_kind("action") for x in each.body), deep=False)
    if not prices.spends & numbers:
        return bool(tree.effects(*(x for each in moves for x in each.body)).adds & numbers)
    return bool(tree.effects(*(x for each in moves for x in each.body), deep=False).spends)


def _is_also_gained(stage: Stage, loss: Clause) -> bool:
    """Whether a card's own text may give back what it costs, so that the drop is not the price."""
    game, names = stage.game, {stage.name(card) for card in stage.zones}
    uses = (use for card in game.cards if card.name in names for use in phrases_of(game, card))
    is_mine = any(each["me"] == loss["p"] for each in stage.query.told)
    return is_mine and loss.name in game.tree.effects(*(x.phrase for x in uses if x.phrase)).adds


def _unless_later(now: Reply, then: Reply | None = None) -> Reply | None:
    return now if then in (None, now) or (isinstance(then, int) and then < 0) else None


def _unless_nil(answer: Reply) -> Reply | None:
    """What starts at nothing is asked about for some other reason."""
    return None if answer == 0 else answer
