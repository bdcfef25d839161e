"""A game's own words, added to the general grammar: its cards, columns, zones and wordings."""

from __future__ import annotations

import functools
import re
from dataclasses import replace
from typing import Any

from ....grammar.model import Game, Signature, Variable
from ....grammar.types import NUMBER, PLAYER, Type
from ..meaning import (
    ANY,
    HOW_MANY,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Frame,
    Measure,
    Place,
    Query,
    Seat,
    Trait,
)
from . import thesaurus
from .card_words import CardWords, literal
from .chart import Grammar, Literal, Production, Slot, items
from .clauses import add_clauses
from .comparisons import add_comparisons
from .conditions import add_conditions, add_times
from .exclusives import add_exclusives
from .frames import Frames, Wording
from .nouns import add_nouns
from .odds import add_odds
from .predicates import add_predicates
from .remarks import add_remarks
from .sentences import add_questions
from .templates import field_of, units_of, wordings
from .words import (
    FUNCTION_WORDS,
    Word,
    spaced,
    stems,
    word,
    words,
)

_COMMON = FUNCTION_WORDS | {"hav"}
_BUILT_IN = ("phase", "turn", "over", "won")


@functools.cache
def _general() -> Grammar:
    grammar = Grammar()
    add_nouns(grammar)
    add_predicates(grammar)
    add_exclusives(grammar)
    add_clauses(grammar)
    add_conditions(grammar)
    add_times(grammar)
    add_questions(grammar)
    add_remarks(grammar)
    add_comparisons(grammar)
    add_odds(grammar)
    return grammar


@functools.lru_cache(maxsize=16)
def lexicon_of(game: Game) -> Lexicon:
    return Lexicon(game)


