"""What can lead to what, read from the text of the rules. It may list what never happens."""

from __future__ import annotations

import functools
import re

from ....grammar.model import Card, Game

_BLANK = r"\{[^{}]*\}"


@functools.lru_cache(maxsize=16)
def causation_of(game: Game) -> Causation:
    return Causation(game)


class Causation:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._deeds = {n for n, s in game.signatures.items() if s.kind in ("event", "action")}
        self._next: dict[str, set[str]] = {name: set() for name in game.rules}
        self.phrases: dict[str, str] = {}  # the wording of each
        for name, rule in game.rules.items():
            self._read(name, rule.kind, rule.source)

    def _read(self, name: str, kind: str, source: str) -> None:
        if kind == "phrase" and (wording := re.search(r'"([^"\n]*)"', source)):
            self.phrases[name] = wording[1]
        body = re.sub(r'"[^"\n]*"', "", source).partition("\n")[2]
        body = re.sub(
            r"^ *(applies|in response|during|\w+(\(.*\))? needs|needs) .*", "", body, flags=re.M
        )
        answering = r"^ *(?:before|after|instead of) (\w+)"
        raised = set(re.findall(r"\w+", re.sub(rf"{answering}|could \w+", "", body, flags=re.M)))
        causes = re.findall(answering, body, re.M) or [name]
        for cause in causes:
            self._next.setdefault(cause, set()).update(raised & self._deeds)

    def reach(self, *names: str) -> set[str]:
        """The events and actions that those may raise, at any remove, but not by a card's text."""
        found: set[str] = set()
        waiting = list(names)
        while waiting:
            new = self._next.get(waiting.pop(), set()) - found
            found |= new
            waiting += new
        return found

    def of_card(self, card: Card) -> set[str]:
        """What its abilities may raise."""
        return self.reach(*self._phrases_on(card))

    def at_once(self, card: Card) -> set[str]:
        """What its abilities raise themselves. Empty if any of them works without an event."""
        raised = [self._next[name] for name in self._phrases_on(card)]
        return set().union(*raised) if all(raised) else set()

    def _phrases_on(self, card: Card) -> list[str]:
        columns = (c.name for c in self._game.columns.values() if c.type.form == "ability")
        text = " ".join(str(card.values.get(name) or "") for name in columns)
        return [n for n, w in self.phrases.items() if re.search(pattern_of(w), text, re.I)]

    def by_cards(self) -> set[str]:
        """What any card's text may raise."""
        return self.reach(*self.phrases)

    def lowers(self, name: str, variable: str) -> bool:
        rules = self._game.rules
        sources = (rules[each].source for each in {name, *self.reach(name)} if each in rules)
        return any(re.search(rf"\.{variable} -=? ", source) for source in sources)


def pattern_of(wording: str) -> str:
    pieces = (re.escape(each).replace(r"\(s\)", "s?") for each in re.split(_BLANK, wording))
    return "[^.]+?".join(pieces)
