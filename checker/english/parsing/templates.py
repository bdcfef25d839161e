"""The wordings of a game's actions, events and terms: the author's, and those that names imply."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from ....grammar.model import Game, Parameter, Signature
from .thesaurus import FIELD_WORDS
from .words import FUNCTION_WORDS, PREPOSITIONS, spaced, word

_FLAG_VERBS = ("is", "has", "can", "may", "must")
_SAME_SENSE = [
    (r"^(\{\w+\}) takes (\{\w+\} damage)$", r"{me} deals \2 to \1"),
    (r"^(\{\w+\}) takes (\{\w+\} damage)$", r"\1 is dealt \2"),
    (r"^(the \w+) is (\w+)ed$", r"\1 \2s"),
]


def wordings(game: Game, signature: Signature) -> Iterator[tuple[str, int]]:
    """Each with its rank: 0 for the author's."""
    yield from ((text, 0) for text in signature.reads)
    for text in signature.reads:
        for one, other in itertools.permutations(("it takes {value}", "{me} needs {value}")):
            if text.startswith(one):
                yield other + text.removeprefix(one), 1
    for text in signature.reads:
        for pattern, other in _SAME_SENSE:
            if signature.kind != "action" and re.search(pattern, text):
                yield re.sub(pattern, other, text), 1
    people = "|".join(re.escape(said) for said, meant in game.synonyms if meant == "player")
    for text in signature.reads if not signature.parameters else ():
        if anyone := re.match(rf"(a|each) (player|{people or 'player'}) (?=can |may |\w+s )", text):
            yield "{me} " + text[anyone.end() :], 1
    implied = _term_wordings if signature.kind == "term" else _deed_wordings
    yield from ((text, 1) for text in implied(game, signature))


def field_of(game: Game) -> str:
    """Where a player's cards are "in play": a field or, failing that, a pile that is so named."""
    own = [zone for zone in game.zones.values() if zone.holder.form == "player"]
    named = (z.name for z in own if {z.name, *z.reads} & {*FIELD_WORDS, "tableau", "play area"})
    return next((zone.name for zone in own if zone.form == "field"), "") or next(named, "")


def units_of(game: Game) -> dict[str, list[tuple[Signature, str]]]:
    """The words that events count in, each with those events and their parameters."""
    found: dict[str, list[tuple[Signature, str]]] = {}
    for event in (each for each in game.signatures.values() if each.kind == "event"):
        for parameter in (each for each in event.parameters if each.type.form == "number"):
            texts = " | ".join(text for text, _ in wordings(game, event))
            nouns = re.findall(rf"\{{{parameter.name}\}} (\w+)", texts)
            for noun in dict.fromkeys(each.lower() for each in nouns):
                if noun not in FUNCTION_WORDS and noun != parameter.name:
                    found.setdefault(noun, []).append((event, parameter.name))
    return found


def _slot(parameter: Parameter) -> str:
    return f"{{{parameter.name}}}"


def _things(signature: Signature) -> list[Parameter]:
    return [p for p in signature.parameters if p.type.form in ("player", "card", "cards", "kind")]


def _term_wordings(game: Game, signature: Signature) -> Iterator[str]:
    name = spaced(signature.name)
    first, _, rest = name.partition(" ")
    slots = [_slot(p) for p in signature.parameters if p.type.form != "flag"]
    if signature.result is None or signature.result.form != "flag":
        if len(slots) > 1 or (slots and not _things(signature)):
            yield f"{name} of {' and '.join(slots)}"
        if len(slots) < 2 and (need := re.fullmatch(r"(.+?) (?:needed )?to (.+)", name)):
            yield f"{{me}} needs {{value}} {need[1]} to {need[2]} {''.join(slots)}"
            yield f"it takes {{value}} {need[1]} to {need[2]} {''.join(slots)}"
    elif not slots:
        yield name
    elif first in _FLAG_VERBS or word(first).form == "s":
        yield f"{slots[0]} {name} {' '.join(slots[1:])}"
        if first in ("is", "has") and rest:
            yield f"{slots[0]} {first} a {rest} {' '.join(slots[1:])}"
    elif len(slots) == 1:
        yield f"{slots[0]} is {name}"
    elif len(slots) == 2:
        yield f"{slots[0]} and {slots[1]} are {name}"
        yield f"{slots[0]} is {name} to {slots[1]}"


