"""Making a move again, as nearly as may be: in another position, small game or version."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from ...grammar.core import Role, Site
from ...grammar.model import Game
from ...grammar.types import Type
from ..engine.interpreter import Choice, Chooser, Pick


def first_option(choice: Choice) -> int:
    return choice.options[0]


class Mimic:
    """Chooses as `picks` did, where `pinned` says so, and leaves all else to `otherwise`.

    An argument that is not on offer refuses the move, since any other would be another move.
    """

    def __init__(
        self,
        game: Game,
        picks: Sequence[Pick],
        otherwise: Chooser = first_option,
        pinned: Callable[[Site], bool] = lambda _: True,
    ) -> None:
        self._game, self._otherwise, self._pinned = game, otherwise, pinned
        self._picks: dict[Hashable, list[Pick]] = {}
        for pick in picks:
            self._picks.setdefault(_label(pick.site), []).append(pick)

    def choose(self, choice: Choice) -> int:
        site, options = choice.site, choice.options
        if not self._pinned(site):
            return self._otherwise(choice)
        picks = self._picks.get(_label(site), [])
        if site.group:  # one choice for each card, of how many are taken
            card = choice.shows(options[0])[:-1]
            count = next((pick.values[-1] for pick in picks if pick.values[:-1] == card), 0)
            return min(options, key=lambda option: abs(choice.shows(option)[-1] - count))
        if not picks:
            return self._otherwise(choice)
        pick = picks.pop(0)
        if pick.option in options and choice.shows(pick.option) == pick.values:
            return pick.option
        shown = {choice.shows(option): option for option in reversed(options)}
        if pick.values and pick.values in shown:
            return shown[pick.values]
        wanted = gist(self._game, site, pick.values)
        alike = [o for values, o in shown.items() if gist(self._game, site, values) == wanted]
        if alike and pick.values:
            return min(alike)
        if site.role is Role.ARGUMENT:
            return None  # type: ignore[return-value]  # the interpreter takes it as a refusal
        return self._otherwise(choice)


def _label(site: Site) -> Hashable:
    """Two compilations number their sites differently."""
    return site.role, site.subject, site.names, site.role is Role.ARGUMENT or site.text


def gist(game: Game, site: Site, values: Sequence[int]) -> tuple[int, ...]:
    """An option without its card's slot, which changes as other cards come and go."""
    if not site.types or site.types[0].form != "card" or values[1] <= 0:
        return tuple(values)
    zone = game.zone(values[1])
    holder = values[2] if zone.form == "pile" else values[2] // zone.size
    return (values[0], values[1], holder, *values[3:])


def translated(picks: Sequence[Pick], source: Game, target: Game) -> list[Pick]:
    """With the numbers that `target` has for the same cards, zones and values."""
    kinds = {card.name: card.kind for card in target.cards}

    def value(kind: Type, cells: tuple[int, ...]) -> tuple[int, ...]:
        if kind.form == "enum" and kind.name in target.enums and cells[0] >= 0:
            values, name = target.enums[kind.name].values, kind.values[cells[0]]
            return (values.index(name) if name in values else len(values),)
        if kind.form not in ("card", "kind") or cells[0] <= 0:
            return cells
        card = kinds.get(source.cards[cells[0] - 1].name, 0)
        if kind.form == "kind" or cells[1] <= 0:
            return (card, *cells[1:])
        ours = source.zone(cells[1])
        theirs = target.zones.get(ours.name, ours)
        holder, slot = divmod(cells[2], ours.size)
        place = cells[2] if ours.form == "pile" else holder * theirs.size + slot
        return card, theirs.id if ours.name in target.zones else 0, place

    def carried(pick: Pick) -> Pick:
        width = pick.site.types[0].width if pick.site.types and pick.values else 0
        first = value(pick.site.types[0], pick.values[:width]) if width else ()
        return pick._replace(values=first + pick.values[width:])

    return [carried(pick) for pick in picks]
