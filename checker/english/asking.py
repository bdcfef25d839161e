"""From a parsed sentence to a formal question: which kind it is, and who makes sense of it."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..ask.question import (
    Asked,
    Can,
    Ever,
    Explain,
    Extreme,
    Moves,
    Possibly,
    Question,
    Value,
    WhatHappens,
)
from .kinds import (
    causes,
    chances,
    decks,
    groups,
    lasting,
    limits,
    ordering,
    outcomes,
    permission,
    verbs,
    worded,
)
from .meaning import (
    ANY,
    HOW_MANY,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Extra,
    Pronoun,
    Quantity,
    Query,
    Seat,
    UnclearError,
    parts,
)
from .scenes.calls import Extras
from .scenes.scene import Pick, Plan, Scene
from .scenes.survey import Survey
from .scenes.telling import Teller
from .tidying import expected, tidied

_FAR = 999


def plan(
    survey: Survey,
    query: Query,
    given: Sequence[str],
    choices: Mapping[str, int],
    picks: dict[str, Pick],
) -> Plan:
    """Fills `picks` with what was open, even if no question comes of it."""
    scene = Scene(survey, given, choices)
    try:
        return _plan(Teller(scene, _clause), query)
    finally:
        picks.update(scene.picks)


def situation(survey: Survey, said: Sequence[Extra], given: Sequence[str]) -> Question:
    """What statements alone come to, with each open pick at its first option."""
    teller = Teller(Scene(survey, given, {}), _clause)
    extras = Extras(tidied(survey, Query("moves", None, tuple(said))).extras)
    teller.prepare(extras)
    teller.conditions(extras)
    extras.done()
    return teller.scene.plan(Moves(), teller.cast.me).question


def _plan(teller: Teller, query: Query) -> Plan:
    clause = query.about if isinstance(query.about, Clause) else None
    extras = Extras(query.extras + (clause.extras if clause else ()))
    scene, asked = teller.scene, None
    own = [each.kind for each in clause.extras] if clause else []
    if "afterwards" in own and "if" not in own[: own.index("afterwards")]:
        extras.take("afterwards")  # after a condition, it may say when that comes
    if clause:
        _check_reach(query, clause, extras)
    if not (clause and clause.verb == "join"):
        teller.prepare(extras)
    if clause and query.kind == "clause":
        scene.existential = "ever" in clause.marks
        for kind in (limits.about_a_gap, decks.about_a_deck, groups.about_a_group):
            asked = asked or kind(teller, clause, extras)
    if clause and asked is None:
        _note_topic(teller, clause)
        early = Extras(
            tuple(
                e
                for e in query.extras
                if e.kind == "if" and query.kind != "chance" and not _looks_ahead(e)
            )
        )
        extras.left = [each for each in extras.left if each not in early.left]
        teller.early = tuple(early.left)
        teller.conditions(early)
    asked = asked or _asked(teller, query, extras)
    if expected(query) == "number":
        extras.take("usual")  # a roll that is not spoken of is a middling one
    extras.done()
    teller.settled()
    if scene.existential and not (
        isinstance(asked, Ever) or getattr(asked, "over", "") in ("any", "deck")
    ):
        scene.only_yes = True  # only a proof shows "never"
    return scene.plan(_as_provided(teller, asked, expected(query)), teller.cast.me)


def _check_reach(query: Query, clause: Clause, extras: Extras) -> None:
    """Turns down phrases whose reach the scene would get wrong."""
    if extras.total and Seat("each") in parts(clause):
        raise UnclearError("ask about one player")
    for one, then in itertools.pairwise((*clause.extras, *query.extras)):
        tool = then.value[0] if then.kind == "with" else None
        acts = one.kind == "if" and one.value[-1].frames and one.value[-1].objects
        if acts and isinstance(tool, Cards) and tool.name and not tool.place:
            raise UnclearError  # "if I burn it with Torch": that is part of the condition


def _looks_ahead(condition: Extra) -> bool:
    """ "If it is red, can my card ...": what "it" is has yet to be said."""
    said = (e for e in parts(condition) if isinstance(e, Cards | Amount) or e == Pronoun("it"))
    return next(said, None) == Pronoun("it") or condition.value[0].subject == Pronoun("it")


def _note_topic(teller: Teller, clause: Clause) -> None:
    """What the question is about tells how to take its conditions."""
    subject = clause.subject
    teller.agent = subject if isinstance(subject, Seat) and not subject.clauses else None
    if isinstance(subject, Cards):
        teller.agent = Pronoun("subject")
    about = [e.measure for e in (subject, *clause.objects) if isinstance(e, Amount | Quantity)]
    teller.topic = next((each for each in about if each.name), None)
    counted = [e for e in clause.objects if isinstance(e, Cards) and e.count == HOW_MANY]
    counted = counted or [e for e in clause.objects if getattr(e, "article", "") == "another"]
    if counted or (HOW_MANY in clause.objects and not about):
        teller.topic_cards = Cards(traits=counted[0].traits if counted else ())
    teller.modest = "can" in clause.marks
    teller.asks_number = clause.verb in ("now", "left") or HOW_MANY in clause.objects
    teller.by_play = "can" not in clause.marks and clause.verb in ("win", "lose", "survive")


def _as_provided(teller: Teller, asked: Asked, kind: str) -> Asked:
    """Over just those ways of making the moves that the question tells of."""
    scene = teller.scene
    if not scene.provided:
        return asked
    met = " and ".join(f"({each})" for each in scene.provided)
    scene.premises.append(Possibly(met))
    if asked == Possibly("yes"):
        scene.premises[-1] = asked
    if isinstance(asked, Possibly):
        return replace(asked, condition=f"{met} and ({asked.condition})")
    if not isinstance(asked, Value) or not kind:
        raise UnclearError
    most = scene.pick("provided", "reading", [True, False], ["at best", "at worst"])
    if kind == "number":
        amount = f"(if {met} then {asked.expression} else {0 if most else _FAR})"
        return Extreme("most" if most else "least", amount)
    if not most:
        scene.doubted = tuple(map(permission.opposite, scene.doubted))
        before = scene.convert or (lambda reply: reply)
        scene.convert = lambda reply: before(permission.opposite(reply))
    return Possibly(f"{met} and {'' if most else 'not '}({asked.expression})")


def _asked(teller: Teller, query: Query, extras: Extras) -> Asked:
    scene, cast, about = teller.scene, teller.cast, query.about
    if query.kind == "explain":
        return Explain(about)
    if query.kind == "tally":
        return Value(str(scene.pick("tally", "reading", _tallies(scene.survey, about))))
    if query.kind == "moves":
        actor = cast.seat(about) if cast.is_seat(about) else ""
        if not actor:
            raise UnclearError
        teller.conditions(extras, actor)
        if turn := extras.take("turn"):
            teller.stage(cast.seat(turn.value))
        if phase := extras.take("phase"):
            scene.state("phase", phase.value)
        extras.take("this_turn")
        teller.stage(teller.turn or actor)
        return Moves()
    if query.kind == "happens":
        if isinstance(about, Quantity):
            lasting.stays(teller, about, None, extras)
        else:
            holder = about and (cast.seat(about) if cast.is_seat(about) else cast.figure(about))
            teller.by_play = True
            teller.conditions(extras, holder)
            if not scene.steps and not extras.left:
                scene.doubted += ("nothing", [])
            outcomes.afterwards(teller, extras, holder or cast.me)
        return WhatHappens()
    if query.kind == "chance":
        return chances.chance(teller, about, extras)
    if query.kind == "why":
        found = _clause(teller, replace(about, marks=about.marks - {"not"}), extras)
        return replace(found, why_not="not" in about.marks) if isinstance(found, Can) else found
    return _clause(teller, about, extras)


def _tallies(survey: Survey, what: str) -> list[int]:
    if what == "faces":
        return [high - low + 1 for low, high in survey.dice()]
    if what == "decks":
        decks = [zone.holder.form for zone in survey.game.zones.values() if zone.shuffled]
        return [len(decks)] if set(decks) == {"game"} else []
    return sorted(survey.turn_lengths())


def _clause(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if "not" in clause.marks:
        raise UnclearError("ask it without `not`: a yes or no to that could be taken either way")
    if "loosely" in clause.marks:
        raise UnclearError
    if clause.subject == Pronoun("it") and teller.rolled is not None and not teller.scene.figures:
        clause = replace(clause, subject=ME)  # "does that succeed"
    if found := _of_all_play(teller, clause, extras) or ordering.about_order(
        teller, clause, extras
    ):
        return found
    tool = clause.first if clause.verb == "use" and clause.mode == "can" else None
    if isinstance(tool, Cards) and [trait.kind for trait in tool.traits] == ["says"]:
        return causes.by_effect(teller, tool, extras)
    if not clause.frames:
        return verbs.general(teller, clause, extras)
    if teller.binder.frames(clause, "action", "term", "variable", "event"):
        return worded.worded(teller, clause, extras)
    return causes.by_means_of(teller, clause.subject, replace(clause, subject=ME), extras)


def _of_all_play(teller: Teller, clause: Clause, extras: Extras) -> Asked | None:
    """Whether an event ever happens to named cards, in any play from setup."""
    events, said = teller.binder.frames(clause, "event"), list(parts(clause))
    named = all(each.name for each in said if isinstance(each, Cards))
    counted = any(isinstance(each, Count) and each != ANY for each in said)
    if "ever" not in clause.marks or not events or not named or counted or extras.left:
        return None
    call = teller.binder.bind(events[0], clause, extras)
    for figure in call.figures():
        if figure.state:
            raise UnclearError
        figure.last_use = ("box", "")
    return Ever(f"happens {call.text(True)}")
