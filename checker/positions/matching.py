"""The paths of a position that fit a written move."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import cast

from ...grammar import core, walk
from ...grammar.core import Entry, Position, Role, Site
from ..engine.interpreter import Choice, Chooser, Interpreter, Narrower, Step
from .moves import Answer, Form, Move, MoveBinder, said_from
from .refs import Ref, Refs, Value
from .table import Table


@dataclass(frozen=True, slots=True)
class _Progress:
    """How much of the move a path has used up."""

    answered: int = 0
    group: Site | None = None  # the run of choices that is under way
    wanted: tuple[Ref, ...] | None = None  # its cards still to take; None if they were left open
    seen: tuple[Value, ...] = ()
    groups: frozenset[str] = frozenset()  # the group arguments that were met


class Matcher:
    def __init__(self, table: Table, refs: Refs, binder: MoveBinder, interpreter: Interpreter):
        self._table, self._refs, self._binder = table, refs, binder
        self._interpreter = interpreter

    def steps(
        self,
        position: Position,
        move: Move,
        trace: bool,
        refused: bool,
        all_needs: bool,
        narrow: Narrower | None,
    ) -> Iterator[Step]:
        enabled = self._interpreter.entries(position)
        for form in move.forms:
            if form.entry not in enabled:
                continue
            turn = position[self._table.names.turn]
            if form.actor not in (None, turn) and not argument_site(form.entry, "me"):
                if form.entry.kind == "action" and refused:
                    yield Step(form.entry, None, (), (), (self._out_of_turn(form.entry, turn),))
                if form.entry.kind != "resolve":
                    continue
            for step in self._paths(position, form, move, trace, all_needs, narrow):
                if refused or not step.refusals:
                    yield step

    def _out_of_turn(self, entry: Entry, turn: int) -> Site:
        text = f"it is {self._table.game.seats[turn]}'s turn"
        return Site(-1, Role.ARGUMENT, entry.name, (entry.name,), text, ("me",))

    def _paths(
        self,
        position: Position,
        form: Form,
        move: Move,
        trace: bool,
        all_needs: bool,
        narrow: Narrower | None,
    ) -> Iterator[Step]:
        # Depth first: each level holds the options still to try, the current one last.
        levels: list[list[tuple[int, _Progress]]] = []
        depth, progress = 0, _Progress()

        def choose(choice: Choice) -> int | None:
            nonlocal depth, progress
            if depth == len(levels):
                allowed = self._allowed(choice, form, move, progress, narrow)
                if not allowed:
                    return None
                levels.append(allowed[::-1])
            option, progress = levels[depth][-1]
            depth += 1
            return option

        while True:
            depth, progress = 0, _Progress()
            step = self._interpreter.run(
                position, form.entry, cast(Chooser, choose), trace=trace, all_needs=all_needs
            )
            if (judged := _judged(step, form, move, progress)) is not None:
                yield judged
            while levels and len(levels[-1]) == 1:
                levels.pop()
            if not levels:
                return
            levels[-1].pop()

    def _allowed(
        self, choice: Choice, form: Form, move: Move, progress: _Progress, narrow: Narrower | None
    ) -> list[tuple[int, _Progress]]:
        site = choice.site
        card = choice.shows(choice.options[0])[:-1] if site.group else ()
        if progress.group is not None and (site is not progress.group or card in progress.seen):
            if progress.wanted:
                return []
            progress = replace(progress, group=None, wanted=None, seen=())
        answer = move.answers[progress.answered] if progress.answered < len(move.answers) else None
        if site.role is Role.ARGUMENT or (answer and not _addressed(answer, choice)):
            answer = None
        options: list[int] | None = None
        if site.group:
            if progress.group is None:
                progress = self._begin_group(site, form, answer, progress)
            progress = replace(progress, seen=(*progress.seen, card))
            if progress.wanted is not None:
                return self._take(choice, card, progress)
        elif site.role is Role.ARGUMENT:
            options = self._argument(choice, form)
        elif answer and (options := self._answer(choice, answer) or None):
            progress = replace(progress, answered=progress.answered + 1)
        if options is None:
            options = list(narrow(choice)) if narrow else choice.options
        return [(option, progress) for option in options]

    def _begin_group(
        self, site: Site, form: Form, answer: Answer | None, progress: _Progress
    ) -> _Progress:
        progress = replace(progress, group=site)
        if site.role is Role.ARGUMENT:
            wanted = form.arguments.get(site.names[0])
            assert not isinstance(wanted, Ref)
            return replace(progress, wanted=wanted, groups=progress.groups | {site.names[0]})
        if answer and answer.pick.values and isinstance(cards := answer.pick.values[0], tuple):
            wanted = self._refs.group(cards)
            return replace(progress, wanted=wanted, answered=progress.answered + 1)
        return progress

    def _take(
        self, choice: Choice, card: Value, progress: _Progress
    ) -> list[tuple[int, _Progress]]:
        """As many of this card as the group still wants."""
        wanted, seen = list(progress.wanted or ()), progress.seen
        if len(card) == 1:
            fit = [ref for ref in wanted if ref.kind == card[0]]
        else:
            fit = [r for r in wanted if len(seen) - 1 in self._refs.fitting(r, seen, choice.cells)]
        counts = {choice.shows(option)[-1]: option for option in choice.options}
        taken = max((count for count in counts if count <= len(fit)), default=None)
        if taken is None:
            return []
        for ref in sorted(fit, key=lambda ref: -len(ref.text))[:taken]:
            wanted.remove(ref)
        return [(counts[taken], replace(progress, wanted=tuple(wanted)))]

    def _argument(self, choice: Choice, form: Form) -> list[int] | None:
        name = choice.site.names[0]
        ref = form.arguments.get(name)
        if name == "me" and form.actor is not None:
            ref = Ref("", (form.actor,))
        if not isinstance(ref, Ref):
            return None
        values = [choice.shows(option) for option in choice.options]
        return [choice.options[n] for n in self._refs.fitting(ref, values, choice.cells)]

    def _answer(self, choice: Choice, answer: Answer) -> list[int]:
        if place := answer.pick.option:
            return choice.options[place - 1 : place]
        options, types, first = choice.options, choice.site.types, said_from(choice.site)
        start = sum(kind.width for kind in types[:first])
        refs = self._binder.shown(choice.site, answer.pick)
        for ref, kind in zip(refs or (), types[first:], strict=False):
            values = [choice.shows(option)[start : start + kind.width] for option in options]
            options = [options[n] for n in self._refs.fitting(ref, values, choice.cells)]
            start += kind.width
        return options if refs else []


def argument_site(entry: Entry, name: str) -> Site | None:
    choices = (node.site for node in walk.nodes(entry.offer) if isinstance(node, core.Choose))
    return next((s for s in choices if s.role is Role.ARGUMENT and s.names[:1] == (name,)), None)


def _addressed(answer: Answer, choice: Choice) -> bool:
    role, types = choice.site.role, choice.site.types[said_from(choice.site) :]
    if choice.site.unordered and answer.role is not Role.FORK:
        return False
    if answer.role is None:
        return role is not Role.FORK or any(kind.form != "flag" for kind in types)
    if role is Role.FORK and answer.role is Role.PLAYER:  # a choice that the text gives to nobody
        return any(kind.form in ("card", "kind", "player") for kind in types)
    same_subject = answer.pick.subject in ("", choice.site.subject)
    return answer.role is role and answer.who in (None, choice.who) and same_subject


def _judged(step: Step, form: Form, move: Move, progress: _Progress) -> Step | None:
    """The step, refused if a group lacks a card; None if it is not the move that was written."""
    unmet = progress.group if progress.wanted else None
    if not step.refusals:
        for name, argument in form.arguments.items():
            if argument and not isinstance(argument, Ref) and name not in progress.groups:
                unmet = argument_site(form.entry, name)
    if unmet is not None:
        refusal = step._replace(position=None, refusals=(unmet,), cut=None)
        return refusal if unmet.role is Role.ARGUMENT else None
    if step.refusals:
        return step if step.refusals[-1].role in (Role.ARGUMENT, Role.NEED) else None
    return step if progress.answered == len(move.answers) else None
