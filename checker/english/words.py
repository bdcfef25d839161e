"""Words and their forms, and the patterns in which the grammar is written.

A pattern is a row of symbols parted by spaces: `a|b` is one word in either spelling, `#` a number,
`<name>` a nonterminal and `{name}` a slot. `(x y / z)` is a choice, and `[x]` is `( / x)`. The
first of everything is what is printed.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Literal

from ..explain.english import ends_in_s, spaced, with_s, without_s

Tense = Literal["base", "finite", "participle", "gerund"]
Symbols = tuple[str, ...]
_Tree = tuple["str | tuple[_Tree, ...]", ...]

NUMBER = "#"

NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_SPELT_APART = {"can't": "can not", "cannot": "can not", "won't": "will not", "&": " and "}
_VERBS = """
    begin-began-begun bid-bid-bid bet-bet-bet break-broke-broken bring-brought-brought
    build-built-built buy-bought-bought cast-cast-cast catch-caught-caught choose-chose-chosen
    come-came-come cost-cost-cost cut-cut-cut deal-dealt-dealt dig-dug-dug do-did-done
    draw-drew-drawn drink-drank-drunk eat-ate-eaten fall-fell-fallen feed-fed-fed
    fight-fought-fought find-found-found flee-fled-fled fly-flew-flown freeze-froze-frozen
    get-got-gotten give-gave-given go-went-gone grow-grew-grown have-had-had hide-hid-hidden
    hit-hit-hit hold-held-held hurt-hurt-hurt keep-kept-kept lay-laid-laid lead-led-led
    leave-left-left let-let-let lose-lost-lost make-made-made pay-paid-paid put-put-put
    ride-rode-ridden run-ran-run see-saw-seen sell-sold-sold send-sent-sent set-set-set
    shoot-shot-shot sink-sank-sunk slay-slew-slain spend-spent-spent split-split-split
    stand-stood-stood steal-stole-stolen strike-struck-struck take-took-taken throw-threw-thrown
    wake-woke-woken wear-wore-worn win-won-won
