"""Whether a meeting is about what the user asked."""

from __future__ import annotations

from ....grammar.core import Role
from ..analysis import Analysis
from ..parties import Party
from ..topics import Topic
from ..trials import named_cards
from .relations import Meeting


def concerns(analysis: Analysis, meeting: Meeting) -> bool:
    """One topic must be a party to it, and the other at least have a part."""
    asked, key = list(zip(analysis.topics, analysis.asked, strict=True)), meeting.key
    if len(asked) == 2 and all(party.own for _, party in asked):
        names = sorted(part[0] for part in (key.first, key.second) if part)
        return key.level == "keywords" and names == sorted(topic.name for topic, _ in asked)
    if len(asked) == 2 and key.level not in ("keywords", "cards"):
        # Two cards do not meet just by being there when other rules do.
        rules = {name.partition(".")[0] for name in key.first + key.second} | {*key.first}
        if all(topic.cards and rules.isdisjoint(party.rules) for topic, party in asked):
            return False
    parties = [_is_party(analysis, meeting, *each) for each in asked]
    return not asked or (
        any(parties)
        and all(is_one or _ran(meeting, t) for is_one, (t, _) in zip(parties, asked, strict=True))
    )


def _is_party(analysis: Analysis, meeting: Meeting, topic: Topic, party: Party) -> bool:
    key, outcome = meeting.key, meeting.outcome
    names = {*key.first, *key.second}
    if key.level in ("keywords", "cards") and topic.name in names:
        return True
    if key.level in ("rules", "moves", "readings") and not topic.cards:
        return any(name in names or name.partition(".")[0] in names for name in topic.rules)
    if party.own:
        return key.level != "keywords" and not names.isdisjoint(party.own)
    steps = (outcome.steps[0], *(meeting.sequel or ()))
    if any(card[0] in party.kinds for step in steps for card in named_cards(step)):
        return True
    bystander = not party.kinds.isdisjoint(analysis.in_play(outcome.before))
    if not (bystander and party.factor):
        return False
    if meeting.sequel:
        return not names.isdisjoint(party.rules)
    return outcome.differs(analysis.trials.outcome(outcome.before, outcome.model, party.factor))


def _ran(meeting: Meeting, topic: Topic) -> bool:
    """A rule has a part if it runs. What a card has must make a difference."""
    begun = (note.site.rules[0] for note in meeting.outcome.notes if note.site.role is Role.BEGIN)
    return not topic.cards and not topic.rules.isdisjoint([*begun, *meeting.outcome.at_work])
