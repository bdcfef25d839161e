"""Every parse of a sentence, by lark's Earley parser, and the words that could come next."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import Any

from lark.common import LexerConf, ParserConf
from lark.exceptions import UnexpectedEOF, UnexpectedToken
from lark.grammar import NonTerminal, Rule, Symbol, Terminal
from lark.parsers.earley import Parser
from lark.parsers.earley_forest import TokenNode

from .phrases import Mention, Production
from .sentences import productions
from .vocabulary import Vocabulary
from .words import NUMBER, is_word, literal, number_of, spellings

LONGEST = 60  # words

_MOST_PARSES = 400  # of any one part; with more, the sentence has too many meanings to answer
_END = ""


class TooAmbiguous(Exception):
    pass


def parses(vocabulary: Vocabulary, words: Sequence[str], start: str = "<sentence>") -> list[Any]:
    """The grammar is cut down to the sentence's words first, which makes it quick to build."""
    if not 0 < len(words) <= LONGEST:
        return []
    present = {*words, *[NUMBER] * any(number_of(word) is not None for word in words)}
    fitting = productions(vocabulary, lambda symbol: not present.isdisjoint(spellings(symbol)))
    try:
        return _Grammar(_spelt_out(fitting, present), start).parses(words)
    except TooAmbiguous:
        return []


def _spelt_out(found: Iterable[Production], present: set[str]) -> Iterator[Production]:
    """Of two one-word rules that match a word, lark keeps one. So they are made one rule."""
    for each in found:
        if each.symbols[1:] or not is_word(each.symbols[0]) or each.symbols[0] == NUMBER:
            yield each
        else:
            words = (word for word in spellings(each.symbols[0]) if word in present)
            yield from (each._replace(symbols=(literal(word),)) for word in words)


def next_words(vocabulary: Vocabulary, words: Sequence[str]) -> list[tuple[str, ...]]:
    """Each with its other spellings. `#` is any number."""
    return sorted(map(spellings, _whole(vocabulary).expected(words[:LONGEST])))


@functools.lru_cache(maxsize=4)
def _whole(vocabulary: Vocabulary) -> _Grammar:
    return _Grammar(productions(vocabulary, bool), "<sentence>")


class _Words:
    def __init__(self, words: Sequence[str]) -> None:
        self._words = words

    def lex(self, _: object) -> Iterator[str]:
        return iter(self._words)


class _Grammar:
    def __init__(self, found: Iterable[Production], start: str) -> None:
        self._start = start
        self._builders: dict[Rule, list[Callable[..., Any]]] = defaultdict(list)
        for head, symbols, build in _usable(list(found), start):
            self._builders[Rule(NonTerminal(head), list(map(_symbol, symbols)))].append(build)

    @functools.cached_property
    def _parser(self) -> Any:
        lexer = LexerConf([], None)  # type: ignore[arg-type]
        lexer.lexer_type = "basic"
        rules = ParserConf(list(self._builders), {}, [self._start])
        return Parser(lexer, rules, _matches, tree_class=None)

    def parses(self, words: Sequence[str]) -> list[Any]:
        if not self._builders:
            return []
        try:
            forest = self._parser.parse(_Words(words), self._start)
        except (UnexpectedToken, UnexpectedEOF):
            return []
        return [worth for (worth,) in self._rows(forest, {})]

    def expected(self, words: Sequence[str]) -> set[str]:
        try:
            self._parser.parse(_Words([*words, _END]), self._start)
        except UnexpectedToken as stop:
            return set(stop.expected) if stop.token == _END else set()
        return set()

    def _rows(self, node: Any, known: dict[int, list[tuple[Any, ...]]]) -> list[tuple[Any, ...]]:
        """What a node of the forest is worth: one row for each meaning, with no word in it."""
        if node is None:
            return [()]
        if id(node) not in known:
            known[id(node)] = []
            rows = dict.fromkeys(islice(self._meanings(node, known), _MOST_PARSES * 20))
            if len(rows) > _MOST_PARSES:
                raise TooAmbiguous
            known[id(node)] = list(rows)
        return known[id(node)]

    def _meanings(self, node: Any, known: dict[int, Any]) -> Iterator[tuple[Any, ...]]:
        for packed in node.children:
            last = packed.rule.expansion[(node.s[1] if node.is_intermediate else 0) - 1]
            if isinstance(packed.right, TokenNode):
                right = [(number_of(packed.right.token),) if last.name == NUMBER else ()]
            else:
                right = self._rows(packed.right, known)
            for first, second in product(self._rows(packed.left, known), right):
                if node.is_intermediate:
                    yield first + second
                    continue
                for build in self._builders[packed.rule]:
                    worth = build(*first, *second)
                    if isinstance(worth, Mention):
                        worth = replace(worth, number=node.start + 1)
                    if worth is not None:
                        yield (worth,)


def _symbol(name: str) -> Symbol:
    return Terminal(name) if is_word(name) else NonTerminal(name)


def _matches(terminal: Terminal, word: str) -> bool:
    if terminal.name == NUMBER:
        return number_of(word) is not None
    return word in spellings(terminal.name)


def _usable(found: list[Production], start: str) -> list[Production]:
    """Those that can be completed, and reached from the start."""
    needs = [(each, {name for name in each.symbols if not is_word(name)}) for each in found]
    complete: set[str] = set()
    while more := {each.head for each, names in needs if names <= complete} - complete:
        complete |= more
    by_head = defaultdict(list)
    for each, names in needs:
        if names <= complete:
            by_head[each.head].append((each, names))
    heads = [start]
    for head in heads:
        heads += sorted({name for _, names in by_head[head] for name in names}.difference(heads))
    return [each for head in heads for each, _ in by_head[head]]
