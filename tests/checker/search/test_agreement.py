"""The native search must give the interpreter's result, position for position."""

import random

import pytest
from generated_games import generated_game

from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.checker.engine.native import driver, jit, stepper
from rulelawyer.checker.search import search
from rulelawyer.grammar import rulebook
from rulelawyer.grammar.core import Call, Role
from rulelawyer.grammar.errors import NOWHERE
from rulelawyer.grammar.model import Options

RULEBOOKS = ["hero-realms", "tibus", "urealms", "hentai-battle", "hercules-xena"]


@pytest.fixture(autouse=True)
def little_patience_with_endless_choices(monkeypatch):
    monkeypatch.setattr("rulelawyer.checker.engine.state_graph._FRUITLESS", range(3000, 3000))


def contents(space):
    return {
        "counts": (space.positions, space.expanded, space.moves, space.terminal, space.depth),
        "stopped": space.stopped,
        "positions": [space.position(n) for n in range(space.positions)],
        "paths": [space.path(n)[-2:] for n in range(space.positions)],
        "edges": [list(space.successors(n)) for n in range(space.positions)],
        "marks": space.marks,
        "dead ends": [list(space.stuck()), space.trapped(), space.trapped(past_cuts=True)],
    }


def assert_agreement(game, starts=None, jobs=1, **options):
    slow = search(game, starts, engine="interpreter", edges=True, **options)
    fast = search(game, starts, engine="native", edges=True, jobs=jobs, **options)
    assert (slow.engine, fast.engine) == ("interpreter", "native")
    expected, found = contents(slow), contents(fast)
    for part in expected:
        assert found[part] == expected[part], part
    return fast


def random_positions(game, seed, plays, moves):
    rng, interpreter = random.Random(seed), Interpreter(game.program)
    positions = []
    for _ in range(plays):
        position = interpreter.start()
        for _ in range(moves):
            step = interpreter.random_move(position, rng)
            if step is None:
                break
            if step.position is not None:
                position = step.position
                positions.append(position)
    return positions


def check_generated(seed):
    game, rng = generated_game(seed), random.Random(seed)
    sites = game.program.sites
    options = {"keep": rng.choice([1, 5, 50]), "jobs": rng.choice([1, 1, 3])}
    if rng.random() < 0.5:
        options["watch"] = rng.sample(sites, len(sites) // 2)
    if rng.random() < 0.3:
        options["barred"] = [s for s in sites if s.role is Role.FAULT and rng.random() < 0.3]
    if rng.random() < 0.3:
        query = game.query("pot = 2 and toll(me) > 0 and me.gold > 1", NOWHERE)
        options["find"] = Call(query.functions[0], ())
    starts = random_positions(game, seed, 3, 20) if rng.random() < 0.5 else None
    assert_agreement(game, starts or None, limit=600, most_moves=2000, **options)


@pytest.mark.parametrize("seed", range(12))
def test_generated_games(seed):
    check_generated(seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12, 200))
def test_more_generated_games(seed):
    check_generated(seed)


def check_rulebook(name, seed, errata, moves):
    game = rulebook.load(name, errata=errata).compile()
    starts = random_positions(game, seed, 2, 150)
    starts = random.Random(seed).sample(starts, min(len(starts), moves // 30))
    assert assert_agreement(game, starts, most_moves=moves, keep=5).moves > 0


@pytest.mark.parametrize("name", RULEBOOKS)
def test_rulebooks_from_random_plays(name):
    check_rulebook(name, 0, False, 900)


@pytest.mark.slow
@pytest.mark.parametrize("errata", [False, True])
@pytest.mark.parametrize("name", RULEBOOKS)
def test_rulebooks_at_length(name, errata):
    check_rulebook(name, 1, errata, 15_000)


@pytest.mark.parametrize("jobs", [1, 3])
def test_with_too_little_of_everything(monkeypatch, jobs):
    """Batches, fuel and memos all run out again and again, and the rules are compiled twice."""
    monkeypatch.setattr(stepper, "_BATCH_WORDS", 24)
    monkeypatch.setattr(stepper, "_SIGHTINGS", 1)
    monkeypatch.setattr(stepper, "_MEMO_WORDS", 64)
    monkeypatch.setattr(driver, "_FIRST_FUEL", 1)
    monkeypatch.setattr(driver, "_LEAST_STRETCH", 2)
    monkeypatch.setattr(jit, "_PAYING_OFF", (0,))
    game = rulebook.load("hentai-battle").compile(Options(scope="stacks"))
    space = assert_agreement(game, jobs=jobs, limit=500, keep=50)
    assert space.stopped == "limit" and space.marks
