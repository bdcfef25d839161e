"""Pairs that play did not bring together: a proof that they never meet, or a position to try."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...grammar import core, walk
from ...grammar import tree as t
from ...grammar.core import Position, Site
from ...grammar.model import Game
from ...solver import goals
from ...solver.results import Difference, Impossible, Unknown, Witness
from ..engine.budget import Budget
from ..explain.english import spaced
from ..search.groups import traits_of
from ..search.groups.influence import Effect
from ..search.groups.traits import speakers, words_in
from ..search.proofs import Proofs
from ..search.routes import Play
from .analysis import Analysis
from .meetings import Key
from .parties import Party
from .trials import AT_WORK

if TYPE_CHECKING:
    from ...solver.solver import Solver


class Question(NamedTuple):
    kind: Literal["keywords", "cards", "rules", "readings"]
    names: tuple[str, ...]

    def is_answered_by(self, key: Key) -> bool:
        return key.level == self.kind and set(self.names) <= {*key.first, *key.second}


@dataclass(frozen=True, slots=True)
class Reply:
    never: bool
    basis: str
    guides: tuple[Play, ...] = ()  # moves that may show a meeting, from positions that may arise


def replies(
    analysis: Analysis,
    questions: Sequence[Question],
    samples: Iterable[Position],
    work: int,
    budget: Budget,
) -> dict[Question, Reply]:
    # To the solver a table that can be swapped is free, so it gets the game with none.
    game = analysis.game.rulebook.compile(replace(analysis.game.options, switches=False))
    found: dict[Question, Reply] = {}
    asked: dict[Question, Callable[[Solver], object]] = {}
    for question in questions:
        if question.kind == "readings":
            asked[question] = partial(_readings, question.names[0])
            continue
        one, other = (_sources(analysis, question, name) for name in question.names)
        found[question] = _from_graph(analysis, question, one, other)
        if found[question].never or not _are_rival_cases(analysis, one | other):
            continue
        if _cards_of(game, one).isdisjoint(_cards_of(game, other)):
            found[question] = Reply(True, "they are for different cards, and no move asks of two")
        else:
            ours, theirs = (_marks(game, rules) for rules in (one, other))
            asked[question] = partial(_find, goals.AllOf(goals.Passed(ours), goals.Passed(theirs)))
    for question, result in Proofs(game, None, budget, samples).settle(asked, work).items():
        found[question] = _from_solver(game, question, result)
    return found


def _readings(name: str, solver: Solver) -> object:
    return solver.readings(name)


def _find(goal: goals.Goal, solver: Solver) -> object:
    return solver.find(goal)


def _party(analysis: Analysis, question: Question, name: str) -> Party | None:
    parties = analysis.asked or [*analysis.keywords.values()] * (question.kind == "keywords")
    return next((party for party in parties if party.name[0] == name), None)


def _sources(analysis: Analysis, question: Question, name: str) -> set[str]:
    """Every declaration through which it could have an effect."""
    game, party = analysis.game, _party(analysis, question, name)
    if party is None:
        return {name}
    topic = next((each for each in analysis.topics if each.name == name), None)
    column = party.column.name if party.column else topic.column if topic else ""
    sources = set(party.rules)
    if topic and topic.form == "card":  # any move may treat it as it treats other cards
        traits = (trait for trait in traits_of(game) if party.kinds.intersection(trait.kinds))
        sources.update(rule for trait in traits for rule in trait.rules + trait.readers)
        return sources or {entry.name for entry in game.program.entries} & game.rules.keys()
    return sources.union(speakers(game).get(("any", column), ()))


def _from_graph(analysis: Analysis, question: Question, one: set[str], other: set[str]) -> Reply:
    for name, sources in zip(question.names, (one, other), strict=True):
        if not sources:
            return Reply(True, f"no rule speaks of {spaced(name)}")
    ours, theirs = analysis.influence.reach(one), analysis.influence.reach(other)
    shared = sorted((node for node in ours if node in theirs), key=lambda n: ours[n] + theirs[n])
    if not shared:
        return Reply(
            True, "nothing that one bears on, however far it is followed, is touched by the other"
        )
    near = shared[0] if isinstance(shared[0], Effect) else Effect("state", shared[0])
    what = spaced(near.name) if near.kind == "state" else "which moves are allowed"
    return Reply(False, f"both bear on {what}")


def _marks(game: Game, rules: set[str]) -> list[Site]:
    return [site for site in game.program.sites if site.role in AT_WORK and site.rules[0] in rules]


def _are_rival_cases(analysis: Analysis, names: set[str]) -> bool:
    """Whether it is enough to show that no move has two of these rules at work.

    So it is for cases of one term that no move asks twice, where some move is always allowed: then
    neither can silence the other, and they cannot leave a player stuck between them.
    """
    game, entries = analysis.game, analysis.game.program.entries
    rules = [game.tree.definitions.get(name) for name in names]
    if not all(rule and rule.kind == "rule" for rule in rules):
        return False
    clauses = [
        each for rule in rules if rule for each in rule.clauses if not isinstance(each, t.Directive)
    ]
    terms = {
        c.pattern.subject if c.pattern and isinstance(c, t.Case | t.Modifier) else None
        for c in clauses
    }
    if len(terms) != 1 or (term := terms.pop()) is None:
        return False
    free = {
        p for e in analysis.free_moves if e.kind == "action" for p in game.signatures[e.name].phases
    }
    near = analysis.influence.reach([term.name], 4)
    guarded = {node.name for node in near if isinstance(node, Effect) and node.kind == "moves"}
    once = all(_times(game, (*each.offer, *each.body), term.name, {}) < 2 for each in entries)
    return not term.parameters or (once and guarded <= free)


def _cards_of(game: Game, rules: Iterable[str]) -> set[int]:
    """The kinds that these cases may hold of, as the term's first argument, by what is printed."""
    kinds: set[int] = set()
    for clause in (each for name in rules for each in game.tree.definitions[name].clauses):
        slots = clause.pattern.slots if clause.pattern else ()
        card, fitting = slots[0].name if slots else None, set(range(len(game.cards) + 1))
        tests = clause.when.operands if isinstance(clause.when, t.And) else (clause.when,)
        for test in (*tests, *(slot.implied for slot in slots[:1])):
            match test:
                case t.Compare(sign="=", left=t.Local(name=name), right=t.Constant() as named):
                    if name is card and named.type.form == "kind":
                        fitting &= {named.value}
                case t.Has(
                    subject=t.Local(name=name),
                    attribute=t.Heading() as column,
                    value=t.Constant() as word,
                ):
                    if name is card:
                        own = game.columns[column.name]
                        fitting &= {c.kind for c in game.cards if word.word in words_in(own, c)}
        kinds |= fitting
    return kinds


