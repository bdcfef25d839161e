"""Every word counts, two meanings get both answers or neither, and the first line is true."""

import re
from pathlib import Path

import pytest

import rulelawyer

HARBOUR = Path(__file__).parent / "games" / "harbour.rules"


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("if my opponent has a fort", "no"),
        ("if my opponent has no fort", "yes"),
        ("if my opponent does not have a fort", "yes"),
        ("if my opponent has a fort in hand", "yes"),
        ("while they have Sea Wall in port", "no"),
    ],
)
def test_the_condition_decides_wherever_it_stands(game, condition, expected):
    for text in (f"can I raid a Galleon {condition}?", f"{condition}, can I raid a Galleon?"):
        assert rulelawyer.ask(game("harbour"), text).answer == expected


@pytest.mark.parametrize(
    "text",
    [
        "can I raid a Galleon unless my opponent has a fort?",
        "can I not launch a Sloop?",
        "can I launch a Sloop on Tuesday?",
        "can I launch a Sloop with -2 coins?",
        "can I launch a Sloop with 999999 coins?",
        "can I only launch a Sloop?",
        "can I launch a ship from each hand?",
        "can Sloop raid right away?",
        "can only ships be launched?",
        "can I launch a Sloop or a Galleon with 2 coins?",
        "can I launch a Sloop with 2 coins and 1 coin?",
        "can I launch a Galleon with 9 fame?",
        "can I launch a Galleon with Spices?",
        "can I launhc a Sloop?",
        "how many undamaged ships are in my port?",
        "what do no ships and Sloop cost together?",
        "can " * 200,
        "\U0001f0cf?",
    ],
)
def test_a_sentence_with_a_word_to_spare_is_not_decided(game, text):
    assert rulelawyer.ask(game("harbour"), text).answer == "unknown"


def test_letter_case_articles_and_number_words_make_no_difference(game):
    texts = "CAN I LAUNCH THE GALLEON WITH FIVE COINS", "can i launch galleon with 5 coins?"
    first, second = (rulelawyer.ask(game("harbour"), text) for text in texts)
    assert first.answer in ("yes", "no")
    assert (first.understood, first.headline) == (second.understood, second.headline)


def test_a_card_whose_place_is_unsaid_goes_where_a_rule_can_put_it(game):
    found = rulelawyer.ask(game("farm"), "can I raid a cow if my opponent has a dog?")
    assert found.answer == "no"
    assert "a dog in the kennel" in found.headline


def test_the_first_line_restates_the_question_and_names_the_exception(game):
    found = rulelawyer.ask(game("harbour"), "can a ship raid the turn it is launched?")
    assert found.answer == "no"
    assert "if you launch a ship, it cannot raid in the same turn" in found.headline
    assert "unless it has swift" in found.headline
    assert "it has swift" in found.unless


def test_two_meanings_get_both_answers(game):
    found = rulelawyer.ask(game("hero-realms"), "how many cards do I start with?")
    assert found.answer == "depends"
    assert [(side.answer, "go first" in side.when) for side in found.sides] == [
        (3, True),
        (5, False),
    ]


def test_a_description_ranges_over_every_card_that_fits(game):
    found = rulelawyer.ask(game("harbour"), "can I launch a ship with 2 coins?")
    assert found.answer == "depends"
    assert {side.answer for side in found.sides} == {"yes", "no"}
    assert all("cost" in side.when for side in found.sides)


def test_no_card_is_added_against_what_is_told(game):
    assert rulelawyer.ask(game("harbour"), "can I raid?").answer == "yes"
    assert rulelawyer.ask(game("harbour"), "can I raid if I have no ships?").answer != "yes"


def test_a_position_beside_the_question_holds(game):
    def answer(given):
        return rulelawyer.ask(game("harbour"), "can I launch Sloop?", given=given).answer

    assert answer("Ann has 9 coins") == "yes"
    assert answer("Ann has 1 coins") == "no"
    assert answer("exactly; Ann has 9 coins") == "no"
    assert answer("exactly; Ann has 9 coins, Sloop in hand") == "yes"


RESPELLINGS = [
    (r"(\S+) -= (.+)", r"\1 = \1 - (\2)"),
    (r"(\S+) \+= (.+)", r"\1 = (\2) + \1"),
    (r"me\.coins >= c\.cost", "not (c.cost > me.coins)"),
    (r"(?m)^  needs (.+), (.+)$", r"  needs \1\n  needs \2"),
    (r"\bc\b", "x"),
]


def test_respelling_the_rules_changes_no_answer(game, tmp_path):
    source = HARBOUR.read_text()
    for pattern, replacement in RESPELLINGS:
        source, count = re.subn(pattern, replacement, source)
        assert count, pattern
    (tmp_path / "harbour.rules").write_text(source)
    respelt = rulelawyer.load(tmp_path / "harbour.rules")
    lines = (HARBOUR.parent.parent / "questions" / "harbour.jsonl").read_text().splitlines()
    for text in (re.search(r'"question": "(.*?)"', line)[1] for line in lines):
        assert rulelawyer.ask(respelt, text).answer == rulelawyer.ask(game("harbour"), text).answer
