"""Moves that can be repeated: for ever, or until something runs out."""

from __future__ import annotations

import hashlib
import itertools
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ...grammar.core import Position, Role
from ..engine.cards import shows_card
from ..engine.interpreter import Choice, Step
from ..explain.english import listed, sentence
from ..search.routes import Node, Route
from .analysis import Analysis
from .results import Combo

LapName = frozenset[tuple[str, str]]

_LONGEST = 8  # moves in a lap
_MOST_MOVES = 1500  # that are played in repeating one
_PATHS = 6  # of one action that are tried in looking for a lap
_REPLIES = 400  # moves that are tried in looking for a way to break a lap


@dataclass(frozen=True, slots=True)
class Laps:
    """What came of repeating some moves for as long as they could be."""

    count: int
    endless: bool  # nothing is used up, and only a limit of the model, or winning, stops it
    stop: str
    first: tuple[Step, ...]


class Loops:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, game = analysis, analysis.game
        amounts = [each for each in game.variables if each.type.form == "number"]
        self._piles = [zone for zone in game.zones.values() if zone.form == "pile"]
        loose = [each.array for each in amounts] + [zone.array for zone in self._piles]
        loose += [zone.top for zone in self._piles if zone.top]
        skipped = {cell for a in loose for cell in range(a.offset, a.offset + a.size)}
        self._fixed = [cell for cell in range(len(game.program.blank())) if cell not in skipped]
        self._amounts = [each for each in amounts if each.holder.form != "card"]

    def name(self, lap: Sequence[Step]) -> LapName:
        """Its actions, each with the first card that it names."""

        def card(step: Step) -> str:
            picks = (p for p in step.picks if p.site.role is Role.ARGUMENT and shows_card(p.site))
            return next((self._analysis.game.cards[p.values[0] - 1].name for p in picks), "")

        return frozenset((step.entry.name, card(step)) for step in lap)

    def candidates(
        self, start: Position, kinds: Collection[int], moves: int
    ) -> Iterator[tuple[Route, int]]:
        """Short runs of moves, with these cards if any, that end with a lap of so many moves."""
        analysis = self._analysis

        def narrow(choice: Choice) -> list[int]:
            site, options = choice.site, choice.options
            if shows_card(site) and not site.group:
                options = [o for o in options if choice.shows(o)[0] in kinds] or options[
                    : site.role is not Role.ARGUMENT or 2 * (not kinds)
                ]
            return options[:1] if site.role in (Role.CHANCE, Role.FORK) else options[:3]

        waiting, seen = deque([Node(start)]), {start}
        while waiting and moves > 0:
            node = waiting.popleft()
            steps, _ = analysis.trials.moves(node.position, _PATHS, narrow)
            moves -= len(steps)
            for step in steps:
                if (after := step.position) is None or after in seen or after[analysis.over]:
                    continue
                seen.add(after)
                route, shape = node.then(step).route(), self._shape(after)
                laps = (
                    n for n, at in enumerate(route.positions[::-1], 1) if self._shape(at) == shape
                )
                yield from ((route, length) for length in itertools.islice(laps, 2))
                if (
                    len(route.steps) < _LONGEST
                ):  # using cards on the table is the likeliest way round
                    stays = after[analysis.turn] == start[analysis.turn]
                    used = stays and analysis.in_play(after) and shape != self._shape(node.position)
                    same = sorted(analysis.in_play(after)) == sorted(
                        analysis.in_play(node.position)
                    )
                    (waiting.appendleft if used and same else waiting.append)(node.then(step))

    def repeat(self, start: Position, lap: Sequence[Step], most: int = 0) -> Laps | None:
        """None unless it goes round at least twice, and gains something each time."""
        analysis, most = self._analysis, most or _MOST_MOVES // len(lap)
        position, first, spends, owner = start, tuple[Step, ...](), False, start[analysis.turn]
        for count in range(most):
            before, steps = position, []
            for model in lap:
                step = self._again(position, model)
                if step is None or step.position is None:
                    limit = step.cut if step and step.cut and step.cut.role is Role.LIMIT else None
                    if count < 2 or (limit and spends):
                        return None
                    return Laps(count, bool(limit), limit.text if limit else "", first)
                steps.append(step)
                position = step.position
                if position[analysis.over]:
                    lost = not position[
                        analysis.game.variable("won", "player").array.offset + owner
                    ]
                    return None if count < 2 or spends or lost else Laps(count + 1, True, "", first)
            if position == before or self._shape(position) != self._shape(before):
                return Laps(count, False, "", first) if count >= 2 else None
            first, spends = first or tuple(steps), self._spends(before, position)
            if turns_in(steps) and (spends or not self._profits(before, position)):
                return None  # turns go by in any game
        return Laps(most, not spends, "the search stopped there", first)

    def is_unbreakable(self, start: Position, lap: Sequence[Step]) -> bool:
        """Whether the owner's moves can go on whatever the others do, and whatever the luck.

        It is shown by running out of positions, with the numbers that the lap changes set aside.
        """
        analysis, owner = self._analysis, start[self._analysis.turn]
        route = Route(start, tuple(lap))
        own = [s for p, s in zip(route.positions, lap, strict=True) if self._mover(p, s) == owner]
        moving = {
            n for n, (old, new) in enumerate(zip(start, route.end, strict=True)) if old != new
        }
        waiting, seen, left = [(start, 0)], set(), _REPLIES
        while waiting:
            position, due = waiting.pop()
            mark = due, tuple(0 if n in moving else cell for n, cell in enumerate(position))
            if mark in seen:
                continue
            seen.add(mark)
            paths, whole = analysis.trials.moves(position, _REPLIES)
            moves = [step for step in paths if not step.refusals]
            ours = [step for step in moves if self._mover(position, step) == owner]
            theirs = [step for step in moves if self._mover(position, step) != owner]
            kept = [step for step in ours if self._is_like(position, step, own[due])]
            left -= len(paths)
            if left < 0 or not whole or not moves or (ours and not kept):
                return False
            for step in (*kept, *theirs):
                if step.position is None or step.position[analysis.over]:
                    return False
                # The others may not take back what the lap gains.
                if step in theirs and self._profits(step.position, position, owner):
                    return False
                waiting.append((step.position, (due + (step in kept)) % len(own)))
        return True

    def _is_like(self, position: Position, step: Step, model: Step) -> bool:
        """The same action, with the same choices by its maker. Luck and the others are free."""
        made = self._again(position, model)
        who = self._mover(position, step)

        def chosen(each: Step) -> list[tuple[int, ...]]:
            return [p.values for p in each.picks if p.site.role is Role.ARGUMENT or p.who == who]

        return made is not None and step.entry is model.entry and chosen(step) == chosen(made)

    def _mover(self, before: Position, step: Step) -> int:
        actors = (p for p in step.picks if p.site.role is Role.ARGUMENT and p.site.names[0] == "me")
        return next((pick.values[0] for pick in actors), before[self._analysis.turn])

    def _shape(self, position: Position) -> Position:
        """All but its numbers and piles."""
        return tuple([position[cell] for cell in self._fixed])

    def _again(self, position: Position, model: Step) -> Step | None:
        analysis = self._analysis
        if model.entry not in analysis.interpreter.entries(position):
            return None
        return analysis.trials.follow(position, model)

    def _changes(self, before: Position, after: Position, form: str) -> Iterator[tuple[int, int]]:
        """Of each number that the players have, or the rest: its holder, and by how much."""
        for each in (v for v in self._amounts if (v.holder.form == "player") == (form == "player")):
            for holder, cell in enumerate(
                range(each.array.offset, each.array.offset + each.array.size)
            ):
                yield holder, after[cell] - before[cell]

    def _spends(self, before: Position, after: Position) -> bool:
        """Whether a pile shrinks, or a number that is the mover's or the game's goes down."""
        owner = before[self._analysis.turn]
        own = (by for holder, by in self._changes(before, after, "player") if holder == owner)
        shared = (by for _, by in self._changes(before, after, "game"))
        return any(by < 0 for by in (*own, *shared)) or self._uses_cards(before, after)

    def _uses_cards(self, before: Position, after: Position) -> bool:
        return any(
            sum(after[at : at + zone.size]) < sum(before[at : at + zone.size])
            for zone in self._piles
            for at in range(zone.array.offset, zone.array.offset + zone.array.size, zone.size or 1)
        )

    def _profits(self, before: Position, after: Position, owner: int | None = None) -> bool:
        owner = before[self._analysis.turn] if owner is None else owner
        changes = self._changes(before, after, "player")
        return any(by > 0 if holder == owner else by < 0 for holder, by in changes)

    def tightened(self, start: Position, lap: Sequence[Step]) -> Laps | None:
        """Without the moves that it can do without. One that spans turns must be unbreakable."""
        if (laps := self.repeat(start, lap)) is None:
            return None
        for step in reversed(list(lap)):
            rest = [each for each in lap if each is not step]
            fewer = self.repeat(start, rest) if len(rest) > (not laps.endless) else None
            if fewer and (fewer.endless or not laps.endless):
                lap, laps = rest, fewer
        if not turns_in(laps.first):
            # Spending a number or a hand bit by bit is no loop. Something has to be put back.
            shapes = {self._shape(step.position or start) for step in laps.first}
            spent = self._uses_cards(start, Route(start, laps.first).end)
            return laps if laps.endless or (len(shapes) > 1 and not spent) else None
        # What the others can afford may grow as the laps go by, so the last is tried as well.
        late = start
        for model in itertools.islice(itertools.cycle(lap), len(lap) * (laps.count * 3 // 4)):
            late = self._analysis.trials.follow(late, model).position or late
        again = self.repeat(late, lap, 1)
        safe = self.is_unbreakable(start, laps.first) and (
            again is None or self.is_unbreakable(late, again.first)
        )
        return laps if laps.endless and safe else None


def turns_in(steps: Sequence[Step]) -> int:
    """Of traced moves. A seat may follow itself, so the marks are counted."""
    raised = (note.site for step in steps for note in step.notes if note.site.role is Role.RAISED)
    return sum(site.subject == "turn_ends" for site in raised)


def combo_of(analysis: Analysis, route: Route, laps: Laps) -> Combo:
    """`route` ends where the first lap starts."""
    notation, narrator, start = analysis.notation, analysis.narrator, route.end
    lap, steps, turns = Route(start, laps.first), [*route.steps, *laps.first], turns_in(laps.first)
    moves = list(zip(lap.positions, lap.steps, strict=True))
    gains = tuple(narrator.changes(start, lap.end))
    ending = f"It runs out: here after {laps.count} laps."
    if laps.endless:
        how = f"no rule ended it in {laps.count} laps ({laps.stop})"
        won = f"it goes on until the game is won, here after {laps.count} laps"
        ending = f"Nothing is used up, and {how if laps.stop else won}."
    ending += " It spans turns, and no other player can break it." * bool(turns)
    lucky = any(
        p.site.role is Role.CHANCE and len(p.options) > 1 for s in lap.steps for p in s.picks
    )
    ending += " Each lap needs the same luck." * (lucky and not turns)
    digest = hashlib.sha256(repr(sorted(Loops(analysis).name(lap.steps))).encode()).hexdigest()
    deeds = listed(narrator.action(*move) for move in moves)
    title = sentence(f"{deeds}, {'over and over for ever' if laps.endless else 'again and again'}")
    return Combo(
        id=f"{'combo' if laps.endless else 'loop'}-{digest[:4]}",
        endless=laps.endless,
        laps=laps.count,
        turns=turns,
        title=title,
        summary=f"{title} In each lap, {listed(gains)}. {ending}",
        lap=tuple(notation.write_move(*move) for move in moves),
        gains=gains,
        position=notation.write_position(start),
        play=notation.write_play(route.start, steps),
        _moves=tuple(narrator.play(route.start, steps)),
    )
