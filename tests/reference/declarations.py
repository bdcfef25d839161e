"""The declarations of a generated game. A bound of the model is written `<3>`, to be raised."""

import re
from dataclasses import replace

from reference.statements import COLOURS, Scope, Statements, indented

ABILITIES = ("Add 1", "Add 2", "You may Add 1", "Double it", "An omen")
LASTING = {
    "Tolls are higher": ["add 1 to toll(p) when p = this.owner"],
    "Omens feed the pot": ["after omen(p) when p = this.owner: pot = min(2, pot + 1)"],
    "Hits miss this": ["instead of hit(this, n): lit = not lit"],
    "Calm while held": ["while in hand", "calm when this.cost > pot"],
}

# Each term may use only those before it, since none may depend on itself.
_TERMS = {
    "calm": ("calm: flag", "calm", None),
    "toll": ("toll(p: player): 0..5", "toll(p)", None),
    "ready": ("ready(c: card): flag", "ready(c)", "cards"),
    "strength": ("strength(c: card): 0..5", "strength(c)", "field"),
    "leader": ("leader: player", "leader", "leader"),
}


class Declarations(Statements):
    def __init__(self, choose, features):
        super().__init__(choose, features)
        self.terms = tuple(
            name for name, (*_, needs) in _TERMS.items() if needs in (None, *features)
        )
        self.scope = Scope(self.terms)
        self.outside = Scope(self.terms, players=("turn",))  # of any action
        self.named = set()  # in some move, so that a rule about it is seldom dead

    def all(self):
        players = 1 + self.uses("rivals") + (self.uses("crowd") and self.one_in(3))
        yield ['game "Generated"']
        yield [f"setting players = {players} in {players}..{players}"]
        yield from self.given("setting", ["setting advanced = no in no, yes"])
        yield [f"enum Colour: {', '.join(COLOURS)}"]
        for part in (self.state, self.box, self.heads, self.events):
            yield from part()
        moves = list(self.turns())
        self.named = set(re.findall(r"\w+", str(moves)))
        yield from moves
        yield from self.rules()

    def state(self):
        common = [f"pot: 0..<{self.small(2, 4)}> = {self.small()}", "lit: flag"]
        common += self.given("tide", "tide: -<1>..<1>") + self.given("rounds", "rounds: 0..<2>")
        common += self.given("mood", "mood: Colour", "favourite: player")
        common += self.given("cards", "market: pile") + self.given("crowd", "last: card")
        common += self.given("field", "victim: card in field")
        yield ["the game has", *indented(common)]
        hidden = " private" * self.uses("hidden")
        own = self.given("gold", f"gold: number up to <{self.small(2, 3)}> = 1")
        own += self.given("busy", f"busy: flag{self.pick(' ', ' until end of own turn')}")
        own += self.given("lasting", "cursed: flag") + self.given("cards", f"hand: pile{hidden}")
        own += self.given("deck", "deck: shuffled pile") + self.given(
            "stack", "tower: stack of <2>"
        )
        own += self.given("field", f"field: up to <{self.small(1, 2)}> cards with")
        own += self.given("field", "  damage: 0..<2>", "  tapped: flag until end of own turn")
        own += self.given("stack", "  under: stack of <1>")
        yield from [["each player has", *indented(own)]] * bool(own)
        yield from self.given("grid", ["grid Cell: 2 by 1"], ["each Cell has", "  mark: player"])

    def box(self):
        if not self.uses("cards"):
            return
        columns = ["colour: Colour", "cost: 0..3", "swift: flag", "primary: ability"]
        yield ["cards have", *indented(columns)]
        texts = [*ABILITIES, *self.given("texts", *LASTING) * 2]
        for name in self.cards:
            values = [self.pick(*COLOURS), f"cost {self.small()}", f"copies {self.pick(1, 1, 2)}"]
            values += ["swift"] * self.small(0, 1)
            values += self.given("abilities", f'primary "{self.pick(*texts)}"')
            yield [f"card {name}: {', '.join(values)}"]
        yield ['phrase adding "Add {n}"', "  pot = min(2, pot + n)"]
        yield ['phrase doubling "Double it"', "  pot = (2 * pot + this.cost) mod 3"]
        yield ['phrase warning "An omen"', "  omen(me)"]
        yield ['phrase optional "You may {e: ability}"', "  me may", "    resolve e"]
        for number, (text, clauses) in enumerate(self.given("texts", *LASTING.items())):
            yield [f'phrase lasting{number} "{text}"', *indented(clauses)]

    def within(self, term):
        """What the term's cases may speak of."""
        scope = replace(self.outside, terms=self.terms[: self.terms.index(term)])
        if term in ("ready", "strength"):
            return scope.plus(cards="c")
        return scope.plus(players="p") if term == "toll" else scope

    def value(self, term):
        scope = self.within(term)
        if term == "leader":
            return self.player(scope)
        if term in ("calm", "ready"):
            return self.pick("yes", "no", lambda: self.flag(scope))
        return self.pick(str(self.small()), lambda: f"max(0, min(2, {self.number(scope)}))")

    def heads(self):
        for term in self.terms:
            default = f"  otherwise {self.value(term)}"
            ways = [[default]] * 8 + [["  otherwise unstated"], []] * (term != "leader")
            yield [f"term {_TERMS[term][0]}", *ways[self.choose(len(ways))]]

    def events(self):
        scope = replace(self.scope, players=("p", "me"), depth=0)
        yield ["event omen(p: player)", *self.pick(["  nothing"], lambda: self.block(scope))]
        if self.uses("gold"):
            paid = self.pick("p.gold = max(0, min(p.gold + n, 2))", "p.gold += n")
            yield ["event gain(p: player, n: number)", f"  {paid}"]
        if self.uses("deck"):
            take = f"take c from p.deck{self.pick(' if able', ' ')}"
            yield ["event draw(p: player)", *indented([take, "move c to p.hand"])]
        if self.uses("field"):
            steps = ["c.damage += n", "if c.damage > c.cost: move c to market"]
            yield ["event hit(c: card, n: number)", "  if c in field", *indented(indented(steps))]

    def turns(self):
        if self.uses("cards"):
            steps = [f"fill p.{'deck' if self.uses('deck') else 'hand'} with c in box"]
            steps += self.given("field", f"create {self.pick(*self.cards)} in p.field")
            yield ["setup deal", "  for each p in players", *indented(indented(steps))]
        if self.uses("phases"):
            yield ["phase upkeep", *self.block(replace(self.scope, depth=0))]
            yield ["phase trade"]
        if not self.one_in(4):
            yield ["action finish", *self.pick(["  end turn"], ["  end turn"], ["  end game"])]
        if not self.one_in(3):  # so that most conditions come true at some point
            yield ["action stir", "  lit = not lit", "  pot = (pot + 1) mod 3"]
        if self.uses("cards"):
            steps = self.given("abilities", "resolve c.primary")
            steps += [f"move c to {'me.field' if self.uses('field') else 'market'}"]
            yield ["action play(c in me.hand)", *indented(steps)]
        if self.uses("deck"):
            yield ["action search", "  needs once per turn", "  draw(me)"]
        for _ in range(self.small(1, 2) + self.uses("crowd")):
            yield list(self.action())
        if self.uses("responses"):
            steps = self.block(replace(self.scope, depth=0))
            steps += ["  finally", "    lit = no"] * self.one_in(3)
            yield ["action raid", "  needs not lit", "  wait for responses", *steps]
            order = self.pick("resolve last first", "go round the table")
            yield from [["rule answers", f"  responses {order}"]] * self.one_in(2)
            answer = self.pick("  cancel", "  pot = 1", "  wait for responses\n  lit = yes")
            parry = self.pick("action parry", "action parry", "action parry(n in waiting)")
            yield [parry, "  in response to raid", "  by any player", answer]

    def action(self):
        scope, parameters, first = replace(self.scope, depth=1 + self.uses("crowd")), [], []
        for name in "ab"[: self.pick([0], [0], [1], [1], [2])[0]]:
            binder, scope = self.binder(name, scope)
            parameters.append(binder)
        if self.uses("group") and not parameters:
            parameters, first = ["group g in me.hand"], ["  pot = min(2, total cost of g)"]
        yield f"action {self.name('act')}" + (f"({', '.join(parameters)})" if parameters else "")
        if self.uses("rivals") and self.one_in(6):
            yield "  by any player"
        if self.one_in(2):
            yield f"  needs {self.pick(*[lambda: self.flag(scope)] * 4, 'once per turn')}"
        yield from first
        yield from self.pick(
            ["  pot = toll(me) mod 3", "  omen(me)"],
            ["  pot += toll(me)", "  omen(me)"],
            ["  if calm: omen(me)"],
            ["  omen(me)", "  lit = calm"],
            lambda: [f"  if {self.flag(scope)}: omen(me)"],
        )
        yield from self.block(scope)

    def rules(self):
        speakers = {}
        for _ in range(self.small(1, 4) + 4 * self.uses("crowd")):
            subject, clauses = self.pick(*[self.cases, self.triggers] * 3, self.other_clause)
            for clause in clauses:
                name, rivals = self.name("rule"), speakers.setdefault(subject, [])
                defeats = subject and rivals and self.one_in(4)
                overrides = f" overrides {self.pick(*rivals)}" if defeats else ""
                yield [f"rule {name}{overrides}", *indented(clause)]
                rivals.append(name)
        yield from self.given("rounds", ["rule clock", "  after turn_ends: rounds += 1"])
        yield from self.given("lasting", ["rule charm", "  the next time, after omen: lit = no"])
        if self.uses("ambiguity"):
            term = self.consulted()
            readings = [[f"reading {n}", *indented(self.case(term))] for n in ("narrow", "wide")]
            yield ["ambiguity doubt", *indented(readings[0] + readings[1])]
        for _ in range(self.small(0, 2)):
            yield [f"claim {self.name('claim')}", f"  {self.promise()}"]

    def promise(self):
        def ceiling():
            counted = "pot", *self.given("rounds", "rounds"), *self.given("gold", "turn.gold")
            amount = self.pick(*counted, *self.given("field", "(count c in turn.field)"))
            return f"{amount} <= {self.small(1, 4)}"

        moment = self.pick("always", "always", "before omen", "after omen")
        return f"{moment}: {self.pick(ceiling, lambda: self.flag(self.outside))}"

    def other_clause(self):
        scope = self.outside
        return "", [
            self.pick(
                lambda: [self.pick("no beats yes", "yes beats no for calm")],
                lambda: [f"whenever {self.flag(replace(scope, terms=()))}", *self.block(scope)],
                lambda: ["interrupts other events", "whenever pot > 1", *self.block(scope)],
                *self.given("phases", lambda: [f"skip upkeep when {self.flag(scope)}"]),
                *self.given("cards", lambda: [f"play(c) needs {self.flag(scope.plus(cards='c'))}"]),
                *self.given("loops", lambda: ["as long as pot > 1", *self.block(scope)]) * 2,
            )
        ]

    def consulted(self):
        return self.pick(*[term for term in self.terms if term in self.named] or self.terms)

    def cases(self):
        term = self.consulted()
        return term, self.pick(
            lambda: [self.case(term), self.case(term)],
            lambda: [self.case(term)],
            lambda: self.rival_cases(term),
            lambda: self.nested_cases(term),
        )

    def rival_cases(self, term):
        scope, head = replace(self.within(term), depth=0), _TERMS[term][1]
        says = [f"{head} = {self.value(term)}", f"{head} = {'turn' if term == 'leader' else 2}"]
        says = [head, f"not {head}"] if term in ("calm", "ready") else says
        return [[f"{each} when {self.flag(scope)}"] for each in says]

    def nested_cases(self, term):
        """One condition lies inside the other, which is how a `mismatch` comes about."""
        scope, head = replace(self.within(term), depth=0), _TERMS[term][1]
        says = head if term in ("calm", "ready") else f"{head} = {self.value(term)}"
        wide = f"{says} when {self.flag(scope)}"
        return [[wide], [f"{wide} and {self.flag(scope)}"]]

    def case(self, term):
        head, when = _TERMS[term][1], f"when {self.flag(self.within(term))}"
        if term in ("calm", "ready"):
            return [self.pick(f"{head} {when}", f"not {head} {when}", f"{head} exactly {when}")]
        forms = [lambda: f"{head} = {self.value(term)} {when}"] * 4
        if term != "leader":
            forms += [f"add 1 to {head} {when}", f"multiply {head} by 2 {when}"]
            forms += [f"subtract 1 from {head} down to 0 {when}"]
            forms += [f"{head} is at most 1 {when}", f"{head} is unstated {when}"]
            forms += self.given("referee", f"{head} is left to referee, usually 1 {when}") * 3
        return [self.pick(*forms)]

    def triggers(self):
        scope = replace(self.scope, depth=self.choose(2))
        pattern, scope = self.pick(
            *[(f"{event}(p)", scope.plus(players="p")) for event in ("omen", "omen", "turn_ends")],
            *self.given("gold", ("gain(p, n)", scope.plus(players="p", numbers="n"))),
            *self.given("field", ("hit(c, n)", scope.plus(cards="c", numbers="n"))),
            *self.given("cards", ("play(c)", scope.plus(cards="c"))),
        )
        timing = self.pick("after", "after", "before", "instead of")

        def trigger():
            when = f" when {self.flag(scope)}" if self.one_in(2) else ""
            each = " for each d in field" * (
                self.uses("field") and timing == "after" and self.one_in(3)
            )
            return [f"{timing} {pattern}{each}{when}", *self.block(scope)]

        return f"{timing} {pattern}", [trigger() for _ in range(self.small(1, 2))]
