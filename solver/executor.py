"""Symbolic execution of the core's statements."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from ..grammar import core
from ..grammar.core import Block, Entry, Function, Site
from . import sets
from .code import Code, Subject, in_order
from .focus import Focus
from .instructions import Depth, Instructions
from .logic import Value, bounds, mask_of
from .memory import Cells, State
from .piles import outline
from .run import Chosen, Ending, Event, Group, Run
from .skipping import Skipping
from .terms import Terms
from .work import Undecided

_COMPOUND = core.Do, core.If, core.For, core.While
_LIGHT_LAPS = 300  # of a loop that only counts or copies


class Executor(Skipping):
    def __init__(self, terms: Terms, code: Code, start: State, told: Instructions) -> None:
        super().__init__(terms, code, start, told)
        self._most_terms = terms.count + told.most_terms
        self._stack: list[tuple[str, Value]] = []

    def execute(self, subject: Subject, names: Mapping[str, Value], offer: bool = False) -> Run:
        """With `offer`, an entry stops short of its body."""
        run = self.run
        run.name, run.program = self._told.name, self.code.program
        self.locals.update(names)
        if isinstance(subject, Entry):
            run.enabled = self.terms.truth(self.value(subject.enabled))
            self._learn(run.enabled)
            self._offering, self.ended = True, run.enabled == 0
            self._later = self.code.ahead(subject.body)[0]
            self._block(subject.offer)
            self._later = 0
            self._offering, run.offered = False, self.alive
            run.unrefused = self.terms.either(self.alive, run.ends(Ending.CUT))
            self._block(() if offer else subject.body)
        elif isinstance(subject, Function):
            # It may be called from an offer, where a path can be refused.
            self._offering = any(
                s.role is core.Role.NEED for s in self.code.footprint(subject).sites
            )
            self._later = self._here = self.code.sites(subject.result)
            self._block(subject.body)
            run.value = self.value(subject.result)
        elif subject is not None:
            self._here = sets.EVERY
            run.value = self.value(subject)
        run.end, run.completes = self.state, self.alive
        return run

    def _block(self, block: Block) -> None:
        outer, ahead = (self._later, self._here), self.code.ahead(block)
        self._told.work.other += (len(block) + 1) // 2
        for n, statement in enumerate(block):
            self._later, self._here = outer[0] | ahead[n + 1], outer[0] | ahead[n]
            if self.ended or not self._in_focus():
                break
            if self._depth.proofs and not self._offering and self._may_do_anything(statement):
                self._set_aside(statement)
            else:
                _STATEMENTS[type(statement)](self, statement)
        self._later, self._here = outer

    def _may_do_anything(self, statement: core.Statement) -> bool:
        code = self.code
        if type(statement) in _COMPOUND and self._is_aside((statement,)):
            return True
        return (
            code.bounds.hide_code
            and code.bounds.hide(code.footprint(statement))
            and not self._is_in_focus(statement)
        )

    def _let(self, node: core.Let) -> None:
        self.locals[node.name] = self.value(node.value)

    def _store(self, node: core.Store) -> None:
        array, terms, new = node.array, self.terms, node.value
        bumps = (
            type(new) is core.Binary
            and new.op == "+"
            and new.left == core.Load(array, node.index)
            and not self.code.summary(node).calls
        )
        value = self.value(new.right if bumps and type(new) is core.Binary else new)
        index, old = self.value(node.index), self.state[array]
        contents = old.bump(index, value) if bumps else old.write(index, value)
        if array.limit is not None and array not in self.code.bounds.lifted:
            falls, rises = (bounds(value)[0] < 0, bounds(value)[1] > 0) if bumps else (True, True)

            def fits() -> Value:
                stored = contents.load(index)
                above = terms.at_most(self._bound(array.low, index), stored) if falls else 1
                below = terms.at_most(stored, self._bound(array.high, index)) if rises else 1
                return terms.both(above, below)

            plain = not old.pile or (isinstance(index, int) and isinstance(value, int))
            within = fits() if plain else terms.later((contents, index), fits)
            self.run.limits.add(self._cut_unless(within, array.limit))
        if contents is not old:
            self.state = {**self.state, array: contents}

    def _cut_unless(self, condition: Value, site: Site) -> Value:
        if self.decide(condition) != 1:
            self.run.cuts.add(site)
        return self.stop_unless(condition, Ending.CUT, {site})

    def _bound(self, ends: tuple[int, ...], index: Value) -> Value:
        if ends.count(ends[0]) == len(ends):
            return ends[0]
        return Cells(self.terms, len(ends), ends.__getitem__).load(index)

    def _if(self, node: core.If) -> None:
        condition = self.decide(self.value(node.condition))
        if isinstance(condition, int):
            self._block(node.then if condition else node.otherwise)
        elif not self.ended:
            otherwise = (lambda: self._side(node.otherwise)) if node.otherwise else None
            if self._focus.needs and not otherwise:
                otherwise = self._pass
            self.branch(condition, lambda: self._side(node.then), otherwise)

    def _pass(self) -> None:
        """The side of a branch that does nothing may be the one that misses the focus."""
        here, self._here = self._here, self._later
        self._in_focus()
        self._here = here

    def _lap(self, n: int, body: Block) -> None:
        self._told.work.left()
        outer = self._trail, self._later
        self._trail, self._later = (self._trail, n), self._here
        self._block(body)
        self._trail, self._later = outer

    def _for(self, node: core.For) -> None:
        terms, count, depth = self.terms, self.value(node.count), self._depth
        match node.body:
            case (core.Mark() as mark,) if node.variable not in self.code.summary(mark).read:
                return self._marks(mark, count)
        if not isinstance(count, int) and self.code.is_a_map(node):
            return self._map(node, count)
        (least, most), heavy = bounds(count), self.code.summary(node).heavy
        unrolled = min(most, max(least, 0) + (depth.laps if heavy else _LIGHT_LAPS))
        if heavy and most <= depth.laps + 2:
            unrolled = most
        if (
            heavy and self.code.summary(node).calls and unrolled > depth.longest
        ) or self._is_guessed(node, least):
            unrolled = 0
        for n in range(unrolled):
            self.locals[node.variable] = n
            self.when(terms.less(n, count), partial(self._lap, n, node.body))
            if self.ended:
                return

        def any_lap(name: Hashable, before: State) -> None:
            self.locals[node.variable] = n = self._any(name, unrolled, most - 1)
            self._drain(node.body, before, terms.add(n, -unrolled))
            self.when(terms.less(n, count), partial(self._lap, -1, node.body))

        self.when(terms.less(unrolled, count), lambda: self._skip_loop(node, any_lap, count))

    def _map(self, node: core.For, count: Value) -> None:
        """A lap is executed only when its cell is read."""
        before, names, touched = self.state, dict(self.locals), self.code.footprint(node)
        key = id(node), count, *self.given(node), *(before[a] for a in in_order(touched.reads))
        told = replace(self._told, focus=Focus(), depth=Depth(laps=0, calls=0))
        self.run.read |= touched.reads

        @cache
        def after_lap(index: Value) -> State:
            lap = Executor(self.terms, self.code, before, told)
            lap.locals = names | {node.variable: index}
            lap.when(self.terms.less(index, count), partial(lap._block, node.body))
            return lap.state

        def cell(array: core.Array, index: Value) -> Value:
            return after_lap(index)[array].load(index)

        self.state = before | {a: before[a].mapped(key, partial(cell, a)) for a in touched.writes}

    def _while(self, node: core.While, done: int = 0, open_laps: int = 0) -> None:
        condition = self.decide(self.value(node.condition))
        if condition == 0 or self.ended:
            return

        def go_on() -> None:
            if done == node.bound:
                self._cut_unless(0, node.site)
            elif condition == 1 or open_laps < max(1, self._depth.laps):
                self._lap(done, node.body)
                if not self.ended:
                    self._while(node, done + 1, open_laps + (condition != 1))
            else:
                self._skip_loop(node, any_lap, done)
                if not self.ended:
                    self.when(self.value(node.condition), give_up)

        def any_lap(*_: object) -> None:
            self.when(self.value(node.condition), partial(self._lap, -1, node.body))

        def give_up() -> None:
            self.stop_unless(0, Ending.CUT, {node.site})

        self.when(condition, go_on)

    def call(self, call: core.Call) -> Value:
        function = self.code.program.functions[call.function]
        arguments = [self.value(argument) for argument in call.arguments]
        self._told.work.other += 1
        if self._told.work.left() and self.terms.count > self._most_terms:
            raise Undecided("the move is too large to spell out")
        if self.ended:
            return 0
        guards = [guard for name, guard in self._stack if name == function.name]
        # Calls that no branch decides are followed to the bound on depth, unless that is ignored.
        counted = guards if self.code.bounds.hide_code else set(guards) - {self.guard}
        if len(counted) >= self._depth.calls:
            return self._skip_call(function, arguments)
        reads = self.code.quiet_reads(function)
        if reads is None:
            return self._invoke(function, arguments)
        key = function.name, *arguments, *[self.state[array] for array in reads]
        found = self._told.memo.get(key)
        self.run.read.update(reads)
        self.run.guessed |= self._depth.guesses and not self.code.piles.isdisjoint(reads)
        if found is None:
            found = self._invoke_alone(function, arguments)
            if found is None:
                return self._invoke(function, arguments)
            self._told.memo[key] = found
        if found[1]:
            self.met |= self.code.sites_of(function)
            sites = self.code.footprint(function).sites
            self.events.append(Group(sites, self.guard, self.alive, found[1]))
        return found[0]

    def _invoke(self, function: Function, arguments: list[Value]) -> Value:
        outer = self.locals, self._trail, self._later
        self.locals = dict(zip(function.parameters, arguments, strict=True))
        self._trail = self._trail, function.name.partition("#")[0]
        self._stack.append((function.name, self.guard))
        here = self._here
        self._later = self._here = here | self.code.sites(function.result)
        self._block(function.body)
        value = 0 if self.ended else self.value(function.result)
        self._stack.pop()
        (self.locals, self._trail, self._later), self._here = outer, here
        return value

    def _invoke_alone(
        self, function: Function, arguments: list[Value]
    ) -> tuple[Value, list[Event | Group]] | None:
        """The call with no regard to the path; None if a loop in it was too long for that."""
        run = self.run
        outer = self.guard, self.alive, self.known, self.events, self.state
        stops, skipped = len(run.stops), len(run.skipped)
        self.guard, self.alive, self.known, self.events = 1, 1, {}, []
        focus, self._focus = self._focus, Focus()
        found = self._invoke(function, arguments), self.events
        self._focus = focus
        self.guard, self.alive, self.known, self.events, self.state = outer
        if (stops, skipped) == (len(run.stops), len(run.skipped)):
            return found
        del run.stops[stops:], run.skipped[skipped:]
        self.ended = False
        return None

    def _do(self, node: core.Do) -> None:
        if not any(self.code.summary(each).calls for each in node.call.arguments):
            self._here = self._later
        self.call(node.call)

    def _side(self, block: Block) -> None:
        if not self._depth.proofs and self._is_aside(block):
            self.run.whole = False
            self.stop_unless(0, Ending.UNREAL)
        self._block(block)

    def _choose(self, node: core.Choose) -> None:
        terms, site, options = self.terms, node.site, dict[int, Value]()
        # A pile is read just once, at the option picked. Its outline says which options to list.
        piles = self.code.summary(node.weight).piles
        dear = [a for a in piles if not self._offering and type(self.state[a]) is not Cells]
        count, exact = self.value(node.count), self.aside(self.state)
        reader = self.aside(self.state | {a: outline(terms, a, self.state[a]) for a in dear})
        if dear and self._depth.guesses and isinstance(count, int):
            options = dict.fromkeys(range(count), 1)
        for n, inside in enumerate(() if options else reader.laps(node.variable, count)):
            offered = self.decide(terms.both(inside, terms.less(0, reader.value(node.weight))))
            if offered != 0:
                options[n] = offered
        if self._offering or not options:
            self.stop_unless(terms.any(options.values()), Ending.REFUSED, {site})
        if self.ended:
            return
        if max(options) > sets.MOST:
            raise Undecided("a choice has too many options")

        def valid(option: Value) -> Value:
            if not piles:
                return terms.select(option, lambda n: options.get(n, 0))
            exact.locals[node.variable] = option
            listed = terms.both(terms.less(option, count), terms.within(option, sets.of(options)))
            return terms.both(listed, terms.less(0, exact.value(node.weight)))

        def share(option: Value) -> Value:
            if site.role is not core.Role.CHANCE:
                return valid(option)
            exact.locals[node.variable] = option
            return terms.ite(valid(option), exact.value(node.weight), 0)

        key = self._fresh((site.role, site.subject, site.names))
        grouped = site in self._told.groups
        chosen = Chosen(site, self.reached, 0, valid, share, self.value(node.who))
        option = self._taken(node) if grouped else self._option(chosen, key, sets.of(options))
        self.run.choices[key] = chosen._replace(option=option)
        scripted = grouped or site in self._told.script
        self.stop_unless(valid(option), Ending.REFUSED if scripted else Ending.UNREAL, {site})
        self.locals[node.variable] = option
        if not self.ended:
            self._learn(terms.less(0, self.value(node.weight)))
        self.note(site, tuple([self.value(shown) for shown in node.shows]))

    def _taken(self, node: core.Choose) -> Value:
        terms, card = self.terms, [self.value(shown) for shown in node.shows[:-1]]
        return terms.total(
            terms.ite(terms.all(map(terms.equal, card, wanted)), copies, 0)
            for wanted, copies in self._told.groups[node.site].items()
            if copies
        )

    def _option(self, mine: Chosen, key: Hashable, options: int) -> Value:
        """A twin repeats a choice only if the same seat has the same options, at the same odds."""
        told, site, terms = self._told, mine.site, self.terms
        if site in told.script:
            return told.script[site]
        own = terms.variable((told.name, key), 0, sets.highest(options), options)
        other = told.twin.choices.get(key) if told.twin and site not in told.own else None
        if other is None or isinstance(own, int):
            return own
        # z3 picks the option to compare, so it can find one that differs wherever there is any.
        options |= mask_of(other.option)
        probe = terms.variable((told.name, key, "probe"), 0, sets.highest(options), options)
        alike = terms.both(
            terms.equal(mine.who, other.who), terms.equal(mine.share(probe), other.share(probe))
        )
        return terms.ite(1 if alike == 1 else terms.both(other.reached, alike), other.option, own)

    def _require(self, node: core.Require) -> None:
        self.stop_unless(self.value(node.condition), Ending.REFUSED, {node.site})
        self.note(node.site)

    def _mark(self, node: core.Mark) -> None:
        self.note(node.site, tuple([self.value(value) for value in node.values]))

    def _marks(self, node: core.Mark, count: Value) -> None:
        """The same mark many times. No goal tells two from more."""
        values = tuple([self.value(value) for value in node.values])
        self.met |= 1 << node.site.id
        for n, times in enumerate([count, 0]):
            if (guard := self.terms.both(self.guard, self.terms.less(n, count))) != 0:
                self.events.append(Event(node.site, guard, self.alive, values, times))

    def _cut(self, node: core.Cut) -> None:
        self._cut_unless(0, node.site)


_STATEMENTS: dict[type, Callable[[Executor, Any], None]] = {
    core.Let: Executor._let,
    core.Store: Executor._store,
    core.If: Executor._if,
    core.For: Executor._for,
    core.While: Executor._while,
    core.Do: Executor._do,
    core.Choose: Executor._choose,
    core.Require: Executor._require,
    core.Mark: Executor._mark,
    core.Cut: Executor._cut,
}
