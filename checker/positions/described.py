"""Cards described in place, as in `Name {value, column 3}`, and compiling a game that has them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ...grammar.cells import BadCell, key, read_cell
from ...grammar.columns import WantedColumn
from ...grammar.errors import NOWHERE, Location
from ...grammar.model import Card, CardSpec, Cell, Column, Game, Options
from .names import Index, word
from .text import (
    QUOTED,
    Unreadable,
    clean,
    located,
    match,
    number,
    quote,
    split,
    unquote,
)

_DESCRIPTION = re.compile(rf'{QUOTED}|( ?\{{(?:{QUOTED}|[^"{{}}])*\}})')
_JOINING = ("of", "the")
_MOST_COPIES = 999


def described_cards(game: Game, text: str, where: Location = NOWHERE) -> tuple[CardSpec, ...]:
    text = clean(text)
    with located(where):
        return tuple(
            CardSpec(name, *_properties(game, found[1].strip()[1:-1]))
            for found in _DESCRIPTION.finditer(text)
            if found[1] and (name := _name_before(game, text[: found.start()]))
        )


def without_descriptions(text: str) -> str:
    return _DESCRIPTION.sub(lambda found: "" if found[1] else found[0], clean(text))


def game_for(game: Game, *texts: str, roomy: bool = False, where: Location = NOWHERE) -> Game:
    """The game under the settings, scope and readings of the texts, and with their cards."""
    options = replace(game.options, roomy=roomy or game.options.roomy)
    with located(where):
        for text in texts:
            options = with_cards(game, options, described_cards(game, text, where))
            for fact in split(clean(text), r"[;\n]"):
                options = with_option(options, fact) or options
    return recompiled(game, options)


def recompiled(game: Game, options: Options) -> Game:
    # A setting that is stated at the value it already has is no reason to compile again.
    settled = {(name, each.value) for name, each in game.settings.items()}
    same = replace(options, settings=game.options.settings) == game.options
    if same and settled.issuperset(options.settings):
        return game
    return game.rulebook.compile(options)


def with_option(options: Options, fact: str) -> Options | None:
    """None unless the fact is a `set`, `assume` or `scope`."""
    if found := match(r"set (\w+) ?= ?(\S+)", fact):
        value = found[1] if (amount := number(found[1])) is None else amount
        settings = {**dict(options.settings), found[0]: value}
        return replace(options, settings=tuple(sorted(settings.items())))
    if found := match(r"assume (\w+) ?= ?(\w+)", fact):
        assume = {**dict(options.assume), found[0]: found[1]}
        return replace(options, assume=tuple(sorted(assume.items())))
    if found := match(r"scope (\w+)", fact):
        return replace(options, scope=found[0])
    return None


def with_cards(game: Game, options: Options, specs: tuple[CardSpec, ...]) -> Options:
    own = {key(card.name) for card in game.cards if card.origin == "game"}
    cards = {key(spec.name): spec for spec in options.cards}
    for spec in specs:
        known = cards.setdefault(key(spec.name), spec)
        if key(spec.name) in own or _printed(known) != _printed(spec):
            fix = "give the new card another name, or leave out the braces"
            raise Unreadable(f"there is already a card called `{spec.name}`", spec.name, fix)
    return replace(options, cards=tuple(cards.values()))


def description(game: Game, card: Card) -> str:
    """The card's name and, in braces, all that is printed on it."""
    words = list(_words(game, card))
    if card.copies:
        words.append(f"copies {card.copies}")
    plain = re.fullmatch(r"[A-Z]\w*(?: [A-Z0-9]\w*)*", card.name)
    bare = plain and _name_before(game, card.name) == card.name
    return f"{card.name if bare else quote(card.name)} {{{', '.join(words)}}}"


def _printed(spec: CardSpec) -> dict[str, object]:
    return {name: set(v) if isinstance(v, tuple) else v for name, v in spec.values if v}


def _words(game: Game, card: Card) -> Iterator[str]:
    bare = _bare_words(game)
    for name, column in game.columns.items():
        value = card.values.get(name)
        if not value or name == "copies":
            continue
        if column.type.form == "flag":
            yield name
        elif column.type.form == "ability":
            yield f"{name} {quote(str(value))}"
        else:
            for each in map(str, value if isinstance(value, tuple) else [value]):
                alone = bare.get(key(each)) == [column]
                yield each if alone else f"{name} {each if number(each) else word(each)}"


def _bare_words(game: Game) -> dict[str, list[Column]]:
    """The columns that a word could fill if it stood alone."""
    columns: dict[str, list[Column]] = {}
    for column in game.columns.values():
        form = column.type.form
        values = column.type.values if form in ("enum", "set") else ()
        for each in [column.name] if form == "flag" else values:
            columns.setdefault(key(each), []).append(column)
    return columns


def _name_before(game: Game, text: str) -> str:
    """A quoted name, or the capitalised words that end the text, or else its last word."""
    if found := re.search(rf"{QUOTED}$", text):
        return unquote(found[0])
    words = re.split(r"[^\w '-]", text)[-1].split()
    if not words:
        raise Unreadable("a described card has no name", "{", "put a name before the braces")
    start = len(words) - 1
    for index in reversed(range(len(words) - 1)):
        each = words[index]
        if not (words[-1][0].isupper() or words[-1].isdigit()) or each.split("'")[0] in game.seats:
            break
        if each[0].isupper():
            start = index
        elif each not in _JOINING:
            break
    return " ".join(words[start:])


def _properties(game: Game, text: str) -> tuple[tuple[tuple[str, Cell], ...], int]:
    columns = [(name, each) for each in game.columns.values() for name in (each.name, *each.reads)]
    index, bare = Index("column", columns), _bare_words(game)
    values: dict[str, Cell] = {}
    copies = 0
    for part in split(text, ","):
        if found := match(r"copies ([0-9]{1,9})", part):
            copies = min(int(found[0]), _MOST_COPIES)
            continue
        column, written = _column_of(part, index, bare)
        try:
            value = read_cell(unquote(written), WantedColumn(column.name, column.type))
        except BadCell as bad:
            raise Unreadable(f"`{written}` {bad.complaint}", written, bad.fix) from None
        known = values.get(column.name)
        if isinstance(value, tuple) and isinstance(known, tuple):
            value = tuple(each for each in column.type.values if each in (*known, *value))
        elif known is not None and known != value:
            raise Unreadable(f"the card has two values for `{column.name}`", part, "keep one")
        values[column.name] = value
    return tuple((name, values[name]) for name in game.columns if values.get(name)), copies


def _column_of(
    part: str, index: Index[Column], bare: dict[str, list[Column]]
) -> tuple[Column, str]:
    if len(fits := bare.get(key(part), [])) > 1:
        fix = f"write `{fits[0].name} {part}` or `{fits[1].name} {part}`"
        raise Unreadable(f"more than one column can be `{part}`", part, fix)
    if fits:
        return fits[0], "yes" if fits[0].type.form == "flag" else part
    for pattern in (r"(.+?) ?[=:] ?(.+)", r"(\S+) (.+)", r"(.+) (\S+)"):
        if (found := match(pattern, part)) and (column := index.find(found[0])):
            return column, found[1]
    if (found := match(r"(-?[0-9]+) (.+)", part)) and (column := index.find(found[1])):
        return column, found[0]
    if column := index.find(part):
        raise Unreadable(f"`{part}` has no value", part, f"write one after `{column.name}`")
    words = [*index.exact, *(v for fit in bare.values() for v in fit[0].type.values)]
    raise Index("column or value", ((each, each) for each in words)).missing(part.split()[0])
