"""The ways to say each action, event and term: its `reads` lines, its name, and what follows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ...grammar.model import Signature
from ...grammar.types import Type
from ..explain.english import AUXILIARIES, DETERMINERS, MODALS, PREPOSITIONS, ends_in_s, with_s
from .meaning import HARM, ME, SEAT, Clause
from .names import Names
from .words import choice, inflected, name_tokens, singular, spellings, tokens, verbs_of

UNIT = "@"  # in a pattern, where the noun that a number counts stands
LINKS = PREPOSITIONS | {
    "into",
    "onto",
    "against",
    "per",
    "as",
    "after",
    "without",
    "and",
    "through",
}

_NOT_DONE_TO_OTHERS = ("be", "have", "take", "lose", "get", "gain")


@dataclass(frozen=True, slots=True)
class Wording:
    """A sentence as subject, verb and the rest; with no verb, a noun. Its parts are patterns."""

    clause: Clause
    sorts: Mapping[str, str]  # of each slot: player, card, cards, number, place, traits or an enum
    subject: str
    verbs: tuple[str, ...]  # in the base form; all but the first word of each is a particle
    rest: str
    modal: str = ""
    counted: str = ""  # the slot that "how many" asks for
    unit: str = ""
    borrowed: int = 0  # a general way to speak, which yields to one that the game has


def sort_of(kind: Type) -> str:
    return (
        f"enum:{kind.name}" if kind.form == "enum" else {"kind": "card"}.get(kind.form, kind.form)
    )


def wordings_of(names: Names, signature: Signature) -> Iterator[Wording]:
    """The game's own come first, since the first that fits is printed."""
    if signature.kind == "phase":
        return
    sorts = {each.name: sort_of(each.type) for each in signature.parameters}
    extra = {"me": "player", "by": "card", "times": "number"}
    extra |= {"chosen_card": "card", "chosen_player": "player"}
    extra |= {SEAT + seat: "player" for seat in names.game.seats}
    if signature.result and signature.result.form != "flag":
        extra["value"] = sort_of(signature.result)
    reader = _Reader(names, signature, extra | sorts)
    lines = [*signature.reads, *_from_name(names, signature, sorts)]
    lines += _as_played(names, signature)
    found = [each for line in lines for each in reader.wordings(tokens(line))]
    yield from found
    for each in found:
        yield from reader.derived(each)


