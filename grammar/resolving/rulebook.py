"""Resolves a whole rulebook, stage by stage."""

from __future__ import annotations

import re
from dataclasses import replace

from .. import tree as t
from ..citations import read_citations
from ..declared import Line, Options, Rule, Ruling, Scope
from ..errors import NOWHERE, Problem, RulesError, did_you_mean, error
from ..syntax import Declaration, Node
from ..types import CARD, FLAG, PLAYER, Type
from . import cards, clauses, domains, expressions, periods, settings, signatures, state, statements
from .context import Names, Resolver, comparable, in_order
from .lasting import CLAUSES
from .precedence import check_precedence

MAX_NESTING = 16  # of responses
_MOST_QUOTED = 3


def resolve(
    game: str, declarations: list[Declaration], options: Options, sheets: cards.Sheets, unread: str
) -> Resolver:
    """Its `problems` say what is wrong; its `tree` then holds the rest. `unread` is the text of
    the declarations that did not parse."""
    r = Resolver(game, declarations, options, expressions.value)
    r.unread = bool(unread)
    r.doubtful.update(re.findall(r"\w+", unread))
    tree = r.tree
    try:
        settings.declare_fixed(r)
        cards.declare_cards(r, sheets)
    except RulesError as failure:
        raise in_order([*r.problems, *failure.problems]) from None
    tree.phases = tuple(each.name for each in tree.of_kind("phase")) or ("main",)
    state.declare_state(r)
    _declare_phase_orders(r)
    for item in (*tree.of_kind("term", "event", "phase"), *tree.of_kind("action")):
        with r.reporting():
            signatures.sign(r, item)
    for item in tree.definitions.values():
        r.declare(item)
        with r.reporting():
            _resolve_definition(r, item)
    check_precedence(r)
    for stage in (_check_terms_of_cards, _printable, _responses_nest, _asides):
        with r.reporting():
            stage(r)
    _rulings(r)
    _check_stops(r)
    for item in [item for item, sound in r.signed.items() if not sound]:
        del tree.definitions[item.name]  # so that lowering can look at the rest
    _note_uses(r)
    r.drop_echoes()
    tree.sealed = True
    return r


def _resolve_definition(r: Resolver, item: t.Definition) -> None:
    names, body = Names(rule=item), r.book.bodies[item]
    if item.kind in ("rule", "reading", "term", "claim", "scope"):
        for node in body:
            with r.reporting():
                _add(clauses.clause(r, node, names))
    elif item.kind == "action":
        _resolve_action(r, r.sound(item))
    elif item.kind == "phrase":
        _resolve_phrase(r, r.sound(item))
    elif item.kind in ("event", "phase", "setup"):
        names = names.bind(*r.sound(item).parameters) if item.kind == "event" else names
        item.body = statements.block(r, body, names)


def _resolve_phrase(r: Resolver, phrase: t.Definition) -> None:
    names, said = Names(rule=phrase).bind(*phrase.parameters), r.book.lines(phrase, *CLAUSES)
    steps = [each for each in r.book.bodies[phrase] if each.kind not in (*CLAUSES, "while_in")]
    phrase.body = statements.block(r, steps, names)
    zones, places = r.tree.zones, r.book.lines(phrase, "while_in")
    named = [word for line in places for word in line.parts[0].parts]
    for word in (word for word in named if word.text not in zones):
        fix = did_you_mean(word.text, zones, "name a zone")
        raise error("name", f"there is no zone called `{word.text}`", word.where, fix)
    areas = [r.use(word, zones[word.text]) for word in named]
    areas = areas or [each for each in zones.values() if each.form == "field"]
    if places and not said:
        fix = "add a clause, such as `after …` or `add 1 to …`"
        raise error("syntax", "nothing in this phrase lasts", places[0].where, fix)
    if said and not areas:
        message = f"`{phrase.name}` is in force in a field, and the game has none"
        raise error("type", message, phrase.where, "name its zone: `while in hand`")
    if said:
        word, this = phrase.source.parts[0], phrase.parameters[0]
        bearer = t.Binder(word, this, t.Bearers(word, CARD, phrase, tuple(dict.fromkeys(areas))))
        this.origins.append(bearer.domain)
        phrase.in_force = t.Quantified(word, FLAG, "some", bearer)
        phrase.rule = replace(phrase.rule, text=phrase.rule.text or _as_printed(r.tree, phrase))
    for node in said:
        with r.reporting():
            if node.kind == "deck_needs":
                message, fix = "a card's text is in force only in play", "move it to a rule"
                raise error("syntax", message, node.where, fix)
            made = clauses.clause(r, node, names)
            made.bearer = None if isinstance(made, t.Directive | t.Principle) else bearer
            _add(made)


