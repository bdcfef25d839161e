"""What a game's declarations say: which zone is the hand, what an action spends or leads to."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ....grammar.model import Game, Parameter, Signature, Variable
from ..meaning import Measure, Trait, UnclearError
from ..parsing.templates import field_of, units_of
from .causation import causation_of


def spent(parameter: Parameter) -> str:
    """The player's number that bounds the parameter, as in `amount in 1..me.coins`."""
    found = re.search(r"\.\. ?me\.(\w+)$", parameter.domain)
    return found[1] if found else ""


class Mechanics:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.cards = [card for card in game.cards if card.origin == "game" and not card.todo]
        self.actions = [each for each in game.signatures.values() if each.kind == "action"]
        self.events = [each for each in game.signatures.values() if each.kind == "event"]
        self.phases = [each for each in game.signatures.values() if each.kind == "phase"]
        own = [z for z in game.zones.values() if z.holder.form == "player" and z.name != "decklist"]
        self.own_zones = own
        self.field = field_of(game)
        piles = [
            z.name for z in own if z.form == "pile" and not z.shuffled and z.name != self.field
        ]
        self.piles = piles
        used = [name for a in self.actions for p in a.parameters for name in p.zones]
        self.hand = next((name for name in (*used, *piles) if name in piles), "")
        self.deck = next((zone.name for zone in own if zone.shuffled), "")
        enums = [each.name for each in game.columns.values() if each.type.form == "enum"]
        self.sort = next((name for name in ("type", "kind", *enums) if name in enums), "")

    def variable(self, name: str, holder: str) -> Variable:
        return self.game.variable(name, {"state": "card"}.get(holder, holder))

    def states(self) -> list[Variable]:
        return [v for v in self.game.variables if v.holder.form == "card"]

    def group_actions(self) -> list[Signature]:
        return [a for a in self.actions if any(p.type.form == "cards" for p in a.parameters)]

    def actions_on(self, zone: str) -> list[Signature]:
        """Those that one takes with a card of one's own from that zone."""
        return [
            action
            for action in self.actions
            if action.parameters and not action.response
            if zone in action.parameters[0].zones and action.parameters[0].domain.startswith("me.")
        ]

    def aimed_actions(self) -> list[Signature]:
        return [
            a for a in self.actions if any(p.domain.startswith("opponents.") for p in a.parameters)
        ]

    def covering(self) -> list[Signature]:
        """The actions that put a card from the hand on one in the field."""
        actions = (each for each in self.actions_on(self.hand) if len(each.parameters) == 2)
        stacks = any(zone.form == "stack" for zone in self.game.zones.values())
        return [each for each in actions if stacks and self.field in each.parameters[1].zones]

    def source(self, name: str) -> str:
        """Its statements, without the sentences and wordings."""
        return re.sub(r'"[^"\n]*"', "", self.game.rules[name].source)

    def dealer(self, event: str) -> tuple[str, str] | None:
        """The phase or action that raises the event for the top card of a pile, and the pile."""
        pattern = rf"take (\w+) from (\w+)\s+{event}\((?:me, )?\1\)"
        for phase in (*self.phases, *(each for each in self.actions if not each.parameters)):
            if phase.name in self.game.rules and (
                found := re.search(pattern, self.source(phase.name))
            ):
                return phase.name, found[2]
        return None

    def dealing(self) -> Signature | None:
        """The one event by which a phase turns up the top card of a pile."""
        events = [each for each in self.events if self.dealer(each.name)]
        return events[0] if len(events) == 1 else None

    def is_automatic(self, event: str) -> bool:
        """Whether it is worded as done by a seat whose turn the rules play."""
        worded = any(text.startswith(self.automata) for text in self.game.signatures[event].reads)
        return self.dealing() is not None and worded

    @property
    def automata(self) -> tuple[str, ...]:
        """The seats that the game adds to the players'."""
        return self.game.seats[self.game.players :]

    def only_moves(self, action: Signature) -> bool:
        """Whether it gets rid of its card, and neither puts it in the field nor carries it out."""
        names = {action.name, *causation_of(self.game).reach(action.name)} & set(self.game.rules)
        text = " ".join(map(self.source, sorted(names)))
        return "resolve " not in text and not (self.field and f".{self.field}" in text)

    def constant(self, cause: str, events: Sequence[str]) -> tuple[str, int] | None:
        """The one rule that answers `cause` by raising such an event for a fixed amount."""
        pattern = rf"\b(?:{'|'.join(events)})\([^()]*, (\d+)\)"
        found = [
            (rule.name, int(amount))
            for rule in self.game.rules.values()
            if rule.kind == "rule" and cause in (rule.name, *rule.mentions) and events
            for amount in re.findall(pattern, self.source(rule.name))
        ]
        return found[0] if len(found) == 1 else None

    def answering(self, cause: str, event: str) -> list[str]:
        """The rules that raise the event, with no `if`, when the term `cause` holds."""
        pattern = rf"when {cause}\b.*\n(?:(?!.*\bif\b).*\n)*?\s*{event}\("
        rules = (rule for rule in self.game.rules.values() if rule.kind == "rule")
        return [rule.name for rule in rules if re.search(pattern, self.source(rule.name))]

    def is_hostile(self, event: str) -> bool:
        """Whether an action on an opponent's card leads to the event."""
        return event in causation_of(self.game).reach(*(each.name for each in self.aimed_actions()))

    def needs_company(self, action: Signature) -> bool:
        """Whether one of its needs is a term that looks at the other cards in the field."""
        rules = (self.game.rules[name] for name in action.rules if name in self.game.rules)
        terms = {name for rule in rules for name in rule.mentions & set(self.game.rules)}
        looking = (n for n in terms if self.game.rules[n].kind == "term")
        return any(self.field in self.game.rules[name].mentions for name in looking)

    def is_constant(self, term: str) -> bool:
        alone = set(self.game.signatures[term].rules) <= {term}
        return alone and re.search(r"means \d+$", self.source(term).rstrip()) is not None

    @property
    def last_open_phase(self) -> str:
        """The last in which a player chooses what to do."""
        if not (names := [each.name for each in self.phases if not each.automatic]):
            raise UnclearError
        return names[-1]

    def columns_of(self, term: str) -> set[str]:
        """The numbers printed on a card that the term's own definition reads."""
        numbers = {c.name for c in self.game.columns.values() if c.type.form == "number"}
        return numbers & set(self.game.rules[term].mentions) if term in self.game.rules else set()

    def turn_lengths(self) -> set[int]:
        """How many phases a turn has, by each rule that lists them."""
        lists = (re.findall(r"^ +phases (.+)", r.source, re.M) for r in self.game.rules.values())
        return {len(each.split(",")) for found in lists for each in found} or {len(self.phases)}

    def done_otherwise(self, event: Signature) -> tuple[str, str] | None:
        """The flag that the event sets, and to what, if some rule does that without raising it."""
        others = [rule.source for rule in self.game.rules.values() if rule.kind == "rule"]
        for flag, value in re.findall(r"\.(\w+) = (yes|no)$", self.source(event.name), re.M):
            if any(f".{flag} = {value}" in source for source in others):
                return flag, value
        return None

    def prices(self, action: Signature | None = None) -> list[str]:
        """The player's numbers that the action spends, or that any action does."""
        sources = (self.source(each.name) for each in ([action] if action else self.actions))
        return list(dict.fromkeys(n for text in sources for n in re.findall(r"me\.(\w+) -=", text)))

    @property
    def pools(self) -> list[str]:
        """The players' numbers that some action spends as much of as one likes."""
        return sorted({spent(p) for each in self.actions for p in each.parameters} - {""})

    def scoring(self, variable: str) -> Signature | None:
        """The term of a group whose value the rules add to that number."""
        adding = "".join(rf"|{each.name}\(\w+, " for each in self.shifting(variable, "+"))
        pattern = rf"(?:\.{variable} \+= {adding})(\w+)\(\w+\)\)?$"
        for rule in self.game.rules.values():
            for name in re.findall(pattern, rule.source, re.MULTILINE):
                term = self.game.signatures.get(name)
                if term and [each.type.form for each in term.parameters] == ["cards"]:
                    return term
        return None

    def scoring_terms(self) -> set[str]:
        terms = (self.scoring(each.name) for each in self.game.variables)
        return {each.name for each in terms if each}

    def group_term(self, measure: Measure) -> Signature | None:
        """The term of a group that the measure is, or that the rules add to it."""
        if measure.kind == "player":
            return self.scoring(measure.name)
        term = self.game.signatures.get(measure.name) if measure.kind == "term" else None
        return term if term and [p.type.form for p in term.parameters] == ["cards"] else None

    def shifting(self, variable: str, sign: str) -> list[Signature]:
        """The events that just add to a player's number, or take from it."""
        return [
            each
            for each in self.events
            if [p.type.form for p in each.parameters] == ["player", "number"]
            if re.search(
                rf"\.{variable} (\{sign}= |= m..\(.*\.{variable} \{sign} )", self.source(each.name)
            )
        ]

    def tempers(self, event: str, number: str) -> bool:
        """Whether the event itself may make more or less of the number that it is raised with."""
        return re.search(rf"\b{number} [-*/] |[*] {number}\b", self.source(event)) is not None

    def rolls_in(self, name: str) -> bool:
        names = {name, *causation_of(self.game).reach(name)} & set(self.game.rules)
        return any(re.search(r"^ +roll \w+ in", self.source(each), re.M) for each in names)

    def rolling_for(self, event: str) -> list[Signature]:
        """The actions that roll a die themselves and may lead to the event, if one is named."""
        rolling = (
            a for a in self.actions if re.search(r"^ +roll \w+ in", self.source(a.name), re.M)
        )
        return [a for a in rolling if not event or event in causation_of(self.game).reach(a.name)]

    def dice(self) -> list[tuple[int, int]]:
        rolls = (
            re.findall(r"\broll \w+ in (\d+) ?\.\. ?(\d+)", r.source)
            for r in self.game.rules.values()
        )
        return sorted({(int(low), int(high)) for found in rolls for low, high in found})

    def opening_flags(self) -> list[Variable]:
        """Those that setup raises and a turn's end lowers: they mark the first turn."""
        setups = [rule for rule in self.game.rules.values() if rule.kind == "setup"]
        return [
            each
            for each in self.game.variables
            if each.lasts and each.type.form == "flag" and each.holder.form != "card"
            if any(re.search(rf"\b{each.name} = yes", rule.source) for rule in setups)
        ]

    def toughness(self) -> str:
        """What "weakest" speaks of: the one column that the rules hold a card's damage against."""
        text = " ".join(rule.source for rule in self.game.rules.values())
        names = set(re.findall(r"\.damage >= \w+\.(\w+)", text)) & set(self.game.columns)
        if len(names) != 1:
            raise UnclearError
        return str(names.pop())

    def vital(self) -> Measure:
        """The number that is meant in "I am on 12": one that starts high, and events lower."""
        flow = causation_of(self.game)
        names = [
            each.name
            for each in self.game.variables
            if each.holder.form == "player"
            and each.type.form == "number"
            and each.array.initial[0] > 1
            if each.name not in self.prices()
            and any(flow.lowers(event.name, each.name) for event in self.events)
        ]
        if len(names) != 1:
            raise UnclearError
        return Measure("player", names[0])

    def vital_name(self) -> str:
        try:
            return self.vital().name
        except UnclearError:
            return ""

    def is_fatal(self, number: str) -> bool:
        """Whether a rule puts a player out as soon as the number is 0."""
        at_zero = rf"(whenever|after hurt\(\w+\) when) \w+\.{number} <?= 0\b"
        pattern = at_zero + r".*\s*(knock_out\(|\w+ loses|die\()"
        rules = (each for each in self.game.rules.values() if each.kind == "rule")
        return any(re.search(pattern, each.source) for each in rules)

    def is_dealt(self, zone: str) -> bool:
        """Whether setup puts cards there, which the plain position may have put back."""
        setups = [rule.name for rule in self.game.rules.values() if rule.kind == "setup"]
        names = {*setups, *causation_of(self.game).reach(*setups)} & set(self.game.rules)
        return any(re.search(rf"(to|fill|in) (\w+\.)?{zone}\b", self.source(n)) for n in names)

    def looks_at(self, action: Signature) -> set[str]:
        """Every name in its needs, and in the terms behind them."""
        needs = re.findall(r"^ +needs .*(?:\n    .*)*", self.source(action.name), re.M)
        found = set(re.findall(r"\w+", " ".join(needs)))
        terms = (self.game.signatures.get(name) for name in found)
        waiting = [n for t in terms if t and t.kind == "term" for n in (t.name, *t.rules)]
        waiting += [name for name in action.rules if name != action.name]
        while waiting:
            rule = self.game.rules.get(waiting.pop())
            new = (rule.mentions if rule else frozenset()) - found
            found |= new
            terms = (self.game.signatures.get(name) for name in new)
            waiting += [n for t in terms if t and t.kind == "term" for n in (t.name, *t.rules)]
        return found

    def is_capped(self, event: Signature) -> bool:
        return re.search(r"\.\w+ = min\(", self.source(event.name)) is not None

    def ends_the_turn(self, action: Signature) -> bool:
        return re.search(r"^  end turn$", self.source(action.name), re.M) is not None

    def units_from(self, name: str) -> list[str]:
        """The words that count what it may lead to, apart from the players' own numbers."""
        reached, own = (
            causation_of(self.game).reach(name),
            {v.name for v in self.game.variables if v.holder.form == "player"},
        )
        units = units_of(self.game).items()
        return [
            u for u, events in units if u not in own and any(e.name in reached for e, _ in events)
        ]

    def counts_in_deck(self, traits: Sequence[Trait]) -> bool:
        """Whether no term of a deck's size leaves such cards out."""
        terms = (
            r for r in self.game.rules.values() if r.kind == "term" and "decklist" in r.mentions
        )
        return not any(f"is not {t.value}" in rule.source for rule in terms for t in traits)
