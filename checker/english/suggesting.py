"""For what is not understood: the nearest questions that would be, and the nearest rules."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ...grammar.model import Game, Signature
from .parsing.lexicon import lexicon_of
from .parsing.reading import parse
from .parsing.templates import wordings
from .parsing.words import (
    FUNCTION_WORDS,
    Word,
    spaced,
    stems,
    word,
    words,
)
from .scenes.survey import survey_of

_SHOWN = 3
_EMPTY = {word(each).stem for each in ("do", "have", "be", "get", "card", "happen")}


def nearest(game: Game, typed: Sequence[Word]) -> tuple[list[str], list[str]]:
    """Questions, and names of rules. Rare words count for more."""
    lexicon = lexicon_of(game)
    said = {each.stem for each in typed}
    said |= {
        w.stem for stem in sorted(said) for s in lexicon.synonyms.get(stem, ()) for w in s.meant
    }
    said -= FUNCTION_WORDS | _EMPTY
    texts = {
        name: set(stems(f"{spaced(name)} {rule.text}"))
        for name, rule in game.rules.items()
        if rule.text and not rule.builtin and rule.kind != "reading"
    }
    weight = {stem: 1 / (2 + sum(stem in each for each in texts.values())) ** 0.5 for stem in said}

    def ranked(options: dict[str, set[str]]) -> list[str]:
        scores = {n: sum(weight[s] for s in sorted(own & said)) for n, own in options.items()}
        return sorted((n for n in scores if scores[n]), key=lambda n: (-scores[n], len(options[n])))

    named = [card.name for card in game.cards if set(stems(card.name)) <= said]
    questions = {each: set(stems(each)) for each in _made(game, named)}
    readable = (each for each in ranked(questions) or questions if parse(lexicon, each).meanings)
    return [each for each, _ in zip(readable, range(_SHOWN), strict=False)], ranked(texts)[:_SHOWN]


def examples(game: Game) -> list[str]:
    """One question of each shape that the game's wordings give."""
    shapes: dict[str, str] = {}
    for each in _made(game, ()):
        shape = " ".join(each.split()[:2])
        if shape not in shapes and parse(lexicon_of(game), each).meanings:
            shapes[shape] = each
    return list(shapes.values())


def _made(game: Game, named: Sequence[str]) -> Iterator[str]:
    """Questions made from the game's wordings, about the named cards or else its first."""
    survey = survey_of(game)
    cards = [*named, *(card.name for card in survey.cards[:2])]
    own = (
        s
        for s in game.signatures.values()
        if s.name in game.rules and not game.rules[s.name].builtin
    )
    for signature in own:
        text = (
            next((text for text, _ in wordings(game, signature)), "")
            if signature.kind != "phase"
            else ""
        )
        if text and (question := _question(game, signature, text, cards)):
            yield question
    for column in game.columns.values():
        if column.type.form in ("number", "enum") and column.name not in ("copies", "line"):
            yield from (f"what is the {spaced(column.name)} of {name}?" for name in cards[:1])
        if column.type.form == "set":
            yield from (f"what does {spaced(value)} do?" for value in column.type.values)
    for variable in game.variables:
        if variable.holder.form == "player" and variable.type.form == "number":
            name = spaced(variable.name)
            yield f"how {'many' if words(name)[-1].form == 's' else 'much'} {name} do I start with?"
    yield from (f"what does {name} do?" for name in cards[:1])


def _question(game: Game, signature: Signature, text: str, cards: Sequence[str]) -> str:
    text = re.sub(r"<.*?>", "", text)
    spare = iter([*cards, "a card", "a card", "a card"])
    values = {"me": "I"}
    for each in signature.parameters:
        first = text.startswith(f"{{{each.name}}}")
        values[each.name] = {
            "player": "a player" if first or signature.kind == "term" else "my opponent",
            "number": str(max(2, each.type.low)),
            "enum": spaced(each.type.values[0]) if each.type.values else "",
        }.get(each.type.form) or next(spare, "a card")
    if (
        any(name not in values for name in re.findall(r"\{(\w+)\}", text))
        or signature.kind == "event"
    ):
        return ""
    subject, rest = re.match(r"(\{\w+\}(?= ))? ?(.*)", text).groups()  # type: ignore[union-attr]
    verb, _, rest = rest.partition(" ")
    if signature.kind == "action":
        base = re.sub(r"(?<=[^s])s$", "", re.sub(r"(ss|sh|ch)es$", r"\1", verb))
        text = f"can {subject or 'I'} {base} {rest}"
    elif signature.result and signature.result.form != "flag":
        text = f"what is {'' if subject or text.startswith(('the ', '{')) else 'the '}{text}"
    elif subject and verb in ("is", "can"):
        text = f"{verb} {subject} {rest}"
    else:
        return ""
    return " ".join(re.sub(r"\{(\w+)\}", lambda found: values[found[1]], text).split()) + "?"
