"""Turns a game and the results about it into what each section of the page lists."""

from __future__ import annotations

import itertools
import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...grammar.model import Rule
from ...grammar.rulebook import ERRATA_FILE
from ..api.coverage import coverage
from ..api.edges import Pair
from ..api.load import Rules, game_of, source_of
from ..citations.citing import citings
from ..citations.follow import Followed
from ..terminal import cite_list
from .frames import Show

_MATRIX_SIZE = 28
_QUOTES = 3


@dataclass(frozen=True, slots=True)
class RuleCard:
    name: str
    text: str
    cites: str
    marks: list[str] = field(default_factory=list)
    quotes: list[str] = field(default_factory=list)
    body: str = ""


@dataclass(frozen=True, slots=True)
class Case:
    """A finding or an edge case."""

    id: str
    kind: str
    evidence: str
    summary: str
    rules: Sequence[str]
    details: Sequence[str]
    show: Show | None
    declared: bool = False
    between: Sequence[str] = ()
    findings: Sequence[str] = ()


@dataclass(slots=True)
class Cell:
    ids: list[str] = field(default_factory=list)
    verdict: str = "settled"


@dataclass(frozen=True, slots=True)
class Matrix:
    names: list[str]
    cells: dict[tuple[str, str], Cell]
    never: set[tuple[str, str]]  # proved not to meet
    left_out: int


@dataclass(frozen=True, slots=True)
class Repair:
    rule: RuleCard
    does: str
    others: list[str]


@dataclass(frozen=True, slots=True)
class TextLine:
    number: int
    text: str
    status: str
    rules: list[str]
    reason: str


@dataclass(frozen=True, slots=True)
class Text:
    known: bool
    lines: list[TextLine]
    missing: int = 0


def rule_cards(rules: Rules) -> dict[str, RuleCard]:
    return {name: rule_card(rules, rule) for name, rule in game_of(rules).rules.items()}


def rule_card(rules: Rules, rule: Rule) -> RuleCard:
    marks = [rule.kind] * (rule.kind != "rule") + ["implied"] * rule.implied + ["todo"] * rule.todo
    quotes = list(filter(None, map(rules.quote, rule.cites)))[:_QUOTES]
    head, *rest = rule.source.splitlines() or [""]
    body = [line for line in rest if line.strip() and not re.match(r' +(["“]|reads )', line)]
    text = textwrap.dedent("\n".join(body))
    if "(" in head or "overrides" in head or not body:  # it says more than the name and citation
        head = re.sub(r" *\[[^\[\]]*\]", "", head.strip())
        text = f"{head}\n{textwrap.indent(text, '  ')}".strip()
    cites = cite_list(rule.cites).replace(f"{rules.id}:", "lines " if rule.cites[1:] else "line ")
    if rule.kind == "ambiguity" or (rule.kind == "reading" and not body):
        text = ""
    return RuleCard(rule.name, rule.text, cites, marks, quotes, text)


def matrix(edges: Sequence[Case], keywords: Sequence[str], pairs: Sequence[Pair]) -> Matrix:
    """The game's keywords come first, and then the other rules that meet most often."""
    cells: dict[tuple[str, str], Cell] = {}
    for edge in edges:
        if len(edge.between) == 2:
            for row, column in dict.fromkeys(itertools.permutations(edge.between)):
                cell = cells.setdefault((row, column), Cell())
                cell.ids.append(edge.id)
                cell.verdict = "open" if edge.kind == "open" else cell.verdict
    met = Counter(row for row, _ in sorted(cells) if row not in keywords)
    others = sorted(name for name, _ in met.most_common(max(0, _MATRIX_SIZE - len(keywords))))
    never = {
        (row, column)
        for pair in pairs
        if pair.status == "never"
        for row, column in itertools.permutations(pair.between, 2)
    }
    return Matrix([*keywords, *others] if cells else [], cells, never, len(met) - len(others))


def repairs(repaired: Rules, shown: dict[str, RuleCard]) -> list[Repair]:
    """What the errata of a game that was loaded with them say. `shown` can be linked to."""
    game, found = game_of(repaired), []
    own = repaired.path.with_name(ERRATA_FILE).resolve()
    for node in (declaration.node for declaration in game.rulebook.declarations):
        if Path(node.where.file).resolve() != own or not node.parts:
            continue
        name = node.parts[0].text
        if node.kind == "assume" and (rule := game.rules.get(f"{name}.{node.parts[1].text}")):
            does, others = "Settles", [name]
            rule = replace(rule, text=f"{game.rules[name].text} {rule.text}".strip())
        elif node.kind == "repeal":
            names = list(node.parts[0].strings())
            card = RuleCard(", ".join(names), "Struck out.", "")
            found.append(Repair(card, "Repeals", [each for each in names if each in shown]))
            continue
        elif node.each("header") and (rule := game.rules.get(name)):
            replaced = (mark for mark in node.each("header")[0].each("replaces"))
            others = [each for mark in replaced for each in mark.parts[0].strings()]
            does = "Replaces" if others else "Overrides" if rule.overrides else "New."
            others = others or list(rule.overrides)
        else:
            continue
        others = [each for each in others if each in shown]
        found.append(Repair(rule_card(repaired, rule), does if others else "New.", others))
    return found


def printed_text(rules: Rules) -> Text:
    game, source = game_of(rules), source_of(rules)
    covered = coverage(rules) if source and source.is_file() else None
    followed = covered._followed if covered else [Followed(c, c.lines) for c in citings(game)]
    owners: dict[int, dict[str, None]] = {}
    reasons: dict[int, str] = {}
    for each in followed:
        for number in each.lines:
            if each.citing.use == "no rule":
                reasons[number] = each.citing.said
            elif each.citing.use != "mention":
                owners.setdefault(number, {})[each.citing.owner] = None
    if covered is None:
        status = dict.fromkeys(reasons, "no rule") | dict.fromkeys(owners, "formalised")
    else:
        status = dict.fromkeys(covered.missing, "missing") | dict.fromkeys(covered.todo, "todo")
        status |= dict.fromkeys(covered.not_rules, "no rule")
        status |= dict.fromkeys(covered.formalised, "formalised")
    lines = [
        TextLine(
            number,
            covered._text[number - 1] if covered else "",
            status[number],
            list(owners.get(number, ())),
            reasons[number] if status[number] == "no rule" else "",
        )
        for number in sorted(status)
    ]
    return Text(covered is not None, lines, len(covered.missing) if covered else 0)
