"""From lark's tree of an expression to a typed one."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...grammar.errors import did_you_mean
from ...grammar.model import Parameter
from ..positions.facts import Action, Argument, CardRef
from ..positions.move_parsing import MoveParser
from ..positions.text import Lexeme, Run, Unreadable, parted, spelt, unquote
from . import expressions as e
from .expressions import Expr

_SIGNS = {
    "==": "=",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "is at least": ">=",
    "is at most": "<=",
    "is in": "in",
    "is not in": "not in",
}
_LONGEST_NUMBER = 18  # digits

_Trait = tuple[str, Expr]


class ExpressionParser(MoveParser):
    def on_expression(self, expr: Expr) -> Expr:
        return expr

    def on_sign(self, sign: Lexeme) -> Lexeme:
        return sign._replace(text=_SIGNS.get(sign.text.lower(), sign.text.lower()))

    def on_atom(self, word: Lexeme) -> Expr:
        if word.kind == "number":
            if len(word.text) > _LONGEST_NUMBER:
                raise Unreadable("this number is too large", word.text, "give a smaller one")
            return e.Number(int(word.text))
        if card := self._card_named(word):
            return CardRef(card)
        return e.Text(unquote(word.text)) if word.kind == "string" else e.Name(word.text)

    def on_attribute(self, of: Expr, word: Lexeme, arguments: tuple[Expr, ...] | None) -> Expr:
        card = "" if arguments else self._card_named(word)
        match of:
            case e.Name(zone) if card and zone in self._game.zones:
                return CardRef(card, zone=zone)
            case e.Name(seat) if card and seat in self._game.seats:
                return CardRef(card, seat)
            case e.Attribute(e.Name(seat), zone, ()) if card and seat in self._game.seats:
                if zone in self._game.zones:
                    return CardRef(card, seat, zone)
        return e.Attribute(of, card or unquote(word.text), arguments or ())

    def on_arguments(self, *arguments: Expr) -> tuple[Expr, ...]:
        return arguments

    def on_call(self, name: Lexeme, arguments: tuple[Expr, ...]) -> Expr:
        return e.Call(name.text, arguments)

    def on_several(self, *items: Expr) -> Expr:
        return e.Several(items)

    def on_binary(self, left: Expr, sign: Lexeme, right: Expr) -> Expr:
        return e.Binary(sign.text.lower(), left, right)

    def on_between(self, value: Expr, low: Expr, _: Lexeme, high: Expr) -> Expr:
        return e.Binary("and", e.Binary(">=", value, low), e.Binary("<=", value, high))

    def on_trait(self, sign: Lexeme, word: Expr) -> _Trait:
        return sign.text, word

    def on_tested(self, subject: Expr, trait: _Trait) -> Expr:
        return e.Binary(trait[0], subject, trait[1])

    def on_negated(self, _: Lexeme, operand: Expr) -> Expr:
        return e.Not(operand)

    def on_signed(self, sign: Lexeme, operand: Expr) -> Expr:
        if sign.text == "+":
            return operand
        return e.Number(-operand.value) if isinstance(operand, e.Number) else e.Negative(operand)

    def on_conditional(self, condition: Expr, then: Expr, otherwise: Expr) -> Expr:
        return e.Conditional(condition, then, otherwise)

    def on_binder(
        self, mark: Lexeme | None, name: Lexeme, domain: Expr, where: Expr | None
    ) -> e.Quantified:
        return e.Quantified("some", name.text, domain, where, mark=mark.text if mark else "")

    def on_quantified(
        self, word: Lexeme, binder: e.Quantified, trait: _Trait | None = None
    ) -> Expr:
        form: Any = word.text.lower()
        test = self.on_tested(e.Name(binder.variable), trait) if trait else None
        if form == "every":
            if test is None:
                raise Unreadable("`every` says nothing of them", "every", "add `satisfies ...`")
            return self.on_satisfied(word, binder, test)
        where = e.Binary("and", binder.where, test) if binder.where and test else binder.where
        return replace(binder, form=form, where=where or test)

    def on_satisfied(self, _: Lexeme, binder: e.Quantified, test: Expr) -> Expr:
        return replace(binder, form="every", body=test)

    def on_aggregate(self, word: Lexeme, amount: Expr, binder: e.Quantified) -> Expr:
        form: Any = word.text.lower()
        return replace(binder, form=form, body=amount)

    def on_aggregate_of(self, word: Lexeme, column: Lexeme, cards: Expr) -> Expr:
        return e.Gathered(word.text.lower(), column.text, cards)

    def on_top_of(self, zone: Expr) -> Expr:
        return e.TopOf(zone)

    def on_could(self, name: Lexeme, arguments: tuple[Expr, ...] | None) -> Expr:
        return e.Could(name.text, arguments or ())

    def on_occurs(self, word: Lexeme, name: Lexeme, arguments: Lexeme | None) -> Expr:
        action = self._occurrence(name.text, arguments)
        return e.Happens(action) if word.text.lower() == "happens" else e.Times(action)

    def on_summed(self, word: Lexeme, number: Lexeme, name: Lexeme, given: Lexeme | None) -> Expr:
        if name.text in self._game.zones and not given:
            return self.on_aggregate_of(word, number, e.Name(name.text))
        if word.text.lower() != "total":
            raise Unreadable(f"`{word.text}` does not look back on moves", word.text, "use `total`")
        return e.Total(number.text, self._occurrence(name.text, given))

    def on_change(self, word: Lexeme, of: Expr) -> Expr:
        return e.Change(of, word.text.lower().startswith("drop"))

    def on_chooses(self, seat: Lexeme) -> Expr:
        return e.Chooses(self._game.seats[self._names.seats.get(seat.text)])

    def _actions(self, run: Run) -> tuple[Action, ...]:
        match run:
            case (Lexeme(text="event"), name) if "event" not in self._game.signatures:
                return (replace(self._occurrence(name.text, None), event=True),)
            case (Lexeme(text="event"), name, Lexeme(text="(") as given):
                return (replace(self._occurrence(name.text, given), event=True),)
        return super()._actions(run)

    def _occurrence(self, name: str, given: Lexeme | None) -> Action:
        if name not in (events := self._names.events):
            fix = did_you_mean(name, events, f"there are {', '.join(sorted(events)[:12])}")
            raise Unreadable(
                f"there is no event, action or phase called `{name}`", name, fix, "name"
            )
        parameters = self._game.signatures[name].parameters
        runs = parted(given.inner if given else (), ",")
        if len(runs) > len(parameters):
            fix = f"write `{name}({', '.join(each.name for each in parameters)})`"
            raise Unreadable(f"`{name}` has no place for `{spelt(runs[-1])}`", name, fix, "type")
        return Action(name, tuple(map(self._given, parameters, runs)))

    def _given(self, parameter: Parameter, run: Run) -> Argument:
        """A value by its name, or else any expression but for a card."""
        if parameter.type.form != "cards" or spelt(run) == "_":
            try:
                return self.argument(parameter.type, run)
            except Unreadable:
                if parameter.type.form == "card":
                    raise
        return self.parse(run, "expression")  # type: ignore[no-any-return]

    def _card_named(self, word: Lexeme) -> str:
        """One plain word is a card's name only as that is spelt, so `gold` is not `Gold`."""
        text = unquote(word.text)
        exact = self._names.cards.exact
        loose = word.kind == "word" and not text.isidentifier()
        kind = (
            exact.get(text)
            or exact.get(text.replace("_", " "))
            or (loose and self._names.kind(text))
        )
        return self._game.cards[kind - 1].name if kind else ""
