"""Other ways of putting a sentence, to be tried when it makes no question as it was typed."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence

from .rephrasings import REPHRASINGS, SHORTHANDS
from .words import Word, word

OPPOSITE = "the opposite of: "
_MOST_STEPS = 3
_MOST_AT_A_STEP = 24
_SHORTHAND = "|".join(sorted(SHORTHANDS, key=len, reverse=True))


def rephrased(typed: Sequence[Word]) -> Iterator[list[str]]:
    """Those that are one change away, then two, and so on."""
    latest = [" ".join(each.text for each in typed)]
    seen = set(latest)
    for _ in range(_MOST_STEPS):
        changed = dict.fromkeys(new for text in latest for new in _changed(text))
        latest = [each for each in changed if each not in seen][:_MOST_AT_A_STEP]
        seen.update(latest)
        yield latest


def _changed(text: str) -> Iterator[str]:
    lead, text = OPPOSITE * text.startswith(OPPOSITE), text.removeprefix(OPPOSITE)
    for pattern, replacement in _rules():
        flips = replacement.startswith(" !")
        if (found := pattern.search(text)) and not (flips and lead):
            middle = _filled(replacement.removeprefix(" !"), found)
            new = text[: found.start()], middle, text[found.end() :]
            yield (lead or OPPOSITE * flips) + " ".join(" ".join(new).split())


def _filled(replacement: str, found: re.Match[str]) -> str:
    def part(blank: re.Match[str]) -> str:
        said = found[int(blank[1])] or ""
        if blank[2] == "+":
            return str((word(said).number or 1) + 1)
        return _without_ending(said) if blank[2] == "-" else said

    return re.sub(r"\$(\d)([-+]?)", part, replacement)


def _without_ending(verb: str) -> str:
    stem = word(verb).stem
    spellings = (verb[: len(stem)], verb[: len(stem)] + "e", stem[:-1] + "y", stem)
    return next((s for s in spellings if word(s)[1:3] == (stem, "") and s[-1] != "i"), stem)


@functools.cache
def _rules() -> list[tuple[re.Pattern[str], str]]:
    rules = []
    for entry in re.sub(r"\n +", " ", REPHRASINGS).splitlines():
        if entry and not entry.startswith("#"):
            pattern, _, replacement = entry.partition(" =>")
            pattern = re.sub(r"\[([^]]*)\]", r"(?:\1)", re.sub(r"\| ", "|", pattern))
            pattern = re.sub(_SHORTHAND, lambda name: SHORTHANDS[name[0]], pattern)
            rules.append((re.compile(rf"(?<!\S)(?:{pattern})(?!\S)"), replacement))
    return rules
