"""What stands in a move's way: a need that is not met, or a step that cannot be carried out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from itertools import islice

from ...grammar import core
from ...grammar import tree as t
from ...grammar.core import Position, Role, Site
from ..engine.interpreter import Note, Step
from ..positions import Notation
from .english import PREPOSITIONS, spaced
from .phrasing import Phrasing
from .words import Words

_ACT_AS = "explain: act as"
_STACK = re.compile(r"in a card's `(\w+)` stack")


def _in_words(stack: re.Match[str]) -> str:
    name = spaced(stack[1])
    return f"{name} a card" if name in PREPOSITIONS else f"in a card's {name} stack"


class Obstacles:
    def __init__(self, notation: Notation, words: Words) -> None:
        self._game, self._interpreter, self._words = notation.game, notation.interpreter, words

    def need(
        self, site: Site, position: Position, step: Step, arguments: dict[str, str], actor: int
    ) -> list[str]:
        """`site` is one of the step's refusals, and `arguments` are the words for its own."""
        action = self._game.tree.definitions.get(step.entry.name)
        texts = [arguments.get(each.name) for each in action.parameters] if action else []
        phrasing = self.phrasing(site, texts, arguments["me"])
        if site.role is Role.ARGUMENT:
            if isinstance(site.node, t.Binder):
                return [f"there is no {phrasing.members(site.node)}"]
            return ["nobody may do it now"]
        if not isinstance(site.node, t.Expression):
            return [f"{self._words.rules(site.rules)} forbids it"]
        picks = (p for p in step.picks if p.site.role is Role.ARGUMENT and p.site.names[0] != "me")
        cells = [value for pick in picks for value in pick.values]
        return phrasing.shortfall(site.node, partial(self._value, position, actor, cells))

    def step(self, note: Note, me: str) -> str:
        """Why the step behind a gap's mark cannot be carried out."""
        site = note.site
        phrasing = self.phrasing(site, self._words.values(site, note.values), me)
        if site.node is None or site.text.startswith("nothing says") or site.forks:
            return _STACK.sub(_in_words, site.text).replace("`", "")
        return phrasing.unable(site.node)

    def phrasing(self, site: Site, texts: Sequence[str | None], me: str) -> Phrasing:
        """A rule may call its subject's arguments by names of its own."""
        subject = self._game.tree.definitions.get(site.subject)
        names: Sequence[t.Name | None] = subject.parameters if subject else ()
        for clause in subject.said if subject else ():
            if clause.pattern and clause.rule is not subject and site.node in list(clause.walk()):
                names = [slot.name for slot in clause.pattern.slots]
        pairs = zip(names, texts, strict=False)
        known = {name.name: text for name, text in pairs if name and text}
        return Phrasing(self._words, known | ({"me": me} if me else {}))

    def _value(
        self, position: Position, actor: int, cells: list[int], node: t.Expression
    ) -> str | None:
        """None where it has no one value, or cannot be worked out apart from the move."""
        program, query = self._game.program, self._game.part(node)
        if query is None or node.type.form == "cards":
            return None
        if len(program.functions[query.functions[0]].parameters) != len(cells):
            return None
        acting = core.Store(self._game.me, core.Const(0), core.Local("seat"))
        program.functions.setdefault(_ACT_AS, core.Function(_ACT_AS, ("seat",), (acting,)))
        prelude, found = core.Call(_ACT_AS, (core.Const(actor),)), []
        for function in query.functions:
            call = core.Binary("+", prelude, core.Call(function, tuple(map(core.Const, cells))))
            ways = islice(self._interpreter.evaluate(position, call), 2)
            found += [value for value, _, _ in ways]
        return self._words.value(query.type, found) if len(found) == query.type.width else None
