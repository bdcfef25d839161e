"""Which meetings are worth a designer's time, and in which order."""

from __future__ import annotations

import math
from collections import Counter

from ...grammar import tree as t
from .analysis import Analysis, replaces
from .meetings import Key
from .meetings.relations import Relation
from .parties import phrases_of
from .survey import Survey
from .topics import mentions

_SURPRISE: dict[Relation, float] = {
    "clashes": 9,
    "traps": 9,
    "wipes": 7,
    "blocks": 6.5,
    "limits": 6.5,
    "combines": 6,
    "changes": 5.5,
    "affects": 5.5,
    "closes": 5.5,
    "opens": 5.5,
    "overlaps": 5,
    "enables": 4.5,
    "replaces": 4.5,
    "parts": 4,
    "overrides": 3.5,  # the game says so itself
    "forbids": 2,
    "accompanies": 0,
}
_OF_CARDS = 2  # with that, any meeting of two cards outranks the rarest override
_WAYS, _CLASHES = 2, 4  # for one pair of keywords or cards; asking about them trebles both
_EACH_RULE, _EACH_CARD = 3, 5


def surprise(analysis: Analysis, survey: Survey, key: Key) -> float:
    if key.weak:
        return float(key.relation != "accompanies")
    if key.relation == "traps" and key.detail:
        return 12 + (key.level != "rules")  # the game cannot go on
    rarity = min(math.log10((survey.moves + 1) / (survey.seen[key] + 1)), 4.5) / 3
    if key.level in ("keywords", "cards"):
        invented = survey.leads[key].options.cards != analysis.game.options.cards
        fussy = bool(key.second[1:] and key.detail) or key.first == key.second
        return _SURPRISE[key.relation] + rarity + _OF_CARDS - invented - fussy
    rules = [analysis.game.rules[name] for name in key.first + key.second]
    return _SURPRISE[key.relation] + rarity - any(r.implied for r in rules) - (len(rules) > 2) / 2


def worth_showing(analysis: Analysis, survey: Survey) -> list[Key]:
    """The most surprising first."""
    asked, chosen, ways = bool(analysis.topics), list[Key](), Counter[object]()
    ranked = sorted(
        survey.leads, key=lambda k: (-surprise(analysis, survey, k), survey.leads[k].cost, k)
    )
    for key in ranked:
        if (not asked and _routine(analysis, key)) or any(
            _covers(analysis, shown, key) for shown in chosen
        ):
            continue
        quotas = _quotas(key)
        if all(ways[name] < most * (1 + 2 * asked) for name, most in quotas.items()):
            ways.update(quotas.keys())
            chosen.append(key)
    of_cards = [key for key in chosen if key.level in ("keywords", "cards") and not key.weak]
    if of_cards and len(analysis.topics) == 2 and all(x.form == "card" for x in analysis.topics):
        return of_cards  # the rest would tell the same by the names of their rules
    return [
        key
        for key in chosen
        if key.level != "rules" or not any(_covers(analysis, shown, key) for shown in of_cards)
    ]


def _quotas(key: Key) -> dict[object, int]:
    """What it counts against, and how many such edges are enough."""
    if key.level == "cards":
        return {
            (key.relation, key.detail): 1,
            frozenset(key.first + key.second): 1,
            key.first: _EACH_CARD,
            key.second: _EACH_CARD,
        }
    if key.level == "keywords":
        pair = frozenset((key.first[0], key.second[0]))
        if key.relation == "clashes":
            return {(pair, key.relation): _CLASHES, pair: 2 * _CLASHES}
        if key.second[1:] or key.relation == "traps":
            return {(pair, key.relation): 1}
        covered = any("underneath" in each for each in key.detail)
        return {(pair, covered): 1 if key.weak or covered else _WAYS}
    if key.relation in ("parts", "clashes", "overrides", "replaces"):
        return {}
    if key.relation in ("traps", "limits"):
        return {
            (key.relation, name): 1 for name in key.second + key.first * (key.relation == "traps")
        }
    names = key.first if key.level == "moves" else key.first + key.second
    return {(key.level, name): _EACH_RULE for name in names}


def _routine(analysis: Analysis, key: Key) -> bool:
    """Whether it is just the usual way in which a rule works."""
    game = analysis.game
    if key.relation == "enables" and key.level != "keywords":
        # One raises the event that the other follows, or has its text carried out.
        return key.level != "cards" or not _carries_on(analysis, key.second[0])
    if key.level != "rules":
        return False
    if key.relation == "forbids":  # a restriction is news only where it singles some cards out
        special = [*analysis.keywords, *(card.name for card in game.cards)]
        return not any(mentions(game.rules[key.first[0]], word) for word in special)
    rivals = any({one, other} <= {*key.first, *key.second} for one, other in analysis.rivals)
    # A replacement stops all that follows the usual effect, and its own edge says so.
    instead = any(map(replaces, game.tree.definitions[key.first[0]].clauses))
    return (
        not rivals if key.relation == "changes" else key.relation == "blocks" and rivals and instead
    )


def _carries_on(analysis: Analysis, card: str) -> bool:
    """Whether its text sets off other cards' text, or leaves something for a later trigger."""
    tree, party = analysis.game.tree, analysis.party(card)
    assert party is not None
    left = tree.effects(*phrases_of(analysis.game, party), deep=False)
    awaited = tree.effects(*(each.when for each in tree.nodes(t.Trigger) if each.when)).reads
    return bool(party.kinds & analysis.relays or left.grants or (left.sets | left.adds) & awaited)


def _covers(analysis: Analysis, shown: Key, key: Key) -> bool:
    """Whether an edge that is already shown says all that this one would."""
    first, second = set(key.first), set(key.second)
    if shown.level == "cards":
        return (
            key.level == "rules"
            and shown.relation == key.relation
            and first | second <= {*shown.detail}
        )
    if shown.level == "keywords":
        parties = (analysis.keywords[part[0]] for part in (shown.first, shown.second))
        ours, theirs = (set(party.own or party.rules) for party in parties)
        crossed = (first <= ours and second <= theirs) or (first <= theirs and second <= ours)
        return key.level == "rules" and crossed and shown.first[0] != shown.second[0]
    one, other = set(shown.first), set(shown.second)
    if shown.level != key.level:
        return False
    if key.relation == shown.relation == "forbids":
        return bool(one & first)
    if key.level == "moves":
        own_need = key.second == key.detail and shown.first != key.first
        return key.relation == shown.relation and bool(other & second) and not own_need
    if key.relation == "overlaps":
        return one | other == first | second
    return bool((one & first and other & second) or (one & second and other & first))
