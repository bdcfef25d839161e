"""A check's result as SARIF 2.1.0, which code hosts show beside the lines concerned."""

from __future__ import annotations

from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ...grammar.errors import Location
from ..api.check import CheckResult, Finding
from ..api.load import Rules, game_of
from ..api.result import as_json

_KINDS = {
    "conflict": "Cases disagree, and nothing settles it.",
    "mismatch": "Two rules say the same thing under different conditions.",
    "gap": "No case applies, or a step cannot be carried out, and no rule says what then.",
    "order": "Effects give different results in different orders, and no order is given.",
    "ambiguity": "Two readings of a passage give different results.",
    "false-claim": "Something that the text asserts is not so.",
    "stuck": "The game is not over, and nobody has a move.",
    "endless": "A cascade never stops, or the game can never end.",
    "dead": "A rule, action or card can never apply.",
}
_LEVELS = {"reached": "error", "proved": "error", "possible": "warning", "latent": "note"}


def sarif(rules: Rules, result: CheckResult) -> dict[str, Any]:
    kinds = [{"id": kind, "shortDescription": {"text": text}} for kind, text in _KINDS.items()]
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
    entry = {
        "ruleId": finding.kind,
        "ruleIndex": list(_KINDS).index(finding.kind),
        "level": _LEVELS[finding.evidence],
        "message": {"text": _escaped("\n".join([finding.summary, *finding.details]))},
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
    if finding.accepted is not None:
        entry["suppressions"] = [{"kind": "external", "justification": finding.accepted}]
    return entry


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
