import pytest

import rulelawyer

GAME = """
    setting players = 3 in 2..3
    use {stock}
    card Imp: copies 6
    card Ogre: copies 1
    rule numbers
      opening_hand(p) = 1
      cards_per_turn(p) = 1
      {more}
"""
DRAWING = "turns, {}, reshuffling, hand_limit", "hand_limit(p) = 2"
COMBAT = "drawing, combat", "starting_health(p) = 2\n      strength(c) = 2\n      endurance(c) = 3"


def answers(write, stock, more):
    rules = rulelawyer.load(write(GAME.format(stock=stock, more=more)))
    return lambda question: rulelawyer.ask(rules, question).answer


@pytest.mark.parametrize(("drawing", "left"), [("drawing", 5 + 6 + 6), ("shared_drawing", 3)])
def test_dealing(write, drawing, left):
    ask = answers(write, DRAWING[0].format(drawing), DRAWING[1])
    assert ask("given setup; ask count c in Ann.hand") == 2
    assert ask("given setup; ask count c in deck") == left


def test_reshuffling_and_the_hand_limit(write):
    ask = answers(write, DRAWING[0].format("drawing"), DRAWING[1])
    assert ask("given Ann has 4 Imp in hand; after finish; ask count c in Ann.discard") == 2
    empty = "given Bob has nothing in deck, Ogre in discard; after finish"
    assert ask(f"{empty}; ask some c in Bob.hand is Ogre") == "yes"


def test_combat(write):
    ask = answers(write, *COMBAT)
    table = "given Ann has Imp, Ogre in field; Bob has Imp in field; after attack(Ogre, Bob's Imp)"
    assert ask(f"{table}; ask can attack(Ogre)") == "no"
    assert ask(f"{table}; ask count c in Bob.discard") == 0
    assert ask(f"{table}; after attack(Imp, Bob's Imp); ask count c in Bob.discard") == 1


def test_the_last_player_standing(write):
    ask = answers(write, *COMBAT)
    table = "given Ann has Imp, Ogre in field; after attack_player(Imp, Bob)"
    assert ask(f"{table}; after finish; ask turn") == "Cat"
    assert ask(f"{table}; after attack_player(Ogre, Cat); ask Ann.won") == "yes"


def test_a_number_that_the_game_leaves_out_is_a_gap(write):
    rules = rulelawyer.load(write(GAME.format(stock="turns, drawing, hand_limit", more="")))
    assert rulelawyer.ask(rules, "hand_limit(Ann)").answer == "unspecified"


def test_playing_cards(write):
    rules = rulelawyer.load(write("use playing_cards, turns\n"))
    asked = [
        "count c in box",
        "count c in box where red(c) and court(c)",
        "Ace_of_Spades.rank.index",
    ]
    assert [rulelawyer.ask(rules, each).answer for each in asked] == [52, 6, 13]


def test_attachments(write):
    equip = "\n    action equip(c in me.hand, k in field)\n      attach(c, k)"
    ask = answers(write, f"{COMBAT[0]}, attachments", COMBAT[1] + equip)
    table = "given Ann has Imp in hand, Ogre in field; Bob has Imp (damage 2) in field"
    slain = f"{table}; after equip(Imp, Bob's Imp); after attack(Ogre, Bob's Imp)"
    assert (
        ask(f"{slain}; ask (count c in Ann.discard) = 1 and (count c in Bob.discard) = 1") == "yes"
    )


def test_counter_chains(write):
    more = "counters(c) exactly when c is Imp"
    more += "\n    action boast\n      wait for responses\n      me wins"
    ask = answers(write, "turns, drawing, counter_chains", more)
    countered = (
        "given Ann has Imp in hand; Bob has Imp in hand; after boast; after Bob: counter(Imp)"
    )
    assert ask(f"{countered}; after resolve; ask Ann.won") == "no"
    assert (
        ask(f"{countered}; after Ann: counter(Imp); after resolve; after resolve; ask Ann.won")
        == "yes"
    )
