"""What a search reports, on games small enough to work out by hand, and how it stops."""

import signal

import pytest

from rulelawyer.checker.engine.budget import Budget, memory_in_use
from rulelawyer.checker.search import search
from rulelawyer.grammar import rulebook
from rulelawyer.grammar.core import Call
from rulelawyer.grammar.errors import NOWHERE
from rulelawyer.grammar.model import Options

SETTINGS = ("raiders", "guards", "trolls", "bolts", "health")
ENGINES = ["interpreter", "native"]

# From room 0 lie an end (1), a room with no way out (2), a loop (3, 4) and a way off the map (5).
MAZE = """
game "Maze"
the game has
  room: 0..5
phase walking
action enter(n in 1..5)
  needs room = 0, n != 4
  room = n
  if n = 1: end game
action circle
  needs room = 3 or room = 4
  room = 7 - room
action stray
  needs room = 5
  room += 1
"""

COUNTERS = """
game "Counters"
row Place: 40
each Place has
  amount: -1000..1000
the game has
  done: 0..40
phase counting
action turn_dial(n in 1..2)
  needs done < 40
  done += 1
  for each p in Place where p.index = done
    p.amount = if done mod 8 = 0 then (0 - 777 * n) / 2 else 0 - 999
"""


def skirmish(*size):
    return rulebook.load("skirmish").compile(Options(tuple(zip(SETTINGS, size, strict=True))))


def counts(space):
    return space.positions, space.terminal, space.moves, space.depth


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        ((0, 1, 1, 1, 2), (15_337, 4_048, 30_215, 29)),
        ((1, 1, 1, 1, 4), (1_102_876, 153_367, 2_928_038, 38)),
        pytest.param(
            (2, 1, 1, 1, 5), (11_444_166, 1_266_205, 32_663_736, 46), marks=pytest.mark.slow
        ),
    ],
)
def test_skirmish_counts(size, expected):
    space = search(skirmish(*size))
    assert (space.engine, space.complete, space.marks) == ("native", True, {})
    assert counts(space) == expected
    assert len(space.play(space.positions - 1)) == space.depth


def test_jobs_change_nothing():
    game = skirmish(1, 1, 1, 1, 4)
    one, three = (search(game, limit=300_000, jobs=jobs) for jobs in (1, 3))
    assert counts(one) == counts(three) and one.positions == 300_000
    for number in range(0, one.positions, 997):
        assert (one.position(number), one.path(number)) == (
            three.position(number),
            three.path(number),
        )


@pytest.mark.parametrize("engine", ENGINES)
def test_each_kind_of_dead_end(engine):
    game = rulebook.load_text(MAZE).compile()
    space = search(game, edges=True, engine=engine)

    def rooms(numbers):
        return [space.position(n)[game.variable("room").array.offset] for n in numbers]

    assert counts(space) == (6, 1, 6, 2)
    assert rooms(space.stuck()) == [2]
    assert rooms(space.trapped()) == [3, 4] and rooms(space.cuts.values()) == [5]
    assert rooms(space.trapped(past_cuts=True)) == [3, 5, 4]
    assert space.plays() is None


@pytest.mark.parametrize("engine", ENGINES)
def test_find_stops_at_the_nearest(engine):
    game = rulebook.load_text(MAZE).compile()
    space = search(game, find=Call(game.query("room = 4", NOWHERE).functions[0], ()), engine=engine)
    assert [step.entry.name for step in space.play(space.found)] == ["enter", "circle"]


def test_keys_widen_as_more_cells_change():
    game = rulebook.load_text(COUNTERS).compile()
    slow, fast = (search(game, edges=True, engine=engine) for engine in ENGINES)
    assert sum(fast.plays().values()) == 2**40 and len(fast.plays()) == 2**5
    assert [*map(fast.position, range(fast.positions))] == [
        *map(slow.position, range(slow.positions))
    ]


def test_a_short_search_is_not_compiled():
    assert search(rulebook.load_text(MAZE).compile()).engine == "interpreter"


def assert_cut_short(space, why):
    assert (space.stopped, space.complete) == (why, False)
    assert space.expanded < space.positions
    assert len(space.play(space.positions - 1)) == space.depth


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_leaves_what_was_found(jobs):
    def interrupt(progress):
        if progress.done > 20_000 and not budget.stopped:
            signal.raise_signal(signal.SIGINT)

    outer = signal.signal(signal.SIGINT, signal.default_int_handler)
    with Budget(progress=interrupt) as budget:
        space = search(skirmish(3, 3, 3, 3, 20), budget=budget, jobs=jobs)
    signal.signal(signal.SIGINT, outer)
    assert_cut_short(space, "interrupt")


def test_memory_ends_the_search():
    game = skirmish(3, 3, 3, 3, 20)
    search(game, limit=10, engine="native")
    budget = Budget(memory=memory_in_use() + 60 * 2**20)
    assert_cut_short(search(game, budget=budget), "memory")
    assert budget.stopped == "memory"


def test_time_ends_even_one_position_with_countless_moves():
    space = search(rulebook.load("hero-realms").compile(), budget=Budget(1), engine="native")
    assert (space.stopped, space.expanded) == ("time", 0)


def test_countless_paths_that_give_no_move_end_the_search():
    text = MAZE + "action dither\n  repeat while room = 0\n    choose n in 1..3: nothing\n"
    space = search(rulebook.load_text(text).compile(), most_moves=1000)
    assert (space.stopped, space.expanded, space.moves) == ("limit", 0, 4)
