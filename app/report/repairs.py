"""What a game's errata change, and which findings each change answers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...checker.explain import listed, spaced
from ...grammar.model import Game, Rule
from ...grammar.rulebook import ERRATA_FILE
from ..api.check import CheckResult, Finding
from ..api.load import Rules, game_of


@dataclass(frozen=True, slots=True)
class Repair:
    rule: Rule
    does: str  # to `others`: "Replaces", "Overrides", "Settles" or "Repeals"; empty if it is new
    others: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()


def repairs(
    printed: Rules, repaired: Rules, before: CheckResult, after: CheckResult
) -> list[Repair]:
    """A finding that the errata remove goes to those that change its rules, or failing that to
    those that speak of its term or event, or that are closest to its lines."""
    old, new = game_of(printed), game_of(repaired)
    found = [*_changed_rules(old, new), *_readings(old, new), *_limits(old, new)]
    left = {finding.id for finding in after.findings}
    answers: list[list[Finding]] = [[] for _ in found]
    for finding in (each for each in before.findings if each.id not in left):
        for repair in _answering(finding, found, old, new):
            answers[found.index(repair)].append(finding)
    return [replace(each, findings=tuple(own)) for each, own in zip(found, answers, strict=True)]


def _answering(finding: Finding, found: Sequence[Repair], old: Game, new: Game) -> list[Repair]:
    def subjects(game: Game, names: set[str]) -> set[str]:
        return {s.name for s in game.signatures.values() if not names.isdisjoint(s.rules)}

    def overlap(repair: Repair) -> float:
        ours, theirs = set(finding.cites), set(repair.rule.cites)
        return len(ours & theirs) / (len(ours | theirs) or 1)

    own = set(finding.rules)
    direct = [each for each in found if own.intersection(each.others)]
    rules = [each for each in found if each.does != "Settles"]  # a reading answers its own doubt
    near = [each for each in rules if own & subjects(new, {each.rule.name})]
    akin = [each for each in rules if subjects(old, own) & subjects(new, {each.rule.name})]
    cited = [each for each in rules if overlap(each)]
    likely = [each for each in akin if each in cited] or cited or akin
    closest = [each for each in likely if overlap(each) == max(map(overlap, likely))]
    return [each for each in direct if each.does != "Overrides"] or direct or near or closest


def _changed_rules(old: Game, new: Game) -> Iterator[Repair]:
    replaced: set[str] = set()
    for rule in new.rules.values():
        if Path(rule.where.file).name == ERRATA_FILE and rule.kind != "state":
            replaces = tuple(name for name in rule.replaces if name in old.rules)
            replaced.update(replaces)
            does = "Replaces" if replaces else "Overrides" if rule.overrides else ""
            yield Repair(rule, does, replaces or rule.overrides)
    for name, rule in old.rules.items():
        if name not in new.rules and name not in replaced and rule.kind != "reading":
            yield Repair(replace(rule, text="Struck out.", source=""), "Repeals", (name,))


def _readings(old: Game, new: Game) -> Iterator[Repair]:
    for name, each in new.ambiguities.items():
        if each.assumed and name in old.ambiguities and not old.ambiguities[name].assumed:
            doubt, reading = new.rules[name], new.rules[f"{name}.{each.assumed}"]
            text = f"{doubt.text} {reading.text or spaced(each.assumed)}".strip()
            rule = replace(reading, text=text, cites=doubt.cites, source="")
            yield Repair(rule, "Settles", (name,))


def _limits(old: Game, new: Game) -> Iterator[Repair]:
    for name, setting in new.settings.items():
        if name in old.settings and setting.choices != old.settings[name].choices:
            values = listed((spaced(str(each)) for each in setting.choices), "or")
            yield Repair(Rule(name, "setting", f"Allow only {values} for {spaced(name)}.", ()), "")
