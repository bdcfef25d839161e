"""Expressions of the typed tree as English."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from ...grammar import tree as t
from ...grammar.types import NONE
from . import english
from .english import agreeing, listed, possessive, spaced, with_article, with_s
from .words import Words

_COMPARISONS = {
    "=": "",
    "!=": "not ",
    "<": "less than ",
    "<=": "at most ",
    ">": "more than ",
    ">=": "at least ",
}
_OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_OPERATIONS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by", "mod": "modulo"}
_FUNCTIONS = {
    "min": "the lesser of {}",
    "max": "the greater of {}",
    "abs": "the size of {}",
    "next": "the player after {}",
    "previous": "the player before {}",
    "seat": "the player in seat {}",
    "distance": "the distance between {}",
}
_BUILT_IN = {"turn": "the player whose turn it is", "phase": "the phase"}

ValueOf = Callable[[t.Expression], str | None]


@dataclass(frozen=True, slots=True)
class Phrasing:
    """`names` are the words for parameters, and for `me`. Any other is called by its type."""

    words: Words
    names: Mapping[str, str] = field(default_factory=dict)

    def clause(self, node: t.Expression, holds: bool = True) -> str:
        """A condition, or its opposite."""
        match node:
            case t.Not():
                return self.clause(node.operand, not holds)
            case t.And() | t.Or():
                word = "and" if isinstance(node, t.And) == holds else "or"
                parts = (self._operand(each, holds) for each in node.operands)
                return f" {word} ".join(parts)
            case t.Compare():
                sign = node.sign if holds else _OPPOSITES[node.sign]
                if isinstance(node.right, t.Constant) and str(node.left.type).lower() == "phase":
                    return f"it is {_COMPARISONS[sign]}{self.words.phase(node.right.word)}"
                return _is(self.noun(node.left), _COMPARISONS[sign] + self.noun(node.right))
            case t.Between():
                within = f"between {self.noun(node.low)} and {self.noun(node.high)}"
                return _is(self.noun(node.value), within, holds)
            case t.Has():
                subject, value = self.noun(node.subject), self.noun(node.value)
                return self.words.has(node.attribute, subject, value, holds)
            case t.Filled(subject=t.Printed() as printed):
                ability = spaced(printed.column.name)
                some = with_article(ability) if holds else f"no {ability}"
                return f"{self.noun(printed.card)} has {some}"
            case t.Filled():
                return _is(self.noun(node.subject), "empty", not holds)
            case t.Member():
                return _is(self.noun(node.sought), self._within(node.domain), holds)
            case t.Quantified():
                return self._quantified(node, holds)
            case t.Call():
                arguments = [self.noun(each) for each in node.arguments]
                return self.words.say(node.term.name, arguments, _yes_or_no(holds), self._me)
            case t.Could():
                return f"the rules {'allow' if holds else 'forbid'} that {self._deed(node)}"
            case t.Once():
                period = f"this {spaced(node.period or 'game')}"
                return f"it has {'not yet' if holds else 'already'} been used {period}"
            case t.Read():
                owner = self.noun(node.owner) if node.owner else None
                return self.words.flag(node.variable, owner, holds)
            case t.Printed():
                return self.words.flag(node.column, self.noun(node.card), holds)
            case t.Conditional():
                then, otherwise = (self.clause(each, holds) for each in (node.then, node.otherwise))
                return f"{then} if {self.clause(node.condition)}, and otherwise {otherwise}"
            case t.Constant(symbol=None):
                return "it is always so" if bool(node.value) == holds else "it is never so"
        return _is(self.noun(node), "true", holds)

    def noun(self, node: t.Expression) -> str:
        match node:
            case t.Constant():
                return self._constant(node)
            case t.Local():
                return self.names.get(node.name.name) or _called(node.name)
            case t.Me():
                return self._me
            case t.Cause():
                return "the card behind it"
            case t.Reading():
                return f"the reading of {english.quoted(spaced(node.ambiguity.name))}"
            case t.Read(owner=None) if node.variable.name in _BUILT_IN:
                return _BUILT_IN[node.variable.name]
            case t.Read():
                noun = self.words.state(
                    node.variable, self.noun(node.owner) if node.owner else None
                )
                return f"{noun} for {self.noun(node.index)}" if node.index else noun
            case t.Printed():
                return self.words.state(node.column, self.noun(node.card))
            case t.ZoneOf():
                return self.words.state(node.zone, self.noun(node.owner) if node.owner else None)
            case t.Property():
                return f"{possessive(self.noun(node.owner))} {spaced(node.name)}"
            case t.FirstCopy():
                return f"{possessive(self.noun(node.within))} {self.noun(node.card)}"
            case t.Top():
                return f"the top card of {self.noun(node.stack)}"
            case t.Function():
                template = _FUNCTIONS.get(node.name, f"the {spaced(node.name).lower()} at {{}}")
                return template.format(listed(map(self.noun, node.arguments)))
            case t.Arithmetic():
                left = f"{self.noun(node.left)} " if node.left else ""
                right = self.noun(node.right)
                right = f"({right})" if isinstance(node.right, t.Arithmetic) else right
                if isinstance(node.left, t.Arithmetic) and node.sign not in "+-":
                    left = f"({left.strip()}) "
                return f"{left}{_OPERATIONS[node.sign]} {right}"
            case t.Conditional():
                then, otherwise = self.noun(node.then), self.noun(node.otherwise)
                return f"{then} (or {otherwise}, if {self.clause(node.condition, False)})"
            case t.Call() if node.type.form != "flag":
                return self.words.noun(node.term.name, [*map(self.noun, node.arguments)], self._me)
            case t.Quantified() if node.type.form != "flag":
                return self._gathered(node)
        return f"whether {self.clause(node)}" if node.type.form == "flag" else spaced(node.text)

    def shortfall(self, need: t.Expression, value_of: ValueOf, wanted: bool = True) -> list[str]:
        """What is so instead, where a condition fails. `value_of` words a part's value, if it can:
        "Ann's gold is 1, and must be at least Fire Bomb's cost, which is 8"."""
        match need:
            case t.Not():
                return self.shortfall(need.operand, value_of, not wanted)
            case t.And() | t.Or():
                met = _yes_or_no(wanted)
                failing = [each for each in need.operands if value_of(each) != met]
                if isinstance(need, t.Or) == wanted or None not in map(value_of, failing):
                    return [c for each in failing for c in self.shortfall(each, value_of, wanted)]
            case t.Compare() | t.Between():
                if measured := list(self._measured(need, value_of, wanted)):
                    return measured
        return [self.clause(need, not wanted)]

    def unable(self, step: t.Node) -> str:
        """Why a step cannot be carried out."""
        match step:
            case t.Take():
                return _is(self.noun(step.zone), "empty")
            case t.Choose():
                binder = step.binder
                own = binder.condition.find(t.Local) if binder.condition else []
                if all(each.name.name in {binder.name.name, *self.names} for each in own):
                    return f"there is no {self.members(binder)}"
                return f"there is no fitting {self.members(replace(binder, condition=None))}"
            case t.ChooseOne():
                return "none of the options can be chosen"
            case t.Move(card=t.Top() as top) | t.Remove(card=t.Top() as top):
                return _is(self.noun(top.stack), "empty")
            case t.Move() | t.Remove():
                return f"{self.noun(step.card)} has already left its place"
            case t.Assign(target=t.Read() as target):
                if target.variable.type.form == "number":
                    return f"{self.noun(target)} would go below {target.variable.type.low}"
                return f"there is none to set {self.words.state(target.variable)} for"
            case t.Cancel():
                return "no action is waiting to be cancelled"
            case t.Grant() | t.Control() | t.Chooser():
                return "there is no player for it"
            case t.Perform():
                return f"the rules forbid that {self._deed(step)}"
            case t.ZoneOf(owner=t.Expression() as owner):
                card = owner.owner if isinstance(owner, t.Property) else owner
                if card.type.form == "card":
                    return f"{self.noun(card)} has already left its place"
                return f"there is no {spaced(step.zone.name)} to put the card in"
            case t.Arithmetic():
                return f"{self.noun(step.right)} is 0, which nothing can be divided by"
        return "a step cannot be carried out"

    def members(self, binder: t.Binder, plural: bool = False) -> str:
        """Such as "guard in Bob's field that is prepared", with no article."""
        kind = _kind(binder)
        noun = "other " * bool(binder.other) + (with_s(kind) if plural else kind)
        if not isinstance(binder.domain, t.Seats | t.Values):
            noun += f" {self._within(binder.domain)}"
        if not binder.condition:
            return noun
        such = self._such(binder, binder.condition)
        if plural and such.startswith(("that ", "who ")):
            such = f"where {self._with(binder, 'each').clause(binder.condition)}"
        return f"{noun} {such}"

    def _such(self, binder: t.Binder, test: t.Expression, holds: bool = True) -> str:
        """Such as "that is prepared", or "whose gold is 0"."""
        it = f"that {_kind(binder)}"
        said = self._with(binder, it).clause(test, holds)
        if said.count(it) == 1 and said.startswith(possessive(it)):
            return f"whose{said.removeprefix(possessive(it))}"
        if said.startswith(f"{it} ") and it not in (rest := said.replace(f"and {it} ", "and ")[1:]):
            return ("who" if binder.name.type.form == "player" else "that") + rest[len(it) - 1 :]
        return f"where {said}"

    @property
    def _me(self) -> str:
        return self.names.get("me", "the player")

    def _with(self, binder: t.Binder, words: str) -> Phrasing:
        return replace(self, names={**self.names, binder.name.name: words})

    def _operand(self, node: t.Expression, holds: bool) -> str:
        said = self.clause(node, holds)
        return f"({said})" if isinstance(node, t.And | t.Or) else said

    def _constant(self, node: t.Constant) -> str:
        if node.symbol and node.symbol.kind == "setting":
            return f"the {spaced(node.symbol.name)}"
        if node.type.form == "player" and node.value != NONE:
            return self.words.seat(node.value)
        if node.type.form in ("card", "kind") and node.value:
            return self.words.game.cards[node.value - 1].name
        return spaced(node.word)

    def _deed(self, node: t.Could | t.Perform) -> str:
        parameters = self.words.game.signatures[node.action.name].parameters
        unnamed = [self.words.anything(each.type) for each in parameters[len(node.arguments) :]]
        return self.words.say(
            node.action.name, [*map(self.noun, node.arguments), *unnamed], me=self._me
        )

    def _within(self, domain: t.Domain) -> str:
        match domain:
            case t.Span():
                return f"from {self.noun(domain.low)} to {self.noun(domain.high)}"
            case t.Opponents():
                return f"among {possessive(self.noun(domain.of))} opponents"
            case t.Within():
                return f"in {self.noun(domain.cards)}"
            case t.Across():
                whose = "an opponent" if isinstance(domain.holders, t.Opponents) else "anybody"
                return f"in {self.words.state(domain.zone, whose)}"
            case t.Single():
                return f"that is {self.noun(domain.value)}"
            case t.Several():
                return listed(map(self._within, domain.parts), "or")
            case t.Box():
                return "in the box"
        return f"among the {with_s(spaced(str(domain.type)).lower())}"

    def _quantified(self, node: t.Quantified, holds: bool) -> str:
        binder, members = node.binder, self.members(node.binder)
        inner = self._with(binder, f"that {_kind(binder)}")
        if node.word == "every" and node.body and holds:
            return f"for every {members}, {inner.clause(node.body)}"
        exists = (node.word == "some") == holds
        found = with_article(members) if exists else f"no {members}"
        if node.body is None:
            return f"there is {found}"
        also = " and" * bool(binder.condition)
        return f"there is {found}{also} {self._such(binder, node.body, node.word != 'every')}"

    def _gathered(self, node: t.Quantified) -> str:
        if node.word == "the":
            return f"the {self.members(node.binder)}"
        members = self.members(node.binder, plural=True)
        if node.body is None:
            return f"the number of {members}"
        amount = self._with(node.binder, "each").noun(node.body).removeprefix("each's ")
        return f"the {node.word} {amount} of the {members}"

    def _measured(
        self, need: t.Compare | t.Between, value_of: ValueOf, wanted: bool
    ) -> Iterator[str]:
        def with_value(node: t.Expression) -> str:
            noun, value = self.noun(node), value_of(node)
            return noun if value in (None, noun) else f"{noun}, which is {value}"

        subject = need.left if isinstance(need, t.Compare) else need.value
        if isinstance(need, t.Compare):
            sign = need.sign if wanted else _OPPOSITES[need.sign]
            target = _COMPARISONS[sign] + with_value(need.right)
        else:
            bounds = f"between {with_value(need.low)} and {with_value(need.high)}"
            target = bounds if wanted else f"not {bounds}"
        must = f"must not be {target[4:]}" if target.startswith("not ") else f"must be {target}"
        noun, value = self.noun(subject), value_of(subject)
        if value is not None:
            yield f"{noun} {must}" if value == noun else f"{_is(noun, value)}, and {must}"


def _is(subject: str, complement: str, holds: bool = True) -> str:
    return f"{subject} {agreeing(subject, 'is')} {'' if holds else 'not '}{complement}"


def _yes_or_no(holds: bool) -> str:
    return "yes" if holds else "no"


def _kind(binder: t.Binder) -> str:
    """A name that filters, such as `guards`, says what its members are."""
    if binder.implied is None:
        return _type_noun(binder.name)
    word = spaced(binder.name.name)
    return english.without_s(word) if english.ends_in_s(word) else word


def _type_noun(name: t.Name) -> str:
    nouns = {"kind": "card", "cards": "group of cards", "flag": "condition"}
    return nouns.get(name.type.form) or spaced(str(name.type)).lower()


def _called(name: t.Name) -> str:
    """A name of a letter or two says nothing."""
    if name.name == "this":
        return "this card"
    return f"the {spaced(name.name) if len(name.name) > 2 else _type_noun(name)}"
