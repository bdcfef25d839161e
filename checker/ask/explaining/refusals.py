"""Why a move is refused, in a sentence."""

from __future__ import annotations

from ....grammar import tree as t
from ....grammar.core import Call, Position, Role, Site
from ....grammar.errors import NOWHERE, RulesError
from ...engine.interpreter import Step
from ...explain import listed, sentence, spaced
from ...positions import Move
from ...positions.table import DECKLIST
from ..deciding.groups import about_the_group
from ..deciding.inquiry import End
from ..deciding.narration import said
from ..homes import homes_of
from ..situating.scene import Scene


def refusal_told(scene: Scene, move: Move, end: End) -> str:
    position = end.line.position
    if not end.offers:
        return sentence(_not_offered(scene, move, position))
    told = unmet(scene, move, end.offers[0], position)
    # An action's sentence is about the whole action, and does not say what is amiss.
    rules = (scene.game.rules.get(site.rules[0]) for site in told if site.rules and not _term(site))
    leads = (
        sentence(r.text.strip()) for r in rules if r and r.text and r.kind in ("rule", "reading")
    )
    return " ".join([*dict.fromkeys(leads), sentence("; ".join(dict.fromkeys(told.values())))])


def unmet(scene: Scene, move: Move, step: Step, position: Position) -> dict[Site, str]:
    """Why each need fails. One that only asks a term is given in that term's words."""
    worded, last = {}, None
    for note in about_the_group(scene.runtime.offer_marks(position, step), step):
        if note.site.role is Role.VALUE:
            last = note
        elif note.site.role is Role.NEED and last and last.site.subject == _term(note.site):
            worded[note.site] = said(scene, last, position)
    return {
        site: worded.get(site)
        or _no_argument(scene, move, step, site)
        or _offender(scene, site, position)
        or "; ".join(scene.runtime.narrator.need(site, position, step))
        for site in step.refusals
    }


def _offender(scene: Scene, need: Site, position: Position) -> str:
    """For a need of every card of a deck, one that fails it."""
    every, game = need.node, scene.game
    if not (isinstance(every, t.Quantified) and every.word == "every" and every.body):
        return ""
    if game.tree.effects.zones(every.binder.domain) != {DECKLIST}:
        return ""
    binder = every.binder
    test = f"({t.printed(binder.condition)}) and " if binder.condition else ""
    fails = f"{test}not ({t.printed(every.body)})"
    text = f"the {binder.name.name} in {t.printed(binder.domain)} where {fails}"
    try:
        kind = Call(game.query(text, NOWHERE).functions[0], ())
    except RulesError:  # it speaks of an action's arguments
        return ""
    found = next(scene.runtime.runner.evaluate(position, kind), (0,))[0]
    return f"it fails for {game.cards[found - 1].name}" if found else ""


def _term(need: Site) -> str:
    """The one that it asks, if it asks nothing else."""
    test = need.node.operand if isinstance(need.node, t.Not) else need.node
    return test.term.name if isinstance(test, t.Call) else ""


def _not_offered(scene: Scene, move: Move, position: Position) -> str:
    game, runtime = scene.game, scene.runtime
    if position[runtime.over]:
        return "the game is over"
    name = move.forms[0].entry.name
    signature, now = (
        game.signatures.get(name),
        game.variable("phase").type.values[position[runtime.phase]],
    )
    if runtime.is_waiting(position):
        return "an action is waiting, and only responses are on offer"
    if signature is None or signature.kind != "action":
        return f"it is not the time for {spaced(name)}"
    if signature.response:
        return f"{spaced(name)} is only a response, and there is nothing to respond to"
    if now in signature.phases:
        return "it is somebody else's turn"
    phases = listed(map(runtime.words.phase, signature.phases), "or")
    return f"{spaced(name)} is for {phases}, and it is {runtime.words.phase(now)}"


def _no_argument(scene: Scene, move: Move, step: Step, site: Site) -> str:
    """Why what the question names is not on offer. Empty for a need, or an argument left open."""
    if site.role is not Role.ARGUMENT:
        return ""
    if (name := site.names[0]) == "me":
        return site.text if site.id < 0 else "that player may not do it now"
    given = next(each for each in move.forms if each.entry is step.entry).arguments.get(name)
    action, words = scene.game.tree.definitions[step.entry.name], scene.runtime.words
    binder = next(each for each in action.binders if each.name.name == name)
    zones = sorted(scene.game.tree.effects.zones(binder.domain))
    if isinstance(given, tuple):
        return f"those cards are not all in {listed(map(spaced, zones), 'or')}"
    if given is None:
        return ""
    if zones and all(given.kind not in homes_of(scene.game)[zone] for zone in zones):
        places = (words.state(scene.game.zones[zone]) for zone in zones)
        return f"no rule puts {given.text} in {listed(places, 'or')}"
    return f"{given.text} is not on offer as `{site.text or name}`"
