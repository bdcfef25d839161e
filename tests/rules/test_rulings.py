"""Every shipped game answers its own rules questions, citing the lines that decide them."""

import pytest

import rulelawyer
from rulelawyer.app.api.load import game_of

HARD_OPTIMA = pytest.param("hercules-xena", marks=pytest.mark.slow)
RULEBOOKS = ["hero-realms", "tibus", "urealms", "hentai-battle", HARD_OPTIMA]
QUESTIONS = [1, 2, 4, 6, 7, 9, 11, 12, 14, 16, 17, 19, 21, 22, 24, 26, 27, 29]


def passing_rulings(cli, game):
    outcome = cli("test", game, "--json", "--jobs", 1)
    rulings = outcome.json["rulings"]
    assert [ruling for ruling in rulings if not ruling["passed"]] == []
    assert outcome.status == 0
    return {ruling["id"]: ruling for ruling in rulings}


@pytest.mark.parametrize("game", RULEBOOKS)
def test_a_rulebook_answers_its_questions(cli, game):
    rulings = passing_rulings(cli, game)
    for number in QUESTIONS:
        assert rulings[f"{game}-q{number:02}"]["cites"]


@pytest.mark.parametrize("game", ["dominion", "tic-tac-toe", "nim", "kuhn", "goofspiel", "leduc"])
def test_an_example_answers_its_questions(cli, game):
    assert passing_rulings(cli, game)


def test_every_kingdom_card_has_a_ruling_and_no_rule_of_its_own():
    game = game_of(rulelawyer.load("dominion"))
    kingdom = {card.name for card in game.cards if card.values["pile"] == "kingdom"}
    assert len(kingdom) == 26
    assert {name.lower().replace(" ", "-") for name in kingdom} <= {r.id for r in game.rulings}
    named = {word.replace("_", " ") for rule in game.rules.values() for word in rule.mentions}
    assert named.isdisjoint(kingdom)
