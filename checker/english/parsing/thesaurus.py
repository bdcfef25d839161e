"""Ordinary English words that mean the same. A game's own words and synonyms come first."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from rulelawyer.checker.english.parsing.lattice import Synonym
from rulelawyer.checker.english.parsing.words import LEAST, MOST, listed, spaced, stems, word, words
from rulelawyer.grammar.model import Game

FIELD_WORDS = ("play", "field", "board", "table", "battlefield", "side", "side of the field")

_ALIKE = """gain get receive earn obtain; buy purchase acquire afford get pick_up;
    use activate trigger cast; play cast summon deploy put put_down lay_down place;
    ability bonus effect power; attack hit strike swing_at; draw pick_up; destroy kill defeat slay;
    kill finish_off; heal restore recover regain; start begin open; end finish; choose pick select;
    move walk go travel; reveal show flip turn_over; need require; make perform take do form;
    discard throw_away; swap exchange replace trade; pass succeed; deal do inflict cause;
    give grant hand; cost price; points value; health life hp hit_points; color colour;
    defense defence toughness; money coins; each every per; keep retain; protect shield; die perish;
    normal standard ordinary; type kind; legal valid; toward towards;
    roll throw; number roll result"""

_GIST = {
    **dict.fromkeys((word(each).stem for each in (*MOST, "limit", "cap")), "most"),
    **dict.fromkeys((word(each).stem for each in LEAST), "least"),
    **dict.fromkeys(stems("starting opening initial beginning"), "start"),
    **dict.fromkeys(stems("size number amount card of in on the a my allowed total possible"), ""),
}
GIST_WORDS = frozenset(_GIST)


def gist(said: Iterable[str]) -> frozenset[str]:
    return frozenset(_GIST.get(stem, stem) for stem in said) - {""}


def synonyms(game: Game, own: Collection[str]) -> dict[str, list[Synonym]]:
    """By the stem of their first word. `own` holds the stems that the game uses."""
    found = [Synonym(words(said), words(spaced(meant))) for said, meant in game.synonyms]
    found = [each for each in found if each.said and each.meant]
    found += [  # a synonym of a synonym
        Synonym(each.said, other.meant, 1)
        for each in found
        for other in found
        if each.meant == other.said
    ]
    wanted = {*own, "normal"}  # which any wording may have
    taken = {each.said[0].stem for each in found if len(each.said) == 1}
    for group in _ALIKE.split(";"):
        for said in map(words, listed(group)):
            foreign = len(said) > 1 or not (said[0].stem in own or said[0].stem in taken)
            found += [
                Synonym(said, meant, 1 if foreign else 2)
                for meant in map(words, listed(group))
                if meant != said and all(each.stem in wanted for each in meant)
            ]
    table: dict[str, list[Synonym]] = {}
    for each in found:
        table.setdefault(each.said[0].stem, []).append(each)
    return table
