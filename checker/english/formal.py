"""Any formal question in plain words, for a reader. This English is not read back."""

from __future__ import annotations

from collections.abc import Iterator

from ...grammar import tree as t
from ...grammar.errors import NOWHERE, RulesError
from ...grammar.model import Game
from ..ask import expressions as e
from ..ask import questions as q
from ..ask.situating.meter import WORK, Meter
from ..ask.situating.scene import scene_for
from ..ask.verdict import NO, YES
from ..explain import Phrasing, Words, listed, sentence, spaced
from ..explain.english import agreeing, ends_in_s, without_s
from ..positions import facts as f

_LONGEST = 240  # characters, of a situation that is restated
_SIGNS = {"=": "is", "!=": "is not", "<": "is less than", "<=": "is at most", ">": "is more than"}
_SIGNS |= {">=": "is at least", "in": "is in", "not in": "is not in", "..": "to"}
_SIGNS |= {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}


def in_words(game: Game, question: q.Question) -> tuple[list[str], str]:
    """The situation, a sentence at a time, and what is asked."""
    writer = _Writer(game, question)
    return list(map(sentence, writer.told(question))), sentence(f"{writer.asked(question.asked)}?")


def with_its_answer(game: Game, question: q.Question, answer: str | None) -> str:
    """As a statement, to follow a colon. With no answer, as a question."""
    writer = _Writer(game, question)
    told = listed(writer.told(question))
    lead = "in the situation given, " if len(told) > _LONGEST else f"if {told}, " * bool(told)
    asked = question.asked
    return lead + (f"{writer.asked(asked)}?" if answer is None else writer.stated(asked, answer))


def _with_modal(modal: str, clause: str, inverted: bool = True) -> str:
    """Its verb is the first word in lower case that ends as one."""
    words = clause.split()
    for at, word in enumerate(words[1:], 1):
        if word == "is" or word == "has" or ends_in_s(word):
            verb = "be" if word == "is" else without_s(word)
            subject = " ".join(words[:at])
            lead = [modal, subject] if inverted else [subject, modal]
            return " ".join([*lead, verb, *words[at + 1 :]])
    return f"{modal} it be that {clause}" if inverted else f"it {modal} be that {clause}"


