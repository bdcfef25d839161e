from pathlib import Path

import pytest

import rulelawyer

SIEGE = Path(__file__).with_name("games") / "infinite-gold.rules"

DUEL = """
    card Tithe
    each player has
      gold: number
      hand, discard: pile
    setup deal
      create Tithe in Ann.hand
    action tithe(c in me.hand)
      move c to me.discard
      me.gold += 3
    action brace
      end turn
    rule recover
      after turn_ends(p): move every c in p.discard to p.hand
"""


def test_a_combo_may_span_turns():
    rules = rulelawyer.load(SIEGE)
    (combo,) = rulelawyer.edges(rules).combos
    assert (combo.endless, combo.turns) == (True, 1) and "gold" in combo.gains[0]
    assert rulelawyer.replay(rules, "\n".join([combo.play, *combo.lap * 5])).legal


@pytest.mark.parametrize(
    ("reply", "listed"),
    [
        ("nothing", True),
        ("me wins", False),
        ("Ann.gold = 0", False),
        ("for each c in Ann.hand: move c to Bob.discard", False),
    ],
)
def test_it_is_listed_only_if_no_other_player_can_break_it(write, reply, listed):
    text = f"{DUEL}    action answer\n      needs me = Bob\n      {reply}\n      end turn\n"
    combos = rulelawyer.edges(rulelawyer.load(write(text))).combos
    assert any(combo.endless and "Ann" in combo.gains[0] for combo in combos) == listed


def test_turns_going_by_are_no_combo(write):
    text = """
        setting players = 1 in 1..1
        the game has
          round: number
        action wait_a_while
          round += 1
          end turn
    """
    assert rulelawyer.edges(rulelawyer.load(write(text))).combos == ()
