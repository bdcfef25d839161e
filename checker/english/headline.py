"""The first line of an answer: the question restated, its verdict, and what that hangs on."""

from __future__ import annotations

import re

from ...grammar.model import Game
from ..ask import questions as q
from ..ask.verdict import (
    DEPENDS,
    DISCRETION,
    NO,
    OPEN,
    UNKNOWN,
    UNSPECIFIED,
    YES,
    Enough,
    Reply,
    Side,
    Unless,
    Verdict,
    spelt,
)
from ..explain.english import listed, ordinal, quoted, sentence, spaced, without_s
from ..positions.facts import Equals, Holds
from .formal import with_its_answer
from .meaning import ME, OPPONENT
from .printing import Printer
from .ranging import Outcome
from .roles import fits
from .scene import Table
from .vocabulary import Vocabulary

_SHORT = 100  # characters, for two exceptions
_LEADS = {
    DEPENDS: "It depends",
    UNSPECIFIED: "The rules do not say",
    DISCRETION: "The referee decides",
    UNKNOWN: "Not known",
}


def headline(vocabulary: Vocabulary, table: Table, outcome: Outcome, verdict: Verdict) -> str:
    answer, query = outcome.answer, outcome.query
    if query.form == "explain":
        return ""
    sides = sides_of(vocabulary, outcome)
    if isinstance(answer, str) and answer in OPEN:
        asked = Printer(vocabulary, query, "you").question()
        sides = sides or verdict.sides
        cases = "; ".join(f"{spelt(each.answer)} if {each.when}" for each in sides[:3])
        cases += "; and so on" * bool(sides[3:])
        is_said = sides and (sides is not verdict.sides or not (sides[3:] or sides[0].settle))
        why = cases if is_said and not any("; " in each.when for each in sides) else verdict.summary
        why = re.sub(r"\(by (\w+)\)", lambda rule: f"(by {quoted(spaced(rule[1]))})", why)
        lead = f"{_LEADS[answer]}: {asked}"
        return f"{lead} {sentence(addressed(table, why))}" if why else lead
    said = restated(vocabulary, outcome)
    if isinstance(answer, list):
        return sentence(f"{said}:").removesuffix(".")
    unsaid = (each for each in verdict.exceptions if not _is_restated(table, outcome, each))
    worded = [_exception(vocabulary, table, outcome, each) for each in unsaid]
    theirs = list(dict.fromkeys(filter(None, worded))) * (answer == verdict.answer)
    unless = [*(each.when for each in sides), *theirs]
    named, is_whole = _shortly(unless, verdict)
    is_whole &= outcome.is_whole and all(worded) and bool(theirs or not worded)
    if named and is_whole and (answer, query.form) == (NO, "can") and not query.told:
        return f"Only if {named}: otherwise {said}."
    enough = [spaced(each.name) for each in verdict.granted if isinstance(each, Enough)]
    enough += map(spaced, outcome.funds)
    is_paid = enough and answer == YES and query.form == "can"
    said += f", given enough {listed(dict.fromkeys(enough))}" * bool(is_paid)
    if outcome.granted and (needed := _exception(vocabulary, table, outcome, outcome.granted)):
        said += f", given that {needed}"
    said += ", with hands as they are dealt" * outcome.is_dealt
    said += ", by the usual ruling" * any("usual ruling" in each for each in verdict.notes)
    said += f", unless {named}" * bool(named)
    return f"{_lead(answer, is_whole)}: {said}."


def _shortly(unless: list[str], verdict: Verdict) -> tuple[str, bool]:
    """The exceptions that fit in a line, and whether there is no other."""
    count = 1 + (len(" ".join(unless[:2])) <= _SHORT)
    is_proved = verdict.proof is None or verdict.proof.proved
    return listed(unless[:count], "or"), is_proved and not unless[count:]


def _lead(answer: Reply, is_whole: bool) -> str:
    if answer in OPEN:
        return _LEADS[str(answer)]
    word = str(answer).capitalize() if answer in (YES, NO) else spelt(answer)
    return word if is_whole else f"{word}, in the plain situation"