class _Writer:
    def __init__(self, game: Game, question: q.Question) -> None:
        self._runtime = scene_for(game, question, Meter(WORK, None)).runtime
        self._game = game = self._runtime.game
        turns = (x.value for x in question.given if isinstance(x, f.Equals) and x.name == "turn")
        self._words, self._mover = Words(game), str(next(turns, game.seats[0]))
        self._states = {each.name: each for each in game.variables}

    def told(self, question: q.Question) -> list[str]:
        start = ["the game has just been set up"] * (question.start == "setup")
        return [*start, *map(self.fact, question.given), *map(self.step, question.after)]

    def fact(self, fact: f.Fact) -> str:
        match fact:
            case f.Holds(owner, zone, cards):
                place = self._words.state(self._game.zones[zone], spaced(owner) or None)
                return f"{place} has {self._value(cards) or 'no cards'}{' on top' * fact.on_top}"
            case f.Equals(_, "turn", value):
                return f"it is {value}'s turn"
            case f.Equals(owner, name, value):
                holder = self._value(owner) or None
                if isinstance(value, bool):
                    return self._words.flag(self._states[name], holder, value)
                noun = self._words.state(self._states[name], holder)
                return f"{noun} {agreeing(noun, 'is')} {self._value(value)}"
            case f.Described(name, properties):
                said = (" ".join(map(spaced, filter(None, each))) for each in properties)
                return f"{name} is a card with this printed on it: {', '.join(said)}"
            case f.Waits(action):
                return f"{self._deed(action)}, and that waits for responses"
            case f.Option("set", "players", value):
                return f"there are {value} players"
        return f"{spaced(fact.name)} is {self._value(fact.value) or 'in use'}"

    def step(self, step: q.After) -> str:
        match step:
            case f.WrittenMove():
                return listed([self._move(step), *map(self._pick, step.picks)])
            case q.RestOf(period):
                self._mover = "the active player" if period == "turn" else self._mover
                return f"the {period} ends"
            case q.Until(condition):
                return f"play goes on until {self._said(condition)}"
        return "from here on, what happens is counted"

    def asked(self, asked: q.Asked) -> str:
        match asked:
            case q.Value(value) if self._is_a_flag(value):
                return f"is it so that {self._said(value)}"
            case q.Value(value):
                return f"what is {self._said(value)}"
            case q.Can(move):
                return _with_modal("can", self.step(move))
            case q.Must(move):
                return _with_modal("must", self.step(move))
            case q.Moves(move, count):
                like = f" in which {self._move(move)}" if move else ""
                return f"{'how many' if count else 'which'} moves are legal{like}"
            case q.Possibly(condition, this_turn):
                return f"could it be{' this turn' * this_turn} that {self._said(condition)}"
            case q.Ever(condition):
                return f"can it ever be that {self._said(condition)}"
            case q.Chance(condition):
                return f"what is the chance that {self._said(condition)}"
            case q.Extreme(direction, value, over, move, where):
                tail = {"turn": " this turn", "deck": " in a legal deck"}.get(over, "")
                tail += f" when {self._move(move)}" if move else ""
                tail += f", where {self._said(where)}" if where else ""
                return f"what is the {direction} that {self._said(value)} can be{tail}"
            case q.Needed(direction, owner, name, inner):
                amount = self._words.state(self._states[name], owner or None)
                how = "low" if direction == "least" else "high"
                return f"how {how} can {amount} be, for a yes to this: {self.asked(inner)}"
            case q.Explain(name):
                return f"what does {spaced(name)} do"
            case q.LegalDeck(cards):
                return f"is this a legal deck: {self._value(cards)}"
        return "what happens"

    def stated(self, asked: q.Asked, answer: str) -> str:
        holds = answer != NO
        match asked:
            case q.Value(value) if self._is_a_flag(value):
                return self._said(value, holds)
            case q.Can(move) if move.actions[1:]:
                return f"it {'can' if holds else 'cannot'} be that {self.step(move)}"
            case q.Can(move):
                return _with_modal("can" if holds else "cannot", self.step(move), False)
            case q.Must(move):
                return _with_modal("must" if holds else "need not", self.step(move), False)
            case q.Moves(move):
                like = f" in which {self._move(move)}" if move else ""
                return f"the number of legal moves{like} is {answer}"
            case q.Possibly(condition, this_turn):
                could = "could" if holds else "could not"
                return f"it {could} be{' this turn' * this_turn} that {self._said(condition)}"
            case q.Ever(condition):
                return (
                    f"it can {'come about' if holds else 'never be'} that {self._said(condition)}"
                )
            case q.Needed(direction, owner, name, inner):
                amount = self._words.state(self._states[name], owner or None)
                return f"{self.stated(inner, YES)} with {amount} at {answer} at the {direction}"
        return f"{self.asked(asked).removeprefix('what is ')} is {answer}"

    def _move(self, move: f.WrittenMove) -> str:
        return listed(dict.fromkeys(map(self._deed, move.actions)), "or")

    def _deed(self, action: f.Action, summed: str = "") -> str:
        signature, said = self._game.signatures.get(action.name), []
        for n, each in enumerate(signature.parameters if signature else ()):
            given = action.arguments[n] if action.arguments[n:] else None
            if each.name == summed or given is not None:
                said.append("N" if each.name == summed else self._value(given))
            elif signature and (signature.kind == "event" or action.arguments[n:] or summed):
                said.append(self._words.anything(each.type))
        return self._words.say(action.name, said, me=action.actor or self._mover)

    def _pick(self, pick: f.Pick) -> str:
        value = listed(map(self._value, pick.values)) or f"option {pick.option}"
        leads = {"": "the choice", "chance": "the roll or draw", "referee": "the referee's ruling"}
        lead = leads.get(
            pick.by, "what is supposed" if pick.by == "suppose" else f"{pick.by}'s choice"
        )
        return f"{lead}{f' on {spaced(pick.subject)}' * bool(pick.subject)} is {value}"

    def _value(self, value: f.Argument) -> str:
        if isinstance(value, tuple):
            return listed(map(self._value, value))
        if not isinstance(value, f.CardRef):
            return spaced(f.argument(value)) if isinstance(value, bool) else spaced(str(value))
        state = ", ".join(self._state(value))
        name = f"{value.count} \u00d7 " * (value.count != 1) + value.name
        return f"{value.owner}'s " * bool(value.owner) + name + f" ({state})" * bool(state)

    def _state(self, card: f.CardRef) -> Iterator[str]:
        for name, value in card.state:
            if isinstance(value, bool):
                yield "not " * (not value) + spaced(name)
            else:
                yield f"{spaced(name)}: {self._value(value)}"

    def _tree(self, part: e.Expr) -> t.Expression | None:
        """None if it looks back on the moves, or names the parameters of an action."""
        if any(isinstance(each, e.Look) for each in e.parts(part)):
            return None
        try:
            return self._runtime.query(part, NOWHERE).tree
        except RulesError:
            return None

    def _is_a_flag(self, part: e.Expr) -> bool:
        if (tree := self._tree(part)) is not None:
            return tree.type.form == "flag"
        is_test = isinstance(part, e.Binary) and e.BINDING[part.op] <= e.COMPARISON
        return is_test or isinstance(part, e.Not | e.Happens | e.Chooses)

    def _said(self, part: e.Expr, holds: bool = True) -> str:
        if (tree := self._tree(part)) is not None:
            phrasing = Phrasing(self._words, {"me": self._mover})
            return phrasing.clause(tree, holds) if tree.type.form == "flag" else phrasing.noun(tree)
        if not holds:
            return self._said(part.operand if isinstance(part, e.Not) else e.Not(part))
        match part:
            case e.Binary(op, left, right):
                return f"{self._said(left)} {_SIGNS.get(op, op)} {self._said(right)}"
            case e.Not(operand):
                return f"it is not so that {self._said(operand)}"
            case e.Call(name, arguments):
                return self._words.noun(name, [*map(self._said, arguments)], self._mover)
            case e.Name(name) if len(name) == 1:
                return "the cards"
            case e.Happens(action):
                return self._deed(action)
            case e.Times(action):
                return f"the number of times that {self._deed(action)}"
            case e.Total(parameter, action):
                return f"the total of N, over each time that {self._deed(action, parameter)}"
            case e.Change(of, drop):
                return f"the {'drop' if drop else 'change'} in {self._said(of)}"
            case e.Chooses(seat):
                return f"{seat} has a choice"
        return spaced(str(part))
