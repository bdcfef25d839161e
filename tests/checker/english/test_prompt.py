"""`ask GAME` with no question."""

import re
from pathlib import Path

from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

import rulelawyer
from rulelawyer.app.commands._keyboard import completer

HARBOUR = Path(__file__).parent / "games" / "harbour.rules"


def verdicts(cli, *lines):
    outcome = cli("ask", HARBOUR, stdin="\n".join(lines))
    assert outcome.status == 0
    firsts = (re.split("[.:,]", line)[0] for line in outcome.out.splitlines())
    return [each for each in firsts if each in ("Yes", "No") or each.isdigit()], outcome


def test_remembers_and_forgets_what_it_is_told(cli):
    raid = "can I raid a Galleon?"
    found, _ = verdicts(cli, raid, "my opponent has a fort", raid, "undo", raid)
    assert found == ["Yes", "No", "Yes"]


def test_a_formal_question_sees_what_was_said_in_english(cli):
    found, _ = verdicts(cli, "I have 9 coins", "I launch Sloop", "Ann.coins", "forget", "Ann.coins")
    assert found == ["7", "4"]


def test_an_english_question_sees_what_was_given_formally(cli):
    found, _ = verdicts(cli, "given Ann has 1 coins", "can I launch Sloop?")
    assert found == ["No"]


def test_goes_on_after_a_bad_line_and_stops_at_quit(cli):
    lines = "given Ann has a Kraken", "wibble?", "Bob.coins", "quit", "Ann.fame"
    found, outcome = verdicts(cli, *lines)
    assert found == ["4"]
    assert outcome.err.count("error[") == 1


def test_completes_a_name_of_two_words():
    typed = Document("can launch(sea w")
    found = completer(rulelawyer.load(HARBOUR)).get_completions(typed, CompleteEvent())
    assert [(each.text, each.start_position) for each in found] == [("Sea Wall", -5)]
