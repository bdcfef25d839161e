"""How sure a check is of what it did not find. Nothing is rounded up."""

from __future__ import annotations

from typing import get_args

from ...grammar.model import Options
from ..explain import listed
from ..search.faults.causes import ANY_CASCADE, NO_END, TODO, Cause
from ..search.settings import settings_text
from .docket import Docket
from .life import dead_rule
from .results import Grade, Obligation

GRADES: tuple[Grade, ...] = get_args(Grade)  # from the firmest down
_GENERAL = {
    ANY_CASCADE: "every loop and chain of triggers ends",
    NO_END: "the game can always still end",
}
_CLAIMS = {
    "conflict": "{rules} never disagree on `{subject}`",
    "mismatch": "the conditions of {rules} for `{subject}` never come apart",
    "gap": "the rules always cover `{subject}`",
    "order": "the order of {rules} in `{subject}` never matters",
    "ambiguity": "the readings of `{subject}` never play differently",
    "stuck": "somebody always has a move in `{subject}`",
    "false-claim": "the claim {rules} holds",
}
_CUT_SHORT = "the check was cut short"


def obligations_of(docket: Docket) -> list[Obligation]:
    asked = dict.fromkeys(c for options in docket.versions for c in docket.questions(options))
    found = [_graded(docket, cause) for cause in asked if not docket.shown(cause)]
    for name in docket.unwritten:
        claim, basis = f"`{name}` fits with the rest", "it is not written yet"
        found.append(Obligation(Cause(TODO, name).id, TODO, (name,), claim, "unknown", basis))
    unchecked = [settings_text(o) for o in docket.versions if o not in docket.surveys]
    for text in unchecked + ["every other combination of settings"] * (not docket.every_version):
        claim, cause = (
            f"the rules hold with {text or 'the usual settings'}",
            Cause("settings", text),
        )
        found.append(Obligation(cause.id, cause.kind, (), claim, "unknown", "not checked"))
    return sorted(found, key=lambda each: (GRADES.index(each.grade), each.id))


def _graded(docket: Docket, cause: Cause) -> Obligation:
    words = {"rules": listed(f"`{name}`" for name in cause.rules), "subject": cause.subject}
    claim = _GENERAL.get(cause) or _CLAIMS[cause.kind].format(**words)
    claim = claim.replace(f"of `{cause.subject}` in", "of steps in")
    claim += f", where {cause.step}" * bool(cause.step)
    grade, basis = grade_of(docket, cause)
    bounds = _bounds(docket, cause) if grade == "bounded" else ()
    return Obligation(cause.id, cause.kind, cause.rules, claim, grade, basis, bounds)


def grade_of(docket: Docket, cause: Cause) -> tuple[Grade, str]:
    leads = [lead for lead in docket.leads.values() if _covers(cause, lead.cause)]
    if waiting := [name for each in leads for name in each.todo]:
        return "unknown", f"it depends on {listed(f'`{name}`' for name in dict.fromkeys(waiting))}"
    if docket.unwritten and cause.kind in ("stuck", "endless", "false-claim"):
        return "unknown", "a rule that is not written yet could change it"
    if len(docket.surveys) < len(docket.versions):
        return "unknown", _CUT_SHORT
    grades = {o: _in_version(docket, o, cause) for o in _versions(docket, cause)}
    grade = max(grades.values() or GRADES[-1:], key=GRADES.index)
    if not docket.every_version and grade in ("proved", "exhausted", "bounded"):
        return "sampled", f"{grade} under a sample of the settings"
    if grade == "proved":
        proofs = (docket.answer(options, cause) for options in grades)
        used = dict.fromkeys(name for proof in proofs if proof for name in proof.invariants)
        others = [name for name in used if not any(f"claim {r} " in name for r in cause.rules)]
        how = "by induction over moves" if used else "in every position"
        return grade, how + f", with these invariants: {'; '.join(others)}" * bool(others)
    if grade == "exhausted":
        cards = " with the listed cards" * (docket.game.printable is not None)
        return grade, f"in every position that play can reach{cards}"
    if any(each.evidence == "possible" for each in leads):
        return "unknown", "the solver has a position, which may or may not be reachable"
    if grade == "bounded":
        return grade, f"only as long as play keeps within: {'; '.join(_bounds(docket, cause))}"
    if grade == "unknown":
        played = all(docket.surveys[o].moves or docket.surveys[o].cut_short for o in grades)
        return grade, _CUT_SHORT if played else "no legal deck was found to play with"
    if scopes := _scopes(docket, cause):
        return "exhausted", f"in the scope {listed(scopes)}, and sampled outside it"
    return grade, _only_sampled(docket, cause, grades)


def _only_sampled(docket: Docket, cause: Cause, grades: dict[Options, Grade]) -> str:
    own = [docket.answer_for_own_cards(options, cause) for options in grades]
    if all(answer is not None and answer.verdict == "never" for answer in own):
        return "proved for the listed cards, but not for every printable one"
    answers = (docket.answer(o, cause) for o, grade in grades.items() if grade == "sampled")
    reasons = dict.fromkeys(each.reason for each in (*answers, *own) if each and each.reason)
    firm = [
        f"{grade} with {'; '.join(texts)}"
        for grade in GRADES[:3]
        if (
            texts := [
                settings_text(o) or "the usual settings" for o in grades if grades[o] == grade
            ]
        )
    ]
    return "; ".join(["not seen in play", *list(reasons)[:1], *firm])


def _versions(docket: Docket, cause: Cause) -> list[Options]:
    return [options for options in docket.versions if cause.general in docket.questions(options)]


def _in_version(docket: Docket, options: Options, cause: Cause) -> Grade:
    answer, survey = docket.answer(options, cause), docket.surveys[options]
    if answer is not None and answer.verdict == "never":
        return "proved"
    if docket.exhausted(options, cause):
        return "exhausted"
    if docket.searched(options, cause) or (answer is not None and answer.verdict == "bounded"):
        return "bounded"
    return "unknown" if survey.cut_short or not (survey.moves or survey.positions) else "sampled"


def _bounds(docket: Docket, cause: Cause) -> tuple[str, ...]:
    """Of those that a proof leans on and those that cut a search, whichever are fewer."""
    named: dict[str, None] = {}
    for options in _versions(docket, cause):
        if _in_version(docket, options, cause) == "bounded":
            answer, survey = docket.answer(options, cause), docket.surveys[options]
            ways = [list(survey.limits)] * docket.searched(options, cause)
            ways += [list(answer.bounds)] if answer and answer.verdict == "bounded" else []
            named |= dict.fromkeys(survey.bounds.get(text, text) for text in min(ways, key=len))
    return tuple(named)


def _scopes(docket: Docket, cause: Cause) -> list[str]:
    """A scope in which the rules concerned never come into play says nothing about them."""
    rules = [dead_rule(name) for name in cause.rules]
    return [
        f"`{survey.options.scope}`"
        for survey in docket.scopes
        if survey.complete and cause not in survey.unsettled
        if cause in survey.causes or cause in _GENERAL
        if not any(_covers(cause, seen) for seen in survey.leads)
        if all(rule in survey.alive or rule not in survey.mortal for rule in rules)
    ]


def _covers(cause: Cause, seen: Cause) -> bool:
    general = cause == ANY_CASCADE and seen != NO_END
    return seen.general == cause.general or (general and seen.kind == cause.kind)
