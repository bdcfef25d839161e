"""The grammar of clauses: each wording in every tense, as a statement and in a question."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from .meaning import ASKED, ME, Clause
from .nouns import AND
from .phrases import PERHAPS, Mention, Rules, Said, Story
from .vocabulary import Vocabulary
from .wordings import UNIT, Wording
from .words import Symbols, Tense, either, expansions, inflected, is_past, is_word, spellings

SUBJECTS = ("player", "card")
ADVERB = "[still|also|normally|usually|actually|even]"
HOW_FAR, WHAT, NOTHING, CARDS = "far", "what", "", "some cards"  # what a gap may be asked by

_TENSES: tuple[Tense, ...] = ("base", "finite", "participle", "gerund")
_DISTANCES = frozenset({"spaces", "squares", "steps", "tiles", "hexes"})
_OF_AN_AMOUNT = frozenset({"cost", "get", "score", "be", "sell", "pay", "need", "add", "have"})

_Arguments = tuple[tuple[str, Any], ...]


def add_verbs(rules: Rules, vocabulary: Vocabulary) -> None:
    for number, wording in enumerate(vocabulary.wordings):
        if not wording.verbs:
            asked = Said(wording.clause.having(value=ASKED), borrowed=wording.borrowed)
            for row in expansions(wording.rest, rules.fits):
                _add_row(rules, "quantity", wording, row, partial(_filled, asked))
        elif verbs := [each for each in wording.verbs if _may_be_used(rules, each)]:
            _add_sentence(rules, replace(wording, verbs=tuple(verbs)), f"rest {number}")
        if wording.clause.kind == "action" and wording.verbs[:1] == ("use",):
            _add_thing_used(rules, wording)
        if wording.counted == "value" and wording.subject == "{me}" and not wording.modal:
            _add_elided(rules, wording)
    for sort in SUBJECTS:
        _add_auxiliaries(rules, sort)
        for name in ("base", "base gap", "be", "be gap", "gerund"):
            rules.add(f"clause {name}", f"<{sort}> {ADVERB} <{name} {sort}>", _of_subject)
        rules.add("statement", f"<{sort}> <finites {sort}>", _all_of_subject)
    for name in ("base", "base gap"):
        rules.add(f"clause {name}", f"<cards> <{name} card>", _used_together)


def _may_be_used(rules: Rules, verb: str) -> bool:
    """The forms of "be" and "have" are not always said: "a stunned card", "with 3 gold"."""
    first = verb.split()[0]
    return first in ("be", "have") or any(rules.fits(inflected(first, t)) for t in _TENSES)


def _add_sentence(rules: Rules, wording: Wording, name: str) -> None:
    slot = re.fullmatch(r"\{(\w+)\}", wording.subject)
    sort = wording.sorts[slot[1]] if slot and wording.sorts[slot[1]] in SUBJECTS else ""
    said = Said(wording.clause, slot[1] if slot and sort else "", wording.modal)
    said = replace(said, borrowed=wording.borrowed)
    if not sort:
        subjects = expansions(wording.subject, rules.fits)
        if not subjects:
            return
        for row in subjects:
            _add_row(rules, f"subject of {name}", wording, row, tuple)
    whole = expansions(wording.rest.replace(UNIT, f" {wording.unit} "), rules.fits)
    _add_predicate(rules, wording, sort, said, name, whole * (wording.clause.kind != "count"))
    if wording.counted:
        said = replace(said, gap=wording.counted, units=_units(wording))
        _add_predicate(rules, wording, sort, said, name, _gapped(rules, wording))
        rules.means("unit", wording.unit, wording.unit)


def _gapped(rules: Rules, wording: Wording) -> list[Symbols]:
    counted = f"{{{wording.counted}}}"
    rows = (row for row in expansions(wording.rest, rules.fits) if counted in row)
    return [tuple(each for each in row if each not in (counted, UNIT)) for row in rows]


def _add_thing_used(rules: Rules, wording: Wording) -> None:
    """ "Ruby's ally ability" stands for using it."""
    for row in expansions(wording.rest, rules.fits) if wording.subject == "{me}" else ():
        if any(map(is_word, row[-1:] + row[:1])) and sum(not is_word(each) for each in row) == 1:
            _add_row(rules, "deed", wording, row, partial(_filled, Said(wording.clause, "me")))


def _add_elided(rules: Rules, wording: Wording) -> None:
    """ "How many points to win" has no subject and no verb."""
    said = Said(wording.clause.having(me=ME), gap="value", units=_units(wording))
    for row in _gapped(rules, wording):
        if row and {"for", "to"}.intersection(spellings(row[0])):
            _add_row(rules, "elided", wording, row, partial(_filled, said))
            rules.means("unit", wording.unit, wording.unit)


def _units(wording: Wording) -> frozenset[str]:
    if wording.sorts[wording.counted] == "card":
        return frozenset([CARDS])
    far = [HOW_FAR] * bool(_DISTANCES.intersection(re.findall(r"\w+", wording.unit)))
    what = [WHAT] * bool(_OF_AN_AMOUNT.intersection(each.split()[0] for each in wording.verbs))
    return frozenset([wording.unit, NOTHING, *far, *what])


def _add_predicate(
    rules: Rules, wording: Wording, sort: str, said: Said, name: str, rows: list[Symbols]
) -> None:
    gap = " gap" * bool(said.gap)
    for row in filter(None, rows):
        _add_row(rules, f"{name}{gap}", wording, row, tuple)
    rest = f"( <{name}{gap}> {'/' * (() in rows)} )" if rows else ""
    subject, head = ("", "{} " + sort) if sort else (f"<subject of {name}> {ADVERB}", "clause {}")

    def build(*parts: _Arguments, past: bool = False) -> Said:
        return _filled(said, sum(parts, ())).where(past=past)

    for verb, *particles in map(str.split, wording.verbs if rows else ()):
        after = f"{' '.join(particles)} {rest}"
        if verb == "be" or (verb == "have" and sort):
            rules.add(head.format(verb + gap), f"{subject} {after}", build)
            if verb == "be" and sort and gap and () in rows:
                rules.add("clause be gap", f"<{sort}>", said.about)
            if sort and not (gap and () in rows):
                continue
        rules.add(head.format(f"base{gap}"), f"{subject} {inflected(verb, 'base')} {after}", build)
        if gap:
            continue
        rules.add(head.format("gerund"), f"{subject} {inflected(verb, 'gerund')} {after}", build)
        if sort:
            rules.add(f"participle {sort}", f"{inflected(verb, 'participle')} {after}", build)
        for past, forms in _finite(verb).items():
            rules.add(
                head.format("tensed"), f"{subject} {forms} {after}", partial(build, past=past)
            )
    if wording.verbs == ("be",) and sort == "player" and said.clause.kind == "variable" and not gap:
        for row in rows:
            if {"at", "on"}.intersection(spellings(row[0])):
                _add_row(rules, "at player", wording, row, partial(_filled, said))
    if wording.verbs == ("be",) and sort == "card" and not gap:
        for row in rows:
            if row and all(map(is_word, row)) and len(row) < 3:
                rules.means("adjective", " ".join(row), said.where(past=said.clause.is_deed))
                if said.clause.kind == "action" and not row[1:]:
                    undone = either(f"un{word}" for word in spellings(row[0]))
                    rules.means("adjective", undone, said.where(past=True, denied=True))


def _finite(verb: str) -> dict[bool, str]:
    forms = spellings(inflected(verb, "finite"))
    found = {past: either(f for f in forms if is_past(f) == past) for past in (False, True)}
    return {past: each for past, each in found.items() if each}


def _add_row(
    rules: Rules, head: str, wording: Wording, row: Symbols, build: Callable[[_Arguments], Any]
) -> None:
    slots, symbols = [], []
    for symbol in row:
        if symbol.startswith("{"):
            slot = symbol[1:-1].removesuffix("'s")
            sort = wording.sorts.get(slot, "unknown")
            if symbol.endswith("'s}"):
                sort += "'s"
            elif sort in ("card", "cards") and wording.clause.kind in ("action", "event", "term"):
                sort = "objects" if wording.clause.is_deed or sort == "cards" else sort
            slots.append(slot)
            symbol = f"<{sort}>"
        symbols.append(symbol)
    rules.add_row(head, tuple(symbols), lambda *worth: build(tuple(zip(slots, worth, strict=True))))


def _filled(said: Said, arguments: _Arguments) -> Said:
    return replace(said, clause=said.clause.having(**dict(arguments)))


def _add_auxiliaries(rules: Rules, sort: str) -> None:
    """A finite verb is worth a story, since "have" may have several objects."""
    be, has = f"<be {sort}>", "have|has|'ve"
    for gap in ("", " gap"):
        rules.add(f"base{gap} {sort}", f"be|get <be{gap} {sort}>")
        rules.add(f"base{gap} {sort}", f"have <have{gap} {sort}>")
    rules.add(f"gerund {sort}", f"( being|getting {be} / having <have {sort}> )")
    rules.add(f"participle {sort}", f"been {be}")
    rules.add(f"haves {sort}", f"<have {sort}>", lambda said: (said,))
    rules.add(f"haves {sort}", f"<have {sort}> ( {AND} / but ) <haves {sort}>", _had_too)
    finite = f"finite {sort}"
    rules.add(finite, f"( have|has / {has} got ) <haves {sort}>")
    rules.add(finite, f"had <haves {sort}>", lambda s: tuple(x.where(past=True) for x in s))
    rules.add(finite, f"own|owns|control|controls <haves {sort}>")
    rules.add(finite, f"hold|holds <have {sort}> {AND} <haves {sort}>", _held_too)
    only = f"( only have|has / have|has only|just ) <have {sort}>"
    rules.add(finite, only, lambda said: alone(said) if said.clause.kind == "has" else None)
    rules.add(finite, f"<tensed {sort}>", lambda said: (said,))
    rules.add(finite, f"{has} [already|just] <participle {sort}>", lambda s: (s.where(past=True),))
    rules.add(finite, f"am|is|are|'m|'re|'s <gerund {sort}>", lambda said: (said,))
    for past, forms in _finite("be").items():
        rules.add(f"tensed {sort}", f"{forms} [still] {be}", partial(Said.where, past=past))
        rules.add(f"tensed {sort}", f"{forms} already|just {be}", partial(Said.where, past=True))
        rules.add(f"tensed {sort}", f"{forms} not {be}", _denied)
    rules.add(f"tensed {sort}", f"do|does|did not <base {sort}>", _denied)
    rules.add(f"tensed {sort}", f"{has} not <participle {sort}> [yet]", _denied)
    rules.add(finite, f"already|just <{finite}>", lambda s: tuple(x.where(past=True) for x in s))
    rules.add(finite, f"still|also|then <{finite}>")
    finites = f"finites {sort}"
    rules.add(f"placed {sort}", f"<{finite}>")
    rules.add(f"placed {sort}", f"<placed {sort}> <circumstance>", circumstanced)
    rules.add(finites, f"<placed {sort}>")
    rules.add(finites, f"<{finites}> ( {AND} / [,] but ) <placed {sort}>", tuple.__add__)


def circumstanced(story: Story, circumstance: Story | int) -> Story | None:
    """A state holds before the deed, and a time passes after it. A number is how often."""
    if isinstance(circumstance, int):
        last = story[-1]
        return (*story[:-1], replace(last, times=circumstance)) if last.clause.is_deed else None
    kinds = {said.clause.kind for said in circumstance}
    if kinds & {"next turn", "turn ends", "through", "roll"}:
        return (
            story + circumstance if story[-1].clause.is_deed or "next turn" not in kinds else None
        )
    return circumstance + story


def alone(had: Said) -> Story | None:
    card = had.clause["c"]
    if not isinstance(card, Mention) or card.count != 1 or not (card.name or card.article == "a"):
        return None
    return had, Said(Clause("alone").having(c=card))


def _held_too(first: Said, rest: Story) -> Story | None:
    """ "I hold 5 cards and 10 coins"."""
    card = first.clause["c"]
    if not isinstance(card, Mention) or any(each.clause.kind != "variable" for each in rest):
        return None
    return first.where(name="hand"), *rest


def _had_too(first: Said, rest: Story) -> Story:
    """In "a Ruby and a Gold in hand", both are in the hand."""
    card, later = first.clause["c"], rest[0].clause["c"]
    if isinstance(card, Mention) and isinstance(later, Mention) and not card.zone:
        zone = later.zone and PERHAPS + later.zone.removeprefix(PERHAPS)
        first = replace(first, clause=first.clause.having(c=replace(card, zone=zone)))
    return (first, *rest)


def _denied(said: Said) -> Said:
    return said.where(denied=not said.clause.denied)


def _used_together(cards: tuple[Mention, ...], said: Said) -> Said | None:
    return said.about(cards) if said.open == "by" else None


def _of_subject(subject: Any, said: Said) -> Said:
    return said.about(subject)


def _all_of_subject(subject: Any, story: Story) -> Story:
    return tuple(said.about(subject) if said.open else said for said in story)
