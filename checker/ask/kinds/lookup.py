"""What a rule, keyword or card does, and what overrides it."""

from __future__ import annotations

from ....grammar import tree as t
from ....grammar.errors import Location, did_you_mean, error
from ....grammar.model import Card, Game, Rule
from ...explain import listed
from ...positions.names import folded
from ..explaining.composing import cites_of
from ..homes import phrases_of
from ..verdict import UNKNOWN, Reason, Verdict


def look_up(game: Game, name: str, where: Location) -> Verdict:
    words = _words(game)
    cards = {folded(card.name): card for card in game.cards}
    synonyms = {folded(said): folded(meant) for said, meant in game.synonyms}
    asked = folded(name)
    forms = [asked, asked.removesuffix("s"), asked.removesuffix("es"), synonyms.get(asked, asked)]
    for key in forms:
        if key in cards and (key not in words or name.strip('"')[:1].isupper()):
            return _card(game, cards[key])
        if key in words:
            return _word(game, words[key])
    known = [*words.values(), *(card.name for card in game.cards)]
    fix = did_you_mean(name, known, "name a rule, term, event, action, keyword or card")
    raise error("name", f"{game.title} has nothing called `{name}`", where, fix)


def _words(game: Game) -> dict[str, str]:
    values = (value for enum in game.enums.values() for value in enum.values)
    names = [*values, *game.columns, *game.zones, *(each.name for each in game.variables)]
    return {folded(name): name for name in [*names, *game.settings, *game.enums, *game.rules]}


def _word(game: Game, word: str) -> Verdict:
    own = [
        rule for name, rule in game.rules.items() if name.partition(".")[0] == word or name == word
    ]
    spellings = {word, f"{word}s", f"{word}es"}
    signature = game.signatures.get(word)
    if signature is not None and not _is_trait(game, word):
        about = [game.rules[name] for name in signature.rules if name in game.rules]
    elif own and not _is_trait(game, word):
        about = []
    else:
        headed = [rule for rule in game.rules.values() if folded(rule.section) == folded(word)]
        using = [rule for rule in game.rules.values() if spellings & rule.mentions]
        own, about = own + headed, [rule for rule in using if rule.kind != "ambiguity"]
    because = [Reason(rule.name, _standing(game, rule)) for rule in own]
    because += [
        Reason(
            rule.name,
            _standing(game, rule),
            bool(rule.text or len(about) == 1) and (not own or bool(signature)),
        )
        for rule in about
    ]
    verdict = _told(game, because, [])
    if not verdict.answer:
        verdict.answer, verdict.summary = "unspecified", f"No rule speaks of {word}."
    return verdict


def _is_trait(game: Game, word: str) -> bool:
    state = (*game.columns, *game.zones, *(each.name for each in game.variables))
    return word in state or any(word in enum.values for enum in game.enums.values())


def _card(game: Game, card: Card) -> Verdict:
    traits, facts, because = [], [], []
    for name, column in game.columns.items():
        value, form = card.values.get(name), column.type.form
        if not value or name == "copies":
            continue
        if form == "ability":
            facts.append(f"{name}: {value}")
            because += [
                Reason(r.name, "", False)
                for r in game.rules.values()
                if name in r.mentions and r.cites
            ]
        elif form == "number":
            traits.append(f"{name} {value}")
        else:
            words = (
                [name]
                if form == "flag"
                else list(value)
                if isinstance(value, tuple)
                else [str(value)]
            )
            traits += words
            special = (word for word in words if form != "enum")
            because += [r for word in special for r in _word(game, word).because if r.decisive]
    because += [Reason(use.phrase.name, "", False) for use in phrases_of(game, card) if use.phrase]
    spellings = {card.name, card.name.replace(" ", "_")}
    naming = [rule for rule in game.rules.values() if spellings & rule.mentions]
    because = [Reason(rule.name, _standing(game, rule)) for rule in naming] + because
    verdict = _told(game, because, [f"{card.name}: {', '.join(traits)}", *facts])
    verdict.cites = list(dict.fromkeys([*card.cites, *verdict.cites]))
    if card.todo:
        verdict.answer, verdict.summary = UNKNOWN, f"{card.name} is not written yet."
    return verdict


def _overriders(game: Game, rule: Rule) -> list[str]:
    return [other.name for other in game.rules.values() if rule.name in other.overrides]


def _standing(game: Game, rule: Rule) -> str:
    over, under = rule.overrides, _overriders(game, rule)
    parts = [f"overrides {listed(over)}"] if over else []
    return "; ".join(parts + ([f"overridden by {listed(under)}"] if under else []))


def _told(game: Game, because: list[Reason], facts: list[str]) -> Verdict:
    """The rules that override these, or that these override, are shown with them."""
    for rule in [game.rules[reason.rule] for reason in because if reason.decisive]:
        others = [*_overriders(game, rule), *rule.overrides]
        because += [
            Reason(n, _standing(game, game.rules[n]), n not in rule.overrides)
            for n in others
            if n in game.rules
        ]
    kept: dict[str, Reason] = {}
    for reason in sorted(because, key=lambda reason: not reason.decisive):
        if not reason.rule.startswith("scope."):
            kept.setdefault(reason.rule, reason)
    reasons = list(kept.values())
    rules = [game.rules[reason.rule] for reason in reasons if reason.decisive]
    sentences = facts + [rule.text or rule.source.split("\n")[0] for rule in rules]
    verdict = Verdict(
        list(dict.fromkeys(sentences)), because=reasons, cites=cites_of(game, reasons)
    )
    for rule in rules:
        verdict.notes += [f"{name} overrides {rule.name}." for name in _overriders(game, rule)]
    principles = list(dict.fromkeys(each.rule.name for each in game.tree.nodes(t.Principle)))
    if rules and not verdict.notes and not facts:
        verdict.notes.append("No rule overrides it by name.")
    if principles and not facts:
        verdict.notes.append(f"Where cases clash, see also the principle in {listed(principles)}.")
    return verdict
