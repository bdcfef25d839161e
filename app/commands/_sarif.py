"""A check's result as SARIF 2.1.0, which code hosts show beside the lines concerned."""

from __future__ import annotations

from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ...grammar.errors import Location
from ..api.check import CheckResult, Finding
from ..api.load import Rules, for_sharing, game_of
from ..api.result import as_json
from ..kinds import KINDS

_LEVELS = {"reached": "error", "proved": "error", "possible": "warning", "latent": "note"}


def sarif(rules: Rules, result: CheckResult) -> dict[str, Any]:
    rules = for_sharing(rules)
    kinds = [
        {
            "id": name,
            "shortDescription": {"text": kind.means},
            "fullDescription": {"text": f"{kind.means} {kind.repair}"},
            "help": {"text": kind.repair},
        }
        for name, kind in KINDS.items()
    ]
    run = {
        "tool": {
            "driver": {"name": "rulelawyer", "version": version("rulelawyer"), "rules": kinds}
        },
        "invocations": [{"executionSuccessful": result.stopped is None}],
        "results": [_result(rules, each) for each in (*result.findings, *result.accepted)],
        "properties": {"obligations": as_json(result.obligations), "notes": list(result.notes)},
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _result(rules: Rules, finding: Finding) -> dict[str, Any]:
    known = game_of(rules).rules
    places = [_place(known[name].where, name) for name in finding.rules if name in known]
    places = places or [_place(Location(str(rules.path), 1), rules.title)]
    shown = finding.play or finding.position
    lines = [finding.summary, " ".join(finding.situation), finding.move]
    lines += [f"{each.case}: {each.happens}" for each in finding.outcomes]
    lines += [*finding.refused, *finding.details]
    accepted = finding.accepted is not None
    return {
        "ruleId": finding.kind,
        "ruleIndex": list(KINDS).index(finding.kind),
        # GitHub ignores suppressions, and would fail a build for an accepted error.
        "level": "note" if accepted else _LEVELS[finding.evidence],
        # The standard wants these on every result of a run, or on none.
        "suppressions": [{"kind": "external", "justification": finding.accepted}] * accepted,
        "message": {"text": _escaped("\n".join(filter(None, lines)))},
        "locations": places[:1],
        "relatedLocations": [{"id": n, **place} for n, place in enumerate(places[1:], 1)],
        "partialFingerprints": {"findingId/v1": finding.id},
        "properties": {
            "id": finding.id,
            "evidence": finding.evidence,
            "declared": finding.declared,
            "cites": list(finding.cites),
            **({"play" if finding.play else "position": shown} if shown else {}),
        },
    }


def _escaped(text: str) -> str:
    """In a message, square brackets make links and braces make placeholders."""
    for plain, escaped in (("[", r"\["), ("]", r"\]"), ("{", "{{"), ("}", "}}")):
        text = text.replace(plain, escaped)
    return text


def _place(where: Location, name: str) -> dict[str, Any]:
    path, here = Path(where.file).resolve(), Path.cwd().resolve()
    uri = quote(path.relative_to(here).as_posix()) if path.is_relative_to(here) else path.as_uri()
    physical = {"artifactLocation": {"uri": uri}, "region": {"startLine": max(1, where.line)}}
    return {"physicalLocation": physical, "message": {"text": name}}
