"""A question made ready: the game compiled for it, its start position and its stages."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...grammar.core import Position
from ...grammar.errors import Location, RulesError, error
from ...grammar.model import Game, Options
from ...grammar.parser import parse_file
from ...grammar.rulebook import Declaration, Rulebook
from ..positions import Move, Situation, described_cards, without_descriptions
from ..positions.described import with_cards, with_option
from ..positions.text import located
from . import question as q
from .desk import ADDED, Desk, any_of, desk_of
from .expression import Expression, event_named
from .lines import Stage
from .meter import Meter
from .text import split_outside

_EVENT = re.compile(r"event +(\w+) *(?:\((.*?)\))? *(;.*)?", re.DOTALL)
_STRETCHES = {
    "the phase": Stage("phase", "the phase"),
    "the turn": Stage("turn", "the turn"),
    "counting starts": Stage("count"),
}


@dataclass(slots=True)
class Scene:
    desk: Desk
    question: q.Question
    meter: Meter
    situation: Situation
    start: Position
    stages: list[Stage]
    from_setup: bool
    exact: bool  # nothing is left out of the situation, so nothing is filled in or varied
    events: dict[str, str] = field(default_factory=dict)  # as written, by the action that raises it
    assumed: list[str] = field(default_factory=list)
    quick: bool = False  # only the answer is wanted
    vary: bool = True  # whether to look for what would change the answer

    @property
    def game(self) -> Game:
        return self.desk.game

    @property
    def where(self) -> Location:
        return self.question.where

    def expression(self, text: str) -> Expression:
        return Expression(self.desk, without_descriptions(text), self.where)

    def move(self, text: str) -> Move:
        return self.desk.move(text, self.where)


def scene_for(
    game: Game, question: q.Question, meter: Meter, declarations: str = "", roomy: bool = True
) -> Scene:
    """`declarations` are added to the game, for a question that needs to reach inside an action."""
    where = Location(question.where.file, question.where.line)
    facts = [fact for text in question.given for fact in split_outside(text, ";\n")]
    options = replace(_options(game, question, facts, where), roomy=roomy)
    after, events = list(question.after), {}
    for n, text in enumerate(after):
        if found := _EVENT.fullmatch(without_descriptions(text)):
            name = f"{ADDED}event_{n}"
            action, after[n] = _raising(game, name, found, where)
            declarations += action
            events[name] = text.partition(";")[0]
    desk = desk_of(_compiled(game.rulebook, options, declarations, where))
    notation, from_setup, exact = desk.notation, "setup" in facts, "exactly" in facts
    stated = "; ".join(fact for fact in facts if fact not in ("setup", "exactly"))
    situation = notation.read_position(stated, where, notation.start() if from_setup else None)
    start = situation.position
    scene = Scene(
        desk, question, meter, situation, start, [], from_setup, exact or from_setup, events
    )
    if from_setup and (setup := [e for e in desk.runner.entries(start) if e.kind == "setup"]):
        scene.stages.append(Stage("move", "setup", any_of(setup)))
    scene.stages += [_stage(scene, " ".join(text.split())) for text in after]
    return scene


def _stage(scene: Scene, text: str) -> Stage:
    if text in _STRETCHES:
        return _STRETCHES[text]
    if text.startswith("until "):
        condition = scene.expression(text.removeprefix("until ")).expect("flag")
        if condition.looks:
            fix = "give a condition on the position"
            raise error("syntax", "`until` cannot look back on the moves", scene.where, fix)
        return Stage("until", text, condition=condition)
    return Stage("move", text, scene.move(text))


def _options(game: Game, question: q.Question, facts: list[str], where: Location) -> Options:
    options = game.options
    with located(where):
        for text in (*question.given, *question.after, str(question.asked)):
            options = with_cards(game, options, described_cards(game, text, where))
        for fact in facts:
            options = with_option(options, fact) or options
    settings = dict(options.settings) | dict(question.settings)
    assume = dict(options.assume) | dict(question.assume)
    return replace(
        options, settings=tuple(sorted(settings.items())), assume=tuple(sorted(assume.items()))
    )


def _compiled(book: Rulebook, options: Options, declarations: str, where: Location) -> Game:
    try:
        return (_extended(book, declarations) if declarations else book).compile(options)
    except RulesError as failure:
        # What the question added has no place in any file.
        placed = (p if p.where.file else replace(p, where=where) for p in failure.problems)
        raise RulesError(*placed) from None


@functools.lru_cache(maxsize=32)
def _extended(book: Rulebook, text: str) -> Rulebook:
    nodes, problems = parse_file(text, "")
    if problems:
        raise RulesError(*problems)
    added = [Declaration(node, book.id, Path()) for node in nodes]
    return replace(book, declarations=book.declarations + added, _compiled={})


def _raising(game: Game, name: str, found: re.Match[str], where: Location) -> tuple[str, str]:
    """An action that only raises the event, and the move that takes it."""
    desk = desk_of(game)
    event, texts = event_named(desk, found[1], where), split_outside(found[2] or "", ",")
    if event.kind != "event":
        raise error("type", f"`{event.name}` is not an event", where, "leave out `event`")
    if len(texts) != len(event.parameters) or "_" in texts:
        fix = f"write `event {event.name}({', '.join(each.name for each in event.parameters)})`"
        raise error("type", f"`{event.name}` needs all its arguments", where, fix)
    binders, passed, cards, at = [], [], [], 0
    for parameter, text in zip(event.parameters, texts, strict=True):
        if parameter.type.form == "card":
            binders.append(f"card_{at} in {_homes(desk, event.name, at)}")
            cards.append(text)
        passed.append(f"card_{at}" if parameter.type.form == "card" else desk.spelt(text))
        at += parameter.type.width
    head = f"({', '.join(binders)})" if binders else ""
    action = f"action {name}{head}\n  {event.name}({' '.join(', '.join(passed).split())})\n"
    return action, name + f"({', '.join(cards)})" * bool(cards) + (found[3] or "")


def _homes(desk: Desk, event: str, at: int) -> str:
    """The zones that the event's card is in when the rules raise it, fields first."""
    zones = [zone for zone in desk.game.zones.values() if zone.holder.form != "card"]
    raised = desk.flow.zones_raised_in(event)
    numbers = raised[at + 1] if raised else None
    homes = [zone for zone in zones if zone.id in (numbers or ())]
    homes = homes or [z for z in zones if not z.shuffled and z.name != "decklist"] or zones
    names = [zone.name for zone in sorted(homes, key=lambda zone: zone.form == "pile")]
    return f"({', '.join(names)})"
