"""An assumption as a question for the designer, with its play and both outcomes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ....grammar.core import Bound, Position, Role
from ....grammar.model import Game
from ...engine.budget import Budget
from ...engine.interpreter import Note, Step
from ...explain import Narrator, Words, sentence, spaced
from ...explain.english import PREPOSITIONS, quoted
from ...search.compare import Difference
from ...search.decisions import KIND, Decision, Variations
from ...search.faults import Cause
from ...search.faults.judge import running
from ...search.mimic import Mimic
from ...search.routes import Route
from ..findings import INVENTED, cites_of, fingerprint
from ..knowledge import Knowledge
from ..outcomes import what_happens
from ..results import Finding, Outcome
from ..variant import Variant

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
    note = _where_tested(decision, varied) if decision.form == "timing" else None
    happens = what_happens(narrator, before, found)
    if decision.form == "if able":
        happens = ["the step is left out, and the rest is done", "the move cannot be made"]
    elif decision.form == "action":
        happens = [f"it is allowed: {narrator.action(before, one)}", "the move is not allowed"]
    fullest = other if one.refusals else one  # a refused move may lack some of its arguments
    cases = "As the rules are written", _other_case(narrator.words, decision, rules, varied)
    ends = (
        notation.write_position(each.position) if each.position else None for each in (one, other)
    )
    made_moves = route.steps[:-1] + (step,) * (not step.refusals)
    play = notation.write_play(route.start, made_moves)
    details = list(_readings_needed(variant, variations, decision, before, route.steps[-1]))
    if any(card.origin != "game" and card.name in play for card in game.cards):
        details.append(INVENTED)
    return Finding(
        decision.cause.id,
        KIND,
        False,
        tuple(rules),
        cites_of(game, rules),
        _question(alone, decision, before, found, note or _at_work(decision, written), rules),
        "reached",
        notation.write_position(before),
        play,
        tuple(details),
        moves=tuple(narrator.play(route.start, made_moves)),
        situation=() if step.entry.kind == "setup" else tuple(narrator.situation(before)),
        move=sentence(narrator.action(before, fullest)),
        outcomes=tuple(
            Outcome(*each[:2], (), each[2]) for each in zip(cases, happens, ends, strict=True)
        ),
        _fingerprint=fingerprint(game, [decision.rule]),
    )


def _question(
    narrator: Narrator,
    decision: Decision,
    before: Position,
    found: Difference,
    note: Note | None,
    rules: list[str],
) -> str:
    words, one, other = narrator.words, found.one, found.other
    action, answer = narrator.action(before, other if one.refusals else one), "yes"
    ours, theirs = narrator.contrast(before, [each.position or before for each in (one, other)])
    rule = words.game.rules[decision.rule]
    texts = words.values(note.site, note.values) if note else []
    if decision.form == "timing":
        when = words.occasion(note.site.subject, texts) if note else f"when {action}"
        first = words.rules(rules[1:2])
        asked, answer = f"{when}, does {first} act first{_so_that(theirs)}", "no"
    elif decision.form == "wait":
        early = f"does {words.rule(rule.name)} act before the move is over"
        asked = f"when {action}, {early}{_so_that(ours)}"
    elif decision.form == "overrides" and rule.cites and not rule.implied:
        asked = f"where both apply, does {words.rule(rule.name)} beat {words.rules(rules[1:2])}"
    elif decision.form == "if able" and note is not None and note.site.role is Role.FAILED:
        why = narrator.failure(note, before, one)
        asked = f"when {action} and {why}, is that step simply left out"
    elif decision.form != "otherwise" and (said := words.sentence_of(rule.name)):
        asked = f"is this meant: {said}"
    elif decision.form in ("otherwise", "value") and note is not None:
        said = words.say(note.site.subject, texts[:-1], texts[-1], narrator.actor(before, one))
        asked = "where no rule says otherwise, " * (decision.form == "otherwise")
        asked += f"is it right that {said}"
    elif one.refusals or other.refusals or decision.form == "action":
        asked, answer = f"is it allowed that {action}", "no" if one.refusals else "yes"
    else:
        fact = [*ours, f"it goes as {words.rule(rule.name)} has it"][0].removeprefix("now ")
        asked = f"when {action}, is it right that {fact}"
    return f"{sentence(words.of_anyone(asked) + '?')} The rules as written say {answer}; {_SILENT}."


def _so_that(facts: list[str]) -> str:
    return f", so that {facts[0].removeprefix('now ')}" if facts else ""


def _at_work(decision: Decision, traced: Step) -> Note | None:
    return next((note for note in traced.notes if note.site in decision.sites), None)


def _where_tested(decision: Decision, varied: Step) -> Note | None:
    """The point of a move just before which a standing rule first acts, when it is tested there."""
    acted = False
    for note in varied.notes:
        if acted and note.site in decision.sites:
            return note
        acted |= _is_a_watcher(note)
    return None


def _is_a_watcher(note: Note) -> bool:
    return note.site.role is Role.APPLIED and note.site.text == "whenever"


def _meeting(game: Game, decision: Decision, written: Step, varied: Step) -> list[str]:
    """The decision's own rule, and the few printed ones whose meeting it settles."""
    note = _at_work(decision, written)
    near = list(game.rules[decision.rule].overrides)
    if decision.form == "timing":
        near = [each.site.rules[0] for each in varied.notes if _is_a_watcher(each)][:1]
    elif note is not None and note.site.role is Role.DEFEATED:
        near = list(note.site.rules[:2])
    if note is not None:
        subject, earlier = note.site.subject, written.notes[: written.notes.index(note)]
        roles = (Role.APPLIED, *[Role.FAILED] * (decision.form == "otherwise"))
        spoke = (n.site for n in written.notes if n.site.role in roles)
        near += [site.rules[0] for site in spoke if site.subject == subject and site.rules]
        near += [subject, *running(earlier)[::-1]]
    others = (name for name in dict.fromkeys(near) if name != decision.rule and name in game.rules)
    named = [name for name in others if game.rules[name].cites or name in near[:1]]
    return [decision.rule, *(name for name in named if not game.rules[name].builtin)][
        : 1 + _MEETING
    ]


