"""Edge cases as text: for the terminal, as a Markdown FAQ, and as rulings."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ..checker.edges.keywords import title
from ..checker.engine.budget import STOPS
from ..checker.positions.text import quote
from .api.edges import Edge, EdgeList, Pair
from .api.load import Rules, game_of
from .terminal import Terminal, cite_list, counted, line_ranges

INCOMPLETE = 4  # the exit status of work that was cut short

_LEGEND = (
    "A number counts the ways in which two keywords meet, and * says that one is open. "
    "- is proved never to meet, and ? is undecided."
)


def cut_short(stopped: str) -> str:
    why = next(text for stop, text in STOPS.items() if stop == stopped)
    return f"Incomplete: {why}, so there may be more."


def show_edge(out: Terminal, rules: Rules, number: int, edge: Edge, play: bool) -> None:
    out.line((f"{number}. {edge.title}", "title"), hang=len(f"{number}. "))
    verdict = (edge.verdict, "warn" if edge.verdict == "open" else "good")
    see = f": see {', '.join(edge.findings)}" if edge.findings else ""
    out.line(verdict, see, (f" ({edge.evidence}, {edge.id})", "faint"), indent=3, hang=2)
    for label, text in _account(edge):
        out.line((f"{label}: ", "name"), text, indent=3, hang=2)
    for name in edge.rules:
        out.rule(rules, name, indent=3)
    if play and edge.play is not None:
        out.line(
            ("Play", "name"), (_played_under(rules, edge.play), "faint"), ":", indent=3, hang=2
        )
        # The position above says what matters, so only the last changes are shown.
        last = len(edge._moves) - 1
        out.play(
            [(move, changes * (n == last)) for n, (move, changes) in enumerate(edge._moves)],
            indent=5,
        )
    out.line()


def _played_under(rules: Rules, play: str) -> str:
    usual = {
        f"assume {name} = {each.readings[0]}" for name, each in game_of(rules).ambiguities.items()
    }
    chosen = [
        line for line in play.splitlines() if line.startswith("assume ") and line not in usual
    ]
    return f" ({'; '.join(chosen)})" if chosen else ""


def _account(edge: Edge) -> Iterator[tuple[str, str]]:
    yield "Given", edge.position
    yield "When", edge.move
    if edge.happens != "it depends":
        yield "Then", edge.happens
    for contrast in edge.contrasts:
        yield contrast.case[0].upper() + contrast.case[1:], contrast.happens
    for card, others in edge.alike.items():
        yield (
            f"Like {card}",
            "; ".join(others[:4]) + f"; and {len(others) - 4} more" * (len(others) > 4),
        )
    if edge.invented:
        yield "Not in the card list", f"{'; '.join(edge.invented)}, which the rules would allow"


def matrix(result: EdgeList) -> list[list[str]]:
    """Its heading row first. Empty where there is no pair of keywords to show."""
    cells = {frozenset(pair.between): pair for pair in result.pairs if pair.kind == "keywords"}
    if len(cells) < 2:
        return []
    doubtful = {edge.id for edge in result.edges if edge.verdict == "open"}

    def cell(pair: Pair | None) -> str:
        if pair is None or pair.status != "meet":
            return "" if pair is None else "-" if pair.status == "never" else "?"
        return f"{max(1, len(pair.edges))}{'*' * (not doubtful.isdisjoint(pair.edges))}"

    names = result.keywords
    rows = [[title(a), *(cell(cells.get(frozenset((a, b)))) for b in names)] for a in names]
    return [["", *map(title, names)], *rows]


def show_matrix(out: Terminal, result: EdgeList) -> None:
    if rows := matrix(result):
        if sum(len(name) + 2 for name in rows[0]) > 84:
            rows = [["", *map(str, range(1, len(rows)))]] + [
                [f"{n} {row[0]}", *row[1:]] for n, row in enumerate(rows[1:], 1)
            ]
        widths = [max(len(row[column]) for row in rows) for column in range(len(rows))]
        for number, row in enumerate(rows):
            text = "  ".join(each.ljust(width) for each, width in zip(row, widths, strict=True))
            out.line((text, "" if number else "title"))
        out.line((_LEGEND, "faint"))
        out.line()


def tallies(result: EdgeList) -> Iterator[str]:
    """What became of each sort of pair, with the undecided ones named."""
    kinds = {
        "keywords": ("Pairs of keywords", "meet", "proved never to meet"),
        "rules": ("Pairs of rules on one term or event", "meet", "proved never to meet"),
        "readings": ("Ambiguities", "part", "proved never to part"),
    }
    for kind, (heading, meet, never) in kinds.items():
        pairs = [pair for pair in result.pairs if pair.kind == kind]
        counts = Counter(pair.status for pair in pairs)
        if pairs:
            undecided = ", ".join(" + ".join(p.between) for p in pairs if p.status == "undecided")
            proved = ", ".join(" + ".join(p.between) for p in pairs if p.status == "never")
            named = f" ({proved})" * (bool(proved) and kind != "rules")
            yield (
                f"{heading}: {counts['meet']} {meet}, {counts['never']} {never}{named}, "
                f"{counts['undecided']} undecided{f' ({undecided})' * bool(undecided)}."
            )
    if result.settings:
        used = ", ".join(f"{name} = {value}" for name, value in result.settings.items())
        yield f"All of this is with {used}; --set tries other values."


def as_markdown(rules: Rules, result: EdgeList) -> str:
    game = game_of(rules)
    lines = [f"# {_plain(rules.title)}: edge cases", ""]
    lines += [f"**{cut_short(result.stopped)}**", ""] if result.stopped else []
    if rows := matrix(result):
        lines += [
            _row(rows[0]),
            _row(["---"] * len(rows)),
            *map(_row, rows[1:]),
            "",
            _plain(_LEGEND),
            "",
        ]
    for edge in result.edges:
        see = f", see {', '.join(f'`{each}`' for each in edge.findings)}" * bool(edge.findings)
        lines += [
            f"## {_plain(edge.title)}",
            "",
            f"*{edge.verdict.capitalize()}*{see} (`{edge.id}`)",
            "",
        ]
        lines += [f"- **{_plain(label)}:** {_plain(text)}" for label, text in _account(edge)]
        for rule in (game.rules[name] for name in edge.rules if name in game.rules):
            cited = f" ({_plain(cite_list(rule.cites))})" if rule.cites else ""
            lines.append(f"- **Rule** `{rule.name}`{cited}: {_plain(rule.text)}".removesuffix(": "))
        lines += ["", *_folded(edge.play)]
    if result.combos:
        lines += ["## Combos", ""]
    for combo in result.combos:
        lines += [f"{_plain(combo.summary)} (`{combo.id}`)", "", *_folded(combo.play)]
    if win := result.earliest_win:
        lines += ["## Earliest win", "", _plain(win.summary), "", *_folded(win.play)]
    return "\n".join(
        [*lines, "## What was covered", "", *(f"- {_plain(t)}" for t in tallies(result))]
    )


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_plain, cells))} |"


def _plain(text: str) -> str:
    """So that a game's own words stay text, and never become markup."""
    return re.sub(r"[\\`*_\[|]", r"\\\g<0>", html.escape(" ".join(text.split()), quote=False))


def _folded(play: str | None) -> list[str]:
    if play is None:
        return []
    body = [f"    {line}" for line in play.splitlines()]
    return ["<details><summary>A play that gets there</summary>", "", *body, "", "</details>", ""]


def as_rulings(rules: Rules, result: EdgeList) -> str:
    lines = [f"# {counted(len(result.edges), 'edge case')} of {rules.id}, as rulings."]
    lines += [f"# {cut_short(result.stopped)}"] if result.stopped else []
    for edge in result.edges:
        own = [
            int(cite.rpartition(":")[2]) for cite in edge.cites if cite.startswith(f"{rules.id}:")
        ]
        cited = f"  # line{'s' * (len(own) > 1)} {line_ranges(own)}" if own else ""
        if edge._ruling:
            lines += ["", f"ruling {quote(edge.id)}{cited}", f"  {quote(edge.title)}"]
            lines += [f"  {line}" for line in edge._ruling]
        else:
            lines += ["", f"# {edge.id} shows in setup, which a ruling cannot question."]
    return "\n".join(lines)
