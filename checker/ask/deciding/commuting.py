"""Whether a loop over cards plainly ends the same way in whatever order it takes them."""

from __future__ import annotations

from collections.abc import Iterable

from ....grammar.model import Game
from ....grammar.syntax import Node


def commutes(game: Game, loop: Node, zones: Iterable[str]) -> bool:
    """So it does if each lap only adds up, or changes and moves its own card, unseen by others."""
    lap = _Lap(game, set(zones))
    plain = lap.is_plain(loop.parts[2], loop.parts[0].parts[1].text)
    return plain and lap.written.isdisjoint(lap.all_read())


class _Lap:
    def __init__(self, game: Game, zones: set[str]) -> None:
        self._game, self._zones = game, zones
        self._declarations = [each.node for each in game.rulebook.declarations]
        self._raised: set[tuple[str, int | None]] = set()
        self._read: set[str] = set()
        self.written: set[str] = set()

    def is_plain(self, step: Node | None, card: str) -> bool:
        """`card` is what the loop's card is called here."""
        if step is None or step.kind in ("nothing", "sentence", "reads"):
            return True
        parts = step.parts
        match step.kind:
            case "block" | "steps" | "if_able":
                return all(self.is_plain(part, card) for part in parts)
            case "branch":
                self._reading(parts[0], card)
                return all(self.is_plain(part, card) for part in parts[1:])
            case "assign":
                self.written |= parts[0].names() - {"me", card}
                self._reading(parts[2], card)
                return parts[1].text != "=" or _is_of(parts[0], card)
            case "move" | "remove":
                to = [zone for name, zone in self._game.zones.items() if name in step.names()]
                self.written |= {*self._zones, *(zone.name for zone in to)}
                stacked = step.each("TOP_OF") or any(zone.form == "stack" for zone in to)
                return parts[0].text == card and not stacked
            case "raise_event":
                self._reading(parts[1], card)
                given = [p for each in parts[0].each("arguments") for p in each.parts if p]
                for argument in given:
                    self._reading(argument, card)
                at = next((n for n, each in enumerate(given) if each.text == card), None)
                return self._event_is_plain((parts[0].parts or parts)[0].text, at)
        return False

    def all_read(self) -> set[str]:
        """With all that is behind the terms, and what the watchers test after each event."""
        for node in self._clauses("whenever", "as_long_as") if self._raised else ():
            for part in node.parts[:-1]:
                self._reading(part, "")
        read, waiting = set[str](), list(self._read)
        while waiting:
            if (name := waiting.pop()) not in read:
                read.add(name)
                signature = self._game.signatures.get(name)
                for rule in (name, *signature.rules) if signature else ():
                    waiting += self._game.rules[rule].mentions if rule in self._game.rules else ()
        return read

    def _event_is_plain(self, event: str, at: int | None) -> bool:
        if (event, at) in self._raised:
            return True
        self._raised.add((event, at))
        for node in self._declarations:
            if node.kind == "event" and node.parts[0].text == event:
                names = [p.parts[0] for each in node.each("parameters") for p in each.parts if p]
                if not all(self.is_plain(steps, _nth(names, at)) for steps in node.each("steps")):
                    return False
        for node in self._clauses("trigger"):
            next_time, _, pattern, when, block = node.parts
            subject, *names = filter(None, pattern.parts)
            if subject.text == event:
                self._reading(when, _nth(names, at))
                once = next_time or (when and any(each.kind == "once" for each in when.walk()))
                if once or not self.is_plain(block, _nth(names, at)):
                    return False
        return True

    def _clauses(self, *kinds: str) -> list[Node]:
        rules = (each for each in self._declarations if each.kind != "card")
        return [node for each in rules for node in each.walk() if node.kind in kinds]

    def _reading(self, node: Node | None, card: str) -> None:
        """What the loop's own card has is left out, since no other lap changes it."""
        if node is None or (_is_of(node, card) and node.parts[1].text not in self._game.signatures):
            return
        self._read |= {node.text} if node.kind == "NAME" else set()
        for part in node.parts:
            self._reading(part, card)


def _is_of(node: Node, card: str) -> bool:
    return node.kind == "attribute" and node.parts[0].text == card


def _nth(names: list[Node], at: int | None) -> str:
    return names[at].text if at is not None and at < len(names) else ""