def _as_printed(tree: t.Tree, phrase: t.Definition) -> str:
    """A lasting phrase is cited as a rule is, so it quotes the few cards that have it."""
    numbers = {n for n, uses in enumerate(tree.abilities) if any(u.phrase is phrase for u in uses)}
    columns = [name for name, each in tree.columns.items() if each.type.form == "ability"]
    quoted = [
        f"{card.name}: “{card.values[name]}”"
        for card in tree.cards
        for name in columns
        if tree.columns[name].cells[card.kind][0] in numbers
    ]
    return " ".join(quoted) if 0 < len(quoted) <= _MOST_QUOTED else f"“{phrase.wordings[0]}”"


def _add(clause: t.Clause) -> None:
    clause.rule.clauses.append(clause)
    if clause.pattern:
        clause.pattern.subject.said.append(clause)


def _resolve_action(r: Resolver, action: t.Definition) -> None:
    answering = signatures.answered(r, action, own=True)
    names = answering.bind(*action.parameters)
    for line in r.book.lines(action, "needs", "during", "by", "by_anyone"):
        with r.reporting():
            if line.kind == "needs":
                needs = clauses.needs(r, line, action, names)
                needs.pattern = t.Pattern(line, action)
                action.said.insert(len(action.clauses), needs)
                action.clauses.append(needs)
            elif line.kind == "during":
                action.during += tuple(_offering(r, word) for word in line.parts[0].parts)
            elif line.kind == "by_anyone":
                action.by += (t.Seats(line, PLAYER, added=False),)
            else:
                who = domains.domain(r, line.parts[0], answering)
                comparable(who.type, PLAYER, line)
                action.by += (who,)
    steps = [node for node in r.book.bodies[action] if node.kind not in statements.OFFERS]
    action.body = statements.block(r, steps, replace(names, may_wait=True))


def _offering(r: Resolver, word: Node) -> str:
    name = periods.phase_named(r, word)
    if (phase := r.book.subject(name, "phase")) and phase.automatic:
        fix = f"move the phase's statements to a rule: `before {word.text}`"
        raise error("type", f"`{word.text}` runs by itself, and offers no actions", word.where, fix)
    return name


def _declare_phase_orders(r: Resolver) -> None:
    """`phases` clauses are cases of a built-in term, so that they can conflict."""
    tree, said = r.tree, r.book.nodes("phases")
    orders = [list(tree.phases)]
    for node in said:
        with r.reporting():
            orders.append([periods.phase_named(r, word) for word in node.parts[0].parts])
    named = {"_then_".join(order): order for order in orders}
    tree.phase_orders = [[tree.phases.index(each) + 1 for each in one] for one in named.values()]
    if said:
        type, source = Type("enum", "Order", tuple(named)), Node("term", (), "", NOWHERE)
        rule = Rule(t.PHASE_ORDER, "term", "The phases run in the order written.", (), builtin=True)
        term = r.book.add_built_in(rule, source)
        term.reads, term.result, r.signed[term] = ("the order of the phases",), type, True
        usual = t.Constant(source, type, 0, type.values[0])
        _add(t.Otherwise(source, term, usual, pattern=t.Pattern(source, term)))


def _check_terms_of_cards(r: Resolver) -> None:
    for term in r.tree.of_kind("term"):
        if term.result and term.result.form in ("card", "cards"):
            forms = [each.source.kind for each in term.said]
            if forms != ["means"] and (forms or not r.book.lines(term, "means")):
                where = term.said[-1].where if term.said else term.where
                fix = "give it one `means` line, with `if … then … else` for its cases"
                message = f"`{term.name}` stands for cards, so it can have no cases"
                r.report(*error("type", message, where, fix).problems)


