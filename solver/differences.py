"""Whether two ways to play one move can end differently: sides of a fork, readings or versions.

z3 runs the move twice, and the second run repeats each choice of the first that the same seat
has with the same options and odds. If the two always end alike, they are the same. If not, other
choices might still make up for it, so the interpreter compares them whole.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, permutations

from ..grammar.core import Array, Entry, Position, Role, Site, Space
from .board import Board
from .code import Subject
from .context import Context
from .focus import Focus, mask
from .formula import Formula
from .goals import ANYTHING, Goal
from .ladder import Posed
from .logic import Value
from .memory import Cells, State
from .model import Model
from .replaying import Path, Replayer, Side
from .results import Difference
from .run import Ending, Run
from .scales import Scale
from .tidying import tidied
from .versions import Link, carried, linked
from .witnesses import choices_in, other_than, witness

_MOST_FORKS = 6  # on one path, whose sides are compared
_MOST_SIDES = 8


@dataclass(slots=True)
class _Pair:
    """Two runs of a move, and the arrays whose ends are compared."""

    contexts: tuple[Context, Context]
    subjects: tuple[Entry, Entry]
    board: Board
    runs: tuple[Run, Run]
    links: Sequence[Link]

    def differ(self) -> Value:
        terms, (one, other) = self.board.terms, self.runs
        done = [terms.both(run.enabled, run.completes) for run in self.runs]
        refused = [terms.implies(run.enabled, run.ends(Ending.REFUSED)) for run in self.runs]
        cut = [terms.both(run.enabled, run.ends(Ending.CUT)) for run in self.runs]
        # Ends that are alike slot for slot settle most proofs, with no counting.
        if (apart := self._unlike(self.links, one.end, other.end)) != 0:
            apart = terms.both(apart, self._unlike_once_tidied())
        unalike = permutations([done, refused, cut], 2)
        return terms.any([terms.all([*done, apart]), *(terms.both(a[0], b[1]) for a, b in unalike)])

    def _unlike_once_tidied(self) -> Value:
        terms, links = self.board.terms, {link.mine: link for link in self.links}
        one, other = (
            tidied(terms, context.game.program, run.end, fields=False)
            for context, run in zip(self.contexts, self.runs, strict=True)
        )
        ways = []
        for rows in (rows for rows in self.contexts[0].game.program.rows if not rows.ordered):
            columns = [(links.pop(array), width) for array, width in rows.columns if array in links]
            for holder in range(rows.holders if columns else 0):
                slots = range(holder * rows.size, (holder + 1) * rows.size)
                ways.append(self._other_cards(columns, slots, one, other))
        return terms.any([*ways, self._unlike(list(links.values()), one, other)])

    def _other_cards(
        self, columns: list[tuple[Link, int]], slots: range, one: State, other: State
    ) -> Value:
        """Some card, with its state, is in these slots more often on one side than on the other."""
        terms, more = self.board.terms, []
        cells = [(link, width, n) for link, width in columns for n in range(width)]
        card = [terms.variable(("card", link.mine.offset, n), *link.ends) for link, _, n in cells]
        for slot in slots:
            mine = [link.carry(terms, one[link.mine].load(slot * w + n)) for link, w, n in cells]
            theirs = [other[link.theirs].load(slot * w + n) for link, w, n in cells]
            if mine != theirs:
                here, there = (terms.all(map(terms.equal, side, card)) for side in (mine, theirs))
                more += [
                    (terms.both(here, terms.negate(there)), 1),
                    (terms.both(there, terms.negate(here)), -1),
                ]
        return terms.both(terms.less(0, card[0]), terms.truth(terms.linear(more)))

    def _unlike(self, links: Sequence[Link], one: State, other: State) -> Value:
        terms = self.board.terms
        same = [
            terms.equal(link.carry(terms, one[link.mine].load(n)), other[link.theirs].load(n))
            for link in links
            if one[link.mine] is not other[link.theirs]
            for n in self._indexes(link.mine)
        ]
        return terms.negate(terms.all(same))

    def _indexes(self, array: Array) -> Sequence[Value]:
        """z3 picks the one cell of a pile that is compared."""
        if array in self.contexts[0].code.piles and array.size:
            return [self.board.terms.variable(("cell of", array.offset), 0, array.size - 1)]
        return range(array.size)

    def result(self, side: int, end: Position) -> frozenset[Hashable]:
        """What the two have in common of a position, as separate facts."""
        return frozenset(enumerate(cell for link in self.links for cell in link.read(end, side)))

    def posed(
        self,
        goal: Goal,
        scale: Scale,
        compare: Callable[[Model], Iterator[tuple[Position, Position, Path, Path]]],
        *more: Value,
    ) -> Posed[Difference]:
        context, board = self.contexts[0], self.board
        formula = Formula(context, self.runs[0], scale)
        wanted = formula.of(goal, enabled=False)
        flag = 0 if wanted == 0 else context.terms.all([wanted, self.differ(), *more])

        def confirm(model: Model) -> tuple[Difference | None, Value]:
            for mine, theirs, *paths in compare(model):
                limits = self.runs[0].limits | self.runs[1].limits
                one, other = (
                    witness(board, s, model, p, flag, limits)
                    for s, p in zip(self.subjects, paths, strict=True)
                )
                return Difference(replace(one, position=mine), replace(other, position=theirs)), 1
            return None, other_than(board, model, self.runs[0])

        return Posed(
            board, flag, [*formula.runs, self.runs[1]], confirm, context.legal_decks(board)
        )


def _all_but(context: Context, left_out: Array | None) -> list[Link]:
    arrays = context.game.program.arrays
    return [Link(a, a) for a in arrays if a.space is Space.POSITION and a is not left_out]


def pose_fork(
    context: Context,
    replayer: Replayer,
    faults: frozenset[Site],
    forks: frozenset[Site],
    goal: Goal,
    subject: Subject,
    scale: Scale,
) -> Posed[Difference]:
    assert isinstance(subject, Entry)
    board = context.board(scale, subject)
    focus = Focus((mask(faults),))
    run = context.run(subject, board, scale, focus)
    twin = context.execute(subject, board.state, scale, "twin", focus=focus, twin=run, own=forks)
    pair = _Pair(
        (context, context), (subject, subject), board, (run, twin), _all_but(context, None)
    )

    def compare(model: Model) -> Iterator[tuple[Position, Position, Path, Path]]:
        position = board.position(model)
        with replayer.printed(board.printed(model)):
            found = next(apart(position, model), None)
        if found:
            yield position, position, *found

    def apart(position: Position, model: Model) -> Iterator[tuple[Path, Path]]:
        paths = [
            next(replayer.paths(position, subject, choices_in(r, model)), None) for r in pair.runs
        ]
        starts = {p.choices[:n]: (p, n) for p in paths if p for n in _forks_in(p, faults, forks)}
        for start, (path, n) in islice(starts.items(), _MOST_FORKS):
            own = Side(context.game, replayer.machine, position, subject, path.choices[: n + 1])
            for option in path.picks[n].options[:_MOST_SIDES]:
                other = own._replace(prefix=(*start, option))
                if own != other and (found := replayer.contrast(own, other, path.picks[n + 1 :])):
                    yield found

    return pair.posed(goal, scale, compare, run.enabled)


def _forks_in(path: Path, faults: frozenset[Site], forks: frozenset[Site]) -> Iterator[int]:
    """Which choices are the forks that those faults lead to."""
    pending = False
    for note in path.notes:
        pending = pending or note.site in faults
        if note.site.role is Role.FORK:
            if pending and note.site in forks:
                yield note.picks
            pending = False


def _across(
    pair: _Pair, replayers: tuple[Replayer, Replayer], theirs: Sequence[Value], model: Model
) -> Iterator[tuple[Position, Position, Path, Path]]:
    """Compares all that the move can do with the model's arguments, from two positions."""
    positions = pair.board.position(model), tuple(map(model.value, theirs))
    starts = list(zip(replayers, positions, pair.subjects, strict=True))
    found = None
    with replayers[0].printed(pair.board.printed(model)):
        for (replayer, position, subject), run in zip(starts, pair.runs, strict=True):
            like = next(replayer.paths(position, subject, choices_in(run, model)), None)
            if like is None or found:
                continue
            one, other = (
                Side(context.game, each.machine, at, its, (), like.picks, partial(pair.result, n))
                for n, (context, (each, at, its)) in enumerate(
                    zip(pair.contexts, starts, strict=True)
                )
            )
            found = replayers[0].contrast(one, other, ())
    if found:
        yield *positions, *found


