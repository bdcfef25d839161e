"""A game's names, values, terms and events as English. `reads` lines improve on the names."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from ...grammar import tree as t
from ...grammar.core import Site
from ...grammar.model import Card, Game, Signature, Variable, Zone
from ...grammar.types import NONE, Type
from . import english
from .english import ends_in_s, listed, possessive, quoted, spaced

_BLANK = re.compile(r"\{(\w+)\}")
_AMOUNT = re.compile(r"\{value\} ([A-Za-z]+)")
_SOMEONE, _SOME_NUMBER = "a player", "a number"
_SORTS = re.compile(r"(sub|super|card )?(type|kind|class(es)?|race|tribe|sort)s?", re.I)
_ZONES = {"play": "play area", "discard": "discard pile", "draw": "draw pile"}  # verbs, if alone
_MODIFIERS = {
    "add": "changes by",
    "multiply": "is multiplied by",
    "divide": "is divided by",
    "floor": "is at least",
    "cap": "is at most",
}

_Worded = Zone | Variable | t.Area | t.State | t.Heading


class Words:
    """With `by_seat`, Cat is "the third player", for a sentence that must stand by itself."""

    def __init__(self, game: Game, *, by_seat: bool = False) -> None:
        self.game, self._by_seat = game, by_seat

    def seat(self, index: int) -> str:
        if index == NONE:
            return "nobody"
        if not self._by_seat or index >= self.game.players:
            return spaced(self.game.seats[index])
        return (
            "the player" if self.game.players == 1 else f"the {english.ordinal(index + 1)} player"
        )

    def value(self, kind: Type, cells: Sequence[int]) -> str:
        """One value, from the integers that hold it."""
        first = cells[0]
        match kind.form:
            case "flag":
                return "yes" if first else "no"
            case "player":
                return self.seat(first)
            case "card" | "kind":
                return self.game.cards[first - 1].name if first > 0 else "no card"
            case "cards" if first > 0:
                return self.place(self.game.zone(first), cells[1])
            case "enum" | "ability" if first != NONE:
                return spaced(kind.values[first]) if kind.form == "enum" else kind.values[first]
            case "number":
                return str(first)
        return "none"

    def values(self, site: Site, cells: Sequence[int]) -> list[str]:
        """What a mark or a choice shows."""
        texts, start = [], 0
        for kind in site.types:
            if start + kind.width <= len(cells):
                texts.append(self.value(kind, cells[start : start + kind.width]))
            start += kind.width
        return texts

    def anything(self, kind: Type) -> str:
        """A value that is not named: "a card", "a player"."""
        if kind.form == "number":
            return _SOME_NUMBER
        nouns = {"kind": "card", "cards": "group of cards", "flag": "yes or no"}
        return english.with_article(nouns.get(kind.form) or spaced(kind.name).lower() or kind.form)

    def has(self, column: t.Heading | t.State, subject: str, value: str, holds: bool) -> str:
        """Such as "Mine is not an Action", "Imp has dash" or "Imp's colour is red"."""
        if any(_SORTS.fullmatch(spaced(name)) for name in (column.name, column.type.name)):
            sort = value if value.startswith("the ") else english.with_article(self._spelt(value))
            return f"{subject} is {'not ' * (not holds)}{sort}"
        if column.type.form == "set":
            return f"{subject} {'has' if holds else 'does not have'} {value}"
        noun = self.state(column, subject)
        return f"{noun} {english.agreeing(noun, 'is')} {'not ' * (not holds)}{value}"

    def _spelt(self, word: str) -> str:
        """With a capital, if the game's own sentences mostly give it one."""
        sentences = "\n".join(rule.text for rule in self.game.rules.values())
        uses = re.findall(rf"(?<=[\w,] )({re.escape(word)})s?\b", sentences, re.I)
        return max(uses, key=uses.count, default=word)

    def holder(self, state: Zone | Variable, index: int) -> str | None:
        """The seat or enum value that has it; None if it is the game's."""
        if state.holder.form == "player":
            return self.seat(index)
        if state.holder.form == "enum" and index != NONE:
            return spaced(self.game.enums[state.holder.name].values[index])
        return None

    def owner(self, card: Sequence[int]) -> str | None:
        """Who holds a card, from the three integers of a reference to it."""
        _, number, place = card[:3]
        while number > 0:
            zone = self.game.zone(number)
            place = place if zone.form == "pile" else place // zone.size
            if zone.holder.form != "card":
                return self.holder(zone, place)
            number = self.game.zones[zone.holder.name].id
        return None

    def place(self, zone: Zone, holder: int) -> str:
        return self.state(zone, self.holder(zone, holder))

    def state(self, state: _Worded, owner: str | None = None) -> str:
        """Such as "Ann's discard pile", or "the market"."""
        noun = _wording_of(state).removeprefix("the ")
        if isinstance(state, Zone | t.Area):
            noun = _ZONES.get(noun, noun)
        return f"{possessive(owner)} {noun}" if owner else f"the {noun}"

    def flag(self, variable: _Worded, owner: str | None, holds: bool = True) -> str:
        """Such as "Imp is not tired", or "Ann has attacked"."""
        predicate = "has won" if variable.name == "won" else _predicate(_wording_of(variable))
        if owner is None and _is_a_sentence(wording := _wording_of(variable)):
            return wording if holds else english.denied(wording)
        if owner is None:
            return f"{quoted(_wording_of(variable))} is {'true' if holds else 'false'}"
        template = f"{{owner}} {predicate or f'is marked {quoted(_wording_of(variable))}'}"
        return _filled(template if holds else english.denied(template), {"owner": owner})

    def label(self, variable: Variable, value: int) -> str:
        """As it would stand beside a card or a player: "damage 2", "tired"."""
        name = _wording_of(variable)
        if variable.type.form == "flag":
            return name if value else f"not {name}"
        return f"{name} {self.value(variable.type, [value])}"

    def printed(self, card: Card) -> str:
        """Such as "Creature, power 2. Effect: Draw a card." """
        traits: list[str] = []
        abilities: list[str] = []
        for name, column in self.game.columns.items():
            value, label = card.values.get(name), spaced(name)
            if not value:
                continue
            if column.type.form == "ability":
                abilities.append(english.sentence(f"{label}: {value}"))
            elif column.type.form == "number":
                traits.append(f"{label} {value}")
            elif isinstance(value, tuple):
                traits += map(spaced, value)
            else:
                traits.append(label if value is True else spaced(str(value)))
        return " ".join([english.sentence(", ".join(traits))] * bool(traits) + abilities)

    def rule(self, name: str) -> str:
        """Such as `the rule “usual toll”`, for a sentence that has to name one."""
        rule = self.game.rules.get(name)
        kind = rule.kind if rule and rule.kind in ("claim", "action", "reading") else "rule"
        return f"the {kind} {quoted(spaced(name.rpartition('.')[2]))}"

    def sentence_of(self, name: str) -> str | None:
        """The first sentence that the author gave a rule, in quotation marks."""
        first = re.split(r"(?<=[a-z0-9][.?!]) (?=[A-Z])", self.game.rules[name].text)[0]
        return quoted(first.removesuffix(".")) if first else None

    def of_anyone(self, text: str, *, named: bool = True) -> str:
        """A headline about just one seat: it is "their" deck once the player has been named."""
        seats = [seat for seat in map(self.seat, range(self.game.players)) if seat in text]
        if len(seats) != 1 or not self._by_seat:
            return text
        head, seat, rest = text.partition(seats[0])
        rest = rest.replace(possessive(seat), "their").replace(seat, "that player")
        return head + (seat if named else _SOMEONE) + rest

    def rules(self, names: Sequence[str]) -> str:
        distinct = list(dict.fromkeys(names))
        if len(distinct) == 1:
            return self.rule(distinct[0])
        return f"the rules {listed(quoted(spaced(name)) for name in distinct)}"

    def phase(self, name: str) -> str:
        words = spaced(name)
        return f"the {words}" if words.endswith(("phase", "step")) else f"the {words} phase"

    def say(
        self, name: str, arguments: Sequence[str] = (), value: str | None = None, me: str = ""
    ) -> str:
        """A clause: "Bob is not protected", "the toll is 4", "Ann draws a card".

        Only a term has a `value`, which for a flag is "yes" or "no".
        """
        signature = self.game.signatures.get(name)
        if signature is None:
            return f"{quoted(spaced(name))} applies"
        blanks = _blanks(signature, arguments, me)
        if signature.result is None or signature.result.form == "flag":
            template = _wording(signature, blanks) or self._from_name(signature, blanks)
            if signature.kind == "action" and not template.startswith("{"):
                template = f"{{me}} {template}"
            return _filled(english.denied(template) if value == "no" else template, blanks)
        if value is not None and (valued := _wording(signature, blanks, valued=True)):
            return _filled(valued, {**blanks, "value": value})
        noun = self.noun(name, arguments, me)
        return noun if value is None else f"{noun} {english.agreeing(noun, 'is')} {value}"

    def case(self, site: Site, texts: Sequence[str], me: str = "") -> str:
        """What one case or modifier of a term says, from the values that its mark shows."""
        *arguments, value = texts
        if site.text in _MODIFIERS:
            return f"{self.noun(site.subject, arguments, me)} {_MODIFIERS[site.text]} {value}"
        return self.say(site.subject, arguments, value, me)

    def noun(self, name: str, arguments: Sequence[str] = (), me: str = "") -> str:
        """A term that has a value, or an event, as a thing: "Cat's opening hand", "the toll"."""
        signature = self.game.signatures[name]
        blanks = _blanks(signature, arguments, me)
        template = _wording(signature, blanks) if signature.kind == "term" else None
        if template is None:
            template = _noun_from_name(signature, blanks)
        elif not template.startswith("{") and template.split()[0] not in english.DETERMINERS:
            template = f"the {template}"
        return _filled(template, blanks)

    def matter(self, name: str, arguments: Sequence[str] = (), me: str = "") -> str:
        """What a term decides, to follow "Nothing says" or "The rules disagree on"."""
        signature = self.game.signatures.get(name)
        if signature is None or signature.result is None or signature.result.form == "flag":
            return f"whether {self.say(name, arguments, me=me)}"
        blanks = _blanks(signature, arguments, me)
        template = _wording(signature, blanks, valued=True) or ""
        amount = _AMOUNT.search(template) if signature.result.form != "player" else None
        if amount and amount[1] not in english.PREPOSITIONS | english.DETERMINERS:
            rest = " ".join((template[: amount.start()] + template[amount.end() :]).split())
            how = "how many" if ends_in_s(amount[1].lower()) else "how much"
            return _filled(f"{how} {amount[1]} {rest}", blanks)
        asks = "who" if signature.result.form == "player" else "what"
        *opening, last = template.split() or [""]
        if asks == "who" and template.startswith("{value} "):
            return _filled(template, {**blanks, "value": asks})
        if last == "{value}" and opening[-1:] and opening[-1] in english.PREPOSITIONS:
            return _filled(" ".join([asks, *opening]), blanks)
        noun = self.noun(name, arguments, me)
        return f"{asks} {noun} {english.agreeing(noun, 'is')}"

    def occasion(self, name: str, arguments: Sequence[str] = (), me: str = "") -> str:
        """When something happens: "when Ann draws a card", "in the draw phase"."""
        signature = self.game.signatures.get(name)
        if signature is None:
            rule = self.game.rules.get(name)
            return "during setup" if rule and rule.kind == "setup" else f"under {self.rule(name)}"
        if signature.kind == "phase":
            return f"in {self.phase(name)}"
        if signature.kind == "term":
            flag = signature.result is not None and signature.result.form == "flag"
            return f"in deciding {(self.matter if flag else self.noun)(name, arguments, me)}"
        worded = _wording(signature, _blanks(signature, arguments, me))
        plain = worded or _is_a_clause(name) or _is_about_a_card(signature, arguments)
        if signature.kind == "event" and not plain:
            return f"during {self.noun(name, arguments, me)}"
        return f"when {self.say(name, arguments, me=me)}"

    def _from_name(self, signature: Signature, blanks: Mapping[str, str]) -> str:
        """A clause for a flag, event, action or phase that has no wording that fits."""
        words = spaced(signature.name).split() or [signature.name]
        given = [f"{{{each.name}}}" for each in signature.parameters if each.name in blanks]
        if signature.kind == "phase":
            return f"{self.phase(signature.name)} is played"
        if signature.kind == "event" and _is_about_a_card(signature, given):
            rest = f" ({_labelled(signature, blanks, 1)})" * bool(given[1:])
            return f"{quoted(' '.join(words))} happens to {given[0]}{rest}"
        if signature.kind == "event":
            noun = _noun_from_name(signature, blanks)
            return noun if _is_a_clause(signature.name) else f"it is time for {noun}"
        if signature.kind == "action":
            deed = " ".join(["{me}", english.with_s(words[0]), *words[1:]])
            if len(given) == 2 and signature.parameters[1].domain.startswith("opponent"):
                return f"{deed} {given[1]} with {given[0]}"
            if len(given) > 1:
                return f"{deed} with {_labelled(signature, blanks)}"
            return " ".join([deed, *given])
        predicate = _predicate(" ".join(words))
        if len(given) == 2 and words[-1] in english.PREPOSITIONS:
            return f"{given[0]} {predicate or ' '.join(['is', *words])} {given[1]}"
        if predicate and (len(given) == 1 or (given and predicate.split() == words)):
            return " ".join([given[0], predicate, listed(given[1:])]).strip()
        return f"{quoted(' '.join(words))} is true" + f" of {listed(given)}" * bool(given)


