"""Whether two things meet: never said to be apart unless they are, and found when asked for."""

import re
from pathlib import Path

import pytest

import rulelawyer

GAMES = Path(__file__).with_name("games")
MUST_ATTACK = (GAMES / "must-attack.rules").read_text()

FARM = """
    enum Keyword: rich, woody
    cards have
      keywords: set of Keyword
    card Mine: rich
    card Grove: woody
    each player has
      gold, wood: number
      field: up to 2 cards
    setup deal
      for each p in players: fill p.field with c in box
    action dig
      me.gold += 1
    action chop
      me.wood += 1
    rule veins
      after dig when some c in me.field where c is rich: me.gold += 1
    rule groves
      after chop when {} and some c in me.field where c is woody: me.wood += 1
"""

TOLLS = """
    the game has
      gold: {}
      paid: 0..9
    term toll: 0..9
      otherwise 0
    rule cheap
      toll = 1 when gold > 100
    rule dear
      toll = 2 when {}
    action earn
      needs gold < {}
      gold += 1
    action cross
      paid = toll
"""

RANKS = "2 3 4 5 6 7 8 9 10 Jack Queen King Ace"
DECK = "\n".join(
    f'card "{rank} of {suit}": {suit}, rank {number}' + ', text "Steal 1 point"' * (rank == "Ace")
    for suit in ("clubs", "diamonds", "hearts", "spades")
    for number, rank in enumerate(RANKS.split(), 2)
)
THIEVES = f"""
use turns
enum Suit: clubs, diamonds, hearts, spades
cards have
  suit: Suit
  rank: 0..14
  text: ability
{DECK}
the game has
  deck: shuffled pile
each player has
  hand: pile
  points: 0..40 = 5
  field: up to 5 cards
setup deal
  fill deck with c in box
  for each p in players
    repeat 5 times
      take c from deck
      move c to p.hand
action play(c in me.hand)
  reads "plays {{c}}"
  move c to me.field as placed
  resolve placed.text
event steal(p: player, amount: number)
  p.points = max(0, p.points - amount)
phrase theft "Steal {{n}} point"
  steal(me.opponent, n)
rule queen_guards
  instead of steal(p) when "Queen of hearts" in p.field: nothing
rule king_bars
  play(c) needs "King of clubs" not in me.opponent.field when c.rank = 7
"""


def edges(write, text, **asked):
    return rulelawyer.edges(rulelawyer.load(write(text)), **asked)


def test_must_attack_and_cannot_attack_meet(cli):
    game = GAMES / "must-attack.rules"
    result = cli("edges", game, "--json", "--jobs", 1).json
    findings = {each["id"] for each in cli("check", game, "--json", "--jobs", 1).json["findings"]}
    edge = result["edges"][0]
    assert (edge["between"], edge["relation"]) == (["goading", "pacifying"], "traps")
    assert edge["findings"] and set(edge["findings"]) <= findings
    assert [pair["status"] for pair in result["pairs"]] == ["meet"]


def test_they_meet_though_the_player_may_still_give_up(write):
    text = MUST_ATTACK + "action concede\n  me.opponent wins\n"
    result = edges(write, text, between=["must_attack", "cannot_attack"])
    assert "traps" in [edge.relation for edge in result.edges]
    assert [pair.status for pair in result.pairs] == ["meet"]


@pytest.mark.parametrize(
    ("when", "status"), [("me.wood < 9", "never"), ("me.gold > 3", "undecided")]
)
def test_keywords_are_apart_only_if_neither_leaves_what_the_other_reads(write, when, status):
    (pair,) = edges(write, FARM.format(when), between=["rich", "woody"]).pairs
    assert pair.status == status and pair.basis


@pytest.mark.parametrize(
    ("gold", "dear", "cap", "never"),
    [("0..200", "gold < 50", 200, True), ("number", "gold > 300", 1000, False)],
)
def test_no_proof_leans_on_a_bound_that_play_can_pass(write, gold, dear, cap, never):
    (pair,) = edges(write, TOLLS.format(gold, dear, cap), between=["cheap", "dear"]).pairs
    assert (pair.status == "never") == never


