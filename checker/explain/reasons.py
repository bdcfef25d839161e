"""The marks of a traced move as a tree: what happened, and the rules that made it so."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...grammar.core import Role
from ..engine.interpreter import Note
from .words import Words


@dataclass(slots=True)
class Reason:
    said: str
    rule: str
    applied: bool = True  # else it was tried, and its condition did not hold
    within: list[Reason] = field(default_factory=list)  # what its statements led to

    def walk(self, depth: int = 0) -> Iterator[tuple[int, Reason]]:
        yield depth, self
        for each in self.within:
            yield from each.walk(depth + 1)


def reasons(
    words: Words, notes: Sequence[Note], *, me: str = "", failed: bool = False
) -> list[Reason]:
    """In the order of play. With `failed`, also the cases of terms that did not apply."""
    levels: list[list[Reason]] = [[]]
    for note in notes:
        level = levels[-1]
        if note.site.role is Role.BEGIN:
            begun = next((each for each in reversed(level) if each.rule in note.site.rules), None)
            levels.append(begun.within if begun else level)
        elif note.site.role is Role.END and len(levels) > 1:
            levels.pop()
        elif (reason := _reason(words, note, me)) and (reason.applied or failed):
            level += [reason] * (reason not in level)
    return levels[0]


def _reason(words: Words, note: Note, me: str) -> Reason | None:
    site = note.site
    rule = site.rules[0] if site.rules else site.subject
    texts = words.values(site, note.values)
    signature = words.game.signatures.get(site.subject)
    is_term = signature is not None and signature.kind == "term"
    match site.role:
        case Role.RAISED:
            return Reason(words.say(site.subject, texts, me=me), site.subject)
        case Role.APPLIED | Role.DEFAULT if is_term and texts:
            return Reason(words.case(site, texts, me), rule)
        case Role.APPLIED if site.text != "claim":
            return Reason(f"{words.rule(rule)} applies", rule)
        case Role.DEFEATED:
            return Reason(f"{words.rule(site.rules[1])} defeats {words.rule(rule)}", site.rules[1])
        case Role.REPLACED:
            instead = words.occasion(site.subject, texts, me)
            return Reason(f"{words.rule(site.rules[1])} takes over {instead}", site.rules[1])
        case Role.FAILED if is_term:
            return Reason(f"{words.rule(rule)} does not apply", rule, False)
    return None