def _wording_of(state: _Worded) -> str:
    return state.reads[0] if state.reads else spaced(state.name)


def _is_a_sentence(words: str) -> bool:
    """Such as "the tide is in", where a name is only a predicate."""
    has_a_subject = words[:1].isupper() or words.split()[0] in english.DETERMINERS
    return has_a_subject and not english.denied(words).startswith("it is not so")


def _predicate(words: str) -> str | None:
    """What follows a subject, if the name's own shape shows it: "is tired", "can attack"."""
    first, *rest = words.split() or [""]
    if first in english.AUXILIARIES or first == "has" or ends_in_s(first):
        return words
    done = first.endswith("ed") and rest[:1] and rest[0] in english.PREPOSITIONS
    if not rest or done or first in english.PREPOSITIONS or first in ("just", "already"):
        return f"is {words}"
    return None


def _blanks(signature: Signature, arguments: Sequence[str], me: str) -> dict[str, str]:
    names = (each.name for each in signature.parameters)
    return {"me": me or _SOMEONE, **dict(zip(names, arguments, strict=False))}


def _wording(signature: Signature, blanks: Mapping[str, str], valued: bool = False) -> str | None:
    """The `reads` line that tells the most of what is known, and needs nothing else."""
    known = {*blanks, "value"} if valued else set(blanks)
    fitting = [
        (len(used - {"me"}), template)
        for template in signature.reads
        if (used := set(_BLANK.findall(template))) <= known and ("value" in used) == valued
    ]
    return max(fitting, key=lambda each: each[0])[1] if fitting else None


