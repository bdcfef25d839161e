"""Spells the core for native play, whose pickers need to know what each option is."""

from __future__ import annotations

from collections.abc import Callable

from .....grammar import core
from .....grammar.core import Expr, Role, Site
from .....grammar.walk import nodes
from ...cards import LABELLED, is_labelled
from ..memory import fields
from ..pruning import Pruned
from ..rules_code import FunctionCode, RulesCode
from .records import KIND_MASK, OFFERED, Player

END_OF_OFFER = Site(-1, Role.END, "offer")


class PlayingCode(RulesCode):
    def __init__(
        self,
        code: Pruned,
        size: int,
        scratch: int,
        helpers: Callable[[str], int],
        near: bool,
        labels: Expr | None,
    ) -> None:
        """With `near`, the rules tell by how much a comparison is met or missed."""
        super().__init__(code, size, scratch, helpers)
        self.near, self.labels = near, labels
        self.comparisons = 0

    def function(self) -> FunctionCode:
        return _PlayingFunction(self)


class _PlayingFunction(FunctionCode):
    _module: PlayingCode

    def _read(self, cell: str) -> None:
        pass

    def _comparing(self, node: core.Binary, left: str, right: str) -> None:
        """The fuzzer sees for itself when a cell takes a new value, but not a count or a term."""
        if self._module.near and not self._bound and any(map(_is_worked_out, nodes([node]))):
            difference = self.body.value(f"sub i64 {left}, {right}")
            self._help("near", self._module.comparisons, difference)
            self._module.comparisons += 1

    def _mark(self, site: Site) -> None:
        if site is not END_OF_OFFER:
            super()._mark(site)
            return
        body = self.body
        stop, go_on = body.labels(2)
        offer_only = body.value(f"load i64, ptr {self._field('offer_only')}")
        body.branch(body.compare("ne", offer_only, "0"), stop, go_on)
        body.start(stop)
        body.emit(f"store i64 {OFFERED}, ptr {self._field('ending')}")
        body.jump("halt", go_on)

    def _refuse(self, site: Site) -> None:
        self._help("refuse", site.id)

    def _choose(self, step: core.Choose) -> None:
        super()._choose(step)
        if self._module.labels is not None and is_labelled(step.site):
            outer, option = self._bound, self.value(core.Local(step.variable))
            self._bound = dict(zip(LABELLED, map(self.value, step.shows), strict=False))
            self._help("label", step.site.id, option, self.value(self._module.labels))
            self._bound = outer

    def _offer(self, step: core.Choose, option: str, weight: str) -> None:
        shown, place = [self.value(part) for part in step.shows] or [option], "0"
        if step.site.types and step.site.types[0].form == "card":
            place = shown.pop(2)
        gist = shown.pop()
        for part in reversed(shown):
            shifted = self.body.value(f"mul i64 {gist}, {KIND_MASK + 1}")
            gist = self.body.value(f"add i64 {shifted}, {part}")
        self._help("offer", option, weight, gist, place)

    def _decide(self, step: core.Choose) -> str:
        return self._help("decide", step.site.id, self.value(step.who))

    def _field(self, name: str) -> str:
        return self.body.value(f"getelementptr i64, ptr %m, i64 {fields(Player)[name][0]}")


def _is_worked_out(node: object) -> bool:
    match node:
        case core.Fold(op="sum" | "max") | core.Call():
            return True
        case core.Binary(op="+" | "-", left=core.Load(), right=core.Load()):
            return True
        case core.Binary(op="<" | "<=" | "==", left=core.Load(), right=core.Load()):
            return True
        case core.Binary(op="<" | "<=", left=left, right=right):
            return core.Local in (type(left), type(right))
    return False
