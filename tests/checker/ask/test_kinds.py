"""Each kind of formal question, and each way in which an answer can be open."""

from fractions import Fraction
from math import comb

import pytest

import rulelawyer


def decisive(answer):
    return [each.rule for each in answer.because if each.decisive]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Ann.health + 1", 6),
        ("Stone Wall.cost", 2),
        ("turn", "Ann"),
        ("given Ann has 2 Imp, Ogre in hand; ask Ann.hand", ["2 Imp", "Ogre"]),
        ("given setup; ask count c in Bob.hand", 2),
        ("after Ogre attacks; ask Bob.health", 2),
        ("after Ogre attacks; after Imp attacks; ask drop in Bob.health", 4),
        ("after Ogre attacks; after counting starts; after Imp attacks; ask times hurt", 1),
        ("after Ogre attacks; ask total amount of hurt(Bob) + times hurt(Ann)", 3),
        ("after the turn; after the phase; ask Bob.mana", 3),
        ("after until (count c in Ann.hand) = 2; ask times turn_begins", 4),
        ("after event hurt(Bob, 5); ask Ann is won", "yes"),
        ("after gamble; chance picks 6; ask Bob.health", 4),
        ("given Bob has Imp, Ogre in field; after blast(Bolt); ask Ann chooses", "yes"),
        ("given Bob has Imp in field; after blast(Bolt); ask Ann chooses", "no"),
        ("after summon(Imp); ask can attack(Imp)", "no"),
        ("after summon(Hawk); ask can Hawk attacks", "yes"),
        ("given Ann has 2 mana; ask can summon(Ogre)", "no"),
        ("given Ann has Imp in hand; ask can summon(Ogre)", "no"),
        ("given Bob has Imp in field; ask can attack(Imp)", "no"),
        ("given Ann has Imp in field; ask can Bob: attack", "no"),
        ("given phase = upkeep; ask can gamble", "no"),
        ("given exactly; Ann has Imp in hand; ask can summon(Imp)", "no"),
        ("given Ann has 2 mana; Ann has Imp, Hawk, Ogre in hand; ask count moves summon", 2),
        ("given Ann has Imp in field; ask moves", ["Ann: finish", "Ann's Imp attacks"]),
        ("given Ann has Imp in field; ask moves Bob", []),
        ("after gamble; ask possibly Bob.health < 5", "yes"),
        ("given Ann has 3 mana, Ogre in hand; ask possibly Bob.health < 2 this turn", "no"),
        ("given Ann has 3 mana, Hawk in hand, Ogre in field; ask possibly over this turn", "yes"),
        ("given Ann has 2 mana, Ogre in field; ask most drop in Bob.health this turn", 5),
        ("given Ann has Imp, Ogre in field; ask least Bob.health by attack", 2),
        ("given Ann has Imp, Ogre in field; ask most c.cost by attack", 3),
        ("given Ann has Imp (tired) in field; ask most c.cost by attack", 0),
        ("least Ann.mana such that can summon(Ogre)", 3),
        ("least Ann.mana such that can summon(Bolt)", "no"),
        ("most Bob.health such that possibly Bob.health = 0 this turn", 0),
        ("after gamble; ask chance happens hurt", Fraction(1, 3)),
        ("after gamble; after gamble; ask chance Bob.health = 3", Fraction(1, 9)),
        ("given setup; ask chance Hawk in Ann.hand", Fraction(1, 5)),
        ("given setup; ask chance some c in Ann.hand is wall", 1 - Fraction(comb(8, 2), 45)),
        ("given setup; ask chance (count c in Ann.deck where c is wall) = 2", Fraction(28, 45)),
        ("legal deck 3 Imp, Bolt", "yes"),
        ("legal deck 2 Imp, 2 Bolt", "no"),
    ],
)
def test_answers(ask, question, expected):
    answer = ask(question)
    assert answer.answer == expected
    assert answer.understood == question


