"""How sure a check is of what it did not find. Nothing is rounded up."""

from __future__ import annotations

from collections.abc import Iterable

from ...grammar.model import Options
from ..search.faults.causes import ANY_CASCADE, NO_END, TODO, Cause
from ..search.settings import settings_text
from .docket import Docket
from .life import dead_rule
from .results import Grade, Obligation
from .wording import listed

_GRADES: tuple[Grade, ...] = ("proved", "exhausted", "sampled", "unknown")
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


def obligations_of(docket: Docket) -> list[Obligation]:
    asked = dict.fromkeys(c for options in docket.versions for c in docket.questions(options))
    found = [_graded(docket, cause) for cause in asked if not docket.shown(cause)]
    for name in docket.unwritten:
        claim, basis = f"`{name}` fits with the rest", "it is not written yet"
        found.append(Obligation(Cause(TODO, name).id, TODO, (name,), claim, "unknown", basis))
    for options in docket.versions:
        if options not in docket.surveys:
            claim = f"the rules hold with {settings_text(options) or 'the usual settings'}"
            cause = Cause("settings", settings_text(options))
            found.append(Obligation(cause.id, cause.kind, (), claim, "unknown", "not checked"))
    return sorted(found, key=lambda each: (_GRADES.index(each.grade), each.id))


def _graded(docket: Docket, cause: Cause) -> Obligation:
    words = {"rules": listed(f"`{name}`" for name in cause.rules), "subject": cause.subject}
    claim = _GENERAL.get(cause) or _CLAIMS[cause.kind].format(**words)
    claim = claim.replace(f"of `{cause.subject}` in", "of steps in")
    return Obligation(cause.id, cause.kind, cause.rules, claim, *_grade(docket, cause))


def _grade(docket: Docket, cause: Cause) -> tuple[Grade, str]:
    lead = docket.leads.get(cause)
    leads = [lead] if lead else []
    if cause == ANY_CASCADE:
        leads = [each for c, each in docket.leads.items() if c.kind == cause.kind and c != NO_END]
    if waiting := [name for each in leads for name in each.todo]:
        return "unknown", f"it depends on {listed(f'`{name}`' for name in dict.fromkeys(waiting))}"
    if docket.unwritten and cause.kind in ("stuck", "endless", "false-claim"):
        return "unknown", "a rule that is not written yet could change it"
    if len(docket.surveys) < len(docket.versions):
        return "unknown", "the check was cut short"
    versions = [options for options in docket.versions if cause in docket.questions(options)]
    grades = [_in_version(docket, options, cause) for options in versions]
    grade = max(grades, key=_GRADES.index)
    if not docket.every_version and grade in ("proved", "exhausted"):
        return "sampled", f"{grade} under a sample of the settings"
    if grade == "proved":
        proofs = (docket.answer(options, cause) for options in versions)
        used = dict.fromkeys(name for proof in proofs if proof for name in proof.invariants)
        others = [name for name in used if not any(f"claim {r} " in name for r in cause.rules)]
        how = "by induction over moves" if used else "in every position"
        return grade, how + f", with these invariants: {'; '.join(others)}" * bool(others)
    if grade == "exhausted":
        cards = " with the listed cards" * (docket.game.printable is not None)
        return grade, f"in every position that play can reach{cards}"
    if any(each.evidence == "possible" for each in leads):
        return "unknown", "the solver has a position, which may or may not be reachable"
    if grade == "unknown":
        played = all(docket.surveys[options].moves for options in versions)
        return (
            grade,
            "the check was cut short" if played else "no legal deck was found to play with",
        )
    if scopes := _scopes(docket, cause):
        return "exhausted", f"in the scope {listed(scopes)}, and sampled outside it"
    answers = [
        get(o, cause) for o in versions for get in (docket.answer, docket.answer_for_own_cards)
    ]
    if any(answer and answer.far_fetched for answer in answers):
        return grade, "the solver's position needs cards to have left the game, as none did in play"
    if all(_proved_for_own_cards(docket, options, cause) for options in versions):
        return grade, "proved for the listed cards, but not for every printable one"
    proved = [
        settings_text(o) or "the usual settings"
        for o, g in zip(versions, grades, strict=True)
        if g == "proved"
    ]
    return grade, "not seen in play" + f"; proved with {'; '.join(proved)}" * bool(proved)


