"""A decision that a file makes with no text behind it, in a few words."""

from __future__ import annotations

from ..search.decisions import Decision
from .english import quoted, spaced
from .words import Words

_WORDINGS = {
    "otherwise": "what holds for {name} where no rule says otherwise",
    "if able": "that a step of {rule} is left out where it cannot be done",
    "timing": "that rules which watch for a condition wait until {rule} has acted",
    "wait": "that {rule} acts before the move is over",
    "overrides": "that {rule} prevails",
}


def assumed(words: Words, decision: Decision) -> str:
    """To follow "It assumes"."""
    rule = words.rule(decision.rule)
    if wording := _WORDINGS.get(decision.form):
        return wording.format(rule=rule, name=quoted(spaced(decision.rule)))
    return words.sentence_of(decision.rule) or rule
