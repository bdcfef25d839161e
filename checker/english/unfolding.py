"""A parsed question as a plain row of clauses: one deed each, and nothing nested."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from ...grammar.model import Game
from .doings import rolls_a_die
from .meaning import HARM, ME, OPPONENT, Card, Clause, Player, Query, Thing
from .nouns import OBJECT
from .phrases import DOER, Draft, Mention, Person, Said
from .roles import is_card, parameters
from .sentences import AGAIN, AT_ONCE, EACH_TURN, THEN

_APART = 100  # between the places of two mentions, to leave room for the cards that one stands for
_MOST_REPEATS = 9


class Senseless(Exception):
    """This way of reading the sentence has no meaning in the game. Another may have one."""


@dataclass(frozen=True, slots=True)
class Reading:
    query: Query
    borrowed: int = 0  # the readings that use the fewest general ways to speak are the ones meant
    sought: bool = False  # "what X gives": one of the actions that could use the card
    aimed: bool = False  # that action has the target that was named

    def saying(self, **changes: object) -> Reading:
        return replace(self, query=replace(self.query, **changes))  # type: ignore[arg-type]


def unfolded(game: Game, draft: Draft) -> Iterator[Reading]:
    """Its cards are still mentions. Raises `Senseless`."""
    said = draft.said
    if any(each.modal or each.gap for each in draft.told):
        raise Senseless
    is_by_means = any(map(_names_a_means, draft.told))
    if said and draft.form in ("can", "must"):
        held = [each for each in draft.told if each.instrument and any(each.clause.cards)]
        if (is_by_means and (draft.form, said.clause.kind) != ("can", "event")) or (
            held and _only_ends(game, said.clause)
        ):
            raise Senseless
    told: list[Clause] = []
    # What something is done "with" is there before it. What can be done is asked of now.
    story = sorted(draft.told, key=lambda each: not each.instrument or draft.form == "can")
    for each in (*story, *draft.first):
        told += _in_a_row(game, each, told)
    asked = None
    if said is not None:
        *earlier, asked = _in_a_row(game, said, told, asked=True)
        if draft.form != "can" and any(each.is_deed and not each.past for each in earlier):
            raise Senseless
        described = [x for x in earlier if x.kind != asked.kind or x.past]
        told = [*described, *told, *(each for each in earlier if each not in described)]
    told = _timed(game, draft, told)
    means = [x.clause["c"] for x in draft.told if _names_a_means(x) and x.clause["c"]]
    is_idle = draft.form != "chance" and not any(each.is_deed for each in told)
    if asked and asked.kind in ("event", "gain") and means and is_idle:
        told = [each for each in told if each.kind != "has" or next(each.cards).zone]
        asked = asked.having(by=_bare(tuple(means)))  # type: ignore[arg-type]
    elif (means and not is_idle and draft.form != "chance") or (
        is_by_means and draft.form == "can"
    ):
        raise Senseless
    asked = asked and _with_its_player(asked, told, draft.bare)
    borrowed = sum(each.borrowed for each in (*draft.told, *draft.first, *filter(None, [said])))
    reading = Reading(Query(draft.form, asked, tuple(told), draft.name), borrowed)
    if (
        asked
        and draft.form == "chance"
        and asked.kind != "term"
        and not any(each.is_deed for each in told)
    ):
        yield from _with_causes(game, reading, asked)
    else:
        yield from _with_uses(game, reading)


def _with_its_player(asked: Clause, told: list[Clause], bare: bool) -> Clause:
    """What is left is what was told of, and what is gained is gained by who acted last."""
    if asked.kind == "variable":
        amounts = [each for each in told if each.kind == "variable" and each["value"] is not None]
        stated = {(each.name, each["p"]) for each in amounts if bare or each.name == asked.name}
        if asked["p"] == DOER:
            asked = asked.having(p=next(iter(stated))[1] if len(stated) == 1 else None)
            if stated and asked["p"] is None:
                raise Senseless
            asked = asked.having(p=asked["p"] or ME)
        if bare and stated != {(asked.name, asked["p"])}:
            raise Senseless
    elif asked["p"] == DOER:
        deeds = [each for each in told if each.is_deed]
        if not deeds or any((each.kind, each.name) == ("variable", asked.name) for each in told):
            raise Senseless
        doers = (thing for _, thing in deeds[-1].arguments if isinstance(thing, Player))
        return asked.having(p=next(doers, ME))
    return asked


def _with_causes(game: Game, reading: Reading, asked: Clause) -> Iterator[Reading]:
    """The chance of an event, with no move told, is that in a move or phase that raises it."""
    card = next(asked.cards, None)
    for name, signature in game.signatures.items():
        takes = [is_card(each) for each in signature.parameters] == [True] * bool(card)
        if signature.kind == "phase" and signature.automatic and not card:
            if asked.name in game.tree.effects(game.tree.definitions[name]).raises:
                yield reading.saying(told=(*reading.query.told, Clause("through", name)))
        elif signature.kind == "action" and takes:
            move = Clause("action", name).having(**{p.name: card for p in signature.parameters})
            if asked.name in game.tree.effects(game.tree.definitions[name]).raises:
                yield replace(reading.saying(told=(*reading.query.told, move)), sought=True)


def _only_ends(game: Game, clause: Clause) -> bool:
    """To end the turn "with" some cards may be to keep them."""
    body = (
        game.tree.definitions[clause.name].body if clause.kind == "action" and clause.name else ()
    )
    effects = game.tree.effects(*body, deep=False)
    return bool(effects.controls) and not effects.writes and not effects.raises


def _names_a_means(said: Said) -> bool:
    """ "Can I do it with a Ruby" asks more than whether I can while I have one."""
    card = said.clause["c"]
    if isinstance(card, Card) and card.count and not card.zone:
        return said.instrument and bool(card.name or card.traits or card.count == 1)
    return said.instrument and said.clause.is_deed


def _in_a_row(game: Game, said: Said, told: list[Clause], asked: bool = False) -> list[Clause]:
    """What its mentions tell comes first. A deed done to several cards is several deeds."""
    clause, row = said.clause, []
    if (thing := clause["object"]) is not None:
        clause = clause.having(object=None, **{_first_open_card(game, clause): thing})
    for slot, thing in clause.arguments:
        for each in thing if isinstance(thing, tuple) else (thing,):
            for about in each.about if isinstance(each, Mention | Person) else ():
                open_slot = (
                    _first_open_card(game, about.clause) if about.open == OBJECT else about.open
                )
                assert isinstance(each, Mention | Person)
                about = replace(about, open=open_slot).about(replace(each, about=()))
                row += _in_a_row(game, about.where(past=about.clause.is_deed), told)
        clause = clause.having(**{slot: _bare(thing)})
    for slot, card in clause.arguments:
        if isinstance(card, Mention) and card.article == "another" and card.count > 1:
            # "A third card" is one more where two are told of, and else three in a row.
            earlier = sum(each.count for said in told for each in said.cards)
            if earlier not in (0, card.count - 1) or not clause.is_deed:
                raise Senseless
            clause = clause.having(**{slot: replace(card, article="a", count=card.count - earlier)})
    deeds = _one_card_each(game, clause)
    if said.times != 1 and any(each.kind == "event" for each in told):
        raise Senseless  # did that come before the first time, or between?
    if said.times == AGAIN:
        done = any((each.kind, each.name) == (clause.kind, clause.name) for each in told)
        deeds = [*[replace(deeds[0], past=True)] * (not done), *deeds]
    else:
        deeds *= said.times
    another = [
        (s, c) for s, c in clause.arguments if isinstance(c, Mention) and c.article == "another"
    ]
    if (
        asked
        and len(list(clause.cards)) == 1
        and another
        and clause.is_deed
        and not any(x.is_deed or any(x.cards) for x in told + row)
    ):
        slot, card = another[0]
        deeds.insert(0, deeds[0].having(**{slot: replace(card, number=card.number * _APART - 1)}))
    if len(deeds) > _MOST_REPEATS or (deeds[1:] and not clause.is_deed):
        raise Senseless
    return row + deeds


def _bare(thing: Thing) -> Thing:
    if isinstance(thing, tuple):
        return tuple(replace(each, about=(), number=each.number * _APART) for each in thing)  # type: ignore[call-arg]
    if isinstance(thing, Mention):
        return replace(thing, about=(), number=thing.number * _APART)
    return Player(thing.who) if isinstance(thing, Person) else thing


def _first_open_card(game: Game, clause: Clause) -> str:
    for each in parameters(game, clause):
        if is_card(each) and clause[each.name] is None:
            return each.name
    raise Senseless


def _one_card_each(game: Game, clause: Clause) -> list[Clause]:
    deeds = [clause]
    groups = {each.name for each in parameters(game, clause) if each.type.form == "cards"}
    for slot, thing in clause.arguments:
        cards = thing if isinstance(thing, tuple) else (thing,) if isinstance(thing, Card) else ()
        if cards and slot in groups:
            deeds = [deed.having(**{slot: cards}) for deed in deeds]
        elif cards and clause.is_deed:
            if (deeds[1:] and cards[1:]) or not all(0 < c.count <= _MOST_REPEATS for c in cards):
                raise Senseless
            singles = [
                replace(card, count=1, number=card.number + n)
                for card in cards
                for n in range(card.count)
            ]
            deeds = [deed.having(**{slot: card}) for deed in deeds for card in singles]
    return deeds


def _timed(game: Game, draft: Draft, told: list[Clause]) -> list[Clause]:
    """ "A turn" is this one for what may be done, and a whole round for what happens."""
    kind = draft.said.clause.kind if draft.said else ""
    if AT_ONCE in told:
        told = [each for each in told if each != AT_ONCE]
        if draft.form in ("can", "must") and not any(each.is_deed for each in told):
            raise Senseless  # "can it attack right away" is after something that is not said
    kinds = {each.kind for each in told}
    if THEN in told:
        told = [*(each for each in told if each != THEN), Clause("next turn")]
    if EACH_TURN in told:
        if kind == "action":
            told = [each for each in told if each != EACH_TURN]
        elif kind != "event" or any(each.is_deed for each in told):
            raise Senseless
        else:
            told = [Clause("next turn") if each == EACH_TURN else each for each in told]
    elif draft.form == "how often" and draft.name and kinds.isdisjoint(("phase", "variable")):
        raise Senseless  # nothing bounds it to less than the whole game
    rolls = [n for n, each in enumerate(told) if each.kind == "roll"]
    if rolls and not any(each.is_deed for each in told[: rolls[0]]):
        actions = [name for name, each in game.signatures.items() if each.kind == "action"]
        rolling = [name for name in actions if name.split("_")[0] == "roll"]
        rolling = rolling or [name for name in actions if rolls_a_die(game, name)]
        if len(rolling) != 1:
            raise Senseless
        roll = Clause("action", rolling[0]).having(me=told[rolls[0]]["p"])
        return [*told[: rolls[0]], roll, *told[rolls[0] :]]
    return told


def _with_uses(game: Game, reading: Reading) -> Iterator[Reading]:
    """A card that does something does it through any action that takes it."""
    query = reading.query
    asked, told, target = query.clause, list(query.told), None
    if any(each["by"] is not None and each.name for each in told):
        raise Senseless
    is_from = any((each.kind, each.name) == ("action", "") for each in told)
    if asked and asked.kind == "event" and (asked["by"] or asked["me"] or is_from):
        asked, target = _with_victim(game, asked)
    if asked and (asked.kind, asked.name) == ("action", ""):
        uses = (clause for clause, aimed in _uses(game, asked, asked["target"]) if aimed)
        yield from (reading.saying(clause=clause.having(me=asked["me"])) for clause in uses)
        return
    if asked and asked["by"] is not None:
        card = asked["by"]
        told = [_done_by(game, each, card, target) for each in told]
        already = any(each.is_deed and _same(card, other) for each in told for other in each.cards)
        told += [] if already else _singly(card)
        asked = asked.having(by=None)
    options = [
        list(_uses(game, each, target)) if (each.kind, each.name) == ("action", "") else [(each, 0)]
        for each in told
    ]
    sought = any((each.kind, each.name) == ("action", "") for each in told)
    for picked in product(*options):
        names = {
            clause.name
            for (clause, _), was in zip(picked, told, strict=True)
            if not was.name and was.is_deed
        }
        if len(names) <= 1:
            found = reading.saying(clause=asked, told=tuple(clause for clause, _ in picked))
            yield replace(found, sought=sought, aimed=any(aimed for _, aimed in picked))


def _done_by(game: Game, deed: Clause, card: Thing | None, target: Thing | None) -> Clause:
    """In "does Adder kill Ox if it attacks it", the attack is the use that is asked about."""
    slots = [each.name for each in parameters(game, deed) if is_card(each)]
    said = [getattr(deed[slot], "article", None) for slot in slots]
    is_vague = len(said) == 2 and "it" in said and set(said) <= {"it", None}
    if deed.kind == "action" and is_vague and isinstance(target, Card):
        return deed.having(**{slots[0]: card, slots[1]: target})
    return deed


def _singly(cards: Thing | None) -> list[Clause]:
    several = cards if isinstance(cards, tuple) else (cards,)
    if not all(isinstance(each, Card) and 0 < each.count <= _MOST_REPEATS for each in several):
        raise Senseless
    return [
        Clause("action").having(by=replace(card, count=1, number=card.number + n))
        for card in several
        if isinstance(card, Card)
        for n in range(card.count)
    ]


def _same(card: Thing | None, other: Card) -> bool:
    if not isinstance(card, Mention):
        return False
    return card.article == "it" or (card.name, card.traits) == (
        other.name,
        other.traits,
    )


def _with_victim(game: Game, asked: Clause) -> tuple[Clause, Thing | None]:
    """Damage that is dealt is dealt to somebody, or the blow that comes back would count too."""
    things = [p for p in parameters(game, asked) if is_card(p) or p.type.form == "player"]
    named = [thing for each in things if (thing := asked[each.name]) not in (None, ME)]
    if named or not asked[HARM]:
        return asked, named[-1] if named else None
    first = things[0]
    card = Mention(article="a", owner=OPPONENT, number=_APART**3)
    victim = asked[first.name] or (card if is_card(first) else OPPONENT)
    return asked.having(**{first.name: victim}), victim


def _uses(game: Game, use: Clause, target: Thing | None) -> Iterator[tuple[Clause, bool]]:
    sort = "card" if isinstance(target, Card) else "player"
    for name, signature in game.signatures.items():
        if signature.kind != "action" or not signature.parameters:
            continue
        first, *others = signature.parameters
        if not is_card(first) or signature.response:
            continue
        effects = game.tree.effects(*game.tree.definitions[name].body)
        names = game.tree.effects(*game.tree.definitions[name].nodes, deep=False).values
        names &= {card.name for card in game.cards}
        if not (effects.columns or effects.phrases or names):
            continue  # it does the same with any card, so that is not what this one does
        clause = Clause("action", name).having(**{first.name: use["by"]})
        if target is None or not others:
            yield clause, False
        if target is not None and not others:
            yield clause.having(**{f"chosen_{sort}": target}), True
        elif target is not None and others[0].type.form == sort:
            yield clause.having(**{others[0].name: target}), True