@pytest.mark.parametrize(
    ("between", "words"),
    [
        (["Ace of spades", "queen of hearts"], "Queen of hearts keeps Ace of spades from working"),
        (["King of clubs", "7 of hearts"], "King of clubs is all that forbids"),
        (["rank=7", "King of clubs"], "King of clubs"),
        (["Steal 1 point", "Queen of hearts"], "keeps \u201csteal 1 point\u201d from working"),
    ],
)
def test_two_of_fifty_two_cards_or_their_values(write, between, words):
    rules = rulelawyer.load(write(THIEVES))
    result = rulelawyer.edges(rules, between=between)
    assert [pair.status for pair in result.pairs] == ["meet"]
    edge = result.edges[0]
    assert words in f"{edge.title} {edge.position}"
    assert rulelawyer.replay(rules, edge.play).legal and len(edge.play.splitlines()) < 9


def test_a_meeting_of_cards_ranks_above_an_override(write):
    extra = """
        term bonus: 0..2
        rule usual
          bonus = 1
        rule late overrides usual
          bonus = 2 when me.points < 5
        action rest
          me.points = min(9, me.points + bonus)
    """
    result = edges(write, THIEVES + re.sub("(?m)^ {8}", "", extra))
    relations = [edge.relation for edge in result.edges]
    assert relations.index("blocks") < relations.index("overrides")
    assert not [edge.title for edge in result.edges if re.search(r"[`_=<>]", edge.title)]


def test_the_terminal_says_whether_it_proved_them_apart_or_gave_up(cli, write):
    for when, verdict in (("me.wood < 9", "Proved apart"), ("me.gold > 3", "Gave up")):
        asked = cli("edges", write(FARM.format(when)), "--between", "Mine", "Grove", "--jobs", 1)
        assert verdict in asked.out


def test_two_cards_clash_through_one_phrase(write):
    text = """
        cards have
          text: ability
        card Seer: text "The toll is 1"
        card Sage: text "The toll is 2"
        each player has
          paid: 0..9
          hand: pile
          field: up to 2 cards
        term toll: 0..9
          otherwise 0
        setup deal
          fill Ann.hand with c in box
        action summon(c in me.hand)
          move c to me.field
        action cross
          me.paid = toll
        phrase tolls "The toll is {n}"
          toll = n
    """
    (edge,) = edges(write, text).edges
    assert (set(edge.between), edge.relation) == ({"Seer", "Sage"}, "clashes") and edge.findings


BAZAAR = """
game "Bazaar"
enum Type: deed, gear
cards have
  types: set of Type
  text: ability
card Echo: deed, text "Play a card twice", copies 4
card Pledge: deed, text "Promise 1", copies 4
card Purse: gear, text "Earn 1", copies 4
the game has
  shop: pile
each player has
  hand, spent: pile
  promised, coins: 0..20
setup deal
  fill shop with c in box
  for each p in players: choose c in shop where c is Purse: move c to p.hand
action buy(c in shop)
  move c to me.hand
  end turn
action play(c in me.hand)
  move c to me.spent
  resolve c.text
  end turn
phrase twice "Play a card twice"
  choose c in me.hand if able
    move c to me.spent
    repeat 2 times: resolve c.text
phrase promise "Promise {n}"
  me.promised = min(20, me.promised + n)
phrase earn "Earn {n}"
  me.coins = min(20, me.coins + n)
rule pay_up
  before turn_ends(p) when p.promised > 0: p.coins = min(20, p.coins + 1)
"""


def test_text_that_sets_off_other_text_is_news_only_where_that_lasts(write):
    result = rulelawyer.edges(rulelawyer.load(write(BAZAAR)))
    of_echo = [edge for edge in result.edges if edge.between[0] == "Echo"]
    assert [edge.title for edge in of_echo] == ["Echo sets off the text of Pledge."]
    assert of_echo[0].play and of_echo[0].texts["Pledge"] == "Promise 1"
    assert result.keywords == ()
