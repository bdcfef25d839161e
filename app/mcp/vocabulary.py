"""A game's names as one page, for an assistant that must write in them."""

from __future__ import annotations

from collections.abc import Iterable

from ...checker.explain import Words
from ...grammar.model import Game, Holder, Signature

_MOST_CARDS = 300


def vocabulary(game: Game) -> str:
    words = Words(game)
    cards = [f'"{card.name}" x{card.copies}: {words.printed(card)}' for card in game.cards]
    if len(cards) > _MOST_CARDS:
        cards = [", ".join(f'"{card.name}"' for card in game.cards)]
    sections: dict[str, Iterable[str]] = {
        "Seats": [", ".join(game.seats)],
        "Settings": (
            f"{name} = {each.value}, of {', '.join(map(str, each.choices[:20]))}"
            for name, each in game.settings.items()
        ),
        "Ambiguities": (
            f"{name}: {', '.join(it.readings)}" for name, it in game.ambiguities.items()
        ),
        "Enums": (f"{name}: {', '.join(each.values)}" for name, each in game.enums.items()),
        "Zones": (f"{name}: {it.form} of {_holder(it.holder)}" for name, it in game.zones.items()),
        "State": (f"{it.name}: {it.type} of {_holder(it.holder)}" for it in game.variables),
        **{
            f"{kind.title()}s": [
                _signature(game, s) for s in game.signatures.values() if s.kind == kind
            ]
            for kind in ("phase", "action", "event", "term")
        },
        "Columns of the cards": (f"{name}: {c.type}" for name, c in game.columns.items()),
        "Cards": cards,
    }
    listed = {title: "".join(f"- {line}\n" for line in lines) for title, lines in sections.items()}
    return f"# {game.title}\n" + "".join(f"\n## {t}\n{text}" for t, text in listed.items() if text)


def _holder(holder: Holder) -> str:
    return {
        "game": "the game",
        "player": "each player",
        "enum": f"each {holder.name}",
        "card": f"each card in {holder.name}",
    }[holder.form]


def _signature(game: Game, signature: Signature) -> str:
    parameters = ", ".join(
        f"{each.name} in {each.domain}" if each.domain else f"{each.name}: {each.type}"
        for each in signature.parameters
    )
    rule = game.rules.get(signature.name)
    parts = [
        f"`{signature.name}" + f"({parameters})" * bool(parameters) + "`",
        f"gives {signature.result}" if signature.result else "",
        *(f'reads "{each}"' for each in signature.reads[:1]),
        f"during {', '.join(signature.phases)}" if signature.phases else "",
        rule.text if rule else "",
    ]
    return "; ".join(filter(None, parts))
