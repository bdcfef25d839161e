"""What a user asks about: a rule, keyword, card type or card, and whether a meeting concerns it."""

from __future__ import annotations

from dataclasses import dataclass

from ...grammar.cells import key
from ...grammar.core import Position, Role
from ...grammar.errors import did_you_mean, error
from .detect import meeting_of
from .keywords import mentions, named_for, traits
from .lab import Lab
from .meeting import Meeting, at_work
from .trials import named_cards


@dataclass(frozen=True, slots=True)
class Topic:
    name: str
    rules: frozenset[str] = frozenset()
    keyword: bool = False
    cards: frozenset[str] = frozenset()  # that it stands for, or that have it
    by_card: bool = False  # a meeting that cannot do without such a card concerns it

    def kinds(self, lab: Lab) -> frozenset[int]:
        """Those of invented cards too."""
        cards = lab.game.cards
        return frozenset(
            c.kind for c in cards if c.name in self.cards or self.name in traits(lab.game, c)
        )


def topic_of(lab: Lab, text: str) -> Topic:
    """A word that is several things, such as a keyword and its rule, stands for them all."""
    game = lab.game
    spelt = {key(said): word for said, word in game.synonyms}
    for word in (text, spelt.get(key(text), text), text.removesuffix("s")):
        if (topic := _topic(lab, word)) is not None:
            return topic
    words = [trait for card in game.cards for trait in traits(game, card)]
    known = [*lab.keywords, *game.rules, *words, *(card.name for card in game.cards)]
    fix = did_you_mean(text, known, "name a rule, keyword, card type or card")
    raise error("name", f"{game.id} has no rule, keyword or card called `{text}`", fix=fix)


def card_topic(lab: Lab, text: str) -> Topic:
    cards = lab.game.cards
    exact = [card for card in cards if key(card.name) == key(text)]
    named = exact or [card for card in cards if key(card.name.split(",")[0]) == key(text)]
    if len(named) != 1:
        fix = did_you_mean(text, [card.name for card in cards], "name one card of the game")
        raise error("name", f"{lab.game.id} has no card called `{text}`", fix=fix)
    return Topic(
        named[0].name, _rules_about(lab, named[0].name), False, frozenset([named[0].name]), True
    )


def _topic(lab: Lab, word: str) -> Topic | None:
    game, wanted = lab.game, key(word)
    for name, keyword in lab.keywords.items():
        if wanted == key(name):
            cards = frozenset(game.cards[kind - 1].name for kind in keyword.kinds)
            rules = frozenset(keyword.own or keyword.rules)
            return Topic(
                name, rules | _rules_about(lab, word) if not keyword.own else rules, True, cards
            )
    if any(wanted in (key(c.name), key(c.name.split(",")[0])) for c in game.cards):
        return card_topic(lab, word)
    values = [v for column in game.columns.values() for v in (column.name, *column.type.values)]
    if trait := next((value for value in values if key(value) == wanted), None):
        cards = frozenset(card.name for card in game.cards if trait in traits(game, card))
        return Topic(trait, _rules_about(lab, trait), False, cards, True)
    rule = next((rule for name, rule in game.rules.items() if key(name) == wanted), None)
    if rule is not None and rule.kind in ("rule", "reading", "claim"):
        return Topic(rule.name, frozenset([rule.name, rule.name.partition(".")[0]]))
    if rule is not None and rule.kind == "ambiguity":
        return Topic(
            rule.name,
            _rules_about(lab, rule.name)
            | {n for n in game.rules if n.partition(".")[0] == rule.name},
        )
    state = [*game.zones, *(variable.name for variable in game.variables)]
    if rule is not None or any(key(name) == wanted for name in state) or _rules_about(lab, word):
        name = rule.name if rule else word
        return Topic(name, _rules_about(lab, name) | {name})
    return None


def _rules_about(lab: Lab, name: str) -> frozenset[str]:
    rules = (rule for rule in lab.game.rules.values() if rule.kind != "scope")
    return frozenset(r.name for r in rules if mentions(r, name) or named_for(r, name))


def concerns(lab: Lab, topic: Topic, before: Position, meeting: Meeting, strictly: bool) -> bool:
    """`strictly` asks that it be one of the two that meet, and not just have a part in the move."""
    found = meeting.key
    names = found.first + found.second
    if found.level == "keywords" and topic.keyword:
        return topic.name in (found.first[0], found.second[0]) or (
            not strictly and not lab.keywords[topic.name].own and _has_part(topic, meeting)
        )
    if found.level == "readings":
        names += tuple(n for n in lab.game.rules if n.startswith(f"{found.first[0]}."))
    if found.level != "keywords" and topic.rules.intersection(names):
        return True
    if topic.by_card:
        return _needs_card(lab, topic, before, meeting)
    return not strictly and _has_part(topic, meeting)


def _has_part(topic: Topic, meeting: Meeting) -> bool:
    ran = {n.site.rules[0] for n in meeting.outcome.notes if n.site.role is Role.BEGIN}
    return not topic.rules.isdisjoint(ran | set(at_work(meeting.outcome)))


def _needs_card(lab: Lab, topic: Topic, before: Position, meeting: Meeting) -> bool:
    table, step = lab.notation.table, meeting.outcome.steps[0]
    kinds = topic.kinds(lab)
    steps = [step, *(meeting.sequel or ())]
    if any(card[0] in kinds for each in steps for card in named_cards(each)):
        return True
    cells = list(before)
    for zone, holder in table.places:
        if zone.form != "pile":
            cards = table.cards(before, zone, holder)
            table.put(cells, zone, holder, [card for card in cards if card.kind not in kinds])
    without = lab.interpreter.tidy(cells)
    return without != before and meeting_of(lab, meeting.key, without, step) is None


def concerns_all(lab: Lab, topics: tuple[Topic, ...], before: Position, meeting: Meeting) -> bool:
    """One topic must be a party to it, and the other at least have a part."""
    if len(topics) == 2 and topics[0] == topics[1] and topics[0].keyword:
        return (
            meeting.key.level == "keywords"
            and meeting.key.first[0] == meeting.key.second[0] == topics[0].name
        )
    if not all(concerns(lab, topic, before, meeting, False) for topic in topics):
        return False
    strict = (concerns(lab, topic, before, meeting, True) for topic in topics)
    full = all(topic.keyword and lab.keywords[topic.name].own for topic in topics)
    return all(strict) if full else not topics or any(strict)
