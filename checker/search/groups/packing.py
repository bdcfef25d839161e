"""Choosing the few cards that stand for a pool, and the groups of them that could meet."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from ....grammar.model import Game, Options
from ...engine.interpreter import Interpreter
from .influence import Influence
from .traits import Trait, sentences_of, traits_of, weight

Group = tuple[int, ...]

_WHOLE = 72  # kinds in a game that is searched as it is
_SMALL = 40  # kinds in a small game, before it is padded
_MOST_GAMES, _MOST_GROUPS = 6, 400
_NEAR = 3  # arrows: a phrase raises an event, which a rule follows, which raises another
_CROWD = 30  # traits near one node, beyond which each is paired with only a few of the rest
_LEAST_CARDS = 24  # in a small game's box, so that its decks last a few turns


@dataclass(frozen=True, slots=True)
class SmallGame:
    """Its cards are real ones, with their own copies, so its plays are plays of the full game."""

    options: Options
    groups: tuple[tuple[str, ...], ...]  # by name, the likeliest to meet first

    def kinds(self, game: Game) -> list[Group]:
        """The groups in `game`, which was compiled with these options."""
        numbers = {card.name: card.kind for card in game.cards}
        return [tuple(numbers[name] for name in group) for group in self.groups]


def small_games(game: Game, around: Sequence[Sequence[int]] = ()) -> list[SmallGame]:
    """Games that between them hold each group of cards that could meet.

    With `around`, every group has a card from each of those lists of kinds.
    """
    chooser = _Chooser(game)
    groups = list(dict.fromkeys(chooser.around(around) if around else chooser.groups()))
    groups = groups[:_MOST_GROUPS]
    named = {trait.kinds[0] for trait in traits_of(game) if trait.form == "name"}
    if not is_a_pool(game):
        return [SmallGame(game.options, tuple(_names(game, group) for group in groups))]
    boxes: list[tuple[set[int], list[Group]]] = []
    for group in groups:
        roomy = (box for box in boxes if len(box[0] | set(group) - named) <= _SMALL)
        box = min(roomy, key=lambda box: len(set(group) - box[0]), default=None)
        if box is None and len(boxes) < _MOST_GAMES:
            boxes.append(box := (set(), []))
        if box is not None:
            box[0].update(set(group) - named)
            box[1].append(group)
    return [
        SmallGame(_padded(game, kinds), tuple(_names(game, group) for group in held))
        for kinds, held in boxes or [(set(), [])]
    ]


def is_a_pool(game: Game) -> bool:
    """Whether it has too many kinds of card for play to bring any two together."""
    named = sum(trait.form == "name" for trait in traits_of(game))
    return len(game.cards) - named > _WHOLE and not (game.options.scope or game.options.blanks)


def _names(game: Game, kinds: Sequence[int]) -> tuple[str, ...]:
    return tuple(game.cards[kind - 1].name for kind in kinds)


def _padded(game: Game, kinds: set[int]) -> Options:
    """With plain cards added until setup has enough to deal."""
    spare = sorted((c for c in game.cards if c.copies), key=lambda card: -weight(game, card))
    least = _LEAST_CARDS
    while spare:
        while spare and sum(game.cards[kind - 1].copies for kind in kinds) < least:
            kinds = kinds | {spare.pop().kind}
        options = replace(game.options, only=frozenset(_names(game, sorted(kinds))))
        if _setup_faults(game.rulebook.compile(options)) == 0 or _setup_faults(game):
            return options
        least = 2 * sum(game.cards[kind - 1].copies for kind in kinds)
    return game.options


def _setup_faults(game: Game) -> int:
    step = next(Interpreter(game.program).successors(game.program.blank()), None)
    return 1 if step is None or step.position is None else len(step.faults)


class _Chooser:
    def __init__(self, game: Game) -> None:
        self._game, self._influence = game, Influence(game)
        self._traits = [*_without_middle_numbers(traits_of(game)), *_compounds(traits_of(game))]
        self._reach = {t: self._influence.reach(t.rules or t.readers, _NEAR) for t in self._traits}
        self._chosen: dict[int, None] = {}
        # The rarest traits choose first, and their cards then stand for common ones too.
        self._cards = {
            t: self._card(t.kinds) for t in sorted(self._traits, key=lambda t: len(t.kinds))
        }

    def _card(self, kinds: Sequence[int], besides: int = 0) -> int:
        """A card that is chosen already if one will do, and otherwise the plainest."""
        fitting = [k for k in kinds if k != besides and self._game.cards[k - 1].copies] or kinds
        kind = next((k for k in fitting if k in self._chosen), fitting[0])
        self._chosen[kind] = None
        return kind

    def groups(self) -> Iterator[Group]:
        """Pairs of traits, the closest first, and among them what only a few cards put together."""
        pairs = [self._group(*pair) for pair in self._pairs()]
        for groups in itertools.zip_longest(pairs[::2], pairs[1::2], self._oddities()):
            yield from filter(None, groups)

    def around(self, lists: Sequence[Sequence[int]]) -> Iterator[Group]:
        """A few cards from each list: by themselves, and then with each card that is near them."""
        few = [kinds[:3] for kinds in lists if kinds]
        cores = [tuple(dict.fromkeys(kinds)) for kinds in itertools.product(*few)]
        yield from cores
        own = [t for t in self._traits if any(kind in t.kinds for kind in itertools.chain(*few))]
        near = sorted(self._traits, key=lambda other: self._distance(own, other))
        for core, other in zip(itertools.cycle(cores), near):
            yield tuple(dict.fromkeys((*core, self._cards[other])))

    def _distance(self, own: Sequence[Trait], other: Trait) -> float:
        theirs = self._reach[other]
        shared = (
            n + theirs[node] for t in own for node, n in self._reach[t].items() if node in theirs
        )
        return min(shared, default=math.inf)

    def _pairs(self) -> list[tuple[Trait, Trait]]:
        """The likeliest to meet are rare, and near a node that few others are near."""
        near: dict[Hashable, list[tuple[int, Trait]]] = {}
        for trait, reach in self._reach.items():
            for node, arrows in reach.items():
                near.setdefault(node, []).append((arrows + 2 * (trait.form == "number"), trait))
        scores: dict[tuple[Trait, Trait], float] = {}
        for crowd in near.values():
            width = max(2, _CROWD**2 // len(crowd))
            for at, (ours, one) in enumerate(crowd):
                for theirs, other in crowd[at : at + width]:
                    rarity = math.log2(len(crowd)) + math.log(len(one.kinds) * len(other.kinds))
                    score = ours + theirs + rarity + 3 * (one is other)
                    scores[one, other] = min(score, scores.get((one, other), score))
        order = {trait: n for n, trait in enumerate(self._traits)}
        return sorted(scores, key=lambda pair: (scores[pair], order[pair[0]], order[pair[1]]))

    def _group(self, one: Trait, other: Trait) -> Group:
        """A card for each, and one that sets off what either waits for."""
        first, second = self._cards[one], self._cards[other]
        if first == second and len(other.kinds) > 1:
            second = self._card(other.kinds, besides=first)
        waiting = {*one.rules, *other.rules}
        causes = (t for t in self._traits if t.form == "ability" and t not in (one, other))
        cause = min(causes, key=lambda t: self._arrows_to(t, waiting), default=None)
        third = [self._cards[cause]] if cause and self._arrows_to(cause, waiting) <= 2 else []
        return tuple(sorted({first, second, *third}))

    def _arrows_to(self, trait: Trait, rules: set[str]) -> float:
        return min((self._reach[trait].get(rule, math.inf) for rule in rules), default=math.inf)

    def _oddities(self) -> Iterator[Group]:
        """A card for each very sentence and each two keywords, with each of its nearest traits."""
        game, marks = self._game, dict[int, list[object]]()
        for trait in (each for each in self._traits if each.form == "word"):
            for kind in trait.kinds:
                marks.setdefault(kind, []).append(trait)
        details = {
            card.kind: {
                *sentences_of(game, card),
                *itertools.combinations(marks.get(card.kind, ()), 2),
            }
            for card in game.cards
        }
        counts = Counter(detail for each in details.values() for detail in each)
        left = set(counts).difference(*(details[kind] for kind in self._chosen))
        while left:
            kind = max(details, key=lambda k: math.fsum(1 / counts[d] for d in details[k] & left))
            left -= details[kind]
            own = [t for t in self._traits if kind in t.kinds and t.form != "number"]
            others = (t for t in self._traits if t not in own and t.form != "number")
            near = sorted(others, key=lambda t: (self._distance(own, t), len(t.kinds)))
            yield from ((kind, self._cards[trait]) for trait in near[:3])


def _compounds(traits: Sequence[Trait]) -> Iterator[Trait]:
    """Two words that one rule speaks of, on a single card."""
    for one, other in itertools.combinations((t for t in traits if t.form == "word"), 2):
        rules = tuple(rule for rule in one.rules if rule in other.rules)
        both = set(other.kinds).intersection(one.kinds) if rules else set()
        if 0 < len(both) < min(len(one.kinds), len(other.kinds)):
            kinds = tuple(kind for kind in one.kinds if kind in both)
            yield Trait("word", one.column, f"{one.value} {other.value}", kinds, rules, ())


def _without_middle_numbers(traits: Sequence[Trait]) -> list[Trait]:
    """Rules meet at the ends of a range. The cards chosen for the rest fill in its middle."""
    values: dict[str, list[int]] = {}
    for trait in (each for each in traits if each.form == "number"):
        values.setdefault(trait.column, []).append(int(trait.value))
    return [
        trait
        for trait in traits
        if trait.form != "number"
        or int(trait.value) in (min(values[trait.column]), max(values[trait.column]))
    ]
