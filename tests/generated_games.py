"""Small random games that between them use most of the language.

`generate(seed)` is the text of one, and `generated_game(seed)` that text compiled. They are not
sensible games: they conflict, leave gaps, pass their limits and loop, which is what they are for.
"""

import random
import re
from dataclasses import dataclass, replace

from rulelawyer.grammar.rulebook import load_text

CARDS = ("Imp", "Ogre", "Wisp", "Golem")
COLOURS = ("red", "green", "blue")
ABILITIES = ("Gain 1 gold", "Gain 2 gold", "Draw a card", "You may Gain 1 gold", "Shift the tide")
FEATURES = ("stack", "grid", "responses", "ambiguity", "group", "lasting", "referee", "loops")
# A term uses only those before it, since none may depend on itself.
TERMS = ("calm", "toll", "ready", "strength", "leader")
_SUBJECT = re.compile(rf"(?:not |after |before |instead of )?({'|'.join(TERMS)}|gain|hit|omen)")


def generate(seed):
    return "\n".join(_Writer(random.Random(seed)).game()) + "\n"


def generated_game(seed):
    return load_text(generate(seed), f"generated-{seed}.rules").compile()


@dataclass(frozen=True)
class _Scope:
    players: tuple = ("me",)
    cards: tuple = ()
    placed: tuple = ()  # those of `cards` that are in a field
    numbers: tuple = ()
    terms: tuple = TERMS
    depth: int = 2

    def deeper(self):
        return replace(self, depth=self.depth - 1)

    def plus(self, **names):
        return replace(self, **{key: (*getattr(self, key), name) for key, name in names.items()})

    def with_card(self, name, zone):
        scope = self.plus(cards=name)
        return scope.plus(placed=name) if zone.endswith("field") else scope


def _indented(lines):
    return [f"  {line}" for line in lines]