"""
_IRREGULAR = {verb: forms for verb, *forms in (each.split("-") for each in _VERBS.split())}
_BE: dict[Tense, str] = {
    "base": "be|get",
    "finite": "is|am|are|was|were|'s|'m|'re|gets|get|got",
    "participle": "been",
    "gerund": "being|getting",
}


def tokens(text: str) -> list[str]:
    """Letter case, hyphens and quotes make no difference, and every stop is a comma."""
    text = re.sub("[\u2018\u2019]", "'", text.casefold())
    text = re.sub(r"\b(i)(m|ve)\b|\b(do|does|did|is|are|has|have|ca)nt\b", _with_apostrophe, text)
    text = re.sub(r"\b([2-8])(?:nd|rd|th)\b", lambda found: ORDINALS[int(found[1]) - 1], text)
    text = re.sub("|".join(_SPELT_APART), lambda found: _SPELT_APART[found[0]], text)
    text = re.sub(r"(?<=s)'(?!\w)", " 's", text.replace("n't", " not"))
    text = re.sub(r"[\"\u201c\u201d_]|(?<=\w)-(?=\w)", " ", text)
    text = re.sub(r"(?:[.,;:!?]+(?:\s+|$)|,| - )+", " , ", text).strip(" ,")
    return re.findall(r"\{\w+\}|'(?:s|m|re|ve)\b|\w+|\S", text)


def _with_apostrophe(found: re.Match[str]) -> str:
    return f"i'{found[2]}" if found[1] else f"{found[3]}n't"


def name_tokens(name: str) -> list[str]:
    return tokens(spaced(name))


def number_of(word: str) -> int | None:
    if word.isascii() and word.isdigit() and len(word) < 10:
        return int(word)
    return NUMBERS.index(word) if word in NUMBERS else None


def singular(word: str) -> str:
    return without_s(word) if ends_in_s(word) or word == "has" else word


def either(words: Iterable[str]) -> str:
    return "|".join(dict.fromkeys(words))


def choice(patterns: Iterable[str]) -> str:
    return f"( {' / '.join(dict.fromkeys(patterns))} )"


def literal(word: str) -> str:
    """A word that is no mark of a pattern."""
    return "".join(f"\\{ord(mark)};" if mark in "()[]/|#<>{}@" else mark for mark in word)


def noun(word: str) -> str:
    """The word with and without its -s."""
    stem = singular(word)
    return either([word, stem, with_s(stem), f"{stem}s"]) if len(word) > 2 else literal(word)


def inflected(verb: str, tense: Tense) -> str:
    if verb == "be":
        return _BE[tense]
    doubled = verb + verb[-1] if re.search(r"[^aeiou][aeiou][^aeiouwxy]$", verb) else verb
    stems = [doubled, verb] if len(re.findall("[aeiouy]+", verb)) == 1 else [verb, doubled]
    if tense == "gerund":
        return either(re.sub("(?<!e)e$", "", re.sub("ie$", "y", stem)) + "ing" for stem in stems)
    regular = [re.sub("(?<=[^aeiou])y$", "i", stem).removesuffix("e") + "ed" for stem in stems]
    past, participle = (
        ([form] for form in _IRREGULAR[verb]) if verb in _IRREGULAR else [regular] * 2
    )
    if tense == "finite":
        return either([with_s(verb), verb, *past])
    return verb if tense == "base" else either([*participle, *["got"] * (verb == "get")])


def is_past(word: str) -> bool:
    pasts = (forms[0] for verb, forms in _IRREGULAR.items() if forms[0] != verb)
    return word in ("was", "were", *pasts) or (word.endswith("ed") and not word.endswith("eed"))


def verbs_of(participle: str) -> list[str]:
    """Those of which it could be the participle, the likeliest first."""
    guesses = [verb for verb, forms in _IRREGULAR.items() if forms[1] == participle]
    if participle.endswith("ed"):
        stem = participle[:-2]
        silent_e = re.search(r"([^aeiou][aeiou][^aeiouwxy]|[cgvsuz])$", stem) and stem[-2:] != "ss"
        guesses += [stem[:-1]] * bool(re.search(r"([^ls])\1$", stem)) + [f"{stem[:-1]}y"]
        guesses += [f"{stem}e", stem] if silent_e else [stem, f"{stem}e"]
    return [verb for verb in guesses if participle in spellings(inflected(verb, "participle"))]


@functools.cache
def spellings(symbol: str) -> tuple[str, ...]:
    return tuple(
        re.sub(r"\\(\d+);", lambda code: chr(int(code[1])), each) for each in symbol.split("|")
    )


def is_word(symbol: str) -> bool:
    return symbol[0] not in "<{@"


def expansions(pattern: str, fits: Callable[[str], bool] = bool) -> list[Symbols]:
    """Every row that the pattern allows, of those whose words all fit."""
    return _expanded(_tree(pattern), fits)


def _expanded(tree: _Tree, fits: Callable[[str], bool]) -> list[Symbols]:
    parts: list[list[Symbols]] = []
    for part in tree:
        if isinstance(part, str):
            rows = [(part,)] if not is_word(part) or fits(part) else []
            parts.append(list(rows))
        else:
            parts.append([row for option in part for row in _expanded(option, fits)])
        if not parts[-1]:
            return []
    return [sum(rows, ()) for rows in product(*parts)]


@functools.cache
def _tree(pattern: str) -> _Tree:
    marks = pattern.replace("[", "( / ").replace("]", ")")
    return _options(iter(re.findall(r"<[^>]+>|[()/]|[^\s()/]+", marks)))[0]


def _options(marks: Iterator[str]) -> tuple[_Tree, ...]:
    options: list[list[str | tuple[_Tree, ...]]] = [[]]
    for mark in marks:
        if mark == ")":
            break
        if mark == "/":
            options.append([])
        else:
            options[-1].append(_options(marks) if mark == "(" else mark)
    return tuple(map(tuple, options))
