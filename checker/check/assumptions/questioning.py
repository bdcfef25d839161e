"""An assumption as a question for the designer, with its play and both outcomes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ....grammar.core import Position, Role
from ....grammar.model import Game
from ...engine.budget import Budget
from ...engine.interpreter import Note, Step
from ...explain import Narrator, Words, sentence, spaced
from ...search.compare import Difference
from ...search.faults import Cause
from ...search.faults.judge import running
from ...search.routes import Route
from ..findings import cites_of, fingerprint
from ..knowledge import Knowledge
from ..outcomes import what_happens
from ..results import Finding, Outcome
from ..variant import Variant
from .decisions import KIND, Decision
from .varying import Variations

_SILENT = "no line that they cite says so"
_MEETING = 3  # other rules that are named


def questioned(
    variant: Variant, variations: Variations, decision: Decision, route: Route
) -> Finding:
    game, notation = variant.game, variant.notation
    before, step = route.positions[-1], route.steps[-1]
    found = variations.difference(decision, before, step)
    assert found is not None
    written, varied = (
        variations.traced(None, before, found.one),
        variations.traced(decision, before, found.other),
    )
    one, other = (each._replace(entry=step.entry) for each in (found.one, found.other))
    found = replace(found, one=one, other=other)
    if not one.refusals:
        made = variant.interpreter.replay(before, step.entry, one.choices)
        step = made if made.position == one.position else step
    narrator, alone = Narrator(notation), Narrator(notation, Words(game, by_seat=True))
    rules = _meeting(game, decision, written, varied)
    happens = what_happens(narrator, before, found)
    if decision.form == "if able":
        happens = ["the step is left out, and the rest is done", "the move cannot be made"]
    cases = "As the rules are written", _other_case(narrator.words, decision, rules, varied)
    ends = (
        notation.write_position(each.position) if each.position else None for each in (one, other)
    )
    made_moves = route.steps[:-1] + (step,) * (not step.refusals)
    return Finding(
        decision.cause.id,
        KIND,
        False,
        tuple(rules),
        cites_of(game, rules),
        _question(alone, decision, before, found, _at_work(decision, written)),
        "reached",
        notation.write_position(before),
        notation.write_play(route.start, made_moves),
        moves=tuple(narrator.play(route.start, made_moves)),
        situation=() if step.entry.kind == "setup" else tuple(narrator.situation(before)),
        move=sentence(narrator.action(before, step)),
        outcomes=tuple(
            Outcome(*each[:2], (), each[2]) for each in zip(cases, happens, ends, strict=True)
        ),
        _fingerprint=fingerprint(game, [decision.rule]),
    )


def _question(
    narrator: Narrator, decision: Decision, before: Position, found: Difference, note: Note | None
) -> str:
    words, one, other = narrator.words, found.one, found.other
    action, answer = narrator.action(before, one), "yes"
    if decision.form == "otherwise" and note is not None:
        *arguments, value = words.values(note.site, note.values)
        said = words.say(note.site.subject, arguments, value, narrator.actor(before, one))
        asked = f"where no rule says otherwise, is it right that {said}"
    elif decision.form == "if able" and note is not None:
        why = narrator.failure(note, before, one)
        asked = f"when {action} and {why}, is that step simply left out"
    elif one.refusals or other.refusals:
        asked, answer = f"is it allowed that {action}", "no" if one.refusals else "yes"
    else:
        ends = [each.position or before for each in (one, other)]
        own, theirs = narrator.contrast(before, ends)
        answer = "yes" if own or not theirs else "no"
        fact = [*own, *theirs, f"it goes as {words.rule(decision.rule)} has it"][0]
        asked = f"when {action}, is it right that {fact}"
    return f"{sentence(asked + '?')} The rules as written say {answer}; {_SILENT}."


def _at_work(decision: Decision, traced: Step) -> Note | None:
    return next((note for note in traced.notes if note.site in decision.sites), None)


def _meeting(game: Game, decision: Decision, written: Step, varied: Step) -> list[str]:
    """The decision's own rule, and the few printed ones whose meeting it settles."""
    note = _at_work(decision, written)
    near = list(game.rules[decision.rule].overrides)
    if decision.form == "timing":
        near += _watchers(varied)
    if note is not None:
        subject = note.site.subject
        spoke = (n.site for n in written.notes if n.site.role in (Role.APPLIED, Role.FAILED))
        near += [site.rules[0] for site in spoke if site.subject == subject and site.rules]
        near += [subject, *running(written.notes[: written.notes.index(note)])[::-1]]
    others = (name for name in dict.fromkeys(near) if name != decision.rule and name in game.rules)
    named = [name for name in others if game.rules[name].cites or name in near[:1]]
    return [decision.rule, *(name for name in named if not game.rules[name].builtin)][
        : 1 + _MEETING
    ]


def _watchers(traced: Step) -> list[str]:
    applied = (note.site for note in traced.notes if note.site.role is Role.APPLIED)
    return [site.rules[0] for site in applied if site.text == "whenever"]


def _other_case(words: Words, decision: Decision, rules: list[str], varied: Step) -> str:
    if decision.form == "otherwise" and (note := _at_work(decision, varied)):
        *arguments, value = words.values(note.site, note.values)
        return f"If {words.say(note.site.subject, arguments, value)}"
    if decision.form == "if able":
        return "If the step has to be done"
    if decision.form == "timing":
        first = words.rules(_watchers(varied)[:1]) if _watchers(varied) else "a standing rule"
        return f"If {first} is tested before {words.rule(decision.rule)} acts"
    if decision.form == "overrides" and rules[1:]:
        return f"If {words.rule(rules[1])} prevails"
    return f"Without {words.rule(decision.rule)}"


def of_a_bound(known: Knowledge) -> Iterator[Finding]:
    """Each bound that the file declares and that play can pass."""
    for example in known.passing.values():
        variant = Variant(known.game.rulebook.compile(example.options), Budget(), 0)
        game, notation, narrator = variant.game, variant.notation, Narrator(variant.notation)
        route = example.route(variant.interpreter)
        before, step = route.positions[-1], route.steps[-1]
        if step.cut is None or (bound := step.cut.bound) is None or not bound.declared:
            continue
        traced = variant.interpreter.replay(before, step.entry, step.choices, trace=True)
        named = dict.fromkeys([bound.name, *running(traced.notes)[-1:]])
        rules = [name for name in named if name in game.rules and not game.rules[name].builtin]
        limit = f"hold more than {bound.high} cards" if bound.kind == "field" else None
        limit = limit or f"go beyond {bound.low} to {bound.high}"
        yield Finding(
            Cause(KIND, bound.name, ("bound",)).id,
            KIND,
            False,
            tuple(rules),
            cites_of(game, rules),
            f"Can the {spaced(bound.name)} {limit}? The rules as written stop there; {_SILENT}.",
            "reached",
            notation.write_position(before),
            notation.write_play(route.start, route.steps),
            moves=tuple(narrator.play(route.start, route.steps)),
            situation=tuple(narrator.situation(before)),
            move=sentence(narrator.action(before, step)),
            outcomes=(
                Outcome("As the rules are written", f"the model stops here: {step.cut.text}"),
                Outcome("With no such limit", "the move is carried out"),
            ),
            _fingerprint=fingerprint(game, rules, step.cut.text),
        )
