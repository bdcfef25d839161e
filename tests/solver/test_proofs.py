"""What the scheduler answers about small games: bounds, odds, deciders and budgets."""

import textwrap
import time

import pytest
import z3

from rulelawyer.checker.check.prove import prove
from rulelawyer.checker.engine.budget import Budget
from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.checker.search.faults.causes import ANY_CASCADE, cause_of
from rulelawyer.checker.search.proofs import Proofs
from rulelawyer.grammar.core import Binary, Call, Const, Local
from rulelawyer.grammar.errors import NOWHERE
from rulelawyer.grammar.model import Options
from rulelawyer.grammar.rulebook import load_text
from rulelawyer.solver.goals import After, Before, Given
from rulelawyer.solver.results import Difference, Impossible, Unknown, Witness
from rulelawyer.solver.solver import Solver
from rulelawyer.solver.standing import Equal, Way


def compiled(text):
    return load_text(textwrap.dedent(text)).compile()


def answer(text, kind):
    game = compiled(text)
    causes = {cause_of(site) for site in game.program.sites if site.fault == kind}
    (cause,) = [ANY_CASCADE] if kind == "endless" else causes
    interpreter = Interpreter(game.program)
    return prove(game, interpreter, Budget(), [cause], signs={}, work=400_000)[cause]


COUNTER = """
    card Imp
    the game has
      rounds: 0..5
      lamp: 0..3
      heap: pile
      field: up to 2 cards
    action wait
      rounds += 1
      create Imp in heap
    action summon
      create Imp in field
    action light
      needs lamp < 2
      lamp += 1
    claim promise
      always: {}
"""


@pytest.mark.parametrize(
    ("claim", "bound"),
    [
        ("rounds < 9", "rounds must stay within 0..5"),
        ("(count c in heap) < 900", "heap has room for 255 copies of a card"),
        ("(count c in field) < 3", "field has room for 2 cards"),
    ],
)
def test_a_proof_that_needs_a_bound_which_play_can_pass_names_it(claim, bound):
    found = answer(COUNTER.format(claim), "false-claim")
    assert (found.verdict, found.bounds) == ("bounded", (bound,))


@pytest.mark.parametrize("claim", ["lamp < 3", "lamp < 9"])
def test_a_proof_that_needs_no_such_bound_is_whole(claim):
    assert answer(COUNTER.format(claim), "false-claim").verdict == "never"


def test_a_field_that_the_rules_keep_from_filling_is_no_bound():
    text = COUNTER.format("(count c in field) < 3").replace(
        "action summon", "action summon\n      needs (count c in field) < 2 and rounds > 0"
    )
    assert answer(text, "false-claim").verdict == "never"


def test_a_cut_of_another_number_cannot_hide_a_fault():
    text = """
        the game has
          lit: flag
          fuel: 0..3
        action light
          lit = yes
          fuel += 9
        claim dark
          always: not lit
    """
    assert answer(text, "false-claim").bounds == ("fuel must stay within 0..3",)


def test_a_bound_that_is_kept_only_while_another_is_does_not_count_as_kept():
    text = """
        the game has
          small: 0..3
          large: 0..9
        action grow
          small += 1
          large = small
        claim modest
          always: large < 20
    """
    assert answer(text, "false-claim").verdict == "bounded"


def test_a_fault_met_before_a_cut_counts():
    text = """
        the game has
          fuel: 0..3
        event burn
          fuel += 9
        action light
          burn
        claim stocked
          before burn: fuel > 0
    """
    assert answer(text, "false-claim").verdict == "may"


def test_a_chain_that_only_a_full_field_stops_is_not_proved_to_end():
    text = """
        card Imp
        the game has
          field: up to 2 cards
        event summon
          create Imp in field
        rule again
          after summon: summon
        action cast
          summon
    """
    assert answer(text, "endless").verdict != "never"


TWO_RULES = """
    card Imp
    card Orc
    each player has
      coins: 0..9 = 3
      hand, discard: pile
    setup deal
      for each p in players: fill p.hand with c in box
    term amount: 1..9
    rule one
      amount = 1
    rule other
      amount = 8
    action go
      let n = amount
      let p = if n = 1 then me else opponent
      {}
      end game
"""


@pytest.mark.parametrize(
    ("steps", "verdict"),
    [
        (["me.coins += n"], "may"),  # just one side is cut
        (["roll r in 1..9", "if r > n: me wins"], "may"),
        (["chance chooses r in 1..(n + 1)", "if r = 1: me wins"], "may"),
        (["p chooses r in 1..2", "me.coins = r"], "may"),
        (["p chooses r in 1..2", "me.coins = 1"], "never"),
        (["roll r in 1..2", "me.coins = r"], "never"),
    ],
)
def test_sides_are_the_same_only_with_the_same_ends_odds_and_decider(steps, verdict):
    assert answer(TWO_RULES.format("\n      ".join(steps)), "conflict").verdict == verdict


def solver_of(game):
    return Solver(game, Interpreter(game.program))


