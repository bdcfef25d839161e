"""Questions of what comes first: what has to, and what a seat that plays by itself goes for."""

from __future__ import annotations

from dataclasses import replace

from ...ask.question import Asked, Can, Value
from ..meaning import (
    ME,
    Cards,
    Clause,
    Count,
    Frame,
    Pronoun,
    Trait,
    UnclearError,
)
from ..scenes.calls import Call, Extras
from ..scenes.mechanics import spent
from ..scenes.scene import Figure
from ..scenes.telling import Teller
from . import outcomes, permission

_MOST_SPENT = 16


def about_order(teller: Teller, clause: Clause, extras: Extras) -> Asked | None:
    """None if the question has no "before", "first" or "strongest"."""
    bare = replace(clause, marks=frozenset(), extras=())
    automaton = bool(clause.frames) and teller.cast.is_automaton(clause.subject)
    if any(getattr(each, "rank", None) for each in clause.objects) and clause.frames:
        extras.take("first")
        return by_rank(teller, clause, extras)
    other, said = extras.take("before_that"), extras.take("before")
    if (other or said) and (not clause.frames or (other and (said or len(clause.objects) != 1))):
        raise UnclearError
    later = replace(bare, objects=(other.value,)) if other else said.value if said else None
    if later is None and clause.frames and extras.has("first"):
        if automaton and len(clause.objects) != 1:
            raise UnclearError
        if automaton:
            later = replace(bare, objects=(ME,))
        elif clause.mode == "must":
            others = (
                Cards(article="another") if isinstance(e, Cards) else e for e in clause.objects
            )
            later = replace(bare, objects=tuple(others))
        if later or (clause.mode == "can" and (extras.has("if") or teller.scene.figures)):
            extras.take("first")
    if later is None:
        return None
    if automaton or clause.mode == "must":
        return (prefers if automaton else must_first)(teller, clause, later, extras)
    if clause.mode != "can":
        raise UnclearError
    return _may_first(teller, clause, later, extras)


def _may_first(teller: Teller, first: Clause, later: Clause, extras: Extras) -> Asked:
    """The one can be done with the other's cards still there, and the other after it."""
    phases = [each for each in later.extras if each.kind == "phase"]
    if Pronoun("it") in later.objects and all(frame.kind == "event" for frame in later.frames):
        raise UnclearError
    if teller.scene.pick("before", "also", ["first", "later"]) == "first":
        extras.left += phases
        if any(isinstance(each, Cards) and (each.name or each.owner) for each in later.objects):
            subject = later.subject or first.subject
            teller.tell(replace(later, subject=subject, marks=frozenset({"not"}), extras=()))
        return teller.ask(first, extras)
    teller.tell(replace(first, marks=frozenset(), extras=()))
    extras.left += [each for each in later.extras if each not in phases]
    return teller.ask(replace(later, marks=later.marks | {"can"}), extras)


def must_first(teller: Teller, first: Clause, then: Clause, extras: Extras) -> Asked:
    """One thing must come first if, while its card is there, the other cannot be done."""
    scene, binder = teller.scene, teller.binder
    call = binder.bind(binder.choose(first, ("action", "event")), first, Extras(()))
    if len(call.figures()) != 1 or scene.convert:
        raise UnclearError
    figure = call.figures()[0]
    figure.owner, figure.aside = figure.owner or teller.cast.opponent(), True
    others = [
        f for f in scene.figures if f is not figure and f.side == figure.side and not f.filler
    ]
    if then.first == Cards(article="another") and len(others) == 1:
        then = replace(then, objects=(others[0], *then.objects[1:]))
    if not binder.frames(then, "action"):  # to get rid of a card is first to attack it
        aimed = (
            a
            for a in scene.survey.aimed_actions()
            if len(a.parameters) == 2 and spent(a.parameters[1])
        )
        then = replace(
            then,
            frames=tuple(Frame("action", a.name, "me", (a.parameters[0].name,)) for a in aimed),
        )
    extras.left += then.extras
    found = teller.ask(
        replace(then, subject=then.subject or ME, marks=then.marks | {"can"}), extras
    )
    aimed_at = (
        p
        for a in scene.survey.actions
        if isinstance(found, Can) and a.name in found.move
        for p in a.parameters
    )
    if not any(each.domain.startswith("opponent") for each in aimed_at):
        raise UnclearError
    scene.convert = permission.opposite
    return found