def _in_version(docket: Docket, options: Options, cause: Cause) -> Grade:
    answer = docket.answer(options, cause)
    if answer is not None and answer.verdict == "never":
        return "proved"
    if docket.exhausted(options, cause):
        return "exhausted"
    survey = docket.surveys[options]
    return "unknown" if survey.cut_short or not survey.moves else "sampled"


def _proved_for_own_cards(docket: Docket, options: Options, cause: Cause) -> bool:
    answer = docket.answer_for_own_cards(options, cause)
    return answer is not None and answer.verdict == "never"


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
    return seen == cause or (general and seen.kind == cause.kind)


def bounds_of(docket: Docket) -> list[str]:
    """What was covered, as sentences."""
    game, surveys = docket.game, list(docket.surveys.values())
    notes = []
    varied = [name for name in game.settings if len(_values(docket, name)) > 1]
    if varied:
        ranges = listed(f"{name} {_span(_values(docket, name))}" for name in varied)
        how = (
            "every combination of"
            if docket.every_version
            else f"{len(docket.versions)} combinations of"
        )
        notes.append(f"Settings: {how} {ranges}.")
    if free := sum(not each.assumed for each in game.ambiguities.values()):
        notes.append(
            f"Readings: all those of {free} {'ambiguity' if free == 1 else 'ambiguities'}."
        )
    if game.printable is not None:
        notes.append("Cards: those listed, and any two more that `cards may` allows.")
    if surveys and not any(NO_END in survey.causes for survey in surveys):
        notes.append("No rule ends the game.")
    if whole := [survey for survey in surveys if survey.complete]:
        part = "" if len(whole) == len(docket.versions) else f" for {len(whole)} of the settings"
        notes.append(f"Searched to the end{part}: {sum(s.positions for s in whole):,} positions.")
    if bounded := [s for s in surveys if s.within_limits and not s.complete]:
        notes.append(
            f"Searched up to the model's limits: {sum(s.positions for s in bounded):,} positions."
        )
    if moves := sum(survey.moves for survey in surveys if not survey.within_limits):
        notes.append(f"Sampled: {moves:,} moves of guided play.")
    for scope in docket.scopes:
        how = "cut by a limit" if scope.within_limits else "too large to search to the end"
        how = f"searched to the end, {scope.positions:,} positions" if scope.complete else how
        notes.append(f"Scope `{scope.options.scope}`: {how}.")
    cut = {limit: move for survey in reversed(surveys) for limit, move in survey.limits.items()}
    if limits := [limit + f" (in `{move}`)" * bool(move) for limit, move in sorted(cut.items())]:
        notes.append(f"Limits of the model cut some moves: {'; '.join(limits)}.")
    if doubtful := [c.subject for c in docket.maybe_dead() if c not in docket.dead()]:
        names = listed(f"`{name}`" for name in doubtful)
        notes.append(f"Neither seen at work nor proved dead: {names}.")
    return notes


def _values(docket: Docket, name: str) -> list[int | str]:
    setting = docket.game.settings[name]
    used = {dict(options.settings).get(name, setting.value) for options in docket.versions}
    return [choice for choice in setting.choices if choice in used]


def _span(values: Iterable[int | str]) -> str:
    first, *_, last = listed_values = list(values)
    if isinstance(first, int) and listed_values == list(range(first, first + len(listed_values))):
        return f"{first} to {last}"
    return listed(map(str, listed_values), "or")