class _Reader:
    def __init__(self, names: Names, signature: Signature, sorts: Mapping[str, str]) -> None:
        self._names, self._signature, self._sorts = names, signature, sorts
        self._clause = Clause("term" if signature.kind == "term" else "event", signature.name)
        if signature.kind == "action":
            self._clause = Clause("action", signature.name)

    def wordings(self, words: list[str]) -> Iterator[Wording]:
        valued = "value" in self._sorts and "{value}" not in words
        if self._signature.kind == "term" and valued:
            bare = words[1:] if words[:1] == ["the"] else words
            article = "" if bare[0].startswith("{") else "( the|my|your|a|an / )"
            yield Wording(self._clause, self._sorts, "", (), f"{article} {self._pattern(bare)}")
            return
        if self._signature.kind == "action" and words and ends_in_s(words[0]):
            words = ["{me}", *words]
        players = [f"a {each}" for each in self._names.verbs("player")]
        if " ".join(words[:2]) in players and words[2:3] != ["'s"]:
            words = ["{me}", *words[2:]]
        for seat in self._names.game.seats[self._names.game.players :]:
            if words[0] == seat.lower() or words[:2] == ["the", seat.lower()]:
                words = [f"{{{SEAT}{seat}}}", *words[1 + (words[0] == "the") :]]
        at = next((n for n in range(1, len(words)) if self._is_verb(words, n)), None)
        if at is None:
            return
        subject, modal = self._pattern(words[:at]), ""
        if words[at] in MODALS and words[at + 1 :]:
            modal, at = {"must": "must", "should": "must", "will": ""}.get(words[at], "can"), at + 1
        verb = "be" if words[at] in AUXILIARIES else singular(words[at])
        rest, counted, unit = self._complement(words[at + 1 :])
        rest = "[me|you] " * (verb == "cost") + rest
        found = Wording(
            self._clause, self._sorts, subject, self._names.verbs(verb), rest, modal, counted, unit
        )
        if verb == "roll" and self._signature.kind == "event":  # the die of a move comes first
            found = replace(found, borrowed=1)
        yield found
        if (verb, words[at + 1 : at + 2]) == ("be", ["dealt"]) and counted:
            yield replace(found, verbs=("take",), rest=self._complement(words[at + 2 :])[0])
        if words[:2] == ["it", "takes"]:
            yield replace(found, subject="{me}", verbs=("need",))
        if verb == "be" and (verbs := verbs_of("".join(words[at + 1 : at + 2]))):
            yield from self._active(found, verbs[0], words[at + 2 :])

    def _active(self, passive: Wording, verb: str, after: list[str]) -> Iterator[Wording]:
        """Of "{c} is sunk": "{me} sinks {c}", which has a passive for each synonym."""
        if self._slot(passive.subject) and "by" not in after:
            rest, counted, unit = self._complement(after)
            rest = f"{passive.subject} {rest}"
            verbs = self._names.verbs(verb)
            yield replace(
                passive, subject="{me}", verbs=verbs, rest=rest, counted=counted, unit=unit
            )

    def derived(self, found: Wording) -> Iterator[Wording]:
        subject, verb = self._slot(found.subject), "".join(found.verbs[:1])
        if not subject or verb in ("be", "have"):
            return
        kind, sort = self._signature.kind, self._sorts[subject]
        first = re.match(r"(?:\( )?\{(\w+)\}(?: / \))?", found.rest)
        acted_on = first[1] if first and self._sorts[first[1]] in ("card", "player") else ""
        after = found.rest[first.end() :] if first else ""
        if acted_on and (done := self._participles(found.verbs)):
            agent = f"( by {found.subject} / )"
            rest = f"{done} {after} {agent}"
            yield replace(found, subject=f"{{{acted_on}}}", verbs=("be",), rest=rest)
        if kind == "action" and sort == "card":
            yield replace(found, subject="{me}", rest=f"{found.rest} ( with {found.subject} / )")
        if kind == "action" and acted_on and len(self._signature.parameters) == 1:
            rest = f"{{{acted_on}}} {after} on|at|against ( {{chosen_card}} / {{chosen_player}} )"
            yield replace(found, rest=rest, borrowed=1)
        if kind == "event":
            yield from self._of_an_event(found, subject, acted_on)

    def _of_an_event(self, found: Wording, subject: str, acted_on: str) -> Iterator[Wording]:
        verb, sort = found.verbs[0], self._sorts[subject]
        if sort == "player" and verb not in _NOT_DONE_TO_OTHERS and (acted_on or found.counted):
            own = found.clause.having(**{subject: ME}) if subject != "me" else found.clause
            yield replace(found, clause=own, subject="{by}", borrowed=1)
        if verb in ("gain", "get") and found.counted and sort == "player":
            rest = f"[me|you] {found.rest}"
            mine = replace(found, clause=found.clause.having(**{subject: ME}), rest=rest)
            yield replace(mine, subject="{by}", verbs=("give", "make"), borrowed=1)
        if verb == "take" and found.counted:
            deal, rest = self._names.verbs("deal"), f"{found.rest} ( to {found.subject} / )"
            harm = replace(found, clause=found.clause.having(**{HARM: 1}), verbs=deal, rest=rest)
            yield from (replace(harm, subject=agent, borrowed=1) for agent in ("{by}", "{me}"))
        if acted_on and sort == "player" and self._sorts[acted_on] == "card":
            yield replace(found, rest=f"{{times}} {UNIT}", counted="times", unit="cards|card")
        victim = (
            subject if verb == "die" else acted_on if verb in ("kill", "destroy", "slay") else ""
        )
        if victim:
            dies = replace(found, subject=f"{{{victim}}}", verbs=("die",), rest="")
            yield dies
            yield replace(dies, verbs=("survive",), clause=replace(found.clause, denied=True))
            kill = self._names.verbs("kill")
            for agent in ("{me}", "{by}") if verb == "die" else ():
                yield replace(dies, subject=agent, verbs=kill, rest=dies.subject, borrowed=1)

    def _participles(self, verbs: Sequence[str]) -> str:
        """None where that is the name of a flag: "is expended" is then a state, and no deed."""
        flags = {each.name for each in self._names.game.variables}
        rows = [(inflected(first, "participle"), *rest) for first, *rest in map(str.split, verbs)]
        if flags & set(spellings(rows[0][0])) and len(self._signature.parameters) == 1:
            return ""
        return choice(" ".join(row) for row in rows)

    def _is_verb(self, words: list[str], at: int) -> bool:
        word, before = words[at], words[at - 1]
        if word in AUXILIARIES or word == "has":
            return True
        if at == 1 and self._slot(before):
            return word.isalpha() and word not in LINKS
        counts = self._sorts.get(self._slot(before)) == "number" and words[at - 2] != "of"
        return ends_in_s(word) and not counts and before not in (*LINKS, *DETERMINERS, "'s")

    def _slot(self, pattern: str) -> str:
        found = re.fullmatch(r"\{(\w+)\}", pattern)
        return found[1] if found and found[1] in self._sorts else ""

    def _pattern(self, words: Sequence[str]) -> str:
        parts = re.split(r"(\{\w+\}(?: 's)?|@)", " ".join(words))
        said = (
            part.replace("} 's", "'s}") if n % 2 else self._names.phrase(part.split())
            for n, part in enumerate(parts)
        )
        return " ".join(filter(None, said))

    def _complement(self, words: list[str]) -> tuple[str, str, str]:
        """Its pattern, the slot that is counted, and what that counts. Slots may be left out."""
        words, counted, unit = list(words), "", ""
        numbers = [n for n, w in enumerate(words) if self._sorts.get(self._slot(w)) == "number"]
        is_one = words[:1] == ["a"] and words[1:] and not any(map(self._slot, words))
        if self._signature.kind == "event" and is_one:
            unit = self._pattern([*words[1:-1], with_s(words[-1])])
            bare = "/" * (words[1:] == ["card"])  # "do I draw"
            return f"( {self._pattern(words)} / {{times}} {UNIT} {bare} )", "times", unit
        if numbers:
            at = words.index("{value}") if "{value}" in words else numbers[0]
            counted, end = self._slot(words[at]), at + 1
            while words[end:] and words[end] not in (*LINKS, *DETERMINERS) and words[end].isalpha():
                end += 1
            unit, words[at + 1 : end] = self._pattern(words[at + 1 : end]), [UNIT]
        phrases: list[list[str]] = [[]]
        for word in words:
            phrases += [[]] * (word in LINKS and bool(phrases[-1]) and phrases[-1][-1] not in LINKS)
            phrases[-1] = [*phrases[-1], word]
        return " ".join(map(self._optional, phrases)).strip(), counted, unit

    def _optional(self, words: list[str]) -> str:
        whole, slots = self._pattern(words), [slot for w in words if (slot := self._slot(w))]
        if len(slots) != 1 or slots == ["value"]:
            return whole
        if words[0] in LINKS or len(words) == 1:
            return f"( {whole} / )"
        if words[1] == "'s":
            return f"( {whole} / {self._pattern(['the', *words[2:]])} )"
        bare = "/" * (self._signature.kind == "action")
        return f"( {whole} / {bare} [any] {UNIT} )" if words[1:] == [UNIT] else whole