def prefers(teller: Teller, first: Clause, second: Clause, extras: Extras) -> Asked:
    """With just enough for the card, whether the one is done and the other is not."""
    scene = teller.scene
    teller.conditions(extras, teller.cast.seat(first.subject))
    calls = [_call(teller, replace(each, subject=first.subject)) for each in (first, second)]
    if scene.steps or not any(call.figures() for call in calls):
        raise UnclearError
    _just_enough(teller, calls[0].actor)
    if not teller.own_phase():
        raise UnclearError
    one, other = (f"happens {call.text(True)}" for call in calls)
    scene.checks.append((f"({one}) != ({other})", len(scene.steps)))
    return Value(one)


def _call(teller: Teller, clause: Clause) -> Call:
    binder = teller.binder
    if teller.cast.is_seat(clause.first) and not binder.frames(clause, "action"):
        at_seats = (
            a
            for a in teller.scene.survey.actions
            if a.parameters and a.parameters[0].domain == "opponents"
        )
        clause = replace(
            clause,
            verb="",
            frames=tuple(Frame("action", a.name, "me", (a.parameters[0].name,)) for a in at_seats),
        )
    frames = binder.frames(clause, "action", "event")
    if not frames or any(
        e.kind not in ("before", "before_that", "first", "if") for e in clause.extras
    ):
        raise UnclearError
    call = binder.bind(frames[0], clause, Extras(()))
    for figure in call.figures():
        figure.owner = figure.owner or teller.cast.me
        figure.traits += [] if figure.name else _unmarked(teller, figure)
    binder.place(call, first=False)
    return call


def _unmarked(teller: Teller, figure: Figure) -> list[Trait]:
    flags = (c.name for c in teller.scene.game.columns.values() if c.type.form == "flag")
    return [
        Trait("column", n, negated=True) for n in flags if n not in (t.name for t in figure.traits)
    ]


def _just_enough(teller: Teller, seat: str) -> None:
    scene = teller.scene
    for pool in scene.survey.pools:
        if f"{seat}.{pool}" not in scene.facts:
            scene.state(f"{seat}.{pool}", scene.pick("just", "else", range(1, _MOST_SPENT)))
            scene.checks += [
                (f"happens {each.name}", 1) for each in scene.survey.aimed_actions()[:1]
            ]


def spares(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """To skip a card is not to aim anything at it."""
    survey = teller.scene.survey
    frames = tuple(
        Frame("action", a.name, "me", (a.parameters[0].name,)) for a in survey.aimed_actions()
    )
    if teller.cast.seat(clause.subject) not in survey.automata:
        raise UnclearError
    return outcomes.negation(teller.ask(replace(clause, verb="", frames=frames), extras))


def by_rank(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Does it go for the one with the most ...": of two, with enough for just one of them."""
    scene, cards = teller.scene, clause.first
    extreme, column = cards.rank
    column = column or scene.survey.toughness()
    values = sorted(
        {
            n
            for c in scene.survey.fitting(cards.traits)
            if isinstance(n := c.values.get(column), int)
        }
    )
    if len(values) < 2 or len(clause.objects) != 1 or cards.clauses:
        raise UnclearError
    pair = [
        replace(
            cards, rank=None, article="a", traits=(*cards.traits, Trait("column", column, Count(n)))
        )
        for n in values[:2]
    ]
    first, second = (
        replace(clause, objects=(each,), extras=())
        for each in pair[:: -1 if extreme == "most" else 1]
    )
    for pool in scene.survey.pools:
        scene.state(f"{teller.cast.seat(clause.subject)}.{pool}", values[1])
    return prefers(teller, first, second, extras)