def _times(game: Game, code: Iterable[walk.Node], term: str, calls: dict[str, int]) -> int:
    """At most how often the code asks the term, where any loop counts as twice."""
    total = 0
    for node in code:
        looping = isinstance(node, core.Fold | core.For | core.While)
        total += _times(game, walk.children(node), term, calls) * (1 + looping)
        if isinstance(node, core.Mark):
            total += node.site.role is core.Role.VALUE and node.site.subject == term
        elif isinstance(node, core.Call):
            if node.function not in calls:
                function = game.program.functions[node.function]
                asks = any(
                    s.subject == term for s in walk.Footprints(game.program).of([node]).sites
                )
                calls[node.function] = 2 * asks  # while it is being counted, in case it recurs
                calls[node.function] = _times(game, (*function.body, function.result), term, calls)
            total += calls[node.function]
    return total


def _from_solver(game: Game, question: Question, result: object) -> Reply:
    if isinstance(result, Impossible):
        claim = (
            "no move tells the readings apart"
            if question.kind == "readings"
            else "no move has both at work"
        )
        if result.bounds:
            passed = "; ".join(dict.fromkeys(site.text for site in result.bounds))
            return Reply(False, f"{claim} within bounds that play may pass: {passed}")
        return Reply(
            True, claim + f", given that {'; '.join(result.invariants)}" * bool(result.invariants)
        )
    if isinstance(result, Unknown):
        return Reply(False, result.reason)
    witnesses = [result.one, result.other] if isinstance(result, Difference) else [result]
    plays = (
        Play(each.position, ((game.program.entries.index(each.entry), each.choices),))
        for each in witnesses
        if isinstance(each, Witness) and each.entry is not None
    )
    return Reply(False, "the solver found a position where both count, but no play", tuple(plays))
