"""Seeded random play from setup, under random readings: no card is ever lost or gained."""

import functools
import random
from collections import Counter

import pytest

from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.grammar import rulebook
from rulelawyer.grammar.model import Options

SETTINGS = {
    "hero-realms": [{}, {"players": 3}, {"players": 4, "format": "teams"}],
    "tibus": [{}, {"players": 3, "mode": "coop"}],
    "urealms": [{}, {"players": 3}],
    "hentai-battle": [{}, {"players": 3}],
    "hercules-xena": [{}, {"players": 5}],
}
LONGEST = 400  # moves; random players can put off an ending for ever


@functools.cache
def compiled(name, errata, settings):
    game = rulebook.load(name, errata).compile(Options(settings))
    return game, Interpreter(game.program)


def is_token(card):
    return card.values.get("type") == "token"


def cards_in_the_box(game):
    """One of each copy, and more where every player brings their own."""

    def sets(card):
        own = game.id == "hentai-battle" or card.values.get("supply") == "starter"
        return game.players if own else 1

    return +Counter({card.name: card.copies * sets(card) for card in game.cards})


def cards_on_the_table(game, position):
    """Tokens are made and unmade by the rules, so they are left out."""
    kinds = Counter()
    for zone in game.zones.values():
        if zone.name == "decklist":
            continue
        cells = position[zone.array.offset : zone.array.offset + zone.array.size]
        if zone.form == "pile":
            for index, count in enumerate(cells):
                assert count >= 0
                kinds[index % zone.size + 1] += count
        else:
            kinds.update(cells)
    return +Counter({card.name: kinds[card.kind] for card in game.cards if not is_token(card)})


def play(name, errata, seed):
    """Checks one play, and returns how many moves it had."""
    rng = random.Random(seed)
    settings = SETTINGS[name][seed % len(SETTINGS[name])]
    game, interpreter = compiled(name, errata, tuple(settings.items()))
    cells = list(game.program.blank())
    for ambiguity in game.ambiguities.values():
        if ambiguity.assumed is None:
            cells[ambiguity.array.offset] = rng.randrange(len(ambiguity.readings))
    position, box = tuple(cells), cards_in_the_box(game)
    for moves in range(LONGEST):
        step = interpreter.random_move(position, rng)
        if step is None or step.position is None:
            return moves
        position = step.position
        table = cards_on_the_table(game, position)
        if table != box:
            # A printed rule may leave cards with nowhere to go, but it must then be reported.
            assert not errata, (seed, box - table, table - box)
            assert step.faults, (seed, step.entry.name, box - table, table - box)
            assert not table - box
            box = table
    return LONGEST


@pytest.mark.parametrize("name", SETTINGS)
def test_a_few_plays(name):
    assert sum(play(name, False, seed) for seed in (0, 6)) > 40


@pytest.mark.slow
@pytest.mark.parametrize(("errata", "plays"), [(False, 200), (True, 40)], ids=["printed", "errata"])
@pytest.mark.parametrize("name", SETTINGS)
def test_many_plays(name, errata, plays):
    lengths = sorted(play(name, errata, seed) for seed in range(plays))
    assert lengths[0] > 0
    assert lengths[plays // 2] > 20
