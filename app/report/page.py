"""Runs the commands whose results the report shows, and fills in its template."""

from __future__ import annotations

import base64
import hashlib
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import jinja2
from markupsafe import Markup

from ...checker.explain import spaced
from ..api.ask import ruling_in_words
from ..api.check import CheckResult, check
from ..api.edges import EdgeList, edges
from ..api.effort import USUAL_EFFORT, Effort
from ..api.load import Rules, for_sharing, game_of, has_errata, loaded, reload
from ..api.test import RulingResult, Rulings, run_rulings
from . import cases, graphs
from .about import about, has_repairs
from .frames import Frames
from .matrix import matrix
from .repairs import repairs
from .rules import citations, printed_cards, rule_card, rule_cards
from .search import search_index
from .text import printed_text

LONGEST_QUESTION = 500  # characters, on a page that is served

_TEMPLATES = Path(__file__).parent.parent / "templates" / "report"
_SCRIPTS = ("table.js", "plays.js", "graphs.js", "search.js", "live.js")

_Work = TypeVar("_Work", CheckResult, EdgeList, Rulings)


@dataclass(frozen=True, slots=True)
class Page:
    html: str
    stopped: bool  # some of its work was cut short
    failed: bool  # a finding is reached or proved


class _Shares:
    """Gives each part of the work an equal share of the time that is left."""

    def __init__(self, effort: Effort, parts: int) -> None:
        self._effort, self._parts, self._start = effort, parts, time.monotonic()
        self.stopped = False

    def next(self) -> Effort:
        seconds, parts, self._parts = self._effort.seconds, self._parts, self._parts - 1
        if seconds is not None:
            seconds = max(0, seconds + self._start - time.monotonic()) / parts
        return replace(self._effort, seconds=seconds)

    def done(self, result: _Work) -> _Work:
        if result.stopped == "interrupt":
            raise KeyboardInterrupt
        self.stopped |= result.stopped is not None
        return result


def report(rules: Rules, *, players: bool = False, effort: Effort = USUAL_EFFORT) -> str:
    """The page, which works offline. The one for `players` has no code and no defects."""
    return render(rules, effort, players=players).html


def render(rules: Rules, effort: Effort, *, players: bool = False, live: str = "") -> Page:
    """A page that is served has the `live` name of its edition, and a box for questions."""
    rules = for_sharing(rules)
    shares = _Shares(effort, 1 if players else 3 + has_repairs(rules))
    whole = _unscoped(rules)
    rulings = shares.done(run_rulings(whole, effort=shares.next())).rulings
    printed = for_sharing(reload(rules, errata=False)) if has_errata(rules) else rules
    cards, text = rule_cards(rules), printed_text(printed)
    if players:
        known = game_of(rules).rules
        cards = {n: c for n, c in cards.items() if c.text and _is_for_players(known[n].kind, n)}
        rulings = tuple(each for each in rulings if each.passed)
    values: dict[str, Any] = {
        "title": rules.title,
        "about": about(rules),
        "conditions": ", ".join(_conditions(rules)),
        "faq": [_faq(whole, each) for each in rulings],
        "rules": cards,
        "cards": printed_cards(rules),
        "text": text,
        "data": {},
        "cases": [],
    }
    if not players:
        values |= _analyses(rules, printed, shares, effort.seed)
    anchors = {
        *(f"rule-{name}" for name in cards),
        *(f"ruling-{each.id}" for each in rulings),
        *(f"card-{card.number}" for card in values["cards"]),
        *(f"line-{line.number}" for line in text.lines if line.text),
        *(case.id for case in values["cases"]),
    }
    values["data"] |= {"search": search_index(rules, values["cases"], anchors), "edition": live}
    template = "players.html" if players else "designers.html"
    html = fill(template, live=live, players=players, incomplete=shares.stopped, **values)
    return Page(html, shares.stopped, bool(values.get("findings")))


def _analyses(rules: Rules, printed: Rules, shares: _Shares, seed: int) -> dict[str, Any]:
    game, frames = game_of(rules), Frames(game_of(rules))
    checked = shares.done(check(rules, effort=shares.next()))
    met = shares.done(edges(rules, effort=shares.next()))
    found = {
        "findings": [cases.of_finding(each, frames) for each in checked.findings if each.certain],
        "lesser": [cases.of_finding(f, frames) for f in checked.findings if not f.certain],
        "accepted": [cases.of_finding(each, frames) for each in checked.accepted],
        "edges": [cases.of_edge(each, checked.findings, frames) for each in met.edges],
        "combos": [cases.of_combo(each, frames) for each in met.combos],
    }
    errata = None
    if has_repairs(rules):
        repaired = rules if has_errata(rules) else for_sharing(reload(rules, errata=True))
        after = checked if has_errata(rules) else shares.done(check(repaired, effort=shares.next()))
        listed = repairs(printed, repaired, checked, after)
        errata = {
            "left": [finding.summary for finding in after.findings if finding.certain],
            "stopped": after.stopped,
            "repairs": [(each, rule_card(repaired, each.rule)) for each in listed],
        }
    states = graphs.state_graph(game, frames, seed)
    return found | {
        "cases": [case for listed_cases in found.values() for case in listed_cases],
        "ranking": checked.ranking,
        "obligations": asdict(checked.obligations),
        "notes": checked.notes,
        "matrix": matrix(found["edges"], met.keywords, met.pairs),
        "overrides": graphs.override_graphs(game),
        "states": states,
        "errata": errata,
        "data": {"parts": frames.parts, "plays": frames.plays, "states": states.data},
    }


def fill(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["spaced"] = spaced
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    script = "\n".join((_TEMPLATES / name).read_text("utf-8") for name in _SCRIPTS)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = environment.get_template(template).render(
        style=Markup((_TEMPLATES / "report.css").read_text("utf-8")),
        script=Markup(script),
        script_hash=f"sha256-{digest}",  # no other script can run, whatever a game's text holds
        longest_question=LONGEST_QUESTION,
        version=version("rulelawyer"),
        **values,
    )
    return page.lstrip()


def _unscoped(rules: Rules) -> Rules:
    """Rulings are about the whole game, and may name cards that a scope leaves out."""
    options = game_of(rules).options
    if options.scope is None:
        return rules
    return for_sharing(loaded(rules.path, has_errata(rules), replace(options, scope=None), None))


def _is_for_players(kind: str, name: str) -> bool:
    """Doubts, claims and the small versions that are searched are the designer's business."""
    return kind not in ("ambiguity", "reading", "claim", "scope") and not name.startswith("scope.")


def _conditions(rules: Rules) -> Iterator[str]:
    options = game_of(rules).options
    yield from ["with errata"] * has_errata(rules)
    yield from [f"scope {spaced(options.scope or '')}"] * bool(options.scope)
    for name, value in (*options.settings, *options.assume):
        yield f"{spaced(name)}: {spaced(str(value))}"


def _faq(rules: Rules, ruling: RulingResult) -> dict[str, Any]:
    situation, question = ruling_in_words(rules, ruling.id)
    return {
        "id": ruling.id,
        "situation": situation,
        "question": question,
        "formal": ruling.question,
        "answer": _said(ruling.answer),
        "expected": _said(ruling.expected),
        "note": ruling.text,
        "passed": ruling.passed,
        "uncited": citations(rules, ruling.uncited),
        "because": [reason.rule for reason in ruling.because if reason.decisive],
    }


def _said(answer: object) -> str:
    if isinstance(answer, list | tuple):
        return ", ".join(map(str, answer)) or "none"
    return str(answer).replace("_", " ")
