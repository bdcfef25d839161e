"""An argument that is not named ranges over every card that could fill it.

So does the card behind an event that a question asks for. Each card gives a question of its own.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ....grammar import tree as t
from ....grammar.core import Position, Role
from ....grammar.errors import RulesError
from ....grammar.model import Parameter
from ...positions.facts import Action, CardRef, Holds, WrittenMove
from .. import expressions as e
from .. import questions as q
from ..homes import homes_of
from ..situating.added import raised_in
from ..situating.scene import Scene
from ..verdict import DEPENDS, NO, OPEN, UNKNOWN, YES, Reply, Side, Verdict
from .clauses import sort_of
from .departures import alike_kinds

Ask = Callable[[q.Question, bool], Verdict]  # the flag asks for the answer alone

_MOST_SIDES = 12
_MOST_EXAMPLES = 2


class _Case(NamedTuple):
    """The answer when an open argument is any of these cards."""

    cards: tuple[str, ...]
    sort: str  # those cards in a few words: "a creature with dash"
    answer: Reply


def over_cards(scene: Scene, ask: Ask, in_asked: bool) -> Verdict | None:
    """Ranges the first open card of the asked move, or else of the moves made first.

    None if there is no such argument, or no card that the question's moves can be made with.
    """
    question = scene.question
    moves = dict(enumerate(question.after))
    if in_asked and isinstance(question.asked, q.Can):
        moves = {-1: question.asked.move}
    for at, move in moves.items():
        for n, action in enumerate(move.actions if isinstance(move, WrittenMove) else ()):
            for index, parameter in islice(_open_cards(scene, action), 1):
                if verdict := _Grounding(scene, ask, at, n, index).verdict(parameter, action):
                    return verdict
    return None


def _open_cards(scene: Scene, action: Action) -> Iterator[tuple[int, Parameter]]:
    signature = scene.game.signatures.get(action.name)
    for index, parameter in enumerate(signature.parameters if signature else ()):
        if parameter.type.form == "card" and not any(action.arguments[index : index + 1]):
            zones = raised_in(scene.runtime, signature, parameter) if action.event else ()  # type: ignore[arg-type]
            yield index, replace(parameter, zones=tuple(zones) or parameter.zones)


class _Grounding:
    """Names a card as argument `index` of action `n` of move `at`, where -1 is the asked one."""

    def __init__(self, scene: Scene, ask: Ask, at: int, n: int, index: int) -> None:
        self._scene, self._ask, self._at, self._n, self._index = scene, ask, at, n, index
        self._some = isinstance(scene.question.asked, q.Can | q.Possibly)

    def verdict(self, parameter: Parameter, action: Action) -> Verdict | None:
        scene, game = self._scene, self._scene.game
        homes = homes_of(game)
        able = {kind for zone in parameter.zones or homes for kind in homes[zone]}
        entries = [each for each in game.program.entries if each.name == action.name]
        reads = scene.runtime.flow.of_offer(entries[0]).reads if self._at < 0 else None
        named = scene.runtime.kinds_in(scene.question)
        # In the asked move, a card that the question names is where it is, and was tried there.
        able -= set(named if self._at < 0 else ())
        found: dict[str, tuple[Verdict, list[int]]] = {}
        for kinds in alike_kinds(scene, able, reads, named):
            if (verdict := self._with(kinds[0], True)) is not None:
                found.setdefault(repr(verdict.answer), (verdict, []))[1].extend(kinds)
            if scene.meter.spent() or (scene.quick and self._some and repr(YES) in found):
                break
        if scene.meter.spent() and not (self._some and repr(YES) in found):
            return Verdict(UNKNOWN, "There are too many cards to try.", cut_short=True)
        if not found:
            return None
        among = [card.kind for card in game.cards if card.kind not in named]
        cases = [
            _Case(
                tuple(game.cards[kind - 1].name for kind in kinds),
                sort_of(game, kinds, among),
                each.answer,
            )
            for each, kinds in found.values()
        ]
        if self._at < 0 and all(case.answer == NO for case in cases):
            return self._nearest_no(found[repr(NO)][1])
        return self._summed(cases, [kinds[0] for _, kinds in found.values()])

    def _nearest_no(self, kinds: list[int]) -> Verdict:
        """That of a card which lacks only something unsaid tells more than an empty zone does."""
        step = max(1, len(kinds) // _MOST_EXAMPLES)
        for kind in () if self._scene.quick else kinds[::step][:_MOST_EXAMPLES]:
            verdict = self._with(kind, False)
            if verdict and verdict.proof and any(x.answer == YES for x in verdict.exceptions):
                name = self._scene.game.cards[kind - 1].name
                proof = replace(verdict.proof, proved=False, reason=f"only {name} was varied")
                summary = f"With {name}, for one: {verdict.summary}"
                return replace(verdict, summary=summary, proof=proof)
        return Verdict(NO)

    def _summed(self, cases: list[_Case], examples: list[int]) -> Verdict | None:
        answers = [case.answer for case in cases]
        best = min(range(len(cases)), key=lambda n: (answers[n] != YES, answers[n] not in OPEN))
        verdict = self._with(examples[best], self._scene.quick)
        if verdict is None:
            return None
        said, example = f"With {cases[best].sort}", cases[best].cards[0]
        if cases[best].cards[1:] and self._at < 0:
            _generalise(verdict, example)
        if len(cases) == 1 or (self._some and self._at < 0 and answers[best] != NO):
            return replace(verdict, summary=f"{said}. {verdict.summary}".strip())
        sides = [Side(f"it is {case.sort}", case.answer) for case in cases[:_MOST_SIDES]]
        more = [f"There are {len(cases)} answers in all."] * (len(cases) > _MOST_SIDES)
        if self._some and answers[best] == YES:
            return replace(verdict, summary=f"{said}. {verdict.summary}".strip(), sides=sides)
        summary = "It turns on which card it is."
        return Verdict(DEPENDS, summary, verdict.because, verdict.cites, sides, notes=more)

    def _with(self, kind: int, quick: bool) -> Verdict | None:
        """None where that card cannot be the one, as in a zone whose cards the question gives."""
        scene, question = self._scene, self._scene.question
        move = question.after[self._at] if self._at >= 0 else question.asked.move  # type: ignore[union-attr]
        assert isinstance(move, WrittenMove)
        action = move.actions[self._n]
        arguments = [*action.arguments, *[None] * (self._index + 1 - len(action.arguments))]
        arguments[self._index] = CardRef(scene.game.cards[kind - 1].name)
        move = replace(move, actions=(replace(action, arguments=tuple(arguments)),))
        if self._at < 0:
            question = replace(question, asked=q.Can(move))
        else:
            after = (*question.after[: self._at], move, *question.after[self._at + 1 :])
            question = replace(question, after=after)
        verdict = _unless_illegal(self._ask, question, quick)
        stated = {(fact.owner, fact.zone) for fact in question.given if isinstance(fact, Holds)}
        placed = (fact for fact in verdict.granted if isinstance(fact, Holds)) if verdict else ()
        if any((f.owner, f.zone) in stated and arguments[self._index] in f.cards for f in placed):
            return None
        return verdict


def _generalise(verdict: Verdict, example: str) -> None:
    """What was found of one card is said of whichever it is."""

    def general(clause: str) -> str:
        return re.sub(
            rf"(\w+'s )?(?<!\w){re.escape(example)}(?='s | is | has |$)", "that card", clause
        )

    verdict.exceptions = [replace(each, clause=general(each.clause)) for each in verdict.exceptions]
    verdict.unless = list(map(general, verdict.unless))
    if verdict.proof is not None:
        verdict.proof = replace(verdict.proof, unless=tuple(map(general, verdict.proof.unless)))


def over_groups(scene: Scene, position: Position, ask: Ask) -> Verdict | None:
    """A group that is not named may be any cards. None if the move is refused whatever they are."""
    question = scene.question
    stated = {fact.zone for fact in question.given if isinstance(fact, Holds)}
    for action in question.asked.move.actions if isinstance(question.asked, q.Can) else ():
        signature = scene.game.signatures.get(action.name)
        parameters = signature.parameters if signature and not any(action.arguments) else ()
        if not any(p.type.form == "cards" and stated.isdisjoint(p.zones) for p in parameters):
            continue
        with scene.runtime.runner.manner(True, []):
            move = scene.move(WrittenMove((action,)))
            steps = scene.runtime.notation.steps(position, move, refused=True, all_needs=True)
            needs = [site.node for step in islice(steps, 1) for site in step.refusals]
        if needs and all(need and _speaks_of_a_group(need) for need in needs):
            if not question.after and not question.states_facts:
                ever = replace(question, asked=q.Ever(e.Happens(Action(action.name))))
                if (verdict := ask(ever, scene.quick)).answer == YES:
                    last = f", as when {verdict.moves[-1][0]}" if verdict.moves else ""
                    return replace(verdict, summary=f"With the right cards{last}.", moves=[])
            return Verdict(UNKNOWN, "It turns on which cards they are: name them.")
    return None


def _speaks_of_a_group(need: t.Node) -> bool:
    return any(each.type.form == "cards" for each in need.find(t.Local))


def brought_about(scene: Scene, events: list[Action], ask: Ask) -> Verdict | None:
    """A yes for `can event ...`: by the moves made first, or by one more. None if none is found."""
    question = scene.question
    for event in events:
        happens = q.Possibly(e.Happens(replace(event, event=False, actor="")))
        moves = [WrittenMove((Action(name),)) for name in raisers(scene, event.name)]
        for after in [question.after] * bool(question.after) + [
            (*question.after, m) for m in moves
        ]:
            for placed in _placings(scene, event):
                trial = replace(question, asked=happens, given=question.given + placed, after=after)
                found = None if scene.meter.spent() else _unless_illegal(ask, trial, True)
                if found is not None and found.answer == YES:
                    verdict = found if scene.quick else ask(trial, False)
                    verdict.granted += placed
                    verdict.assumed += map(str, placed)
                    return replace(verdict, sides=[])
    return None


def raisers(scene: Scene, event: str) -> list[str]:
    """The actions and phases that may lead to the event."""
    flow = scene.runtime.flow
    return [
        entry.name
        for entry in sorted(scene.game.program.entries, key=lambda entry: entry.kind != "action")
        if entry.kind in ("action", "phase")
        and any((s.role, s.subject) == (Role.RAISED, event) for s in flow.of_body(entry).sites)
    ]


def _placings(scene: Scene, event: Action) -> Iterator[tuple[Holds, ...]]:
    """Nothing, and then the event's first card in each zone where it could be for it."""
    yield ()
    game, signature = scene.game, scene.runtime.event(event, scene.where)
    index = next((n for n, p in enumerate(signature.parameters) if p.type.form == "card"), None)
    if index is None:
        return
    given = event.arguments[index] if event.arguments[index:] else None
    card = given if isinstance(given, CardRef) else CardRef("")
    kinds = scene.runtime.kinds_in(CardRef(card.name))
    if set(kinds).intersection(scene.runtime.kinds_in(scene.question.given)):
        return
    stated = {(fact.owner, fact.zone) for fact in scene.question.given if isinstance(fact, Holds)}
    for name in raised_in(scene.runtime, signature, signature.parameters[index]):
        zone, able = game.zones[name], homes_of(game)[name]
        for holder in range(zone.holder.count if card.zone in ("", name) else 0):
            owner = scene.runtime.notation.names.holder(zone.holder, holder)
            if card.owner in ("", owner) and (owner, name) not in stated:
                for kind in [kind for kind in kinds or sorted(able) if kind in able][:1]:
                    yield (Holds(owner, name, (CardRef(game.cards[kind - 1].name),)),)


def _unless_illegal(ask: Ask, question: q.Question, quick: bool) -> Verdict | None:
    try:
        return ask(question, quick)
    except RulesError as failure:
        if failure.problems[0].code != "illegal-move":
            raise
        return None
