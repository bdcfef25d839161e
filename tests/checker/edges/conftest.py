import pytest

ARENA = """
game "Arena"

enum Keyword: armour, venom, swift

cards have
  power: 0..3
  life: 0..3
  keywords: set of Keyword

card Rat: power 1, life 2
card Knight: power 1, life 2, armour
card Adder: power 1, life 1, venom
card Hare: power 1, life 1, swift

each player has
  hand, discard: pile
  field: up to 3 cards with
    damage: 0..5
    tired: flag until end of turn
    fresh: flag until end of turn

setup hands
  for each p in players
    fill p.hand with c in box

action summon(c in me.hand)
  reads "summons {c}"
  move c to me.field as placed
  placed.fresh = yes

action attack(attacker in me.field, target in opponents.field) [1]
  reads "{attacker} attacks {target}"
  needs ready(attacker), not attacker.tired
  attacker.tired = yes
  hit(target, attacker.power) caused by attacker

action finish
  reads "ends the turn"
  end turn

term ready(c: card): flag
  reads "{c} is ready"
  otherwise yes

rule newcomers_wait [2]
  not ready(c) when c.fresh

rule swift [3] overrides newcomers_wait
  ready(c) when c is swift

event hit(c: card, amount: number) [4]
  c.damage += amount
  if c.damage >= c.life or (cause is venom and poisons(c)): move c to c.owner.discard

term poisons(c: card): flag
  otherwise no

rule venom [5]
  poisons(c) when cause is venom

rule armour [6]
  instead of hit(c, amount) when c is armour and amount = 1: nothing
"""

ENGINE = """
game "Engine"

cards have
  ability: ability

card Mine: ability "Gain 1 coin"
card Clock: ability "Pay 1 fuel to wind another card"
card Spring: ability "Pay 1 fuel to wind another card"

each player has
  coins: number up to 30
  fuel: 0..9 = 8
  hand: pile
  field: up to 4 cards with
    used: flag until end of turn

setup hands
  for each p in players
    fill p.hand with c in box

action build(c in me.hand)
  move c to me.field

action use(c in me.field)
  reads "uses {c}"
  needs not c.used
  c.used = yes
  resolve c.ability

action finish
  end turn

phrase gain "Gain {n} coin"
  me.coins += n

phrase paid "Pay {n} fuel to wind another card"
  if me.fuel >= n
    me.fuel -= n
    wind_another(this)

phrase free "Wind another card"
  wind_another(this)

event wind_another(source: card)
  choose c in me.field where c != source
    c.used = no
  otherwise
    nothing
"""


@pytest.fixture(scope="session")
def arena_text():
    return ARENA


@pytest.fixture(scope="session")
def engine_text():
    return ENGINE
