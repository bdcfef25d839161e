"""Every word counts, doubt is shown, and a game's author can widen what is understood."""

import random
from fractions import Fraction
from pathlib import Path

import pytest

import rulelawyer

HARBOUR = Path(__file__).parent / "games" / "harbour.rules"


@pytest.fixture(scope="module")
def harbour():
    return rulelawyer.load(HARBOUR)


def refusal(rules, text):
    with pytest.raises(rulelawyer.RulesError) as caught:
        rulelawyer.ask(rules, text)
    return str(caught.value)


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("if my opponent has a fort", "no"),
        ("if my opponent has no fort", "yes"),
        ("if my opponent does not have a fort", "yes"),
        ("if I have a fort", "yes"),
        ("if my opponent has a fort in hand", "yes"),
        ("while they have Sea Wall in port", "no"),
    ],
)
def test_the_condition_decides(harbour, condition, expected):
    assert rulelawyer.ask(harbour, f"can I raid a Galleon {condition}?").answer == expected
    assert rulelawyer.ask(harbour, f"{condition}, can I raid a Galleon?").answer == expected


@pytest.mark.parametrize(
    "text",
    [
        "can I raid a Galleon unless my opponent has a fort?",
        "can I not launch a Sloop?",
        "can I launch a Sloop on Tuesday?",
        "can I launch a Sloop with -2 coins?",
        "can I only launch a Sloop?",
        "can I launch a Sloop or a Galleon with 2 coins?",
        "can I launch a Sloop with 2 coins and 1 coin?",
        "is Sloop a swift Cutter with 3?",
        "can " * 200,
    ],
)
def test_a_word_that_is_not_accounted_for_is_refused(harbour, text):
    assert "error[" in refusal(harbour, text)


def test_a_slip_is_mended_and_reported(harbour):
    answer = rulelawyer.ask(harbour, "CAN I LAUNHC THE GALLEON WITH FIVE COINS")
    assert answer.answer == "yes"
    assert "`launhc` is read as `launch`" in answer.assumed
    assert "Ann.coins = 5" in answer.understood


def test_a_negating_prefix_is_no_slip(harbour):
    assert "no word `unsheltered`" in refusal(harbour, "is Sloop unsheltered?")


def test_a_generic_answer_names_its_exception(harbour):
    answer = rulelawyer.ask(harbour, "can a ship raid the turn it is launched?")
    assert answer.answer == "no"
    assert any("Cutter" in each for each in answer.unless)


def test_cards_that_disagree_are_shown_and_none_is_picked(harbour):
    message = refusal(harbour, "how much does a ship cost?")
    assert "2: Sloop" in message
    assert "5: Galleon" in message


def test_what_is_not_understood_gets_near_questions_and_rules(harbour):
    message = refusal(harbour, "is it rude to raid a Galleon behind a fort?")
    assert "forts_shelter" in message
    suggested = message.partition("nearest questions are\n")[2].splitlines()[0].strip()
    assert "Galleon" in suggested
    assert rulelawyer.ask(harbour, suggested).understood


def test_reads_and_synonyms_widen_it(harbour, write):
    questions = {
        "can a boat raid the turn it is launched?": "no",
        "can I send Galleon to sea with 5 doubloons?": "yes",
        "can Galleon be sent to sea with 4 doubloons?": "no",
    }
    for text in questions:
        refusal(harbour, text)
    text = HARBOUR.read_text(encoding="utf-8").replace(
        "action launch(c in me.hand)\n",
        'action launch(c in me.hand)\n  reads "{me} sends {c} to sea"\n',
    )
    text += 'synonym "boat" for "ship"\nsynonym "doubloons" for "coins"\n'
    wider = rulelawyer.load(write(text))
    assert {each: rulelawyer.ask(wider, each).answer for each in questions} == questions


def test_a_given_position_is_used(harbour):
    given = "Ann has Sloop in port; Bob has Galleon, Sea Wall in port"
    assert rulelawyer.ask(harbour, "can Sloop raid Galleon?", given=given).answer == "no"
    assert rulelawyer.ask(harbour, "can Sloop raid the fort?", given=given).answer == "yes"