def _from_name(names: Names, signature: Signature, sorts: Mapping[str, str]) -> list[str]:
    """As `reads` lines. A flag or an event that has its own is left at that."""
    words = name_tokens(signature.name)
    things = [f"{{{slot}}}" for slot, sort in sorts.items() if sort not in ("number", "flag")]
    numbers = [f"{{{slot}}}" for slot, sort in sorts.items() if sort == "number"]
    if not words or len(things) > 2 or len(numbers) > 1:
        return []
    if signature.result and signature.result.form != "flag":
        return _noun_lines(words, things) if not numbers else []
    if signature.kind != "action" and signature.reads:
        return []
    if signature.kind == "term":
        return _flag_lines(words, [*things, *numbers])
    sorts_of_card = {"card", "player", *sorts, *(trait.value for trait in names.traits)}
    if things and words[1:] and words[-1] in sorts_of_card:
        words = words[:-1]
    if signature.kind == "action":
        zones = signature.parameters[0].zones if things else ()
        acts = any(names.game.zones[each].form == "field" for each in zones)
        return _action_lines(words, things, "".join(numbers), acts)
    return _event_lines(words, things, "".join(numbers), sorts)


def _as_played(names: Names, signature: Signature) -> list[str]:
    """To put a card from the hand into a field, or to have its effect, is to play it."""
    if signature.kind != "action" or [p.zones for p in signature.parameters] != [("hand",)]:
        return []
    game = names.game
    effects = game.tree.effects(game.tree.definitions[signature.name])
    fields = {("hand", name) for name, zone in game.zones.items() if zone.form == "field"}
    is_played = not names.is_taken("play") and (effects.phrases or fields & effects.moves)
    return [f"{{me}} plays {{{signature.parameters[0].name}}}"] * bool(is_played)


