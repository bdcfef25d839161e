"""Which meetings are worth a designer's time, and in which order."""

from __future__ import annotations

import math
from collections import Counter

from .keywords import mentions
from .lab import Lab
from .meeting import Key, Relation
from .survey import Survey

_SURPRISE: dict[Relation, float] = {
    "clashes": 9,
    "wipes": 7,
    "blocks": 6.5,
    "limits": 6.5,
    "combines": 6,
    "changes": 5.5,
    "overlaps": 5,
    "closes": 5.5,
    "opens": 5.5,
    "enables": 4.5,
    "parts": 4,
    "replaces": 4.5,
    "overrides": 4.5,
    "forbids": 2,
    "accompanies": 0,
}
_ROUTINE = 0.6  # of the moves in which a rule is at work: then that is just how the rule works
_COMMON = 100  # moves
_EACH_RULE = 3
_USUAL_WAYS = 2
_WAYS = 10  # for one pair of keywords, unless it was asked about


def surprise(lab: Lab, survey: Survey, key: Key) -> float:
    if key.weak:
        return float(key.relation != "accompanies")
    rarity = math.log10((survey.moves + 1) / (survey.seen[key] + 1))
    rules = [lab.game.rules.get(name) for name in key.first + key.second]
    implied = key.level != "keywords" and any(rule and rule.implied for rule in rules)
    lead = survey.leads.get(key)
    invented = lead is not None and lead.options.cards != lab.game.options.cards
    twins = key.level == "keywords" and key.first == key.second
    odd = lead.oddness / 4 if lead and key.relation != "clashes" and not lab.stock else 0
    bonus = -odd - twins + 1.5 * (key.level == "keywords") - 0.5 * (len(key.first + key.second) > 2)
    return _SURPRISE[key.relation] + min(rarity, 3) / 2 + bonus - implied - 1.5 * invented


def worth_showing(lab: Lab, survey: Survey, asked: bool) -> list[Key]:
    """The most surprising first. `asked` says that the user named what they want to see."""
    ranked = sorted(
        survey.leads, key=lambda key: (-surprise(lab, survey, key), survey.leads[key].cost, key)
    )
    chosen: list[Key] = []
    ways: Counter[frozenset[str]] = Counter()
    for key in ranked:
        if key.level == "keywords":
            pair = frozenset((key.first[0], key.second[0]))
            # A covered card's keywords matter in the same way, whichever keywords they are.
            covered = any("underneath" in each for each in key.detail) and not key.second[1:]
            if (
                not asked
                and ways[pair]
                and key.relation != "clashes"
                and (covered or (ways[pair] >= _USUAL_WAYS and not key.second[1:]))
            ):
                continue
            if key.second[1:] and any(
                (k.relation, k.first, k.second[0], k.detail)
                == (key.relation, key.first, key.second[0], key.detail)
                for k in chosen
                if k.second
            ):
                continue  # the same, with another flag of that keyword
            ways[pair] += 1
            if ways[pair] > (1 + 2 * asked if key.weak else _WAYS * (1 + asked)):
                continue
        elif (not asked and _routine(lab, survey, key)) or any(
            _covers(lab, k, key) for k in chosen
        ):
            continue
        elif key.level != "readings" and key.relation not in ("clashes", "overrides", "replaces"):
            names = [
                frozenset([key.level, n])
                for n in (key.first if key.level == "moves" else key.first + key.second)
            ]
            if (
                not asked
                and key.relation != "limits"
                and max(ways[name] for name in names) >= _EACH_RULE
            ):
                continue
            ways.update(names)
        chosen.append(key)
    keyworded = [key for key in chosen if key.level == "keywords" and not key.weak]
    return [
        key
        for key in chosen
        if key.level != "rules" or not any(_covers(lab, k, key) for k in keyworded)
    ]


def _routine(lab: Lab, survey: Survey, key: Key) -> bool:
    if key.level == "rules" and key.relation in ("changes", "blocks") and survey.seen[key] < 2:
        # Seen once, between two rules that are both common, it is an accident of one busy move.
        common = (
            sum(n for rules, n in survey.at_work.items() if name in rules)
            for name in key.first + key.second
        )
        return min(common) > _COMMON
    if key.level == "rules" and key.relation in ("changes", "blocks"):
        graph = lab.graph
        rivals = any({a, b} <= {*key.first, *key.second} for a, b in graph.rivals)
        replaces = any(site.text == "instead" for site in graph.sites.get(key.first[0], ()))
        # A replacement stops all that follows the usual effect, and its own edge says so.
        if (key.relation == "changes" and not rivals) or (
            key.relation == "blocks" and rivals and replaces
        ):
            return True
    if key.relation == "forbids":  # a restriction is news only where it singles some cards out
        special = [*lab.keywords, *(card.name for card in lab.game.cards)]
        return not any(mentions(lab.game.rules[key.first[0]], word) for word in special)
    if key.level != "rules" or key.relation not in ("enables", "combines", "changes"):
        return False
    first, second = set(key.first), set(key.second)
    counts = survey.at_work.items()
    together = sum(n for rules, n in counts if rules & first and rules & second)
    alone = (sum(n for rules, n in counts if rules & group) for group in (first, second))
    return together > _ROUTINE * min(alone)


def _covers(lab: Lab, shown: Key, key: Key) -> bool:
    """Whether an edge that is already shown says all that this one would."""
    if shown.level == "keywords":
        ours, theirs = (set(lab.keywords[part[0]].own) for part in (shown.first, shown.second))
        first, second = set(key.first), set(key.second)
        crossed = (first <= ours and second <= theirs) or (first <= theirs and second <= ours)
        return key.level == "rules" and crossed and shown.first[0] != shown.second[0]
    if shown.level != key.level:
        return False
    one, other = set(shown.first), set(shown.second)
    straight = one & set(key.first) and other & set(key.second)
    turned = one & set(key.second) and other & set(key.first)
    if key.relation == shown.relation == "forbids":
        return bool(one & set(key.first))
    if key.level == "moves":
        own_need = key.second == key.detail and shown.first != key.first
        return key.relation == shown.relation and bool(other & set(key.second)) and not own_need
    if key.relation == "overlaps":
        return one | other == set(key.first + key.second)
    return bool(straight or turned)
