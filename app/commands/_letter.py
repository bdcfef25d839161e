"""A check's result as a Markdown page for the game's publisher, with the proposed repairs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...checker.explain import sentence, spaced
from ..api.check import CheckResult, Finding, check
from ..api.effort import Effort
from ..api.load import Rules, for_sharing, game_of, has_errata, reload
from ..markdown import code, plain
from ..report.about import about, has_repairs
from ..report.repairs import repairs
from ..text import cite_list, counted
from ._findings import grades, groups, tally


def letter(rules: Rules, result: CheckResult, effort: Effort) -> str:
    rules = for_sharing(rules)
    lines = [f"# {plain(rules.title)}: what a check of the rules found", ""]
    lines += [
        f"**{sentence(tally(result))}** {result.ranking * (len(result.findings) > 1)}".strip()
    ]
    lines += [
        "",
        "rulelawyer checked a rule-by-rule transcription of the rulebook, and a finding is only as",
        "good as that transcription. The sentences here paraphrase the rulebook, and a citation is",
        "a line of its text. A *declared* finding starts from a doubt marked in transcribing.",
    ]
    lines += [line for paragraph in about(rules) for line in ("", plain(paragraph))]
    numbers = {f.id: n for n, f in enumerate((f for _, each in groups(result) for f in each), 1)}
    for heading, findings in groups(result):
        lines += ["", heading] * bool(heading) + ["", "| | kind | lines | what is wrong |"]
        lines += ["|---|---|---|---|"]
        lines += [_row(numbers[f.id], _kind(f), cite_list(f.cites), f.summary) for f in findings]
    if has_repairs(rules) and not has_errata(rules):
        lines += _repairs(rules, result, numbers, effort)
    lines += ["", "## The findings in full"] * bool(result.findings)
    for finding in sorted(result.findings, key=lambda each: numbers[each.id]):
        lines += _section(rules, str(numbers[finding.id]), finding)
    if result.assumptions:
        lines += ["", "## What the transcription assumes", ""]
        lines += [
            "Each is decided here and not in the text, and changes an outcome. Those that decide",
            "the most games come first. The lines are those around it.",
            "",
        ]
        lines += ["| lines | question |", "|---|---|"]
        lines += [_row(cite_list(each.cites), each.summary) for each in result.assumptions]
    lines += ["", "## What was checked", "", *_bounds(result)]
    return "\n".join(lines)


def _row(*cells: object) -> str:
    return "| " + " | ".join(plain(str(cell)) for cell in cells) + " |"


def _kind(finding: Finding) -> str:
    marks = ["declared"] * finding.declared + [finding.evidence] * (not finding.certain)
    return finding.kind + f" ({', '.join(marks)})" * bool(marks)


def _section(rules: Rules, number: str, finding: Finding) -> Iterator[str]:
    yield from ("", f"### {number}. {plain(finding.summary)}", "")
    yield from (f"`{finding.id}`: {_kind(finding)}.", "")
    yield from _items([("Situation", " ".join(finding.situation)), ("Move", finding.move)])
    for rule in filter(None, map(game_of(rules).rules.get, finding.rules)):
        if rule.kind == "term" and not (rule.text or rule.cites):
            continue
        cited = f" ({plain(cite_list(rule.cites))})" * bool(rule.cites)
        said = f": {plain(rule.text)}" * bool(rule.text)
        yield f"- *{plain(spaced(rule.name))}*{cited}{said}"
    yield from _items([(each.case, each.happens) for each in finding.outcomes])
    yield from _items([("Refused", each) for each in finding.refused])
    yield from (f"- {plain(detail)}" for detail in finding.details)
    if shown := finding.play or finding.position:
        length = counted(len(finding.moves), "move")
        title = f"A play that shows it ({length})" if finding.play else "The position"
        yield from ("", f"<details><summary>{title}</summary>", "", *code(shown), "", "</details>")
    for place, consequence in enumerate(finding.consequences, 1):
        yield from _section(rules, f"{number}.{place}", consequence)


def _items(labelled: Sequence[tuple[str, str]]) -> list[str]:
    return [f"- **{plain(label)}:** {plain(text)}" for label, text in labelled if text]


def _repairs(
    rules: Rules, before: CheckResult, numbers: dict[str, int], effort: Effort
) -> Iterator[str]:
    repaired = for_sharing(reload(rules, errata=True))
    after = check(repaired, effort=effort)
    yield from ("", "## Proposed repairs", "")
    yield from ("Each is a proposal, unless it says that it follows the publisher.", "")
    yield from ("| lines | what could be printed | answers |", "|---|---|---|")
    for each in repairs(rules, repaired, before, after):
        answers = ", ".join(str(numbers[finding.id]) for finding in each.findings)
        yield _row(cite_list(each.rule.cites), each.rule.text or spaced(each.rule.name), answers)
    yield from ("", f"With these repairs, the same check gives: {tally(after)}.", "")
    yield from _bounds(after)


def _bounds(result: CheckResult) -> Iterator[str]:
    yield from (f"- {plain(note)}" for note in (grades(result), *result.notes))
