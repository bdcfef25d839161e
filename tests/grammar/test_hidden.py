"""Which moves leak a hidden card, and which nobody can check."""

import pytest

from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.grammar import rulebook

GAME = """\
cards have
  tool: flag
  worth: 0..9
  effect: ability
card Chisel: tool, worth 2
card Bead: worth 1, effect "Glints"
each player has
  gold: 0..99
  hand: pile private
  deck: shuffled pile secret
  bench: pile
setup deal
  for each p in players
    fill p.hand with c in box
    fill p.deck with c in box
term handy(p: player): flag
  means some tool in p.hand
event flash
phrase glints "Glints"
  while in hand
  after flash: this.owner.gold += 1
action act
"""


def faults(*steps, game=GAME):
    text = game + "".join(f"  {step}\n" for step in steps)
    interpreter = Interpreter(rulebook.load_text(text).compile().program)
    moves = list(interpreter.successors(interpreter.start()))
    assert moves
    return {note.site.fault for move in moves for note in move.notes if note.site.fault}


@pytest.mark.parametrize(
    "steps",
    [
        ["wait for responses if some tool in me.hand"],
        ["if handy(opponent): me.gold += 1"],
        ["me.gold += total worth of me.hand"],
        ["take c from me.deck", "move c to me.hand", "if c is tool: me.gold += 1"],
        ["choose c in opponent.hand", "move c to me.bench"],
        ["needs Bead in opponent.hand"],
        ["flash"],
    ],
)
def test_a_leak(steps):
    assert faults(*steps) == {"leak"}


@pytest.mark.parametrize(
    "steps",
    [
        ["choose c in me.hand where c is tool if able", "move c to me.bench"],
        ["move every tool in me.hand to me.bench"],
        ["for each tool in me.hand: remove tool"],
        ["if Chisel in me.hand: remove the tool in me.hand"],
        ["needs (count tools in me.hand) < 2"],
    ],
)
def test_what_nobody_can_check(steps):
    assert faults(*steps) == {"unverifiable"}


@pytest.mark.parametrize(
    "steps",
    [
        ["me.gold += count cards in me.hand"],
        ["for each p in players where handy(p): p wins"],
        ["for each tool in me.deck: me.gold += 1", "end game"],
        ["reveal me.hand", "me.gold += total worth of me.hand"],
        ["if handy(me): me.gold += 1", "opponent looks at me.hand"],
        ["me may", "  choose c in me.hand where c is tool", "  move c to me.bench"],
        ["choose tool in me.hand: move tool to me.bench", "otherwise: reveal me.hand"],
        ["if handy(me): me may: me.gold += 1"],
        ["choose c in me.hand", "me.gold += c.worth"],
        ["take c from me.deck", "move c to me.bench", "if c is tool: me.gold += 1"],
        ["look at opponent.hand", "choose c in opponent.hand", "move c to me.bench"],
    ],
)
def test_what_is_open_or_freely_chosen(steps):
    assert faults(*steps) == set()


def test_a_game_that_hides_nothing_has_neither():
    game = GAME.replace(" private", "").replace(" secret", "")
    assert faults("if handy(opponent): me.gold += 1", game=game) == set()
