"""Explanations come from a game's names alone, and `reads` lines only improve them."""

import re

import pytest

import rulelawyer

CODE = re.compile(r"[`_<>=*{}\[\]]|\w\(|\w\.\w")
GAME = """
setting players = 3 in 3..3
cards have
  cost: 0..9
card "Fire Bomb": cost 8, copies 3

each player has
  gold: 0..9 = 1
  hand: pile
  draw_pile: shuffled pile

term opening_hand(p: player): 0..1
  {reads}
rule first_two
  opening_hand(p) = 0 when p.seat < 3

setup deal
  for each p in players
    fill p.draw_pile with card in box
    repeat opening_hand(p) times: draw_card(p)

event draw_card(p: player)
  take c from p.draw_pile
  move c to p.hand

action buy(c in me.hand)
  needs me.gold >= c.cost
  me wins

action dig
  draw_card(me)
"""


def headlines(write, reads):
    rules = rulelawyer.load(write(GAME.replace("{reads}", reads)))
    return [each.summary for each in rulelawyer.check(rules).findings]


@pytest.mark.parametrize(
    ("reads", "matter"),
    [
        ('"How a game opens."', "what the third player's opening hand is"),
        ('reads "{p} starts with {value} cards"', "how many cards the third player starts with"),
    ],
)
def test_a_headline_is_a_plain_sentence(write, reads, matter):
    found = headlines(write, reads)
    assert f"Nothing says {matter}." in found
    assert any("draw pile is empty" in each for each in found)
    assert [each for each in found if CODE.search(each)] == []


def test_a_refusal_gives_the_amounts(write):
    rules = rulelawyer.load(write(GAME.replace("{reads}", "otherwise 0")))
    given = "turn = Bob; Bob has Fire Bomb in hand; Bob.gold = 2"
    answer = rulelawyer.ask(rules, "can buy(Fire Bomb)", given=given)
    assert "Bob's gold is 2, and must be at least Fire Bomb's cost, which is 8" in answer.summary


def test_a_deal_says_whose_cards_are_whose(write):
    rules = rulelawyer.load(write(GAME.replace("{reads}", "")))
    (gap,) = (f for f in rulelawyer.check(rules).findings if "opening hand" in f.summary)
    assert "Cat's hand gets Fire Bomb" in " ".join(each.happens for each in gap.outcomes)


SMALL = """
enum Type: action, treasure
cards have
  types: set of Type
card Copper: treasure
the game has
  pot: 0..3
each player has
  hand: pile
  gold: 0..3
setup deal
  for each p in players: fill p.hand with card in box
action earn
  needs me.gold < 2
  me.gold += 1
action finish
  end turn
"""


@pytest.mark.parametrize(
    ("rules", "headline", "outcome"),
    [
        (
            "claim poor\n  always: every p in players satisfies p.gold < 2",
            "Against what the rules claim, it can happen that there is a player whose gold is at "
            "least 2.",
            "there is a player whose gold is at least 2",
        ),
        (
            'claim poor\n  "Earning leaves you poor."\n  after earn: me.gold < 2',
            "The claim “Earning leaves you poor” can be false when a player earns.",
            "Ann's gold is at least 2",
        ),
        (
            'term taxed: flag\n  reads "the pot grows each turn"\n  otherwise unstated\n'
            "rule tax\n  after finish when taxed: pot = 1",
            "Nothing says whether the pot grows each turn.",
            "If the pot does not grow each turn: the pot stays at 0",
        ),
        (
            'term dealer: player\n  reads "{value} deals next"\n  otherwise unstated\n'
            "rule tax\n  after finish: dealer.gold = 0",
            "Nothing says who deals next.",
            "Ann's gold stays at 1",
        ),
        (
            "action cash\n  choose c in me.hand where c is action: remove c",
            "Nothing says what happens when a player cashes and there is no card in their hand "
            "that is an action.",
            "If the step is left out",
        ),
        (
            "event fill_pot\n  pot = 2\nevent clear_pot\n  pot = 0\n"
            "action stir\n  in any order\n    fill_pot()\n    clear_pot()",
            "Nothing says which comes first when a player stirs, and the order changes the result.",
            "If the rule “clear pot” goes first: the pot goes from 0 to 2",
        ),
    ],
    ids=["claim", "claim's sentence", "denial", "who", "choice", "order"],
)
def test_each_kind_of_finding_in_words(write, rules, headline, outcome):
    found = rulelawyer.check(rulelawyer.load(write(f"{SMALL}{rules}\n"))).findings
    (finding,) = (each for each in found if each.outcomes)
    assert finding.summary == headline
    assert outcome in " ".join(f"{each.case}: {each.happens}" for each in finding.outcomes)


def test_a_type_is_what_a_card_is(write):
    rules = 'action cash(c in me.hand)\n  "Cash an Action."\n  needs c is action\n  remove c\n'
    answer = rulelawyer.ask(rulelawyer.load(write(SMALL + rules)), "can cash(Copper)")
    assert "Copper is not an Action" in answer.summary


@pytest.mark.slow
@pytest.mark.parametrize("game", [each.id for each in rulelawyer.games().games])
def test_no_headline_of_a_shipped_game_holds_code(game):
    rules, effort = rulelawyer.load(game), rulelawyer.Effort(jobs=None)
    met = rulelawyer.edges(rules, effort=effort)
    titles = [each.title for each in (*met.edges, *met.combos)]
    titles += [each.summary for each in rulelawyer.check(rules, effort=effort).findings]
    assert [each for each in titles if CODE.search(each)] == []
