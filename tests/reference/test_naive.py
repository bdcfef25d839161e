"""The naive checker finds each kind of fault, so that agreeing with it means something."""

import textwrap

import pytest
from reference.naive import play_out

from rulelawyer.grammar.rulebook import load_text

TWO_VALUES = """
    the game has
      pot: 0..9
    term toll: 1..6
    rule one
      toll = 1
    rule other
      toll = 2
    action go
      {}
      end game
"""


def kinds(text):
    verdict = play_out([load_text(textwrap.dedent(text)).compile()], 1000)
    assert verdict.complete
    return {fault.kind for fault in verdict.sure}, {fault.kind for fault in verdict.possible}


@pytest.mark.parametrize(
    "steps",
    [
        ["pot = toll"],
        ["let n = toll", "roll r in 1..6", "if r > n: pot = 1"],
        ["let p = if toll = 1 then me else opponent", "p chooses n in 1..2", "pot = n"],
    ],
)
def test_sides_differ_in_their_ends_odds_or_decider(steps):
    assert kinds(TWO_VALUES.format("\n      ".join(steps)))[0] == {"conflict"}


def test_sides_that_end_alike_are_no_fault():
    assert kinds(TWO_VALUES.format("pot = min(1, toll)")) == (set(), set())


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("gap", "action go\n  pot -= 1"),
        ("stuck", "action go\n  needs pot = 0\n  pot = 1"),
        ("endless", "action go\n  pot = 1"),
        ("endless", "action go\n  repeat while pot = 0: nothing\n  end game"),
        ("false-claim", "action go\n  end game\nclaim rich\n  always: pot > 0"),
        ("order", "action go\n  in any order\n    pot = 1\n    pot = 2\n  end game"),
    ],
)
def test_each_kind_is_found(kind, text):
    assert kinds(f"the game has\n  pot: 0..9\n{text}\n")[0] == {kind}
