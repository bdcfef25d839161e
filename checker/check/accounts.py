"""What a counterexample shows, in words: a headline, the rules at fault, and each outcome."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import islice

from ...grammar.core import Array, Position, Role
from ...grammar.tree import Control
from ...grammar.walk import Footprints
from ..engine.cards import is_labelled
from ..engine.interpreter import Step
from ..explain import Narrator, Words, listed, sentence, spaced
from ..search.compare import THOROUGH
from ..search.faults import Sighting
from ..search.faults.causes import NO_END, Cause, is_a_pass
from ..search.faults.judge import running
from ..search.faults.laps import ROOM
from ..search.routes import Route
from .headlines import Mark, headline
from .outcomes import outcomes_of
from .results import Outcome
from .variant import Variant, trap_paths

_REFUSALS = 6


@dataclass(slots=True)
class Account:
    summary: str
    rules: list[str]
    details: list[str] = field(default_factory=list)
    declared: bool = False
    outcomes: list[Outcome] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    about: set[Array] | None = None  # the state that has a bearing on it
    running: list[str] = field(default_factory=list)  # the rules whose statements led to it
    last: Step | None = None  # the play's last move, where another shows the cause better
    stamped: list[str] | None = None  # the rules that an acceptance is tied to, if not `rules`
    other: Step | None = None  # the same move on the other side of the fork


class Accounts:
    def __init__(self, variant: Variant) -> None:
        self._variant, self._game = variant, variant.game
        self.narrator = Narrator(variant.notation)
        self._alone = Words(variant.game, by_seat=True)  # a headline has to stand by itself

    def of(self, cause: Cause, route: Route) -> Account:
        if cause.kind == "stuck":
            return self._stuck(cause, route.end)
        if cause == NO_END:
            return self._no_end(route.end)
        judge, before, step = self._variant.judge, route.positions[-1], route.steps[-1]
        seen = judge.shows(cause, before, step) or judge.shows(cause, before, step, THOROUGH)
        assert seen is not None
        return self._cascade(seen) if seen.note is None else self._marked(seen, before, step)

    def _marked(self, seen: Sighting, before: Position, step: Step) -> Account:
        assert seen.note is not None
        interpreter, contrast, site = self._variant.interpreter, seen.contrast, seen.note.site
        if contrast is not None and not contrast.one.refusals:
            plainer = interpreter.replay(before, step.entry, contrast.one.choices)
            step = plainer if seen.note in plainer.notes and not plainer.refusals else step
        notes = interpreter.replay(before, step.entry, step.choices, trace=True).notes
        places = [n for n, note in enumerate(notes) if note == seen.note]
        called = (n for n in places if seen.cause.caller in running(notes[:n]))
        mark = Mark(seen.note, before, step, notes[: next(called, places[0])])
        account = Account(
            sentence(headline(Narrator(self._variant.notation, self._alone), mark)),
            self._rules(seen, mark),
            mark.misses(self.narrator),
            declared=site.declared
            or site.marked
            or seen.cause.kind in ("ambiguity", "false-claim"),
            outcomes=outcomes_of(self._variant.notation, self.narrator, seen, mark),
            about=self._read_by(site.subject, step),
            running=running(mark.earlier),
        )
        return replace(account, last=step, other=contrast.other if contrast else None)

    def _rules(self, seen: Sighting, mark: Mark) -> list[str]:
        rules, name = self._game.rules, seen.cause.subject
        if seen.cause.kind == "ambiguity":
            readings = self._game.ambiguities[name].readings
            return [name, *(f"{name}.{readings[side]}" for side in seen.sides)]
        named = list(mark.note.site.rules)
        if not any(rules[each].cites for each in named):
            named += [each for each in running(mark.earlier) if rules[each].cites][-1:]
        return [each for each in dict.fromkeys(named) if self._is_rule(each)]

    def _read_by(self, subject: str, step: Step) -> set[Array] | None:
        program = self._game.program
        own = [f for name, f in program.functions.items() if name.partition("#")[0] == subject]
        code = [node for function in own for node in (*function.body, function.result)]
        read = Footprints(program).of([*code, *step.entry.offer]).reads
        named = (pick.values[1] for pick in step.picks if is_labelled(pick.site))
        return read | {self._game.zone(zone).array for zone in named if zone} or None

    def _cascade(self, seen: Sighting) -> Account:
        rules = list(seen.cause.rules)
        named = [name for name in rules if self._game.rules[name].kind == "rule"] or rules
        if not named:
            what = "phase after phase ends before anybody can move,"
        elif len(named) == 1:
            what = f"{self._alone.rule(named[0])} goes on"
        else:
            what = f"{self._alone.rules(named)} set each other off"
        how = (
            "something grows each time round"
            if seen.grows
            else "it comes round to the same position"
        )
        basis = f"Run again with {ROOM} times the room, {how}, with no choice or chance to stop it."
        return Account(sentence(f"{what} for ever"), rules, [basis])

    def _stuck(self, cause: Cause, position: Position) -> Account:
        """Each action is shown by the try that gets furthest, and a way to pass comes first."""
        paths = self._variant.interpreter.successors(position, refused=True, trace=True)
        steps = list(islice(paths, 200))
        seat = max(0, position[self._game.variable("turn").array.offset])

        def headway(step: Step) -> tuple[bool, int]:
            return self.narrator.actor(position, step) == self.narrator.words.seat(seat), len(
                step.notes
            )

        furthest = {step.entry: step for step in sorted(steps, key=headway)}
        tried = (furthest[entry] for entry in dict.fromkeys(step.entry for step in steps))
        shown = sorted(tried, key=lambda step: not is_a_pass(self._game, step.entry.name))[
            :_REFUSALS
        ]
        alone = Narrator(self._variant.notation, self._alone)
        turn = self._alone.seat(seat)
        phase = self._alone.phase(cause.subject).removeprefix("the ")
        summary = f"the game is not over, and nobody has a move in {turn}'s {phase}"
        if shown and (len(shown) == 1 or is_a_pass(self._game, shown[0].entry.name)):
            why = alone.refusal(position, shown[0])[0]
            summary += f": {self._alone.rule(shown[0].entry.name)} is refused, since {why}"
        offers = [node for step in shown for node in step.entry.offer]
        return Account(
            sentence(self._alone.of_anyone(summary, named=False)),
            self._behind(shown, cause, last_need=True),
            refused=[self._refusal(position, step) for step in shown],
            about=Footprints(self._game.program).of(offers).reads or None,
            stamped=self._behind(steps, cause),
        )

    def _behind(self, refused: list[Step], cause: Cause, last_need: bool = False) -> list[str]:
        """The actions, and the rules that had a say in their needs or in the one that failed."""
        rules: dict[str, None] = {}
        for step in refused:
            needs = [n for n, note in enumerate(step.notes[:-1]) if note.site.role is Role.NEED]
            notes = step.notes[needs[-1] if needs and last_need else 0 :]
            applied = (n.site.rules[0] for n in notes if n.site.role is Role.APPLIED)
            rules |= dict.fromkeys([step.entry.name, *step.refusals[0].rules, *applied])
        return [name for name in rules or [cause.subject] if self._is_rule(name)]

    def _refusal(self, position: Position, step: Step) -> str:
        why = "; ".join(self.narrator.refusal(position, step))
        return sentence(f"{self.narrator.action(position, step)}: {why}")

    def _no_end(self, position: Position) -> Account:
        trap = self._variant.judge.traps.trap(position, trap_paths(self._game))
        endings = [
            name
            for name, each in self._game.tree.definitions.items()
            if any(
                step.word in ("wins", "end game") for n in each.nodes for step in n.find(Control)
            )
        ]
        summary, details = "Play can reach a point from which the game never ends", []
        if trap is not None:
            count = f"{trap.positions:,} positions" if trap.positions > 1 else "one position"
            counting = f", apart from the count of {listed(map(spaced, trap.counters))}"
            details.append(f"It goes round {count} for ever{counting * bool(trap.counters)}.")
            details.append(f"The only moves left are {listed(map(spaced, trap.moves))}.")
        details += [] if endings else ["No rule ends the game."]
        named = (*endings, *(trap.moves if trap else ()))
        return Account(sentence(summary), [name for name in named if self._is_rule(name)], details)

    def _is_rule(self, name: str) -> bool:
        return name in self._game.rules and not self._game.rules[name].builtin
