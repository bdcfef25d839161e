"""An action, event or term with its arguments, and the phrases still to be made sense of."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from ....grammar.model import Parameter, Signature
from ..meaning import (
    ANY,
    Count,
    Extra,
    UnclearError,
)
from .scene import Figure


class Extras:
    """The phrases of a clause that have not been made sense of yet. None may be left over."""

    def __init__(self, extras: tuple[Extra, ...]) -> None:
        self.left = [each for each in extras if each.kind not in ("plain", "total")]
        self.total = Extra("total") in extras

    def has(self, *kinds: str) -> bool:
        return any(each.kind in kinds for each in self.left)

    def take(self, *kinds: str) -> Extra | None:
        found = next((each for each in self.left if each.kind in kinds), None)
        if found:
            self.left.remove(found)
        if found == Extra("start") and found in self.left:  # "start with ... at the start"
            self.left.remove(found)
        return found

    def take_one(self, kinds: tuple[str, ...], *types: type) -> Any:
        """The lone thing after one of those prepositions, if it is of such a type."""
        for each in self.left:
            if each.kind in kinds and len(each.value) == 1 and isinstance(each.value[0], types):
                self.left.remove(each)
                return each.value[0]
        return None

    def done(self) -> None:
        if self.left:
            raise UnclearError


@dataclass(slots=True)
class Call:
    signature: Signature
    actor: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)  # seats, figures, counts and values
    tally: Count = ANY
    value: Any = None  # what a term is said, or asked, to be

    @property
    def name(self) -> str:
        return self.signature.name

    def parameters(self, *forms: str) -> list[Parameter]:
        return [each for each in self.signature.parameters if each.type.form in forms]

    def open(self, *forms: str) -> list[Parameter]:
        return [each for each in self.parameters(*forms) if each.name not in self.arguments]

    def figures(self) -> list[Figure]:
        given = (self.arguments.get(each.name) for each in self.signature.parameters)
        listed = (each if isinstance(each, list) else [each] for each in given)
        return [each for values in listed for each in values if isinstance(each, Figure)]

    def asked(self) -> str:
        """The parameter whose number is asked for."""
        return next((n for n, v in self.arguments.items() if v == Count(None)), "")

    def text(self, as_value: bool = False) -> str:
        cards = (self.arguments.get(each.name) for each in self.parameters("card", "kind"))
        if any(isinstance(each, list) for each in cards):
            raise UnclearError("ask about one card at a time")
        parts = [_text(self.arguments.get(p.name), as_value) for p in self.signature.parameters]
        while parts[-1:] == ["_"]:
            parts.pop()
        return f"{self.name}({', '.join(parts)})" if parts else self.name

    def move(self) -> str:
        return f"{self.actor}: {self.text()}"


def _text(value: Any, as_value: bool) -> str:
    if isinstance(value, Figure):
        return value.value if as_value else value.move
    if isinstance(value, list):
        return f"[{', '.join(each.move for each in value for _ in range(each.count))}]"
    if isinstance(value, Count):
        return "_" if value.value is None else str(value.value)
    return "_" if value in (None, "?") else str(value)


def one_by_one(call: Call) -> list[Call]:
    """ "Play A and B" is two moves, and so is "play 2 cards"."""
    for parameter in call.parameters("card", "kind"):
        value = call.arguments.get(parameter.name)
        listed = value if isinstance(value, list) else [value]
        each_one = [each for each in listed if each for _ in range(each.count)]
        if len(each_one) > 1:
            return [
                replace(call, arguments={**call.arguments, parameter.name: f}) for f in each_one
            ]
    return [call]
