"""The little English grammar that wording a rule needs. Nothing here knows a game."""

from __future__ import annotations

import re
from collections.abc import Iterable

MODALS = frozenset({"can", "may", "must", "will", "could", "should"})
AUXILIARIES = MODALS | {"is", "are", "was", "were"}
PREPOSITIONS = frozenset(
    {"in", "on", "at", "of", "to", "for", "from", "with", "under", "over", "out", "by", "when"}
)
DETERMINERS = frozenset({"the", "a", "an", "each", "every", "any", "no", "how", "what", "who"})
_LINKS = PREPOSITIONS | {"that", "which", "who", "if", "while", "where"}  # each ends a subject
_COUNTS = frozenset(
    {"two", "three", "four", "five", "all", "both", "some", "its", "their", "other"}
)
_PARTICIPLE = re.compile(r".*(ed|en|ght|wn|one|aid)|won|lost|made|left|spent|sold|built|dealt|run")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_VERBS_WITH_ES = re.compile(r"(ss|sh|ch|x|zz|o)$")


def spaced(name: str) -> str:
    """An identifier as words: `draw_phase` and `drawPhase` are "draw phase"."""
    parted = re.sub(r"(?<=[a-z])[A-Z]", lambda hump: f" {hump[0].lower()}", name)
    return " ".join(parted.replace("_", " ").replace(".", ": ").split())


def quoted(text: str) -> str:
    return f"\u201c{text}\u201d"


def listed(items: Iterable[str], word: str = "and") -> str:
    *most, last = list(items) or [""]
    return f"{', '.join(most)} {word} {last}" if most else last


def sentence(text: str) -> str:
    closed = text.rstrip("\"')\u201d")[-1:] in (".", "?", "!")
    return text[:1].upper() + text[1:] + ("" if closed else ".")


def possessive(owner: str) -> str:
    return f"{owner}'s"


def with_article(noun: str) -> str:
    """By its first sound: a unit, an uncle, an hour."""
    vowel = re.match(r"(?!uni[^mn]|us[eu]|eu|one\b)[aeiou]|hour|hono|heir", noun, re.IGNORECASE)
    return f"{'an' if vowel else 'a'} {noun}"


def ordinal(number: int) -> str:
    if number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    ending = (
        "th" if 10 <= number % 100 <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    )
    return f"{number}{ending}"


def ends_in_s(word: str) -> bool:
    """Whether it has the ending of a plural, or of a verb after "she"."""
    return word.islower() and word.endswith("s") and not word.endswith(("ss", "us", "is", "'s"))


def with_s(word: str) -> str:
    """A plural, or a verb as it stands after "she"."""
    if word == "have":
        return "has"
    if ends_in_s(word):
        return word
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return word + ("es" if _VERBS_WITH_ES.search(word) else "s")


def without_s(word: str) -> str:
    if word == "has":
        return "have"
    if word.endswith("ies") and len(word) > len("dies"):
        return f"{word[:-3]}y"
    return word[:-2] if word.endswith("es") and _VERBS_WITH_ES.search(word[:-2]) else word[:-1]


def agreeing(subject: str, verb: str) -> str:
    """`verb`, given as it stands after "she", in the number of the subject's head noun."""
    words = subject.split()
    for at, word in enumerate(words[1:-1], 1):
        in_a_name = words[at - 1][0].isupper() and words[at + 1][0].isupper()
        if word in _LINKS and not (in_a_name and "'s " in " ".join(words[at:])):
            del words[at:]
            break
    nouns = " ".join(words).rpartition("'s ")[2].split()
    if not any(ends_in_s(word.lower()) for word in nouns):
        return verb
    return "are" if verb == "is" else without_s(verb)


def denied(template: str) -> str:
    """The opposite of a clause. Its blanks are still unfilled, so no name is taken for a verb."""
    words = template.split()
    for at, word in enumerate(words):
        before, after = words[:at], words[at + 1 :]
        if word == "cannot":
            return " ".join([*before, "can", *after])
        if word in AUXILIARIES and after[:1] == ["not"]:
            return " ".join([*before, word, *after[1:]])
        if word in AUXILIARIES and before == ["there"]:
            return " ".join(["there", word, "no", *after[after[:1] in (["a"], ["an"]) :]])
        if word in AUXILIARIES:
            denial = {"can": "cannot", "must": "need not"}.get(word, f"{word} not")
            return " ".join([*before, denial, *after])
        if word == "has" and after[:1] in (["a"], ["an"]):
            return " ".join([*before, "has no", *after[1:]])
        if word in ("has", "have") and after and _PARTICIPLE.fullmatch(after[0]):
            return " ".join([*before, word, "not", *after])
        if before and (ends_in_s(word) or word == "has") and _is_the_verb(before, after):
            return " ".join([*before, "does not", without_s(word), *after])
    return f"it is not so that {template}"


def _is_the_verb(before: list[str], after: list[str]) -> bool:
    """Whether the word between, which ends in "s", is a clause's verb and not a plural."""
    if len(before) == 1 and re.fullmatch(r"\{\w+\}", before[0]):
        return True
    last = before[-1]
    if last in DETERMINERS | _LINKS | _COUNTS or last.endswith(("'s", "}")) or last.isdigit():
        return False
    if not _LINKS.isdisjoint(before):
        return False
    rest = next(
        (after[:at] for at, word in enumerate(after) if word in _LINKS - PREPOSITIONS), after
    )
    return AUXILIARIES.isdisjoint(rest[: (*rest, "when").index("when")])
