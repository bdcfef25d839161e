"""What is not decided gets the passages that match, and questions that are understood."""

import json

import pytest

import rulelawyer
from rulelawyer.app.api.ask import completions, passages

RULES = """\
game "Ferry"
source "ferry.txt"
use turns
synonym "fare" for "toll"
each player has
  coins: 0..9 = 3
action cross [1]
  "Crossing the river costs a toll of one coin."
  needs me.coins >= 1
  me.coins -= 1
action rest [2]
  "Resting earns a coin."
  me.coins = min(9, me.coins + 1)
ruling "broke" [1]
  "A penniless traveller cannot cross the river."
  given Ann has 0 coins
  ask can cross
  expect no
"""
TEXT = """\
Pay the ferryman one coin whenever you go over.
Instead you may rest, and take a coin.
Q: May travellers bribe the ferryman?
A: Never.
Keep the pieces away from small children.
"""


@pytest.fixture
def ferry(tmp_path):
    (tmp_path / "ferry.txt").write_text(TEXT)
    (tmp_path / "ferry.rules").write_text(RULES)
    return tmp_path / "ferry.rules"


@pytest.mark.parametrize(
    ("words", "cites"),
    [
        ("how do fares work", ("ferry:1",)),
        ("is bribing the ferryman fine", ("ferry:3", "ferry:4")),
        ("is it safe for children", ("ferry:5",)),
    ],
)
def test_synonyms_stems_and_the_printed_text_are_searched(ferry, words, cites):
    assert passages(rulelawyer.load(ferry), words)[0].cites == cites


def test_a_ruling_that_matches_comes_first(ferry):
    assert passages(rulelawyer.load(ferry), "penniless, crossing rivers")[0].rule == "broke"


def test_english_that_is_not_decided_is_no_error(cli, ferry):
    outcome = cli("ask", ferry, "how does crossing work", "--json")
    document = json.loads(outcome.out)
    assert (outcome.status, document["answer"]) == (0, "unknown")
    assert "cross" in [each["rule"] for each in document["passages"]]
    assert document["suggestions"] == ["can I cross?"]
    assert cli("ask", ferry, "can cross(").status == 2


def test_an_answer_is_short_and_in_the_printed_words(cli, ferry):
    short = cli("ask", ferry, "can I cross with no coins?").out.splitlines()
    assert short == [
        "No: if you have 0 coins, you cannot cross.",
        "  \u201cPay the ferryman one coin whenever you go over.\u201d [ferry:1]",
    ]
    assert "Understood as: " in cli("ask", ferry, "can I cross with no coins?", "--full").out


@pytest.mark.parametrize(
    "text", ["can I launhc a Sloop?", "can I raid a Galleon at night?", "tell me about Cutter"]
)
def test_every_suggestion_is_answered(game, text):
    suggested = rulelawyer.ask(game("harbour"), text).suggestions
    assert 1 <= len(suggested) <= 3
    for each in suggested:
        assert rulelawyer.ask(game("harbour"), each).answer != "unknown"


def test_the_next_word_comes_from_the_grammar(game):
    rules = game("harbour")
    assert completions(rules, "can I lau") == ["launch"]
    assert completions(rules, "can I launch Sea ") == ["Wall"]
    assert "with" in completions(rules, "can I launch Sloop ")
    assert "Galleon" not in completions(rules, "how ")
    assert completions(rules, "wibble wobble ") == []