def pose_readings(
    context: Context,
    replayer: Replayer,
    array: Array,
    between: tuple[int, int] | None,
    goal: Goal,
    subject: Subject,
    scale: Scale,
) -> Posed[Difference]:
    assert isinstance(subject, Entry)
    terms, board = context.terms, context.board(scale, subject)
    name = next(name for name, each in context.game.ambiguities.items() if each.array is array)
    marks = [s for s in context.game.program.sites if (s.role, s.subject) == (Role.READING, name)]
    focus = Focus((mask(marks),))
    run, mine = context.run(subject, board, scale, focus), board.cells[array.offset]
    theirs = terms.variable("other reading", array.low[0], array.high[0])
    if array.high[0] - array.low[0] == 1:
        theirs = terms.add(array.low[0] + array.high[0], mine, -1)
    state = board.state | {array: Cells(terms, 1, lambda _: theirs)}
    twin = context.execute(subject, state, scale, "twin", focus=focus, twin=run)
    pair = _Pair(
        (context, context), (subject, subject), board, (run, twin), _all_but(context, array)
    )
    cells = [*board.cells[: array.offset], theirs, *board.cells[array.offset + 1 :]]
    apart = (
        [*map(terms.equal, (mine, theirs), between)]
        if between
        else [terms.negate(terms.equal(mine, theirs))]
    )
    return pair.posed(goal, scale, lambda m: _across(pair, (replayer, replayer), cells, m), *apart)


