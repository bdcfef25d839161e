"""Each line of the five printed texts is formalised, or declared to hold no rule.

The texts are their publishers', so only the numbers of their printed lines are stored here. Set
RULELAWYER_TEXTS to a folder of `<game>.txt` files to hold the rules against the texts themselves.
"""

import os
from pathlib import Path

import pytest

import rulelawyer


def between(first, last):
    return set(range(first, last + 1))


def odd(first, last):
    return set(range(first, last + 1, 2))


PRINTED = {
    "hero-realms": odd(1, 57) | set(range(56, 81, 2)) | {71, 79, 164, 166} | odd(81, 175),
    "tibus": between(1, 23),
    "urealms": odd(1, 47),
    "hentai-battle": between(1, 98),
    "hercules-xena": between(1, 152)
    - {2, 7, 11, 16, 19, 22, 25, 29, 38, 41, 44, 56, 61, 66, 74, 112, 113},
}
# How many lines are formalised, and how many hold no rule.
COUNTS = {
    "hero-realms": (59, 35),
    "tibus": (15, 8),
    "urealms": (23, 1),
    "hentai-battle": (65, 33),
    "hercules-xena": (114, 21),
}


def text_of(game, folder):
    """The printed text if it is at hand, and else a stand-in with the same blank lines."""
    if texts := os.environ.get("RULELAWYER_TEXTS"):
        return Path(texts, f"{game}.txt")
    lines = [f"Line {n}." if n in PRINTED[game] else "" for n in range(1, max(PRINTED[game]) + 1)]
    path = folder / f"{game}.txt"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.mark.parametrize("game", PRINTED)
def test_no_line_is_missing(game, tmp_path):
    found = rulelawyer.coverage(rulelawyer.load(game, source=text_of(game, tmp_path)))
    assert found.missing == ()
    assert found.stray == ()
    assert {*found.formalised, *found.not_rules} == PRINTED[game]
    assert (len(found.formalised), len(found.not_rules)) == COUNTS[game]
