"""Any formal question in plain words, for a reader. This English is not read back."""

from __future__ import annotations

from collections.abc import Iterator

from ...grammar.model import Game
from ..ask import expressions as e
from ..ask import questions as q
from ..explain import Words, listed, sentence, spaced
from ..explain.english import with_article
from ..positions import facts as f

_SIGNS = {"=": "is", "!=": "is not", "<": "is less than", "<=": "is at most", ">": "is more than"}
_SIGNS |= {">=": "is at least", "in": "is in", "not in": "is not in", "..": "to"}
_SIGNS |= {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_GATHERED = {"count": "the number of cards", "some": "there is a card", "no": "there is no card"}


def in_words(game: Game, question: q.Question) -> tuple[list[str], str]:
    """The situation, a sentence at a time, and what is asked."""
    writer = _Writer(game)
    told = ["the game has just been set up"] * (question.start == "setup")
    told += [*map(writer.fact, question.given), *map(writer.step, question.after)]
    return list(map(sentence, told)), sentence(f"{writer.asked(question.asked)}?")


class _Writer:
    def __init__(self, game: Game) -> None:
        self._game, self._words = game, Words(game)
        self._states = {**game.columns, **game.zones, **{v.name: v for v in game.variables}}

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
                return f"{self._words.state(self._states[name], holder)} is {self._value(value)}"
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
                return f"is it allowed that {self.step(move)}"
            case q.Must(move):
                return f"is it required that {self.step(move)}"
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

    def _move(self, move: f.WrittenMove) -> str:
        return listed(dict.fromkeys(map(self._deed, move.actions)), "or")

    def _deed(self, action: f.Action) -> str:
        signature = self._game.signatures.get(action.name)
        pairs = zip(action.arguments, signature.parameters if signature else (), strict=False)
        said = [self._words.anything(p.type) if a is None else self._value(a) for a, p in pairs]
        return self._words.say(action.name, said, me=action.actor or "the active player")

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

    def _is_a_flag(self, part: e.Expr) -> bool:
        if isinstance(part, e.Name | e.Call | e.Attribute):
            term, state = self._game.signatures.get(part.name), self._states.get(part.name)
            kind = term.result if term else getattr(state, "type", None)
            return kind is not None and kind.form == "flag"
        if isinstance(part, e.Quantified):
            return part.form in ("some", "no", "every")
        is_test = isinstance(part, e.Binary) and e.BINDING[part.op] <= e.COMPARISON
        return is_test or isinstance(part, e.Not | e.Happens | e.Chooses | e.Could)

    def _said(self, part: e.Expr) -> str:
        match part:
            case e.Name(name) | e.Call(name) | e.Attribute(name=name):
                given = [part.of] if isinstance(part, e.Attribute) else []
                said = [*map(self._said, [*given, *getattr(part, "arguments", ())])]
                return self._named(name, said, self._is_a_flag(part))
            case e.CardRef():
                return self._value(part)
            case e.Binary("is" | "is not" as op, left, e.Name(name)):
                flag = self._states.get(name)
                if flag and self._is_a_flag(e.Name(name)):
                    return self._words.flag(flag, self._said(left), op == "is")
                return f"{self._said(left)} {op} {spaced(name)}"
            case e.Binary(op, left, right):
                return f"{self._said(left)} {_SIGNS.get(op, op)} {self._said(right)}"
            case e.Not(operand):
                return f"it is not so that {self._said(operand)}"
            case e.Several(items):
                return listed(map(self._said, items))
            case e.Quantified(form, variable, domain, where, body):
                sort = f" that is {with_article(spaced(variable))}" * (
                    variable[2:] not in ("", "rd", "rds")
                )
                tests = (
                    self._said(
                        e.substituted(x, lambda p: e.Text("it") if p == e.Name(variable) else None)
                    )
                    for x in (where, body)
                    if x
                )
                lead = _GATHERED.get(form, f"the {form} of the cards")
                return f"{lead} in {self._said(domain)}{sort}" + "".join(
                    f" where {x}" for x in tests
                )
            case e.Happens(action):
                return self._deed(action)
            case e.Times(action):
                return f"the number of times that {self._deed(action)}"
            case e.Total(parameter, action):
                return f"the total {spaced(parameter)} when {self._deed(action)}"
            case e.Change(of, drop):
                return f"the {'drop' if drop else 'change'} in {self._said(of)}"
            case e.Chooses(seat):
                return f"{seat} has a choice"
            case e.Text(text):
                return text
        return spaced(str(part))

    def _named(self, name: str, said: list[str], is_a_flag: bool) -> str:
        words, owner = self._words, said[0] if said else None
        if name in self._game.signatures and self._game.signatures[name].kind == "term":
            me = "the player"
            return words.say(name, said, me=me) if is_a_flag else words.noun(name, said, me)
        if name in self._states:
            state = self._states[name]
            return words.flag(state, owner) if is_a_flag else words.state(state, owner)
        return f"{owner}'s {spaced(name)}" if owner else spaced(name)
