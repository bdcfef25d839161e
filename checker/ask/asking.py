"""Answers a typed question: situate it, decide it, and explain the verdict."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

from ...grammar.errors import RulesError, error
from ...grammar.model import Game
from ..engine.budget import Budget
from ..positions.facts import Equals
from . import questions as q
from .deciding.doubts import Trial
from .deciding.granted import take_for_granted
from .deciding.inquiry import Outcome
from .deciding.narration import told_moves
from .decklist import DeckList
from .explaining.composing import compose, reply_of, without_shared
from .explaining.premises import premises
from .kinds.decks import legal_deck
from .kinds.lookup import look_up
from .kinds.needed import needed
from .kinds.plans import Plan, plan_for
from .situating.flow import is_out_of_turn
from .situating.meter import WORK, Meter
from .situating.scene import Scene, scene_for
from .unsaid.exceptions import add_exceptions
from .unsaid.ranging import brought_about, over_cards, over_groups, raisers
from .unsaid.remedies import remedies
from .verdict import NO, OPEN, UNKNOWN, YES, Proof, Unless, Verdict

_ONE_NUMBER = "only the number that is asked for is varied"
_OTHERS_TURN = "the move is made on another player's turn"


def answer(
    game: Game,
    question: q.Question,
    budget: Budget | None = None,
    *,
    quick: bool = False,
    plain: bool = False,
    prove: bool = False,
    seed: int = 0,
    work: int = WORK,
) -> Verdict:
    """
    quick   only the answer is wanted
    plain   it is about the plain situation alone, as a ruling is: nothing unsaid is varied
    prove   z3 gets a far larger budget
    """
    meter = Meter(work, budget)
    asking = _Asking(game, meter, plain, prove, seed)
    if budget is None:
        verdict: Verdict | None = asking.answer(question, quick)
    else:
        verdict = budget.attempt(asking.answer, question, quick)
    if verdict is None:
        return Verdict(UNKNOWN, "The work was stopped.", cut_short=True)
    verdict.cut_short = verdict.answer == UNKNOWN and (verdict.cut_short or meter.spent())
    return verdict


@dataclass(frozen=True, slots=True)
class _Asking:
    game: Game
    meter: Meter
    plain: bool
    prove: bool
    seed: int

    def answer(self, question: q.Question, quick: bool) -> Verdict:
        asked = question.asked
        # A proof about all play is about the cards in the box, and no more of them.
        all_play = isinstance(asked, q.Ever) or getattr(asked, "over", "") == "any"
        stated = question.states_facts
        scene = scene_for(self.game, question, self.meter, roomy=stated or not all_play)
        scene.quick = quick
        match asked:
            case q.Explain(name):
                return look_up(scene.game, name, scene.where)
            case q.LegalDeck(cards):
                kinds = (ref.kind for ref in scene.runtime.notation.refs.group(cards))
                return legal_deck(scene, DeckList(Counter(kinds)))
            case q.Needed():
                verdict = needed(scene, asked, replace(self, plain=True).answer)
                return replace(
                    verdict, proof=Proof(scene.exact, reason=_ONE_NUMBER * (not scene.exact))
                )
            case q.Ever():
                from .kinds.ever import (
                    ever,  # z3 and the searches are loaded only where they are used
                )

                return ever(scene, asked, self.seed)
            case q.Extreme(over="any" | "deck"):
                from .kinds.optima import optimum

                if stated or scene.stages:
                    message = (
                        "`for any` ranges over every position, so it takes no `given` or `after`"
                    )
                    raise error("syntax", message, scene.where, "say it after `where`")
                return optimum(scene, asked)
            case q.Can(move) if move.actions[1:] or move.actions[0].event:
                return self._any_meaning(scene, asked)
        return self._ranged(scene)

    def _any_meaning(self, scene: Scene, asked: q.Can) -> Verdict:
        """Each action takes its own situation for granted, so each is asked by itself."""
        events = [action for action in asked.move.actions if action.event]
        moves = (replace(asked.move, actions=(a,)) for a in asked.move.actions if not a.event)
        each = [replace(scene.question, asked=replace(asked, move=move)) for move in moves]
        ranks = [
            (reply != YES, reply == NO) for reply in (self.answer(one, True).answer for one in each)
        ]
        by_a_move = self.answer(each[ranks.index(min(ranks))], scene.quick) if each else None
        if by_a_move is not None and by_a_move.answer != NO:
            return by_a_move
        if by_a_move is not None and each[1:] and not scene.quick:
            for other in (self.answer(one, False) for one in each[1:]):
                _join(by_a_move, other)
        if (verdict := brought_about(scene, events, self.answer)) is not None:
            return verdict
        if any(raisers(scene, event.name) for event in events):
            return Verdict(UNKNOWN, "No one move brings it about here; a run of moves might.")
        return by_a_move or Verdict(NO, "No move leads to it.", proof=Proof(True))

    def _ranged(self, scene: Scene) -> Verdict:
        """The verdict of the plain situation, unless that lacks a card for an open argument."""
        ranges = not (self.plain or scene.exact)
        try:
            plan, trials = _decided(scene)
            verdict = compose(scene, trials, None if scene.quick else plan.explain)
        except RulesError as failure:
            illegal = ranges and failure.problems[0].code == "illegal-move"
            if illegal and (ranged := over_cards(scene, self.answer, in_asked=False)):
                return ranged
            raise
        if ranges and verdict.answer == NO and isinstance(scene.question.asked, q.Can):
            ranged = over_cards(scene, self.answer, in_asked=True)
            for end in trials[0].found.ends[:1]:
                ranged = ranged or over_groups(scene, end.line.position, self.answer)
            if ranged is not None and (ranged.answer != NO or ranged.exceptions):
                return ranged
        if not scene.quick:
            self._explain(scene, plan, trials[0].found, verdict)
        return verdict

    def _explain(self, scene: Scene, plan: Plan, first: Outcome, verdict: Verdict) -> None:
        asked, definite = scene.question.asked, verdict.answer not in OPEN
        if isinstance(asked, q.WhatHappens) and first.ends and not (definite or verdict.sides):
            verdict.moves = told_moves(scene, first.ends[0].line.moves())
        if plan.measure is None:
            without_shared(verdict)
        premises(scene, verdict, plan.reads, clock=bool(plan.stages) or plan.measure is None)
        if definite and plan.summary is not None:
            verdict.summary = plan.summary(first)
        if self.plain or not definite:
            return
        if not first.ends:  # no move fits what `most ... by` or `can` says
            verdict.proof = Proof(scene.exact, reason="no such move is legal" * (not scene.exact))
            return
        add_exceptions(scene, plan, verdict, first.ends[0], self.prove)
        self._add_own_turn(scene, verdict)
        mended = any(each.answer == YES for each in verdict.exceptions)
        if verdict.answer == NO and plan.move and isinstance(asked, q.Can) and not mended:
            changes = remedies(scene, plan.move, first.ends[0].line.position)
            verdict.unless = list(dict.fromkeys(verdict.unless + changes))

    def _add_own_turn(self, scene: Scene, verdict: Verdict) -> None:
        """The turn is taken to be Ann's, which may be all that stands in the mover's way."""
        question = scene.question
        if not isinstance(question.asked, q.Can) or verdict.answer != NO or verdict.proof is None:
            return
        action, turn, seats = question.asked.move.actions[0], scene.runtime.turn, scene.game.seats
        if scene.exact or question.after or turn in scene.situation.stated:
            return
        seat, now = action.actor, seats[scene.start[turn]]
        if seat == now and is_out_of_turn(scene.game, action.name):
            seat = seats[(seats.index(now) + 1) % len(seats)]
        if seat not in ("", now):
            fact = Equals("", "turn", seat)
            then = self.answer(replace(question, given=(*question.given, fact)), True).answer
            if then == NO and seat != action.actor:
                verdict.proof = replace(verdict.proof, proved=False, reason=_OTHERS_TURN)
            elif then != NO:
                clause = f"it is {seat}'s turn"
                verdict.exceptions.insert(0, Unless(clause, (fact,), then))
                verdict.unless.insert(0, clause)
                verdict.proof = replace(verdict.proof, unless=(clause, *verdict.proof.unless))


def _join(verdict: Verdict, other: Verdict) -> None:
    """Two noes, for two meanings of one move."""
    verdict.summary = " ".join(dict.fromkeys([verdict.summary, other.summary]))
    verdict.because += (each for each in other.because if each not in verdict.because)
    verdict.cites = list(dict.fromkeys(verdict.cites + other.cites))
    verdict.exceptions += other.exceptions
    verdict.unless = list(dict.fromkeys(verdict.unless + other.unless))
    if verdict.proof is not None and other.proof is not None:
        weaker = other.proof if verdict.proof.proved else verdict.proof
        verdict.proof = replace(weaker, unless=verdict.proof.unless + other.proof.unless)


def _decided(scene: Scene) -> tuple[Plan, list[Trial[Outcome]]]:
    plan = plan_for(scene)
    inquiry = plan.inquiry(scene)
    take_for_granted(inquiry, plan.stages, plan.move)
    # Searching a turn once for each stance is dear, and most doubts turn out not to matter.
    inquiry.loose = plan.loose
    trials = inquiry.trials(plan.judge)
    if plan.loose and reply_of(trials) in OPEN and not inquiry.meter.spent():
        trials = plan.inquiry(scene).trials(plan.judge)
    return plan, trials
