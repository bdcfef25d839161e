"""What a move is paid from, where a question hints at that and gives no number.

Otherwise a question takes for granted that there is enough.
"""

from __future__ import annotations

from ...ask.verdict import NO
from ..meaning import Amount, Extra, UnclearError
from ..scenes.calls import Call, Extras
from ..scenes.mechanics import spent
from ..scenes.scene import Figure
from ..scenes.telling import Teller


def offered(teller: Teller, call: Call, extras: Extras) -> None:
    """ "With" some other currency, there is only that to pay with."""
    survey = teller.scene.survey
    said = [t for e in extras.left if e.kind == "with" for t in e.value if isinstance(t, Amount)]
    said = [each for each in said if each.measure.kind == "player" and each.count.value]
    own = {*survey.prices(call.signature), *map(spent, call.signature.parameters)} - {""}
    names = {each.measure.name for each in said} - {""}
    if own and names and not own & names and names <= {*survey.prices(), *survey.pools}:
        for name in own:
            teller.scene.presumed[f"{call.actor}.{name}"] = 0
    several = len(said) > 1 or any(each.count.value != 1 for each in said)
    if call.parameters("number") and not own and several and names != {survey.vital_name()}:
        raise UnclearError  # "how far with two moves" is about more than one


def settle(teller: Teller, call: Call, extras: Extras, said: list[Extra]) -> None:
    """`said` are the phrases that the question had."""
    scene, survey = teller.scene, teller.scene.survey
    prices = survey.prices(call.signature)
    offers = (t for e in said if e.kind == "with" for t in e.value if isinstance(t, Amount))
    for name in (f"{call.actor}.{t.measure.name}" for t in offers if t.measure.name in prices):
        if scene.steps and name in scene.facts:  # it may be what is left after those moves
            teller.current.setdefault(name, False)
            teller.past_steps = teller.past_steps or len(scene.steps)
    used = [each for earlier in (call, *teller.calls) for each in earlier.figures()]
    own = [f for f in scene.figures if f.name and f not in used and f.side in ("", call.actor)]
    for figure in (each for each in own if _yields(teller, each, prices)):
        if figure.zone in ("", survey.hand):
            teller.use(figure, call.actor, (survey.hand,))
            scene.assumed.append(f"{figure.name} is played first")
        elif any(f"{call.actor}.{price}" not in scene.facts for price in prices):
            raise UnclearError
    theirs = (
        f for f in scene.figures if f.name and f.side not in ("", call.actor) and f not in used
    )
    if any(e.kind == "with" for e in said) and any(_yields(teller, f, prices) for f in theirs):
        raise UnclearError  # it is not the asker's to pay with
    open_ = [name for name in prices if f"{call.actor}.{name}" not in scene.facts]
    negated = [c for e in said if e.kind == "if" for c in e.value if "not" in c.marks]
    lacking = call.actor in scene.lacking and any(e.kind in ("with", "without") for e in said)
    if open_ and not scene.given and (extras.has("first_turn") or negated or lacking):
        scene.doubted += (NO,) * bool(scene.steps)  # after a move, there may not be enough
        labels = ["with enough to pay", "with what there is at the start"]
        if scene.pick("means", "every", [False, True], labels):
            for name in open_:
                scene.presumed[f"{call.actor}.{name}"] = survey.plain_number(call.actor, name)


def _yields(teller: Teller, figure: Figure, prices: list[str]) -> bool:
    survey = teller.scene.survey
    card = next(each for each in survey.game.cards if each.name == figure.name)
    texts = (c.name for c in survey.game.columns.values() if c.type.form == "ability")
    text = str(card.values.get(next(texts, "")) or "").lower()
    return any(price.removesuffix("s") in text for price in prices)
