"""Edge cases as text: for the terminal, as a Markdown FAQ, and as rulings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..checker.edges.parties import title
from ..checker.engine.budget import STOPS
from ..checker.positions.text import quote
from ..grammar.model import Rule
from .api.edges import Edge, EdgeList, Pair
from .api.load import Rules, game_of
from .markdown import code, plain
from .terminal import Terminal
from .text import cite_list, counted, line_ranges

INCOMPLETE = 4  # the exit status of work that was cut short

_PAIRS = {
    "keywords": ("Pairs of keywords", "meet"),
    "cards": ("Pairs of cards", "meet"),
    "rules": ("Pairs of rules on one term or event", "meet"),
    "readings": ("Ambiguities", "part"),
}
_MOST_NAMED = 8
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
    for rule in _telling(rules, edge):
        out.rule(rules, rule.name, indent=3)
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


def _telling(rules: Rules, edge: Edge) -> list[Rule]:
    """Its rules, but for bare phrases, for which the cards' text speaks."""
    named = filter(None, map(game_of(rules).rules.get, edge.rules))
    return [r for r in named if r.text or r.cites or r.kind != "phrase" or not edge.texts]


def _played_under(rules: Rules, play: str) -> str:
    usual = {
        f"assume {name} = {each.readings[0]}" for name, each in game_of(rules).ambiguities.items()
    }
    chosen = [
        line for line in play.splitlines() if line.startswith("assume ") and line not in usual
    ]
    return f" ({'; '.join(chosen)})" if chosen else ""


def _account(edge: Edge) -> Iterator[tuple[str, str]]:
    for card, text in edge.texts.items():
        yield card, f"“{text}”"
    yield "Given", edge.position
    yield "When", edge._said
    if edge.happens != "it depends":
        yield "Then", edge.happens
    for contrast in edge.contrasts:
        yield contrast.case[0].upper() + contrast.case[1:], contrast.happens
    for card, others in edge.alike.items():
        yield (
            f"Like {card}",
            "; ".join(others[:4]) + f"; and {len(others) - 4} more" * (len(others) > 4),
        )
    if edge.assumptions:
        yield "Assumes", "; ".join(edge.assumptions.values())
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
    """What became of each sort of pair, or of the one that was asked about."""
    for kind, (heading, verb) in _PAIRS.items():
        pairs = [pair for pair in result.pairs if pair.kind == kind]
        if (
            len(result.pairs) == len(pairs) == 1
            and pairs[0].status != "meet"
            and kind != "readings"
        ):
            yield _verdict(pairs[0], result.sampled)
        elif pairs:
            never, undecided = (
                [p for p in pairs if p.status == each] for each in ("never", "undecided")
            )
            yield (
                f"{heading}: {len(pairs) - len(never) - len(undecided)} {verb}, "
                f"{len(never)} proved never to {verb}{_named(never)}, "
                f"{len(undecided)} undecided{_named(undecided)}."
            )
    if result.settings:
        used = ", ".join(f"{name} = {value}" for name, value in result.settings.items())
        yield f"All of this is with {used}; --set tries other values."


def _verdict(pair: Pair, sampled: int) -> str:
    names = " and ".join(pair.between)
    if pair.status == "never":
        return f"Proved apart: {names} never meet, since {pair.basis}."
    unseen = f"{names} were not seen to meet in {counted(sampled, 'move')} of play"
    return f"Gave up: {unseen}, and are not proved apart{f': {pair.basis}' * bool(pair.basis)}."


def _named(pairs: Sequence[Pair]) -> str:
    names = [" + ".join(pair.between) for pair in pairs[:_MOST_NAMED]]
    names += ["and more, which --json lists"] * (len(pairs) > _MOST_NAMED)
    return f" ({', '.join(names)})" if names else ""


def as_markdown(rules: Rules, result: EdgeList) -> str:
    lines = [f"# {plain(rules.title)}: edge cases", ""]
    lines += [f"**{cut_short(result.stopped)}**", ""] if result.stopped else []
    if rows := matrix(result):
        lines += [
            _row(rows[0]),
            _row(["---"] * len(rows)),
            *map(_row, rows[1:]),
            "",
            plain(_LEGEND),
            "",
        ]
    for edge in result.edges:
        see = f", see {', '.join(f'`{each}`' for each in edge.findings)}" * bool(edge.findings)
        lines += [
            f"## {plain(edge.title)}",
            "",
            f"*{edge.verdict.capitalize()}*{see} (`{edge.id}`)",
            "",
        ]
        lines += [f"- **{plain(label)}:** {plain(text)}" for label, text in _account(edge)]
        for rule in _telling(rules, edge):
            cited = f" ({plain(cite_list(rule.cites))})" if rule.cites else ""
            lines.append(f"- **Rule** `{rule.name}`{cited}: {plain(rule.text)}".removesuffix(": "))
        lines += ["", *_folded(edge.play)]
    if result.combos:
        lines += ["## Combos", ""]
    for combo in result.combos:
        lines += [f"{plain(combo.summary)} (`{combo.id}`)", "", *_folded(combo.play)]
    if win := result.earliest_win:
        lines += ["## Earliest win", "", plain(win.summary), "", *_folded(win.play)]
    return "\n".join(
        [*lines, "## What was covered", "", *(f"- {plain(t)}" for t in tallies(result))]
    )


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(plain, cells))} |"


def _folded(play: str | None) -> list[str]:
    if play is None:
        return []
    return [
        "<details><summary>A play that gets there</summary>",
        "",
        *code(play),
        "",
        "</details>",
        "",
    ]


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
