"""Finding where the rules contradict each other or say nothing."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from pathlib import Path

from ...checker.check.results import Finding, Obligation, Outcome, PassedBound
from ...grammar.errors import RulesError, did_you_mean, error
from ..accepted import Acceptance, accepted_file, read_accepted, record_accepted
from .effort import USUAL_EFFORT, Effort, budget_of, workers_of
from .load import Rules, game_of
from .result import Result

__all__ = [
    "CheckResult",
    "Finding",
    "Obligation",
    "Obligations",
    "Outcome",
    "PassedBound",
    "accept",
    "as_ruling",
    "check",
]


@dataclass(frozen=True, slots=True)
class Obligations:
    """How many of the things that were not found are ruled out, and how firmly."""

    proved: int
    exhausted: int
    sampled: int
    unknown: int
    bounded: int


@dataclass(frozen=True, slots=True)
class CheckResult(Result):
    findings: tuple[Finding, ...]  # ranked, with the `possible` and `latent` ones last
    obligations: Obligations
    accepted: tuple[Finding, ...]
    checked: tuple[Obligation, ...]
    todo: tuple[str, ...]  # the rules and cards that are not written yet
    notes: tuple[str, ...]  # the bounds of the check
    stopped: str | None  # "time", "memory" or "interrupt", if that cut it short
    ranking: str = ""  # how the findings are ordered
    bounds: tuple[PassedBound, ...] = ()  # those that play can pass
    assumptions: tuple[Finding, ...] = ()  # if they were asked for; they do not fail the check

    @property
    def failed(self) -> bool:
        return any(finding.certain for finding in self.findings)

    def finding(self, id: str) -> Finding:
        """The one with this id, or with the only id that starts so. Raises `RulesError`."""
        listed = (*self.findings, *self.assumptions, *self.accepted)
        known = {each.id: each for one in listed for each in (one, *one.consequences)}
        matches = [name for name in known if name == id] or [n for n in known if n.startswith(id)]
        if len(matches) != 1 or not id:
            if self.stopped and not matches:
                message = f"the check was cut short before it came to `{id}`"
                raise error("incomplete", message, fix="give it more time or memory")
            fix = did_you_mean(id, known, f"the ids are: {', '.join(matches or known) or 'none'}")
            many = "more than one finding" if matches else "no finding"
            raise error("finding", f"{many} has the id `{id}`", fix=fix)
        return known[matches[0]]


def check(rules: Rules, *, assumptions: bool = False, effort: Effort = USUAL_EFFORT) -> CheckResult:
    """Checks every value of every setting, and every reading, that `load` did not fix.

    With `assumptions`, it also lists what the file decides and its text does not.
    """
    from ...checker.check.assumptions import KIND, assumptions_of
    from ...checker.check.checking import run_check
    from ...checker.check.extent import bounds_passed, extent_of
    from ...checker.check.findings import RANKING, findings_of
    from ...checker.check.grading import obligations_of

    intended = read_accepted(accepted_file(rules.path))
    with budget_of(effort) as budget:
        known = run_check(game_of(rules), budget, workers_of(effort), effort.seed)
        assumed = (
            assumptions_of(known, budget, workers_of(effort), effort.seed) if assumptions else []
        )
    findings = [
        each for finding in findings_of(known) + assumed for each in _marked(finding, intended)
    ]
    checked, passed = obligations_of(known), bounds_passed(known)
    standing = [each for each in findings if each.accepted is None]
    grades: list[str] = [each.grade for each in checked]
    return CheckResult(
        tuple(each for each in standing if each.kind != KIND),
        Obligations(**{grade.name: grades.count(grade.name) for grade in fields(Obligations)}),
        tuple(finding for finding in findings if finding.accepted is not None),
        tuple(checked),
        tuple(known.unwritten),
        tuple(extent_of(known, passed, checked)),
        budget.stopped,
        RANKING,
        tuple(passed),
        tuple(each for each in standing if each.kind == KIND),
    )


def _marked(finding: Finding, intended: dict[str, Acceptance]) -> list[Finding]:
    """The finding, and then any of its consequences that were accepted by themselves."""
    under = [_marked(each, intended) for each in finding.consequences]
    apart = [each for marked in under for each in marked if each.accepted is not None]
    kept = tuple(marked[0] for marked in under if marked[0].accepted is None)
    finding = replace(finding, consequences=kept)
    names = (finding.id, finding._fingerprint), *finding._formerly
    records = [(intended[name], stamp) for name, stamp in names if name in intended]
    if why := next((each.why for each, stamp in records if each.fingerprint == stamp), None):
        finding = replace(finding, accepted=why)
    elif finding.id in intended:
        why = intended[finding.id].why
        lapsed = f'It was accepted ("{why}"), but its rules have changed since.'
        finding = replace(finding, details=(*finding.details, lapsed))
    return [finding, *apart]


def accept(rules: Rules, finding: Finding, why: str) -> Path:
    """Records the finding as intended, until its rules change. Returns the file written."""
    if not why.strip():
        raise error("usage", "a finding is accepted for a reason", fix="say why it is intended")
    path = accepted_file(rules.path)
    record_accepted(path, finding.id, Acceptance(why.strip(), finding._fingerprint))
    return path


def as_ruling(rules: Rules, finding: Finding) -> str:
    """The finding as a `ruling` to paste into the game. It expects the answer given today."""
    from ...checker.ask.asking import answer
    from ...checker.ask.parsing import parse
    from ...checker.ask.verdict import OPEN

    game, best = game_of(rules), None
    for lines in finding._questions:
        try:
            reply = answer(game, parse(game, "; ".join(lines)), quick=True, plain=True).answer
        except RulesError:
            continue
        if best is None or reply in OPEN:
            best = lines, ", ".join(reply) if isinstance(reply, list) else str(reply)
        if reply in OPEN:
            break
    if best is None:
        message = f"no question that `ask` can answer shows `{finding.id}`"
        raise error("finding", message, fix="write the ruling by hand, from the finding's position")
    summary = finding.summary.replace('"', "'").replace("\\", "'")
    body = [f'"{summary}"', *best[0], f"expect {best[1]}"]
    return "\n  ".join([f'ruling "{finding.id}"', *body])
