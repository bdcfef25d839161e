"""Answering every way that a sentence can be taken, and giving an answer only if they agree."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...grammar.errors import RulesError
from ...grammar.model import Game
from ..ask.answering import answer
from ..ask.question import Can, Possibly, Question
from ..ask.verdict import NO, OPEN, YES, Reply, Verdict
from ..engine.budget import Budget
from .asking import plan
from .meaning import Clause, Query, UnclearError
from .scenes.scene import Pick, Plan
from .scenes.survey import survey_of
from .tidying import expected, tidied

_MOST_WAYS = 60
_SLACK = 3  # how much dearer than the cheapest parse one may be, and still be tried


class DoubtError(Exception):
    """Fair readings give different answers."""

    def __init__(self, sides: Sequence[tuple[str, Reply]]) -> None:
        super().__init__(sides)
        self.sides = sides


@dataclass(slots=True)
class Outcome:
    plan: Plan
    reply: Reply
    choices: dict[str, int]
    formal: Reply  # before it was converted
    unless: list[str] = field(default_factory=list)
    summary: str = ""


class Decider:
    def __init__(self, game: Game, given: Sequence[str], budget: Budget | None) -> None:
        self._game, self._given, self._budget = game, given, budget
        self._replies: dict[str, Reply | None] = {}
        self._doubts = 0  # how many answers were found and not trusted
        self.complaints: list[str] = []  # why parses made no question, where that is known

    def decide(self, parses: Sequence[tuple[int, Query]]) -> tuple[Question, Verdict] | None:
        near = [((c, not _is_wording(q)), q) for c, q in parses if c <= parses[0][0] + _SLACK]
        near = [(tier, tidied(survey_of(self._game), query)) for tier, query in near]
        for tier in sorted({tier for tier, _ in near}):
            settled = (self._settle(query) for each, query in near if each == tier)
            if outcomes := [each for each in settled if each]:
                if any(each.reply != outcomes[0].reply for each in outcomes):
                    sides = {str(each.plan.question): each.reply for each in outcomes}
                    raise DoubtError(list(sides.items()))
                return self._in_full(outcomes[0])
        return None

    def _in_full(self, outcome: Outcome) -> tuple[Question, Verdict]:
        question = outcome.plan.question
        verdict = answer(self._game, question, self._budget)
        if verdict.answer != outcome.reply and verdict.answer not in OPEN:
            notes = [*verdict.notes, f"The formal question's own answer is: {verdict.answer}"]
            summary = outcome.summary or verdict.summary
            verdict = replace(
                verdict, answer=outcome.reply, unless=[], summary=summary, notes=notes
            )
        verdict.unless += outcome.unless
        return question, verdict

    def _settle(self, query: Query) -> Outcome | None:
        """The first choices that work, held against each other choice in turn."""
        picks: dict[str, Pick] = {}
        base = self._outcome(query, {}, picks)
        for key, index in _others(picks) if base is None else ():
            fair = index < picks[key].plain and picks[key].kind != "every"
            if fair and (base := self._outcome(query, {key: index}, picks)):
                break
        if base is None:
            return None
        tried = [("", 0, base)]
        for key, index in _others(picks):
            wanted = index < picks[key].plain or isinstance(base.plan.question.asked, Can)
            if wanted and base.choices.get(key, 0) != index:
                fixed = {k: n for k, n in base.choices.items() if picks[k].kind in _COMPARED}
                # A card that is only tried as an exception gets the move as it stands.
                attempt = self._outcome if index < picks[key].plain else self._climbed
                if other := attempt(
                    query, {**(fixed if index < picks[key].plain else base.choices), key: index}, {}
                ):
                    tried.append((key, index, other))
                elif picks[key].kind == "every":
                    return None
        plain = [(k, n, o) for k, n, o in tried if not k or n < picks[k].plain]
        # A card that leaves the answer open is an exception, if most cards settle it.
        odd = [s for s in plain if s[0] and picks[s[0]].kind == "sample" and s[2].reply in OPEN]
        if base.reply not in OPEN and 2 * len(odd) < len(plain):
            plain = [side for side in plain if side not in odd]
        else:
            odd = []
        if any(each.reply != base.reply for _, _, each in plain):
            plain = [side for side in plain if self._is_telling(query, side[2], picks, side[0])]
            if not plain or any(each.reply != plain[0][2].reply for _, _, each in plain):
                raise DoubtError(_sides(base, tried, picks))
            base = plain[0][2]
        base.unless = [
            f"the card is one such as {picks[key].labels[index]}"
            for key, index, other in tried
            if key and index >= picks[key].plain and other.reply not in (base.reply, *OPEN)
        ]
        base.unless += [
            f"the card is {picks[k].labels[n]}, which leaves it open" for k, n, _ in odd
        ]
        return base

    def _is_telling(self, query: Query, outcome: Outcome, picks: dict[str, Pick], key: str) -> bool:
        """A no says nothing of the question if that card cannot make the move in any case."""
        question = outcome.plan.question
        sampled = (
            picks[key].kind == "sample" if key else "sample" in (p.kind for p in picks.values())
        )
        if outcome.reply != NO or not sampled or not isinstance(question.asked, Can):
            return True
        if not isinstance(query.about, Clause) or not query.about.frames:
            return True
        bare = Query("clause", replace(query.about, extras=()))
        own = {
            k: n for k, n in outcome.choices.items() if picks.get(k) and picks[k].kind == "sample"
        }
        control = self._outcome(bare, own, {})
        return control is None or control.reply != NO

    def _outcome(
        self, query: Query, choices: Mapping[str, int], picks: dict[str, Pick]
    ) -> Outcome | None:
        """Settles the picks that need not be compared: ways, rungs and what must all hold."""
        best: Outcome | None = None
        waiting = [dict(choices)]
        for _ in range(_MOST_WAYS):
            if not waiting:
                break
            chosen = waiting.pop(0)
            seen: dict[str, Pick] = {}
            doubts = self._doubts
            found = self._climbed(query, chosen, seen)
            instead = ["instead"] * (doubts == self._doubts)
            picks.update(seen)
            more = []
            for key, pick in seen.items():
                if key not in chosen and (
                    pick.kind == "way" or (not found and pick.kind in ("else", *instead))
                ):
                    more += [{**chosen, key: index} for index in range(1, len(pick.labels))]
                    chosen = {**chosen, key: 0}
            waiting = sorted([*waiting, *more], key=lambda each: sum(map(bool, each.values())))
            if found and (best is None or _hope(found) > _hope(best)):
                best = found
            if best and (_hope(best) == 2 or not _any_will_do(best)):
                break
        return best

    def _climbed(
        self, query: Query, choices: dict[str, int], picks: dict[str, Pick]
    ) -> Outcome | None:
        found = self._all_of(query, choices, picks)
        if "rung" not in picks or found is None:
            return found
        for rung in range(len(picks["rung"].labels)):
            found = self._all_of(query, {**choices, "rung": rung}, picks)
            if found is None or found.reply in OPEN:
                return found
            if found.reply != YES:
                summary = f"{rung} can be, and one more cannot."
                return (
                    replace(found, reply=rung, summary=summary, choices=choices) if rung else None
                )
        self.complaints.append(f"no limit was found: {len(picks['rung'].labels)} are allowed")
        return None

    def _all_of(
        self, query: Query, choices: dict[str, int], picks: dict[str, Pick]
    ) -> Outcome | None:
        found = first = self._one(query, choices, picks)
        for key, pick in list(picks.items()):
            for index in range(1, len(pick.labels) if pick.kind == "also" else 0):
                if found and found.reply in (YES, *OPEN):
                    then = self._one(query, {**choices, key: index}, picks)
                    found = (
                        found if found.reply in OPEN and (not then or then.reply != NO) else then
                    )
        if found and first and found.reply == YES and not found.plan.convert:
            found = first
        return found and replace(found, choices=choices)

    def _one(self, query: Query, choices: dict[str, int], picks: dict[str, Pick]) -> Outcome | None:
        try:
            made = plan(survey_of(self._game), query, self._given, choices, picks)
        except UnclearError as unclear:
            self.complaints += unclear.args
            return None
        if any(self._reply(check) not in (YES, 1) for check in made.checks):
            return None
        reply = self._reply(made.question)
        self._doubts += reply in made.doubted
        if reply is None or reply in made.doubted:
            return None
        meant = made.convert(reply) if made.convert else reply
        if made.only_yes and meant == NO:
            return None
        return Outcome(made, meant, choices, reply) if _is_of_kind(meant, query, made) else None

    def _reply(self, question: Question) -> Reply | None:
        if (text := str(question)) not in self._replies:
            try:
                self._replies[text] = answer(self._game, question, self._budget, quick=True).answer
            except RulesError as failure:
                self._replies[text] = None
                self.complaints.append(f"read as `{text}`, {failure.problems[0].message}")
        return self._replies[text]


_COMPARED = ("reading", "every", "sample")


def _is_of_kind(reply: Reply, query: Query, made: Plan) -> bool:
    """A yes to "how many", or a number to "can I", shows that the question was misread."""
    wanted = "" if reply in OPEN or "rung" in made.picks else expected(query)
    return {"number": isinstance(reply, int) and reply >= 0, "flag": reply in (YES, NO)}.get(
        wanted, True
    )


def _is_wording(query: Query) -> bool:
    """Whether the whole question is one of the author's wordings of a term."""
    about = query.about
    framed = isinstance(about, Clause) and about.frames and not about.extras and not query.extras
    return bool(framed) and about.frames[0].kind == "term"


def _others(picks: Mapping[str, Pick]) -> list[tuple[str, int]]:
    compared = [(key, pick) for key, pick in picks.items() if pick.kind in _COMPARED]
    return [(key, index) for key, pick in compared for index in range(1, len(pick.labels))]


def _any_will_do(outcome: Outcome) -> bool:
    made = outcome.plan
    return made.existential or (
        isinstance(made.question.asked, Can | Possibly) and "rung" not in made.picks
    )


def _hope(outcome: Outcome) -> int:
    """Of the formal question: 2 for a yes, 0 for a no."""
    reply = outcome.reply if outcome.plan.existential else outcome.formal
    return 2 if reply == YES else 0 if reply == NO else 1


def _sides(
    base: Outcome, tried: Sequence[tuple[str, int, Outcome]], picks: Mapping[str, Pick]
) -> list[tuple[str, Reply]]:
    key = next(k for k, n, each in tried if k and n < picks[k].plain and each.reply != base.reply)
    labels = picks[key].labels
    others = [(labels[n], each.reply) for k, n, each in tried if k == key and n < picks[k].plain]
    return [(labels[base.choices.get(key, 0)], base.reply), *others]
