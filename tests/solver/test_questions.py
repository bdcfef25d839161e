"""Each kind of question, on a game small enough to reason about by eye."""

import random
import textwrap

import pytest

from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.checker.search.proofs import contrast
from rulelawyer.grammar.core import Call, Local, Not, Role
from rulelawyer.grammar.errors import NOWHERE
from rulelawyer.grammar.model import Options
from rulelawyer.grammar.rulebook import load_text
from rulelawyer.solver.goals import After, AllOf, Before, Given, Never, Offered, Passed, Stuck
from rulelawyer.solver.results import Difference, Impossible, Optimum, Unknown, Witness
from rulelawyer.solver.solver import Solver

DUEL = """
game "Duel"
enum Type: creature, spell
cards have
  type: Type
  cost: 0..9
  guard: flag
card Imp: creature, cost 1, copies 3
card Wall: creature, cost 2, guard, copies 2
card Bolt: spell, cost 4, copies 1

each player has
  gold: 0..20
  health: 0..9 = 5
  deck: shuffled pile
  hand, discard: pile
  field: up to 8 cards with
    tired: flag

setup decks
  for each p in players
    fill p.deck with card in box

phase draw_step
  me.gold = min(me.gold + 3, 6)
  take c from me.deck if able
    move c to me.hand

phase main_step

action play(c in me.hand)
  during main_step
  needs me.gold >= c.cost
  me.gold -= c.cost
  if c is creature
    move c to me.field
  else
    move c to me.discard

action strike(c in me.field)
  during main_step
  needs not c.tired, not safe(opponent)
  c.tired = yes
  opponent.health = max(0, opponent.health - 1)

action finish
  during main_step
  for each c in me.field: c.tired = no
  end phase

term safe(p: player): flag
  otherwise no

rule guards
  safe(p) when some guard in p.field
"""


class Asker:
    def __init__(self, more="", text=DUEL, effort=1.0, **options):
        self.game = load_text(text + textwrap.dedent(more)).compile(Options(**options))
        self.interpreter = Interpreter(self.game.program)
        self.solver = Solver(
            self.game, self.interpreter, effort, contrast=contrast, samples=self.samples
        )

    def samples(self):
        rng = random.Random(0)
        for _ in range(8):
            position = self.game.program.blank()
            for _ in range(40):
                if (step := self.interpreter.random_move(position, rng)) and step.position:
                    yield (position := step.position)

    def expr(self, text):
        return Call(self.game.query(text, NOWHERE).functions[0], ())

    def value(self, text, position):
        return next(self.interpreter.evaluate(position, self.expr(text)))[0]

    def entry(self, name):
        return next(entry for entry in self.game.program.entries if entry.name == name)

    def faults(self, kind):
        return [site for site in self.game.program.sites if site.fault == kind]

    def applied(self, rule):
        sites = self.game.program.sites
        return Passed(s for s in sites if s.role is Role.APPLIED and s.rules[0] == rule)


def test_a_witness_has_the_fewest_and_plainest_cards():
    ask = Asker()
    found = ask.solver.find(AllOf(ask.applied("guards"), Before(ask.expr("some card in me.field"))))
    counts = [ask.value(f"count c in {zone}", found.position) for zone in ("field", "hand", "deck")]
    assert counts == [2, 0, 0]
    assert ask.value("(the c in me.field) is Imp and me.gold = 0", found.position)
    field, gold = ask.game.zones["field"].array, ask.game.variable("gold", "player").array
    assert field.offset in found.matters and gold.offset not in found.matters


def test_a_witness_may_need_a_full_field():
    ask = Asker()
    crowded = Before(ask.expr("(count c in me.field) = 7"))
    assert isinstance(ask.solver.find(crowded, ask.entry("finish")), Witness)
    assert isinstance(ask.solver.find(crowded, ask.entry("finish"), prove=False), Unknown)


