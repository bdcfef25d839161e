"""One way in which rules meet, and how to tell it from four trials of a move."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..engine.interpreter import Step
from .graph import ACTIVE
from .trials import Factor, Outcome

Relation = Literal[
    "clashes",  # both claim something, and nothing settles it
    "overrides",
    "replaces",
    "blocks",  # the second would matter, but for the first
    "limits",  # the first takes options from a choice that the second gives
    "enables",  # the second matters only with the first
    "combines",  # neither does anything alone
    "overlaps",  # either is enough
    "changes",  # each alters what the other does
    "accompanies",  # each does what it would alone
    "wipes",  # the first clears state that the second left
    "forbids",
    "opens",  # after the first, a move that the second refused is allowed
    "closes",
    "parts",  # the readings of an ambiguity
]
Level = Literal["keywords", "rules", "moves", "readings"]


class Key(NamedTuple):
    """What makes two meetings the same edge case, whichever cards they are shown with."""

    level: Level
    relation: Relation
    first: tuple[str, ...]  # a keyword, perhaps with one of its flags; or rules that say the same
    second: tuple[str, ...]
    detail: tuple[str, ...] = ()
    weak: bool = False  # one of them only decides whether the move is made at all


@dataclass(frozen=True, slots=True)
class Meeting:
    key: Key
    outcome: Outcome
    # What happens with the first switched off, and with the second; None where that is no trial.
    without: tuple[Outcome | None, Outcome | None] = (None, None)
    neither: Outcome | None = None
    factors: tuple[Factor, ...] = ()
    sequel: tuple[Step, Step] | None = field(default=None)  # a later move: before, and after


Differ = Callable[[Outcome, Outcome], bool]


def relate(
    both: Outcome, no_first: Outcome, no_second: Outcome, neither: Outcome, differ: Differ
) -> tuple[Relation, bool] | None:
    """The relation, and whether it runs from the second to the first. `changes` may add up."""
    if any(each.cut for each in (both, no_first, no_second, neither)):
        return None
    first = differ(both, no_first), differ(no_second, neither)  # with the other, and alone
    second = differ(both, no_second), differ(no_first, neither)
    if not any(first) or not any(second):
        return None
    for turned, without in enumerate((no_first, no_second)):
        ours, theirs = both.narrowed(without), without.narrowed(both)
        if ours and theirs and len(ours.options) < len(theirs.options):
            return "limits", bool(turned)
    if first == second:
        same: dict[tuple[bool, bool], Relation] = {
            (True, True): "changes",
            (True, False): "combines",
            (False, True): "overlaps",
        }
        return same[first], False
    if not first[0] or not second[0]:
        return "blocks", not first[0]
    return "enables", not first[1]


def decides_only_legality(
    both: Outcome, no_first: Outcome, no_second: Outcome, neither: Outcome
) -> bool:
    """Whether just one of the two bears on the move being allowed."""
    first = both.legal != no_first.legal or no_second.legal != neither.legal
    second = both.legal != no_second.legal or no_first.legal != neither.legal
    return first != second


def at_work(*outcomes: Outcome) -> dict[str, None]:
    """The rules that apply, lose or refuse in them, in order."""
    rules: dict[str, None] = {}
    for outcome in outcomes:
        for step in outcome.steps:
            rules.update((n.site.rules[0], None) for n in step.notes if n.site.role in ACTIVE)
            rules.update((site.rules[0], None) for site in step.refusals if site.rules)
    return rules