def _filled(template: str, blanks: Mapping[str, str]) -> str:
    def with_article(found: re.Match[str]) -> str:
        return english.with_article(blanks[found[1]]) if found[1] in blanks else found[0]

    def counted(found: re.Match[str]) -> str:
        amount, noun = blanks.get(found[1], ""), found[2]
        if amount == "1" and ends_in_s(noun) and found.start():
            return f"1 {english.without_s(noun)}"
        if amount == _SOME_NUMBER and noun not in english.PREPOSITIONS:
            return f"some {noun}"
        return amount if amount.lower().endswith(f" {noun.lower()}") else found[0]

    agreed = re.sub(r"\ban? \{(\w+)\}", with_article, template)
    agreed = re.sub(r"\{(\w+)\} (\w+)", counted, agreed)
    return _BLANK.sub(lambda blank: blanks.get(blank[1], blank[0]), agreed)


def _is_a_clause(name: str) -> bool:
    """Such as `turn_ends`."""
    words = spaced(name).split()
    return len(words) == 2 and words[1] in ("begins", "starts", "ends")


def _is_about_a_card(signature: Signature, arguments: Sequence[str]) -> bool:
    """Its name may be a verb or a noun, so it is best quoted."""
    return any(each.type.form == "card" for each in signature.parameters[: len(arguments)][:1])


def _noun_from_name(signature: Signature, blanks: Mapping[str, str]) -> str:
    noun = spaced(signature.name)
    given = [each for each in signature.parameters if each.name in blanks]
    if not given:
        return f"the {noun}"
    first = f"{{{given[0].name}}}"
    if given[0].type.form == "player":
        head = f"{possessive(first)} {noun.removesuffix(' of')}"
    else:
        link = "" if noun.split()[-1] in english.PREPOSITIONS else " of"
        head = f"the {noun}{link if signature.kind == 'term' else link and ' for'} {first}"
    return f"{head} ({_labelled(signature, blanks, 1)})" if given[1:] else head


def _labelled(signature: Signature, blanks: Mapping[str, str], skip: int = 0) -> str:
    """Arguments under their names. A name of a letter or two says nothing, and is left out."""
    names = [each.name for each in signature.parameters if each.name in blanks][skip:]
    return listed(f"{spaced(name)} " * (len(name) > 2) + f"{{{name}}}" for name in names)
