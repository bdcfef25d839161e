"""A small game with one of everything that an answer can turn on."""

import textwrap

import pytest

import rulelawyer

DUEL = """
    game "Duel"
    enum Type: creature, spell
    cards have
      type: Type
      cost: 0..5
      power: 0..5
      wall, swift: flag
    card Imp [40]: creature, cost 1, power 1, copies 3
    card Ogre: creature, cost 3, power 3, copies 2
    card "Stone Wall": creature, cost 2, wall, copies 2
    card Hawk: creature, cost 2, power 1, swift, copies 1
    card Ghost: creature, cost 1, power 1, copies 1
    card Bolt: spell, cost 1, copies 1

    each player has
      health: 0..9 = 5 [2]
      mana: 0..9 until end of turn
      deck: shuffled pile
      hand: pile
      field: up to 4 cards with
        fresh: flag until end of turn
        tired: flag until end of turn
        wounds: 0..9

    setup deal [1]
      "Each player draws two cards."
      for each p in players
        fill p.deck with c in box
        repeat 2 times: draw(p)

    event draw(p: player) [3]
      "A draw takes the top card."
      take c from p.deck
      move c to p.hand

    phase upkeep [4]
      me.mana = 3
      draw(me)

    phase main [5]

    action finish [5]
      during main
      end phase

    action summon(c in me.hand) [6]
      "A creature is summoned for its cost."
      during main
      needs c is creature, me.mana >= c.cost
      me.mana -= c.cost
      move c to me.field as placed
      placed.fresh = yes

    action blast(c in me.hand) [7]
      during main
      needs c is Bolt
      remove c
      choose target in opponents.field
        target.wounds += 2
        if target.wounds > 2: move target to target.owner.hand

    action attack(c in me.field) [8]
      "A creature attacks the opponent."
      reads "{c} attacks"
      during main
      needs ready(c), not c.tired, not walled(opponent)
      c.tired = yes
      hurt(opponent, c.power)

    action gamble [9]
      during main
      needs me.mana >= 1
      me.mana -= 1
      roll r in 1..6
      if r >= lucky: hurt(opponent, 1)

    term lucky: 1..6 [10]
      lucky is left to referee, usually 5

    event hurt(p: player, amount: number) [11] implied
      "Damage comes off health."
      p.health -= min(amount, p.health)

    rule defeat [12]
      whenever p.health = 0 for each p in players
        p.opponent wins

    term ready(c: card): flag
      reads "{c} is ready"
      otherwise yes

    rule waits [13]
      "A new creature waits."
      not ready(c) when c.fresh

    rule swift_creatures [14] overrides waits
      "A swift creature does not."
      ready(c) when c is swift

    rule ghosts_hurry [15]
      ready(c) when c is Ghost

    term walled(p: player): flag
      reads "{p} is walled"
      otherwise no

    rule walls [16]
      "A wall stops attacks."
      walled(p) when some c in p.field where c is wall and c.wounds = 0

    ambiguity wounded_walls [17]
      "Does a wounded wall stand?"
      reading stands
        walled(p) when some c in p.field where c is wall and c.wounds > 0
      reading falls

    term mulligans: 0..3 [18]
      otherwise unstated

    term table_talk: flag [19]
      table_talk is left to referee

    term tiebreak: flag
      otherwise no

    rule tiebreaks [20] todo
      affects tiebreak

    rule deck_size [21]
      "A deck has four to six cards."
      legal deck needs (count c in me.decklist) is between 4 and 6

    rule one_spell [22]
      legal deck needs (count spells in me.decklist) <= 1
"""


@pytest.fixture(scope="session")
def duel_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "duel.rules"
    path.write_text(textwrap.dedent(DUEL).lstrip())
    return path


@pytest.fixture(scope="session")
def duel(duel_file):
    return rulelawyer.load(duel_file)


@pytest.fixture
def ask(duel):
    return lambda question, **more: rulelawyer.ask(duel, question, **more)
