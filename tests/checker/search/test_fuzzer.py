"""The fuzzer and the shrinker. What they report, the interpreter must confirm."""

from dataclasses import replace

import pytest
from generated_games import generated_game

from rulelawyer.checker.engine.budget import Budget
from rulelawyer.checker.positions import Notation
from rulelawyer.checker.search import listing
from rulelawyer.checker.search.fuzzer import Fuzzer
from rulelawyer.checker.search.guides import essentials
from rulelawyer.checker.search.reach import reach
from rulelawyer.checker.search.routes import Goal
from rulelawyer.checker.search.shrink import shrink
from rulelawyer.grammar import rulebook
from rulelawyer.grammar.core import Call, Local
from rulelawyer.grammar.errors import NOWHERE

ROOMS = """
the game has
  room: 0..6
  gold: 0..3
term toll: 0..2
  otherwise 0
rule cheap
  toll = 1 when room = 1
rule dear
  toll = 2 when room = 1 and gold = 1
event knock
  nothing
rule ring
  after knock: gold = max(gold, 1)
rule chime
  after knock: gold = max(gold, 2)
action enter(n in 1..5)
  needs room = 0, n != 4
  room = n
action dig
  needs room = 0, gold = 0
  gold = 1
action pay
  needs room = 1
  gold = toll
  me wins
action rap
  needs room = 2, gold = 0
  knock
action circle
  needs room = 3 or room = 4
  room = 7 - room
action stray
  needs room = 5
  room += 2
"""

LOCK = """
the game has
  a: 0..60
  b: 0..60
action turn_a(n in 1..3)
  a = min(60, a + n)
action turn_b(n in 1..3)
  b = min(60, b + n)
action slip
  a = 0
  b = 0
"""

PACK = 'game "Pack"\nuse drawing, turns\n' + "".join(f'card "C{n}"\n' for n in range(60))
PACK += """
each player has
  field: up to 6 cards
rule numbers
  opening_hand(p) = 3
  cards_per_turn(p) = 1
action lay(c in me.hand)
  during main_step
  move c to me.field
"""


@pytest.fixture(params=["listed", "native"])
def engine(request, monkeypatch):
    if request.param == "native":
        monkeypatch.setattr(listing, "_MOST_PATHS", 0)
    return request.param


def game_of(text):
    return rulebook.load_text(text).compile()


def towards(game, text, seed=0):
    condition = Call(game.query(text, NOWHERE).functions[0], ())
    fuzzer = Fuzzer(game, seed, condition=condition)
    return fuzzer, Goal(lambda _, s: next(fuzzer.interpreter.evaluate(s.position, condition))[0])


def confirm(fuzzer, find):
    route, step = find.route(), find.step(trace=True)
    assert len(route.steps) == find.length and route.positions[-1] == find.before
    assert all(each.position for each in route.steps[:-1])
    assert route.steps[-1].position == step.position
    if find.what in ("mark", "fork"):
        assert find.site in {note.site for note in step.notes} & find.sites
    elif find.what == "cut":
        assert step.cut is find.site
    elif find.what == "refused":
        assert step.refusals == (find.site,)
    elif find.what == "named":
        assert any(p.site is find.site and p.values[0] == find.kind for p in step.picks)
    elif find.what == "stuck":
        assert not list(fuzzer.interpreter.successors(step.position))


def test_each_sort_of_find(engine):
    game = game_of(ROOMS)
    fuzzer = Fuzzer(game)
    finds = fuzzer.run(20_000)
    assert fuzzer.complete == (engine == "listed")
    for find in finds:
        confirm(fuzzer, find)
    shortest = {}
    for find in finds:
        shortest.setdefault((find.what, find.site and find.site.fault), find.length)
    assert shortest["fork", "conflict"] == 4 and shortest["cut", None] == 3
    assert shortest["stuck", None] == 3 and shortest["win", None] == 3
    room = game.variable("room").array.offset
    assert {f.route().end[room] for f in finds if f.what == "circling"} & {3, 4}
    if engine == "native":  # the two triggers commute
        assert ("mark", "order") in shortest and ("fork", "order") not in shortest
    assert fuzzer.run(1) == []


@pytest.mark.parametrize("seed", range(8))
def test_the_interpreter_confirms_finds_in_generated_games(seed, engine):
    fuzzer = Fuzzer(generated_game(seed), seed, labels=Local("kind"))
    finds = fuzzer.run(3000)
    assert finds
    for find in finds[:: 1 + len(finds) // 60]:
        confirm(fuzzer, find)


def test_the_same_seed_gives_the_same_plays():
    game = rulebook.load("crazy-eights").compile()
    one, again, other = ([f.play for f in Fuzzer(game, s).run(5000)] for s in (1, 1, 2))
    assert one == again != other


def test_a_near_miss_leads_on_to_what_random_play_never_meets():
    fuzzer, goal = towards(game_of(LOCK), "a = 57 and b = 58")
    assert reach(fuzzer, goal, 400_000).end[-2:] == (57, 58)


def test_cards_are_dealt_again_so_that_the_play_is_short():
    game = game_of(PACK)
    fuzzer, goal = towards(game, '"C7" in Ann.field and "C41" in Ann.field')
    long = next(find for find in fuzzer.run(400_000)[::-1] if find.what == "condition").route()
    short = shrink(fuzzer, long, goal)
    assert [step.entry.name for step in short.steps if step.entry.kind == "action"] == ["lay"] * 2


def test_a_play_without_a_gap_wins_over_a_shorter_one(engine):
    game = game_of("""
each player has
  hand: pile
the game has
  n: 0..4
card "Stone"
action leap
  choose c in me.hand: nothing
  n = 4
action step
  needs n < 4
  n += 1
""")
    fuzzer, goal = towards(game, "n = 4")
    route = reach(fuzzer, goal, 20_000)
    assert [step.entry.name for step in route.steps] == ["setup"] + ["step"] * 4


def test_time_ends_a_long_move(monkeypatch):
    monkeypatch.setattr(listing, "_MOST_PATHS", 0)
    loops = "".join(f"{'  ' * depth}repeat 1000 times\n" for depth in range(1, 7))
    game = game_of(f"the game has\n  n: 0..1\naction spin\n{loops}{'  ' * 7}n = 1 - n\n")
    fuzzer = Fuzzer(game, budget=Budget(1))
    assert all(find.length == 1 for find in fuzzer.run(1000))
    assert fuzzer.budget.stopped == "time" and not fuzzer.complete


def test_a_guide_is_reduced_to_the_facts_that_matter():
    game = game_of(PACK)
    notation, (fuzzer, goal) = Notation(game), towards(game, '"C7" in Ann.field')
    guide = notation.read_position("Ann has C7, C8, C9 in hand; Bob has C1 in field").position
    found = essentials(fuzzer, replace(goal, guides=(guide,)), 0)
    assert [game.cards[kind - 1].name for kind in found.cards[0]] == ["C7"]
    assert len(found.cards) == len(found.wants) == 1


def test_a_guide_leads_a_long_way():
    game = rulebook.load("hero-realms").compile()
    sites = tuple(s for s in game.program.sites if (s.fault, s.subject) == ("gap", "draw"))
    guide = Notation(game).read_position("phase = draw_phase; Ann has nothing in deck").position
    goal = Goal(lambda _, step: bool(set(step.faults) & set(sites)), (guide,), sites=sites)
    route = reach(Fuzzer(game), goal, 600_000)
    assert goal.passes(route.positions[-1], route.steps[-1])
