"""An amount that speaks of an action's parameters, which only a rule can read: so one is added."""

from __future__ import annotations

import re

from ...grammar.errors import Location, did_you_mean, error
from ...grammar.model import Game, Signature
from ..positions import without_descriptions
from . import question as q
from .desk import ADDED
from .scene import Scene
from .text import without_quotes

MEASURED = f"{ADDED}amount"


def declarations_for(scene: Scene, asked: q.Extreme) -> str:
    """Empty where the expression can be read from a position."""
    game, spelt = scene.game, scene.desk.spelt
    expression, where = (spelt(without_descriptions(t)) for t in (asked.expression, asked.where))
    if asked.over == "deck":
        if game.deck_rules is None:
            raise no_deck_rules(game, scene.where)
        return f"rule {ADDED}rule\n  legal deck needs me = turn" + f", ({where})" * bool(where)
    if asked.over == "any":
        action = _action(game, asked.subject, scene.where)
    elif asked.over == "move":
        action = _action(game, scene.move(asked.subject).forms[0].entry.name, scene.where)
        words = re.findall(r"(?<![\w.])\w+", without_quotes(expression))
        bound = re.findall(r"(\w+) in ", without_quotes(expression))
        if not {each.name for each in action.parameters} & (set(words) - set(bound)):
            return ""
    else:
        return ""
    pattern = f"{action.name}({', '.join(each.name for each in action.parameters)})"
    earlier = [name for name in action.rules if f"before {action.name}" in game.rules[name].source]
    lines = [
        f"event {MEASURED}(amount: -999999..999999)",
        "  nothing",
        f"rule {ADDED}rule",
        f"  before {pattern}: {MEASURED}({expression})",
        *[f"  applies before {', '.join(earlier)}"] * bool(earlier),
        *[f"  {pattern} needs ({where})"] * bool(where),
    ]
    return "\n".join(lines) + "\n"


def measure(scene: Scene, asked: q.Extreme) -> str:
    return f"total amount of {MEASURED}" if MEASURED in scene.game.signatures else asked.expression


def measured_terms(scene: Scene) -> list[str]:
    rule, signatures = scene.game.rules.get(f"{ADDED}rule"), scene.game.signatures
    named = (signatures.get(word) for word in sorted(rule.mentions if rule else ()))
    return [each.name for each in named if each is not None and each.kind == "term"]


def no_deck_rules(game: Game, where: Location) -> Exception:
    fix = "say what a deck must be, in a rule with `legal deck needs ...`"
    return error("deck", f"{game.title} has no rules for building decks", where, fix)


def _action(game: Game, name: str, where: Location) -> Signature:
    actions = {key: each for key, each in game.signatures.items() if each.kind == "action"}
    if name not in actions:
        fix = did_you_mean(name, actions, f"there are {', '.join(actions)}")
        raise error("name", f"there is no action called `{name}`", where, fix)
    return actions[name]
