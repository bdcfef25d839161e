"""Whether a card is as described, and the description as an expression of the language."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ....grammar.model import Card
from ..meaning import Amount, Count, Trait, UnclearError
from ..parsing.words import stems
from .causation import causation_of

if TYPE_CHECKING:
    from .survey import Survey


def fits(survey: Survey, trait: Trait, card: Card) -> bool:
    value = card.values.get(trait.name)
    if trait.kind == "term":
        found = bool(survey.printed(trait.name, card))
    elif trait.kind == "says":
        abilities = (c.name for c in survey.game.columns.values() if c.type.form == "ability")
        found = trait.name in stems(str(card.values.get(next(abilities, "")) or ""))
    elif trait.kind == "member":
        found = isinstance(value, tuple) and trait.value in value
    elif isinstance(trait.value, Count):
        found = compares(value if isinstance(value, int) else 0, trait.value)
    else:
        found = bool(value) if trait.value is True else value == trait.value
    return found != trait.negated


def saying(survey: Survey, amount: Amount) -> Trait:
    """A card "deals 7 damage" if the game has a phrase that says just that."""
    phrases = causation_of(survey.game).phrases.values()
    texts = [
        each for each in phrases if re.fullmatch(rf"\w+ \{{\w+\}} {amount.measure.name}", each)
    ]
    columns = [each.name for each in survey.game.columns.values() if each.type.form == "ability"]
    if len(texts) != 1 or amount.count.value is None or amount.count.compare != "=":
        raise UnclearError
    return Trait("text", columns[0], re.sub(r"\{\w+\}", str(amount.count.value), texts[0]))


def compares(number: int, count: Count) -> bool:
    wanted = count.value or 0
    return {"=": number == wanted, ">=": number >= wanted, "<=": number <= wanted}[count.compare]


def condition(traits: Sequence[Trait], name: str, card: str = "c") -> str:
    """The description as an expression of the language."""
    parts = [f"{card} is {quoted(name)}"] * bool(name)
    for trait in traits:
        if trait.kind in ("like", "option", "player", "says", "text"):
            raise UnclearError
        if isinstance(trait.value, Count):
            test = f"{card}.{trait.name} {trait.value.compare} {trait.value.value}"
        elif trait.kind == "column" and isinstance(trait.value, str):
            test = f"{card}.{trait.name} = {trait.value}"
        elif trait.kind == "filled":
            test = f"{card}.{trait.name} != none"
        elif trait.kind == "ability":
            test = f"{card} has {trait.name}"
        else:
            test = f"{card} is {trait.name if trait.value is True else trait.value}"
        parts.append(f"not ({test})" if trait.negated else test)
    return " and ".join(parts)


def quoted(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'