def pose_versions(
    mine: tuple[Context, Replayer],
    theirs: tuple[Context, Replayer],
    their_entry: Entry,
    subject: Subject,
    scale: Scale,
) -> Posed[Difference]:
    assert isinstance(subject, Entry)
    context, game = mine[0], theirs[0].game
    links, board = linked(context.game, game), context.board(scale, subject)
    ignored = {link.theirs.limit for link in links if link.mine in context.bounds.lifted}
    guest = context.once(
        ("guest", game),
        lambda: Context(game, context.terms, context.work, {*filter(None, ignored)}),
    )
    run = context.run(subject, board, scale)
    cells, state, fits = carried(
        board,
        game,
        guest.bounds,
        links,
        any_value=scale.slots is None and their_entry.kind != "setup",
    )
    twin = guest.execute(their_entry, state, scale, "twin", twin=run)
    readings = [ambiguity.array for ambiguity in context.game.ambiguities.values()]
    compared = [link for link in links if link.mine not in readings]
    pair = _Pair((context, guest), (subject, their_entry), board, (run, twin), compared)
    posed = pair.posed(
        ANYTHING, scale, lambda m: _across(pair, (mine[1], theirs[1]), cells, m), fits
    )
    # A position that only this version has room for is left out, which leans on the other's bounds.
    narrower = (link.theirs for link in links if link.is_narrower)
    bounds = guest.bounds.of_runs([twin]) | guest.bounds.of_arrays(narrower)
    alike = {link.theirs.limit: link.mine.limit for link in links if not link.is_narrower}
    return replace(posed, bounds={alike.get(site) or site for site in bounds})
