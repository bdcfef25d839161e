"""Matches the wording of an ability against the game's phrases."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..errors import Location, RulesError, did_you_mean, error
from ..syntax import Node
from ..tree import Definition, Name, Use
from ..types import ABILITY, CARD, KIND, LARGEST, NUMBER, Type
from .context import Resolver
from .lasting import CLAUSES

MAX_WORDS = 300

_TOKEN = re.compile(r"[0-9]+|[^\W\d_]+(?:'[^\W\d_]+)*|\n|[^\w\s,]|\d")
_HOLE = re.compile(r"\{ *(\w+) *(?:: *(\w+) *)?\}")
_ENDING = re.compile(r"([^\W\d_]+)\((e?s)\)")
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_NUMBERS = {"a": 1, "an": 1} | {
    word: n
    for n, word in enumerate(
        f"{_COUNTING} fifteen sixteen seventeen eighteen nineteen twenty".split()
    )
}
_BRACKETS = {"(": ")", "[": "]"}


@dataclass(frozen=True, slots=True)
class Hole:
    name: str
    form: str  # number, card, ability, or the name of an enum


@dataclass(frozen=True, slots=True)
class _Match:
    """One phrase, with its holes filled. A use of no phrase stands for `todo`."""

    phrase: Definition | None
    arguments: tuple[tuple[Hole, int | tuple[_Match, ...]], ...] = ()


Ability = tuple[_Match, ...]
_Template = list[frozenset[str] | Hole]
_Filled = tuple[tuple[Hole, int | Ability], ...]
TODO: Ability = (_Match(None),)


def _tokens(text: str) -> list[str]:
    text = text.casefold().replace("\u2019", "'").replace("\u2212", "-").replace("\u2013", "-")
    return ["." if token in ";\n!" else token for token in _TOKEN.findall(text)]


class Abilities:
    """Numbers each distinct ability from 1, and gives each phrase its parameters."""

    def __init__(self, r: Resolver) -> None:
        self._r = r
        self._numbers: dict[Ability, int] = {(): 0}
        self._wordings = [""]
        self._holes: dict[Definition, list[Hole]] = {}
        self._templates: list[tuple[Definition, str, _Template]] = []
        for phrase in r.tree.of_kind("phrase"):
            phrase.wordings = phrase.source.parts[1].strings()
            for wording in phrase.source.parts[1].parts:
                with r.reporting():
                    template = self._template(phrase, wording)
                    self._templates.append((phrase, wording.string, template))
            types = {"number": NUMBER, "card": KIND, "ability": ABILITY} | r.tree.enums
            blanks = {hole.name: types[hole.form] for hole in self._holes.get(phrase, ())}
            phrase.parameters = tuple(
                Name(name, "local", phrase.where, type=type)
                for name, type in {"this": CARD, **blanks}.items()
            )
            r.signed[phrase] = phrase in self._holes

    def number(self, wording: str, where: Location) -> int:
        read = self._r.tree.wordings
        if wording not in read:
            ability = self._meaning(wording, where)
            self._refuse_lasting_within(ability, where)
            if ability not in self._numbers:
                self._numbers[ability] = len(self._numbers)
                self._wordings.append(wording)
            read[wording] = self._numbers[ability]
        return read[wording]

    def _refuse_lasting_within(self, ability: Ability, where: Location) -> None:
        inner = [filled for each in ability for _, filled in each.arguments]
        for held in (each for each in inner if not isinstance(each, int)):
            self._refuse_lasting_within(held, where)
            for phrase in (each.phrase for each in held if each.phrase):
                if self._r.book.lines(phrase, *CLAUSES):
                    message = f"`{phrase.name}` holds clauses, so it cannot stand in another phrase"
                    raise error("phrase", message, where, "make the whole sentence one phrase")

    def finish(self) -> Type:
        """The type of the cards' abilities. Those that are only inside others are numbered last."""
        meanings = list(self._numbers)

        def filling(filled: int | Ability) -> int:
            if not isinstance(filled, int) and filled not in self._numbers:
                self._numbers[filled] = len(meanings)
                meanings.append(filled)
            return filled if isinstance(filled, int) else self._numbers[filled]

        for ability in meanings:
            self._r.tree.abilities.append(
                tuple(
                    Use(
                        each.phrase, {hole.name: filling(filled) for hole, filled in each.arguments}
                    )
                    for each in ability
                )
            )
        return Type("ability", values=tuple(self._wordings), high=len(self._wordings) - 1)

    def _template(self, phrase: Definition, wording: Node) -> _Template:
        template: _Template = []
        pieces = _HOLE.split(wording.string.strip().rstrip("."))
        for at in range(0, len(pieces), 3):
            endings = {w.casefold(): (w + s).casefold() for w, s in _ENDING.findall(pieces[at])}
            words = _tokens(_ENDING.sub(r"\1", pieces[at]))
            template += [frozenset({word, endings.get(word, word)}) for word in words]
            if at + 1 < len(pieces):
                hole = Hole(pieces[at + 1], pieces[at + 2] or "number")
                if hole.form not in (forms := ["number", "card", "ability", *self._r.tree.enums]):
                    fix = did_you_mean(hole.form, forms, f"use one of {', '.join(forms)}")
                    raise error("name", f"a phrase cannot hold a `{hole.form}`", wording.where, fix)
                template.append(hole)
        holes = [part for part in template if isinstance(part, Hole)]
        if len(holes) == len(template) and all(hole.form == "ability" for hole in holes):
            raise error("phrase", "a phrase needs words of its own", wording.where, "add some")
        if set(self._holes.setdefault(phrase, holes)) != set(holes):
            message = f"the wordings of `{phrase.name}` must all have the same blanks"
            raise error("phrase", message, wording.where, "make this one a phrase of its own")
        return template

    def _meaning(self, wording: str, where: Location) -> Ability:
        words = _tokens(wording)
        if [word for word in words if word != "."] == ["todo"]:
            return TODO
        if len(words) > MAX_WORDS:
            message = f"an ability has at most {MAX_WORDS} words"
            raise error("limit", message, where, "split it over several columns")
        matcher = _Matcher(self, words, where)
        ability = matcher.sequence(0, len(words))
        if ability is not None:
            return ability
        if self._r.unread:  # the phrase may be among what did not parse
            raise RulesError
        sentences = [each.strip() for each in re.split(r"[.;\n]", wording) if each.strip()]
        lost = [s for s in sentences if _Matcher(self, _tokens(s), where).whole() is None]
        first = (lost or [wording])[0]
        known = [text for _, text, _ in self._templates]
        blanked = re.sub(r"\b([0-9]+|an?)\b", "{n}", first)
        fix = did_you_mean(blanked, known, f'declare it: phrase some_name "{first}"')
        raise error("phrase", f'no phrase matches "{first}"', where, fix)

    def spellings(self, form: str) -> list[tuple[list[str], int]]:
        if form == "card":
            return [(_tokens(card.name), card.kind) for card in self._r.tree.cards]
        values = list(enumerate(self._r.tree.enums[form].values))
        return [(_tokens(value + end), n) for end in ("", "s") for n, value in values]

    def templates(self) -> list[tuple[Definition, str, _Template]]:
        return self._templates


