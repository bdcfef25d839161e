"""The declarations of a rulebook that are left once repeals and replacements are made."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from ..citations import read_citations
from ..declared import Rule
from ..errors import Problem, RulesError, did_you_mean
from ..syntax import Declaration, Node
from ..tree import SUBJECTS, Definition
from .lasting import as_clause

_NAMED = (*SUBJECTS, "rule", "claim", "ambiguity", "setup", "phrase")


class Book:
    def __init__(self, declarations: list[Declaration], problems: list[Problem]) -> None:
        self._problems = problems
        self.items: dict[str, Definition] = {}
        self.successors: dict[str, str | None] = {}  # of the names that were dropped
        self.bodies: dict[Definition, list[Node]] = defaultdict(list)
        self.games: dict[Definition, str] = defaultdict(str)
        self.repealed = {
            name.text: name
            for each in declarations
            if each.node.kind == "repeal"
            for name in each.node.parts[0].parts
        }
        self._others = [each for each in declarations if each.node.kind not in _NAMED]
        # An expansion's own scopes stand in for those of its base, which may not suit it.
        scopes = self.declared("scope")
        foreign = [each for each in scopes if each.game != scopes[-1].game]
        self._others = [each for each in self._others if not any(each is f for f in foreign)]
        made = [
            (self._item(d.node, d.game, lent=d.cites), d.game)
            for d in declarations
            if d.node.kind in _NAMED
        ]
        for item, game in self._surviving(made):
            self._add(item, game)
        terms = {name for name, item in self.items.items() if item.kind == "term"}
        for phrase in (item for item in self.items.values() if item.kind == "phrase"):
            lines, self.bodies[phrase] = self.bodies[phrase], []
            for line in lines:
                try:
                    self.bodies[phrase].append(as_clause(line, terms))
                except RulesError as failure:
                    problems += failure.problems

    def declared(self, *kinds: str) -> list[Declaration]:
        return [each for each in self._others if each.node.kind in kinds]

    def lines(self, item: Definition, *kinds: str) -> list[Node]:
        return [node for node in self.bodies[item] if node.kind in kinds]

    def marked(self, item: Definition, kind: str) -> list[Node]:
        """The names after a mark such as `overrides`."""
        marks = [mark for header in item.source.each("header") for mark in header.each(kind)]
        return [name for mark in marks for name in mark.parts[0].parts]

    def subject(self, name: str, *kinds: str) -> Definition | None:
        item = self.items.get(name)
        return item if item and item.kind in (kinds or SUBJECTS) else None

    @cached_property
    def _nodes(self) -> dict[str, list[Node]]:
        roots = [item.source for item in self.items.values() if item.kind != "reading"]
        roots += [each.node for each in self.declared("cards_may")]
        found: dict[str, list[Node]] = defaultdict(list)
        for node in (node for root in roots for node in root.walk()):
            found[node.kind].append(node)
        return found

    def nodes(self, *kinds: str) -> list[Node]:
        """Every node of these kinds in any rule."""
        return [node for kind in kinds for node in self._nodes.get(kind, ())]

    def add_scope(self, declaration: Declaration) -> None:
        item = self._item(declaration.node, declaration.game)
        item.name = f"scope.{item.name}"
        item.rule = replace(item.rule, name=item.name, builtin=True)
        self._add(item, declaration.game)

    def add_cited(self, name: str, node: Node, cites: list[Node], game: str) -> None:
        """A declaration of state formalises the lines that it cites."""
        if cites:
            section, lines = read_citations(cites, game)
            while name in self.items:
                name += "_state"
            source = node.text.partition("\n")[0]
            rule = Rule(name, "state", "", lines, section, source=source, where=node.where)
            self.add_built_in(replace(rule, mentions=frozenset(node.names())), node)

    def add_built_in(self, rule: Rule, source: Node) -> Definition:
        """A definition that is not written as one."""
        self.items[rule.name] = Definition(
            rule.name, rule.kind, rule.where, rule=rule, source=source
        )
        return self.items[rule.name]

    def _item(
        self, node: Node, game: str, prefix: str = "", lent: tuple[Node, ...] = ()
    ) -> Definition:
        (header,) = node.each("header")
        body = [
            part for part in node.each("clauses", "claims", "readings", "steps")[0].parts if part
        ]
        marks = {mark.kind for mark in header.parts}
        try:
            section, cites = read_citations([*header.each("CITE"), *lent], game)
        except RulesError as failure:
            self._problems += failure.problems
            section, cites = "", ()
        words = (each.string for each in node.walk() if each.kind in ("NAME", "STRING"))
        prose = {s.string for p in body if p.kind in ("sentence", "reads") for s in p.walk()}
        rule = Rule(
            prefix + node.parts[0].text,
            node.kind,
            " ".join(part.parts[0].string for part in body if part.kind == "sentence"),
            cites,
            section,
            implied="implied" in marks,
            todo="todo" in marks,
            builtin=not game,
            replaces=tuple(n for mark in header.each("replaces") for n in mark.parts[0].strings()),
            mentions=frozenset(words) - prose,
            source=node.text,
            where=node.parts[0].where,
        )
        reads = tuple(s for part in body if part.kind == "reads" for s in part.parts[0].strings())
        body = [part for part in body if part.kind not in ("sentence", "reads")]
        item = Definition(rule.name, rule.kind, rule.where, reads, rule=rule, source=node)
        item.tags = frozenset(tag.text for tag in self.marked(item, "tagged"))
        item.automatic = item.kind == "phase" and bool(body)
        self.bodies[item], self.games[item] = body, game
        return item

    def _surviving(self, made: list[tuple[Definition, str]]) -> Iterator[tuple[Definition, str]]:
        """A replacement stands where the first declaration that it replaces stood."""
        places: list[tuple[Definition, str] | None] = list(made)
        for item, game in made:
            own = next((n for n, at in enumerate(places) if at and at[0] is item), None)
            for name in self.marked(item, "replaces"):
                wanted = self.current(name.text)
                old = [n for n, at in enumerate(places) if at and at[0].name == wanted and n != own]
                if not old:
                    self._unknown(name, "replace", [each.name for each, _ in made])
                    continue
                if wanted and wanted != item.name:
                    self.successors[wanted] = item.name
                    self.successors.pop(item.name, None)
                places[old[0]] = None
                if own is not None and old[0] < own:
                    places[own], places[old[0]], own = None, (item, game), old[0]
        for place in places:
            if place and place[0].name in self.repealed:
                self.successors[place[0].name] = None
            elif place:
                yield place

    def current(self, name: str) -> str | None:
        """What stands for `name` now; None if it was repealed."""
        if name.partition(".")[0] in self.repealed:
            return None
        while name in self.successors:
            successor = self.successors[name]
            if successor is None:
                return None
            name = successor
        return name

    def named_rules(self, names: list[Node], verb: str) -> list[tuple[str, Node]]:
        found = []
        for node in names:
            name = self.current(node.text)
            if name in self.items:
                found.append((name, node))
            elif name is not None:
                self._unknown(node, verb, list(self.items))
        return found

    def _unknown(self, name: Node, verb: str, known: list[str]) -> None:
        message = f"there is no rule called `{name.text}` to {verb}"
        fix = did_you_mean(name.text, known, "name a declaration of this game or one it extends")
        self._problems.append(Problem("name", message, name.where, fix))

    def _add(self, item: Definition, game: str) -> None:
        if earlier := self.items.get(item.name):
            place = "built in" if earlier.rule.builtin else f"declared at {earlier.rule.where}"
            message = f"`{item.name}` is already {place}"
            fix = f"rename one, or mark this one `replaces {item.name}`"
            self._problems.append(Problem("duplicate", message, item.rule.where, fix))
            return
        self.items[item.name] = item
        if item.kind == "ambiguity":
            for index, node in enumerate(self.bodies[item]):
                reading = self._item(node, game, f"{item.name}.")
                reading.reading = item.name, index
                if not reading.rule.cites:
                    reading.rule = replace(reading.rule, cites=item.rule.cites)
                self._add(reading, game)
