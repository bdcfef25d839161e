"""Two analyses only save work, so neither may change what random steps come to."""

import random

import pytest

from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.grammar import rulebook
from rulelawyer.grammar import tree as t

GAME = """\
cards have
  power: 0..9
  effect: ability
{cards}
the game has
  n, m: -99..99 = 1
  lit: flag
  hand, discard, exile: pile
  field: up to 8 cards with
    damage: -99..99
setup deal
  fill field with c in box
  fill hand with c in box
  fill hand with c in box
term weight(c: card): -999..999
  means c.damage + n
term held(c: card): flag
  means c in hand
event hit(c: card, amount: number)
  c.damage += amount
event bin(c: card)
  move c to discard if able
event recall(c: card)
  if c in discard: move c to hand
phrase flee "Flee"
  move this to exile if able
phrase grow "Grow {{k}}"
  m += k
rule extra
  {rule}
action act{parameters}
{steps}
"""
CARDS = ['card Imp: power 1, effect "Flee"', 'card Orc: power 2, effect "Grow 2"']
RULES = [
    "after hit: nothing",
    "after hit(x) when x is Imp: n = 2 * n",
    "after hit(x): bin(x)",
    "after bin(x): move x to exile if able",
    "before bin(x) when lit: recall(x)",
    "after bin(x) when x in discard: n += x.power",
    "instead of bin(x) when n > 1: hit(x, 1)",
    "whenever x.damage > 0 for each x in field: bin(x)",
    "whenever n > 2: m = n",
    "after bin for each x in field: x.damage += 1",
    "after hit(x) when once per turn: m = x.power",
]
STEPS = [
    *("n += c.power", "n = 2 * n", "m = n", "n -= 1", "lit = yes", "lit = c is Imp"),
    *("c.damage += n", "m += weight(c)", "n = min(3, n + c.power)", "n = max(0, n - c.power)"),
    *("hit(c, 1)", "hit(c, c.power)", "bin(c)", "recall(c)", "resolve c.effect"),
    *("move c to discard if able", "move c to field if able", "remove c if able"),
    *("m += count x in discard", "move every x in discard to exile", "if held(c): m += 1"),
    *("if lit: c.damage += 1", "if c in exile: n += 1", "if c is Orc: lit = no"),
    *("m += count x in discard where x != c", "for each x in field: x.damage += c.power"),
    *("let k = n", "choose x in hand if able: bin(x)"),
]


def outcomes(text):
    game = rulebook.load_text(text).compile()
    interpreter, found = Interpreter(game.program), set()

    def cells(position, array):
        return position[array.offset :][: array.size]

    names, damage = ["", *(card.name for card in game.cards)], game.variable("damage", "card")
    for step in interpreter.successors(interpreter.start()):
        if (at := step.position) is not None:
            numbers = [cells(at, game.variable(name).array) for name in ("n", "m", "lit")]
            zones = [game.zones[name].array for name in ("hand", "discard", "exile")]
            piles = [sorted(zip(names[1:], cells(at, pile), strict=True)) for pile in zones]
            kinds = [names[kind] for kind in cells(at, game.zones["field"].array)]
            field = sorted(zip(kinds, cells(at, damage.array), strict=True))
            found.add(repr((numbers, piles, field)))
    return found


def sketch(rng, count, indent):
    steps = "\n".join(indent + rng.choice(STEPS) for _ in range(count))
    return {"steps": steps, "rule": rng.choice(RULES), "cards": "\n".join(CARDS), "parameters": ""}


def seeds(quick, slow):
    return [*range(quick), *(pytest.param(n, marks=pytest.mark.slow) for n in range(quick, slow))]


@pytest.mark.parametrize("seed", seeds(20, 600))
def test_the_order_of_the_card_lines_changes_nothing(seed):
    rng = random.Random(seed)
    parts = sketch(rng, rng.randint(1, 3), "    ")
    parts["steps"] = f"  for each c in field\n{parts['steps']}"
    swapped = {**parts, "cards": "\n".join(reversed(CARDS))}
    assert outcomes(GAME.format(**parts)) == outcomes(GAME.format(**swapped)), parts


class _FollowsEveryName(t.Following):
    def __init__(self, tree):
        super().__init__(tree)
        names = [each for each in tree.symbols if isinstance(each, t.Name)]
        names += [each.parameters[0] for each in tree.of_kind("phrase")]
        for name in (each for each in names if each.type.form == "card"):
            self._followed.add(name)
            self._reached[name], self._concerns[name] = set(tree.zones), frozenset(tree.zones)


@pytest.mark.parametrize("seed", seeds(20, 600))
def test_following_every_name_changes_nothing(seed, monkeypatch):
    rng = random.Random(seed)
    parts = sketch(rng, rng.randint(2, 5), "  ")
    text = GAME.format(**{**parts, "parameters": f"(c in {rng.choice(['hand', 'field'])})"})
    sparing = outcomes(text)
    monkeypatch.setattr(t, "Following", _FollowsEveryName)
    assert outcomes(text) == sparing, parts
