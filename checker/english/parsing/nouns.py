"""The grammar of cards, places and moves as nouns, in any game."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..meaning import (
    ENOUGH,
    HOW_MANY,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Measure,
    Place,
    Pronoun,
    Seat,
    Several,
    Sorts,
    Trait,
)
from .chart import Grammar
from .numbers import add_amounts, add_numbers
from .seats import add_seats, opposite, qualified, said_of

_ONE = "a|an|the|my|one|the_same|a_single|any"


def add_nouns(grammar: Grammar) -> None:
    add_numbers(grammar)
    add_seats(grammar)
    _places(grammar)
    _cards(grammar)
    add_amounts(grammar)
    add = grammar.add
    for category in ("seat", "cards"):
        add("thing", f"<{category}>", lambda thing: thing)
    add("thing", "it|that_card|this_card|that_one|itself", Pronoun("it"))
    add("thing", "<cards> <more_cards>", lambda one, more: Several((one, *more)))
    add("thing", "both <cards> <more_cards>", lambda one, more: Several((one, *more)))
    add("thing", "both|them_both|both_of_them|the_two|both_cards", Pronoun("both"))
    add("thing", "them_all|all_of_them", Pronoun("they"))
    add("link", ",|and|plus|,_and|but|and_then|then|,_then|followed_by", True)
    add("more_cards", "<link> <cards>", lambda _, one: (one,))
    add("more_cards", "<more_cards> <link> <cards>", lambda more, _, one: (*more, one))
    for category in ("thing", "amount", "deed"):
        add("possession", f"<{category}>", lambda thing: (thing,))
    add("possession", "<numeral>", lambda n: (Amount(Count(n), Measure("player", "")),), 1)
    add(
        "possession",
        "<number> <located>",
        lambda n, place: (Cards(count=n, article="elided", place=place),),
        1,
    )
    add("possession", "enough|the|the_necessary <measure>", _enough)
    add("possessions", "<possession>", lambda things: things)
    add("possessions", "<possessions> ,|and|but|plus|,_and <possession>", _joined)
    add(
        "deed",
        f"<count>? {_ONE}? legal|valid|ok|okay|possible|different? <deed_noun>",
        _deed,
    )
    add("deed", "every|each legal|valid? <deed_noun>", lambda deed: replace(deed, each=True))
    add("deed", "<count> different|distinct legal|valid|possible <deed_noun>", _deed)
    add("thing", "the|a|an? <doing>", lambda clause: clause, 1)
    add("lacking", "no <nominal>", lambda cards: (replace(cards, count=Count(0)),))
    add("lacking", "<lacking> ,|or <nominal>", lambda some, c: (*some, replace(c, count=Count(0))))
    add(
        "possessions", "<lacking> or <nominal>", lambda some, c: (*some, replace(c, count=Count(0)))
    )
    add("deed", "<deed> of <numeral>", lambda deed, n: None if deed.roll else replace(deed, roll=n))
    add("deed_noun", "regular|unarmed <deed_noun>", lambda deed: deed, 1)
    add("deed_noun", "non <outcome> <deed_noun>", lambda _, deed: deed, 1)
    add("deed_noun", "<outcome> <deed_noun>", lambda o, d: replace(d, outcome=o.frames[0].name), 2)
    add("deed", "<owner> <deed_noun>", lambda o, deed: deed if isinstance(o, Pronoun) else None, 1)
    add("deed", "<seat> 's <deed_noun>", _done_by, 1)
    add("deed", "an? enemy|opposing <deed_noun>", lambda deed: _done_by(Seat("opponent"), deed), 1)
    add("deed", "its|a|the first <deed_noun>", lambda deed: deed, 1)
    add("deed_noun", "<numeral> damage|point <deed_noun>", lambda n, d: replace(d, amount=n), 1)
    add("deed", "<deed> of|for <numeral> damage|point", lambda d, n: replace(d, amount=n))
    add("deed_noun", "<trait> <deed_noun>", lambda t, d: replace(d, traits=(*d.traits, t)), 1)
    add("deed_noun", "<card_name> <deed_noun>", lambda c, d: replace(d, holding=c), 1)
    add("deed_noun", "<option> <deed_noun>", lambda t, d: replace(d, traits=(*d.traits, t)))


def _done_by(seat: Any, deed: Deed) -> Deed | None:
    return replace(deed, by=seat) if isinstance(seat, Seat) else None


def _joined(one: tuple[Any, ...], other: tuple[Any, ...]) -> tuple[Any, ...] | None:
    """A list of cards alone is already one thing."""
    return None if all(isinstance(t, Cards | Several) for t in (one[-1], *other)) else one + other


def _enough(measure: Measure) -> tuple[Amount] | None:
    return (Amount(ENOUGH, measure),) if measure.kind == "player" else None


def _deed(count: Count | None, deed: Deed) -> Deed:
    return replace(deed, count=count)


def _places(grammar: Grammar) -> None:
    add = grammar.add
    add("place", "the|a|an? <zone>", Place)
    add("place", "<owner> <zone>", lambda owner, zone: Place(zone, owner))
    start = "starting|opening|initial|starter|first"
    add("place", f"the|a|an|each? {start} <zone>", lambda zone: Place(zone, None, True))
    add("place", f"<owner> {start} <zone>", lambda owner, zone: Place(zone, owner, True))
    add("where", "in|on|into|onto|to|inside|from <place>", lambda place: place)
    add("where", "on|onto|to the? top of <place>", lambda place: replace(place, top=True))
    add("where", "straight|directly|right|back <where>", lambda place: place)
    add("where", "where", Place(""))
    add("located", "in|on|from <place>", lambda place: place)
    add("place", "<place> of cards", lambda place: place, 1)
    add("whole", "full|complete|fresh|freshly|shuffled|newly", 0)
    add("whole", "<numeral> card", lambda size: size)
    add("place", f"the|a|an|my <whole> <whole>* {start}? <zone>", _whole)
    add("place", "<cards> 's <zone>", lambda cards, zone: Place(zone, holding=cards), 1)
    add("place", "a|an|my <trait> <zone>", lambda t, z: Place(z, holding=Cards(traits=(t,))), 2)
    add("place", "a legal|valid <zone>", Place, 1)
    add("place", "the|its pile|stack", Place("own"), 1)
    add("place", "each|either|either_of_the deck", Place("each"))
    add("place", "both deck", Place("each", full=True))


def _whole(first: int, more: tuple[int, ...], zone: str) -> Place:
    return Place(zone, full=0 in (first, *more), size=max(first, *more, 0) or None)


def solely(thing: Any) -> Any:
    """ "Only ships" leaves out all other cards. "Only 3" and "only a ship" say how many."""
    sole = isinstance(thing, Cards) and thing.plural and not thing.count and not thing.name
    if isinstance(thing, Cards) and not sole and not thing.count and not thing.plural:
        return replace(thing, alone=True)
    return replace(thing, only=True) if sole else thing


def _cards(grammar: Grammar) -> None:
    add = grammar.add
    add("modifier", "<trait>", lambda trait: trait)
    add("modifier", "<trait_adjective>", lambda trait: trait)
    add("modifier", "<done>", lambda clause: clause, 1)
    add("modifier", "<count> <measure>", _numeric)
    add("modifier", "<measure> <number>", lambda m, count: _numeric(count, m), 1)
    add("modifier", "non|not <modifier>", opposite)
    add("modifier", "normal|regular|plain|ordinary|vanilla|basic|fresh|single", (), 1)
    add("modifier", "<trait> <column>", _named_value, 1)
    add("head", "@card|cards", lambda word: Cards(plural=word.form == "s"))
    add("head", "<card_name>", lambda cards: cards)
    add("head", "<card_name> @card", lambda cards, word: replace(cards, plural=word.form == "s"))
    add("head", "<kind>", lambda cards: cards)
    add("head", "non <kind>", lambda c: replace(c, traits=(opposite(c.traits[0]),)))
    add("nominal", "<modifier>* <head>", _modified)
    add("nominal", "<modifier> <modifier>* one", lambda m, ms: _modified((m, *ms), Cards()), 1)
    add("nominal", "copy of a|an|the|one|each|any|the_same|a_single? <nominal>", _copies)
    add("nominal", "of the_same <nominal>", _copies)
    add("nominal", "<nominal> of|with the_same_name", _copies)
    add("counted", "<nominal>", lambda cards: cards)
    for article, said in {
        "a": "a|an|any|some",
        "the": "the|that|this|those|these",
        "another": "another|other|any_other|one_more|a_different|an_extra|more|a_new",
        "every": "each|every|all",
        "which": "which|what",
        "same": "the_same",
    }.items():
        add("counted", f"{said} <nominal>", lambda cards, a=article: replace(cards, article=a))
    add(
        "counted",
        "only|just|nothing_but <nominal>",
        lambda c: solely(replace(c, article="a" * (not c.name))),
    )
    add("counted", "only|just a|an <nominal>", lambda c: solely(replace(c, article="a")))
    add("counted", "all_the <nominal>", lambda cards: replace(cards, article="the", plural=True))
    add("counted", "a couple of <nominal>", lambda cards: replace(cards, count=Count(2)))
    add("counted", "either <nominal>", lambda cards: replace(cards, article="each"), 1)
    add(
        "counted",
        "both <nominal>",
        lambda c: replace(c, count=Count(2)) if c.plural and (c.traits or c.name) else None,
        1,
    )
    add("counted", "<count> different|distinct <nominal>", _different)
    add("counted", "<count> <nominal>", lambda count, cards: replace(cards, count=count))
    add("counted", "<count> other|more <nominal>", _others)
    add("counted", "a|an|my|the <ordinal> <nominal>", _nth)
    add("counted", "a second card", Cards(article="another"))
    add("counted", "<owner> <nominal>", lambda owner, cards: replace(cards, owner=owner))
    add("counted", "all|all_of <owner> <nominal>", lambda o, c: replace(c, owner=o, every=True))
    add("counted", "<owner> other <nominal>", lambda o, c: replace(c, owner=o, article="another"))
    add("counted", "<count> of? <owner> <nominal>", lambda n, o, c: replace(c, owner=o, count=n))
    add("counted", "one|any of <owner> <nominal>", lambda o, c: replace(c, owner=o, plural=False))
    add(
        "counted",
        "one|another|another_one|one_already|a_new_one|a_second_one",
        Cards(article="one"),
        1,
    )
    under = "under|beneath|underneath|below it?"
    add("counted", f"the <nominal> {under}", lambda cards: replace(cards, article="under"))
    add("counted", f"the one {under}", Cards(article="under"))
    add("counted", "anything|something", Cards(article="a"))
    add("counted", "nothing", Cards(count=Count(0)))
    add("counted", "nothing else", Cards(count=Count(0), article="another"))
    add("cards", "<counted>", lambda cards: cards)
    add("cards", "<cards> <located>", lambda c, p: None if c.place else replace(c, place=p))
    add("cards", "<cards> <quality>", qualified)
    add("cards", "<cards> <relative>", said_of)
    add("cards", "<cards> left|remaining|already", lambda c: None if c.count == HOW_MANY else c, 1)
    add("cards", "<cards> of mine|my_own|yours", lambda cards: replace(cards, owner=ME))
    add("cards", "<cards> that? <seat> control|own", lambda cards, seat: replace(cards, owner=seat))
    add("cards", "<card_name> as my|its|the|a|our <nominal>", _named_as, 1)
    add("cards", "<card_name> as <owner> only other? <nominal>", _as_only, 1)
    add("cards", "<cards> , <card_name> ,?", lambda kind, named: _named_as(named, kind), -1)
    add("cards", "<cards> named|called <card_name>", _called)
    add("cards", "the <zone> 's <nominal>", lambda z, c: replace(c, place=Place(z)), 1)
    add("feature", "a|an? unused|fresh? <mark_of_card> keyword|ability?", lambda trait: (trait,))
    add("feature", "the <mark_of_card> keyword|ability", lambda trait: (trait,))
    add("mark_of_card", "<trait>", lambda t: t if t.kind != "column" or t.value is True else None)
    add(
        "feature",
        "a|an|the <trait> <column>",
        lambda *said: (t,) if (t := _named_value(*said)) else None,
    )
    add("feature", "a|an <column> stat|value|number", lambda name: (Trait("filled", name),))
    add(
        "feature",
        "a|an <column> and <column> stat",
        lambda *ns: tuple(Trait("filled", n) for n in ns),
    )
    # In "hit it with 3 damage", the damage is more likely the means than on the card already.
    for cost, kinds in ((0, ("column", "term")), (2, ("state",))):
        add("feature", "<amount>", _numbered(kinds), cost)
    add("feature", "a|an|any <column>", lambda name: (Trait("filled", name),), 1)
    add("feature", "no <mark_of_card>", lambda trait: (opposite(trait),))
    add("feature", "no <column>", lambda name: (Trait("filled", name, True, True),))
    add("features", "<feature>", lambda traits: traits)
    add("features", "<features> and|,|but <feature>", lambda some, more: some + more)
    add("quality", "with|of <features>", lambda traits: traits)
    add("quality", "<measure> <number>", lambda m, n: _worth(Amount(n, m)), 2)
    add("quality", "without <feature>", lambda traits: tuple(map(opposite, traits)))
    add("quality", "with|of|from <likeness>", lambda trait: (trait,))
    add("quality", "worth <amount>", _worth)
    add("likeness", "the_same|its|their|that|a_matching|matching <column>", _like)
    add("likeness", "a_different|another|different|the_wrong <column>", lambda c: _like(c, True))
    add("modifier", "same|matching <column>", _like)
    add("modifier", "different <column>", lambda column: _like(column, True))
    add("possession", "<feature>", lambda traits: traits, 1)
    add("sorts", "all? <count> different? <sorting>", lambda n, column: Sorts(column, n))
    add("sorts", "all|all_the <sorting>", Sorts)
    add("sorts", "the|his|my <count> <sorting> bonus", lambda n, column: Sorts(column, n))
    add("sorts", "a|one card? of each|every <sorting>", Sorts)
    add("sorts", "<owner> <ordinal> <sorting>", lambda _, n, column: Sorts(column, Count(n)))
    add("sorts", "<sorts> <located>", lambda sorts, place: replace(sorts, place=place))
    add("counted", "the? other <nominal>", lambda cards: replace(cards, article="another"))
    add("counted", "<owner> only <nominal>", lambda o, c: replace(c, owner=o, sole=c.traits), 1)
    add("head", "effect", Cards(), 2)
    add("possession", "<sorts>", lambda sorts: (sorts,))


def _named_as(named: Cards, kind: Cards) -> Cards | None:
    """ "Smith as my captain", "my only captain, Smith,"."""
    if (
        kind.name
        or kind.plural
        or kind.count
        or not kind.traits
        or not (kind.owner or not kind.article)
    ):
        return None
    return replace(kind, name=named.name)


def _as_only(named: Cards, owner: Any, kind: Cards) -> Cards | None:
    return None if kind.name else replace(named, traits=kind.traits, owner=owner, sole=kind.traits)


def _called(cards: Cards, named: Cards) -> Cards | None:
    return None if cards.name else replace(cards, name=named.name)


def _named_value(trait: Trait, column: str) -> Trait | None:
    """ "A red colour" is red."""
    return trait if trait.name == column and isinstance(trait.value, str) else None


def _different(count: Count, cards: Cards) -> Cards:
    return replace(cards, count=count, article="different")


def _numbered(kinds: tuple[str, ...]) -> Any:
    return lambda amount: _worth(amount) if amount.measure.kind in kinds else None


def _like(column: str, negated: bool = False) -> Trait:
    return Trait("like", column, True, negated)


def _worth(amount: Amount) -> tuple[Trait, ...] | None:
    trait = _numeric(amount.count, amount.measure)
    return (trait,) if trait else None


def _numeric(count: Count, measure: Measure) -> Trait | None:
    if count.value is None or measure.kind not in ("column", "state", "term"):
        return None
    return Trait(measure.kind, measure.name, count)


def _modified(modifiers: tuple[Any, ...], head: Cards) -> Cards:
    traits = tuple(each for each in modifiers if isinstance(each, Trait))
    clauses = tuple(each for each in modifiers if isinstance(each, Clause))
    return replace(head, traits=traits + head.traits, clauses=clauses)


def _copies(cards: Cards) -> Cards:
    return replace(cards, copies=True)


def _others(count: Count, cards: Cards) -> Cards:
    return replace(cards, count=count, article="another")


def _nth(place: int, cards: Cards) -> Cards | None:
    """A third card is one more, with two there already."""
    if place == 1:
        return None
    earlier = Clause("already", (replace(cards, count=Count(place - 1)),))
    return replace(cards, article="another", clauses=(*cards.clauses, earlier))
