"""Working a question out under every stance."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from ....grammar.core import Position, Site
from ...engine.interpreter import Note, Pick, Step
from ..situating.meter import Meter
from ..situating.scene import Scene
from ..verdict import DEPENDS, UNKNOWN, Reply, Side
from .doubts import Doubt, Stance, Stances, Trial
from .lines import Line
from .lumping import Lumps
from .walker import Walker

NOT_LEGAL = "the moves are not legal"

TOO_MANY = "There are too many ways for the moves to go."

_CHEAP = 3_000  # work
_ENOUGH_STANCES = 80  # once some of them disagree


@dataclass(slots=True)
class End:
    """The answer at the end of one line."""

    line: Line
    answer: Reply
    picks: Sequence[Pick] = ()
    notes: Sequence[Note] = ()  # of the expression that was asked
    offers: Sequence[Step] = ()  # of the move that was asked, the telling ones first
    faults: Sequence[Site] = ()  # that left the answer open
    summary: str = ""


@dataclass(slots=True)
class Outcome:
    """The answer under one stance."""

    answer: Reply
    ends: list[End] = field(default_factory=list)  # those that show why, the main one first
    summary: str = ""
    sides: list[Side] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    faults: list[Site] = field(default_factory=list)
    blocked: Line | None = None
    ruled_out: bool = False  # a choice or roll that the question states does not come up
    witness: bool = False  # the moves of the first end are part of the answer
    ruled: list[Site] = field(default_factory=list)


Judge = Callable[[Walker, Position], Outcome]


class Inquiry:
    """The cards named in `telling` are told from all others; with `exact_cards`, every card is."""

    def __init__(
        self,
        scene: Scene,
        exact_cards: bool = False,
        work: int | None = None,
        telling: tuple[object, ...] | None = None,
    ) -> None:
        self.scene = scene
        self.meter = scene.meter if work is None else Meter(work, scene.meter.budget)
        self.loose = False
        self._doubts: dict[Hashable, Doubt] = {}
        question, named = scene.question, scene.runtime.kinds_in
        telling = (question.after, question.asked) if telling is None else telling
        self._lumps = Lumps(scene.runtime, named(telling), named(question), exact_cards)

    def trials(
        self, judge: Judge, start: Position | None = None, first_only: bool = False
    ) -> list[Trial[Outcome]]:
        """Just one, which is `unknown`, if the budget ran out before any disagreed."""
        scene, found = self.scene, list[Trial[Outcome]]()
        start, before = scene.start if start is None else start, self.meter.left
        agreed, left_out = True, list[Trial[Outcome]]()
        try:
            for stance in Stances(scene.game, self._doubts, frozenset(scene.situation.readings)):
                stance.loose = self.loose
                outcome = self._under(stance, judge, start)
                if outcome.answer == UNKNOWN and self.meter.spent():
                    if agreed and found:
                        said = f"Under the {len(found)} ways of taking the rules that were tried,"
                        outcome = found[0].found
                        outcome.notes.append(f"{said} the answer is {outcome.answer}.")
                        outcome.answer, outcome.summary = UNKNOWN, "There are too many to try."
                    return [Trial({}, UNKNOWN, outcome)] if agreed else found
                (left_out if outcome.ruled_out else found).append(
                    Trial(dict(stance.met), outcome.answer, outcome)
                )
                agreed &= outcome.ruled_out or outcome.answer == found[0].answer
                # No other stance could make it definite, so they are not worth much more work.
                dear = outcome.answer == DEPENDS and before - self.meter.left > _CHEAP
                if first_only or dear or (not agreed and len(found) >= _ENOUGH_STANCES):
                    break
        finally:
            self._lumps.close()
        return found or left_out

    def _under(self, stance: Stance, judge: Judge, start: Position) -> Outcome:
        while True:
            stance.met.clear()
            self._lumps.stand_ins = set()
            walker = Walker(self.scene.runtime, stance, self._lumps, self.meter)
            outcome = judge(walker, stance.applied(start))
            outcome.ruled = list(walker.ruled)
            if not self._lumps.refined():
                return outcome
            if self.meter.spent():
                return outcome if outcome.answer == UNKNOWN else Outcome(UNKNOWN, summary=TOO_MANY)
