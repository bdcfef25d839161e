"""Every wording of a game: those of its signatures, and what can be said of its state and cards."""

from __future__ import annotations

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ...grammar.model import Column, Game, Signature, Variable
from ..explain.english import spaced
from .meaning import Clause, Kind, Place
from .names import Names
from .nouns import SET
from .wordings import Wording, wordings_of
from .words import choice, inflected, name_tokens, singular, spellings, tokens, verbs_of

_SORTS = {
    **dict.fromkeys(("p", "me"), "player"),
    **dict.fromkeys(("c", "other", "by", "needed", "beside", "user"), "card"),
    "g": "cards",
    "value": "number",
    "place": "place",
    "traits": "traits",
}
_OF_THE_LANGUAGE = ("turn_begins", "turn_ends", "opposes", "next_player")
_EXTREMES = {
    **dict.fromkeys(("maximum", "max", "largest", "highest"), ("biggest|largest|highest", "most")),
    **dict.fromkeys(("minimum", "min", "smallest", "lowest"), ("smallest|lowest", "fewest|least")),
}
_AT_ONCE = "[at once / at a time / at one time / at the same time]"
_NEXT_TURN = (
    "[between turns / from turn to turn / to|into|for|until|till [my|your|the] next turn"
    " / for later [turns] / next turn"
    " / after [my|your|the] turn [ends] / at [the] end of [my|your|the] turn]"
)


