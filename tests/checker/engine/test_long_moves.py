"""A budget ends work in the middle of a move. Unchecked, these moves would take years."""

import os
import signal
import threading
import time

import pytest
import worker_tasks

from rulelawyer.checker.engine.budget import Budget, memory_in_use
from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.checker.engine.workers import Workers
from rulelawyer.checker.search import search
from rulelawyer.grammar import rulebook
from rulelawyer.grammar.errors import RulesError

STATE = "the game has\n  n: 0..1\n"
NESTED = STATE + "action spin\n"
NESTED += "".join(f"{'  ' * depth}repeat 1000 times\n" for depth in range(1, 7))
NESTED += "  " * 7 + "n = 1 - n\n"
DOUBLING = STATE + "term t30: 0..1\n  means n\naction quit\n  needs t0 = 0\n  end game\n"
DOUBLING += "".join(
    f"term t{n}: 0..1\n  means min(t{n + 1}, min(t{n + 1}, t{n + 1}))\n" for n in range(30)
)


@pytest.mark.parametrize("engine", ["interpreter", "native"])
@pytest.mark.parametrize("text", [NESTED, DOUBLING], ids=["nested", "doubling"])
def test_time_ends_a_search_inside_a_move(text, engine):
    space = search(rulebook.load_text(text).compile(), budget=Budget(0.5), engine=engine)
    assert (space.stopped, space.positions, space.expanded) == ("time", 1, 0)


def test_ctrl_c_ends_a_move_that_nobody_attempted():
    game = rulebook.load_text(NESTED).compile()
    interpreter = Interpreter(game.program)
    outer = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(RulesError, match="incomplete: it was interrupted"), Budget():
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        next(interpreter.successors(interpreter.start()))
    signal.signal(signal.SIGINT, outer)


def test_memory_ends_an_attempt():
    def hoard():
        # Memory that earlier tests freed is used first, so no small amount is sure to show.
        held = []
        while len(held) < 2000:
            held.append(b"x" * 2**20)
            time.sleep(0.01)
        return "never stopped"

    budget = Budget(memory=memory_in_use() + 20 * 2**20)
    assert (budget.attempt(hoard), budget.stopped) == (None, "memory")


@pytest.mark.parametrize(
    ("task", "jobs"), [(worker_tasks.spin, 1), (worker_tasks.spin, 2), (worker_tasks.block, 2)]
)
def test_tasks_that_never_ask_the_budget_are_ended(task, jobs):
    budget = Budget(0.5)
    assert Workers(jobs).map(task, None, range(3), budget) == [None] * 3
    assert budget.stopped == "time"


def test_explore_cut_short_exits_4(cli, write):
    outcome = cli("explore", write(NESTED), "--time", 0.2, "--jobs", 1)
    assert outcome.status == 4 and outcome.out.startswith("Incomplete: time ran out")


@pytest.mark.parametrize("engine", ["interpreter", "native"])
def test_marks_before_a_cut_are_kept(engine):
    text = (
        STATE
        + "term toll: 0..1\nrule dear\n  toll = 1 when n = 1\naction a\n  n = toll\n  n += 2\n"
    )
    space = search(rulebook.load_text(text).compile(), engine=engine)
    assert space.moves == 0
    assert {site.fault or site.role.value for site in space.marks} == {"gap", "limit"}
