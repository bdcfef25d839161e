"""A check's result as a Markdown page for the game's publisher, with the proposed repairs."""

from __future__ import annotations

from collections.abc import Iterator

from ...grammar.model import Game, Rule
from ...grammar.rulebook import ERRATA_FILE
from ..api.check import CheckResult, Finding, check
from ..api.effort import Effort
from ..api.load import Rules, game_of, has_errata, reload
from ..terminal import cite_list, counted
from ._findings import tally

_LONG_PLAY, _ENDING = 40, 5  # moves


def letter(rules: Rules, result: CheckResult, effort: Effort) -> str:
    lines = [
        f"# {rules.title}: what a check of the rules found",
        "",
        "rulelawyer checked a rule-by-rule transcription of the rulebook, and a finding is only as",
        "good as that transcription. The sentences here are its own, and a citation is a line of",
        "the rulebook's text. A *declared* finding starts from a doubt noted in transcribing; the",
        "rest were found unaided.",
        "",
        f"As printed, there are {tally(result)}.".replace("are 1 finding", "is 1 finding"),
        "",
    ]
    if result.findings:
        lines += ["| | kind | lines | what is wrong |", "|---|---|---|---|"]
    for number, finding in enumerate(result.findings, 1):
        cells = [str(number), _kind(finding), cite_list(finding.cites), finding.summary]
        lines.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    if not has_errata(rules) and rules.path.with_name(ERRATA_FILE).is_file():
        repaired = reload(rules, errata=True)
        lines += _repairs(game_of(rules), game_of(repaired), check(repaired, effort=effort))
    lines += ["", "## The findings in full"] * bool(result.findings)
    for number, finding in enumerate(result.findings, 1):
        lines += _section(game_of(rules), str(number), finding)
    lines += ["", "## What was checked", "", *_bounds(result)]
    return "\n".join(lines)


def _kind(finding: Finding) -> str:
    marks = ["declared"] * finding.declared + [finding.evidence] * (not finding.certain)
    return finding.kind + f" ({', '.join(marks)})" * bool(marks)


def _section(game: Game, number: str, finding: Finding) -> Iterator[str]:
    yield from ("", f"### {number}. {finding.summary}", "")
    yield from (f"`{finding.id}`: {_kind(finding)}.", "")
    yield from (f"- `{name}`{_said(game.rules[name])}" for name in finding.rules)
    if finding.details:
        yield from ("", "What follows from it:", "")
        yield from (f"- {detail}" for detail in finding.details)
    if finding.play is not None and len(finding.moves) > _LONG_PLAY:
        length = counted(len(finding.moves), "move")
        yield from ("", f"A play of {length} shows it, which `--json` gives whole. It ends:", "")
        yield from ("```text", *(move for move, _ in finding.moves[-_ENDING:]), "```")
    elif finding.play is not None:
        title = f"A play that shows it ({counted(len(finding.moves), 'move')})"
        yield from ("", f"<details><summary>{title}</summary>", "", "```text", finding.play, "```")
        yield from ("", "</details>")
    elif finding.position is not None:
        yield from ("", "```text", finding.position, *(move for move, _ in finding.moves), "```")
    for letter_number, consequence in enumerate(finding.consequences, 1):
        yield from _section(game, f"{number}.{letter_number}", consequence)


def _said(rule: Rule) -> str:
    return f" ({cite_list(rule.cites)})" * bool(rule.cites) + f": {rule.text}" * bool(rule.text)


def _repairs(printed: Game, repaired: Game, result: CheckResult) -> Iterator[str]:
    yield from ("", "## Proposed repairs", "", "These are proposals, not official rulings.", "")
    yield from ("| lines | what could be printed |", "|---|---|")
    rows = [
        (rule.cites, rule.text)
        for rule in repaired.rules.values()
        if rule.where.file.endswith(ERRATA_FILE) and rule.text
    ]
    for name, each in repaired.ambiguities.items():
        if each.assumed and name in printed.ambiguities and not printed.ambiguities[name].assumed:
            doubt, reading = repaired.rules[name], repaired.rules[f"{name}.{each.assumed}"]
            rows.append((doubt.cites, f"*{doubt.text}* {reading.text or each.assumed}"))
    for name, setting in repaired.settings.items():
        if name in printed.settings and setting.choices != printed.settings[name].choices:
            cites = repaired.rules[name].cites if name in repaired.rules else ()
            rows.append((cites, f"Limit `{name}` to {', '.join(map(str, setting.choices))}."))
    for cites, text in rows:
        yield f"| {cite_list(cites)} | " + text.replace("|", r"\|") + " |"
    yield from ("", f"With these repairs, the same check gives {tally(result)}.", "")
    yield from _bounds(result)


def _bounds(result: CheckResult) -> Iterator[str]:
    counts = result.obligations
    yield (
        f"- Of {counted(len(result.checked), 'other thing')} that could go wrong, {counts.proved} "
        f"are proved impossible, {counts.exhausted} were ruled out in a complete search of the "
        "game or of a small version of it, "
        f"{counts.sampled} were only sampled, and {counts.unknown} are unknown."
    )
    yield from (f"- {note}" for note in result.notes)
    if result.stopped:
        yield f"- The check was cut short ({result.stopped}), so there may be more."