def _other_case(words: Words, decision: Decision, rules: list[str], varied: Step) -> str:
    if decision.form in ("otherwise", "value"):
        notes = [n for n in varied.notes if n.site.subject == decision.rule]
        since = notes[next((at for at, n in enumerate(notes) if n.site in decision.sites), 0) :]
        for note in (each for each in since if each.site.role is Role.VALUE):
            *arguments, value = words.values(note.site, note.values)
            return f"If {words.say(decision.rule, arguments, value)}"
    if decision.form == "if able":
        return "If the step has to be done"
    if decision.form == "timing":
        return f"If {words.rules(rules[1:2])} acts first"
    if decision.form == "wait":
        return f"If {words.rule(decision.rule)} waits until the move is over"
    if decision.form == "overrides" and rules[1:]:
        return f"If {words.rule(rules[1])} prevails"
    return f"Without {words.rule(decision.rule)}"


def _readings_needed(
    variant: Variant, variations: Variations, decision: Decision, before: Position, step: Step
) -> Iterator[str]:
    """Those under whose rivals the same move can be made, and raises no such doubt."""
    game, run = variant.game, variant.interpreter.run
    consulted = (note.site.subject for note in step.notes if note.site.role is Role.READING)
    for ambiguity in (game.ambiguities[name] for name in dict.fromkeys(consulted)):
        cell = ambiguity.array.offset
        others = (n for n in range(len(ambiguity.readings)) if n != before[cell])
        read = ((*before[:cell], n, *before[cell + 1 :]) for n in others)
        made = [p for p in read if run(p, step.entry, Mimic(game, step.picks).choose).position]
        if made and not any(variations.difference(decision, each, step) for each in made):
            reading = quoted(spaced(ambiguity.readings[before[cell]]))
            yield f"It arises where {quoted(spaced(ambiguity.name))} is read as {reading}."


def _past(words: Words, bound: Bound) -> str:
    """To follow "Can"."""
    game = words.game
    if bound.kind == "responses":
        return f"more than {bound.high} actions wait for responses at once"
    owners = {"player": "a player", "card": "a card"}
    if zone := game.zones.get(bound.name):
        place = words.state(zone, owners.get(zone.holder.form))
        place = f"the stack {zone.name} a card" if zone.name in PREPOSITIONS else place
        return f"{place} hold more than {bound.high} cards"
    variable = next((each for each in game.variables if each.name == bound.name), None)
    noun = variable and words.state(variable, owners.get(variable.holder.form))
    lower = f", or less than {bound.low}" * (bound.low < 0)
    return f"{noun or f'the {spaced(bound.name)}'} be more than {bound.high}{lower}"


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
        asked = _past(narrator.words, bound)
        yield Finding(
            Cause(KIND, bound.name, ("bound",)).id,
            KIND,
            False,
            tuple(rules),
            cites_of(game, rules),
            f"Can {asked}? The rules as written stop there; {_SILENT}.",
            "reached",
            notation.write_position(before),
            notation.write_play(route.start, route.steps),
            moves=tuple(narrator.play(route.start, route.steps)),
            situation=tuple(narrator.situation(before)),
            move=sentence(narrator.action(before, step)),
            outcomes=(
                Outcome("As the rules are written", "the model stops here"),
                Outcome("With no such limit", "the move is carried out"),
            ),
            _fingerprint=fingerprint(game, rules, step.cut.text),
        )