def _deed_wordings(game: Game, signature: Signature) -> Iterator[str]:
    verb, *rest = spaced(signature.name).split()
    things = _things(signature)
    numbers = [p for p in signature.parameters if p.type.form == "number"]
    values = [p for p in signature.parameters if p.type.form == "enum"]
    if rest and word(rest[-1]).form == "s" and not things and not numbers:
        yield spaced(signature.name)  # a whole sentence, such as `round_begins`
        return
    if signature.kind == "event" and signature.reads and rest[-1:] and rest[-1] in PREPOSITIONS:
        return  # such a name is half a phrase, and the author has said how it reads
    if signature.kind == "event" and verb in ("pick", "choose", "select"):
        return  # the rules may do the picking
    if f"is_{verb}" in game.signatures:
        return  # its first word is no verb
    doers = [f"{_slot(each)} {verb}" for each in things[:1] if each.type.form == "card"]
    if (
        signature.kind == "event"
        and len(things) > 1
        and any(t.startswith(tuple(doers)) for t in signature.reads)
    ):
        return  # it is the card that does it
    subject = "{me}"
    if signature.kind == "event" and things and things[0].type.form == "player":
        subject = _slot(things.pop(0))
        if not things:
            yield f"{subject} is {_participle(verb)} {' '.join(rest)}"
    elif (len(things) > 1 and things[0].domain.startswith("me.") and _is_theirs(things[1])) or (
        signature.kind == "event" and len(things) == 1 and word(verb).form == "s"
    ):
        subject = _slot(things.pop(0))
    if verb in ("destroy", "kill") and not rest and signature.kind == "event" and len(things) == 1:
        yield f"{_slot(things[0])} dies"
    if (
        signature.kind == "event"
        and not rest
        and len(numbers) == 1
        and len(signature.parameters) == 2
    ):
        yield f"{_slot(signature.parameters[0])} is {_participle(verb)} for {_slot(numbers[0])}"
    alike = [name for name in game.signatures if spaced(name).split()[0] == verb]
    if signature.kind == "action" and rest and not signature.parameters and len(alike) == 1:
        yield f"{subject} {verb}"  # `roll_die` is the one thing that there is to roll
    tail, objects = " ".join(rest), [_slot(p) for p in (*things, *values)]
    yield from (f"{subject} {verb} {each}" for each in _objects(tail, objects, numbers))
    if not objects and not numbers and not rest and "take " in game.rules[signature.name].source:
        yield f"{subject} {verb} a card"
    if not objects and rest and rest[0] not in PREPOSITIONS:
        yield f"{subject} makes a {verb} {tail}"


def _is_theirs(parameter: Parameter) -> bool:
    return parameter.domain.startswith("opponent")


def _objects(tail: str, objects: list[str], numbers: list[Parameter]) -> Iterator[str]:
    """What follows the verb, given the rest of the name and the parameters that are left."""
    first = tail.partition(" ")[0]
    if not objects:
        if numbers:
            yield f"{_slot(numbers[0])} {tail or spaced(numbers[0].name)}"
            yield f"{tail} {_slot(numbers[0])}"
        else:
            yield f"a {tail}" if tail and first not in PREPOSITIONS else tail
    elif first in PREPOSITIONS or first in ("up", "out", "off", "down", "back"):
        yield f"{objects[0]} {tail} {' '.join(objects[1:2])}"
        yield f"{tail} {objects[0]}"
    elif not tail:
        yield objects[0]
        yield from (f"{objects[0]} {link} {o}" for o in objects[1:2] for link in ("on", "to"))
    elif tail in ("card", "player"):
        yield objects[0]
    else:
        yield f"<{tail}> {objects[0]}"  # the tail may just say what the object is
        for ending in ("", " ability"):
            yield f"the {tail}{ending} of {objects[0]}"
            yield f"{objects[0]}'s {tail}{ending}"
        yield f"a {tail} on {objects[0]}"
        yield f"a {tail} to {objects[0]}"


def _participle(verb: str) -> str:
    return verb if word(verb).past else verb.removesuffix("e") + "ed"
