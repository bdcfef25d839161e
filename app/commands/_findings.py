"""A check's result as text: each finding, and then how far the check went."""

from __future__ import annotations

from collections import Counter

from ..api.check import CheckResult, Finding
from ..api.load import Rules, game_of
from ..terminal import Piece, Terminal, cite_list, counted

_FIRST_MOVES, _LAST_MOVES = 2, 10
_TODO = 10
_PREAMBLE = ("set ", "assume ", "scope ", "card ")
_STOPS = {"time": "Time ran out", "memory": "Memory ran out", "interrupt": "It was interrupted"}


def show_check(out: Terminal, rules: Rules, result: CheckResult, full: bool) -> None:
    doubtful = [finding for finding in result.findings if not finding.certain]
    for finding in result.findings:
        if doubtful and finding is doubtful[0]:
            out.line(("No play shows what follows, and it does not fail the check.", "title"))
            out.line()
        _show_finding(out, rules, finding, full)
    for finding in result.accepted:
        out.line(("accepted ", "faint"), (finding.id, "name"), f": {finding.accepted}", hang=2)
    if result.accepted:
        out.line()
    _show_summary(out, rules, result, full)


def _show_finding(
    out: Terminal, rules: Rules, finding: Finding, full: bool, indent: int = 0
) -> None:
    grade = ", ".join([finding.evidence] + ["declared"] * finding.declared)
    style = "bad" if finding.certain else "warn"
    out.line((finding.kind, style), f" ({grade})  ", (finding.id, "name"), indent=indent)
    indent += 2
    out.line((finding.summary, "title"), indent=indent)
    if (
        finding.kind == "ambiguity"
    ):  # its sentence is the summary, and its readings cite nothing new
        out.line(
            (finding.rules[0], "name"),
            (f" [{cite_list(finding.cites)}]" * bool(finding.cites), "cite"),
            indent=indent + 2,
        )
        out.quotes(rules, finding.cites, indent=indent + 4)
        for name in finding.rules[1:]:
            text = game_of(rules).rules[name].text
            out.line(
                (name.partition(".")[2], "name"),
                f": {text}" * bool(text),
                indent=indent + 4,
                hang=2,
            )
    for name in finding.rules if finding.kind != "ambiguity" else ():
        out.rule(rules, name, indent=indent + 2)
    if finding.play is not None:
        _show_play(out, finding, full, indent)
    elif finding.position is not None:
        out.line(("Position: ", "faint"), finding.position, indent=indent, hang=2)
        out.play(finding.moves, indent=indent + 2)
    for detail in finding.details:
        out.line(detail, indent=indent, hang=2)
    out.line()
    for consequence in finding.consequences:
        out.line(("If play goes on without that step:", "faint"), indent=indent)
        _show_finding(out, rules, consequence, full, indent)


def _show_play(out: Terminal, finding: Finding, full: bool, indent: int) -> None:
    moves = finding.moves
    # A position names just the settings and readings that are not the usual ones.
    preamble = [fact for fact in (finding.position or "").split("; ") if fact.startswith(_PREAMBLE)]
    length = counted(len(moves), "move") if moves else "at the very start"
    terms = f" ({'; '.join(preamble)})" if preamble else ""
    out.line((f"Play, {length}{terms}" + ":" * bool(moves), "faint"), indent=indent, hang=2)
    skipped = 0 if full else len(moves) - _FIRST_MOVES - _LAST_MOVES
    width = len(str(len(moves)))
    for number, (move, changes) in enumerate(moves, 1):
        if skipped > 3 and _FIRST_MOVES < number <= _FIRST_MOVES + skipped:
            if number == _FIRST_MOVES + 1:
                out.line((f"... {skipped} more, which --full shows", "faint"), indent=indent + 2)
            continue
        out.line((f"{number:>{width}}. ", "faint"), move, indent=indent + 2, hang=width + 2)
        if changes and (full or number == len(moves) or not move.startswith("setup")):
            out.line(("; ".join(changes), "faint"), indent=indent + width + 6)


def tally(result: CheckResult) -> str:
    """Such as `3 findings: 2 found unaided (1 conflict, 1 gap), 1 declared (1 ambiguity)`."""
    certain = [finding for finding in result.findings if finding.certain]
    parts = []
    for declared, label in ((False, "found unaided"), (True, "declared")):
        kinds = Counter(finding.kind for finding in certain if finding.declared == declared)
        if kinds:
            each = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
            parts.append(f"{kinds.total()} {label} ({each})")
    text = f"{counted(len(certain), 'finding')}: {', '.join(parts)}" if certain else "no findings"
    others = Counter(str(f.evidence) for f in result.findings if not f.certain)
    others["accepted"] = len(result.accepted)
    also = ", ".join(f"{count} {label}" for label, count in others.items() if count)
    return text + f"; apart from {'those' if certain else 'that'}, {also}" * bool(also)


def _unwritten(rules: Rules, result: CheckResult) -> str:
    known = game_of(rules).rules
    kinds = Counter(known[name].kind if name in known else "card" for name in result.todo)
    return ", ".join(counted(count, kind) for kind, count in kinds.items())


def _show_summary(out: Terminal, rules: Rules, result: CheckResult, full: bool) -> None:
    style = "bad" if result.failed else "warn" if result.stopped or result.todo else "good"
    headline = tally(result)
    if result.todo:
        headline += f" so far; {_unwritten(rules, result)} still to do"
    out.line((f"{rules.title}: ", "title"), (f"{headline}.", style), hang=2)
    for name in result.todo[: None if full else _TODO]:
        out.rule(rules, name)
    if len(result.todo) > _TODO and not full:
        out.line((f"and {len(result.todo) - _TODO} more, which --full lists", "faint"), indent=2)
    if result.stopped:
        out.line((f"{_STOPS[result.stopped]}, so there may be more.", "warn"), indent=2)
    counts = result.obligations
    grades: list[Piece] = [
        f"Of {counted(len(result.checked), 'other thing')} that could go wrong: ",
        f"{counts.proved} proved impossible, {counts.exhausted} exhausted, ",
        f"{counts.sampled} only sampled, {counts.unknown} unknown.",
    ]
    if result.checked:
        out.line(*grades, indent=2, hang=2)
    for each in result.checked:
        if each.kind != "todo" and (full or (each.grade == "unknown" and not result.stopped)):
            out.line((f"{each.grade}: ", "faint"), f"{each.claim} ({each.basis})", indent=4, hang=2)
    for note in result.notes:
        out.line((note, "faint"), indent=2, hang=2)