class Vocabulary:
    def __init__(self, game: Game) -> None:
        self.game, self.names = game, Names(game)
        own = [each for name, each in game.signatures.items() if name not in _OF_THE_LANGUAGE]
        self.wordings = [
            *(w for each in own for w in wordings_of(self.names, each)),
            *(w for each in game.signatures.values() for w in self._of_signature(each)),
            *self._of_state(),
            *_of_any_game(),
        ]
        self._by_clause: dict[tuple[str, str], list[Wording]] = defaultdict(list)
        for each in self.wordings:
            self._by_clause[each.clause.kind, each.clause.name].append(each)

    def wordings_for(self, clause: Clause) -> list[Wording]:
        return self._by_clause[clause.kind, clause.name]

    def _of_state(self) -> Iterator[Wording]:
        names = self.names
        for variable in names.variables("player", "number"):
            yield from _of_a_players_number(variable.name, names.of(variable))
        for variable in names.variables("card", "number"):
            say, unit = _saying("variable", variable.name, names.of(variable)), names.of(variable)
            yield say("{c}", "have", "{value} @ [on it]")
            yield say("", "", f"( {{c's}} {unit} / the {unit} on {{c}} )")
            untouched = Clause("variable", variable.name).having(value=0)
            word = f"un{spellings(inflected(variable.name, 'participle'))[0]}"
            yield Wording(untouched, _SORTS, "{c}", ("be",), word)
            lasts = _saying("lasts", variable.name)
            yield lasts(unit, "stay,remain,last,persist,carry over", f"[on {{c}}] {_NEXT_TURN}")
            yield _denial(lasts(f"{unit} [on {{c}}]", "go away,wear off,reset", _NEXT_TURN))
            yield lasts(f"{unit} on|to {{c}}", "stay,remain,last,persist,carry over", _NEXT_TURN)
        for variable in names.variables("game", "number"):
            yield _saying("variable", variable.name)("", "", f"( the / ) {names.of(variable)}")
        for variable in names.variables("game", "enum"):
            noun, sorts = f"[the] {names.of(variable)}", {"value": f"enum:{variable.type.name}"}
            clause = Clause("variable", variable.name)
            yield Wording(clause, sorts, f"( the / ) {names.of(variable)}", ("be",), "{value}")
            yield Wording(clause, sorts, "{value}", ("be",), noun)
        for variable in names.variables("player", "enum"):
            sorts = {"p": "player", "value": f"enum:{variable.type.name}"}
            yield Wording(
                Clause("variable", variable.name), sorts, "{p}", ("be",), "at|in [the] {value}"
            )
        for holder, slot in (("player", "{p}"), ("card", "{c}")):
            for variable in names.variables(holder, "flag"):
                yield from self._of_a_flag(variable, slot)
        for column in self.game.columns.values():
            if column.type.form == "number":
                yield from self._of_a_column(column)
            elif column.type.form == "enum":
                yield _saying("column", column.name)("", "", f"{{c's}} {names.of(column)}")
                same = f"the same {names.of(column)}"
                yield _saying("alike", column.name)("{c}", "be,have", f"{same} as {{other}}")
                yield _saying("alike", column.name)("{g}", "be,have,share", same)
        for zone in (each for each in self.game.zones.values() if each.holder.form == "player"):
            inside = f"in|on [my|your|the] {names.of(zone)}"
            room = _saying("room", zone.name)("{me}", "have", f"{{c}} {inside} {_AT_ONCE}")
            yield from [replace(room, modal="can", counted="c")] * (zone.form == "field")
        if "discard" in self.game.zones:  # by any means, and not only by the event of that name
            gone = Clause("goes").having(place=Place("discard"))
            yield Wording(gone, _SORTS, "{c}", ("be",), "discarded", borrowed=-1)
        if self.game.deck_rules:
            yield from _of_a_group("", "a|my|your|the|one [legal] deck", "have,put,run,include,use")
            yield replace(
                _saying("group")("{me}", "run", "{c}"), modal="can", counted="c", borrowed=1
            )

    def _of_a_flag(self, variable: Variable, subject: str) -> Iterator[Wording]:
        """One named for what a card has done, as `attacked` is, does not say "is attacked"."""
        say = _saying("variable", variable.name)
        lines = (line for each in self.game.signatures.values() for line in each.reads)
        by_cards = (re.match(r"\{(?!me\})\w+\} (\w+) \{", line) for line in lines)
        done = {singular(found[1]) for found in by_cards if found}
        done |= {name for name, each in self.game.signatures.items() if each.parameters[1:]}
        for words in self.names.wordings(variable):
            if words[0] == "has":
                yield say(subject, "have", self.names.phrase(words[1:]))
            elif not any(done.intersection(verbs_of(word)) for word in words):
                yield say(subject, "be", self.names.phrase(words))
                if len(words) == 1:
                    yield _denial(say(subject, "be", f"un{words[0]}"))
                if subject == "{p}" and not verbs_of(
                    words[-1]
                ):  # it may be a thing, as an engine is
                    yield say(subject, "have", f"a|an|the {self.names.phrase(words)}")

    def _of_a_column(self, column: Column) -> Iterator[Wording]:
        unit, words = self.names.of(column), {" ".join(w) for w in self.names.wordings(column)}
        say, exceeds = _saying("column", column.name, unit), _saying("exceeds", column.name)
        yield say("", "", f"( {{c's}} [printed] {unit} / the [printed] {unit} of|on {{c}} )")
        yield say("", "", f"the total {unit} of {{g}}")
        yield say("{c}", "have", "{value} @")
        yield exceeds("{c}", "have", f"more {unit} than {{other}}")
        together = "[together / in total / in all]"
        if words & {"cost", "price"}:
            yield replace(say("{c}", "cost", "{value}"), unit="")
            yield replace(say("{g}", "cost", f"{{value}} {together}"), unit="")
            yield exceeds("{c}", "cost", "more than {other}")
        if words & {"points", "value", "worth"}:
            unit = choice(["points|point", unit])
            yield replace(say("{c}", "be", "worth {value} [@]"), unit=unit)
            yield replace(say("{c}", "be", "{value} @"), unit=unit)
            yield replace(say("{g}", "add up to", "{value} [@]"), unit=unit)
            yield replace(say("{g}", "be", f"worth {{value}} [@] {together}"), unit=unit)
            yield exceeds("{c}", "be", "worth more [points] than {other}")

    def _of_signature(self, signature: Signature) -> Iterator[Wording]:
        words, parameters = name_tokens(signature.name), signature.parameters
        forms = [each.type.form for each in parameters]
        if signature.kind == "action" and forms == ["cards"]:
            yield from self._of_a_group_action(signature)
        if signature.kind == "event" and forms == ["player"] and words[1:]:
            rest = f"a|an|the|my {self.names.called(signature.name)}"
            clause, slot = Clause("event", signature.name), parameters[0].name
            yield Wording(clause, {slot: "player"}, f"{{{slot}}}", ("make",), rest)
        if signature.result and signature.result.form == "number" and forms in ([], ["player"]):
            limited = words[:-1] if words[-1] in ("limit", "cap") else []
            limited = words[1:] if words[0] in ("max", "maximum") else limited
            yield from self._of_a_limit(signature.name, limited) if limited else ()
            for first, *most in map(tokens, [spaced(signature.name), *signature.reads]):
                if (ends := _EXTREMES.get(first)) and most and "{" not in "".join(most):
                    yield from self._of_an_extreme(signature.name, most, *ends)
            for first, *most in map(tokens, signature.reads):
                if first == "maximum" and most and "{" not in "".join(most):
                    at = next((n for n, w in enumerate(most) if w in ("in", "on")), len(most))
                    say = _saying("term", signature.name, self.names.phrase(most[:at]))
                    where = f"{{value}} @ {self.names.phrase(most[at:])} {_AT_ONCE}"
                    yield replace(say("{me}", "have,hold,run", where), modal="can", borrowed=1)

    def _of_an_extreme(
        self, term: str, words: list[str], size: str, count: str
    ) -> Iterator[Wording]:
        """The "maximum deck size" is the biggest that my deck can be."""
        is_a_size, say = words[-1] == "size" and words[1:], _saying("term", term)
        thing = f"[that] my|your|a|the {self.names.phrase(words[:-1] if is_a_size else words)}"
        yield say("", "", f"the {size} {thing} can be")
        yield from [say("", "", f"the {count} cards {thing} can have|hold")] * bool(is_a_size)

    def _of_a_limit(self, term: str, words: list[str]) -> Iterator[Wording]:
        """`ship_limit` is "the maximum number of ships", and how many of them one can have."""
        thing, zone = self.names.phrase(words), self.game.zones.get(words[0])
        say, the = _saying("term", term, thing), "( the|my|your / )"
        yield say("", "", f"{the} ( {thing} limit|cap / maximum|max [number of] {thing} [size] )")
        if zone:
            inside = f"in|on [my|your|a|the] {self.names.of(zone)}"
            rest = f"{{value}} @ {f'[{inside}]' if zone.name == 'hand' else inside} {_AT_ONCE}"
            found = replace(say("{me}", "hold,have,keep", rest), unit="cards")
        elif any(trait.value == singular(words[0]) for trait in self.names.traits):
            fields = (each for each in self.game.zones.values() if each.form == "field")
            inside = choice(f"in|on [my|your|the] {self.names.of(each)}" for each in fields)
            rest = f"{{value}} @ [in play / out / {inside}] {_AT_ONCE}"
            found = say("{me}", "have,control", rest)
        else:
            found = say("{me}", "have,hold", f"{{value}} @ {_AT_ONCE}")
        yield replace(found, modal="can", borrowed=2)

    def _of_a_group_action(self, signature: Signature) -> Iterator[Wording]:
        name, group = self.names.called(signature.name), signature.parameters[0].name
        legal = f"( a|an legal|valid ( {name} / {SET} ) / legal|valid / a|an {name} )"
        yield Wording(
            Clause("action", signature.name), {group: "cards"}, f"{{{group}}}", ("be",), legal
        )
        inside = f"( a|an|one|my|your / the same ) [legal] {name}"
        yield from _of_a_group(signature.name, inside, "have,put,use,play,include")
        verb = name_tokens(signature.name)[0]
        say = _saying("group", signature.name)
        yield replace(say("{me}", verb, "without {other}"), modal="can")
        yield replace(say("{me}", "use,play", "{c} with {beside}"), modal="can", borrowed=1)
        yield replace(say("{user}", "use", "{c}"), modal="can", borrowed=2)
        yield say("{me}", "need", f"{{needed}} to {verb}")
        melds = f"the number of [legal] {name} in {{g}}"
        yield _saying("best", f"{signature.name} {signature.name}")("", "", melds)
        gerund = spellings(inflected(verb, "gerund"))[0]
        for term in self.game.signatures.values():
            forms = [each.type.form for each in term.parameters]
            if forms == ["cards"] and term.result and term.result.form == "number":
                nouns = [name_tokens(term.name), name_tokens(term.name)[1:]]
                said = choice(self.names.phrase(each) for each in nouns if each)
                best = f"the|my|your best|highest|top [possible] {said} with|from {{g}}"
                yield _saying("best", f"{term.name} {signature.name}")("", "", best)
                if name_tokens(term.name)[-1] == "score":
                    slot = term.parameters[0].name
                    sorts = {slot: "cards", "me": "player", "value": "number"}
                    rest = f"{{value}} [@] for [{gerund} / a {name} with|of] {{{slot}}}"
                    clause, verbs = Clause("term", term.name), ("score", "get")
                    yield Wording(clause, sorts, "{me}", verbs, rest, "", "value", "points|point")


