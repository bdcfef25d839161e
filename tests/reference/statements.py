"""The expressions and statements of a generated game. Among options, the plainest come first."""

from dataclasses import dataclass, replace

CARDS = ("Imp", "Ogre", "Wisp")
COLOURS = ("red", "green", "blue")


@dataclass(frozen=True)
class Scope:
    """What may be named at some point of a rule."""

    terms: tuple
    players: tuple = ("me",)
    cards: tuple = ()
    placed: tuple = ()  # those of `cards` that are in a field
    numbers: tuple = ()
    depth: int = 1

    def deeper(self):
        return replace(self, depth=self.depth - 1)

    def plus(self, **names):
        return replace(self, **{key: (*getattr(self, key), name) for key, name in names.items()})

    def with_card(self, name, zone):
        scope = self.plus(cards=name)
        return scope.plus(placed=name) if zone.endswith("field") else scope


def indented(lines):
    return [f"  {line}" for line in lines]


class Statements:
    """`choose(n)` gives a number below n. Only the `features` are declared, and so used."""

    def __init__(self, choose, features):
        self.choose, self.features = choose, features
        self.cards = CARDS[: 2 + (self.uses("crowd") and self.choose(2))]
        self.count = 0

    def pick(self, *options):
        """One of the options that are not false; a function stands for its result."""
        options = [option for option in options if option]
        option = options[self.choose(len(options))]
        return option() if callable(option) else option

    def uses(self, feature):
        return feature in self.features

    def given(self, feature, *options):
        return list(options) * self.uses(feature)

    def small(self, low=0, high=2):
        return low + self.choose(high - low + 1)

    def one_in(self, n):
        return self.choose(n) == n - 1

    def name(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def variable(self):
        """Two characters: a longer name that goes unused is taken for a misspelt keyword."""
        self.count += 1
        return "ijkmqrstuvwxz"[self.count // 10 % 13] + str(self.count % 10)

    def block(self, scope):
        return indented(line for _ in range(self.small(1, 2)) for line in self.statement(scope))

    def statement(self, scope):
        if scope.depth > 0 and self.small(0, 4) > 2:
            return self.compound(scope.deeper())
        return [self.simple(replace(scope, depth=1))]

    def compound(self, scope):
        name, flat = self.variable(), replace(scope, depth=1)

        def body(within=scope):
            return self.block(within)

        def over(head, tail=""):
            binder, inner = self.binder(name, scope)
            return [f"{head} {binder}{tail}", *body(inner)]

        def choice():
            who = self.pick("chance", "someone", "referee", lambda: self.player(scope))
            return over(f"{who} chooses")

        def option(label):
            return indented([f'option "{label}"', *body()])

        return self.pick(
            lambda: [f"if {self.flag(flat)}", *body()],
            lambda: [f"if {self.flag(flat)}", *body(), "else", *body()],
            choice,
            choice,
            lambda: [*choice(), "otherwise", *body()],
            lambda: over("for each", self.pick(" ", " in any order")),
            lambda: [f"let {name} = {self.number(flat)}", self.simple(flat.plus(numbers=name))],
            lambda: [f"{self.player(scope)} may", *body()],
            lambda: ["choose one", *option("left"), *option("right")],
            lambda: [f"repeat {self.pick('2', 'pot')} times", *body()],
            lambda: ["in any order", *indented([self.simple(flat), self.simple(flat)])],
            lambda: [f"roll {name} in 1..3", f"if {name} > {self.number(scope)}", *body()],
            *self.given(
                "deck", lambda: [f"take {name} from turn.deck", *body(scope.plus(cards=name))]
            ),
            *self.given("loops", lambda: [f"repeat while {self.flag(flat)}", *body()]) * 3,
            lambda: ["at once", "  omen(turn)", *body()],
            *self.given("rivals", lambda: [f"as {self.player(scope)}", *body()]),
            *self.given("grid", [f"choose {name} in Cell", f"  {name}.mark = turn"]) * 2,
        )

    def simple(self, scope):
        groups = [self._of_numbers, self._of_numbers, self._of_state, self._of_turns]
        groups += self.given("cards", self._of_cards, self._of_cards)
        return self.pick(*groups[self.choose(len(groups))](scope))

    def _of_numbers(self, scope):
        def amount():
            return self.pick("1", "1", "2", lambda: self.number(scope))

        def changed(name):
            return lambda: f"{name} {self.pick('+=', '-=', '=')} {amount()}"

        gold = f"{self.player(scope)}.gold"
        return [
            changed("pot"),
            lambda: f"pot = ({self.number(scope)}) mod 3",
            lambda: f"pot = max(0, min(2, pot {self.pick('+', '-', '*')} {amount()}))",
            "toll" in scope.terms and f"pot = toll({self.player(scope)}) mod 3",
            *self.given("gold", changed(gold), lambda: f"gain({self.player(scope)}, {amount()})"),
            *self.given("gold", f"{gold} = max(0, {gold} - 1)", f"{gold} -= 1 if able"),
            *self.given("tide", changed("tide"), "tide = 0 - tide"),
        ]

    def _of_state(self, scope):
        p = self.player(scope)
        span = self.pick("until end of turn", f"during {p}'s next turn")
        return [
            "lit = yes",
            lambda: f"lit = {self.flag(scope)}",
            f"omen({p})",
            f"omen({p})",
            *self.given("busy", lambda: f"{p}.busy = {self.flag(scope)}", f"{p}.busy = yes"),
            *self.given("mood", lambda: f"mood = {self.pick(*COLOURS)}", f"favourite = {p}"),
            *self.given(
                "lasting", f"grant charm to {p} until end of turn", f"{p}.cursed = yes {span}"
            ),
        ]

    def _of_turns(self, scope):
        p = self.player(scope)
        return [
            "end turn",
            "end game",
            f"{p} wins",
            "end turn",
            *self.given("rivals", f"{p} loses", f"pass turn to {p}"),
            *self.given("phases", "end phase", "go to upkeep"),
        ]

    def _of_cards(self, scope):
        p, kind = self.player(scope), self.pick(*self.cards)
        options = [lambda: f"move every y in {self.zone(scope)} to {p}.hand"]
        options += self.given("field", f"create {kind} in {p}.field", "hit(victim, 1)")
        options += self.given("deck", f"draw({p})", f"move every y in {p}.hand to {p}.deck")
        options += self.given("deck", f"shuffle {p}.deck")
        for c in scope.cards:
            options += [lambda c=c: f"move {c} to {self.zone(scope)}", f"remove {c} if able"] * 2
            options += self.given("deck", f"move {c} to top of {p}.deck")
            options += self.given("field", f"hit({c}, 1)")
            options += self.given("abilities", f"resolve {c}.primary") * 2
            options += self.given("crowd", f"last = {c}")
            options += self.given("hidden", f"reveal {c}", f"look at {c}")
        for c in scope.placed:
            options += [f"{c}.tapped = yes", f"hit({c}, 1) caused by {c}"] * 2
            options += [f"give {c} to {p}", f"copy {c} to {p}.field", f"victim = {c}"]
            options += [f"move {c} to {c}.original_owner.hand"]
            options += self.given("stack", f"for each u in {c}.under: u.host.tapped = yes")
            options += self.given("abilities", f"{c} loses abilities until end of turn")
            options += self.given("stack", f"create {kind} in {c}.under") * 3
        return options

    def binder(self, name, scope):
        form = self.pick("number", "player", *self.given("cards", "card") * 4)
        if form == "player":
            return f"{name} in {self.pick('players', 'opponents')}", scope.plus(players=name)
        if form == "number":
            return f"{name} in 1..{self.pick('2', 'pot')}", scope.plus(numbers=name)
        zone = self.zone(scope)
        inner = scope.with_card(name, zone)
        where = f" where {self.flag(replace(inner, depth=0))}" if self.one_in(4) else ""
        return f"{name} in {zone}{where}", inner

    def player(self, scope):
        player = self.pick(*scope.players)
        leader = "leader" in scope.terms and "leader"
        return self.pick(player, player, self.uses("rivals") and f"next({player})", leader)

    def zone(self, scope):
        part = self.pick("hand", *self.given("field", "field") * 2, *self.given("stack", "tower"))
        return self.pick(*[f"{self.player(scope)}.{part}"] * 3, "market")

    def number(self, scope):
        p = self.player(scope)
        options = [lambda: str(self.small()), "pot", *scope.numbers]
        options += self.given("gold", f"{p}.gold") + self.given("tide", "tide")
        options += self.given("rounds", "rounds") + [f"toll({p})"] * 2 * ("toll" in scope.terms)
        options += [f"{c}.cost" for c in scope.cards] + [f"{c}.damage" for c in scope.placed]
        options += [f"strength({c})" for c in scope.cards if "strength" in scope.terms]
        return self.pick(*options, *[lambda: self._sum(scope.deeper())] * 2 * (scope.depth > 0))

    def _sum(self, scope):
        def both(form):
            return lambda: form.format(self.number(scope), self.number(scope))

        def over(word):
            return lambda: f"({word} cost of {self.zone(scope)})"

        return self.pick(
            *map(both, ("({} + {})", "({} - {})", "({} * {})", "min({}, {})", "max({}, {})")),
            *map(both, ("({} / 2)", "({} mod 2)", "(abs({}) / (pot + {}))")),
            lambda: both(f"(if {self.flag(scope)} then {{}} else {{}})")(),
            *self.given("cards", lambda: f"(count {self.variable()} in {self.zone(scope)})") * 3,
            *self.given("cards", *map(over, ("total", "highest", "lowest"))),
            *self.given("cards", lambda: f"(the {self.variable()} in {self.zone(scope)}).cost"),
        )

    def flag(self, scope):
        def compared():
            sign = self.pick("<", ">=", "=", "!=")
            amount = self.number(replace(scope, depth=0))
            return f"{'pot' if amount.isdigit() else amount} {sign} {self.pick(*'12104')}"

        p = self.player(scope)
        options = ["lit", "not lit", compared, compared, compared, "calm" in scope.terms and "calm"]
        options += self.given("busy", f"{p}.busy") + self.given("lasting", f"not {p}.cursed")
        options += self.given("mood", f"favourite != {p}", lambda: f"mood = {self.pick(*COLOURS)}")
        options += self.given("setting", "advanced", "not advanced")
        for c in scope.cards:
            options += [f"{c} is swift", f"{c} is not {self.pick(*COLOURS, *self.cards)}"]
            options += [f"{c} in {self.zone(scope)}", "ready" in scope.terms and f"ready({c})"]
        options += [f"not {c}.tapped" for c in scope.placed]
        return self.pick(*options, *[lambda: self._joined(scope.deeper())] * 3 * (scope.depth > 0))

    def _joined(self, scope):
        def over(form):
            def quantified():
                zone, name = self.zone(scope), self.variable()
                return form.format(f"{name} in {zone}", self.flag(scope.with_card(name, zone)))

            return quantified

        forms = "(some {} where {})", "(no {} where {})", "(every {} satisfies {})"
        return self.pick(
            lambda: f"({self.flag(scope)} {self.pick('and', 'or')} {self.flag(scope)})",
            lambda: f"not ({self.flag(scope)})",
            lambda: f"{self.number(replace(scope, depth=1))} <= {self.number(scope)}",
            *self.given("cards", *map(over, forms)),
        )