class Lexicon(CardWords):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.bags: dict[frozenset[str], str] = {}  # number terms, by the gist of their names
        self.units: list[tuple[Word, ...]] = []  # what "how much" may ask about
        self.numbers: list[tuple[Word, ...]] = []  # that each player has
        self._wordings: list[Wording] = []
        texts = (
            t for c in game.columns.values() if c.type.form == "ability" for t in c.type.values
        )
        self._printed = {
            word(each).stem for each in set(re.findall(r"[a-z]+", " ".join(texts).lower()))
        }
        for column in game.columns.values():
            self._column(column)
        for variable in game.variables:
            if variable.name not in _BUILT_IN:
                self._variable(variable)
        for signature in game.signatures.values():
            self._signature(signature)
        self._units()
        self._zones()
        self._seats_and_settings()
        worded = {w for each in self._wordings for w in each.words}
        own = {each.stem for each in self._own.vocabulary() | worded}
        general = _general().vocabulary()
        self._cards(own, {each.stem for each in general} | thesaurus.MEANT)
        own |= {stem for card in game.cards for stem in stems(card.name)}
        for name in game.rules:
            self._word("named", spaced(name), name, 1)
        self._bags()
        self.synonyms = thesaurus.synonyms(game, own)
        known = general | self._own.vocabulary() | worded
        known |= {w for each in self.synonyms.values() for s in each for w in s.said}
        self.stems = {each.stem for each in known} | FUNCTION_WORDS | self._gist
        self.spellings = sorted({each.text for each in known})

    def productions(self, said: set[str]) -> list[Production]:
        """Wordings have many forms, so only those that share a word with the text are spelt out."""
        grammar, game = Grammar(), self.game
        frames = Frames(grammar, {seat.casefold(): seat for seat in game.seats[game.players :]})
        for each in self._wordings:
            content = [w.stem for w in each.words if w.stem not in _COMMON] or None
            if content is None or not said.isdisjoint(content):
                frames.add(each)
        frames.finish()
        return _general().productions + self._own.productions + grammar.productions

    def _units(self) -> None:
        """Players' numbers, and words such as "damage" in "{p} takes {amount} damage"."""
        numbers = [v for v in self.game.variables if v.type.form == "number"]
        own = [spaced(v.name) for v in numbers if v.holder.form == "player" and not v.lasts]
        counted = [unit for unit in units_of(self.game) if unit not in own]
        for unit in counted:
            self._word("measure", unit, Measure("unit", unit), 1)
        self.numbers = [words(spaced(v.name)) for v in numbers if v.holder.form == "player"]
        self.units = [words(each) for each in (*own, *counted)]

    def _variable(self, variable: Variable) -> None:
        holder, name = variable.holder.form, variable.name
        names = [spaced(name), *variable.reads]
        kind: Any = {"card": "state"}.get(holder, holder)
        if variable.lasts and variable.lasts.split()[-1] != "turn":
            self._word("period", spaced(variable.lasts.split()[-1]), variable.lasts.split()[-1])
        for text in names:
            if variable.type.form != "flag":
                if holder != "enum":
                    self._word("measure", text, Measure(kind, name))
                if holder == "card" and text == "damage":
                    self._word("trait_adjective", "undamaged", Trait(kind, name, Count(0)))
                    self._word("trait_adjective", "damaged", Trait(kind, name, Count(1)), 2)
                if holder == "player" and text == "score":
                    self._own.add(
                        "asking",
                        "what is the most|maximum|max|best <seat> can get",
                        _best(Measure(kind, name)),
                        1,
                    )
                    self._own.add("verbal", "@score <figure>?", _gaining(Measure(kind, name)), 1)
                continue
            first = words(text)[0]
            verb = first.stem in ("hav", "be")
            if holder == "enum" and not verb:
                self._word(f"bare:{variable.holder.name}", text, Trait("state", name), 1)
            if holder in ("card", "player") and not verb:
                category = "trait_adjective" if holder == "card" else "seat_trait"
                self._word(category, text, Trait(kind, name))
                opposite = text[2:] if text.startswith("un") else f"un{text}"
                self._word(category, opposite, Trait(kind, name, negated=True))
            if holder == "game":
                self._wordings.append(Wording(Frame("variable", name, "", ()), text, {}))
            elif verb or holder == "enum":
                owner = self.game.enums.get(variable.holder.name) if holder == "enum" else None
                types = {"holder": owner or (PLAYER if holder == "player" else Type("card"))}
                said = f"{{holder}} {text}" if verb else f"{{holder}} is {text}"
                self._wordings.append(Wording(Frame("variable", name, "", ()), said, types))

    def _signature(self, signature: Signature) -> None:
        name, kind = signature.name, signature.kind
        self._word("named", spaced(name), name)
        if kind == "phase":
            short = re.sub(r" (phase|step|stage)$", "", spaced(name))
            for text in (spaced(name), f"{short} phase", f"{short} step"):
                self._word("phase", text, name)
            return
        types = {p.name: p.type for p in signature.parameters}
        types["value"] = signature.result or NUMBER
        valued = signature.result is not None and signature.result.form != "flag"
        for text, rank in wordings(self.game, signature):
            if valued and "{value}" not in text:
                self._term_noun(signature, text, types)
            elif kind != "term" and "{" not in text and words(text)[0].text in ("a", "an"):
                self._word("deed_noun", text, Deed(name))
            elif self._fits(signature, text):
                if kind == "event" and re.fullmatch(r"\{\w+\} rolls (a )?\{\w+\}", text):
                    rank += 2  # what is rolled is first of all the chance of the move at hand
                self._wordings.append(Wording(Frame(kind, name, "", (), rank), text, types))
                failing = re.sub(r"\b(passes|succeeds)\b", "fails", text)
                if kind == "term" and failing != text:
                    self._wordings.append(
                        Wording(Frame(kind, name, "", (), rank, True), failing, types)
                    )
                self._adjective(signature, text, rank)
            if kind != "term" and (noun := re.search(r"\b(?:makes|takes) an? ([\w ]+)$", text)):
                self._word("deed_noun", noun[1], Deed(name), rank)
        if kind == "event" and not signature.parameters:
            self._moment(name)
        grouping = [
            s.name
            for s in self.game.signatures.values()
            if s.kind == "action" and any(p.type.form == "cards" for p in s.parameters)
        ]
        if (
            valued
            and len(grouping) == 1
            and name.endswith("_score")
            and "cards" in (t.form for t in types.values())
        ):
            self._word("deed_noun", spaced(name).removesuffix(" score"), Deed(grouping[0]), 1)
        if valued:
            self._term_noun(signature, spaced(name), types)
        elif kind != "term":
            self._word("deed_noun", spaced(name), Deed(name), kind == "event")
            self._verb_as_adjective(signature)
            if any(p.type.form == "cards" for p in signature.parameters):
                self._word("container", spaced(name), Deed(name))
                self._own.add("link", "against|versus|vs", True)
            if signature.kind == "action" and "_" in name:
                self._word("deed_noun", spaced(name).split()[0], Deed(name), 3)
        for parameter in signature.parameters:
            if parameter.type.form == "flag":
                self._word("option", spaced(parameter.name), Trait("option", parameter.name))

    def _verb_as_adjective(self, signature: Signature) -> None:
        """An "unplayed card" is where that action takes it from; a "draw effect" has that word."""
        verb = spaced(signature.name).split()[0]
        zones = [zone for each in signature.parameters[:1] for zone in each.zones]
        if (
            signature.kind == "action"
            and len(zones) == 1
            and self.game.zones[zones[0]].form == "pile"
        ):
            unused = Cards(place=Place(zones[0]), plural=True)
            self._own.add("counted", f"my|any? =un{verb.removesuffix('e')}ed card", unused)
        if word(verb).stem in self._printed:
            says = Cards(traits=(Trait("says", word(verb).stem),))
            self._own.add("head", f"={verb} effect|ability|card", says, 1)

    def _moment(self, event: str) -> None:
        period, _, verb = spaced(event).rpartition(" ")
        for noun in {"ends": ("end",), "begins": ("start", "beginning")}.get(verb, ()):
            self._word("moment", f"{noun} of the {period}", event)
            self._word("moment", f"{noun} of a {period}", event)
            self._word("period", period, period)
        if verb == "ends":
            self._own.add(
                "manner", (*items("after the|a?"), *literal(period)), Extra("on", (Deed(event),))
            )

    def _fits(self, signature: Signature, text: str) -> bool:
        """In `attack_wall`, "wall" may go unsaid only if it is a kind of card."""
        tail = re.search(r"<(.*?)>", text)
        sorts = [c for c in self.game.columns.values() if c.type.form != "ability"]
        kinds = (spaced(each) for column in sorts for each in (column.name, *column.type.values))
        return tail is None or tail[1] in kinds

    def _adjective(self, signature: Signature, text: str, rank: int) -> None:
        found = re.fullmatch(r"\{\w+\} is (an? )?([\w -]+?) *", text)
        if signature.kind != "term" or len(signature.parameters) != 1 or not found:
            return
        trait, form = Trait("term", signature.name), signature.parameters[0].type.form
        if len(said := words(found[2])) == 1 and said[0].past and form in ("player", "card"):
            verb = (Literal(((said[0],),), kept=True), Slot("thing"))
            self._own.add("verbal", verb, lambda w, it: Clause("make", (it, trait), form=w.form), 2)
        if form == "player":
            self._word("seat_trait", found[2], trait, rank)
        elif form == "number":
            self._word("outcome", found[2], Clause(frames=(Frame("term", signature.name, "", ()),)))
        elif form == "card":
            self._word("trait_adjective", found[2], trait, rank)
            if found[1] or (rank and not words(found[2])[-1].past):
                self._noun("kind", found[2], Cards(traits=(trait,)), 1 + rank)

    def _term_noun(self, signature: Signature, text: str, types: dict[str, Type]) -> None:
        measure = Measure("term", signature.name)
        if "{" in text:
            self._wordings.append(Wording(measure, text, types))
        bare = re.sub(r"^(the )?\{\w+\}'s | (of|for|on) \{\w+\}$", "", text)
        if "{" not in bare:
            self._word("measure", bare, measure)
            if all(p.type.form == "player" for p in signature.parameters):
                self.bags.setdefault(thesaurus.gist(stems(bare)), signature.name)

    def _bags(self) -> None:
        """ "Largest number of cards in hand" is `hand_limit`: the same gist in other words."""
        named = {stem for bag in self.bags for stem in bag}
        self._gist = named | thesaurus.GIST_WORDS

        def grown(bag: tuple[str, ...], word: Word) -> tuple[str, ...] | None:
            fits = word.stem in self._gist and (bag or word.stem not in FUNCTION_WORDS)
            return (*bag, word.stem) if fits and len(bag) < 7 else None

        def measure(bag: tuple[str, ...]) -> Measure | None:
            name = self.bags.get(thesaurus.gist(bag))
            whole = len(bag) > 1 and bag[-1] not in FUNCTION_WORDS
            return Measure("term", name) if name and whole else None

        self._own.add("bag", "<word>", lambda word: grown((), word))
        self._own.add("bag", "<bag> <word>", grown)
        self._own.add("measure", "<bag>", measure, 1)

    def _zones(self) -> None:
        zones = [z for z in self.game.zones.values() if z.holder.form in ("game", "player")]
        fields = [z for z in zones if z.form == "field" or z.name == field_of(self.game)]
        for zone in zones:
            name = spaced(zone.name)
            more = [f"{name} {noun}" for noun in ("pile", "area", "zone")]
            if fields[:1] == [zone]:
                more += thesaurus.FIELD_WORDS
                self._own.add("located", "out|up", Place(zone.name), 1)
                self._own.add(
                    "located", "in_front_of|before <seat>", lambda s, z=zone.name: Place(z, s)
                )
            for text in (name, *zone.reads):
                self._word("zone", text, zone.name, zone.name == "decklist")
            for text in more:
                self._word("zone", text, zone.name, 1)
            self._word("container", name, Place(zone.name))
            if name.startswith("discard"):
                gone = Clause("go", (Place(zone.name),), needs=frozenset({"be"}))
                self._own.add("verbal", "=discarded", gone, 2)
        if "deck" not in self.game.zones:
            self._word("zone", "deck", "box", 2)

    def _seats_and_settings(self) -> None:
        add = self._own.add
        for seat in self.game.seats:
            self._word("seat_name", spaced(seat), Seat(seat))
        for name, setting in self.game.settings.items():
            said = literal(spaced(name))
            self._word("measure", f"number of {spaced(name)}", Measure("setting", name))
            if isinstance(setting.value, int):
                add("setting", (Slot("numeral"), *said), lambda n, name=name: (name, n))
                add("setting", (*said, Slot("numeral")), lambda n, name=name: (name, n), 2)
                add("possession", (Slot("count"), *said), _setting_amount(name), 1)
                add("setting_name", said, Measure("setting", name))
                if name == "players":
                    counted = "just|only? <numeral> person|people|of_us"
                    add("setting", counted, lambda n: ("players", n))
                    if 1 in setting.choices:
                        add("setting", "alone|by_myself", ("players", 1))
                    people = _setting_amount(name)
                    add("possession", "<count> person|people", people, 1)
                    add("setting_name", "person|people", Measure("setting", name))
            for choice in setting.choices:
                if isinstance(choice, str):
                    self._word("setting", spaced(choice), (name, choice))
        for enum in self.game.enums.values():
            category = f"value:{enum.name}"
            add(category, f"a|an|the|my? <bare:{enum.name}>", lambda value: value)
            add(category, "where|what", "?")
            that_is = (*items("a|an"), *literal(spaced(enum.name)), *items("that|which is @not?"))
            add(category, (*that_is, Slot(f"bare:{enum.name}")), _such)
            for value in enum.values:
                self._word(f"bare:{enum.name}", spaced(value), value)
            add(
                "possession",
                (Slot(category),),
                lambda value: (value != "?" and (value,)) or None,
                2,
            )


def _such(negation: Word | None, value: Any) -> Trait | None:
    return replace(value, negated=negation is not None) if isinstance(value, Trait) else None


def _best(measure: Measure) -> Any:
    gain = Clause("gain", (Amount(HOW_MANY, measure),), marks=frozenset({"can"}))
    return lambda seat: Query("clause", replace(gain, subject=seat))


def _gaining(measure: Measure) -> Any:
    return lambda verb, count: Clause("gain", (Amount(count or ANY, measure),), form=verb.form)


def _setting_amount(name: str) -> Any:
    return lambda count: (Amount(count, Measure("setting", name)),)
