import json
import random
import runpy
from pathlib import Path

import pytest

from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.checker.positions import Notation
from rulelawyer.checker.search.groups import Influence, carry_play, small_games, stand_ins
from rulelawyer.grammar.rulebook import load, load_text

MAKE_POOL = Path(__file__).parents[4] / "bench" / "_make_pool.py"

FARM = """
enum Keyword: rich, woody, lucky
cards have
  keywords: set of Keyword
  artist: number
card Cow: artist 1
card Hen: artist 2
card Mine: rich
each player has
  gold, wood: number
  field: up to 2 cards
action dig
  me.gold += 1
action chop
  me.wood += 1
rule veins
  after dig when some c in me.field where c is rich: me.gold += 1
rule groves
  after chop when some c in me.field where c is woody: me.wood += 1
rule luck
  after chop when me.gold > 2: me.wood += 1
rule no_digging
  dig needs no c in me.field where c is lucky
rule no_chopping
  chop needs no c in me.field where c is lucky
"""


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pool")
    runpy.run_path(str(MAKE_POOL))["make"](200, 3, folder, others=True)
    game = load(folder).compile()
    return game, small_games(game), json.loads((folder / "planted.json").read_text())


def test_each_planted_pair_is_a_group_of_a_small_game(pool):
    game, games, planted = pool
    assert all(len(game.rulebook.compile(each.options).cards) < 60 for each in games)
    groups = [set(group) for each in games for group in each.groups]
    for fault in planted:
        # Other cards than the planted one may have both flying and guard.
        first = next(card for card in game.cards if card.name == fault["cards"][0])
        common = set(first.values.get("keywords") or ()) == {"flying", "guard"}
        twins = [
            c for c in game.cards if {"flying", "guard"} <= set(c.values.get("keywords") or ())
        ]
        pairs = [{card.name, fault["cards"][1]} for card in (twins if common else [first])]
        assert any(pair <= group for pair in pairs for group in groups), fault["what"]


def test_a_play_of_a_small_game_is_a_play_of_the_full_one(pool):
    full, games, _ = pool
    small, rng = full.rulebook.compile(games[0].options), random.Random(1)
    position, steps, interpreter = small.program.blank(), [], Interpreter(small.program)
    while len(steps) < 25:
        steps.append(interpreter.random_move(position, rng))
        position = steps[-1].position
    start = small.program.blank()
    carried = carry_play(small, full, start, steps, Interpreter(full.program))
    assert Notation(full).write_play(*carried) == Notation(small).write_play(start, steps)


def test_cards_that_differ_only_in_what_no_rule_reads_are_merged():
    assert stand_ins(load_text(FARM).compile()) == [(1, 2), (3,)]


@pytest.mark.parametrize(
    ("one", "other", "apart"),
    [
        ("veins", "groves", True),
        ("veins", "luck", False),  # one leaves what the other reads, a move later
        ("no_digging", "no_chopping", False),  # together they leave no move
    ],
)
def test_rules_are_apart_only_if_they_affect_nothing_in_common(one, other, apart):
    text = FARM if one != "veins" or other == "luck" else FARM.partition("rule luck")[0]
    influence = Influence(load_text(text).compile())
    assert influence.reach([one]).keys().isdisjoint(influence.reach([other])) == apart
