"""The few rules that decide an answer, picked out of the marks that were passed on the way to it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rulelawyer.checker.ask.desk import ADDED
from rulelawyer.checker.ask.lines import Line
from rulelawyer.checker.ask.scene import Scene
from rulelawyer.checker.ask.telling import said, traced
from rulelawyer.checker.ask.verdict import Reason
from rulelawyer.checker.interpreter import Note, Step
from rulelawyer.grammar.core import Array, Position, Role

# How near a rule is to the answer.
DECIDES, BEARS, BEHIND, PASSED_OVER = range(4)

_IDLE = "does not apply here"
_ROOM = {DECIDES: 30, BEARS: 10, BEHIND: 10, PASSED_OVER: 10}  # the most rules, up to that rank


@dataclass(slots=True)
class _Deed:
    """One run of a rule's statements, or one test of a rule that did not act."""

    rule: str
    parent: _Deed | None
    position: Position
    note: str = ""
    marks: list[Note] = field(default_factory=list)  # of the terms that it asked
    event: str = ""  # whose usual effect it is
    acted: bool = True
    within: _Deed | None = None  # under way at the time, as `parent` is unless this is a trigger


class Reasons:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._game = scene, scene.game
        self._found: dict[str, tuple[int, int, str]] = {}

    def add(self, rule: str, rank: int, note: str = "") -> None:
        known = self._game.rules.get(rule)
        if known is None or known.builtin or rule.startswith(ADDED) or rank > PASSED_OVER:
            return
        if not (known.cites or known.text or known.kind in ("rule", "action")):
            return
        if rule not in self._found or rank < self._found[rule][0]:
            self._found[rule] = rank, len(self._found), note

    def ranked(self) -> list[Reason]:
        order = sorted(self._found, key=lambda rule: self._found[rule][:2])
        kept = (rule for n, rule in enumerate(order) if n < _ROOM[self._found[rule][0]])
        return [Reason(rule, self._found[rule][2], self._found[rule][0] <= BEARS) for rule in kept]

    def of_state(self, words: Iterable[str]) -> None:
        """The declarations of the variables and zones that are asked about."""
        named = set(words)
        for rule in self._game.rules.values():
            if rule.kind == "state" and rule.name.removesuffix("_state") in named:
                self.add(rule.name, BEARS)

    def of_terms(
        self, marks: Iterable[Note], position: Position, asked: Iterable[str], rank: int
    ) -> None:
        """`asked` are the words of the condition or expression; other terms lie behind those."""
        top = set(asked)
        for mark in marks:
            site = mark.site
            signature = self._game.signatures.get(site.subject)
            if signature is None or not site.rules:
                continue
            near = site.subject in top
            if site.role is Role.FAILED:
                self.add(site.rules[0], rank + (PASSED_OVER if near else 9), _IDLE)
            elif signature.kind != "term":
                continue
            elif site.role is Role.DEFEATED:
                self._defeat(site.rules, rank + (not near))
            elif site.role in (Role.APPLIED, Role.VALUE) and (near or mark.values[-1:] != (0,)):
                # A term's own definition says less than a rule about it.
                own = site.rules[0] == site.subject and site.types[-1].form == "flag"
                further = (0 if near else BEHIND) + own
                if (
                    site.rules[0] not in self._found
                    or self._found[site.rules[0]][0] > rank + further
                ):
                    self.add(site.rules[0], rank + further, said(self._scene, mark, position))

    def of_offer(self, step: Step, position: Position, rank: int) -> None:
        """The needs that refuse it; or if none does, the action and all that it needs."""
        since: list[Note] = []
        if not step.refusals:
            self.add(step.entry.name, rank)
        for note in self._scene.desk.offer_marks(position, step):
            if note.site.role is not Role.NEED:
                since.append(note)
                continue
            words, rule = re.findall(r"\w+", note.site.text), note.site.rules[0]
            if note.values:
                self.of_terms(since, position, words, rank)
                self.add(rule, rank + (rule == step.entry.name), f"needs {note.site.text}")
            elif not step.refusals:
                self.of_terms(since, position, words, rank)
                self.add(rule, rank + BEARS, "is met")
            else:
                self._overrides(since)
            since = []
        if step.refusals:
            self.add(step.entry.name, rank + (step.refusals[-1].role is Role.NEED))

    def of_moves(self, line: Line, reads: set[Array], events: set[str], rank: int) -> None:
        """The rules that changed what is asked about, and those that led to them."""
        flow, deeds = self._scene.desk.flow, list[_Deed]()
        for before, step in line.moves():
            deeds += self._deeds(before.position, traced(self._scene, before.position, step))
        behind: set[Array] = set()
        for deed in reversed(deeds):
            own = flow.own(deed.rule)
            if not deed.acted:
                whole = flow.of_rule(deed.rule)
                raised = {site.subject for site in whole.sites if site.role is Role.RAISED}
                if raised & events or deed.event in events or own.writes & reads:
                    self.add(deed.rule, rank + (BEARS if events else PASSED_OVER), deed.note)
                    behind |= own.reads if events else set()
            elif own.writes & reads or deed.event in events:
                behind |= self._credit(deed, rank)
            elif own.writes & behind:
                self._credit(deed, rank + BEHIND)
        for _, step in line.moves():
            self.add(
                step.entry.name, rank + (BEARS if step.entry.kind == "action" else PASSED_OVER)
            )

    def of_everything(self, line: Line) -> None:
        for before, step in line.moves():
            for deed in self._deeds(before.position, traced(self._scene, before.position, step)):
                if deed.acted and self._scene.desk.flow.own(deed.rule).writes:
                    self._credit(deed, DECIDES)

    def _credit(self, deed: _Deed, rank: int) -> set[Array]:
        """Returns what it, and the rules that raised it, read."""
        reads: set[Array] = set()
        each: _Deed | None = deed
        while each is not None:
            rule = self._game.rules.get(each.rule)
            self.add(each.rule, rank + bool(rule and rule.implied), each.note)
            mentions = rule.mentions if rule else ()
            self.of_terms(each.marks, each.position, mentions, rank + (each is not deed))
            reads |= self._scene.desk.flow.own(each.rule).reads
            each = each.parent
        return reads

    def _deeds(self, position: Position, step: Step) -> list[_Deed]:
        deeds: list[_Deed] = []
        doing: _Deed | None = None
        causes: dict[str, _Deed] = {}  # the last usual effect of each event
        replaced, raised = "", dict[str, Note]()
        loose: list[Note] = []
        for note in step.notes:
            site = note.site
            signature = self._game.signatures.get(site.subject)
            if signature is not None and signature.kind == "term":
                (doing.marks if doing else loose).append(note)
            elif site.role is Role.RAISED:
                raised[site.subject] = note
            elif site.role is Role.REPLACED:
                replaced = f"instead of: {said(self._scene, note, position)}"
            elif site.role is Role.DEFEATED:
                self._defeat(site.rules, BEARS)
            elif site.role is Role.FAILED and site.rules:
                deeds.append(_Deed(site.rules[0], doing, position, _IDLE, acted=False))
            elif site.role is Role.BEGIN and site.rules:
                rule = site.rules[0]
                usual = rule == site.subject and rule in raised
                text = (
                    said(self._scene, raised[rule], position) if usual and site.names else replaced
                )
                deed = _Deed(
                    rule, doing, position, text, loose, site.subject * bool(usual or replaced)
                )
                causes[rule], replaced, loose = deed, "", []
                deeds.append(deed)
                deed.within, doing = doing, deed
                if not usual and not deed.event and site.subject != rule:
                    deed.parent = causes.get(site.subject, deed.parent)
            elif site.role is Role.END and doing is not None:
                doing = doing.within
        return deeds

    def _overrides(self, marks: Sequence[Note]) -> None:
        for mark in marks:
            if mark.site.role is Role.DEFEATED:
                self._defeat(mark.site.rules, BEHIND)

    def _defeat(self, rules: Sequence[str], rank: int) -> None:
        loser, winner, *principle = rules
        for rule, note in ((winner, f"overrides {loser}"), (loser, f"overridden by {winner}")):
            if self._found.get(rule, (9,))[0] >= rank:
                order = self._found.pop(rule, (0, len(self._found)))[1]
                self.add(rule, rank, note)
                if rule in self._found:
                    self._found[rule] = rank, order, note
        for rule in principle:
            self.add(rule, rank, f"puts {winner} before {loser}")
