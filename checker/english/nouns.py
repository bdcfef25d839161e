"""The grammar of players, cards, places and the other things that fill slots."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from .meaning import ALLY, IN_PLAY, ME, OPPONENT, Place, Player, Trait
from .names import Names
from .phrases import SOMEONE, THEY, Mention, Person, Rules, Story
from .words import NUMBERS, ORDINALS, choice, literal, name_tokens, noun, singular

SET = "set|group|combination|combo"
AND = "( , / [,] and / [,] [and] then )"

Traits = frozenset[Trait]


def add_nouns(rules: Rules, names: Names) -> None:
    _players(rules, names)
    _traits(rules, names)
    _cards(rules, names)
    for zone in names.game.zones.values():
        said, place = names.of(zone) + " [pile]" * (zone.form == "pile"), Place(zone.name)
        if zone.holder.form in ("game", "player"):
            rules.means("place", f"[the|a] {said}", place)
        if zone.holder.form == "player":
            rules.means("each place", f"each {said}", place)
            rules.add("place", f"<player's> [starting] {said}", partial(Place, zone.name))
    for name, enum in names.game.enums.items():
        for value in enum.values:
            rules.means(f"enum:{name}", names.called(value), value)
    rules.add("number", "[[rolling] a|an] #")
    rules.means("number", "no", 0)


def _players(rules: Rules, names: Names) -> None:
    game, player = names.game, names.phrase(["player"])
    rules.means("player", "i|me|myself|you|yourself|we|us", ME)
    rules.means("player's", "my|your|our", ME)
    rules.means("player", "he|she|him|her|they|them", THEY)
    rules.means("player's", "his|her|their", THEY)
    rules.add("player", "<person>")
    rules.add("player's", "<person> 's")
    rules.add("player", "<person> who|that <finite player>", lambda p, told: Person(p.who, told))
    rules.add("player", "<someone> with <haves player>", lambda p, told: Person(p.who, told))
    rules.means("someone", f"( a|an|any {player} / someone|somebody )", SOMEONE)
    rules.means("person", f"( a|the|each|any {player} / players / everyone / each of us )", SOMEONE)
    if len(game.seats) > 1:
        foe = choice([names.phrase(["opponent"]), "enemy", "( other|enemy|opposing player )"])
        rules.means("someone", f"a|an {foe}", OPPONENT)
        rules.means("player's", "my|your|the|an opponents", OPPONENT)
        rules.means("person", f"( [my|your|the|an] {foe} )", OPPONENT)
        rules.means("person", "( someone|somebody else / another player )", OPPONENT)
        rules.means("person", "a|an|my|your ally|teammate|friend|partner", ALLY)
    for seat in game.seats:
        rules.means("person", f"[the] {names.called(seat)}", Player(seat))
    for place, word in enumerate(ORDINALS, 1):
        rules.means("person", f"the {word} {player}", Player(place))


def _traits(rules: Rules, names: Names) -> None:
    for trait, said in names.traits.items():
        rules.means("trait", said, frozenset([trait]))
    for traits, said in names.compound_traits():
        rules.means("trait", said, traits)
    rules.add("trait", "non <trait>", _lacking)
    rules.add("sort", "<trait>")
    rules.add("sort", "<sort> <trait>", lambda first, second: first | second)
    rules.add("traits", "[a|an] <sort> [card|cards|keyword]")


def _lacking(traits: Traits) -> Traits | None:
    return frozenset(replace(t, lacking=True) for t in traits) if len(traits) == 1 else None


def _cards(rules: Rules, names: Names) -> None:
    numbers = {singular(w[-1]) for v in names.game.variables for w in names.wordings(v)}
    for name, rows in names.cards.items():
        for *first, last in rows:
            said, card = " ".join(map(literal, first)), Mention(name)
            rules.means("name", f"{said} {literal(last)}", card)
            rules.means("head", f"{said} {literal(last)} card|cards", card)
            # "7 gold" is an amount, even where a card is called Gold.
            forms = [
                each
                for each in noun(last).split("|")
                if first or last not in numbers or each != last
            ]
            rules.means("head", f"{said} {'|'.join(forms)}", card)
    rules.means("head", "card|cards", Mention())
    rules.add("head", "<sort> [card|cards]", lambda traits: Mention(traits=traits))
    rules.add("head", "copy|copies of [the|a|an] <name>")
    rules.add("nominal", "<head>")
    rules.add("nominal", "<adjective> <nominal>", lambda said, card: _described(card, (said,)))
    rules.add("nominal", "enemy|opposing <nominal>", lambda card: replace(card, owner=OPPONENT))
    rules.add("nominal", "normal|ordinary|regular <head>")  # the verdict is the plainest card's
    rules.add("nominal", "friendly <nominal>", lambda card: replace(card, owner=ME))

    rules.add("simple", "<name>")
    rules.add("simple", "a|an <name>", _with(article="a"))
    rules.add("simple", "the|that|this <name>")
    rules.add("simple", "<player's> <name>", lambda owner, card: replace(card, owner=owner))
    rules.add("simple", "a|an|any <nominal>", _with(article="a"))
    rules.add("simple", "<nominal>", _unmarked)
    rules.add("simple", "( another / a second / more / a new ) <nominal>", _with(article="another"))
    rules.add("simple", "( the [same] / that|this ) <nominal>")
    rules.add("simple", "<player's> [own] <nominal>", lambda p, card: replace(card, owner=p))
    rules.add(
        "simple", "one of <player's> <nominal>", lambda p, c: replace(c, owner=p, article="a")
    )
    rules.add(
        "simple", "<player's> other <nominal>", lambda p, c: replace(c, owner=p, article="another")
    )
    rules.add("simple", "# <nominal>", lambda n, card: replace(card, article="a", count=n))
    for count, word in enumerate(ORDINALS[2:], 3):
        rules.add("simple", f"a|an {word} <nominal>", _with(article="another", count=count))
    rules.add("simple", "no <nominal>", _with(article="a", count=0))
    rules.add("simple", "( more than one / multiple ) <nominal>", _with(article="a", count=2))
    rules.add("card", "<simple>")
    rules.means(
        "card", "( another [one] / a new|second one )", Mention(article="another", like=True)
    )
    rules.add("card", "#", lambda n: _so_many(n) if n > 1 else None)
    rules.add(
        "card", "# <details>", lambda n, details: _detailed(_so_many(n), details) if n > 1 else None
    )
    rules.means("card", "mine", Mention(owner=ME, like=True))
    rules.means("card", "theirs|hers", Mention(owner=OPPONENT, like=True))
    rules.means("card", "it|itself", Mention(article="it"))
    rules.means("card", "he|she|him|her", Mention(article="he"))
    rules.means("card", "they|them", Mention(article="they"))
    rules.add("card", "<simple> <details>", _detailed)
    rules.add("card's", "<simple> 's")
    rules.means("card's", "its", Mention(article="it"))

    rules.add("details", "<detail>", lambda detail: (detail,))
    rules.add("details", "<details> <detail>", lambda most, last: (*most, last))
    rules.add("detail", "in|on|from <place>")
    rules.means("detail", "( in play / out )", Place(IN_PLAY))
    rules.add("detail", "in front of <player>", partial(Place, IN_PLAY))
    rules.add("detail", "with <haves card>")
    rules.add("detail", "( without / with no ) <traits>", _lacking)
    rules.add("detail", "that|which|who <finite card>")
    rules.add("detail", "[that] <player> <finite player>", _object_clause)

    rules.add("cards", f"[both] <card> {AND} <card>", lambda *two: two)
    rules.add("cards", f"<cards> {AND} <card>", lambda most, last: (*most, last))
    groups = (
        x.name
        for x in names.game.signatures.values()
        if [p.type.form for p in x.parameters] == ["cards"] and x.kind == "action"
    )
    for name in groups:
        rules.add("group", f"a|an ( {SET} / {names.called(name)} ) of <cards>")
    rules.add("objects", "<group>")
    rules.add("objects", "( <card> / <cards> )")
    for name in (*names.game.rules, *(each.name for each in names.game.cards)):
        if words := name_tokens(name):
            rules.means("topic", " ".join(map(literal, words)), name)
    rules.add("topic", "<name>", lambda card: card.name)
    for trait, said in names.traits.items():
        rules.means("topic", said, trait.column if trait.value is True else trait.value)


OBJECT = "its object"  # as an open slot: the first card that the clause leaves out


def _with(**changes: object) -> Callable[[Mention], Mention]:
    return lambda card: replace(card, **changes)  # type: ignore[arg-type]


def _so_many(count: int) -> Mention:
    return Mention(article="a", count=count, like=True)


def _unmarked(card: Mention) -> Mention | None:
    """With no article, "two cards" counts them, even where a rank is called two."""
    is_a_count = any(each.value in NUMBERS for each in card.traits)
    return None if card.name or is_a_count else replace(card, article="a")


def _object_clause(subject: Player, story: Story) -> Story | None:
    if len(story) != 1 or not story[0].clause.is_deed:
        return None
    return (replace(story[0].about(subject), open=OBJECT),)


def _detailed(card: Mention, details: tuple[Place | Story | Traits, ...]) -> Mention | None:
    found: Mention | None = card
    for detail in details:
        if found is None:
            break
        if isinstance(detail, Place):
            clash = found.zone or (found.owner and detail.owner not in (None, found.owner))
            owner = detail.owner or found.owner
            found = None if clash else replace(found, zone=detail.zone, owner=owner)
        elif isinstance(detail, frozenset):
            found = replace(found, traits=found.traits | detail)
        else:
            found = _described(found, detail)
    return found


def _described(card: Mention, story: Story) -> Mention | None:
    """What is printed on it is part of the description, and the rest is told."""
    for said in story:
        clause = said.clause
        traits, value = clause["traits"], clause["value"]
        if said.modal or said.gap:
            return None
        if clause.kind == "is" and isinstance(traits, frozenset) and not clause.denied:
            card = replace(card, traits=card.traits | traits)
        elif clause.kind == "column" and isinstance(value, int):
            card = replace(card, traits=card.traits | {Trait(clause.name, value, clause.denied)})
        else:
            card = replace(card, about=(*card.about, said))
    return card
