"""From a wording such as "{me} gives {c} to {p}" to rules of the grammar.

Each wording also gives its passive, and the forms that leave parts out. The auxiliaries are taken
out of it, since a question may put them anywhere and in any tense.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ....grammar.types import Type
from ..meaning import ME, Clause, Frame, Measure, Quantity, Seat
from .chart import Grammar, Item, Literal, Slot
from .clauses import finished, inverted
from .words import ARTICLES, PREPOSITIONS, Word, word, words

_MARKS = Slot("mark", "*")
_CATEGORIES = {"player": "seat", "card": "thing", "kind": "thing", "cards": "thing"}
_SAME_LINK = [("on", "onto"), ("to", "into"), ("with", "using"), ("of", "on")]
_MOST_LEFT_OUT = 4


@dataclass(frozen=True, slots=True)
class _Gap:
    role: str
    category: str


_Part = Word | _Gap
_TALLY = _Gap("#", "tally")


@dataclass(frozen=True, slots=True)
class Wording:
    """For a measure, the text is a noun: "size of {p}'s {s} hand"."""

    about: Frame | Measure
    text: str
    types: Mapping[str, Type]

    @property
    def words(self) -> tuple[Word, ...]:
        return words(re.sub(r"\{\w+\}('s)?|<.*?>", " ", self.text))


class Frames:
    """Wordings that come to the same words are one rule, with a frame for each."""

    def __init__(self, grammar: Grammar, seats: Mapping[str, str]) -> None:
        self._grammar, self._seats = grammar, seats
        self._rules: dict[tuple[str, tuple[Item, ...], frozenset[str]], list[Frame]] = {}

    def add(self, wording: Wording) -> None:
        frame, parts = wording.about, self._parts(wording.text, wording.types)
        if isinstance(frame, Measure):
            self._add_noun(frame, parts)
        elif parts:
            self._add_verb(frame, parts)

    def _add_verb(self, frame: Frame, parts: list[_Part]) -> None:
        first = parts[0]
        if frame.kind == "action" and isinstance(first, Word) and first.text not in ARTICLES:
            parts = [_Gap("me", "seat"), *parts]
        if (
            frame.kind == "term"
            and first == _Gap("me", "seat")
            and _is(parts[1], "hav")
            and all(isinstance(p, Word) for p in parts[2:])
        ):
            had = Clause(frames=(frame,))  # "{me} has leave" makes "leave" something to need
            self._grammar.add("possession", _items(parts[2:]), (had,))
        for voice in (parts, *_other_voices(parts, frame)):
            for variant, more in _shortenings(voice, frame):
                self._note(replace(frame, rank=frame.rank + more), variant)
                if frame.kind in ("action", "event") and voice is parts:
                    self._note_used(frame, variant)

    def _note_used(self, frame: Frame, parts: list[_Part]) -> None:
        """What "{me} uses ..." names is a noun too, as in "what does its bonus give"."""
        rest = parts[2:]
        nouns = [p for p in rest if isinstance(p, Word) and p.text not in ARTICLES | PREPOSITIONS]
        if nouns and _is(parts[1], "use") and not any(_is(p, *PREPOSITIONS - {"of"}) for p in rest):
            roles = tuple(part.role for part in rest if isinstance(part, _Gap))
            frames = (
                replace(
                    frame,
                    subject=parts[0].role if isinstance(parts[0], _Gap) else "",
                    objects=roles,
                ),
            )
            user = Seat(frames[0].subject[1:]) if frames[0].subject.startswith("=") else ME
            self._grammar.add(
                "doing", _items(rest), lambda *values: Clause("", values, frames, user)
            )

    def _add_noun(self, measure: Measure, parts: list[_Part]) -> None:
        roles = tuple(part.role for part in parts if isinstance(part, _Gap))

        def quantity(*values: Any) -> Quantity:
            return Quantity(measure, None, tuple(zip(roles, values, strict=True)))

        if items := tuple(_items(parts)):
            self._grammar.add("term_phrase", items, quantity)

    def finish(self) -> None:
        for (category, items, needs), found in self._rules.items():
            frames = tuple(sorted(dict.fromkeys(found), key=lambda frame: frame.rank))
            action = (_verbal if category == "framed" else _whole)(items, frames, needs)
            self._grammar.add(category, items, action, min(frames[0].rank, 2))

    def _parts(self, text: str, types: Mapping[str, Type]) -> list[_Part]:
        parts: list[_Part] = []
        for index, piece in enumerate(re.split(r"\{(\w+)\}", re.sub(r"<.*?>", "", text))):
            if index % 2 == 0:
                owns = piece.startswith(("'s", "\u2019s"))
                last = parts[-1] if owns and parts else None
                if isinstance(last, _Gap):
                    parts[-1] = _Gap(last.role, "owner" if last.category == "seat" else "whose")
                parts += [w for w in words(piece[2 * owns :]) if w.text != ","]
            elif piece == "me":
                parts.append(_Gap("me", "seat"))
            elif piece in types:
                parts.append(_Gap(piece, _category(types[piece])))
            else:
                return []
        for index, part in enumerate(parts):
            owns = parts[index + 1 : index + 2] == [word("'s")]
            if isinstance(part, Word) and part.text in self._seats and not owns:
                parts[index] = _Gap(f"={self._seats[part.text]}", "seat")
        return parts

    def _note(self, frame: Frame, parts: list[_Part]) -> None:
        first = parts[0]
        has_subject = isinstance(first, _Gap) and first.category in ("seat", "thing")
        if isinstance(first, _Gap) and has_subject and not _is_pair(parts):
            needs, rest = _auxiliaries(parts[1:])
            if not rest:
                return
            if needs == {"be"} and frame.kind == "action" and not _passive(rest):
                needs = needs | {"says_can"}
            counted = [_TALLY if _counts(rest, n, frame) else p for n, p in enumerate(rest)]
            items = list(_items(counted))
            if items and isinstance(items[0], Literal):
                exact = bool(needs & {"be", "have"})
                items[0] = items[0]._replace(kept=True, exact=exact, article=exact)
            category, subject, parts = "framed", first.role, counted
        else:
            cut = next((n for n in range(1, len(parts)) if _auxiliaries(parts[n:])[0]), len(parts))
            needs, rest = _auxiliaries(parts[cut:])
            parts = [*parts[:cut], *rest]
            items = [each for item in _items(parts) for each in (_MARKS, item)] + [_MARKS] * (
                not rest
            )
            category, subject = "clause", ""
        roles = tuple(part.role for part in parts if isinstance(part, _Gap))
        if any(isinstance(item, Literal) for item in items):
            key = (category, tuple(items), frozenset(needs))
            self._rules.setdefault(key, []).append(replace(frame, subject=subject, objects=roles))


def _category(type_: Type) -> str:
    if type_.form == "enum":
        return f"value:{type_.name}"
    return _CATEGORIES.get(type_.form, "figure")


def _is(part: _Part, *texts: str) -> bool:
    return isinstance(part, Word) and (part.text in texts or part.stem in texts)


def _is_pair(parts: list[_Part]) -> bool:
    return len(parts) > 1 and _is(parts[1], "and")


def _passive(rest: list[_Part]) -> bool:
    return isinstance(rest[0], Word) and rest[0].past


def _counts(parts: list[_Part], index: int, frame: Frame) -> bool:
    """In "draws a card", the "a" may be any number."""
    return (
        index == 1
        and frame.kind in ("action", "event")
        and _is(parts[1], "a", "an")
        and len(parts) > 2
        and not (isinstance(parts[2], _Gap) and parts[2].category == "figure")
    )


def _auxiliaries(parts: list[_Part]) -> tuple[set[str], list[_Part]]:
    first, then = (*parts, None, None)[:2]
    if not isinstance(first, Word):
        return set(), parts
    if first.stem in ("hav", "need") and then and _is(then, "to"):
        return {"must"}, parts[2:]
    mark = {"be": "be", "can": "can", "may": "can", "must": "must"}.get(first.stem)
    if first.stem == "hav" and isinstance(then, Word) and then.form == "ed":
        mark = "have"
    if mark == "be" and then and _is(then, "able") and len(parts) > 3:
        return {"can"}, parts[3:]
    if mark is None:
        return set(), parts
    more, rest = _auxiliaries(parts[1:]) if mark in ("can", "must") else (set(), parts[1:])
    return {mark, *more}, rest


def _items(parts: list[_Part]) -> Iterator[Item]:
    for part in parts:
        if isinstance(part, _Gap):
            yield Slot(part.category)
        elif part.text not in ARTICLES:
            links = [other for one, other in _SAME_LINK if part.text == one]
            # Rules that differ only in an ending are one rule.
            plain = part if part.past else Word(part.stem, part.stem)
            yield Literal(((plain,), *((word(each),) for each in links)), article=True)


def _other_voices(parts: list[_Part], frame: Frame) -> Iterator[list[_Part]]:
    if len(parts) < 3 or not isinstance(parts[0], _Gap) or frame.kind == "variable":
        return
    subject, (needs, rest) = parts[0], _auxiliaries(parts[1:])
    if (
        not rest
        or not isinstance(verb := rest[0], Word)
        or subject.category not in ("seat", "thing")
    ):
        return
    modal = [word("can")] * ("can" in needs)
    if (
        "be" in needs
        and verb.past
        and subject.category == "thing"
        and (frame.kind == "event" or modal)
    ):
        yield [_Gap("me", "seat"), *modal, Word(verb.stem, verb.stem), subject, *rest[1:]]
    elif not needs & {"be", "have"} and len(rest) > 1 and verb.stem != "hav":
        stop = next(
            (n for n, p in enumerate(rest) if n and _is(p, *PREPOSITIONS - {"of"})), len(rest)
        )
        done = [word("is"), Word(verb.stem, verb.stem, "ed")]
        if stop > 1:
            counted = (
                frame.kind == "event"
                and _is(rest[1], "a", "an")
                and all(isinstance(p, Word) for p in rest[1:stop])
            )
            first = [_TALLY, *rest[2:stop]] if counted else rest[1:stop]
            yield [*first, *modal, *done, *rest[stop:], word("by"), subject]


def _shortenings(parts: list[_Part], frame: Frame) -> Iterator[tuple[list[_Part], int]]:
    """The wording whole, and without each set of the parts that can be left unsaid."""
    cuts = list(_cuts(parts, frame))[:_MOST_LEFT_OUT]
    for size in range(len(cuts) + 1):
        for chosen in itertools.combinations(cuts, size):
            gone = [n for span, _ in chosen for n in span]
            if len(gone) == len(set(gone)):
                kept = [part for n, part in enumerate(parts) if n not in gone]
                yield kept, sum(rank for _, rank in chosen)


def _cuts(parts: list[_Part], frame: Frame) -> Iterator[tuple[range, int]]:
    deed = frame.kind in ("action", "event")
    for index, part in enumerate(parts):
        if isinstance(part, Word):
            rest = parts[index + 1 :]
            plain = rest and all(isinstance(each, Word) for each in rest)
            if frame.kind == "event" and index == 2 and parts[2:] == list(words("a card")):
                yield range(2, 4), 1
            if frame.kind == "action" and index > 2 and part.text == "in" and plain:
                yield range(index, len(parts)), 1
        elif part.category in ("owner", "whose"):
            if deed or part.category == "owner":
                yield range(index, index + 1), 0
        elif part.role == "value" and len(parts) == index + 2 and isinstance(parts[-1], Word):
            yield range(index + 1, index + 2), 1  # "how much does it deal"
            yield range(index, index + 1), 1  # "does it deal damage"
        elif index and part.role != "value" and (deed or _is_aside(part, parts[index - 1])):
            start, stop = index, index + 1
            while start > 2 and _is(parts[start - 1], *PREPOSITIONS, *ARTICLES, "top"):
                start -= 1
            if all(_is(each, *ARTICLES) for each in parts[start:index]):
                start = index
            nouns = [p for p in parts[stop:] if isinstance(p, Word) and p.text not in PREPOSITIONS]
            if part.category == "figure" and nouns and parts[stop:] == list(nouns):
                if start == index:
                    yield range(stop, len(parts)), 2
                    yield range(index, stop), 0
                stop = len(parts)
                if start == index and frame.kind == "event":
                    continue
            yield range(start, stop), 0


def _is_aside(gap: _Gap, before: _Part) -> bool:
    return _is(before, "by") or (gap.category == "figure" and _is(before, "of"))


def _verbal(items: tuple[Item, ...], frames: tuple[Frame, ...], needs: frozenset[str]) -> Any:
    says_can = frozenset({"can"} if "says_can" in needs else ())
    needs -= {"says_can"}

    def verbal(*values: Any) -> Clause:
        form = ""
        if isinstance(items[0], Literal):
            verb, values = values[0], values[1:]
            form = "ed" if verb.past and needs & {"be", "have"} else verb.form
        return Clause("", values, frames, marks=says_can, needs=needs, form=form)

    return verbal


def _whole(items: tuple[Item, ...], frames: tuple[Frame, ...], needs: frozenset[str]) -> Any:
    slots = [item for item in items if isinstance(item, Slot)]

    def clause(*values: Any) -> Clause | None:
        runs = [value for slot, value in zip(slots, values, strict=True) if slot == _MARKS]
        objects = tuple(value for slot, value in zip(slots, values, strict=True) if slot != _MARKS)
        return inverted(finished(Clause("", objects, frames, needs=needs), None, *runs), runs[0])

    return clause
