"""The most or the least over every position, or every legal deck, as the solver proves it."""

from __future__ import annotations

from dataclasses import replace

from ....grammar import core
from ....grammar.core import Role
from ....grammar.model import Game
from ....solver import goals
from ....solver.results import Impossible, Optimum, Unknown, Witness
from ....solver.solver import Solver
from ...engine.interpreter import Step
from ...explain import listed
from ...positions.table import DECKLIST
from ...search.proofs import Proofs
from .. import questions as q
from ..deciding.doubts import branches
from ..deciding.groups import about_the_group
from ..deciding.inquiry import End, Inquiry, Judge
from ..deciding.judges import agreeing, best, value_at
from ..deciding.legality import legal_at
from ..deciding.lines import Line
from ..deciding.walker import Walker
from ..explaining.composing import cites_of
from ..explaining.invariants import worded
from ..explaining.reasons import DECIDES, Reasons
from ..situating.added import MEASURED, amount_of
from ..situating.runtime import ADDED, any_of
from ..situating.scene import Scene
from ..situating.stages import Stage
from ..verdict import DEPENDS, NO, UNKNOWN, YES, Side, Verdict

_WORK = 4_000_000  # an optimum takes a proof for each better value
_MOST_PINS = 3  # ambiguities that are taken apart


def pinned(game: Game, readings: dict[str, int]) -> list[goals.Goal]:
    cells = ((core.Load(game.ambiguities[n].array, core.Const(0)), v) for n, v in readings.items())
    return [goals.Before(core.Binary("==", cell, core.Const(side))) for cell, side in cells]


def optimum(scene: Scene, asked: q.Extreme) -> Verdict:
    return _Search(scene, asked).verdict({})


