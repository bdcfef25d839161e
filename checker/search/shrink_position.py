"""The smallest position that still shows something: facts are dropped while it does."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator

from ...grammar.core import Position
from ...grammar.errors import RulesError
from ...grammar.model import Variable
from ..positions import Notation
from ..positions.table import DECKLIST, Held, Place
from ..positions.waiting import waiting_facts

_TRIALS = 90
_AMOUNTS = 1, 2, 3, 5, 8

# What is said of the position: a fact, or for a zone the cards in it.
_Said = dict[str | Place, tuple[Held, ...]]


def shrink_position(
    notation: Notation,
    position: Position,
    holds: Callable[[Position], bool],
    whole: Collection[Variable] = (),
) -> Position:
    """As plain as `holds` allows. A card with one of `whole` keeps all its state."""
    said, best, trials = _describe(notation, position), position, _TRIALS

    def attempt(fewer: _Said) -> bool:
        nonlocal said, best, trials
        trials -= 1
        trial = _position(notation, fewer) if trials >= 0 else None
        if trial is None or not holds(trial):
            return False
        said, best = fewer, trial
        return True

    def drop(parts: list[str | Place]) -> None:
        if (
            parts
            and not attempt({k: v for k, v in said.items() if k not in parts})
            and len(parts) > 1
        ):
            drop(parts[: len(parts) // 2])
            drop(parts[len(parts) // 2 :])

    drop([part for part in said if not isinstance(part, str) and part[0].form == "pile"])
    drop([part for part in said if isinstance(part, str)])
    for place in [part for part in said if not isinstance(part, str)]:
        if place[0].form == "pile" or not attempt({k: v for k, v in said.items() if k != place}):
            while any(attempt({**said, place: cards}) for cards in _plainer(said[place], whole)):
                pass
    drop([part for part in said if isinstance(part, str)])
    for fact in [part for part in said if isinstance(part, str)]:
        if found := re.fullmatch(r"([^;]+ = )([0-9]+)", fact):
            rest = {part: cards for part, cards in said.items() if part != fact}
            any(attempt({**rest, f"{found[1]}{n}": ()}) for n in _AMOUNTS if n < int(found[2]))
    return best


def _plainer(cards: tuple[Held, ...], whole: Collection[Variable]) -> Iterator[tuple[Held, ...]]:
    if len(cards) > 1:
        yield from ((card,) for card in dict.fromkeys(cards) if len(cards) > 2)
    if len(cards) > 3:
        yield from (cards[: len(cards) // 2], cards[len(cards) // 2 :])
    for card in dict.fromkeys(cards):
        at = cards.index(card)
        yield (*cards[:at], *cards[at + 1 :])
    for at, card in enumerate(cards):
        state = () if any(each in whole for each, _ in card.state) else card.state
        bare = [card._replace(state=state[:n] + state[n + 1 :]) for n in range(len(state))]
        bare += [
            card._replace(stacks=((z, under[:1]),)) for z, under in card.stacks if len(under) > 1
        ]
        yield from ((*cards[:at], each, *cards[at + 1 :]) for each in bare)


def _describe(notation: Notation, position: Position) -> _Said:
    table, names, plain = notation.table, notation.names, notation.plain()
    facts = [
        f"{names.variable(each, holder)} = {names.write(each.type, position[cell])}"
        for each, holder in table.variables()
        if position[cell := each.array.offset + holder] != plain[cell]
    ]
    facts += [
        f"assume {name} = {each.readings[position[each.array.offset]]}"
        for name, each in notation.game.ambiguities.items()
        if position[each.array.offset] != plain[each.array.offset]
    ]
    clock = [fact for fact in facts if fact.startswith(("phase = ", "turn = "))]
    if len(clock) > 1:  # a phase may belong to one seat's turn alone
        facts = ["; ".join(clock), *(fact for fact in facts if fact not in clock)]
    said: _Said = dict.fromkeys(facts, ())
    if waiting := waiting_facts(table, notation.refs, position):
        said["; ".join(waiting)] = ()
    for place in table.places:
        cards = table.cards(position, *place)
        if place[0].name != DECKLIST and cards != table.cards(plain, *place):
            said[place] = tuple(cards)
    return said


def _position(notation: Notation, said: _Said) -> Position | None:
    facts = []
    for part, cards in said.items():
        if isinstance(part, str):
            facts.append(part)
            continue
        zone, holder = part
        listed = ", ".join(notation.refs.write_held(cards, zone.form == "stack")) or "nothing"
        # A field keeps what setup put there: a game without that would be no smaller to a player.
        if zone.form != "field" or cards:
            facts.append(f"{notation.names.place(zone, holder)} has {listed}")
    try:
        return notation.read_position("; ".join(facts)).position
    except RulesError:
        return None