class _Matcher:
    def __init__(self, abilities: Abilities, words: list[str], where: Location) -> None:
        self._abilities, self._words, self._where = abilities, words, where
        self._uses: dict[tuple[int, int], _Match | None] = {}
        self._sequences: dict[tuple[int, int], Ability | None] = {}

    def whole(self) -> Ability | None:
        return self.sequence(0, len(self._words))

    def sequence(self, start: int, end: int) -> Ability | None:
        """Phrases parted by full stops. A phrase that spans a stop is preferred to its halves."""
        while start < end and self._words[start] == ".":
            start += 1
        if start == end:
            return ()
        if (start, end) not in self._sequences:
            self._sequences[start, end] = None
            for stop in range(end, start, -1):
                if stop == end or self._words[stop] == ".":
                    use = self._use(start, stop)
                    if use and (rest := self.sequence(stop, end)) is not None:
                        self._sequences[start, end] = (use, *rest)
                        break
        return self._sequences[start, end]

    def _use(self, start: int, end: int) -> _Match | None:
        if (start, end) not in self._uses:
            self._uses[start, end] = None
            found: dict[_Match, int] = {}
            for phrase, _, template in self._abilities.templates():
                for filled in self._fillings(template, start, end):
                    own_words = sum(not isinstance(part, Hole) for part in template)
                    found[_Match(phrase, tuple(sorted(filled, key=lambda f: f[0].name)))] = (
                        own_words
                    )
            best = [use for use, own_words in found.items() if own_words == max(found.values())]
            if len(best) > 1:
                names = " and ".join(f"`{use.phrase.name}`" for use in best[:2] if use.phrase)
                message = f'"{" ".join(self._words[start:end])}" can be read two ways, by {names}'
                raise error("phrase", message, self._where, "bracket the inner part, or reword one")
            self._uses[start, end] = best[0] if best else None
        return self._uses[start, end]

    def _fillings(self, template: _Template, start: int, end: int) -> Iterator[_Filled]:
        if not template or start == end:
            yield from [()] * (not template and start == end)
        elif isinstance(hole := template[0], Hole):
            for stop, value in self._values(hole, start, end):
                for rest in self._fillings(template[1:], stop, end):
                    yield ((hole, value), *rest)
        elif self._words[start] in hole:
            yield from self._fillings(template[1:], start + 1, end)

    def _values(self, hole: Hole, start: int, end: int) -> Iterator[tuple[int, int | Ability]]:
        words, first = self._words, self._words[start]
        if hole.form == "number":
            if first in _NUMBERS:
                yield start + 1, _NUMBERS[first]
            elif first.isascii() and first.isdigit() and len(first) < 9 and int(first) <= LARGEST:
                yield start + 1, int(first)
        elif hole.form == "ability":
            for stop in range(start + 1, end + 1):
                if use := self._use(start, stop):
                    yield stop, (use,)
                elif _BRACKETS.get(first) == words[stop - 1] and self.sequence(start + 1, stop - 1):
                    yield stop, self.sequence(start + 1, stop - 1) or ()
        else:
            for spelling, value in self._abilities.spellings(hole.form):
                if spelling and words[start:end][: len(spelling)] == spelling:
                    yield start + len(spelling), value
