"""Cards described in place, as in `Name {value, column 3}`, and compiling a game that has them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from ...grammar.cells import BadCell, key, read_cell
from ...grammar.columns import WantedColumn
from ...grammar.errors import NOWHERE, Location
from ...grammar.model import Card, CardSpec, Cell, Column, Game, Options
from .facts import Described, Fact, Option
from .names import Index
from .text import Lexeme, Run, Unreadable, located, number, parted, scan, spelt, unquote

T = TypeVar("T")

_JOINING = ("of", "the", "-", "'s")
_MOST_COPIES = 999


def game_for(game: Game, *texts: str, roomy: bool = False, where: Location = NOWHERE) -> Game:
    """The game under the settings, scope and readings of the texts, and with their cards."""
    with located(where):
        facts = [fact for text in texts for fact in declared(game, scan(text))]
        options = replace(options_for(game, facts), roomy=roomy or game.options.roomy)
    return recompiled(game, options)


def recompiled(game: Game, options: Options) -> Game:
    # A setting that is stated at the value it already has is no reason to compile again.
    settled = {(name, each.value) for name, each in game.settings.items()}
    same = replace(options, settings=game.options.settings) == game.options
    if same and settled.issuperset(options.settings):
        return game
    return game.rulebook.compile(options)


def declared(game: Game, run: Run) -> list[Described | Option]:
    """The facts that change which names the game has, and so are needed to parse the rest."""
    options = []
    for part in parted(run, ";"):
        match [each.text for each in (part[1:] if part[0].text == "given" else part)]:
            case ["set" | "assume" as form, name, "=", *value] if value:
                amount = number("".join(value))
                options.append(Option(form, name, "".join(value) if amount is None else amount))
            case ["scope", name]:
                options.append(Option("scope", name))
    return [*options, *_descriptions(game, run)]


def without_descriptions(run: Run) -> Run:
    kept = (each for each in run if each.text != "{")
    return tuple(each._replace(inner=without_descriptions(each.inner)) for each in kept)


def options_for(game: Game, facts: Iterable[Fact]) -> Options:
    options = game.options
    settings, assume, scope = dict(options.settings), dict(options.assume), options.scope
    own = {key(card.name) for card in game.cards if card.origin == "game"}
    cards = {key(spec.name): spec for spec in options.cards}
    said: dict[tuple[str, str], Option] = {}
    for fact in facts:
        if isinstance(fact, Described):
            known = cards.setdefault(key(fact.name), spec := _spec(game, fact))
            if key(fact.name) in own or _printed(known) != _printed(spec):
                fix = "give the new card another name, or leave out the braces"
                raise Unreadable(f"there is already a card called `{fact.name}`", fact.name, fix)
        elif isinstance(fact, Option):
            if (other := said.setdefault((fact.form, fact.name), fact)) != fact:
                message = f"`{other}` and `{fact}` cannot both be so"
                raise Unreadable(message, fact.name, "keep one", "contradiction")
            if fact.form == "set":
                settings[fact.name] = fact.value
            elif fact.form == "assume":
                assume[fact.name] = str(fact.value)
            else:
                scope = fact.name
    return replace(
        options,
        settings=tuple(sorted(settings.items())),
        assume=tuple(sorted(assume.items())),
        scope=scope,
        cards=tuple(cards.values()),
    )


def described_in(game: Game, card: Card) -> Described:
    """All that is printed on it."""
    return _described(game, card.name, dict(card.values), card.copies)


def split_setting(run: Run, known: Index[T]) -> tuple[T, Run]:
    """`cost 3`, `cost = 3` or `3 cost` as what is set and its value; a bare name has none."""
    for cut in range(len(run), 0, -1):
        if run[cut - 1].kind != "sign" and (thing := known.find(spelt(run[:cut]))):
            return thing, run[cut + (spelt(run[cut : cut + 1]) in ("=", ":")) :]
    for cut in (1, 2):
        if number(spelt(run[:cut])) is not None and run[cut:]:
            return known.get(spelt(run[cut:])), run[:cut]
    raise known.missing(run[0].text)


def _descriptions(game: Game, run: Run) -> Iterator[Described]:
    for at, lexeme in enumerate(run):
        if lexeme.text == "{":
            properties = [_property(game, part) for part in parted(lexeme.inner, ",")]
            spec = _spec(game, Described(_name_before(game, run[:at]), tuple(properties)))
            yield _described(game, spec.name, dict(spec.values), spec.copies)
        else:
            yield from _descriptions(game, lexeme.inner)


def _name_before(game: Game, run: Run) -> str:
    """A quoted name, or the capitalised words that end the run, or else its last word."""
    if not run or run[-1].kind in ("sign", "bracket"):
        raise Unreadable("a described card has no name", "{", "put a name before the braces")
    start = len(run) - 1
    for at in reversed(range(start if _is_capitalised(run[-1]) or number(run[-1].text) else 0)):
        if run[at].text in game.seats:
            break
        if _is_capitalised(run[at]):
            start = at
        elif run[at].text not in _JOINING and not (run[at].kind == "word" and not run[at].spaced):
            break
    return unquote(spelt(run[start:]))


def _is_capitalised(lexeme: Lexeme) -> bool:
    return lexeme.text[0].isupper()


def _property(game: Game, run: Run) -> tuple[str, str | None]:
    bare = _bare_words(game)
    if key(text := unquote(spelt(run))) in bare:
        return text, None
    names = [
        (said, each.name) for each in game.columns.values() for said in (each.name, *each.reads)
    ]
    words = [(word, "") for fits in bare.values() for word in fits[0].type.values]
    name, value = split_setting(run, Index("column or value", [*names, ("copies",) * 2, *words]))
    if not value:
        raise Unreadable(f"`{text}` has no value", text, f"write one after `{name}`")
    return name, unquote(spelt(value))


def _spec(game: Game, card: Described) -> CardSpec:
    values: dict[str, Cell] = {}
    copies = 0
    for name, written in card.properties:
        if name == "copies" and (count := number(written or "")) is not None:
            copies = max(0, min(count, _MOST_COPIES))
            continue
        if written is None:
            column = _column_of(game, name)
            written = "yes" if column.type.form == "flag" else name
        else:
            column = Index("column", game.columns.items()).get(name)
        try:
            value = read_cell(written, WantedColumn(column.name, column.type))
        except BadCell as bad:
            raise Unreadable(f"`{written}` {bad.complaint}", written, bad.fix) from None
        known = values.get(column.name)
        if isinstance(value, tuple) and isinstance(known, tuple):
            value = tuple(each for each in column.type.values if each in (*known, *value))
        elif known is not None and known != value:
            raise Unreadable(f"the card has two values for `{column.name}`", written, "keep one")
        values[column.name] = value
    return CardSpec(card.name, tuple((n, values[n]) for n in game.columns if values.get(n)), copies)


def _column_of(game: Game, word: str) -> Column:
    fits = Index("column or value", _bare_words(game).items()).get(word)
    if len(fits) > 1:
        fix = f"write `{fits[0].name} {word}` or `{fits[1].name} {word}`"
        raise Unreadable(f"more than one column can be `{word}`", word, fix)
    return fits[0]


def _described(game: Game, name: str, values: dict[str, Cell], copies: int) -> Described:
    bare, properties = _bare_words(game), list[tuple[str, str | None]]()
    for column in game.columns.values():
        if not (value := values.get(column.name)) or column.name == "copies":
            continue
        flag = column.type.form == "flag"
        for each in [column.name] if flag else value if isinstance(value, tuple) else [str(value)]:
            alone = bare.get(key(each)) == [column]
            properties.append((each, None) if alone else (column.name, "yes" if flag else each))
    return Described(name, (*properties, *[("copies", str(copies))] * bool(copies)))


def _printed(spec: CardSpec) -> dict[str, object]:
    return {name: set(v) if isinstance(v, tuple) else v for name, v in spec.values if v}


def _bare_words(game: Game) -> dict[str, list[Column]]:
    """The columns that a word could fill if it stood alone."""
    columns: dict[str, list[Column]] = {}
    for column in game.columns.values():
        form = column.type.form
        values = column.type.values if form in ("enum", "set") else ()
        for each in [column.name] if form == "flag" else values:
            columns.setdefault(key(each), []).append(column)
    return columns
