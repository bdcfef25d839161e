"""An edge case's headline, as a plain sentence, and its id."""

from __future__ import annotations

import hashlib
import re

from ...grammar import tree as t
from ...grammar.core import Role
from ..engine.interpreter import Note
from ..explain.english import quoted, sentence, spaced
from .analysis import Analysis
from .meetings import Key, Meeting
from .meetings.sequels import need_reads
from .parties import title
from .trials import text_begun

_CLAUSES = {
    "clashes": "{first} and {second} both claim the same moment, and nothing settles it",
    "traps": "{first} demands a move that {second} forbids",
    "blocks": "{first} keeps {second} from working",
    "limits": "{first} limits what {second} may pick",
    "enables": "{second} comes into it only because of {first}",
    "combines": "{first} and {second} together do what neither does alone",
    "overlaps": "{first} and {second} overlap: either is enough",
    "changes": "{first} and {second} each change what the other does",
    "accompanies": "{first} and {second} both apply, side by side",
    "affects": "{first} changes what happens when {move}",
    "forbids": "{first} is all that forbids the move {quoted}",
}


def edge_id(key: Key) -> str:
    names = dict.fromkeys(part[0] for part in (key.first, key.second) if part)
    words = re.sub(r"\W+|_", "-", "-".join(names).lower()).strip("-")
    return f"{words}-{hashlib.sha256(repr(tuple(key)).encode()).hexdigest()[:4]}"


def party_names(analysis: Analysis, key: Key) -> tuple[str, str]:
    def name(part: tuple[str, ...]) -> str:
        if not part or (part[0] in analysis.keywords and key.level in ("keywords", "cards")):
            return title(part[0]) if part else ""
        if key.level == "cards":
            topic = next((t for t in analysis.topics if t.name == part[0]), None)
            if topic is None or topic.form == "card":
                return part[0]
            if topic.form == "value":
                return quoted(spaced(part[0]))
        return analysis.narrator.words.rules(part[: None if key.relation == "clashes" else 1])

    first, second = name(key.first), name(key.second)
    return (f"one card's {first}", f"another's {second}") if first == second else (first, second)


def title_of(analysis: Analysis, meeting: Meeting) -> str:
    key, game, words = meeting.key, analysis.game, analysis.narrator.words
    first, second = party_names(analysis, key)
    move = analysis.narrator.action(meeting.outcome.before, meeting.outcome.steps[0])
    details = f" ({'; '.join(key.detail)})" * (key.level == "keywords" and bool(key.detail))
    if key.relation == "parts":
        asked = game.rules[key.first[0]].text.replace("`", "")
        return asked or sentence(f"the readings of {quoted(spaced(key.first[0]))} disagree")
    if meeting.sequel:
        return sentence(_sequel(analysis, meeting))
    if key.level == "keywords" and key.second[1:]:
        flag = key.second[1]
        spent = any(
            flag in game.tree.effects(each, deep=False).reads for each in game.tree.nodes(t.Not)
        )
        state = f"{second} is already spent" if spent else f"{second} has left its mark on a card"
        result = f", and {first} wipes that" * (key.relation == "wipes")
        return sentence(f"{state} before {first} comes into it{result}{details}")
    if key.relation in ("overrides", "replaces"):
        note = _note(meeting, Role.DEFEATED if key.relation == "overrides" else Role.REPLACED)
        occasion = words.occasion(
            note.site.subject, _arguments(analysis, note), _me(analysis, meeting)
        )
        usual = key.second[0] == note.site.subject and key.relation == "replaces"
        loser = "what usually happens" if usual else second
        return sentence(f"{occasion}, {first} {key.relation} {loser}")
    clause = _CLAUSES[key.relation].format(
        first=first, second=second, move=move, quoted=quoted(move)
    )
    begun = {game.cards[kind - 1].name for kind in text_begun(meeting.outcome)}
    if key.level == "cards" and key.relation == "enables" and second in begun:
        clause = f"{first} sets off the text of {second}"
    elif key.level == "cards" and key.relation == "affects" and not key.weak:
        clause = f"{first} changes what {second} does"
    if key.level == "keywords" and key.first == key.second:
        return sentence(f"when {move}, {clause}")
    if key.level == "rules" and key.relation == "clashes":
        note = _note(meeting, Role.FAULT)
        told = words.occasion(note.site.subject, _arguments(analysis, note), _me(analysis, meeting))
        if note.site.fault == "conflict":
            clause = f"{first} and {second} disagree, and nothing settles it"
        return sentence(f"{told}, {clause}")
    if key.level == "rules" and key.relation not in ("forbids", "traps"):
        return sentence(f"when {move}, {clause}")
    return sentence(clause + details)


def _note(meeting: Meeting, role: Role) -> Note:
    names = {meeting.key.first[0], meeting.key.second[0]}
    return next(
        n for n in meeting.outcome.notes if n.site.role is role and names <= {*n.site.rules}
    )


def _me(analysis: Analysis, meeting: Meeting) -> str:
    return analysis.narrator.actor(meeting.outcome.before, meeting.outcome.steps[0])


def _arguments(analysis: Analysis, note: Note) -> list[str]:
    signature = analysis.game.signatures.get(note.site.subject)
    shown = dict(
        zip(note.site.names, analysis.narrator.words.values(note.site, note.values), strict=False)
    )
    return (
        [shown[each.name] for each in signature.parameters if each.name in shown]
        if signature
        else []
    )


def _sequel(analysis: Analysis, meeting: Meeting) -> str:
    assert meeting.sequel is not None
    narrator, outcome, (old, new) = analysis.narrator, meeting.outcome, meeting.sequel
    cause, step = meeting.key.first[0], outcome.steps[0]
    raised = [n for n in step.notes if n.site.role is Role.RAISED and n.site.subject == cause]
    once = narrator.action(outcome.before, step)
    if raised and cause != step.entry.name and analysis.game.signatures[cause].reads:
        once = narrator.words.say(
            cause, _arguments(analysis, raised[-1]), me=_me(analysis, meeting)
        )
    read = need_reads(analysis.game, (old.refusals + new.refusals)[0])
    spent = analysis.influence.writes(new.entry.name) & read
    # The later action itself had used up its chance.
    again = any(each.name in spent and each.type.form == "flag" for each in analysis.game.variables)
    now = "no longer allowed" if new.refusals else "allowed" + " again" * again
    return f"once {once}, the move {quoted(narrator.action(outcome.end, new))} is {now}"
