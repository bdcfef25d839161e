"""Two runs are the same only if the same seats decide and each result has the same odds."""

import pytest

import rulelawyer
from rulelawyer.app.api.load import game_of
from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.checker.search.compare import Run, compare

STATE = """
the game has
  x, y: 0..40
"""
ANN_X, BOB_X = "Ann chooses a in 1..2; x = a", "Bob chooses a in 1..2; x = a"
ANN_Y, BOB_Y = "Ann chooses b in 1..2; y = b", "Bob chooses b in 1..2; y = b"
MANY_DICE = "repeat 6 times;   roll d in 1..6;   y += d"
EASY, HARD = "roll r in 1..6; if r >= 2: x = 1", "roll r in 1..6; if r >= 6: x = 1"
TOO_MUCH = "x = 40; x += 1"


@pytest.fixture
def compared(write):
    def run(*bodies):
        lines = (body.replace("; ", "\n  ") for body in bodies)
        actions = [f"action a{n}\n  {body}\n" for n, body in enumerate(lines)]
        game = game_of(rulelawyer.load(write(STATE + "".join(actions))))
        interpreter = Interpreter(game.program)
        entries = {entry.name: entry for entry in game.program.entries}
        start = interpreter.start()
        return compare(*(Run.of(game, interpreter, start, entries[a]) for a in ("a0", "a1")))

    return run


@pytest.mark.parametrize(
    ("one", "other", "how"),
    [
        ("x = 1", "x = 2", "result"),
        (EASY, HARD, "odds"),
        (ANN_X, BOB_X, "decider"),
        (ANN_X, "roll a in 1..2; x = a", "decider"),
        (f"{ANN_X}; {BOB_Y}", f"{BOB_X}; {ANN_Y}", "decider"),
        (
            "Ann chooses a in 1..2; Bob chooses b in 1..2; if a = b: x = 1",
            "Bob chooses b in 1..2; Ann chooses a in 1..2; if a = b: x = 1",
            "decider",
        ),
        ("x = 1", TOO_MUCH, "cut"),
        (f"x = 1; {MANY_DICE}", f"x = 2; {MANY_DICE}", "result"),
        (f"{EASY}; {MANY_DICE}", f"{HARD}; {MANY_DICE}", "odds"),
    ],
)
def test_a_difference_is_found_either_way_round(compared, one, other, how):
    assert compared(one, other).difference.how == how
    assert compared(other, one).difference.how == how


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("roll r in 1..6; if r >= 4: x = 1", "roll r in 1..2; if r = 1: x = 1"),
        ("Ann chooses a in 1..2; x = 1", "Bob chooses a in 1..3; x = 1"),
        (f"{ANN_X}; {BOB_Y}", f"{BOB_Y}; {ANN_X}"),
        (f"{ANN_X}; roll r in 1..3; y = r", f"roll r in 1..3; y = r; {ANN_X}"),
    ],
)
def test_what_changes_no_result_is_the_same(compared, one, other):
    assert compared(one, other).same


@pytest.mark.parametrize("body", [MANY_DICE, TOO_MUCH])
def test_what_cannot_be_listed_is_undecided(compared, body):
    assert compared(body, body).verdict == "undecided"


def test_odds_and_deciders_are_given(compared):
    found = compared(EASY, HARD).difference
    assert [str(each) for each in found.odds] == ["5/6", "1/6"]
    assert found.one.position != found.other.position
    assert compared(ANN_X, BOB_X).difference.deciders == (0, 1)
