"""One cause is one finding and two are two, and each says what it is about."""

import json

import pytest

HELPER = """
each player has
  gold: 0..3 = 1
event pay(p: player, n: number)
  p.gold -= n
action hire [2]
  pay(me, 2)
action build [3]
  pay(me, 3)
action quit
  end game
"""
DECKS = """
card Imp
the game has
  red, blue: shuffled pile
  hand: pile
event draw(reds: flag) [1]
  if reds
    take c from red
    move c to hand
  else
    take c from blue
    move c to hand
action go(n in 0..1) [2]
  draw(n = 1)
  end game
"""
SHOP = """
cards have
  cost, points: 0..9
  spell: flag
card Imp: cost 1
card %s
the game has
  hand, played, discard: pile
  mana: 0..3 = 3
  score: 0..99
setup deal
  fill hand with c in box
action play(c in hand)
  needs %s
  move c to played
action drop(c in hand)
  move c to discard
action quit
  score = total c.points for c in hand
  end game
"""


def test_two_printed_rules_that_share_a_helper_are_two_findings(check, cli, write):
    game = write(HELPER)
    first, second = check(game)["certain"]
    assert {first["rules"][-1], second["rules"][-1]} == {"hire", "build"}
    cli("check", game, "--accept", first["id"], "--why", "Known.")
    assert [each["id"] for each in check(game)["certain"]] == [second["id"]]


def test_two_piles_that_run_out_in_one_event_are_two_findings(check, write):
    summaries = sorted(each["summary"] for each in check(write(DECKS))["certain"])
    assert ["blue" in summaries[0], "red is" in summaries[1]] == [True, True]


def test_a_finding_that_was_accepted_whole_stays_accepted_when_split(check, write):
    game = write(DECKS)
    record = {"gap-draw-6a24": {"why": "Known.", "fingerprint": "347d682551d826b3"}}
    game.with_name("accepted.json").write_text(json.dumps({"format": 1, "accepted": record}))
    result = check(game)
    assert (result["findings"], len(result["accepted"])) == ([], 2)


def test_a_claim_that_fails_only_with_a_gap_is_part_of_it(check, write):
    claim = "claim always_one [3]\n  before draw(reds) when reds: some card in red\n"
    found = check(write(DECKS + claim))["certain"]
    assert [each["kind"] for each in found] == ["gap", "gap"]
    assert sum("always_one" in each["rules"] for each in found) == 1


def test_findings_that_more_games_meet_come_first(check, write):
    result = check(
        write(
            "the game has\n  x: 0..3\nterm rare: 0..3\nterm usual: 0..3\n"
            "rule a\n  rare = 1\nrule b\n  rare = 2\n"
            "action go\n  roll d in 1..20\n  if d = 1: x = rare\n  else: x = usual\n  end game\n"
        )
    )
    assert result["kinds"] == ["gap", "conflict"]
    assert result["certain"][0]["rate"] > 0.8 > 0.2 > result["certain"][1]["rate"]


def test_an_expansion_lists_what_it_inherits_apart(check, write):
    write(HELPER, "base/game.rules")
    own = 'extends "../base"\naction tithe [1]\n  me.gold -= 2\n'
    found = check(write(own, "more/game.rules"))["certain"]
    assert [each["inherited"] for each in found] == [False, True, True]


@pytest.mark.parametrize(
    ("card", "needs", "dead"),
    [
        ("Titan: cost 9", "c.cost <= mana", True),
        ("Titan: cost 9", "c.cost <= 4", True),
        ("Estate: cost 9, points 3", "c.cost <= mana", False),
        ("Bolt: cost 9, spell", "c.cost <= mana and c is not spell", False),
        ("Junk", "c.cost > 0", False),
    ],
)
def test_a_card_is_dead_if_the_action_meant_for_it_refuses_it(check, write, card, needs, dead):
    assert check(write(SHOP % (card, needs)))["kinds"] == ["dead"] * dead


def test_a_card_that_a_filter_always_leaves_out_is_dead(check, write):
    rules = (SHOP % ("Titan: cost 9", "yes")).replace(
        "play(c in hand", "play(c in hand where c.cost <= mana"
    )
    assert check(write(rules))["kinds"] == ["dead"]


def test_a_hidden_card_that_shows_is_a_leak(check, write):
    result = check(
        write(
            "card Imp\ncard Orc\neach player has\n  hand: pile private\n  gold: 0..1\n"
            "setup deal\n  for each p in players: fill p.hand with c in box\n"
            "action tax\n  if Imp in opponent.hand: me.gold = 1\naction quit\n  end game\n"
        )
    )
    assert result["kinds"] == ["leak"]


STUCK = """
each player has
  cursed, frozen: flag
action curse
  needs not me.cursed, not me.frozen
  me.cursed = yes
action freeze
  needs not me.cursed, not me.frozen
  me.frozen = yes
action finish
  me wins
rule curses_last
  finish needs not me.cursed
rule frost_lasts
  finish needs not me.frozen
"""


def test_two_rules_that_leave_one_phase_stuck_are_two_findings(check, write):
    found = check(write(STUCK))["certain"]
    assert sorted(each["rules"][1] for each in found) == ["curses_last", "frost_lasts"]