@functools.lru_cache(maxsize=16)
def vocabulary_of(game: Game) -> Vocabulary:
    return Vocabulary(game)


class _saying:
    """Makes the wordings of one clause. Verbs are parted by commas."""

    def __init__(self, kind: Kind, name: str = "", unit: str = "") -> None:
        self._clause, self._unit = Clause(kind, name), unit

    def __call__(self, subject: str, verbs: str, rest: str) -> Wording:
        counted = "value" if "{value}" in rest else ""
        said = tuple(verbs.split(",")) if verbs else ()
        return Wording(self._clause, _SORTS, subject, said, rest, "", counted, self._unit)


def _of_a_players_number(name: str, unit: str) -> Iterator[Wording]:
    say = _saying("variable", name, unit)
    yield say("{p}", "have", "[only|exactly|just] {value} @ [left [over]]")
    yield Wording(
        Clause("variable", name).having(value=0), _SORTS, "{p}", ("be",), f"out of {unit}"
    )
    yield say("{p}", "end up with", "{value} @")
    yield say("{p}", "be", "at|on [exactly] {value} @")
    yield say("{p}", "reach,hit,drop to,get to", "[exactly] {value} @")
    yield say("", "", f"{{p's}} {unit} [total]")
    cap = _saying("cap", name, unit)
    yield replace(
        cap("{me}", "have,hold,store", f"{{value}} @ {_AT_ONCE}"), modal="can", borrowed=3
    )
    yield replace(
        cap("", "", f"( the|my / ) ( maximum|max {unit} / {unit} cap|limit )"), borrowed=3
    )
    start = _saying("start", name, unit)
    yield start("{p}", "start,begin", "[the game / out / off] with|on|at {value} @")
    yield start("", "", f"( {{p's}} / [the] ) starting|initial {unit} [total]")
    gain, loss = _saying("gain", name, unit), _saying("loss", name, unit)
    yield gain("{p}", "gain,get,receive,earn", "( {value} / [any] ) @")
    yield loss("{p}", "lose,pay,spend", "( {value} / [any] ) @")
    yield replace(
        gain("{by}", "give,make,produce,provide,deal,do", "[me|you] ( {value} / [any] ) @"),
        borrowed=1,
    )
    yield replace(loss("{by}", "cost", "[me|you] {value} @"), borrowed=1)
    lasts, spare = _saying("lasts", name), f"[my|your] [leftover|unspent|unused|extra] {unit}"
    yield lasts(spare, "carry over,roll over,stay,last", _NEXT_TURN)
    yield replace(lasts("{me}", "keep,save", f"{spare} {_NEXT_TURN}"), modal="can")
    yield lasts("{me}", "keep", f"{spare} {_NEXT_TURN}")
    unspent = f"( leftover|unspent|unused {unit} / {unit} if i|you do not spend|use it|them )"
    yield _denial(lasts("{me}", "lose", f"[my|your] {unspent} {_NEXT_TURN}"))


