"""How sure a check is of what it did not find. Nothing is rounded up."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple, get_args

from ...grammar.model import Options
from ..explain import Words, listed, spaced
from ..explain.english import quoted
from ..search.faults.causes import ANY_CASCADE, NO_END, TODO, Cause
from ..search.settings import settings_text, versions_text
from .dead_rules import dead_rule
from .knowledge import SETTLED, Knowledge
from .prove import Answer
from .results import Grade, Obligation

GRADES: tuple[Grade, ...] = get_args(Grade)  # from the firmest down
_GENERAL = {
    ANY_CASCADE: "every loop and chain of triggers ends",
    NO_END: "the game can always still end",
}
_CLAIMS = {
    "conflict": "{rules} never disagree on {subject}",
    "mismatch": "the conditions of {rules} for {subject} never come apart",
    "gap": "the rules always cover {subject}",
    "order": "the order of {rules} in {subject} never matters",
    "ambiguity": "the readings of {subject} never play differently",
    "leak": "no hidden card is given away in {subject}",
    "unverifiable": "others can check that {rules} is kept to",
    "stuck": "somebody always has a move in {subject}",
    "false-claim": "{rules} holds",
}
LISTED_CARDS = "with the listed cards"
_CUT_SHORT = "the check was cut short"


def obligations_of(known: Knowledge) -> list[Obligation]:
    asked = dict.fromkeys(c for options in known.versions for c in known.questions(options))
    found = [_graded(known, cause) for cause in asked if not known.shown(cause)]
    for name in known.unwritten:
        claim, basis = f"{quoted(spaced(name))} fits with the rest", "it is not written yet"
        found.append(Obligation(Cause(TODO, name).id, TODO, (name,), claim, "unknown", basis))
    unchecked = [settings_text(o) for o in known.versions if o not in known.surveys]
    for text in unchecked + ["every other combination of settings"] * (not known.every_version):
        claim, cause = (
            f"the rules hold with {_in_words(text) or 'the usual settings'}",
            Cause("settings", text),
        )
        found.append(Obligation(cause.id, cause.kind, (), claim, "unknown", "not checked"))
    return sorted(found, key=lambda each: (GRADES.index(each.grade), each.id))


def _graded(known: Knowledge, cause: Cause) -> Obligation:
    words = {
        "rules": Words(known.game).rules(cause.rules),
        "subject": quoted(spaced(cause.subject)),
    }
    claim = _GENERAL.get(cause) or _CLAIMS[cause.kind].format(**words)
    if cause.kind == "order" and len(cause.rules) < 2:
        claim = f"the order of steps and cards in {words['subject']} never matters"
    elif cause.kind == "conflict" and len(cause.rules) < 2:
        claim = f"the cases of {words['rules']} never disagree on {words['subject']}"
    elif cause.kind == "gap" and set(cause.rules[:1]) - {cause.subject}:
        claim += f", in {Words(known.game).rule(cause.rules[0])}" * (len(cause.rules) == 1)
    graded = grade_of(known, cause)
    claim += "".join(f", {_in_words(limit)}" for limit in graded.limits)
    bounds = _bounds(known, cause) if graded.grade == "bounded" else ()
    return Obligation(
        cause.id, cause.kind, cause.rules, claim, graded.grade, graded.basis, bounds, graded.limits
    )


def _in_words(limit: str) -> str:
    named = re.sub(r"`(\w+)`", lambda name: quoted(name[1]), limit)
    return named.replace(" = ", " ").replace("_", " ")


class Graded(NamedTuple):
    grade: Grade
    basis: str
    limits: tuple[str, ...] = ()  # the settings or cards for which it holds, if not for all


def grade_of(known: Knowledge, cause: Cause) -> Graded:
    """By the game's own settings. Where others are less firm, the claim is narrowed to suit."""
    examples = [each for each in known.examples.values() if _covers(cause, each.cause)]
    if waiting := [name for each in examples for name in each.todo]:
        names = listed(quoted(spaced(name)) for name in dict.fromkeys(waiting))
        return Graded("unknown", f"it depends on {names}")
    if known.unwritten and cause.kind in ("stuck", "endless", "false-claim"):
        return Graded("unknown", "a rule that is not written yet could change it")
    if len(known.surveys) < len(known.versions):
        return Graded("unknown", _CUT_SHORT)
    if cause == NO_END and known.never_ended():
        return Graded("unknown", "no sampled play came to an end")
    grades = {o: _in_version(known, o, cause) for o in _versions(known, cause)}
    if any(each.evidence == "possible" for each in examples) and not _firm(grades.values()):
        return Graded("unknown", "the solver has a position, which may or may not be reachable")
    worst = max(grades.values() or GRADES[-1:], key=GRADES.index)
    grade = worst if _firm([worst]) else grades.get(known.versions[0], worst)
    if not _firm([grade]):
        return _infirm(known, cause, grades, grade)
    firm = [o for o in known.versions if GRADES.index(grades.get(o, grade)) <= GRADES.index(grade)]
    rest = [options for options in grades if options not in firm]
    limits = [f"with {versions_text(known.game, firm, known.versions)}"] * bool(rest)
    limits += ["under the settings that were played"] * (not known.every_version)
    answers = [known.answer(options, cause) for options in firm if options in grades]
    printable = all(each is not None and each.verdict in SETTLED for each in answers)
    limits += [LISTED_CARDS] * (known.game.printable is not None and not printable)
    basis = _basis(known, cause, grade, firm)
    if rest:
        basis += f"; {worst} with {versions_text(known.game, rest, known.versions)}"
    return Graded(grade, basis, tuple(limits))


