"""Whatever is written reads back as the same thing."""

import random

import pytest

from rulelawyer.checker.positions import Notation, read_play
from rulelawyer.grammar import rulebook

RULEBOOKS = ["hentai-battle", "hero-realms", "tibus", "hercules-xena", "urealms"]

AWKWARD = """
game "Awkward"
cards have
  power: 0..3
card "Hole in One": power 1, copies 2
card "Ann's Luck": power 2, copies 2
card "2 Fast": power 3, copies 1
card "Search and Destroy": power 1, copies 1
card gold: power 0, copies 1
each player has
  gold_coins: 0..3
  deck: shuffled pile
  hand: pile
  field: up to 7 cards with
    worn: flag
setup decks
  for each p in players
    fill p.deck with c in box
phase draw_step
  take c from me.deck
    move c to me.hand
  otherwise
    nothing
phase main
action lay(c in me.hand)
  reads "lays {c}"
  during main
  move c to me.field
action wear
  during main
  choose c in (me.field, opponents.field) where not c.worn
    c.worn = yes
  otherwise
    nothing
action recall
  during main
  choose group g in me.hand
  move every c in g to me.deck
  end phase
"""


def random_play(notation, seed, length):
    rng, interpreter = random.Random(seed), notation.interpreter
    start = position = interpreter.start(notation.start())
    steps = []
    while len(steps) < length and (step := interpreter.random_move(position, rng)):
        if step.position is None:
            break
        steps.append(step)
        position = step.position
    return start, steps


def assert_round_trip(game, seed, length):
    notation = Notation(game)
    start, steps = random_play(notation, seed, length)
    for step in steps:
        text = notation.write_position(step.position)
        assert notation.read_position(text).position == step.position, text
    play = read_play(game, notation.write_play(start, steps))
    assert play.illegal is None
    assert [step.position for step in play.steps] == [step.position for step in steps]


@pytest.mark.parametrize("name", [*RULEBOOKS, "goofspiel", "nim", "tic-tac-toe"])
def test_shipped_games(name):
    assert_round_trip(rulebook.load(name).compile(), 0, 25)


@pytest.mark.slow
@pytest.mark.parametrize("name", rulebook.shipped())
def test_shipped_games_at_length(name):
    for seed in range(1, 12):
        assert_round_trip(rulebook.load(name).compile(), seed, 150)


@pytest.mark.parametrize("seed", range(4))
def test_awkward_names_and_equal_cards(seed):
    assert_round_trip(rulebook.load_text(AWKWARD).compile(), seed, 60)


@pytest.mark.parametrize("seed", range(12))
def test_generated_games(seed):
    from generated_games import generate

    assert_round_trip(rulebook.load_text(generate(seed)).compile(), seed, 25)


def test_waiting_actions_keep_their_cards():
    notation = Notation(rulebook.load("hentai-battle").compile())
    given = "Ann has 2 Blob in field, Snare in hand; Bob has Bat in field, Snare in hand"
    position = notation.read_position(given).position
    for text in ("Blob attacks Bat", "Bob responds with Snare"):
        (step,) = notation.steps(position, notation.read_move(text))
        position = step.position
        written = notation.write_position(position)
        assert notation.read_position(written).position == position
    assert "waiting Bob: respond(Bob's Snare) answering 1" in written
