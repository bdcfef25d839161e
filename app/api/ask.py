"""Answering a rules question."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from ...checker.english.passages import Index
from ...checker.english.passages import Passage as Passage
from ...grammar.errors import RulesError
from ...grammar.files import read_text, split_lines
from ..accepted import accepted_file, read_accepted
from .effort import USUAL_EFFORT, Effort, budget_of
from .load import Rules, game_of, source_of
from .result import Result

if TYPE_CHECKING:
    from ...checker.ask.question import Question
    from ...checker.ask.verdict import Reply, Verdict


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
    passages: tuple[Passage, ...] = ()  # for English that is not decided, best first
    suggestions: tuple[str, ...] = ()  # questions close to it that are understood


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
    from ...checker.ask.answering import answer
    from ...checker.ask.formal import looks_formal, read_question

    with budget_of(effort) as budget:
        game, facts = game_of(rules), (given,) if given and given.strip() else ()
        try:
            formal = read_question(question)
            formal = replace(formal, given=(*facts, *formal.given))
            verdict = answer(game, formal, budget, seed=effort.seed)
        except RulesError as failure:
            if failure.problems[0].code in ("illegal-move", "limit") or looks_formal(question):
                raise
            found = tuple(passages(rules, question))
            return Answer(
                "", "unknown", "", (), (), (), (), (), (), (), None, None, None, None, found
            )
        result = answer_of(rules, formal, verdict)
        if not prove:
            return result
        from ...checker.ask.proving import proof_of

        sure = proof_of(game, formal, verdict.answer, budget)
        proof = AnswerProof(sure.proved, sure.unless, sure.kept, sure.invariants, sure.reason)
        return replace(result, proof=proof)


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


def passages(rules: Rules, words: str, *, count: int = 3) -> list[Passage]:
    """The passages that best match the words, best first."""
    return index_of(rules).best(words, count)


@functools.lru_cache(maxsize=16)
def index_of(rules: Rules) -> Index:
    return Index(game_of(rules), list(_printed(rules)), rules.quote, _findings(rules))


def _printed(rules: Rules) -> Iterator[tuple[str, str]]:
    path = source_of(rules)
    lines = split_lines(read_text(path)) if path and path.is_file() else []
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield f"{rules.id}:{number}", " ".join(line.split())


def _findings(rules: Rules) -> Iterator[Passage]:
    """Those that the designer has accepted, with the reason. Others would take a whole check."""
    for name, each in read_accepted(accepted_file(rules.path)).items():
        yield Passage(name, each.why, (), "finding")
