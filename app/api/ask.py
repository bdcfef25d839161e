"""Answering a rules question."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from ...checker.english.passages import Index
from ...checker.english.passages import Passage as Passage
from ...grammar.errors import RulesError, error
from ...grammar.files import may_read, read_text, split_lines
from ..accepted import accepted_file, read_accepted
from .effort import USUAL_EFFORT, Effort, budget_of
from .load import Rules, game_of, source_of
from .result import Result

if TYPE_CHECKING:
    from ...checker.ask.questions import Question
    from ...checker.ask.verdict import Reply, Verdict

_UNREAD = ("syntax", "name", "type", "notation", "usage")  # what English gets, if taken as formal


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
    headline: str  # the verdict in a line that is true by itself
    summary: str = ""
    because: tuple[Because, ...] = ()
    cites: tuple[str, ...] = ()
    sides: tuple[AnswerSide, ...] = ()
    assumed: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()  # what would give another answer
    notes: tuple[str, ...] = ()
    moves: tuple[AnswerMove, ...] = ()  # that achieve it
    position: str | None = None  # where they start, if the question did not say
    play: str | None = None  # from setup, as `replay` takes it
    evidence: str | None = None  # for a question about all play: reached, proved or exhausted
    proof: AnswerProof | None = None  # whether `unless` is complete
    passages: tuple[Passage, ...] = ()  # for English that is not decided, best first
    suggestions: tuple[str, ...] = ()  # questions close to it that are understood
    cut_short: bool = False  # the work ran out, so the answer is "unknown"


def ask(
    rules: Rules,
    question: str,
    *,
    given: str | None = None,
    prove: bool = False,
    effort: Effort = USUAL_EFFORT,
) -> Answer:
    """Answers a formal or an English question. `given` is a position. Raises `RulesError`.

    English that is not decided is "unknown", with `passages` and `suggestions`. With `prove`, z3
    gets far more work for whether facts that the question leaves out could change the answer.
    """
    return ask_after(rules, question, (), [given] if given else [], prove, effort)


def ask_after(
    rules: Rules,
    question: str,
    statements: Sequence[str],
    given: Sequence[str],
    prove: bool,
    effort: Effort,
) -> Answer:
    """`statements` are English, and are told before the question as if it began with them."""
    from ...checker.ask.asking import answer
    from ...checker.ask.parsing import looks_formal, parse

    game = game_of(rules)
    if not question.strip():
        raise error("syntax", "nothing is asked")
    with budget_of(effort) as budget:
        situation = parse(game, "0", given) if given else None
        try:
            formal = parse(game, question, given)
            if statements:
                from ...checker.english.deciding import told_first

                formal = told_first(game, formal, statements)
            verdict = answer(game, formal, budget, prove=prove, seed=effort.seed)
            return answer_of(rules, formal, verdict)
        except RulesError as failure:
            if failure.problems[0].code not in _UNREAD or looks_formal(question):
                raise
        from ...checker.english.deciding import decide

        if situation:  # so that a fault in the position is an error, and no mere lack of an answer
            answer(game, situation, budget, quick=True)
        found = decide(game, question, situation, statements, budget, prove, effort.seed)
        if found is None:
            return _undecided(rules, question, cut_short=budget.spent())
        return answer_of(rules, found.question, found.verdict, found.headline)


def completions(rules: Rules, typed: str) -> list[str]:
    """The words that may come next in an English question, or that finish its last word."""
    from ...checker.english import suggesting

    return suggesting.completions(game_of(rules), typed)


def ruling_in_words(rules: Rules, ruling_id: str) -> tuple[list[str], str]:
    """The sentences of a ruling's situation, and its question."""
    from ...checker.ask.rulings import read_ruling
    from ...checker.english.formal import in_words

    game = game_of(rules)
    ruling = next(each for each in game.rulings if each.id == ruling_id)
    return in_words(game, read_ruling(game, ruling)[0])


def _undecided(rules: Rules, question: str, cut_short: bool) -> Answer:
    from ...checker.english.suggesting import suggestions

    found = tuple(passages(rules, question))
    close = "These passages come closest." if found else "No passage has those words."
    return Answer(
        understood="",
        answer="unknown",
        headline=f"Not decided{', for the work was stopped' * cut_short}. {close}",
        passages=found,
        suggestions=() if cut_short else tuple(suggestions(game_of(rules), question)),
        cut_short=cut_short,
    )


def answer_of(rules: Rules, question: Question, verdict: Verdict, headline: str = "") -> Answer:
    from ...checker.english.headline import formal_headline

    proof = verdict.proof
    return Answer(
        understood=question.written or str(question),
        headline=headline or formal_headline(game_of(rules), question, verdict),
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
        proof=AnswerProof(proof.proved, proof.unless, proof.kept, proof.invariants, proof.reason)
        if proof
        else None,
        cut_short=verdict.cut_short,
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
def index_of(rules: Rules, more: tuple[Passage, ...] = ()) -> Index:
    return Index(game_of(rules), list(_printed(rules)), rules.quote, [*_findings(rules), *more])


def _printed(rules: Rules) -> Iterator[tuple[str, str]]:
    path = source_of(rules)
    lines = split_lines(read_text(path)) if path and may_read(path) and path.is_file() else []
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield f"{rules.id}:{number}", " ".join(line.split())


def _findings(rules: Rules) -> Iterator[Passage]:
    """Those that the designer has accepted, with the reason. Others would take a whole check."""
    for name, each in read_accepted(accepted_file(rules.path)).items():
        yield Passage(name, each.why, (), "finding")