@pytest.mark.parametrize(
    ("condition", "invariant"),
    [
        ("some spell in field", "field holds a card that is"),
        ("some c in opponent.field where c.tired", "out of turn"),
        ("me.gold > 6", "gold is over"),
        ("me.health > 5", "health is over 5"),
        ("(count c in hand where c is Wall) > 4", "more copies"),
    ],
)
def test_invariants_are_proved_by_induction(condition, invariant):
    ask = Asker()
    goal, entry = Before(ask.expr(condition)), ask.entry("finish")
    assert isinstance(ask.solver.find(goal, entry, reachable=False), Witness)
    found = ask.solver.find(goal, entry)
    assert isinstance(found, Impossible) and any(invariant in each for each in found.invariants)


def test_a_guess_that_rare_play_breaks_is_not_proved():
    ask = Asker("""
        each player has
          luck: 0..200
        action pray
          during main_step
          me.luck = min(200, me.luck + 1)
          if me.luck = 190: create Bolt in me.field
    """)
    for condition in "some spell in field", "(count c in field where c is Bolt) > 2":
        assert isinstance(ask.solver.holds(ask.expr(condition)), Witness)


def test_a_condition_is_its_own_induction_hypothesis():
    ask = Asker("""
        the game has
          left, right: 0..50
        action shift
          needs left < 50
          left += 1
          right = left
    """)
    assert isinstance(ask.solver.holds(ask.expr("left != right")), Impossible)
    assert isinstance(ask.solver.holds(ask.expr("left + right = 60")), Witness)


@pytest.mark.parametrize(("step", "verdict"), [(1, Impossible), (2, Witness)])
def test_a_claim_is_proved_by_induction(step, verdict):
    ask = Asker(f"""
        the game has
          left, right: 0..50
        action shift
          needs left < 40, right < 40
          left += 1
          right += if left = 30 then {step} else 1
        claim level
          always: left = right
    """)
    assert isinstance(ask.solver.find(Passed(ask.faults("false-claim"))), verdict)


def test_a_conflict_is_latent_where_no_play_comes_to_it():
    ask = Asker("""
        rule tired_guards
          not safe(p) when some guard in p.field where guard.tired
    """)
    assert ask.solver.fork(ask.faults("conflict")).invariants
    found = ask.solver.fork(ask.faults("conflict"), reachable=False)
    assert (found.one.after is None) != (found.other.after is None)


@pytest.mark.parametrize(
    ("second", "verdict"),
    [("me.gold = me.gold * 2", Difference), ("me.gold = me.gold + 2", Impossible)],
)
def test_orders_differ_unless_they_commute(second, verdict):
    ask = Asker(f"""
        action mint
          during main_step
          needs me.gold < 5
          in any order
            me.gold = min(me.gold + 1, 20)
            {second}
    """)
    assert isinstance(ask.solver.fork(ask.faults("order")), verdict)


def test_a_fork_whose_sides_end_alike_after_sorting_is_no_difference():
    ask = Asker("""
        action summon
          during main_step
          needs no card in me.field
          in any order
            create Imp in me.field
            create Wall in me.field
    """)
    assert ask.faults("order")
    assert isinstance(ask.solver.fork(ask.faults("order")), Impossible)


@pytest.mark.parametrize(
    ("condition", "verdict"),
    [
        ("some c in p.field where c.cost = 1", Difference),
        ("some c in p.field where c.cost = 2", Impossible),
    ],
)
def test_readings_part_or_are_proved_not_to(condition, verdict):
    ask = Asker(f"""
        ambiguity cover
          reading guards_only
            "Only guards."
          reading others_too
            safe(p) when {condition}
    """)
    assert isinstance(ask.solver.readings("cover"), verdict)


def test_versions_are_compared_move_by_move():
    old, new = Asker(), Asker(text=DUEL.replace("cost 4", "cost 3"))
    found = old.solver.versus(new.solver, "play")
    assert old.value("some Bolt in me.hand", found.one.position)
    assert found.one.after != found.other.after
    for name in "strike", "finish", "draw_step", "setup":
        assert isinstance(old.solver.versus(new.solver, name), Impossible)


def test_a_version_with_more_options_differs_either_way_round():
    choice = "action bet\n  during main_step\n  choose n in 1..{}\n  me.gold = n\n"
    few, many = Asker(choice.format(2)), Asker(choice.format(3))
    assert isinstance(few.solver.versus(many.solver, "bet"), Difference)
    assert isinstance(many.solver.versus(few.solver, "bet"), Difference)