def test_spliced_questions_are_answered_or_refused(harbour):
    lines = Path(__file__).with_name("questions").joinpath("harbour.jsonl").read_text().splitlines()
    questions = [line.split('"')[7].rstrip("?").split() for line in lines]
    rng, answered = random.Random(7), 0
    for _ in range(150):
        one, other = rng.choice(questions), rng.choice(questions)
        text = " ".join(one[: rng.randint(2, len(one))] + other[rng.randrange(len(other)) :])
        try:
            answered += bool(rulelawyer.ask(harbour, text + "?").understood)
        except rulelawyer.RulesError as failure:
            assert failure.problems[0].fix
    assert 0 < answered < 150


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I have 5 coins and launch Sloop, how many are left?", 3),
        ("i have 4 coins can i launch galleon", "no"),
        ("can I raid a Galleon if I have a fort and they don't?", "yes"),
        ("can I raid a Galleon if they have a fort and I don't?", "no"),
        ("can I raid a Galleon if only my opponent has a fort?", "no"),
        ("I have 2 ships in port, how many more can I launch?", 1),
        ("is Sloop cheaper than Cutter?", "yes"),
        ("what does the most expensive ship cost?", 6),
        ("what is the chance that the top card of my deck is a ship?", Fraction(1, 2)),
        ("what is the chance of rolling either a 1 or a 6?", Fraction(1, 3)),
        ("does gambling cost coins?", "yes"),
    ],
)
def test_a_game_with_no_wordings_gets_the_general_grammar(harbour, text, expected):
    assert rulelawyer.ask(harbour, text).answer == expected


def test_how_many_is_never_answered_yes(harbour):
    assert "error[" in refusal(harbour, "how many coins can I launch a Sloop?")


def test_a_rephrasing_is_tried_last_and_reported(harbour):
    answer = rulelawyer.ask(harbour, "do the rules let me launch a Galleon with 4 coins?")
    assert answer.answer == "no"
    assert 'it is read as "can I launch a galleon with 4 coins"' in answer.assumed
    plain = rulelawyer.ask(harbour, "can I launch a Galleon with 4 coins?")
    assert not any("read as" in each for each in plain.assumed)


@pytest.mark.parametrize(
    ("game", "text", "expected"),
    [
        ("caravan", "I have 5 cards and sell one. How many cards do I have?", 4),
        ("caravan", "My opponent rolls a 1. Am I robbed?", "no"),
        ("caravan", "I have 12 coins and sell Ruby, how many do I end up with?", 15),
        ("cinderfall", "I have 2 mana. How much mana will I have next turn?", 5),
        ("cinderfall", "Each player has a Gatekeeper. Can my Hound attack my opponent?", "no"),
        ("cinderfall", "Can an Ogre kill a Knight?", "yes"),
        ("mothlight", "I've played two spells this turn and have 3 oil, can I play Flare?", "yes"),
        ("mothlight", "how much damage does Flare deal?", 4),
        ("glassworks", "Can I buy a Vase with three Pennies?", "no"),
        ("saltcrypt", "what is the chance of hitting the Skeleton?", Fraction(2, 3)),
    ],
)
def test_the_situation_is_the_one_that_was_told(game, text, expected):
    rules = rulelawyer.load(HARBOUR.with_name(f"{game}.rules"))
    assert rulelawyer.ask(rules, text).answer == expected


@pytest.mark.parametrize(
    ("game", "text"),
    [
        ("cinderfall", "Can my Hound attack an Ogre without dying?"),
        ("cinderfall", "Can I summon a Dragon on my first turn?"),
        ("forage", "Can I scare away a Morel?"),
    ],
)
def test_an_answer_that_the_scene_gives_by_accident_is_withheld(game, text):
    assert "error[" in refusal(rulelawyer.load(HARBOUR.with_name(f"{game}.rules")), text)


@pytest.mark.parametrize(("coins", "expected"), [(4, "yes"), (5, "no")])
def test_asking_what_is_forbidden_turns_the_answer_round(harbour, coins, expected):
    text = f"is it illegal to launch a Galleon with {coins} coins?"
    assert rulelawyer.ask(harbour, text).answer == expected
