"""The answer to a sentence: that of all its meanings, or both answers, or none."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ...grammar import tree as t
from ...grammar.errors import error
from ...grammar.model import Game
from ..ask import expressions as e
from ..ask import questions as q
from ..ask.asking import answer
from ..ask.verdict import DEPENDS, NO, OPEN, YES, Reason, Side, Verdict
from ..engine.budget import Budget
from ..positions import facts as f
from .doubts import is_in_doubt
from .headline import headline, restated, sides_of
from .meaning import ME, Clause, Player, Query
from .ranging import Outcome, Ranger
from .reading import readings
from .scene import Table, Undecided
from .series import outcome_of
from .unfolding import Reading, Senseless
from .varying import on_a_dealt_table, varied
from .vocabulary import vocabulary_of

_FLOWS = ("gain", "loss", "event")
_MOST_SIDES = 4
_MOST_GRANTS = 6  # each may take z3
_BRIEFLY = 40  # formal questions


@dataclass(frozen=True, slots=True)
class Decision:
    question: q.Question  # for a description, the plainest card that fits it
    verdict: Verdict
    headline: str  # true by itself


def decide(
    game: Game,
    text: str,
    situation: q.Question | None = None,
    statements: Sequence[str] = (),
    budget: Budget | None = None,
    prove: bool = False,
    seed: int = 0,
) -> Decision | None:
    """Only the facts of `situation` are used. `statements` are English, and were made earlier."""
    vocabulary = vocabulary_of(game)
    found = readings(vocabulary, text, statements)
    if not found:
        return None
    ranger = Ranger(_table(game, situation), budget, seed)
    try:
        first, *others = _meant(ranger, found, granting=True)
        question = first.plan.question
        if any(each.answer != first.answer for each in others):
            verdict = answer(game, question, budget, plain=True, seed=seed)
            return _both(game, [first, *others], verdict)
        if not others:
            first = on_a_dealt_table(ranger, _with_room(ranger, first))
        question = first.plan.question
        verdict = answer(game, question, budget, prove=prove, seed=seed)
        # Of several moves that are refused, the one that something would allow is the one meant.
        for other in others if first.answer == NO and not first.exceptions else ():
            if verdict.exceptions or not _is_a_move(other.query):
                break
            theirs = answer(game, other.plan.question, budget, prove=prove, seed=seed)
            if theirs.exceptions or not (theirs.proof and theirs.proof.proved):
                first, question, verdict = other, other.plan.question, theirs
        if verdict.answer != ranger.reply(question):  # it found a card that was not to be added
            verdict = answer(game, question, budget, plain=True, seed=seed)
        if is_in_doubt(ranger, first, verdict):
            return None
        first = _with_start(ranger, varied(ranger, first, verdict))
    except Undecided:
        return None
    verdict.because += map(Reason, dict.fromkeys(first.plan.rules))
    verdict.cites += (cite for rule in first.plan.rules for cite in game.rules[rule].cites)
    line = headline(vocabulary, ranger.table, first, verdict)
    if first.answer != verdict.answer:
        verdict = replace(verdict, answer=first.answer, summary="", unless=[], exceptions=[])
    if (sides := sides_of(vocabulary, first)) and first.answer == DEPENDS:
        verdict.sides = sides
    elif sides:
        verdict.unless = [*(each.when for each in sides), *verdict.unless]
    return Decision(question, verdict, line)


def is_answered(game: Game, text: str) -> bool:
    """With little work, so that some which have an answer are passed over."""
    ranger = Ranger(_table(game, None), None, 0, _BRIEFLY)
    try:
        return bool(_meant(ranger, readings(vocabulary_of(game), text)))
    except Undecided:
        return False


def told_first(game: Game, question: q.Question, statements: Sequence[str]) -> q.Question:
    """A formal question, in the situation that some English has told."""
    ranger = Ranger(_table(game, question), None, 0)
    try:
        found = _meant(ranger, readings(vocabulary_of(game), "what can I do", statements))
    except Undecided:
        found = []
    told = {replace(each.plan.question, asked=question.asked) for each in found}
    is_named = all(card.name for each in found for card in each.query.cards if card.count)
    if len(told) != 1 or not is_named:
        message = "what is remembered is not one position, as a formal question needs"
        raise error("usage", message, fix="ask in English, or `forget` it and name the cards")
    (before,) = told
    return replace(before, after=(*before.after, *question.after))


def _meant(ranger: Ranger, found: list[Reading], granting: bool = False) -> list[Outcome]:
    """Those of the readings that borrow least, of all that make sense."""
    nil: list[Outcome] = []
    for _, alike in groupby(found, key=lambda each: each.borrowed):
        outcomes = _outcomes(ranger, list(alike))
        # A term that is 0 may just not be about such cards, or be a stock rule that is not used.
        clause = outcomes[0].query.clause if outcomes else None
        if clause and clause.kind == "term" and outcomes[0].answer == 0:
            nil = nil or outcomes * bool(any(clause.cards) or outcomes[0].query.told)
        elif outcomes:
            return outcomes
    if not nil and granting and not ranger.table.is_exact:
        ranger.grants = _MOST_GRANTS
        return _meant(ranger, found)
    if not nil:
        raise Undecided
    return nil


def _table(game: Game, situation: q.Question | None) -> Table:
    given, is_exact = (situation.given, situation.start != "plain") if situation else ((), False)
    turns = (x.value for x in given if isinstance(x, f.Equals) and x.name == "turn" and is_exact)
    me = str(next(turns, game.seats[0]))
    others = [seat for seat in game.seats if seat != me]

    def opposes(seat: str) -> bool:
        asked = q.Value(e.Call("opposes", (e.Name(me), e.Name(seat))))
        return not others[1:] or answer(game, q.Question(asked), quick=True).answer == YES

    foes = list(filter(opposes, others))
    friends = [seat for seat in others if seat not in foes]
    return Table(game, given, is_exact, me, "".join(foes[:1]), "".join(friends[:1]))


def _outcomes(ranger: Ranger, found: list[Reading]) -> list[Outcome]:
    """One for each meaning. A verb that names several deeds is one meaning: any of them."""
    meanings: dict[object, list[Reading]] = defaultdict(list)
    for each in found:
        query = each.query
        is_any = query.clause and (
            query.form in ("can", "must") or (query.form == "whether" and query.clause.is_deed)
        )
        is_any = is_any and query.clause and not query.clause.denied
        told = tuple((clause.kind, clause.name, clause["value"]) for clause in query.told)
        meanings["sought" if each.sought else told if is_any else query].append(each)
    outcomes = []
    for key, alike in meanings.items():
        outcomes += _of_a_card(ranger, alike) if key == "sought" else _any(ranger, alike)
    # "What do I get" is of the numbers that change.
    flows = [x for x in outcomes if x.query.clause and x.query.clause.kind in _FLOWS]
    against = [x for x in flows if isinstance(x.answer, int) and x.answer < 0]
    outcomes = [x for x in outcomes if x not in against]
    changed = [x for x in outcomes if x.answer != 0]
    if against and not changed:
        raise Undecided
    if changed and len({x.query.clause.name for x in outcomes if x.query.clause}) > 1:
        outcomes = changed if all(x in flows for x in outcomes) else outcomes
    return [each for outcome in outcomes for each in _in_any_seat(ranger, outcome)]


def _any(ranger: Ranger, alike: list[Reading]) -> list[Outcome]:
    """Yes by one deed is yes. No is no only if it is known of them all."""
    by_deed: dict[object, list[Outcome]] = defaultdict(list)
    undecided, needed, tree = set(), set[str](), ranger.table.game.tree
    for each in sorted(alike, key=lambda each: not _is_a_move(each.query)):
        clause = each.query.clause
        if clause and clause.kind == "term" and clause.name in needed:
            continue  # it is one of the move's needs, and the move has the last word
        deed = (clause.name, *(card.owner for card in clause.cards)) if clause else ()
        try:
            found = outcome_of(ranger, each.query)
            by_deed[deed].append(found)
            if clause and clause.kind == "action":
                needed |= tree.effects(*tree.definitions[clause.name].about(t.Needs)).terms
        except Senseless:
            continue
        except Undecided:
            undecided.add(deed)
    for key, outcomes in by_deed.items():
        if key not in undecided and all(each.answer == YES for each in outcomes):
            return outcomes
    if undecided:
        raise Undecided
    unsure = [each for each in by_deed.values() if any(x.answer != NO for x in each)]
    kept = (outcome for each in unsure or by_deed.values() for outcome in each)
    return sorted(kept, key=lambda each: (not _is_a_move(each.query), not each.exceptions))


def _is_a_move(query: Query) -> bool:
    return query.clause is not None and query.clause.kind == "action"


def _of_a_card(ranger: Ranger, uses: list[Reading]) -> list[Outcome]:
    """What a card does is what it does by the actions that have that effect at all."""
    telling, aimed = [], []
    for each in uses:
        try:
            found = outcome_of(ranger, each.query)
        except (Senseless, Undecided):
            continue
        is_denied = bool(each.query.clause and each.query.clause.denied)
        is_nil = found.answer == (YES if is_denied else NO) or (
            isinstance(found.answer, int) and found.answer <= 0
        )
        if not is_nil and (each.aimed or found.answer not in OPEN):
            telling.append(found)
        elif each.aimed and (each.query.form == "whether" or not _is_picked(each.query)):
            aimed.append(found)
    return telling or aimed


def _is_picked(query: Query) -> bool:
    """A choice that offers the target may be about something other than what is asked."""
    return any(each["chosen_card"] or each["chosen_player"] for each in query.told)


def _in_any_seat(ranger: Ranger, outcome: Outcome) -> list[Outcome]:
    """ "I" may sit anywhere in the order of play, which matters to what one starts with."""
    query, clause = outcome.query, outcome.query.clause
    is_early = outcome.plan.question.start == "setup"
    if not clause or not (is_early or clause.kind in ("term", "count")) or ranger.table.given:
        return [outcome]
    mine = ME in (*dict(clause.arguments).values(), *(card.owner for card in clause.cards))
    if not mine or any(each.kind not in ("setting", "first turn") for each in query.told):
        return [outcome]
    seated = [
        ranger.outcome(replace(query, told=(Clause("seat").having(p=ME, value=n), *query.told)))
        for n in range(1, min(ranger.table.game.players, _MOST_SIDES) + 1)
    ]
    return seated if any(each.answer != outcome.answer for each in seated) else [outcome]


def _both(game: Game, outcomes: list[Outcome], verdict: Verdict) -> Decision | None:
    vocabulary = vocabulary_of(game)
    distinct = {str(each.answer): each for each in reversed(outcomes)}
    if len(distinct) > _MOST_SIDES or any(x.answer in OPEN or x.exceptions for x in outcomes):
        return None
    shown = [each for each in outcomes if each in distinct.values()]
    said = [restated(vocabulary, each) for each in shown]
    if len(set(said)) < len(said):
        return None
    sides = [Side(text, each.answer) for text, each in zip(said, shown, strict=True)]
    line = f"It depends on what is meant: {'; but '.join(said)}."
    both = replace(verdict, answer=DEPENDS, summary="", sides=sides, unless=[], exceptions=[])
    return Decision(shown[0].plan.question, both, line)


def _with_room(ranger: Ranger, outcome: Outcome) -> Outcome:
    """What a card heals is asked of a player who is hurt, if all start at their highest."""
    query, clause = outcome.query, outcome.query.clause
    if not clause or clause.kind != "gain" or outcome.answer not in (0, NO) or ranger.table.given:
        return outcome
    variable = ranger.table.game.variable(clause.name, "player")
    is_told = any(each.kind == "variable" and each.name == clause.name for each in query.told)
    held = q.Value(e.Attribute(e.Name(ranger.table.me), clause.name))
    if is_told or ranger.reply(q.Question(held)) != variable.type.high:
        return outcome
    half = Clause("variable", clause.name).having(p=clause["p"], value=variable.type.high // 2)
    try:
        return ranger.outcome(replace(query, told=(half, *query.told)))
    except Senseless as failure:
        raise Undecided from failure


def _with_start(ranger: Ranger, outcome: Outcome) -> Outcome:
    """How much I have after some moves is restated with how much I had before them."""
    query, clause = outcome.query, outcome.query.clause
    if query.form != "amount" or not clause or clause.kind != "variable":
        return outcome
    is_told = any(each.kind == "variable" and each.name == clause.name for each in query.told)
    if is_told or not isinstance(clause["p"], Player) or not outcome.plan.question.after:
        return outcome
    before = ranger.reply(replace(outcome.plan.question, after=()))
    if not isinstance(before, int):
        raise Undecided
    told = (clause.having(value=before), *query.told)
    return replace(outcome, query=Query(query.form, clause, told))
