"""Sampling a game that is too large to search: the fuzzer plays, and the judge confirms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

from ...grammar.core import Site
from ..engine.interpreter import Note
from ..search.compare import QUICK, THOROUGH
from ..search.faults.causes import BOUND, NO_END, TODO, Cause, stuck_in
from ..search.fuzzer import Find
from .counterexamples import Counterexample, example_of, keep_best
from .pursuit import shortened
from .survey import Surveyor

_SAMPLES = 150  # positions, for the solver
_MOVES_A_PATH = 500  # of the fuzzer's, for each that the judge may run in second looks
_LOOKS = {"mark": 10, "fork": 24}  # at the sides of one cause, whichever site it is met at
_LONG = 30  # moves
_CLOSER = 100  # paths of each side, for a second look at a fork
_LAPS = 20_000  # that cut moves may be run again for
_TRAP_TRIES, _TRAP_PATHS = 4, 1000
_LEAST_FOR_A_GROUP = 2000  # moves


class Sampling:
    def __init__(self, surveyor: Surveyor, shown: Mapping[Cause, int]) -> None:
        self._shown = shown
        self._surveyor, self._survey, self._variant = surveyor, surveyor.survey, surveyor.variant
        self._judge, self._examples = self._variant.judge, surveyor.survey.examples
        self._tries: Counter[Cause] = Counter()
        self._looks: Counter[Hashable] = Counter()
        self._thorough_until = 0
        self._seen: set[Hashable] = set()

    def run(self, moves: int, groups: Sequence[Sequence[int]] = ()) -> None:
        """Half of the moves go to the `groups` of cards that could meet, the likeliest first."""
        fuzzer, survey = self._variant.fuzzer, self._survey
        groups = groups[: moves // 2 // _LEAST_FOR_A_GROUP]
        self._thorough_until = self._judge.spent + moves // _MOVES_A_PATH
        # What comes at once is confirmed and shortened at once, in case the check is cut short.
        self._confirm(fuzzer.run(moves // 4))
        for cause, example in self._examples.items():
            if example.cost > _LONG:
                self._examples[cause] = shortened(self._variant, example)
        for group in groups:
            fuzzer.run(moves // 2 // len(groups), favour=group)
        fuzzer.run(moves // 4 if groups else moves - moves // 4)
        self._confirm(fuzzer.finds())
        survey.moves += fuzzer.moves
        survey.ended |= not fuzzer.never_ended
        samples = fuzzer.samples(_SAMPLES)
        survey.samples += samples
        for position in samples:
            self._surveyor.cards.look(position)

    def _confirm(self, finds: list[Find]) -> None:
        """A fork whose sides the fuzzer saw end differently is the likeliest to be confirmed."""
        for find in sorted(
            finds, key=lambda f: (f.what == "refused", not f.clean, f.what != "fork")
        ):
            if self._variant.budget.spent():
                return
            if (key := (find.what, find.site, find.kind, find.move)) in self._seen:
                continue
            self._seen.add(key)
            if find.site is not None:
                self._at_site(find, find.site)
            elif find.what in ("stuck", "circling"):
                self._dead_end(find)

    def _at_site(self, find: Find, site: Site) -> None:
        cards = self._surveyor.cards
        self._survey.alive.update(self._surveyor.signs.get(site, ()))
        if find.what == "cut":
            self._cut(find, site)
        elif find.what == "named":
            cards.named(site, find.kind)
        elif find.what == "refused":
            if find.kind and cards.is_unused(find.kind):
                cards.see(find.before, find.step())
        elif (cause := self._judge.causes.get(site)) and cause.kind != TODO:
            self._fault(find, cause)

    def _fault(self, find: Find, cause: Cause) -> None:
        judge, known = self._judge, self._examples.get(cause)
        if self._has_better(find, cause):
            return
        before, step = find.before, find.step()
        if find.site is not None and (find.site.forks or cause.kind == "ambiguity"):
            self._looks[way := (cause, step.spins or find.what)] += 1
            if self._looks[way] > (1 if step.spins else _LOOKS[find.what]):
                return
        seen = list(judge.marked(before, step, cause.__eq__, QUICK))
        worth_more = find.what == "fork" or step.cut or not self._tries[cause]
        worth_more = worth_more and not step.spins
        if not (seen or known) and worth_more and judge.spent < self._thorough_until:
            self._tries[cause] += 1
            most = THOROUGH if step.cut else _CLOSER
            seen = list(judge.marked(before, step, cause.__eq__, most))
        for each in seen:
            keep_best(self._examples, self._example(find, each.cause, each.note))

    def _cut(self, find: Find, site: Site) -> None:
        step, limits, cascades = find.step(), self._survey.limits, self._judge.cascades
        if cascades.laps < _LAPS and (endless := cascades.endless(find.before, step)):
            keep_best(self._examples, self._example(find, endless.cause))
        elif any(fault.bound for fault in step.faults):  # that is a gap, and is shown as one
            limits.setdefault(site.text, None)
        elif limits.get(site.text) is None:
            limits[site.text] = self._example(find, Cause(BOUND, site.text))

    def _dead_end(self, find: Find) -> None:
        end, traps = find.step().position, self._judge.traps
        if end is None:
            return
        if find.what == "stuck":
            cause = stuck_in(self._variant.game, end)
            if not self._has_better(find, cause) and traps.is_stuck(end):
                keep_best(self._examples, self._example(find, cause))
        elif self._variant.has_an_ending and NO_END not in self._examples:
            self._tries[NO_END] += 1
            if self._tries[NO_END] <= _TRAP_TRIES and traps.trap(end, _TRAP_PATHS):
                self._examples[NO_END] = self._example(find, NO_END)

    def _has_better(self, find: Find, cause: Cause) -> bool:
        known = self._examples.get(cause)
        if known is None or cause in self._judge.shared:
            return cause in self._shown and self._shown[cause] <= find.length
        return known.exact or not find.clean or (known.clean and known.cost <= find.length)

    def _example(self, find: Find, cause: Cause, note: Note | None = None) -> Counterexample:
        return example_of(self._variant.game, cause, find.route(), note)