def _firm(grades: Iterable[Grade]) -> bool:
    return all(grade in ("proved", "exhausted", "bounded") for grade in grades)


def _basis(known: Knowledge, cause: Cause, grade: Grade, versions: list[Options]) -> str:
    if grade == "bounded":
        return f"only as long as play keeps within: {'; '.join(_bounds(known, cause))}"
    if grade == "exhausted":
        return "in every position that play can reach"
    proofs = (_proof(known, options, cause) for options in versions)
    used = dict.fromkeys(name for proof in proofs if proof for name in proof.invariants)
    others = [name for name in used if not any(f"claim {r} " in name for r in cause.rules)]
    how = "by induction over moves" if used else "in every position"
    return how + f", with these invariants: {'; '.join(others)}" * bool(others)


def _infirm(known: Knowledge, cause: Cause, grades: dict[Options, Grade], grade: Grade) -> Graded:
    surveys = [known.surveys[options] for options in grades]
    if any(survey.cut_short for survey in surveys):
        return Graded("unknown", _CUT_SHORT)
    if grade == "unknown" and not any(survey.options.open_settings for survey in surveys):
        return Graded(grade, "no legal deck was found to play with")
    if scopes := _scopes(known, cause):
        basis = "in every position of the scope, and sampled outside it"
        return Graded("exhausted", basis, (f"in the scope {listed(scopes)}",))
    answers = (get(o, cause) for o in grades for get in (known.answer_for_own_cards, known.answer))
    reason = next((each.reason for each in answers if each and each.reason), "")
    return Graded(grade, "not seen in play" + f"; {reason}" * bool(reason))


def _versions(known: Knowledge, cause: Cause) -> list[Options]:
    return [options for options in known.versions if cause.general in known.questions(options)]


def _proof(known: Knowledge, options: Options, cause: Cause) -> Answer | None:
    """For any printable card, or failing that for the listed ones."""
    answers = known.answer(options, cause), known.answer_for_own_cards(options, cause)
    return next((each for each in answers if each and each.verdict in SETTLED), None)


def _in_version(known: Knowledge, options: Options, cause: Cause) -> Grade:
    answer, survey = _proof(known, options, cause), known.surveys[options]
    if answer is not None and answer.verdict == "never":
        return "proved"
    if known.exhausted(options, cause):
        return "exhausted"
    if known.searched(options, cause) or (answer is not None and answer.verdict == "bounded"):
        return "bounded"
    return "unknown" if survey.cut_short or not (survey.moves or survey.positions) else "sampled"


def _bounds(known: Knowledge, cause: Cause) -> tuple[str, ...]:
    """Of those that a proof leans on and those that cut a search, whichever are fewer."""
    named: dict[str, None] = {}
    for options in _versions(known, cause):
        if _in_version(known, options, cause) == "bounded":
            answer, survey = _proof(known, options, cause), known.surveys[options]
            ways = [list(survey.limits)] * known.searched(options, cause)
            ways += [list(answer.bounds)] if answer and answer.verdict == "bounded" else []
            named |= dict.fromkeys(survey.bounds.get(text, text) for text in min(ways, key=len))
    return tuple(named)


def _scopes(known: Knowledge, cause: Cause) -> list[str]:
    """A scope in which the rules concerned never come into play says nothing about them."""
    rules = [dead_rule(name) for name in cause.rules]
    return [
        f"`{survey.options.scope}`"
        for survey in known.scopes
        if survey.complete and cause not in survey.unsettled
        if cause in survey.causes or cause in _GENERAL
        if not any(_covers(cause, seen) for seen in survey.examples)
        if all(rule in survey.alive or rule not in survey.mortal for rule in rules)
    ]


def _covers(cause: Cause, seen: Cause) -> bool:
    general = cause == ANY_CASCADE and seen != NO_END
    return seen.general == cause.general or (general and seen.kind == cause.kind)
