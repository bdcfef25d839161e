"""The solver is held to the interpreter, on moves met in seeded random play."""

import random
from contextlib import suppress
from itertools import islice

import pytest
from generated_games import generated_game

from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.checker.search.proofs import contrast
from rulelawyer.grammar import core
from rulelawyer.grammar.core import Role, Space
from rulelawyer.grammar.rulebook import load
from rulelawyer.solver.context import Context, room
from rulelawyer.solver.goals import After, AllOf, Completes, Passed, Stopped, Then
from rulelawyer.solver.invariants import Invariants
from rulelawyer.solver.logic import Term
from rulelawyer.solver.model import Model
from rulelawyer.solver.replaying import Replayer
from rulelawyer.solver.results import Difference, Impossible, Witness
from rulelawyer.solver.run import Ending
from rulelawyer.solver.scales import FULL, INFORMED, ROUGH
from rulelawyer.solver.solver import Solver
from rulelawyer.solver.terms import Terms
from rulelawyer.solver.tidying import tidied
from rulelawyer.solver.work import Spent, Undecided, Work

RULEBOOKS = ["hero-realms", "hentai-battle", "hercules-xena", "tibus", "urealms"]


def slow(*values):
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


def compiled(name):
    return generated_game(name) if isinstance(name, int) else load(name).compile()


def played(game, interpreter, rng, count):
    """Traced steps with the positions before them; refused and cut ones too."""
    position, tries = None, 0
    for _ in range(count):
        if position is None or tries > 20 or not interpreter.entries(position):
            cells, tries = list(game.program.blank()), 0
            for array in (ambiguity.array for ambiguity in game.ambiguities.values()):
                cells[array.offset] = rng.randint(array.low[0], array.high[0])
            position = tuple(cells)
        entries = interpreter.entries(position)
        (entry,) = rng.choices(entries, [len(each.offer) for each in entries])
        step = interpreter.run(position, entry, lambda c: rng.choice(c.options), trace=True)
        yield position, step
        position, tries = step.position or position, 0 if step.position else tries + 1


def solver_of(game, interpreter, effort):
    def samples():
        steps = played(game, interpreter, random.Random(0), 200)
        return [step.position for _, step in steps if step.position]

    return Solver(game, interpreter, effort, contrast=contrast, samples=samples)


def passed(step):
    return [note for note in step.notes if not (note.site.role is Role.NEED and note.values)]


def model_of(board, run, position, step):
    values = {**board.plain, **{cell: position[at] for cell, at in board.offsets.items()}}
    model, options = Model({}, values), list(step.choices)
    for chosen in run.choices.values():
        if options and model.value(chosen.reached):
            if isinstance(chosen.option, Term):
                values[chosen.option] = options[0]
            options.pop(0)
    return model


@pytest.mark.parametrize(
    "name", [1, 2, 5, "tic-tac-toe", *slow(0, 3, 4, *range(6, 120), *RULEBOOKS)]
)
def test_a_move_over_every_position_ends_as_the_interpreter_says(name):
    game, terms, compared = compiled(name), Terms(), 0
    interpreter, context = Interpreter(game.program), Context(game, terms, Work(terms, 3, bool))
    context.work.allow(10**8)
    arrays = [array for array in game.program.arrays if array.space is Space.POSITION]
    everything, ends = frozenset(game.program.sites), {}
    with room():
        for position, step in played(game, interpreter, random.Random(1), 40):
            board = context.board(FULL, step.entry)
            try:
                run = context.run(step.entry, board, FULL)
            except Undecided:
                continue
            model = model_of(board, run, position, step)
            assert board.position(model) == position
            assert all(map(model.value, [*board.musts, *board.sorted, run.enabled]))
            if not model.value(run.exact):
                continue
            compared += 1
            assert model.value(run.ends(Ending.REFUSED)) == bool(step.refusals)
            assert model.value(run.ends(Ending.CUT)) == (step.cut is not None)
            events = [e for e in run.passed(everything) if model.value(e.guard)]
            marks = {(e.site, *map(model.value, e.values)) for e in events if model.value(e.alive)}
            laps = {mark[:-1] for mark in ((n.site, *n.values) for n in step.notes)}
            notes = {(n.site, *n.values) for n in passed(step) if n.site.role is not Role.LAP}
            assert marks - notes <= laps and notes <= marks
            if step.position is not None:
                end = ends.setdefault(run, tidied(terms, game.program, run.end))
                cells = [model.value(end[a].load(n)) for a in arrays for n in range(a.size)]
                assert tuple(cells) == step.position
    assert compared


def goals_met(game, step, rng):
    notes = passed(step)
    faults = [note for note in notes if note.site.role is Role.FAULT]
    for note in [*faults[:2], *rng.sample(notes, min(1, len(notes)))]:
        yield AllOf(Passed(note.site), *[Completes()] * (step.position is not None))
    if len(notes) > 1:
        first, second = sorted(rng.sample(range(len(notes)), 2))
        yield Then(Passed(notes[first].site), Passed(notes[second].site))
    if step.cut or step.refusals:
        yield Stopped(step.cut or step.refusals[0])
    elif variables := [v.array for v in game.variables if v.array.size]:
        array = rng.choice(variables)
        value = core.Const(step.position[array.offset])
        yield After(core.Binary("==", core.Load(array, core.Const(0)), value))


