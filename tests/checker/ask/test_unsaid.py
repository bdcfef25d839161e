"""What a question leaves unsaid never decides its answer in silence."""

from pathlib import Path

import pytest

import rulelawyer


@pytest.fixture(scope="module")
def ask():
    rules = rulelawyer.load(Path(__file__).with_name("keep.rules"))
    return lambda question: rulelawyer.ask(rules, question)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        # A card goes only where some rule can put it, and a stated place stands.
        ("can charge(Zap)", "no"),
        ("can buy(Squire)", "no"),
        ("can toss(Crown)", "no"),
        ("given Ann has Crown in hand; ask can toss(Crown)", "yes"),
        ("given Ann has Giant in hand; ask can charge(Giant)", "no"),
        ("can cast(Zap, Crow)", "yes"),
        ("given Ann has Squire on top of deck; after study; ask can recruit(Crow)", "yes"),
        # Only a price is filled in.
        ("can recruit(Giant)", "yes"),
        ("can promote", "no"),
        ("can bribe", "no"),
        # An argument that is not named ranges over the cards, unless the question gives them.
        ("can recruit", "yes"),
        ("given Ann has Zap in hand; ask can recruit", "no"),
        ("given Ann has Giant (tired) in army; ask can charge", "no"),
        ("after charge(Crow); ask can charge", "yes"),
        ("after charge(Crow); ask can charge(Crow)", "no"),
        ("after charge; ask Bob.life", "depends"),
        ("after charge; ask drop in Bob.life > 0", "yes"),
        ("after event draw; ask count c in hand", 1),
        # A move may name several actions or events.
        ("can charge(Zap) or toss(Zap)", "yes"),
        ("can charge(Zap) or recruit(Zap)", "no"),
        ("can recruit(Zap) or event bury(Zap)", "yes"),
        ("can event bury(Bob's Crow)", "yes"),
        ("must charge", "no"),
        ("given Ann has 4 Zap in hand; ask must toss", "yes"),
        # Stated facts take effect, but a bonus is not given again.
        ("given Bob has 0 life; ask Bob is out", "yes"),
        ("given Bob has Crow (hurt 1) in army; ask Crow in Bob.grave", "yes"),
        ("given Ann has Crown in vault; ask Ann.won", "yes"),
        ("given Ann has 8 coins; ask Ann.score", 0),
        # A silence or a referee leaves open whatever follows from it, and no more.
        ("given Ann has nothing in deck; after study; ask Ann.score", "unspecified"),
        ("given Ann has nothing in deck; after study; ask Ann.coins", 0),
        ("given Ann has Crow, Giant in army; after storm; ask Ann chooses", "unspecified"),
        ("after pray; referee picks favoured = yes; ask change in Ann.life", "discretion"),
        ("after pray; referee picks favoured = no; ask change in Ann.life", 0),
    ],
)
def test_answers(ask, question, answer):
    assert ask(question).answer == answer


@pytest.mark.parametrize(
    ("question", "unless"),
    [
        ("can promote", ("Ann's rank is from 1 to 2",)),
        ("can bribe", ("Ann's coins are 2 or more", "Ann's gems are 1 or more")),
        ("can recruit(Crow)", ("Ann has 3 cards in army",)),
        ("can charge(Squire)", ("Ann's Squire is tired", "Bob has Giant in army")),
        ("can Bob: charge(Crow)", ("it is Bob's turn",)),
        ("can toss(Zap)", ()),
        ("after enlist; ask can promote", ()),
        ("after charge(Crow); ask can charge(Crow)", ()),
        ("given Bob has 0 life; ask Bob is out", ()),
    ],
)
def test_every_exception_is_named_and_the_list_is_proved_complete(ask, question, unless):
    answer = ask(question)
    assert (answer.proof.proved, answer.proof.unless) == (True, unless)
    assert answer.unless[: len(unless)] == unless


def test_exceptions_are_found_after_moves_too(ask):
    answer = ask("after the turn; ask can recruit(Giant)")
    assert (answer.answer, answer.unless) == ("no", ("Bob's coins are 2 or more",))


@pytest.mark.parametrize(
    "defeat",
    [
        "rule defeat\n  whenever p.life = 0 for each p in players\n    p loses",
        "rule defeat\n  after hurt(p) when p.life = 0: p loses",
        "  if p.life = 0: p loses",
    ],
)
def test_no_life_is_out_however_the_rule_is_written(write, defeat):
    rules = 'game "Life"\neach player has\n  life: 0..3 = 3\naction hit\n  hurt(opponent)\n'
    game = rulelawyer.load(write(f"{rules}event hurt(p: player)\n  p.life -= 1\n{defeat}\n"))
    lives = {n: rulelawyer.ask(game, f"given Bob has {n} life; ask Bob is out") for n in (0, 1)}
    assert (lives[0].answer, lives[1].answer) == ("yes", "no")


def test_a_fact_that_the_others_overturn_is_an_error(ask):
    with pytest.raises(rulelawyer.RulesError, match="mean that Bob is out"):
        ask("given Bob has 0 life; Bob is not out; ask over")


def test_a_ruling_is_about_the_cards_that_are_there(write):
    keep = Path(__file__).with_name("keep.rules").read_text()
    path = write(f'{keep}ruling "empty-army"\n  ask can charge\n  expect no\n')
    assert rulelawyer.run_rulings(rulelawyer.load(path)).passed
