"""The facts that a question left out and its answer leaned on."""

from __future__ import annotations

from ....grammar.core import Array
from ...explain import listed
from ...positions.facts import Equals
from ...positions.table import DECKLIST
from ..situating.scene import Scene
from ..verdict import Verdict


def premises(scene: Scene, verdict: Verdict, reads: set[Array], clock: bool) -> None:
    """Also cites the cards that the question names."""
    game, runtime = scene.game, scene.runtime
    named = runtime.kinds_in(scene.question.after, scene.question.asked)
    named += (c.kind for c in game.cards if any(c.name in move for move, _ in verdict.moves))
    cites = (cite for kind in sorted(named) for cite in game.cards[kind - 1].cites)
    verdict.cites = list(dict.fromkeys([*verdict.cites, *cites]))
    facts = [*scene.assumed, *_settings(scene, verdict)]
    if not scene.exact:
        stated, start = scene.situation.stated, scene.start
        now = []
        if runtime.turn not in stated and (clock or game.variable("turn").array in reads):
            now.append(f"{game.seats[start[runtime.turn]]}'s turn")
        phases = game.variable("phase").type.values
        if runtime.phase not in stated and clock and len(phases) > 2:
            now.append(phases[start[runtime.phase]])
        facts += [f"it is {', in '.join(now)}"] * bool(now)
        names, seat = runtime.notation.names, start[runtime.turn]
        if runtime.turn not in stated:
            verdict.granted.append(
                Equals("", "turn", names.decode(game.variable("turn").type, seat))
            )
        if runtime.phase not in stated and clock:
            verdict.granted.append(Equals("", "phase", phases[start[runtime.phase]]))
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
