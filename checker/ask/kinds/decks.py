"""Whether a deck list is legal."""

from __future__ import annotations

from dataclasses import replace

from ...positions import Form, Move
from ...positions.table import DECKLIST
from ..deciding.inquiry import End, Inquiry
from ..deciding.judges import agreeing
from ..deciding.legality import legal_at
from ..decklist import DeckList
from ..explaining.composing import compose
from ..explaining.reasons import DECIDES, Reasons
from ..explaining.refusals import unmet
from ..situating.added import no_deck_rules
from ..situating.scene import Scene
from ..verdict import NO, Verdict


def legal_deck(scene: Scene, deck: DeckList) -> Verdict:
    game = scene.game
    if game.deck_rules is None:
        raise no_deck_rules(game, scene.where)
    move, cells = Move("", (Form(game.deck_rules, 0, {}),), ()), list(scene.start)
    if (zone := game.zones.get(DECKLIST)) is not None:
        for kind in range(1, zone.size + 1):
            cells[zone.array.offset + kind - 1] = deck.copies[kind]

    def explain(reasons: Reasons, end: End) -> None:
        for step in end.offers[:1]:
            for site in step.refusals:
                reasons.add(site.rules[0], DECIDES)
            reasons.of_offer(step, end.line.position, DECIDES)

    judge = agreeing(scene, (), None, legal_at(scene, move))
    trials = Inquiry(scene).trials(judge, tuple(cells))
    verdict = compose(scene, trials, explain)
    size = f"The list has {deck.copies.total()} card{'s' * (deck.copies.total() > 1)}"
    if verdict.answer == NO:
        end = trials[0].found.ends[0]
        told = {
            site.rules[0]: text
            for site, text in unmet(scene, move, end.offers[0], end.line.position).items()
        }
        verdict.because = [
            reason._replace(note=told.get(reason.rule, reason.note), decisive=reason.rule in told)
            for reason in verdict.because
        ]
        size += f", and breaks {len(told)} rule{'s' * (len(told) > 1)}"
    return replace(
        verdict, summary=f"{size}. {verdict.summary}".strip(), notes=deck.notes + verdict.notes
    )
