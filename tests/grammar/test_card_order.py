"""Cards in a pile or field have no order: a step forks where, and only where, one could matter."""

import pytest

from rulelawyer.grammar import rulebook

GAME = """\
cards have
  power: 0..9
  effect: ability
card Imp: power 1, effect "Gain 1 gold"
card Orc: power 2, effect "Gain 2 gold"
each player has
  gold, rank: 0..99
  deck: shuffled pile
  hand, discard: pile
  graves: stack of 3
  field: up to 3 cards with
    damage: 0..99
    tired: flag
phrase gain "Gain {n} gold"
  me.gold += n
event hit(c: card, n: number)
  c.damage += n
  if c.damage > c.power: move c to c.owner.discard
event draw
  take c from me.deck
  move c to me.hand
action act
"""


def game_with(*steps):
    return GAME + "".join(f"  {step}\n" for step in steps)


def forks(*steps):
    sites = rulebook.load_text(game_with(*steps)).compile().program.sites
    return any(site.unordered for site in sites)


@pytest.mark.parametrize(
    "body",
    [
        ["c.tired = no"],
        ["hit(c, 1)"],
        ["me.gold += c.power"],
        ["me.gold = max(0, me.gold - c.power)"],
        ["me.gold = 2 * me.gold"],
        ["resolve c.effect"],
        ["move c to me.discard", "draw"],
        ["if c.tired: end turn"],
    ],
)
def test_laps_that_commute_do_not_fork(body):
    assert not forks("for each c in me.field", *(f"  {line}" for line in body))


@pytest.mark.parametrize(
    "body",
    [
        ["me.gold = c.power"],
        ["me.gold -= c.power if able"],
        ["me.rank += 1", "c.damage = me.rank"],
        ["hit(c, count d in me.field)"],
        ["if me.gold > 0: c.tired = yes", "me.gold = 0"],
        ["move c to me.graves"],
        ["me.gold += c.power", "me.gold = 2 * me.gold"],
    ],
)
def test_laps_that_may_not_commute_fork(body):
    assert forks("for each c in me.field", *(f"  {line}" for line in body))


@pytest.mark.parametrize(
    ("step", "field", "ask", "expected"),
    [
        ("for each c in me.field: me.gold = c.power", "Imp, Orc", "Ann.gold", "depends"),
        ("for each c in me.field: me.gold = c.power", "2 Orc", "Ann.gold", "2"),
        ("me.gold = (the c in me.field).power", "Imp, Orc", "Ann.gold", "depends"),
        ("me.gold = (the c in me.field where c.power > 1).power", "Imp, Orc", "Ann.gold", "2"),
        ("move the c in me.field to me.hand", "Imp, Orc", "count c in Ann.hand", "1"),
        (
            "move every c in me.field to me.graves",
            "Imp, Orc",
            "(top of Ann.graves).power",
            "depends",
        ),
    ],
)
def test_an_answer_depends_on_the_order_only_where_it_differs(
    step, field, ask, expected, write, cli
):
    ruling = f'ruling "r"\n  given Ann has {field} in field\n  after act\n  ask {ask}\n'
    outcome = cli(
        "test", write(f"{game_with(step)}{ruling}  expect {expected}\n", "g.rules"), "--jobs", 1
    )
    assert outcome.status == 0, outcome.out + outcome.err
