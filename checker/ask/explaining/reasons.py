"""The few rules that decide an answer, picked out of the marks passed on the way to it."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from ....grammar.core import Array, Position, Role
from ...engine.interpreter import Note, Step
from ..deciding.groups import about_the_group
from ..deciding.lines import Line
from ..deciding.narration import said
from ..situating.flow import NEW_TURN
from ..situating.runtime import ADDED
from ..situating.scene import Scene
from ..verdict import Reason
from .rule_runs import RuleRun, rule_runs

# How near a rule is to the answer.
DECIDES, BEARS, BEHIND, PASSED_OVER = range(4)

_IDLE = "does not apply here"
_ROOM = {DECIDES: 30, BEARS: 16, BEHIND: 14, PASSED_OVER: 9}  # the most rules, up to that rank


class Reasons:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._game, self._flow = scene, scene.game, scene.runtime.flow
        self._ranks: dict[str, tuple[int, int]] = {}
        self._notes: dict[str, str] = {}
        self._behind: dict[frozenset[str], set[str]] = {}

    def add(self, rule: str, rank: int, note: str = "") -> None:
        known = self._game.rules.get(rule)
        if known is None or known.builtin or rule.startswith(ADDED) or rank > PASSED_OVER:
            return
        if not (known.cites or known.text or known.kind in ("rule", "action")):
            return
        if rule not in self._ranks or rank < self._ranks[rule][0]:
            self._ranks[rule] = rank, max((n for _, n in self._ranks.values()), default=0) + 1
            self._notes[rule] = note

    def ranked(self) -> list[Reason]:
        order = sorted(self._ranks, key=self._ranks.__getitem__)
        kept = (rule for n, rule in enumerate(order) if n < _ROOM[self._ranks[rule][0]])
        return [Reason(rule, self._notes[rule], self._ranks[rule][0] <= BEARS) for rule in kept]

    def of_state(self, words: Collection[str]) -> None:
        """The declarations of the variables and zones that are asked about."""
        for rule in self._game.rules.values():
            if rule.kind == "state" and rule.name.removesuffix("_state") in words:
                self.add(rule.name, BEARS)

    def of_endings(self, words: Collection[str]) -> None:
        """For a question of who has won or lost, the rules that could have made it so."""
        arrays = {
            v.array for v in self._game.variables if v.name in {"out", "won", "over"} & {*words}
        }
        for rule in self._game.rules if arrays else ():
            if self._flow.of_rule(rule).writes & arrays:
                self.add(rule, PASSED_OVER, _IDLE)

    def of_terms(
        self, marks: Sequence[Note], position: Position, asked: Collection[str], rank: int
    ) -> None:
        """`asked` are the words of the condition or expression; other terms lie behind those."""
        applied = {mark.site.rules[0] for mark in marks if mark.site.role is Role.APPLIED}
        for mark in marks:
            site = mark.site
            signature = self._game.signatures.get(site.subject)
            if signature is None or not site.rules:
                continue
            rule, near = site.rules[0], site.subject in asked
            if site.role is Role.FAILED:
                # An exception to a rule that did not apply is beside the point.
                excepts = self._game.rules[rule].overrides
                if near and applied.intersection(excepts):
                    self.add(rule, rank + BEHIND, _IDLE)
                elif near and not excepts:
                    self.add(rule, rank + PASSED_OVER, _IDLE)
            elif signature.kind != "term":
                continue
            elif site.role is Role.DEFEATED:
                self._defeat(site.rules, rank + (not near))
            elif site.role in (Role.APPLIED, Role.VALUE) and (
                near or rule != site.subject or mark.values[-1:] != (0,)
            ):
                # A flag's own definition says less than a rule about it.
                defines = (
                    rule == site.subject and signature.result and signature.result.form == "flag"
                )
                further = (0 if near else BEHIND) + bool(defines)
                if self._ranks.get(rule, (PASSED_OVER + 1,))[0] > rank + further:
                    self.add(rule, rank + further, said(self._scene, mark, position))

    def of_own_terms(
        self, marks: Sequence[Note], position: Position, asked: frozenset[str], rank: int
    ) -> None:
        """Leaves out the terms that `asked` does not lead to."""
        own = self._terms_behind(asked)
        self.of_terms([mark for mark in marks if mark.site.subject in own], position, asked, rank)

    def of_offer(self, step: Step, position: Position, rank: int) -> None:
        """The needs that refuse it; or if none does, the action and all that it needs."""
        since: list[Note] = []
        if not step.refusals:
            self.add(step.entry.name, rank)
        for note in about_the_group(self._scene.runtime.offer_marks(position, step), step):
            if note.site.role is not Role.NEED:
                since.append(note)
                continue
            words, rule = re.findall(r"\w+", note.site.text), note.site.rules[0]
            if note.site in step.refusals:
                self.of_terms(since, position, words, rank)
                self.add(rule, rank + (rule == step.entry.name), f"needs {note.site.text}")
            elif not step.refusals:
                defining = [m for m in since if m.site.rules[:1] == (m.site.subject,)]
                self.of_terms([m for m in since if m not in defining], position, words, rank)
                self.add(rule, rank + BEARS, "does not forbid it")
                self.of_terms(defining, position, words, rank + BEARS)
            else:
                for mark in (mark for mark in since if mark.site.role is Role.DEFEATED):
                    self._defeat(mark.site.rules, rank + BEHIND)
            since = []
        if step.refusals:
            self.add(step.entry.name, rank + (step.refusals[-1].role is Role.NEED))

    def of_moves(self, line: Line, reads: set[Array], events: set[str], rank: int) -> None:
        """The rules that changed what is asked about, led to that, or might have and did not."""
        runs, behind = rule_runs(self._scene, line), set[Array]()
        named = set(self._scene.runtime.kinds_in(self._scene.question.asked))

        def writes(run: RuleRun) -> set[Array]:
            return self._flow.of_rule(run.rule).writes

        direct = {d for d in runs if d.acted and (writes(d) & reads or d.event in events)}
        able = [run for run in runs if self._might(run.rule, reads, events)]
        nearest = set(able) - {run.parent for run in able}
        spared = not any(run.cards & named for run in direct)
        for run in reversed(runs):
            if run in direct:
                elsewhere = bool(named and run.cards and not named & run.cards)
                behind |= self._credit(run, rank + BEHIND * elsewhere)
            elif run in nearest and not direct and rank == DECIDES:
                behind |= self._credit(run, BEARS)
            elif run.acted and writes(run) & behind:
                self._credit(run, rank + BEHIND)
            elif spared and run.cards & named and run.event not in ("", run.rule):
                self._credit(run, rank + BEARS)  # a replacement may be why nothing came of it
            elif run in nearest and not run.acted:
                self.add(run.rule, rank + PASSED_OVER, run.note)
        written = {stage.move.forms[0].entry for stage in self._scene.stages if stage.move}
        for _, step in line.moves():
            if step.entry in written:
                self.add(step.entry.name, max(rank, BEARS))

    def of_choices(self, line: Line) -> None:
        """The rules that give somebody a choice, or failing those the moves."""
        for _, step in line.moves():
            self.add(step.entry.name, BEHIND)
            for pick in step.picks:
                if pick.site.role in (Role.PLAYER, Role.FORK) and pick.site.where.line:
                    self.add(pick.site.rules[0], DECIDES, pick.site.text)

    def of_everything(self, line: Line, rank: int = DECIDES) -> None:
        for run in rule_runs(self._scene, line):
            if run.acted and self._flow.of_rule(run.rule).writes:
                self._credit(run, rank)

    def _might(self, rule: str, reads: set[Array], events: set[str]) -> bool:
        whole = self._flow.of_rule(rule, deep=True)
        return bool(whole.writes & reads) or not events.isdisjoint(whole.raises)

    def _mentions(self, run: RuleRun) -> frozenset[str]:
        if run.rule == NEW_TURN:
            return frozenset({"next_player"})
        rule = self._game.rules.get(run.rule)
        return rule.mentions if rule else frozenset()

    def _terms_behind(self, words: frozenset[str]) -> set[str]:
        if words not in self._behind:
            found, waiting = set(), list(words)
            while waiting:
                word = waiting.pop()
                signature = self._game.signatures.get("opposes" if word == "opponents" else word)
                if (
                    signature
                    and signature.kind in ("term", "action")
                    and signature.name not in found
                ):
                    found.add(signature.name)
                    rules = (self._game.rules[rule] for rule in (signature.name, *signature.rules))
                    waiting += [word for rule in rules for word in rule.mentions]
            self._behind[words] = found
        return self._behind[words]

    def _credit(self, run: RuleRun, rank: int) -> set[Array]:
        """Returns what it, and the rules that raised it, read."""
        reads: set[Array] = set()
        each: RuleRun | None = run
        while each is not None:
            rule = self._game.rules.get(each.rule)
            further = 0 if each is run else BEHIND if rule and rule.implied else BEARS
            self.add(each.rule, min(rank + further, max(rank, BEHIND)), each.note)
            for rules in each.defeats:
                self._defeat(rules, rank + further)
            # The tests of `whenever` rules fall within a run too, and are no part of it.
            self.of_own_terms(each.marks, each.position, self._mentions(each), rank + bool(further))
            reads |= self._flow.of_rule(each.rule).reads
            each = each.parent
        return reads

    def _defeat(self, rules: Sequence[str], rank: int) -> None:
        loser, winner, *principle = rules
        for rule, note in ((winner, f"overrides {loser}"), (loser, f"overridden by {winner}")):
            self.add(rule, rank, note)
            if rule in self._ranks and self._ranks[rule][0] == rank:
                self._notes[rule] = note
        for rule in principle:
            self.add(rule, rank, f"puts {winner} before {loser}")
