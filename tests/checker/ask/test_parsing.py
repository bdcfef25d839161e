"""A typed question, printed and parsed, is the same question."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulelawyer
from rulelawyer.app.api.load import game_of
from rulelawyer.checker.ask import expressions as e
from rulelawyer.checker.ask import questions as q
from rulelawyer.checker.ask.parsing import parse
from rulelawyer.checker.positions.facts import Action, CardRef, Equals, Holds, WrittenMove

AWKWARD = """
card "Hide and Seek": spell
card "Grak, the Tall": unit
card "Ace in the Hole": relic
card "Ann's Dog": unit
card "2nd Wind": spell
card Top: relic
each player has
  count, total: 0..3
"""
CARDS = [
    "Crow",
    "Hide and Seek",
    "Grak, the Tall",
    "Ace in the Hole",
    "Ann's Dog",
    "2nd Wind",
    "Top",
]


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "awkward.rules"
    path.write_text(Path(__file__).with_name("keep.rules").read_text() + AWKWARD)
    return game_of(rulelawyer.load(path))


def some(items, most=2, least=0):
    return st.lists(items, min_size=least, max_size=most).map(tuple)


seats, names = st.sampled_from(["Ann", "Bob"]), st.sampled_from(CARDS)
anyone = st.sampled_from(["", "Ann", "Bob"])
states = st.sampled_from([(), (("tired", False),), (("hurt", 2), ("tired", True))])
refs = st.builds(CardRef, names, anyone, st.sampled_from(["", "army"]), states, st.integers(0, 2))
held = st.builds(CardRef, names, state=states, count=st.integers(1, 3))
facts = st.one_of(
    st.builds(Holds, seats, st.just("army"), some(held, least=1), only=st.booleans()),
    st.builds(Holds, st.just(""), st.just("supply"), some(held, least=1), st.booleans()),
    st.builds(Holds, seats, st.just("hand"), st.just(())),
    st.builds(Equals, seats, st.sampled_from(["coins", "count"]), st.integers(0, 3)),
    st.builds(Equals, refs, st.just("tired"), st.booleans()),
)
actions = st.builds(Action, st.just("cast"), some(st.none() | refs), anyone)
events = st.builds(Action, st.just("draw"), some(seats, 1))
raised = st.builds(Action, st.just("bury"), some(refs, 1), event=st.just(True))
moves = st.builds(WrittenMove, some(actions, 1, 1) | st.tuples(actions, raised))
hands = st.builds(e.Attribute, seats.map(e.Name), st.just("hand"))
expressions = st.recursive(
    st.one_of(
        st.integers(-9, 9).map(e.Number),
        st.builds(CardRef, names, anyone, st.sampled_from(["", "army"])),
        st.builds(e.Attribute, seats.map(e.Name), st.sampled_from(["coins", "count", "total"])),
        st.builds(e.Happens, events),
        st.builds(e.Chooses, seats),
    ),
    lambda inner: st.one_of(
        st.builds(e.Binary, st.sampled_from(sorted(e.BINDING.keys() - {".."})), inner, inner),
        st.builds(e.Not, inner),
        st.builds(e.Change, inner, st.booleans()),
        st.builds(e.Call, st.just("max"), some(inner, least=1)),
        st.builds(e.Conditional, inner, inner, inner),
        st.builds(e.Quantified, st.just("count"), st.just("c"), hands, st.none() | inner),
        st.builds(
            e.Quantified,
            st.sampled_from(["every", "total"]),
            st.just("c"),
            hands,
            st.none() | inner,
            inner,
        ),
    ),
    max_leaves=6,
)
asked = st.one_of(
    st.builds(q.Value, expressions),
    st.builds(q.Can, moves, st.booleans()),
    st.builds(q.Must, moves),
    st.builds(q.Possibly, expressions, st.booleans()),
    st.builds(q.Extreme, st.just("most"), expressions, st.just("move"), moves),
    st.builds(q.Needed, st.just("least"), seats, st.just("coins"), st.builds(q.Can, moves)),
)
after = moves | st.just(q.RestOf("turn")) | st.builds(q.Until, expressions)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.builds(q.Question, asked, some(facts), some(after), st.sampled_from(["plain", "setup"])))
def test_a_question_reads_back(game, question):
    assert parse(game, str(question)) == question


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (
            "given Ann has crow and hide and seek in hand; ask over",
            'given Ann has Crow, "Hide and Seek" in hand; ask over',
        ),
        (
            "given Ann has 2 coins\ngiven Bob is out.\nask Ann's count - 1?",
            "given Ann.coins = 2; Bob.out = yes; ask Ann.count - 1",
        ),
        ("can Bob cast Ace in the Hole, Ann's Dog", 'can Bob: cast("Ace in the Hole", Ann\'s Dog)'),
        ("some c in Ann.hand is unit", "some c in Ann.hand where c is unit"),
    ],
)
def test_other_spellings(game, typed, meant):
    assert str(parse(game, typed)) == meant