@pytest.mark.parametrize("name", [0, *slow(*range(1, 80), *RULEBOOKS)])
def test_what_play_has_shown_is_never_called_impossible(name):
    game, rng = compiled(name), random.Random(2)
    interpreter = Interpreter(game.program)
    solver = solver_of(game, interpreter, 0.5)
    steps = [step for _, step in played(game, interpreter, rng, 120)]
    asked = dict.fromkeys((s.entry, goal) for s in steps for goal in goals_met(game, s, rng))
    results = []
    for entry, goal in rng.sample(list(asked), min(10, len(asked))):
        results.append(found := solver.find(goal, entry, shrink=len(results) < 3))
        assert not isinstance(found, Impossible), (entry, goal)
        if isinstance(found, Witness):
            assert interpreter.tidy(found.position) == found.position
            assert interpreter.replay(found.position, entry, found.choices).position == found.after
    assert sum(isinstance(found, Witness) for found in results) > len(results) // 2


@pytest.mark.parametrize("name", [2, 3, *slow(*range(4, 80), *RULEBOOKS)])
def test_no_rough_proof_rules_out_what_play_has_shown(name, monkeypatch):
    monkeypatch.setattr("rulelawyer.solver.solver.SCALES", (INFORMED, ROUGH))
    game, rng = compiled(name), random.Random(4)
    interpreter = Interpreter(game.program)
    solver = solver_of(game, interpreter, 0.3)
    steps = [step for _, step in played(game, interpreter, rng, 120)]
    asked = dict.fromkeys((s.entry, goal) for s in steps for goal in goals_met(game, s, rng))
    for entry, goal in rng.sample(list(asked), min(8, len(asked))):
        assert not isinstance(solver.find(goal, entry), Impossible), (entry, goal)


@pytest.mark.parametrize("name", [4, *slow(*range(5, 60), *RULEBOOKS)])
def test_a_guess_that_play_breaks_is_never_proved(name):
    game, terms, rng = compiled(name), Terms(), random.Random(5)
    interpreter, context = Interpreter(game.program), Context(game, terms, Work(terms, 0.3, bool))
    ends = [step.position for _, step in played(game, interpreter, rng, 150) if step.position]
    context.work.allow(300_000)
    invariants = Invariants(context, Replayer(interpreter, context.work), ends[:4])
    false = dict.fromkeys(fact for end in ends for fact in invariants.facts.broken(end, ()))
    for fact in rng.sample(list(false), min(6, len(false))):
        context.work.allow(300_000)
        with room(), suppress(Spent):
            assert invariants.prove([fact]) is None, invariants.facts.text(fact)
    assert not all(map(invariants.facts.stands, false)) or not false


def ends(interpreter, position, entry, start=()):
    """Where the paths that begin with these choices end; None if that is not known for sure."""
    waiting = list(start)

    def narrow(choice):
        return [waiting.pop(0)] if waiting else choice.options

    steps = list(islice(interpreter.successors(position, entry, narrow=narrow), 200))
    sure = len(steps) < 200 and all(step.position for step in steps)
    return {step.position for step in steps} if sure else None


def forks_that_differ(interpreter, position, step):
    fault = None
    for note in step.notes:
        fault = note.site if note.site.forks else fault
        if note.site.role is Role.FORK and fault:
            starts = [(*step.choices[: note.picks], n) for n in step.picks[note.picks].options[:2]]
            sides = [ends(interpreter, position, step.entry, start) for start in starts]
            if None not in sides and sides[0] != sides[-1]:
                yield fault
            fault = None


def readings_that_differ(game, interpreter, position, step):
    for name in {note.site.subject for note in step.notes if note.site.role is Role.READING}:
        at = game.ambiguities[name].array.offset
        starts = [(*position[:at], n, *position[at + 1 :]) for n in (0, 1)]
        sides = [ends(interpreter, start, step.entry) for start in starts]
        if None not in sides:
            one, other = ({end[:at] + end[at + 1 :] for end in side} for side in sides)
            if one != other:
                yield name


@pytest.mark.parametrize("name", [0, 6, *slow(*range(7, 120), *RULEBOOKS)])
def test_what_differs_in_play_is_never_called_the_same(name):
    game, forks, readings = compiled(name), {}, {}
    interpreter = Interpreter(game.program)
    solver = solver_of(game, interpreter, 0.5)
    for position, step in played(game, interpreter, random.Random(3), 80):
        forks |= dict.fromkeys(forks_that_differ(interpreter, position, step), step.entry)
        readings |= dict.fromkeys(
            readings_that_differ(game, interpreter, position, step), step.entry
        )
    results = [solver.fork(site, entry) for site, entry in islice(forks.items(), 3)]
    results += [solver.readings(each, readings[each]) for each in sorted(readings)[:2]]
    if not results:
        pytest.skip("no side of a fork differed in this game's play")
    assert not any(isinstance(found, Impossible) for found in results)
    assert all(f.one.after != f.other.after for f in results if isinstance(f, Difference))
