"""Runs the commands whose results the report shows, and fills in its template."""

from __future__ import annotations

import base64
import hashlib
import time
from collections.abc import Iterator
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from ...grammar.rulebook import ERRATA_FILE
from ..api.check import CheckResult, Finding, check
from ..api.edges import Combo, Edge, edges
from ..api.effort import Effort
from ..api.load import Rules, game_of, has_errata, reload
from ..api.test import run_rulings
from ..terminal import cite_list, counted
from . import graphs, sections
from .frames import Frames
from .sections import Case, RuleCard

_TEMPLATES = Path(__file__).parent.parent / "templates" / "report"
_CUT_SHORT = "The work was cut short, so there may be more."


def render(rules: Rules, effort: Effort) -> str:
    game, cards = game_of(rules), sections.rule_cards(rules)
    frames = Frames(game)
    repaired = reload(rules, errata=True) if rules.path.with_name(ERRATA_FILE).is_file() else None
    text = sections.printed_text(rules)
    shares = _shares(effort, 4 if repaired and not has_errata(rules) else 3)
    faq = _faq(rules, next(shares))
    checked = check(rules, effort=next(shares))
    met = edges(rules, effort=next(shares))
    cases = [_edge(each, frames) for each in met.edges] + [_combo(c, frames) for c in met.combos]
    findings = {
        "findings": [_case(each, frames) for each in checked.findings if each.certain],
        "lesser": [_case(each, frames) for each in checked.findings if not each.certain],
        "accepted": [_case(each, frames) for each in checked.accepted],
    }
    errata = None
    if repaired is not None:
        after = checked if has_errata(rules) else check(repaired, effort=next(shares))
        errata = _errata(repaired, after, cards)
    states = graphs.state_graph(game, frames, effort.seed)
    return _fill(
        title=rules.title,
        conditions=", ".join(_conditions(rules)),
        rules=cards,
        **findings,
        obligations=asdict(checked.obligations),
        notes=[*checked.notes, *[_CUT_SHORT] * bool(checked.stopped)],
        finding_ids={case.id for listed in findings.values() for case in listed},
        edges=cases,
        edges_note=_CUT_SHORT if not met.complete else "",
        matrix=sections.matrix(cases, met.keywords, met.pairs),
        overrides=graphs.override_graphs(game),
        states=states,
        faq=faq,
        errata=errata,
        text=text,
        data={"parts": frames.parts, "plays": frames.plays, "states": states.data},
    )


def _fill(**values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    style, script = ((_TEMPLATES / f"report.{end}").read_text("utf-8") for end in ("css", "js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = environment.get_template("page.html").render(
        style=Markup(style),
        script=Markup(script),
        script_hash=f"sha256-{digest}",  # no other script can run, whatever a game's text holds
        version=version("rulelawyer"),
        **values,
    )
    return page.lstrip()


def _shares(effort: Effort, parts: int) -> Iterator[Effort]:
    """Each part may take an equal share of the time that is left."""
    start = time.monotonic()
    for left in range(parts, 0, -1):
        if effort.seconds is None:
            yield effort
        else:
            yield replace(effort, seconds=max(0, effort.seconds + start - time.monotonic()) / left)


def _conditions(rules: Rules) -> Iterator[str]:
    options = game_of(rules).options
    yield from ["with errata"] * has_errata(rules)
    yield from [f"scope {options.scope}"] * bool(options.scope)
    yield from (f"{name} = {value}" for name, value in (*options.settings, *options.assume))


def _case(finding: Finding, frames: Frames) -> Case:
    details = [f"Intended: {finding.accepted}"] * bool(finding.accepted) + list(finding.details)
    details += [f"Past it: {each.summary}" for each in finding.consequences]
    return Case(
        finding.id,
        finding.kind,
        finding.evidence,
        finding.summary,
        finding.rules,
        details,
        frames.show(finding.play, finding.position),
        finding.declared,
    )


def _edge(edge: Edge, frames: Frames) -> Case:
    details = [f"Given: {edge.position}", f"{edge.move}: {edge.happens}"]
    details += [
        f"{each.case[:1].upper()}{each.case[1:]}: {each.happens}" for each in edge.contrasts
    ]
    details += [f"Invented, as the rules allow: {card}" for card in edge.invented]
    show = frames.show(edge.play, edge.position)
    return Case(
        edge.id,
        edge.verdict,
        edge.evidence,
        edge.title,
        edge.rules,
        details,
        show,
        between=edge.between,
        findings=edge.findings,
    )


def _combo(combo: Combo, frames: Frames) -> Case:
    details = [f"One lap: {'; '.join(combo.lap)}", f"It changes: {'; '.join(combo.gains)}"]
    show = frames.show(combo.play, combo.position)
    return Case(combo.id, "combo", "reached", combo.summary, (), details, show)


def _faq(rules: Rules, effort: Effort) -> list[dict[str, Any]]:
    return [
        {
            "id": each.id,
            "text": each.text,
            "question": each.question,
            "answer": _said(each.answer),
            "summary": each.summary,
            "expected": _said(each.expected),
            "uncited": cite_list(each.uncited),
            "passed": each.passed,
            "cites": cite_list(each.cites),
            "because": [reason.rule for reason in each.because if reason.decisive],
        }
        for each in run_rulings(rules, effort=effort).rulings
    ]


def _said(answer: object) -> str:
    return (
        ", ".join(map(str, answer)) or "none" if isinstance(answer, list | tuple) else str(answer)
    )


def _errata(repaired: Rules, after: CheckResult, cards: dict[str, RuleCard]) -> dict[str, Any]:
    left = [finding.id for finding in after.findings if finding.certain]
    found = f"{counted(len(left), 'fault')}: {', '.join(left)}" if left else "nothing"
    outcome = f"With them, check finds {found}." + f" {_CUT_SHORT}" * bool(after.stopped)
    return {"outcome": outcome, "repairs": sections.repairs(repaired, cards)}
