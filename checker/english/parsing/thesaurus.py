"""Ordinary English words that mean the same. A game's own words and synonyms come first."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterable, Iterator

from ....grammar.model import Game
from .lattice import Synonym
from .words import (
    LEAST,
    MOST,
    Word,
    listed,
    spaced,
    stems,
    word,
    words,
)

FIELD_WORDS = ("play", "field", "board", "table", "battlefield", "side", "side of the field")

# Any word of a group may stand for any other that the game uses.
_ALIKE = """gain get receive earn obtain; buy purchase acquire afford get pick_up;
    use activate trigger cast; play cast summon deploy put place; ability bonus effect power;
    attack hit strike; destroy kill defeat slay; heal restore recover regain; start begin open;
    end finish; choose pick select; move walk go travel; reveal show flip; need require;
    make perform form create; swap exchange replace trade; pass succeed; deal do inflict cause;
    give grant hand; cost price; points value; health life hp hit_points; color colour;
    defense defence toughness; money coins; each every per; keep retain; protect shield shelter;
    die perish; normal standard ordinary; type kind; legal valid; toward towards; roll throw;
    number roll result; hurt damage; permission leave; enter step_into walk_into move_into"""

# What is before the colon may stand for what is after it, but not the other way round.
_LOOSELY = """go_for go_after go_straight_for swing_at swing aim_at target damage: attack;
    swing_with: attack_with; draw: reveal; foe: opponent; sac sack: sacrifice; wipe_out: sacrifice;
    other_person: opponent; get_rid_of: discard destroy kill sacrifice; throw_away ditch toss dump:
    discard; put_down put_out lay_down lay bring_out put_into_play: play; pick_up pull: draw;
    turn_over turn_up flip_over: reveal; come_up turn_up: is_revealed; do try attempt: make; take_a
    take_an: make_a; take_two: make_two; take_another: make_another; finish_off finish bring_down
    take_down clear beat: kill; come_in arrive: is_played; dead: killed destroyed; cover: move;
    go_face: attack_the_player; their_face his_face her_face: my_opponent; a_round in_a_round
    every_round per_round in_a_round_of_combat: each_round; a_turn every_turn per_turn: each_turn;
    switch_on: turn_on; land: go; fire_off: use; unhurt unharmed unwounded: undamaged; wound:
    damage; fire_back: hit_back; accepted: legal; slip_in sneak_in squeeze_in: use; aim: use;
    hand_over fork_out shell_out: pay; come_down: is_played; shoot_back: hit_back; finish: end;
    stand sit: be; outscore: are_worth_more_than; return: come_back; take: draw; take grab snag:
    buy; tote carry: hold; use_up: spend; save: keep; knock drop: reduce; stick: put; anyone_else:
    someone_else"""

# Words of the general grammar, which every game has.
_GRAMMAR = """'s: is has; sufficient: enough; render: make; vs versus: against; have_got: have;
    gone: go; anymore any_more: now; pay_out: give; each_of_us we_each we_all: each_player;
    someone_else's another_player's: my_opponent's"""

# Words that say only that nothing unusual is meant, so that a sentence is the same without them.
_IDLE = """normally usually typically generally actually really simply still already currently
    anyway right_now at_all in_general whole entire normal ordinary standard plain regular usual
    exactly outright possibly typical automatically legally
    technically basically officially honestly obviously naturally mere"""

_GIST = {
    **dict.fromkeys((word(each).stem for each in (*MOST, "limit", "cap")), "most"),
    **dict.fromkeys((word(each).stem for each in LEAST), "least"),
    **dict.fromkeys(stems("starting opening initial beginning"), "start"),
    **dict.fromkeys(stems("size number amount card of in on the a my allowed total possible"), ""),
}
GIST_WORDS = frozenset(_GIST)
MEANT = frozenset(word(each).stem for each in re.findall(r"[a-z]+", _ALIKE))


def gist(said: Iterable[str]) -> frozenset[str]:
    return frozenset(_GIST.get(stem, stem) for stem in said) - {""}


def synonyms(game: Game, own: Collection[str]) -> dict[str, list[Synonym]]:
    """By the stem of their first word. `own` holds the stems that the game uses."""
    authors = [Synonym(words(said), words(spaced(meant))) for said, meant in game.synonyms]
    authors = [each for each in authors if each.said and each.meant]
    taken = {*own, *(each.said[0].stem for each in authors if len(each.said) == 1)}
    named = {stems(spaced(name)) for name in (*game.columns, *(v.name for v in game.variables))}
    wanted = {*own, *stems("normal is with the my opponent player keep spend reduce put play")}
    wanted |= set(stems("draw discard kill someone else each go turn on use legal pay hit back"))
    wanted |= set(stems("undamaged end be worth more than come"))
    meanings: dict[tuple[Word, ...], list[tuple[Word, ...]]] = {}
    for each in authors:
        meanings.setdefault(each.said, []).append(each.meant)
    found = authors + [Synonym(a.said, m, 1) for a in authors for m in meanings.get(a.meant, ())]
    dice = any(re.search(r"^ +roll \w+ in", rule.source, re.M) for rule in game.rules.values())
    for said, meant in _pairs():
        if dice and (said, meant) == (words("hit"), words("attack")):
            continue  # an attack may miss
        usual = Synonym(said, meant, 1 if len(said) > 1 or said[0].stem not in taken else 2)
        # Two of the game's own numbers are never each other.
        if not {tuple(w.stem for w in each) for each in (said, meant)} <= named:
            found += [usual] * all(each.stem in wanted for each in meant)
            found += [Synonym(said, each, usual.cost) for each in meanings.get(meant, ())]
    found += [Synonym(said, meant, 1) for said, meant in _one_way(_GRAMMAR)]
    idle = (said for said in map(words, listed(_IDLE)) if len(said) > 1 or said[0].stem not in own)
    found += [Synonym(said, (), 1) for said in idle]
    table: dict[str, list[Synonym]] = {}
    for each in dict.fromkeys(found):
        table.setdefault(each.said[0].stem, []).append(each)
    return table


def _pairs() -> Iterator[tuple[tuple[Word, ...], tuple[Word, ...]]]:
    for group in _ALIKE.split(";"):
        alike = [words(each) for each in listed(group)]
        yield from itertools.permutations(alike, 2)
    yield from _one_way(_LOOSELY)


def _one_way(table: str) -> Iterator[tuple[tuple[Word, ...], tuple[Word, ...]]]:
    for entry in table.split(";"):
        said, meant = ([words(each) for each in listed(side)] for side in entry.split(":"))
        yield from itertools.product(said, meant)
