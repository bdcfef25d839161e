"""An answer is no accident of the default settings, an unset variable or an empty hand."""

import pytest

import rulelawyer


def test_a_number_that_the_count_of_players_changes_depends_on_it(game):
    found = rulelawyer.ask(game("rampart"), "how many cards do I start with?")
    assert found.answer == "depends"
    assert "5 if there are 2 players; 4 if there are 3 or 4 players" in found.headline
    assert rulelawyer.ask(game("rampart"), "what is my opening hand with 3 players?").answer == 4


def test_another_setting_is_named_as_an_exception(game):
    found = rulelawyer.ask(game("rampart"), "how many soldiers can I have?")
    assert found.answer == 3
    assert found.headline.endswith("unless the setting for siege is yes.")


def test_what_setup_decides_is_tried_at_each_value(game):
    beats = "can I beat the Ace of Spades with the Six of Hearts"
    found = rulelawyer.ask(game("durak"), beats)
    assert (found.sides[0].answer, found.sides[0].when) == ("yes", "the trumps are hearts")
    assert rulelawyer.ask(game("durak"), f"{beats} if hearts are trumps").answer == "yes"
    assert rulelawyer.ask(game("durak"), f"{beats} if the trumps are clubs").answer == "no"


def test_an_empty_hand_does_not_decide(game):
    found = rulelawyer.ask(game("rampart"), "how many cards does he discard if I play Raid?")
    assert found.answer == 1
    assert "with hands as they are dealt" in found.headline
    # In the plain situation it is my only card, and the last card wins.
    wins = "do I win if I play the Eight of Clubs?"
    assert rulelawyer.ask(game("crazy-eights"), wins).answer == "unknown"


def test_a_term_is_not_asked_of_a_card_that_its_owner_lacks(game):
    with pytest.raises(rulelawyer.RulesError, match="Bob has no Ace of Clubs"):
        rulelawyer.ask(game("durak"), "trump(Bob's Ace of Clubs)")


def test_the_start_is_counted_without_the_rest_of_setup(game):
    assert rulelawyer.ask(game("durak"), "given setup; ask count c in Ann.hand").answer == 6


@pytest.mark.parametrize(
    ("question", "line"),
    [
        ("given Ann has 1 coins; ask can launch(Sloop)", "No: if Ann's coins are 1, Ann cannot "),
        ("Galleon.cost", "5: Galleon's cost is 5."),
    ],
)
def test_a_formal_question_is_restated_too(game, question, line):
    assert rulelawyer.ask(game("harbour"), question).headline.startswith(line)