def test_the_most_and_the_least_are_proved():
    ask = Asker()
    gold, play = ask.expr("me.gold"), ask.entry("play")
    most = ask.solver.optimise("most", gold, play, at="after")
    assert (most.value, most.proved) == (5, True)
    least = ask.solver.optimise("least", gold, play, Offered())
    assert (least.value, least.proved) == (1, True)


def test_legal_decks_are_counted():
    ask = Asker(
        """
        rule size
          legal deck needs (count c in me.decklist) = 40
          legal deck needs (count spells in me.decklist) is at least 7
          legal deck needs (count c in me.decklist where c is guard) is at most 4
        """,
        roomy=True,
    )
    cost = ask.expr("total cost of me.decklist")
    first = Before(ask.expr("me = Ann"))
    seat = Passed([ask.game.deck_rules.offer[0].site], Not(Local("v0")))
    found = ask.solver.optimise("least", cost, ask.game.deck_rules, AllOf(Offered(), first, seat))
    assert isinstance(found, Optimum) and (found.value, found.proved) == (33 + 7 * 4, True)


def test_a_position_with_no_move_is_found_or_ruled_out():
    assert isinstance(Asker().solver.find(Stuck()), Impossible)
    ask = Asker("rule keep_going\n  finish needs no card in me.hand\n")
    found = ask.solver.find(Stuck())
    assert not list(ask.interpreter.successors(found.position))
    assert ask.value("count c in me.hand", found.position) == 1


def test_any_printable_card_is_invented():
    more = """
        cards may
          needs this.type != none, this.cost < 8
        rule dear_guards
          not safe(p) when some guard in p.field where guard.cost > {}
    """
    printed = Asker(more.format(5))
    assert isinstance(printed.solver.fork(printed.faults("conflict")), Impossible)
    ask = Asker(more.format(5), blanks=1)
    (card,) = ask.solver.fork(ask.faults("conflict")).one.cards
    assert dict(card.values) == {"type": "creature", "cost": 6, "guard": True}
    ask = Asker(more.format(7), blanks=1)
    assert isinstance(ask.solver.fork(ask.faults("conflict")), Impossible)


def test_the_left_out_fact_that_would_change_an_answer_is_named():
    ask = Asker()
    position = ask.solver.find(Offered(), ask.entry("strike")).position
    field, gold = ask.game.zones["field"].array, ask.game.variable("gold", "player").array
    theirs = frozenset(range(field.offset + 8, field.offset + 16))
    refused, strike = Never(Offered()), ask.entry("strike")
    given = Given(position, frozenset([gold.offset]))
    assert isinstance(ask.solver.find(refused, strike, given=given), Impossible)
    found = ask.solver.find(refused, strike, given=Given(position, theirs | given.free))
    changed = [n for n, cell in enumerate(found.position) if cell != position[n]]
    assert changed == [field.offset + 8] and ask.value("some Wall in field", found.position)


def test_a_loop_too_long_to_follow_is_unknown_and_never_impossible():
    ask = Asker("""
        the game has
          steps, wanted: 0..60
        action walk
          steps = 0
          repeat while steps < wanted: steps += 1
    """)
    found = ask.solver.find(After(ask.expr("steps = 40")), ask.entry("walk"), reachable=False)
    assert isinstance(found, Unknown) and "loop" in found.reason


@pytest.mark.parametrize(("each_lap", "proved"), [(1, True), (2, False)])
def test_discarding_down_to_a_limit_always_finds_a_card(each_lap, proved):
    ask = Asker(
        f"""
        event give_up
          choose c in me.hand
          move c to me.discard
        action trim
          repeat max(0, (count c in me.hand) - 20) times
            repeat {each_lap} times: give_up()
        """,
        roomy=True,
        effort=0.2,
    )
    found = ask.solver.find(Passed(ask.faults("gap")), ask.entry("trim"), reachable=False)
    assert isinstance(found, Impossible) == proved


def test_a_spent_budget_is_unknown():
    ask = Asker(effort=0.0001)
    assert isinstance(ask.solver.find(ask.applied("guards")), Unknown)
