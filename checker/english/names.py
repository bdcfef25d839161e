"""How players may write a game's names: by its `reads` lines and synonyms, or as they are spelt."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from ...grammar.model import Column, Game, Variable, Zone
from .meaning import Trait
from .words import choice, name_tokens, noun, singular, tokens

ARTICLES = ("the", "a", "an")

# English words that mean the same in any game.
_ALIKE = (
    ("kill", "destroy", "slay"),
    ("gain", "get", "receive", "earn"),
    ("deal", "do", "inflict"),
    ("buy", "purchase", "afford"),
    ("play", "cast", "use"),
    ("legal", "valid"),
    ("start", "begin"),
    ("choose", "pick"),
    ("maximum", "max"),
    ("minimum", "min"),
    ("starting", "opening", "initial"),
    ("each", "every", "per"),
    ("cost", "price"),
)
_APART = ("play", "cost", "buy")  # the groups of which a game may use two words for two things
_COMMON = ("card", "player", "turn", "game", "hand", "one", "shot", "hit", "attack", "time", "roll")
_BUILT_IN = ("phase", "turn", "over", "won", "out")


class Names:
    def __init__(self, game: Game) -> None:
        self.game = game
        self._synonyms: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)
        for said, meant in game.synonyms:
            self._synonyms[_key(name_tokens(meant))].append(tokens(said))
        self._taken = taken = {*game.columns, *(each.name for each in game.variables)}
        actions = (each for each in game.signatures.values() if each.kind == "action")
        for action in actions:
            lines = [action.name, *action.reads]
            taken.update(singular(word) for line in lines for word in name_tokens(line)[:2])
        self._synonyms["attack",] += [["hit"]] * ("hit" not in taken)  # but not every hit attacks
        for alike in _ALIKE:
            for word in alike:
                self._synonyms[_key([word])] += (
                    [each] for each in alike if each not in taken or alike[0] not in _APART
                )

    def is_taken(self, word: str) -> bool:
        """Whether the game has a column, a variable or an action that goes by the word."""
        return word in self._taken

    def phrase(self, words: Sequence[str]) -> str:
        """A pattern for the words. Slots are kept, and articles may be left out."""
        parts, at = [], 0
        while at < len(words):
            ends = (
                end for end in range(len(words), at, -1) if _key(words[at:end]) in self._synonyms
            )
            end = next(ends, at + 1)
            others = self._synonyms.get(_key(words[at:end]), [])
            parts.append(choice(" ".join(map(_word, each)) for each in (words[at:end], *others)))
            at = end
        return " ".join(parts)

    def verbs(self, verb: str) -> tuple[str, ...]:
        """The verb and its synonyms, some of several words."""
        others = self._synonyms.get(_key([verb]), [])
        said = (" ".join([singular(first), *rest]) for first, *rest in filter(None, others))
        return tuple(dict.fromkeys([verb, *said]))

    def of(self, named: Column | Variable | Zone) -> str:
        return choice(map(self.phrase, self.wordings(named)))

    def wordings(self, named: Column | Variable | Zone) -> list[list[str]]:
        rows = [*map(tokens, named.reads), name_tokens(named.name)]
        return [row[1:] if row[0] in ARTICLES and row[1:] else row for row in rows if row]

    def called(self, name: str) -> str:
        return self.phrase(name_tokens(name))

    def variables(self, holder: str, form: str) -> list[Variable]:
        own = (each for each in self.game.variables if each.name not in _BUILT_IN)
        found = {v.name: v for v in own if (v.holder.form, v.type.form) == (holder, form)}
        return list(found.values())

    @cached_property
    def traits(self) -> dict[Trait, str]:
        """All but numbers."""
        found = {}
        for name, column in self.game.columns.items():
            if column.type.form in ("flag", "ability"):
                found[Trait(name, True)] = self.of(column)
            elif column.type.form in ("enum", "set"):
                found |= {Trait(name, each): self.called(each) for each in column.type.values}
        return found

    def compound_traits(self) -> Iterator[tuple[frozenset[Trait], str]]:
        """Synonyms that stand for several traits at once."""
        by_value = {trait.value: trait for trait in self.traits}
        for said, meant in self.game.synonyms:
            if len(values := meant.split()) > 1 and all(each in by_value for each in values):
                yield (
                    frozenset(map(by_value.__getitem__, values)),
                    " ".join(map(_word, tokens(said))),
                )

    @cached_property
    def cards(self) -> dict[str, list[list[str]]]:
        """A name that has a title after a comma goes without it too, where no other does. So
        does its last word, where that means nothing else."""
        names = [card.name for card in self.game.cards if card.origin != "blank"]
        short = [name.partition(",")[0] for name in names]
        found, game = {}, self.game
        values = [value for enum in game.enums.values() for value in enum.values]
        lines = [line for each in game.signatures.values() for line in (each.name, *each.reads)]
        others = [*self._taken, *game.zones, *game.seats, *values, *lines, *chain(*game.synonyms)]
        uses = Counter(singular(word) for each in (*names, *others) for word in name_tokens(each))
        uses.update(_COMMON)
        for name, brief in zip(names, short, strict=True):
            full = [word for word in tokens(name) if word != ","]
            rows = [tokens(name), full, *[tokens(brief)] * (short.count(brief) == 1)]
            last = tokens(brief)[-1:]  # "the Beetle", for Stag Beetle
            rows += [last] * (uses[singular("".join(last))] == 1 and "of" not in full)
            found[name] = [row for row in (*rows, *self._synonyms.get(_key(full), [])) if row]
        return found


def _key(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(singular, words))


def _word(word: str) -> str:
    if word in ARTICLES:
        return f"( {word}|a|an|the|my|your|one / )"
    if word == "their":
        return "their|my|your|his|her|the"
    return word if word.startswith("{") and len(word) > 1 else noun(word)
