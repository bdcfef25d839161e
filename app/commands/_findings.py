"""A check's result as text: each finding, and then how far the check went."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ..api.check import CheckResult, Finding
from ..api.load import Rules, game_of
from ..terminal import Terminal
from ..text import counted

_TODO = 10
_OPEN = ("unknown", "bounded")  # grades that are listed without --full
_MOST_OPEN = 5
_STOPS = {"time": "time ran out", "memory": "memory ran out", "interrupt": "it was interrupted"}
_GRADES = {
    "proved": "proved impossible",
    "exhausted": "exhausted",
    "bounded": "ruled out only within a bound",
    "sampled": "only sampled",
    "unknown": "unknown",
}


def show_check(out: Terminal, rules: Rules, result: CheckResult, full: bool) -> None:
    for heading, findings in groups(result):
        if heading:
            out.line((heading, "title"))
            out.line()
        for finding in findings:
            show_finding(out, rules, finding, full)
    if result.assumptions:
        out.line(("What the file decides with no line cited for it, most often first:", "title"))
        out.line()
    for finding in result.assumptions:
        show_finding(out, rules, finding, full)
    for finding in result.accepted:
        out.line(("accepted ", "faint"), (finding.id, "name"), f": {finding.accepted}", hang=2)
    if result.accepted:
        out.line()
    _show_summary(out, rules, result, full)


def groups(result: CheckResult) -> list[tuple[str, list[Finding]]]:
    """The findings under their headings. A game's own, which come first, have none."""
    certain = [each for each in result.findings if each.certain]
    headed = {
        "": [each for each in certain if not each.inherited],
        "Inherited from the game that this one extends:": [f for f in certain if f.inherited],
        "No play shows what follows, and it does not fail the check.": [
            each for each in result.findings if not each.certain
        ],
    }
    return [(heading, findings) for heading, findings in headed.items() if findings]


def show_finding(
    out: Terminal, rules: Rules, finding: Finding, full: bool, indent: int = 0
) -> None:
    grade = ", ".join([finding.evidence] + ["declared"] * finding.declared)
    style = "bad" if finding.certain and finding.kind != "assumption" else "warn"
    out.line((finding.kind, style), f" ({grade})  ", (finding.id, "name"), indent=indent)
    indent += 2
    out.line((finding.summary, "title"), indent=indent)
    if finding.situation:
        out.line(("Situation: ", "faint"), " ".join(finding.situation), indent=indent, hang=2)
    if finding.move:
        out.line(("Move: ", "faint"), finding.move, indent=indent, hang=2)
    for name in finding.rules:
        rule = game_of(rules).rules.get(name)
        if rule is None or rule.text or rule.cites or rule.kind != "term":
            out.rule(rules, name, indent=indent + 2)
    for outcome in finding.outcomes:
        out.line((f"{outcome.case}: ", "faint"), outcome.happens, indent=indent, hang=2)
    for refusal in finding.refused:
        out.line(("Refused: ", "faint"), refusal, indent=indent, hang=2)
    for detail in finding.details:
        out.line(detail, indent=indent, hang=2)
    _show_way(out, finding, full, indent)
    out.line()
    for consequence in finding.consequences:
        out.line(("If play goes on without that step:", "faint"), indent=indent)
        show_finding(out, rules, consequence, full, indent)


def _show_way(out: Terminal, finding: Finding, full: bool, indent: int) -> None:
    if finding.play is not None and finding.moves:
        ending = ":" if full else ", which --full shows."
        out.line(
            (f"Reached in {counted(len(finding.moves), 'move')}{ending}", "faint"), indent=indent
        )
    elif finding.play is not None:
        out.line(("Reached at the very start.", "faint"), indent=indent)
    if full:
        out.play(finding.moves, indent=indent + 2)
    if full and finding.position is not None:
        out.line(("Position: ", "faint"), finding.position, indent=indent, hang=2)


def tally(result: CheckResult) -> str:
    """Such as `3 findings: 2 found unaided (1 conflict, 1 gap), 1 declared (1 ambiguity)`."""
    certain = [finding for finding in result.findings if finding.certain]
    own = [finding for finding in certain if not finding.inherited]
    parts = [
        _kinds([finding for finding in own if not finding.declared], "found unaided"),
        _kinds([finding for finding in own if finding.declared], "declared"),
        _kinds([finding for finding in certain if finding.inherited], "inherited"),
    ]
    text = f"{counted(len(certain), 'finding')}: {', '.join(filter(None, parts))}"
    others = Counter(str(f.evidence) for f in result.findings if not f.certain)
    others["accepted"] = len(result.accepted)
    others["assumed"] = len(result.assumptions)
    also = ", ".join(f"{count} {label}" for label, count in others.items() if count)
    apart = f"; apart from {'those' if certain else 'that'}, {also}" * bool(also)
    if result.stopped:
        found = f"so far {text}" if certain else "nothing was found in what was done"
        return f"incomplete, since {_STOPS[result.stopped]}; {found}{apart}"
    return (text if certain else "no findings") + apart


def grades(result: CheckResult) -> str:
    counts = {grade: getattr(result.obligations, grade) for grade in _GRADES}
    told = (f"{n} {_GRADES[grade]}" for grade, n in counts.items() if n or grade != "bounded")
    return (
        f"Of {counted(len(result.checked), 'other thing')} that could go wrong: {', '.join(told)}."
    )


def _kinds(findings: Sequence[Finding], label: str) -> str:
    kinds = Counter(finding.kind for finding in findings).most_common()
    each = ", ".join(f"{count} {kind}" for kind, count in kinds)
    return f"{len(findings)} {label} ({each})" if findings else ""


def _unwritten(rules: Rules, result: CheckResult) -> str:
    known = game_of(rules).rules
    kinds = Counter(known[name].kind if name in known else "card" for name in result.todo)
    return ", ".join(counted(count, kind) for kind, count in kinds.items())


def _show_summary(out: Terminal, rules: Rules, result: CheckResult, full: bool) -> None:
    style = "bad" if result.failed else "warn" if result.stopped or result.todo else "good"
    headline = tally(result)
    if result.todo:
        headline += f"{' so far' * (not result.stopped)}; {_unwritten(rules, result)} still to do"
    if result.stopped:
        out.line((f"I{headline[1:]}.", style), (f" ({rules.title})", "title"), hang=2)
    else:
        out.line((f"{rules.title}: ", "title"), (f"{headline}.", style), hang=2)
    for name in result.todo[: None if full else _TODO]:
        out.rule(rules, name)
    if len(result.todo) > _TODO and not full:
        out.line((f"and {len(result.todo) - _TODO} more, which --full lists", "faint"), indent=2)
    if len(result.findings) > 1:
        out.line((result.ranking, "faint"), indent=2, hang=2)
    if result.checked:
        out.line(grades(result), indent=2, hang=2)
    listed = [each for each in result.checked if each.kind != "todo"]
    if not full:
        listed = [each for each in listed if each.grade in _OPEN and not result.stopped]
    for each in listed[: None if full else _MOST_OPEN]:
        out.line((f"{each.grade}: ", "faint"), f"{each.claim} ({each.basis})", indent=4, hang=2)
    if len(listed) > _MOST_OPEN and not full:
        out.line((f"and {len(listed) - _MOST_OPEN} more, which --full lists", "faint"), indent=4)
    for note in result.notes:
        out.line((note, "faint"), indent=2, hang=2)
    for passed in result.bounds if full else ():
        out.line((f"How play passes the bound: {passed.bound}", "faint"), indent=2, hang=2)
        out.play(passed.moves, indent=4)