def _noun_lines(words: list[str], things: list[str]) -> list[str]:
    name = " ".join(words).removesuffix(" of")
    if len(things) != 1:
        return [name] * (not things)
    lines = [f"{things[0]}'s {name}", f"the {name} of {things[0]}", f"the {name} for {things[0]}"]
    left = [f"{things[0]} has {{value}} {each}" for each in (name, " ".join(words[:-1]))]
    return lines + left * (words[-1] == "left" and len(words) > 1)


def _flag_lines(words: list[str], things: list[str]) -> list[str]:
    verbal = words[0] in AUXILIARIES or words[0] == "has" or ends_in_s(words[0])
    if not things:
        return [" ".join(words)]
    return [" ".join([things[0], *["is"] * (not verbal), *words, *things[1:]])]


def _action_lines(words: list[str], things: list[str], number: str, acts: bool) -> list[str]:
    """Of two things, the first `acts` on the second if it lies in a field."""
    verb, rest = spellings(inflected(words[0], "finite"))[0], " ".join(words[1:])
    if len(things) < 2:
        amount = f"for {number}" if things and number else number
        return [f"{{me}} {verb} {rest} {' '.join(things)} {amount}"]
    first, second = things
    if rest in LINKS:
        return [f"{{me}} {verb} {first} {rest} {second}"]
    if acts:
        return [f"{first} {verb} {rest} {second}"]
    return [f"{{me}} {verb} {rest} {first} {link} {second}" for link in ("on", "to")]


def _event_lines(
    words: list[str], things: list[str], number: str, sorts: Mapping[str, str]
) -> list[str]:
    if not things:
        return [f"the {' '.join(words)}"]
    verb, rest = spellings(inflected(words[0], "finite"))[0], " ".join(words[1:])
    done = spellings(inflected(words[0], "participle"))[0]
    first, others = things[0], " ".join(things[1:])
    if others or (rest and rest not in LINKS):
        is_player = sorts[first[1:-1]] == "player"
        return [f"{first} {verb} {number} {rest} {others}"] * is_player
    if not number:
        lines = [f"{first} is {done} {rest}", f"{first} {verb} {rest}"]
        card = [f"{first} draws a card"] * (verb == "draws")
        return lines if sorts[first[1:-1]] == "card" else [*card, *reversed(lines)]
    harm = [f"{first} takes {number} damage"] * (words[0] in ("hit", "hurt", "damage", "wound"))
    return [*harm, f"{first} is {done} for {number}"]