def test_cards_that_are_compared_are_not_taken_as_alike(ask):
    pair = "some a in Ann.hand where (count b in Ann.hand where b = a) = 2"
    assert ask(f"given setup; ask chance {pair}").answer == Fraction(3 + 1 + 1, 45)


def test_a_drawn_card_is_told_apart_once_a_later_move_reads_it(ask):
    question = "after event draw(Ann); ask chance some c in Ann.hand where c.cost >= 2"
    assert ask(question).answer == Fraction(5, 10)
    assert ask("given Ann has 2 mana; after event draw(Ann); ask can summon").answer == "depends"


def test_a_refusal_names_every_rule_in_the_way_and_what_would_allow_it(ask):
    given = "Ann has Imp (fresh) in field; Bob has Stone Wall in field"
    answer = ask("why not attack(Imp)", given=given)
    assert answer.answer == "no"
    assert decisive(answer)[:2] == ["walls", "waits"]
    assert answer.summary == "Bob is walled; Ann's Imp is not ready."
    assert answer.unless == ("Ann's Imp is not fresh and Stone Wall is gone from Bob's field",)
    assert {"duel:13", "duel:16", "duel:40"} <= set(answer.cites)


def test_a_yes_says_what_it_assumed_and_what_would_change_it(ask):
    answer = ask("can summon(Ogre)")
    assert {"Ogre is in Ann's hand", "Ann.mana is enough (3)"} <= set(answer.assumed)
    assert "Bob has Stone Wall in field" in ask("can attack(Ogre)").unless


def test_an_override_is_shown_with_what_it_overrides(ask):
    notes = {each.rule: each.note for each in ask("after summon(Hawk); ask can attack").because}
    assert notes["swift_creatures"] == "overrides waits"
    assert notes["waits"] == "overridden by swift_creatures"


def test_an_implied_rule_is_said_to_be(ask):
    first = ask("after Ogre attacks; ask Bob.health").because[0]
    assert (first.rule, first.implied) == ("hurt", True)


def test_readings_that_differ_show_each_side_and_how_to_settle_it(ask, duel_file):
    question = "given Bob has Stone Wall (wounds 1) in field; ask can attack(Imp)"
    sides = [(side.answer, side.settle) for side in ask(question).sides]
    assert sides == [
        ("no", "--assume wounded_walls=stands"),
        ("yes", "--assume wounded_walls=falls"),
    ]
    settled = rulelawyer.load(duel_file, assume={"wounded_walls": "falls"})
    assert rulelawyer.ask(settled, question).answer == "yes"
    assert ask(f"assume wounded_walls = stands; {question}").answer == "no"


def test_readings_that_agree_leave_the_answer_definite(ask):
    given = "Ann has Imp (tired) in field; Bob has Stone Wall (wounds 1) in field"
    assert ask("can attack(Imp)", given=given).answer == "no"


def test_each_side_of_a_conflict_names_the_rule_that_backs_it(ask):
    answer = ask("given Ann has Ghost (fresh) in field; ask can attack(Ghost)")
    assert answer.answer == "depends"
    backers = {side.answer: side.when.rpartition("(by ")[2] for side in answer.sides}
    assert backers == {"no": "waits)", "yes": "ghosts_hurry)"}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("mulligans", "unspecified"),
        ("mulligans < 9", "yes"),
        ("table_talk", "discretion"),
        ("tiebreak", "unknown"),
        ("after gamble; ask Bob.health", "depends"),
        (
            "given Bob has Stone Wall (wounds 1) in field; after Imp attacks; ask Bob.health",
            "depends",
        ),
        (
            "given Bob has Imp, Ogre in field; after blast(Bolt); ask chance Imp.wounds > 0",
            "depends",
        ),
        ("given Bob has Imp (wounds 1) in field; after blast(Bolt); ask Imp.wounds", "unspecified"),
        ("given Ann has nothing in deck; after event draw(Ann); ask Ann.hand", "unspecified"),
        ("given Ann has nothing in deck; after event draw(Ann); ask over", "unspecified"),
        ("given Ann has nothing in deck; after event draw(Ann); ask Ann.health", 5),
        ("given Ann has 4 Imp in field; after summon(Ogre); ask Ann.health", "unknown"),
    ],
)
def test_open_answers(ask, question, expected):
    assert ask(question).answer == expected