def _is_restated(table: Table, outcome: Outcome, unless: Unless) -> bool:
    """Whether it only changes an amount that the line gives, as what I had before the moves."""
    told = {(x.name, x["p"]) for x in outcome.query.told if x.kind == "variable"}
    seats = {table.me: ME, table.opponent: OPPONENT}
    return all(
        isinstance(each, Equals) and (each.name, seats.get(str(each.owner), "")) in told
        for each in unless.facts
    )


def _exception(vocabulary: Vocabulary, table: Table, outcome: Outcome, unless: Unless) -> str:
    """Empty if it leaves the answer open, or is of a card that the asker never spoke of."""
    held = (ref.name for each in unless.facts if isinstance(each, Holds) for ref in each.cards)
    absent = [card for card in outcome.query.cards if not card.count and (card.name or card.traits)]
    if any(fits(table.game, name, card) for name in held for card in absent):
        return ""  # or of one that is said not to be there
    text, printer = unless.clause, Printer(vocabulary, outcome.query, "you")
    described = {name: card for card, name in outcome.names.items() if card.count == 1}
    for fact in (each for each in outcome.plan.question.given if isinstance(each, Holds)):
        for ref in fact.cards if fact not in table.given else ():
            card = described.get(ref.name)
            if card and not card.name:
                text = text.replace(f"{fact.owner}'s {ref.name}", printer.reference(card))
            if ref.name in text and ref.name not in {each.name for each in outcome.query.cards}:
                return ""
    for name, card in described.items():
        if not card.name and not card.zone:
            text = re.sub(rf"\w+'s {re.escape(name)}", printer.reference(card), text)
    if any(name in text for card, name in outcome.names.items() if not card.name):
        return ""
    return "" if unless.answer in OPEN else addressed(table, text.replace("it's ", "its "))


def formal_headline(game: Game, question: q.Question, verdict: Verdict) -> str:
    answer = verdict.answer
    if isinstance(answer, list):
        return ""
    named, is_whole = _shortly([each.clause for each in verdict.exceptions], verdict)
    if isinstance(question.asked, q.LegalDeck):  # its summary says it all
        return f"{_lead(answer, is_whole)}. {verdict.summary}"
    said = with_its_answer(game, question, None if answer in OPEN else spelt(answer))
    said += f", unless {named}" * bool(named) + "." * (answer not in OPEN)
    return f"{_lead(answer, is_whole)}: {said} {verdict.summary}".strip()


def restated(vocabulary: Vocabulary, outcome: Outcome) -> str:
    answer, seats = outcome.answer, vocabulary.game.seats[: vocabulary.game.players]
    said = f"the {ordinal(seats.index(answer) + 1)} player" if answer in seats else spelt(answer)
    if outcome.query.form == "who starts":
        said = "the player" if answer in seats else str(answer)
    clause, question = outcome.query.clause, outcome.plan.question
    early = (
        clause and clause.kind == "variable" and question.start == "setup" and not question.after
    )
    stated = Printer(vocabulary, outcome.query, "you").statement(said, answer != NO)
    return stated + " at the start" * bool(early)


def sides_of(vocabulary: Vocabulary, outcome: Outcome) -> list[Side]:
    """The answers for other cards than the plainest."""
    printer = Printer(vocabulary, outcome.query, "you")
    return [
        *outcome.sides,
        *(
            Side("perhaps " * (reply == UNKNOWN) + f"{printer.reference(card)} {test}", reply)
            for card, cases in outcome.exceptions.items()
            for test, reply in cases
        ),
    ]


def addressed(table: Table, text: str) -> str:
    """The formal answer's seats, as the one who asked knows them."""

    def to_you(found: re.Match[str]) -> str:
        verb = found[1] or ""
        return "you" + {" is": " are", " has": " have"}.get(
            verb, verb and f" {without_s(verb[1:])}"
        )

    text = re.sub(rf"\b{table.me}'s", "your", text)
    text = re.sub(rf"\b{table.me}\b( [a-z]+s\b)?", to_you, text)
    is_a_player = table.opponent in table.game.seats[: table.game.players]
    return re.sub(rf"\b{table.opponent}\b", "your opponent", text) if is_a_player else text