def _denial(wording: Wording) -> Wording:
    return replace(wording, clause=replace(wording.clause, denied=True))


def _of_a_group(name: str, inside: str, verbs: str) -> Iterator[Wording]:
    say = _saying("group", name)
    for cards in ("{c}", "{g}"):
        yield replace(say(inside, "have,contain,include,hold", cards), modal="can")
        yield replace(say(cards, "be,go", f"in|into {inside}"), modal="can")
        counted = "c" * (cards == "{c}")
        yield replace(say("{me}", verbs, f"{cards} in|into {inside}"), modal="can", counted=counted)
        yield replace(say("{c}", "be,go", f"in|into {inside} with {{beside}}"), modal="can")
    yield say("{me}", "need", f"{{needed}} in|for {inside}")
    yield say(inside, "need", "{needed}")


def _of_any_game() -> Iterator[Wording]:
    yield _saying("variable", "won")("{p}", "win", "[the game]")
    yield _saying("variable", "out")("{p}", "be", "( out [of the game] / eliminated )")
    yield _saying("variable", "over")("the game", "be", "over")
    yield _saying("pays")("{p}", "pay", "anything")
    yield _saying("alone")("{c}", "be", "the only card there")
    yield _saying("loses")("{p}", "lose", "[the game]")
    has = _saying("has")("{p}", "have,control,own,carry", "{c}")
    yield has
    yield replace(has, clause=Clause("count"), verbs=("have",), rest="{c} [left]", counted="c")
    inside = "{c} [left] in|on {place}"
    yield replace(has, clause=Clause("count"), verbs=("have",), rest=inside, counted="c")
    room = _saying("room")("{me}", "have,control", f"{{c}} ( in play / out ) {_AT_ONCE}")
    yield replace(room, modal="can", counted="c")
    yield replace(_saying("discards", "", "cards|card")("{p}", "discard", "{value} @"), borrowed=1)
    yield _saying("has", "hand")("{p}", "hold", "( {c} / {g} )")
    yield _saying("has")("there", "be", "{c}")
    yield _saying("has")("{place}", "have,hold,contain", "{c}")
    yield _saying("has")("{place}", "be", "empty")
    yield _saying("has")("{p}", "have", "an empty {place}")
    yield _saying("in")("{c}", "be", "[still] in|on {place}")
    yield _saying("goes")("{c}", "go,return,move", "[straight|back|directly] to|into|in {place}")
    yield _saying("stays")("{c}", "stay,remain", f"( in|on {{place}} / out ) {_NEXT_TURN}")
    yield replace(
        _saying("stays")("{me}", "keep,hold", f"{{c}} {_NEXT_TURN[1:-1].join('()')}"), modal="can"
    )
    yield _saying("is")("{c}", "be,have", "{traits}")
    start = _saying("start", "", "cards|card")
    yield start("{p}", "start,begin", "[the game / out / off] with {value} @ [in [my|your] hand]")
    yield start("{p}", "draw,get", "{value} @ ( at the start [of the game] / during|at|in setup )")
    seated = start("{p}", "draw,get", "{value} @")  # where the sentence says who goes first
    yield replace(seated, clause=seated.clause.having(seated=1), borrowed=2)
    yield start("{p}", "be", "dealt {value} @ [at the start [of the game]]")
    hand = "( {p's} / [the] ) starting|opening hand"
    yield start("", "", f"{hand} [size]")
    yield start(hand, "have", "{value} @")
    yield _saying("roll")("{p}", "roll", "{value}")
    yield _saying("first turn")("it", "be", "my|your|the first turn")
    yield _saying("turn")("it", "be", "{p's} turn")
    yield _saying("turn ends")("the|my|your turn", "end", "")
    # An action that is worded so may end only the phase, with the rest of the turn still to run.
    yield replace(_saying("turn ends")("{me}", "end", "the|my|your turn"), borrowed=-1)
    yield _saying("next turn")("( my|your [next] / the next ) turn", "start,begin,come", "")
    for seat, word in enumerate(("first", "second", "third", "fourth"), 1):
        clause = Clause("seat").having(value=seat)
        yield Wording(clause, _SORTS, "{p}", ("go", "play"), word)
        yield Wording(clause, _SORTS, "{p}", ("be",), f"( going {word} / the {word} player )")
