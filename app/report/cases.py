"""Findings and edge cases in the one shape that the page draws."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...checker.explain import sentence
from ..api.check import Finding
from ..api.edges import Combo, Edge
from ..kinds import KINDS
from .frames import Ending, Frames, Moment, Show


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    kind: str  # of a finding; for an edge case, how settled it is
    evidence: str
    headline: str
    rules: Sequence[str]
    show: Show | None
    situation: Sequence[str] = ()
    move: str = ""
    endings: Sequence[Ending] = ()
    details: Sequence[str] = ()
    marks: Sequence[str] = ()
    between: Sequence[str] = ()
    findings: Sequence[str] = ()  # that bear on an edge case


def of_finding(finding: Finding, frames: Frames) -> Case:
    endings = [Ending(each.case, each.happens, each.position) for each in finding.outcomes]
    endings += [Ending("Refused", each, None) for each in finding.refused]
    moment = Moment(KINDS[finding.kind].moment, finding.move, endings)
    show = None
    if finding.play:
        show = frames.of_play(finding.play, moment)
    elif finding.position:
        show = frames.of_position(finding.position, moment)
    details = [f"Intended: {finding.accepted}"] * bool(finding.accepted) + list(finding.details)
    details += [f"If play goes on past it: {each.summary}" for each in finding.consequences]
    return Case(
        finding.id,
        finding.kind,
        finding.evidence,
        finding.summary,
        finding.rules,
        show,
        finding.situation,
        finding.move,
        endings,
        details,
        ["declared"] * finding.declared + ["inherited"] * finding.inherited,
    )


def of_edge(edge: Edge, findings: Sequence[Finding], frames: Frames) -> Case:
    """It is not called settled while one of its rules has a finding."""
    own = {*edge.rules, *edge.between}
    touching = [f.id for f in findings if f.id in edge.findings or not own.isdisjoint(f.rules)]
    endings = [Ending("As the rules stand", edge.happens, edge.after)]
    endings += [
        Ending(each.case[:1].upper() + each.case[1:], each.happens, each.position)
        for each in edge.contrasts
    ]
    move = sentence(edge._said)
    details = [sentence(f"it assumes {each}") for each in edge.assumptions.values()]
    details += [f"Invented, as the rules allow: {card}" for card in edge.invented]
    return Case(
        edge.id,
        "in doubt" if edge.verdict == "settled" and touching else edge.verdict,
        edge.evidence,
        edge.title,
        edge.rules,
        frames.of_position(edge.position, Moment("Here the rules meet", move, endings)),
        move=move,
        endings=endings,
        details=details,
        between=edge.between,
        findings=touching,
    )


def of_combo(combo: Combo, frames: Frames) -> Case:
    details = [sentence(f"each time round, {'; '.join(combo.gains)}")] * bool(combo.gains)
    show = frames.of_play(combo.play)
    return Case(combo.id, "combo", "reached", combo.title, (), show, details=details)
