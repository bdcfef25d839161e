"""Plays that show a cause, in a form that can pass between processes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from ...grammar.core import Position
from ...grammar.model import Game, Options
from ..engine.interpreter import Interpreter, Note
from ..search.faults.causes import TODO, Cause, causes_of, is_guess, is_skip
from ..search.routes import Play, Route

# These are about how things stand, which any rule that is not written yet could change.
_ABOUT_STATE = ("stuck", "endless", "false-claim")


@dataclass(frozen=True, slots=True)
class Counterexample:
    """Moves from setup, or with `possible` and `latent` evidence from the solver's position."""

    cause: Cause
    options: Options
    start: Position
    moves: tuple[tuple[int, tuple[int, ...]], ...]  # each move's entry, and its choices
    evidence: Literal["reached", "possible", "latent"] = "reached"
    skips: tuple[Cause, ...] = ()  # the gaps that the play gets past by leaving out a step
    todo: tuple[str, ...] = ()  # the unwritten rules that the cause rests on
    cost: int = 0  # see Route.cost
    exact: bool = False  # from a search that leaves no shorter or cleaner play
    shrunk: bool = False

    @property
    def clean(self) -> bool:
        return self.evidence == "reached" and not self.skips and not self.todo

    @property
    def rank(self) -> tuple[int, ...]:
        """The least is the best."""
        grade = ("reached", "possible", "latent").index(self.evidence)
        return grade, bool(self.todo), bool(self.skips), not self.exact, self.cost

    def route(self, interpreter: Interpreter) -> Route:
        return Play(self.start, self.moves).route(interpreter)


def example_of(
    game: Game, cause: Cause, route: Route, note: Note | None, exact: bool = False
) -> Counterexample:
    """`note` is where in its last move the play shows the cause; None for after it."""
    notes = [each for step in route.steps for each in step.notes]
    if note is not None:
        last = route.steps[-1].notes
        notes = notes[: len(notes) - len(last) + last.index(note)]
    if cause.kind == "false-claim" and note is not None:
        # A claim that fails in the very move that runs short is the text's own promise broken.
        # Where the same event runs short, the claim and the gap are one cause.
        skipped = [each for step in route.steps[:-1] for each in step.notes]
        skipped += [each for each in route.steps[-1].notes if each.site.subject == cause.subject]
    else:
        skipped = notes
    # Nobody is known to run short where the amount was made up.
    short = note is not None and note.site.bound is not None
    gaps = (n.site for n in skipped if is_skip(n.site) or (short and is_guess(game, n.site)))
    skips = dict.fromkeys(causes_of(game.program)[site] for site in gaps)
    skips.pop(replace(cause, caller=""), None)
    about_state = cause.kind in _ABOUT_STATE or (note is not None and is_skip(note.site))
    unwritten = [each.site for each in notes if each.site.fault == TODO]
    todo = (r for s in unwritten if about_state or s.subject == cause.subject for r in s.rules)
    entries = game.program.entries
    moves = tuple((entries.index(step.entry), step.choices) for step in route.steps)
    rests_on = tuple(sorted(set(todo)))
    return Counterexample(
        cause, game.options, route.start, moves, "reached", (*skips,), rests_on, route.cost, exact
    )


def keep_best(examples: dict[Cause, Counterexample], example: Counterexample) -> None:
    if example.cause not in examples or example.rank < examples[example.cause].rank:
        examples[example.cause] = example
