"""The ways in which a finding's move can go, each with what it leads to."""

from __future__ import annotations

from ...grammar.core import Position, Role
from ..engine.interpreter import Step
from ..explain import Narrator, spaced
from ..explain.english import quoted
from ..positions import Notation
from ..search.compare import CHANCE, REFEREE, Difference
from ..search.faults import Sighting
from .headlines import Mark
from .results import Outcome

_CHANGES = 6  # listed for one outcome
_NOTHING = "nothing more happens"


def outcomes_of(
    notation: Notation, narrator: Narrator, seen: Sighting, mark: Mark
) -> list[Outcome]:
    def after(step: Step) -> str | None:
        """A path that ends past the top of a number has no position in this game."""
        played = notation.interpreter.replay(mark.before, step.entry, step.choices)
        real = step.position is not None and played.cut is None
        return notation.write_position(step.position) if real and step.position else None

    site, contrast = mark.note.site, seen.contrast
    if contrast is None:
        end = mark.step.position
        if end is None:
            return []
        case = "If the step is left out" if site.fault == "gap" else "As the rules are played"
        changes = narrator.changes(mark.before, end)
        if site.fault == "false-claim":
            changes = [*changes[: _CHANGES - 1] * (mark.step.entry.kind != "setup")]
            changes.append(mark.instead(narrator))
        return [Outcome(case, _some(changes), (), after(mark.step))]
    steps = contrast.one, contrast.other
    cases = [_case(narrator, seen, mark, *each) for each in enumerate(steps)]
    if site.fault == "order" and not cases[0][0]:
        firsts = [_goes_first(notation, narrator, mark, step) for step in steps]
        plain = ["In one order", "In the other order"]
        cases = [(each, ()) for each in (firsts if all(firsts) and len({*firsts}) > 1 else plain)]
    told = zip(cases, what_happens(narrator, mark.before, contrast), steps, strict=True)
    return [Outcome(case, happens, rules, after(step)) for (case, rules), happens, step in told]


def _case(
    narrator: Narrator, seen: Sighting, mark: Mark, side: int, step: Step
) -> tuple[str, tuple[str, ...]]:
    """The side in words, and the rules that would have it so."""
    words, site = narrator.words, mark.note.site
    if seen.cause.kind == "ambiguity":
        reading = words.game.ambiguities[site.subject].readings[seen.sides[side]]
        return f"Read as {quoted(spaced(reading))}", (f"{site.subject}.{reading}",)
    pick = step.picks[mark.note.picks]
    value = (words.values(pick.site, pick.values) or [str(pick.option + 1)])[-1]
    if pick.site.names[-1:] == ("first",):
        label = pick.site.types[-1].values[pick.option] if pick.site.types[-1].values else value
        if label in words.game.rules:
            return f"If {words.rule(label)} goes first", (label,)
    if site.fault == "order":
        named = pick.site.types[-1:] and pick.site.types[-1].form in ("card", "player")
        return f"If {value} comes first" * bool(named), ()
    if mark.rivals(words):
        return f"If the one that counts is the {('greater', 'lesser')[pick.option]}, {value}", ()
    if mark.is_a_term(words) and pick.site.names[-1:] == ("value",):
        said = words.say(site.subject, mark.arguments(words), value, mark.me(words))
        return f"If {said}", tuple(r for r, v in mark.verdicts(words).items() if v == value)
    return f"If {value} is picked", ()


def _goes_first(notation: Notation, narrator: Narrator, mark: Mark, step: Step) -> str:
    """The waiting action, or the event, that this side of an order begins with."""
    words, pick = narrator.words, step.picks[mark.note.picks]
    if pick.site.names == ("waiting",):
        waiting = list(narrator.positions.under_way(mark.before))
        return f"If what resolves first is that {waiting[pick.option]}"
    notes = notation.interpreter.replay(mark.before, step.entry, step.choices, trace=True).notes
    for note in notes:
        if note.picks > mark.note.picks and note.site.role is Role.RAISED:
            return f"If {words.rule(note.site.subject)} goes first"
    return ""


def what_happens(narrator: Narrator, before: Position, contrast: Difference) -> list[str]:
    """What each side does that the other does not."""
    steps = contrast.one, contrast.other
    if contrast.deciders is not None:
        return [_decides(narrator, who, contrast.deciders) for who in contrast.deciders]
    if any(step.refusals for step in steps):
        allowed = narrator.action(before, next(step for step in steps if not step.refusals))
        return [
            "the move is not allowed" if s.refusals else f"it is allowed: {allowed}" for s in steps
        ]
    ends = [step.position for step in steps if step.position is not None]
    if len(ends) < len(steps):
        return [
            _some(narrator.changes(before, s.position)) if s.position else _cut(s) for s in steps
        ]
    own = narrator.contrast(before, ends)
    if contrast.odds is not None:
        what = _some(own[0] or narrator.changes(before, ends[0]))
        return [f"with a chance of {odds}, {what}" for odds in contrast.odds]
    likelier = "more often, " * (contrast.how == "odds")
    return [likelier + _some(each) for each in own]


def _decides(narrator: Narrator, who: int, both: tuple[int, int]) -> str:
    name = {CHANCE: "chance", REFEREE: "the referee"}.get(who) or narrator.words.seat(who)
    return f"{name} decides" + " knowing something else" * (both[0] == both[1])


def _cut(step: Step) -> str:
    assert step.cut is not None
    floor = next((site.bound for site in step.faults if site.bound), None)
    if floor is not None:
        return f"{spaced(floor.name)} would go below {floor.low}, which no rule covers"
    return f"the model stops here: {step.cut.text}"


def _some(changes: list[str]) -> str:
    return "; ".join(changes[:_CHANGES] + ["and more"] * (len(changes) > _CHANGES)) or _NOTHING