class _Writer:
    def __init__(self, rng):
        self.rng = rng
        self.features = {feature for feature in FEATURES if rng.random() < 0.35}
        self.cards = CARDS[: rng.randint(2, 4)]
        self.count = 0

    def pick(self, *options):
        """One of the options that are not false; a function stands for its result."""
        option = self.rng.choice([option for option in options if option])
        return option() if callable(option) else option

    def uses(self, feature):
        return feature in self.features

    def name(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def variable(self):
        """Two characters: a longer name that goes unused is taken for a misspelt keyword."""
        self.count += 1
        return "ijkmqrstuvwxz"[self.count // 10 % 13] + str(self.count % 10)

    def small(self, low=0, high=3):
        return self.rng.randint(low, high)

    def game(self):
        yield 'game "Generated"'
        yield f"setting players = {self.pick(2, 2, 3)} in 2..3"
        yield f"enum Colour: {', '.join(COLOURS)}"
        for part in (self.state, self.box, self.terms, self.events, self.turns, self.rules):
            yield from part()

    def state(self):
        yield "the game has"
        yield from _indented(["pot: 0..4", "tide: -2..2", "mood: Colour", "market: pile"])
        yield from _indented(["favourite: player", "last: card"])
        yield "each player has"
        yield f"  gold: number up to {self.small(3, 6)} = 1"
        yield f"  busy: flag{self.pick(' ', ' until end of turn', ' until end of own turn')}"
        yield from _indented(["cursed: flag", "deck: shuffled pile", "hand, discard: pile"])
        yield f"  field: up to {self.small(2, 3)} cards with"
        yield "    damage: 0..4"
        yield f"    tapped: flag{self.pick(' ', ' until end of own turn')}"
        if self.uses("stack"):
            yield "    under: stack of 2"
            yield "  tower: stack of 3"
        if self.uses("grid"):
            yield from ("grid Cell: 2 by 2", "each Cell has", "  mark: player")

    def box(self):
        yield "cards have"
        yield from _indented(["colour: Colour", "cost: 0..3", "swift: flag", "primary: ability"])
        for name in self.cards:
            values = [self.pick(*COLOURS), f"cost {self.small()}", f"copies {self.pick(1, 1, 2)}"]
            values += ["swift"] * self.small(0, 1)
            values += [f'primary "{self.pick(*ABILITIES)}"'] * self.small(0, 1)
            yield f"card {name}: {', '.join(values)}"
        yield from ('phrase gain_gold "Gain {n} gold"', "  gain(me, n)")
        yield from ('phrase draw_card "Draw a card"', "  draw(me)")
        yield from ('phrase shift "Shift the tide"', "  tide = (tide + this.cost) mod 3 - 1")
        yield from ('phrase optional "You may {e: ability}"', "  me may", "    resolve e")

    def head(self, term):
        """A pattern for the term, and what its cases may speak of."""
        scope = _Scope(players=("turn",), terms=TERMS[: TERMS.index(term)], depth=1)
        if term in ("ready", "strength"):
            return f"{term}(c)", scope.plus(cards="c")
        return ("toll(p)", scope.plus(players="p")) if term == "toll" else (term, scope)

    def value(self, term, scope):
        if term == "leader":
            return self.player(scope)
        if term in ("calm", "ready"):
            return self.pick("yes", "no", lambda: self.flag(scope))
        return self.pick(str(self.small()), lambda: f"max(0, min(3, {self.number(scope)}))")

    def terms(self):
        heads = ("calm: flag", "toll(p: player): 0..5", "ready(c: card): flag")
        heads += ("strength(c: card): 0..5", "leader: player")
        for term, head in zip(TERMS, heads, strict=True):
            yield f"term {head}"
            if self.rng.random() < 0.9 or term == "leader":
                yield f"  otherwise {self.value(term, self.head(term)[1])}"
            elif self.rng.random() < 0.5:
                yield "  otherwise unstated"

    def events(self):
        yield from ("event gain(p: player, n: number)", "  p.gold = min(p.gold + n, 4)")
        yield from ("event draw(p: player)", f"  take c from p.deck{self.pick(' ', ' if able')}")
        yield "  move c to p.hand"
        yield from ("event hit(c: card, n: number)", "  if c in field", "    c.damage += n")
        yield "    if c.damage > c.cost: destroy(c)"
        yield from ("event destroy(c: card)", "  if c in field")
        if self.uses("stack") and self.small():
            yield "    move every x in c.under to c.owner.discard"
        yield "    move c to c.owner.discard"
        yield "event omen(p: player)"
        yield from self.block(_Scope(players=("p", "me"), depth=1))

    def turns(self):
        yield from ("setup deal", "  for each p in players", "    fill p.deck with c in box")
        yield self.pick("    draw(p)", f"    create {self.cards[0]} in p.hand")
        if self.small():
            yield f"    create {self.pick(*self.cards)} in p.field"
        yield from ("phase upkeep", "  draw(me)")
        if self.small(0, 1):
            yield from self.block(_Scope(depth=1))
        yield from ("phase main_step", "action finish", "  during main_step", "  end phase")
        yield from ("action play(c in me.hand)", "  during main_step", "  needs not me.busy")
        yield from ("  me.busy = yes", "  resolve c.primary", "  move c to me.field")
        for _ in range(self.small(2, 3)):
            yield from self.action()
        if self.uses("responses"):
            yield from ("action raid(c in me.field)", "  during main_step", "  needs not c.tapped")
            yield from ("  c.tapped = yes", "  wait for responses", "  gain(me, c.cost)")
            yield from ("action parry(c in me.hand)", "  in response to raid", "  by opponents")
            yield "  move c to me.discard"
            yield self.pick("  cancel", "  pot = 1")

    def action(self):
        scope, parameters, first = _Scope(), [], []
        for name in "ab"[: self.small(0, 2)]:
            binder, scope = self.binder(name, scope)
            parameters.append(binder)
        if self.uses("group") and not parameters:
            parameters, first = ["group g in me.hand"], ["  pot = min(4, total cost of g)"]
        yield f"action {self.name('act')}" + (f"({', '.join(parameters)})" if parameters else "")
        yield "  during main_step"
        if self.rng.random() < 0.15:
            yield "  by any player"
        if self.small():
            yield f"  needs {self.pick('once per turn', *[lambda: self.flag(scope)] * 3)}"
        yield from first
        yield from self.block(scope)

    def rules(self):
        speakers = {}
        for _ in range(self.small(4, 9)):
            name = self.name("rule")
            clause = self.clause()
            subject = _SUBJECT.match(clause[0])
            rivals = speakers.setdefault(subject[1], []) if subject else []
            defeats = f" overrides {self.pick(*rivals)}" if rivals and self.small(0, 1) else ""
            yield f"rule {name}{defeats}"
            yield from _indented(clause)
            rivals.append(name)
        if self.small(0, 1):
            yield from ("rule fee", "  after play: pot = min(4, toll(me))")
            for _ in range(2):
                yield f"rule {self.name('rule')}"
                yield f"  toll(p) = {self.small()} when {self.flag(self.head('toll')[1])}"
        yield "rule victory"
        yield self.pick(
            "  whenever p.gold >= 4 for each p in players: p wins",
            "  after gain(p) when p.gold >= 3: p wins",
            "  after turn_ends(p) when no c in p.deck: end game",
        )
        if self.uses("lasting"):
            yield from ("rule charm", "  the next time, after draw(p): gain(p, 1)")
        if self.uses("ambiguity"):
            yield "ambiguity doubt"
            for reading in ("narrow", "wide"):
                yield f"  reading {reading}"
                yield from _indented(_indented(self.case()))
        if self.small() == 0:
            yield "claim promise"
            yield f"  {self.pick('always', 'before draw(p)')}: {self.flag(_Scope(('turn',)))}"

    def clause(self):
        scope = _Scope(players=("turn",), depth=1)
        return self.pick(
            *[self.case, self.trigger] * 4,
            lambda: [self.pick("no beats yes", "yes beats no for ready")],
            lambda: [f"skip upkeep when {self.flag(scope)}"],
            lambda: [f"play(c) needs {self.flag(scope.plus(cards='c'))}"],
            lambda: [f"whenever {self.flag(replace(scope, terms=()))}", *self.block(scope)],
            self.uses("loops") and (lambda: ["as long as pot > 2", *self.block(scope)]),
        )

    def case(self):
        term = self.pick(*TERMS)
        head, scope = self.head(term)
        when = f"when {self.flag(scope)}"
        if term in ("calm", "ready"):
            return [self.pick(f"{head} {when}", f"not {head} {when}", f"{head} exactly {when}")]
        forms = [f"{head} = {self.value(term, scope)} {when}"]
        if term != "leader":
            forms += [*forms, f"add 1 to {head} {when}", f"multiply {head} by 2 {when}"]
            forms += [f"{head} is at most 2 {when}", f"{head} is unstated {when}"]
            forms += [f"{head} is left to referee, usually 1 {when}"] * 2 * self.uses("referee")
        return [self.pick(*forms)]

    def trigger(self):
        scope = _Scope(depth=1)
        pattern, scope = self.pick(
            ("gain(p, n)", scope.plus(players="p", numbers="n")),
            ("hit(c, n)", scope.plus(cards="c", numbers="n")),
            ("destroy(c)", scope.plus(cards="c")),
            ("play(c)", scope.plus(cards="c")),
            *[(f"{event}(p)", scope.plus(players="p")) for event in ("omen", "turn_ends")],
        )
        timing = self.pick("after", "after", "before", "instead of")
        return [f"{timing} {pattern} when {self.flag(scope)}", *self.block(scope)]

    def block(self, scope):
        return _indented(line for _ in range(self.small(1, 2)) for line in self.statement(scope))

    def statement(self, scope):
        if scope.depth > 0 and self.rng.random() < 0.45:
            return self.compound(scope.deeper())
        return [self.simple(replace(scope, depth=1))]

    def compound(self, scope):
        name, flat = self.variable(), replace(scope, depth=1)
        binder, inner = self.binder(name, scope)
        chooser = self.pick("choose", "choose", "chance chooses", "someone chooses", "turn chooses")

        def body(within=scope):
            return self.block(within)

        def option(label):
            return _indented([f'option "{label}"', *body()])

        return self.pick(
            lambda: [f"if {self.flag(flat)}", *body()],
            lambda: [f"if {self.flag(flat)}", *body(), "else", *body()],
            lambda: [f"{chooser} {binder}", *body(inner)],
            lambda: [f"{chooser} {binder}", *body(inner), "otherwise", *body()],
            lambda: [f"for each {binder}{self.pick(' ', ' ', ' in any order')}", *body(inner)],
            lambda: [f"take {name} from turn.deck", *body(scope.plus(cards=name))],
            lambda: [f"let {name} = {self.number(flat)}", self.simple(flat.plus(numbers=name))],
            lambda: ["turn may", *body()],
            lambda: ["choose one", *option("left"), *option("right")],
            lambda: ["repeat 2 times", *body()],
            lambda: ["in any order", *_indented([self.simple(flat), self.simple(flat)])],
            self.uses("loops") and (lambda: [f"repeat while {self.flag(flat)}", *body()]),
            self.uses("grid") and [f"choose {name} in Cell", f"  {name}.mark = turn"],
        )

    def simple(self, scope):
        p, n, kind = self.player(scope), self.number(scope), self.pick(*self.cards)
        options = [f"pot = {n}", f"pot = ({n}) mod 3", f"tide = max(-2, min(2, {n}))", "tide -= 1"]
        options += [f"gain({p}, {self.small(1, 2)})", f"{p}.gold = max(0, {p}.gold - 1)"]
        options += [f"mood = {self.pick(*COLOURS)}", f"favourite = {p}", f"draw({p})", f"omen({p})"]
        options += [f"{p}.busy = {self.flag(scope)}", f"create {kind} in {p}.field"]
        options += [f"move every y in {p}.discard to {p}.deck", f"shuffle {p}.deck"]
        options += [self.pick("end turn", f"{p} loses", f"pass turn to {p}", "go to upkeep")]
        if self.uses("lasting"):
            options += [f"grant charm to {p} until end of turn"]
            span = self.pick("until end of turn", f"during {p}'s next turn")
            options += [f"{p}.cursed = yes {span}"]
        for c in scope.cards:
            options += [f"move {c} to {self.zone(scope)}", f"move {c} to top of {p}.deck"]
            options += [f"remove {c} if able", f"hit({c}, 1)", f"last = {c}"]
            options += [f"resolve {c}.primary", f"move {c} to {self.zone(scope)}"]
        for c in scope.placed:
            options += [f"{c}.tapped = yes", f"hit({c}, strength({c})) caused by {c}"] * 2
            options += [f"create {kind} in {c}.under"] * 3 * self.uses("stack")
        return self.pick(*options)

    def binder(self, name, scope):
        form = self.pick("card", "card", "card", "player", "number")
        if form == "player":
            return f"{name} in {self.pick('players', 'opponents')}", scope.plus(players=name)
        if form == "number":
            return f"{name} in 1..{self.pick('2', 'pot')}", scope.plus(numbers=name)
        zone = self.zone(scope)
        inner = scope.with_card(name, zone)
        where = f" where {self.flag(replace(inner, depth=0))}" if self.small() == 0 else ""
        return f"{name} in {zone}{where}", inner

    def player(self, scope):
        player = self.pick(*scope.players)
        return self.pick(player, player, f"next({player})", "leader" in scope.terms and "leader")

    def zone(self, scope):
        part = self.pick("hand", "field", "field", "discard", self.uses("stack") and "tower")
        return self.pick("market", *[f"{self.player(scope)}.{part}"] * 6)

    def number(self, scope):
        p = self.player(scope)
        options = [str(self.small()), "pot", "tide", f"{p}.gold", *scope.numbers]
        options += [f"toll({p})"] * 2 * ("toll" in scope.terms)
        options += [f"{c}.cost" for c in scope.cards] + [f"{c}.damage" for c in scope.placed]
        options += [f"strength({c})" for c in scope.cards if "strength" in scope.terms]
        if scope.depth > 0:
            a, b = self.number(scope.deeper()), self.number(scope.deeper())
            zone, z = self.zone(scope), self.variable()
            options += [f"({a} {self.pick('+', '-', '*')} {b})", f"({a} {self.pick('/', 'mod')} 2)"]
            options += [f"{self.pick('min', 'max')}({a}, {b})", f"abs({a})"]
            options += [f"(count {z} in {zone})"]
            options += [f"({self.pick('total', 'highest', 'lowest')} cost of {zone})"]
            options += [lambda: f"(if {self.flag(scope.deeper())} then {a} else {b})"]
        return self.pick(*options)

    def flag(self, scope):
        p, plain = self.player(scope), replace(scope, depth=0)
        compared = f"{self.number(plain)} {self.pick('<', '>=', '=', '!=')} {self.small(0, 2)}"
        options = [compared, compared, f"{p}.busy", f"not {p}.cursed", f"favourite != {p}"]
        options += [f"mood = {self.pick(*COLOURS)}", "calm" in scope.terms and "calm"]
        for c in scope.cards:
            options += [f"{c} is swift", f"{c} is not {self.pick(*COLOURS, *self.cards)}"]
            options += [f"{c} in {self.zone(scope)}", "ready" in scope.terms and f"ready({c})"]
        options += [f"not {c}.tapped" for c in scope.placed]
        if scope.depth > 0:
            inner, zone, z = scope.deeper(), self.zone(scope), self.variable()
            within = inner.with_card(z, zone)
            options += [
                lambda: f"({self.flag(inner)} {self.pick('and', 'or')} {self.flag(inner)})",
                lambda: f"not ({self.flag(inner)})",
                lambda: f"({self.pick('some', 'no')} {z} in {zone} where {self.flag(within)})",
                lambda: f"(every {z} in {zone} satisfies {self.flag(within)})",
                lambda: f"{self.number(scope)} <= {self.number(inner)}",
            ]
        return self.pick(*options)
