"""A line of play as the things that each rule did in it, and which led to which."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....grammar.core import Position, Role
from ...engine.interpreter import Note
from ..deciding.lines import Line
from ..deciding.narration import said, traced
from ..situating.flow import NEW_TURN
from ..situating.scene import Scene


@dataclass(eq=False, slots=True)
class RuleRun:
    """One run of a rule's statements, or one test of a rule that then did not act."""

    rule: str
    parent: RuleRun | None
    position: Position
    note: str = ""
    acted: bool = True
    event: str = ""  # whose usual effect it is, or that it replaces
    cards: set[int] = field(default_factory=set)  # that its event is about, or that it moved
    marks: list[Note] = field(default_factory=list)  # of the terms that it asked
    defeats: list[tuple[str, ...]] = field(default_factory=list)


def rule_runs(scene: Scene, line: Line) -> list[RuleRun]:
    runs: list[RuleRun] = []
    for before, step in line.moves():
        runs += _Reader(scene, before.position).read(traced(scene, before.position, step).notes)
    return runs


class _Reader:
    def __init__(self, scene: Scene, position: Position) -> None:
        self._scene, self._position = scene, position
        self._runs: list[RuleRun] = []
        self._under_way: list[RuleRun] = []
        self._effects: dict[str, RuleRun] = {}  # the last usual effect of each event
        self._raised: dict[str, Note] = {}
        self._replaced = False
        self._testing: list[Note] = []  # terms asked since an event began or a run ended
        self._defeats: list[tuple[str, ...]] = []

    def read(self, notes: tuple[Note, ...]) -> list[RuleRun]:
        for note in notes:
            site, doing = note.site, self._under_way[-1] if self._under_way else None
            signature = self._scene.game.signatures.get(site.subject)
            could = signature and signature.kind == "action" and site.role is Role.FAILED
            if signature is not None and signature.kind == "term":
                self._testing.append(note)
                if doing is not None:
                    doing.marks.append(note)
            elif site.role is Role.RAISED:
                self._raised[site.subject] = note
                self._testing = self._testing if site.subject == NEW_TURN else []
            elif site.role is Role.REPLACED:
                self._replaced = True
            elif site.role is Role.DEFEATED:
                self._defeats.append(site.rules)
            elif site.role is Role.FAILED and site.rules:
                text = f"needs {site.text}" if could else "does not apply here"
                self._runs.append(RuleRun(site.rules[0], doing, self._position, text, acted=False))
                self._runs[-1].marks, self._testing = self._testing, []
            elif site.role is Role.MOVED and doing is not None:
                doing.cards.add(note.values[0] or note.values[3])
            elif site.role is Role.BEGIN:
                self._begin(note, doing)
            elif site.role is Role.END and self._under_way:
                self._under_way.pop()
                self._testing = []
        return self._runs

    def _begin(self, note: Note, doing: RuleRun | None) -> None:
        site = note.site
        rule, raised = site.rules[0] if site.rules else "", self._raised.get(site.subject)
        run = RuleRun(rule, doing, self._position, marks=self._testing, defeats=self._defeats)
        at = 0
        for kind in site.types:
            run.cards |= {note.values[at]} if kind.form == "card" else set()
            at += kind.width
        if raised is not None and (self._replaced or rule == site.subject):
            run.event = site.subject
            worded = self._scene.game.signatures[site.subject].reads or self._replaced
            told = said(self._scene, raised, self._position) if worded and raised.site.names else ""
            run.note = f"instead of: {told or site.subject}" if self._replaced else told
            self._effects[site.subject] = run
        elif rule != site.subject and (effect := self._effects.get(site.subject)) is not None:
            run.parent = doing if doing and doing.rule == site.subject else effect
        self._replaced, self._testing, self._defeats = False, [], []
        self._runs.append(run)
        self._under_way.append(run)
