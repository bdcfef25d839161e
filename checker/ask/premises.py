"""The facts that a question left out and its answer leaned on."""

from __future__ import annotations

from ...grammar.core import Array
from ..positions.table import DECKLIST
from .scene import Scene
from .text import listed
from .verdict import Verdict


def premises(scene: Scene, verdict: Verdict, reads: set[Array], clock: bool) -> None:
    """Also cites the cards that the question names."""
    game, desk = scene.game, scene.desk
    text = " ".join(
        [*scene.question.after, str(scene.question.asked), *(m for m, _ in verdict.moves)]
    )
    named = (game.cards[kind - 1] for kind in sorted(desk.named_kinds(text)))
    state = {variable.name for variable in game.variables}
    cites = (
        cite for c in named if c.name.lower() not in state or c.name in text for cite in c.cites
    )
    verdict.cites = list(dict.fromkeys([*verdict.cites, *cites]))
    facts = [*scene.question.assumed, *scene.assumed, *_settings(scene, verdict)]
    if not scene.exact:
        stated, start = scene.situation.stated, scene.start
        now = []
        if desk.turn not in stated and (clock or game.variable("turn").array in reads):
            now.append(f"{game.seats[start[desk.turn]]}'s turn")
        phases = game.variable("phase").type.values
        if desk.phase not in stated and clock and len(phases) > 2:
            now.append(phases[start[desk.phase]])
        facts += [f"it is {', in '.join(now)}"] * bool(now)
        zones = [
            zone.name
            for zone in game.zones.values()
            if zone.array in reads and not zone.shuffled and zone.holder.form != "card"
            if zone.name != DECKLIST and _left_open(scene, zone.name)
        ]
        if zones:
            facts.append(f"there are no other cards in {listed(zones, 'or')}")
    verdict.assumed = list(dict.fromkeys([*facts, *verdict.assumed]))


def _left_open(scene: Scene, name: str) -> bool:
    zone = scene.game.zones[name]
    stated = all((name, holder) in scene.situation.zones for holder in range(zone.holder.count))
    return zone.form != "pile" or not stated


def _settings(scene: Scene, verdict: Verdict) -> list[str]:
    game = scene.game
    words = {word for reason in verdict.because for word in game.rules[reason.rule].mentions}
    fixed = dict(game.options.settings)
    return [
        f"{name} = {setting.value}"
        for name, setting in game.settings.items()
        if name in words and name not in fixed and len(setting.choices) > 1
        if not game.options.scope
    ]
