"""What a question adds to its game: actions that raise its events, and a rule that measures."""

from __future__ import annotations

import functools
from dataclasses import replace
from pathlib import Path

from ....grammar import tree as t
from ....grammar.errors import Location, RulesError, error
from ....grammar.model import Game, Options, Parameter, Signature
from ....grammar.parser import parse_file
from ....grammar.rulebook import Declaration, Rulebook
from ...positions.facts import Action
from .. import expressions as e
from .. import questions as q
from .runtime import ADDED, Runtime

MEASURED = f"{ADDED}amount"
MEASURING = f"{ADDED}rule"


def compiled(
    game: Game,
    options: Options,
    declarations: str,
    where: Location,
    without: tuple[t.Definition, ...] = (),
) -> Game:
    try:
        is_changed = declarations or without
        book = _changed(game.rulebook, declarations, without) if is_changed else game.rulebook
        return book.compile(options)
    except RulesError as failure:
        # What the question added has no place in any file.
        placed = (p if p.where.file else replace(p, where=where) for p in failure.problems)
        raise RulesError(*placed) from None


@functools.lru_cache(maxsize=32)
def _changed(book: Rulebook, declarations: str, without: tuple[t.Definition, ...]) -> Rulebook:
    nodes, problems = parse_file(declarations, "")
    if problems:
        raise RulesError(*problems)
    added = [Declaration(node, book.id, Path()) for node in nodes]
    kept = [each for each in book.declarations if all(each.node is not x.source for x in without)]
    return replace(book, declarations=kept + added, _compiled={})


def raising(runtime: Runtime, name: str, event: Action, where: Location) -> tuple[str, Action]:
    """An action that only raises the event, and how it is taken. What is left open is its own."""
    signature = runtime.event(event, where)
    if signature.kind != "event":
        raise error("type", f"`{event.name}` is not an event", where, "leave out `event`")
    binders, passed, own = [], [], []
    for n, parameter in enumerate(signature.parameters):
        given = event.arguments[n] if n < len(event.arguments) else None
        if given is None or parameter.type.form == "card":
            binders.append(f"{ADDED}{n} in {_domain(runtime, signature, parameter, where)}")
            passed.append(f"{ADDED}{n}")
            own.append(given)
        else:
            passed.append(e.in_rules(e.of_argument(given)))
    head = f"({', '.join(binders)})" if binders else ""
    return f"action {name}{head}\n  {event.name}({', '.join(passed)})\n", Action(name, tuple(own))


def raised_in(runtime: Runtime, event: Signature, parameter: Parameter) -> list[str]:
    """The zones that the event's card is in when the rules raise it, fields first."""
    zones = [zone for zone in runtime.game.zones.values() if zone.holder.form != "card"]
    tree, at = runtime.game.tree, event.parameters.index(parameter)
    raises = (step for step in tree.nodes(t.Raise) if step.event.name == event.name)
    found = [tree.effects.zones(step.arguments[at]) for step in raises]
    known = frozenset().union(*(each for each in found if len(each) < len(tree.zones)))
    homes = [zone for zone in zones if zone.name in known and not zone.shuffled]
    homes = homes or [zone for zone in zones if zone.name in known]
    homes = homes or [z for z in zones if not z.shuffled and z.name != "decklist"] or zones
    return [zone.name for zone in sorted(homes, key=lambda zone: zone.form == "pile")]


def _domain(runtime: Runtime, event: Signature, parameter: Parameter, where: Location) -> str:
    match (kind := parameter.type).form:
        case "card":
            return f"({', '.join(raised_in(runtime, event, parameter))})"
        case "number":
            return f"({kind.low})..({kind.high})"
        case "player" | "enum" | "flag":
            return {"player": "seats", "flag": "(no, yes)"}.get(kind.form, kind.name)
    fix = f"write `event {event.name}({', '.join(each.name for each in event.parameters)})`"
    raise error("type", f"`{event.name}` needs its `{parameter.name}`", where, fix)


def measuring(game: Game, asked: q.Extreme, where: Location) -> str:
    """For an amount that speaks of an action's parameters, which only a rule can read."""
    test = f"({e.in_rules(asked.where)})" if asked.where else ""
    if asked.over == "deck":
        if game.deck_rules is None:
            raise no_deck_rules(game, where)
        return f"rule {MEASURING}\n  legal deck needs me = turn" + f", {test}" * bool(test) + "\n"
    action = game.signatures.get(asked.move.actions[0].name) if asked.move else None
    if action is None:
        return ""
    names = [each.name for each in action.parameters]
    if asked.over == "move" and not e.free_names(asked.expression).intersection(names):
        return ""
    pattern = f"{action.name}({', '.join(names)})"
    triggers = game.tree.definitions[action.name].about(t.Trigger)
    earlier = list(dict.fromkeys(each.rule.name for each in triggers if each.timing == "before"))
    lines = [
        f"event {MEASURED}(amount: -999999..999999)",
        "  nothing",
        f"rule {MEASURING}",
        f"  before {pattern}: {MEASURED}({e.in_rules(asked.expression)})",
        *[f"  applies before {', '.join(earlier)}"] * bool(earlier),
        *[f"  {pattern} needs {test}"] * bool(test),
    ]
    return "\n".join(lines) + "\n"


def amount_of(game: Game, asked: q.Extreme) -> e.Expr:
    return e.Total("amount", Action(MEASURED)) if MEASURED in game.signatures else asked.expression


def measured_terms(game: Game) -> list[str]:
    rule = game.rules.get(MEASURING)
    named = (game.signatures.get(word) for word in sorted(rule.mentions if rule else ()))
    return [each.name for each in named if each is not None and each.kind == "term"]


def no_deck_rules(game: Game, where: Location) -> Exception:
    fix = "say what a deck must be, in a rule with `legal deck needs ...`"
    return error("deck", f"{game.title} has no rules for building decks", where, fix)