def test_a_usual_ruling_is_the_answer_with_a_note(ask):
    answer = ask("lucky")
    assert answer.answer == 5
    assert any("referee" in note for note in answer.notes)


def test_what_happens_lists_the_changes(ask):
    assert ask("after Ogre attacks; ask what happens").answer == [
        "Ann's Ogre: tired",
        "Bob.health 5 -> 2",
    ]
    drawn = ask("after event draw(Bob); ask what happens").answer
    assert drawn == ["1 random card: Bob's deck -> Bob's hand"]


def test_the_most_comes_with_the_moves_that_reach_it(ask):
    answer = ask("given Ann has 2 mana, Hawk in hand; ask most times attack this turn")
    assert [each.move for each in answer.moves] == ["Ann: summon(Hawk)", "Ann's Hawk attacks"]


def test_the_most_over_every_position_is_proved(ask):
    answer = ask("most c.power for any summon where me.mana <= 2")
    assert (answer.answer, answer.evidence) == (1, "proved")
    assert ask("most (count spells in me.decklist) for any legal deck").answer == 1


def test_what_can_happen_comes_with_a_play_that_replays(ask, duel):
    answer = ask("ever Bob.health < 3")
    assert (answer.answer, answer.evidence) == ("yes", "reached")
    assert rulelawyer.replay(duel, answer.play).legal


def test_what_cannot_happen_is_proved_or_searched_to_the_end():
    board = rulelawyer.load("tic-tac-toe")
    answer = rulelawyer.ask(board, "ever Ann is won and Bob is won")
    assert answer.answer == "no"
    assert answer.evidence in ("proved", "exhausted")


def test_explain_gives_a_rule_with_what_overrides_it(ask):
    answer = ask("explain waits")
    assert answer.answer == ["A new creature waits.", "A swift creature does not."]
    assert answer.notes == ("swift_creatures overrides waits.",)
    assert decisive(ask("explain stone wall")) == ["walls"]


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("given Ann has 1 mana; after summon(Ogre); ask Ann.mana", "is not legal here"),
        ("given Ann has Imp in hand", "nothing is asked"),
        ("after Imp attacks; ask times hurts(Bob)", "did you mean `hurt`"),
        ("after event hurt(Bob, 1, 2); ask over", "has no place for `2`"),
        ("given Ann.mana = 1; Ann has 2 mana; ask over", "contradicts"),
        ("given Ann has nothing in hand; Ann has Imp in hand; ask over", "contradicts"),
        ("given Ann has Imp (tired) in field; Imp is not tired; ask over", "contradicts"),
        ("chance Ann.health", "is not true or false"),
        ("set players; ask over", "is incomplete"),
        ("given Ann has 1 mana; ask most c.cost for any summon", "takes no `given`"),
    ],
)
def test_bad_questions_say_what_is_wrong(ask, question, said):
    with pytest.raises(rulelawyer.RulesError, match=said):
        ask(question)


def test_a_card_that_is_named_twice_is_there_twice_if_the_box_allows(write):
    path = write("""
        game "Pairs"
        card Gem: copies 2
        card Crown: copies 1
        each player has
          hand: pile
        setup deal
          fill Ann.hand with c in box where no
        action sell(c in me.hand, d in me.hand where d != c)
          remove c
          remove d
    """)
    pairs = rulelawyer.load(path)
    assert rulelawyer.ask(pairs, "can sell(Gem, Gem)").answer == "yes"
    assert rulelawyer.ask(pairs, "can sell(Crown, Crown)").answer == "no"