def versus(old, new):
    old, new = compiled(old), compiled(new)
    other = solver_of(new)
    return Proofs(old).ask(lambda solver: solver.versus(other, "go"))


def test_versions_differ_in_their_odds():
    text = "action go\n  roll r in 1..6\n  if r >= {}: me wins\n"
    assert isinstance(versus(text.format(2), text.format(6)), Difference)
    assert versus(text.format(2), text.format("1 + 1")) == Impossible()


def test_versions_that_part_only_past_a_bound_are_the_same_only_within_it():
    text = "the game has\n  gold: number\naction go\n  gold += 1\n  if gold > {}: me wins\n"
    found = versus(text.format(300), text.format(400))
    assert [site.text for site in found.bounds] == ["gold must stay within 0..255"]


SLOW = """
    the game has
      a, b, c: 0..30000
    action spin
      repeat 1000 times
        repeat 1000 times
          repeat 1000 times: a = 1 - min(a, 1)
"""


def condition(game, text):
    return Call(game.query(text, NOWHERE).functions[0], ())


def test_a_hard_question_does_not_starve_an_easy_one():
    game = compiled(SLOW)
    found = Proofs(game).settle(
        {
            "hard": lambda solver: solver.find(After(condition(game, "a = 7")), reachable=False),
            "easy": lambda solver: solver.find(
                Before(condition(game, "a = 7")), condition(game, "b"), reachable=False
            ),
        },
        work=20_000,
    )
    assert isinstance(found["easy"], Witness)
    assert found["hard"] == Unknown("the solver ran out of its budget", starved=True)


def test_z3_is_interrupted_in_the_middle_of_a_check():
    from rulelawyer.solver.sat import Sat
    from rulelawyer.solver.terms import Terms
    from rulelawyer.solver.vectors import Vectors
    from rulelawyer.solver.work import Spent, Work

    terms, deadline = Terms(), time.monotonic() + 0.3
    work = Work(terms, 1, lambda: time.monotonic() > deadline)
    work.allow(10**9)
    one, other = (terms.variable(name, 2, 2**31) for name in "ab")
    sat = Sat(Vectors(terms, work), 10**9)
    sat.add(terms.equal(terms.times(one, other), 2**61 - 1))  # a prime
    with pytest.raises(Spent):
        sat.check()


def test_no_parameter_of_z3_is_set_for_the_whole_process():
    assert answer(COUNTER.format("lamp < 3"), "false-claim").verdict == "never"
    assert [z3.get_param(f"rewriter.{name}") for name in ("flat", "flat_and_or")] == ["true"] * 2


MODULES = [f"m{n}" for n in range(20)]
TWENTY_MODULES = "".join(f"setting {name} = no in no, yes\n" for name in MODULES)
TWENTY_MODULES += """
the game has
  pot: 0..3
term toll: 0..3
rule usual
  toll = 1 when {}
rule rare
  toll = 2 when {}
action pay
  pot = toll mod 2
"""


@pytest.mark.parametrize(("usual", "verdict"), [("m0", "may"), ("pot > 1", "never")])
def test_one_question_covers_every_combination_of_settings(usual, verdict):
    book = load_text(TWENTY_MODULES.format(usual, " and ".join(MODULES)))
    game = book.compile(Options(open_settings=tuple(MODULES)))
    (cause,) = {cause_of(site) for site in game.program.sites if site.fault == "conflict"}
    found = prove(game, Interpreter(game.program), Budget(), [cause], signs={}, work=400_000)[cause]
    assert found.verdict == verdict
    for witness in found.witnesses:
        assert all(witness.position[array.offset] for array in game.open_settings.values())


SHOP = """
    the game has
      gold: 0..9 = 5
      sale: flag
    action buy
      needs gold >= 2
      gold -= if sale then 1 else 2
"""


@pytest.mark.parametrize(("free", "verdict"), [(["gold"], Impossible), (["gold", "sale"], Witness)])
def test_an_answer_is_challenged_after_the_moves_that_a_question_makes(free, verdict):
    game = compiled(SHOP)
    gold, sale = condition(game, "gold"), game.variable("sale").array.offset
    spent = Equal(((Binary("-", Local("was"), gold), 4),), before=(("was", gold),))
    start = Interpreter(game.program).start()
    given = Given(start, frozenset(game.variable(name).array.offset for name in free))
    buy = Way(game.program.entries[-1], ())
    found = Proofs(game, passed=None).ask(
        lambda solver: solver.exception(
            spent, given, Const(1), lambda at: at[sale] == 1, after=[buy, buy], reachable=False
        )
    )
    assert isinstance(found, verdict)


@pytest.mark.parametrize(
    "making", ["create Imp in field", "copy c to field", "fill field with d in box"]
)
def test_every_way_to_make_a_card_is_known_to_add_to_the_supply(making):
    game = compiled(f"""
        card Imp
        the game has
          field: up to 3 cards
          heap: pile
        setup deal
          create Imp in field
        action breed(c in field)
          {making}
    """)
    assert solver_of(game).piles_never_full() == []