def _check_stops(r: Resolver) -> None:
    said = [each for item in r.tree.definitions.values() for each in item.clauses]
    limits = [
        each for each in said if isinstance(each, t.Directive) and each.words == "only one of"
    ]
    for each in (each for each in said if isinstance(each, t.Modifier)):
        if (each.down_to or each.up_to) and any(each.rule.name in one.names for one in limits):
            message = "a modifier with a floor or cap of its own cannot be under `only one of`"
            r.report(
                Problem("type", message, each.where, "give it a `when` that rules out the rest")
            )


def _printable(r: Resolver) -> None:
    declarations = r.book.declared("cards_may")
    if not declarations:
        return
    allowed: dict[str, list[int]] = {
        name: [] for name, column in r.tree.columns.items() if column.type.form == "ability"
    }
    needs, source = [], declarations[0].node
    rule = t.Definition("", "rule", rule=Rule("", "rule", "", (), builtin=True), source=source)
    names = Names().bind(t.Name("this", "local", type=CARD))
    for line in (line for each in declarations for line in each.node.each("may_do", "needs")):
        word = line.parts[0]
        if line.kind == "needs":
            conditions = tuple(r.flag(each, names) for each in word.parts)
            needs.append(t.Needs(line, rule, conditions, when=r.when(line.parts[1], names)))
        elif word.text in allowed:
            r.use(word, r.tree.columns[word.text])
            allowed[word.text] += [r.tree.wordings.get(each, 0) for each in line.parts[1].strings()]
        else:
            fix = did_you_mean(word.text, allowed, f"declare the column `{word.text}: ability`")
            raise error("name", f"cards have no ability called `{word.text}`", word.where, fix)
    r.tree.printable = allowed, needs


def _responses_nest(r: Resolver) -> None:
    nests = [
        line
        for each in r.tree.definitions.values()
        for line in r.book.lines(each, "responses_nest")
    ]
    nests += [each.node for each in r.book.declared("responses_nest")]
    depth = max([int(node.parts[0].text[:9]) for node in nests], default=None)
    if depth is not None and not 1 <= depth <= MAX_NESTING:
        message = f"responses nest from 1 to {MAX_NESTING} deep"
        raise error("limit", message, nests[-1].where, "change the number")
    r.tree.responses_nest = depth


def _note_uses(r: Resolver) -> None:
    """Of the names after `replaces` and `assume`."""
    items = r.tree.definitions
    for word in (word for item in items.values() for word in r.book.marked(item, "replaces")):
        if (name := r.book.current(word.text)) in items:
            r.use(word, items[name])
    for word, reading in (each.node.parts for each in r.book.declared("assume")):
        if word.text in items:
            r.use(word, items[word.text])
            r.use(reading, r.symbol("value", reading.text, within=word.text))


def _lines(node: Node, *words: str) -> tuple[Line, ...]:
    lines = (Line(line.parts[0].text, line.text, line.where) for line in node.each("notation"))
    return tuple(line for line in lines if not words or line.word in words)


def _sentence(node: Node) -> str:
    return " ".join(each.parts[0].string for each in node.walk() if each.kind == "sentence")


def _asides(r: Resolver) -> None:
    """What no move depends on."""
    tree, book = r.tree, r.book
    for node in (each.node for each in book.declared("scope")):
        name = node.parts[0].text
        tree.scopes[name] = Scope(name, _sentence(node), _lines(node, "given"))
    for said, word in (each.node.parts for each in book.declared("synonym")):
        tree.synonyms += [(each, word.string) for each in said.strings()]
    tree.sources = {d.game: d.folder / d.node.parts[0].string for d in book.declared("source")}
    for declaration in book.declared("no_rule"):
        with r.reporting():
            cite, reason = declaration.node.parts
            _, lines = read_citations([cite], declaration.game)
            tree.no_rule.update(dict.fromkeys(lines, reason.string))


def _rulings(r: Resolver) -> None:
    """Its own, not those of a game that it extends."""
    found: dict[str, Ruling] = {}
    for node in (each.node for each in r.book.declared("ruling") if each.game == r.game):
        with r.reporting():
            if (name := node.parts[0].string) in found:
                message = f"there is already a ruling called `{name}`, at {found[name].where}"
                raise error("duplicate", message, node.where, "rename one")
            _, cites = read_citations(node.each("CITE"), r.game)
            found[name] = Ruling(name, _sentence(node), cites, _lines(node), node.where)
    r.tree.rulings = list(found.values())
