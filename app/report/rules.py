"""The rules, the cards and the repairs, as the page lists them."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass

from ...checker.explain import Words, spaced
from ...grammar.model import Rule
from ..api.load import Rules, game_of
from ..terminal import quotation
from ..text import cite_list, line_ranges

_QUOTES = 3


@dataclass(frozen=True, slots=True)
class Citation:
    label: str
    line: int | None  # of the printed text, if the page shows it


@dataclass(frozen=True, slots=True)
class RuleCard:
    name: str
    title: str
    text: str
    citations: list[Citation]
    marks: list[str]
    quotes: list[str]
    paraphrase: bool  # it stands for printed lines, in other words than theirs
    code: str


@dataclass(frozen=True, slots=True)
class PrintedCard:
    number: int
    name: str
    copies: int
    text: str


def rule_cards(rules: Rules) -> dict[str, RuleCard]:
    return {name: rule_card(rules, rule) for name, rule in game_of(rules).rules.items()}


def rule_card(rules: Rules, rule: Rule) -> RuleCard:
    marks = [rule.kind] * (rule.kind != "rule") + ["implied"] * rule.implied + ["todo"] * rule.todo
    quotes = list(dict.fromkeys(filter(None, (quotation(rules, cite) for cite in rule.cites))))
    paraphrase = bool(rule.text and rule.cites) and rule.text not in " ".join(quotes)
    return RuleCard(
        rule.name,
        spaced(rule.name).capitalize(),
        rule.text,
        citations(rules, rule.cites),
        marks,
        quotes[:_QUOTES],
        paraphrase,
        "" if rule.kind == "ambiguity" else _code(rule),
    )


def citations(rules: Rules, cites: tuple[str, ...]) -> list[Citation]:
    """One for each run of the game's own lines, and one for those of other games."""
    own = [int(cite.rpartition(":")[2]) for cite in cites if cite.startswith(f"{rules.id}:")]
    found = []
    for run in filter(None, line_ranges(own).split(", ")):
        first = int(run.partition("-")[0])
        at_hand = rules.quote(f"{rules.id}:{first}") is not None
        found.append(Citation(f"line{'s' * ('-' in run)} {run}", first if at_hand else None))
    others = cite_list(cite for cite in cites if not cite.startswith(f"{rules.id}:"))
    return found + [Citation(others, None)] * bool(others)


def printed_cards(rules: Rules) -> list[PrintedCard]:
    words = Words(game_of(rules))
    cards = (card for card in words.game.cards if card.origin == "game")
    return [PrintedCard(card.kind, card.name, card.copies, words.printed(card)) for card in cards]


def _code(rule: Rule) -> str:
    """As written, less the citation and the wordings, which the card shows by themselves."""
    head, *rest = rule.source.splitlines() or [""]
    body = [line for line in rest if line.strip() and not re.match(r' +(["“]|reads )', line)]
    head = re.sub(r" *\[[^\[\]]*\]", "", head.strip())
    return "\n".join([head, textwrap.indent(textwrap.dedent("\n".join(body)), "  ")]).strip()