class _Search:
    def __init__(self, scene: Scene, asked: q.Extreme) -> None:
        self._scene, self._asked = scene, asked
        self._proofs = Proofs(scene.game, budget=scene.meter.budget, passed=None)
        self._expression = scene.measure(amount_of(scene.game, asked)).expect("number")
        game = scene.game
        named = (entry for entry in game.program.entries if entry.name == str(asked.move))
        entry = game.deck_rules if asked.over == "deck" else next(named)
        assert entry is not None
        self._entry = entry

    def verdict(self, readings: dict[str, int]) -> Verdict:
        """The solver may pick any side of a doubt, so its witness must hold on the others too."""
        found, what = self._solve(readings), f"legal {self._asked.move or 'deck'}"
        if isinstance(found, Impossible):
            return Verdict(0, f"There is no such {what}: that is proved.", evidence="proved")
        if isinstance(found, Unknown):
            return Verdict(UNKNOWN, f"The solver gave up: {found.reason}.")
        step = self._scene.runtime.runner.replay(
            found.witness.position, self._entry, found.witness.choices, trace=True
        )
        if not found.proved:
            verdict = Verdict(
                UNKNOWN, f"The best found is {found.value}, but it is not proved best."
            )
            return self._explained(verdict, found.witness, step)
        game = self._scene.game
        stated = {name: game.ambiguities[name].readings[n] for name, n in readings.items()}
        scene = replace(self._scene, situation=replace(self._scene.situation, readings=stated))
        start = found.witness.position
        parts = branches(Inquiry(scene).trials(self._judge(found.witness, step), start))
        doubts = [doubt for part in parts for doubt in (*part.sides, *part.open_by)]
        if not doubts and parts[0].answer == found.value:
            verdict = Verdict(
                found.value, f"It is proved that no {what} does better.", evidence="proved"
            )
            if kept := [worded(each) for each in found.invariants]:
                some = "; ".join(kept[:3] + ["and more"] * (len(kept) > 3))
                verdict.notes.append(f"The proof uses what all play keeps: {some}.")
            return self._explained(verdict, found.witness, step)
        split = next((doubt for doubt in doubts if doubt.cause == "reading"), None)
        if split is None or len(readings) == _MOST_PINS:
            about = listed(dict.fromkeys(d.subject for d in doubts)) if doubts else "the rules"
            summary = (
                f"None does better than {found.value}, but that turns on how one takes {about}."
            )
            return self._explained(Verdict(UNKNOWN, summary), found.witness, step)
        return self._by_reading(split.subject, readings)

    def _by_reading(self, name: str, readings: dict[str, int]) -> Verdict:
        names = self._scene.game.ambiguities[name].readings
        verdicts = [self.verdict({**readings, name: n}) for n in range(len(names))]
        if all(each.answer == verdicts[0].answer != DEPENDS for each in verdicts):
            return verdicts[0]
        sides = [
            Side(f"{name} is {reading}", each.answer, f"--assume {name}={reading}")
            for reading, each in zip(names, verdicts, strict=True)
        ]
        reasons = Reasons(self._scene)
        reasons.add(name, DECIDES, "has more than one reading")
        because = reasons.ranked() + verdicts[0].because
        cites = cites_of(self._scene.game, because)
        return Verdict(DEPENDS, self._scene.game.rules[name].text, because, cites, sides)

    def _solve(self, readings: dict[str, int]) -> Optimum | Impossible | Unknown:
        game, which = self._scene.game, self._asked.direction
        goal = goals.AllOf(goals.Offered(), *pinned(game, readings))
        amount = core.Call(self._expression.query.functions[0], ())
        sites = [s for s in game.program.sites if (s.role, s.subject) == (Role.RAISED, MEASURED)]

        def optimise(solver: Solver) -> Optimum | Impossible | Unknown:
            if self._asked.over == "deck":
                return solver.optimise(which, amount, self._entry, goal)
            value = core.Local("v0")
            return solver.optimise(which, value, self._entry, goal, at=goals.Passed(sites))

        return self._proofs.ask(optimise, _WORK)

    def _judge(self, witness: Witness, step: Step) -> Judge:
        scene, amount = self._scene, value_at(self._scene, self._expression)
        if self._asked.over == "any":
            text = scene.runtime.notation.write_action(witness.position, step)
            stages = [Stage("move", text, scene.runtime.notation.read_move(text))]
            return best(scene, stages, self._expression, amount, 1, otherwise=NO)
        legal = legal_at(scene, any_of([self._entry]))

        def at_end(walker: Walker, line: Line) -> list[End]:
            ends = legal(walker, line)
            return amount(walker, line) if ends[0].answer == YES else ends

        return agreeing(scene, (), self._expression, at_end)

    def _explained(self, verdict: Verdict, witness: Witness, step: Step) -> Verdict:
        scene, position = self._scene, witness.position
        notation, reasons = scene.runtime.notation, Reasons(scene)
        words = {*scene.game.rules[f"{ADDED}rule"].mentions, *self._expression.words}
        values = (value for enum in scene.game.enums.values() for value in enum.values)
        sorts = ({value, f"{value}s", f"{value}es"} for value in values)
        traits = {word for sort in sorts if sort & self._expression.words for word in sort}
        for note in step.notes:
            if note.site.role is Role.NEED and traits & set(note.site.text.split()):
                reasons.add(note.site.rules[0], DECIDES)
        reasons.of_own_terms(about_the_group(step.notes, step), position, frozenset(words), DECIDES)
        reasons.of_offer(step, position, DECIDES)
        verdict.because = reasons.ranked()
        verdict.cites = cites_of(scene.game, verdict.because)
        if self._asked.over == "deck":
            cards = notation.table.cards(
                position, scene.game.zones[DECKLIST], step.picks[0].values[0]
            )
            verdict.moves = [(f"deck {', '.join(notation.refs.write_held(cards))}", [])]
            verdict.assumed.append("a deck is made of this game's listed cards, any number of each")
        else:
            move = notation.write_action(position, step)
            verdict.moves, verdict.position = [(move, [])], notation.write_position(position)
            named = (card for card in scene.game.cards if card.name in move)
            verdict.cites = cites_of(
                scene.game, verdict.because, (c for n in named for c in n.cites)
            )
            verdict.notes.append(
                "It ranges over positions; no play from setup to this one was sought."
            )
        return verdict
