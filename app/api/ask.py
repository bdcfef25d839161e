"""Answering a rules question."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from ...grammar.errors import RulesError
from .effort import USUAL_EFFORT, Effort, budget_of
from .load import Rules, game_of
from .result import Result

if TYPE_CHECKING:
    from ...checker.ask.question import Question
    from ...checker.ask.verdict import Reply, Verdict
    from ...checker.engine.budget import Budget
    from ...grammar.model import Game


@dataclass(frozen=True, slots=True)
class Because:
    rule: str
    text: str
    cites: tuple[str, ...]
    implied: bool
    note: str  # the part that it played
    decisive: bool  # else it lies behind those that are, or was looked at and did not apply


@dataclass(frozen=True, slots=True)
class AnswerSide:
    when: str
    answer: str | int | Fraction | list[str]
    settle: str  # the flags that pick this side, if any do


@dataclass(frozen=True, slots=True)
class AnswerMove:
    move: str
    changes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class AnswerProof:
    """What z3 says of the facts that the question leaves out."""

    proved: bool  # that the answer holds whatever they are, but for `unless`
    unless: tuple[str, ...]  # each gave another answer in the interpreter
    kept: tuple[str, ...]  # what was not free, besides the stated facts
    invariants: tuple[str, ...]  # that the proof uses
    reason: str  # why it is not proved


@dataclass(frozen=True, slots=True)
class Answer(Result):
    """`answer` is "yes", "no", a number, a fraction, a name or a list; or else "depends",
    "unspecified", "discretion" or "unknown".
    """

    understood: str  # the question in the formal syntax
    answer: str | int | Fraction | list[str]
    summary: str
    because: tuple[Because, ...]
    cites: tuple[str, ...]
    sides: tuple[AnswerSide, ...]
    assumed: tuple[str, ...]
    unless: tuple[str, ...]  # small changes that would give another answer
    notes: tuple[str, ...]
    moves: tuple[AnswerMove, ...]  # that achieve it
    position: str | None  # where they start, if the question did not say
    play: str | None  # from setup, as `replay` takes it
    evidence: str | None  # for a question about all play: reached, proved or exhausted
    proof: AnswerProof | None = None  # only when it is asked for


def ask(
    rules: Rules,
    question: str,
    *,
    given: str | None = None,
    prove: bool = False,
    effort: Effort = USUAL_EFFORT,
) -> Answer:
    """Answers a formal or an English question. `given` is a position. Raises `RulesError`.

    With `prove`, z3 is asked whether facts that the question leaves out could change the answer.
    """
    with budget_of(effort) as budget:
        game, facts = game_of(rules), (given,) if given and given.strip() else ()
        formal, verdict = _answered(game, question, facts, budget, effort.seed)
        answer = answer_of(rules, formal, verdict)
        if not prove:
            return answer
        from ...checker.ask.proving import proof_of

        found = proof_of(game, formal, verdict.answer, budget)
        proof = AnswerProof(found.proved, found.unless, found.kept, found.invariants, found.reason)
        return replace(answer, proof=proof)


def _answered(
    game: Game, text: str, given: tuple[str, ...], budget: Budget, seed: int
) -> tuple[Question, Verdict]:
    from ...checker.ask.answering import answer
    from ...checker.ask.formal import looks_formal, read_question

    try:
        question = read_question(text)
        question = replace(question, given=(*given, *question.given))
        return question, answer(game, question, budget, seed=seed)
    except RulesError as failure:
        if failure.problems[0].code in ("illegal-move", "limit"):
            raise
        from ...checker.english import answer_english

        try:
            return answer_english(game, text, given, budget)
        except RulesError as other:
            misread = other.problems[0].code == "question" and looks_formal(text)
            raise (failure if misread else other) from None


def answer_of(rules: Rules, question: Question, verdict: Verdict) -> Answer:
    return Answer(
        understood=str(question),
        answer=plain_reply(verdict.answer),
        summary=verdict.summary,
        because=because_of(rules, verdict),
        cites=tuple(verdict.cites),
        sides=tuple(AnswerSide(s.when, plain_reply(s.answer), s.settle) for s in verdict.sides),
        assumed=tuple(verdict.assumed),
        unless=tuple(verdict.unless),
        notes=tuple(verdict.notes),
        moves=tuple(AnswerMove(move, tuple(changes)) for move, changes in verdict.moves),
        position=verdict.position,
        play=verdict.play,
        evidence=verdict.evidence,
    )


def because_of(rules: Rules, verdict: Verdict) -> tuple[Because, ...]:
    known = game_of(rules).rules
    return tuple(
        Because(name, rule.text or rule.source.split("\n")[0], rule.cites, rule.implied, note, near)
        for name, note, near in verdict.because
        if (rule := known.get(name)) is not None
    )


def plain_reply(reply: Reply) -> Reply:
    """A chance of 0 or 1 is a number like any other."""
    return int(reply) if isinstance(reply, Fraction) and reply.denominator == 1 else reply
