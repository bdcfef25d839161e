"""Where two versions of a game play differently, or a proof that they never do."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from ...grammar.core import Position, Role
from ...grammar.errors import RulesError
from ...grammar.model import Game, Options
from ...grammar.rulebook import Rulebook
from ..engine.budget import Budget
from ..engine.interpreter import Step
from ..engine.workers import Workers
from ..search.settings import settings_text, versions
from ..steer.goal import Goal, Route
from .hunting import Hunt
from .lab import Lab, lab_of
from .results import Change
from .situation import smallest
from .telling import changed, happens, without_common
from .trials import named_cards
from .versions import Comparer, Parting, same_program

# Budgets are counts, in the units of `trials.cost`, so that results repeat.
_MOST_WORK, _WORK_PER_RULE, _SMALL_WORK = 1_500_000, 40_000, 200_000
_SHORTENING, _STEERING = 300, 3000
_OTHER_SETTINGS = 8  # which share as much work as the usual ones have
_SHOWN_ENDS = 3

Side = Literal["old", "new"]
_Task = tuple[Options, Options, Side, int, int]
_Books = tuple[Rulebook, Rulebook]


@dataclass(frozen=True, slots=True)
class Comparison:
    changes: tuple[Change, ...]
    proved_same: bool
    basis: str


def compare(old: Game, new: Game, seed: int, budget: Budget, workers: Workers) -> Comparison:
    pairs, whole = _settings(old, new)
    differing = [pair for pair in pairs if not same_program(*pair)]
    if not differing:
        return _same(whole, pairs, "They compile to the same rules")
    books = old.rulebook, new.rulebook
    size = sum(rule.kind in ("rule", "action", "phase") for rule in new.rules.values())
    work, sides = min(_MOST_WORK, _WORK_PER_RULE * size), list[Side](["old", "new"])
    small = lab_of(new).is_small  # then each setting may be searched to its end
    other_work = _SMALL_WORK if small else work // _OTHER_SETTINGS
    tasks = [
        (one.options, other.options, side, seed, other_work if number else max(work, other_work))
        for number, (one, other) in enumerate(differing[: _OTHER_SETTINGS * (1 + small) + 1])
        for side in sides
    ]
    found = [
        c for each in workers.map(_play, books, tasks, budget, "comparing") for c in each or ()
    ]
    if not found:
        asked = [(one.options, other.options, sides[0], seed, 0) for one, other in differing]
        answers = workers.map(_prove, books, asked, budget, "proving")
        found = [answer for answer in answers if isinstance(answer, Change)]
        if all(answer == [] for answer in answers):
            return _same(
                whole, pairs, "Every move ends in the same positions, within the model's limits"
            )
        if not found:
            moves = sorted({name for each in answers if isinstance(each, list) for name in each})
            return Comparison(
                (),
                False,
                f"None is ruled out in {', '.join(moves) or 'any move'}.",
            )
    distinct: dict[frozenset[str], Change] = {}
    for change in sorted(found, key=lambda c: (len(c.rules + c.cards), c.play is None)):
        cause = frozenset(change.rules + change.cards or [change.move])
        if not cause <= set().union(*distinct):
            distinct[cause] = change
    return Comparison(tuple(distinct.values()), False, "")


def _settings(old: Game, new: Game) -> tuple[list[tuple[Game, Game]], bool]:
    """Both under each combination of settings that they share, and whether those are all."""
    (ours, every), (theirs, _) = versions(old), versions(new)
    pairs = [(old, new)]
    for options in ours[1:]:
        try:
            other = new.rulebook.compile(replace(new.options, settings=options.settings))
        except RulesError:
            continue
        pairs.append((old.rulebook.compile(options), other))
    return pairs, every and len(pairs) == len(ours) == len(theirs)


def _same(whole: bool, pairs: list[tuple[Game, Game]], how: str) -> Comparison:
    if whole:
        fixed = settings_text(pairs[0][0].options)
        return Comparison(
            (), True, f"{how}, {f'with {fixed}' if fixed else 'under every setting'}."
        )
    return Comparison(
        (), False, f"{how}, under {len(pairs)} combinations of settings, which are not all."
    )


def _comparer(books: _Books, task: _Task) -> Comparer:
    old, new = (
        lab_of(book.compile(options)) for book, options in zip(books, task[:2], strict=True)
    )
    return Comparer(old, new) if task[2] == "old" else Comparer(new, old)


def _play(books: _Books, task: _Task, budget: Budget) -> list[Change]:
    _, _, side, seed, effort = task
    comparer = _comparer(books, task)
    leads = Hunt(comparer, seed).run(effort, budget)
    plain = [cause for cause in leads if not any(other < cause for other in leads)]
    writer = _Writer(comparer, side, seed, budget)
    return [change for cause in plain if (change := writer.change(*leads[cause]))]


def _prove(books: _Books, task: _Task, budget: Budget) -> Change | list[str]:
    """A change, or the moves that could not be proved the same."""
    from ...solver.results import Difference, Impossible
    from ...solver.solver import Solver

    comparer = _comparer(books, task)
    labs = comparer.here, comparer.there
    old, new = (Solver(lab.game, lab.interpreter, stop=budget.spent) for lab in labs)
    undecided = []
    for name in dict.fromkeys(entry.name for lab in labs for entry in lab.game.program.entries):
        result = old.versus(new, name)
        if isinstance(result, Difference) and (witness := result.one).entry is not None:
            step = comparer.here.interpreter.replay(
                witness.position, witness.entry, witness.choices
            )
            route = Route(witness.position, (step,))
            if change := _Writer(comparer, "old", task[3], budget).change(route, True):
                return change
        if not isinstance(result, Impossible):
            undecided.append(name)
    return undecided


class _Writer:
    def __init__(self, comparer: Comparer, side: Side, seed: int, budget: Budget) -> None:
        self._comparer, self._lab, self._side = comparer, comparer.here, side
        self._steering = self._lab.steering(seed, budget)

    def change(self, route: Route, staged: bool) -> Change | None:
        lab, comparer = self._lab, self._comparer
        before, model = route.positions[-1], route.steps[-1]
        if (first := comparer.parting(before, model, thorough=True)) is None:
            return None

        def parting(position: Position, step: Step) -> Parting | None:
            if step.entry not in lab.interpreter.entries(position):
                return None
            step = lab.trials.follow(position, step)
            whole = all(site.role is Role.NEED for site in step.refusals)
            found = comparer.parting(position, step) if whole else None
            return found if found and found.cause == first.cause else None

        def shrunk(position: Position, step: Step) -> Position:
            if step.entry.kind == "setup":
                return position
            return smallest(lab.notation, position, lambda other: bool(parting(other, step)))

        cards = {card[0] for card in named_cards(lab.trials.follow(before, model))}

        def test(position: Position, step: Step) -> bool:
            picked = {
                p.values[0]
                for p in step.picks
                if p.site.role is Role.ARGUMENT and p.site.types[0].form == "card"
            }
            return picked <= cards and bool(parting(position, step))

        goal = Goal(test, entries=(model.entry.name,))
        if staged:
            played = self._steering.reach(replace(goal, guides=(shrunk(before, model),)), _STEERING)
        else:
            played = self._steering.shorten(route, goal, _SHORTENING)
        last = (played or route).positions[-1], (played or route).steps[-1]
        found = parting(shrunk(*last), last[1]) or first
        return self._written(found, played)

    def _written(self, parting: Parting, played: Route | None) -> Change:
        notation, (before, steps) = self._lab.notation, parting.here
        labs = self._lab, self._comparer.there
        ends = [
            _ends(lab, *paths)
            for lab, paths in zip(labs, (parting.here, parting.there), strict=True)
        ]
        short = iter(without_common([text for each in ends for text in each]))
        told = [", or else ".join(next(short) for _ in each) for each in ends]
        old, new = told if self._side == "old" else told[::-1]
        names = ", ".join([*parting.cards, *(f"`{name}`" for name in parting.rules)])
        return Change(
            rules=parting.rules,
            cards=parting.cards,
            summary=f"{names or 'A first value'} changes {parting.move}. Old: {old}. New: {new}.",
            position="setup"
            if steps[0].entry.kind == "setup"
            else notation.write_position(before, parting.rules),
            move=parting.move,
            old=old,
            new=new,
            evidence="reached" if played else "possible",
            played_in=self._side,
            play=notation.write_play(played.start, played.steps) if played else None,
        )


def _ends(lab: Lab, before: Position, steps: list[Step]) -> list[str]:
    """The first few ways in which the move can end."""
    ends = dict.fromkeys(step.position for step in steps if step.position is not None)
    if not ends:
        return [
            happens(lab.notation, before, steps[:1])
            if steps
            else "not allowed: no such move is offered"
        ]
    if steps[0].entry.kind == "setup":
        return ["; ".join(_counted(lab, end)) for end in ends][:_SHOWN_ENDS]
    texts = [changed(lab.notation, before, end) for end in ends]
    return texts[:_SHOWN_ENDS] + ["other ways"] * (len(texts) > _SHOWN_ENDS)


def _counted(lab: Lab, position: Position) -> list[str]:
    """All of a position, as small facts that can be set beside another version's."""
    table, names = lab.notation.table, lab.notation.names
    facts = [
        f"{names.variable(each, n)} = {names.write(each.type, position[each.array.offset + n])}"
        for each, n in table.variables()
    ]
    for place in table.places:
        cards = lab.notation.refs.write_held(table.cards(position, *place))
        facts += [f"{names.place(*place)} has {card}" for card in cards]
    return facts
