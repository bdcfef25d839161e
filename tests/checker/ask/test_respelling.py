"""Respelling a rule changes no answer."""

from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import rulelawyer

KEEP = Path(__file__).with_name("keep.rules").read_text()

# What is written, another way to write it, and any declarations that this needs.
RESPELLINGS = [
    ("me.coins = me.coins - c.cost", "me.coins -= c.cost", ""),
    (
        "me.coins -= c.cost\n  me.bought",
        "pay(c.cost)\n  me.bought",
        "event pay(n: 0..9)\n  me.coins -= n",
    ),
    ("needs c is unit, ", "needs ", "rule only_units\n  recruit(c) needs c.sort = unit"),
    (
        "me.coins >= c.cost, (count",
        "affords(c), (count",
        "term affords(c: card): flag\n  means not c.cost > me.coins",
    ),
    ("not me.bought, me.coins", "(not me.bought or 1 = 2) and me.coins", ""),
    ("me.coins >= 2 or me.gems >= 1", "not (me.coins < 2 and me.gems < 1)", ""),
    ("no d in opponent.army where d is taunt", "(count taunt in opponent.army) = 0", ""),
    ("c is relic or c is Giant", "not (c is not relic and c is not Giant)", ""),
    (
        "  if c is relic\n    move c to me.vault\n  else\n    move c to me.hand",
        "  if c.sort != relic\n    move c to me.hand\n  else\n    move c to me.vault",
        "",
    ),
    ("    p loses\n", "    fall(p)  # the other wins\n", "event fall(p: player)\n  p loses"),
    ("whenever p.life = 0", "whenever p.life is at most 0", ""),
    (
        "me.score += count c in me.hand",
        "let held = count c in me.hand\n  me.score = me.score + held",
        "",
    ),
    ("me.rank += 1", "me.rank = 1 + me.rank", ""),
    ("  c.tired = yes\n", "", "rule tiring\n  before charge(c): c.tired = yes"),
]
QUESTIONS = [
    "can recruit(Giant)",
    "can recruit(Zap)",
    "can recruit",
    "can buy(Giant)",
    "can buy(Squire)",
    "can bribe",
    "can promote",
    "can charge(Squire)",
    "can charge(Zap)",
    "can toss(Crown)",
    "after charge(Crow); ask can charge(Crow)",
    "after buy(Giant); ask can recruit(Giant)",
    "given Bob has 0 life; ask Bob is out",
    "given Ann has nothing in deck; after study; ask Ann.score",
    "least Ann.coins such that can buy(Giant)",
]


def answers(path, text):
    path.write_text(text)
    rules = rulelawyer.load(path)
    found = {question: rulelawyer.ask(rules, question) for question in QUESTIONS}
    return {q: (a.answer, a.proof and set(a.proof.unless)) for q, a in found.items()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("respelt")


@pytest.fixture(scope="module")
def expected(folder):
    return answers(folder / "keep.rules", KEEP)


@settings(max_examples=2, derandomize=True, deadline=None, database=None)
@given(st.sets(st.sampled_from(RESPELLINGS), min_size=1))
@example(set(RESPELLINGS))
def test_respelling_changes_no_answer(folder, expected, respellings):
    text = KEEP
    for old, new, declarations in sorted(respellings):
        assert old in text
        text = f"{text.replace(old, new)}{declarations}\n"
    assert answers(folder / "respelt.rules", text) == expected
