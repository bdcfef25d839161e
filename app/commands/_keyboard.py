"""The lines typed at the prompt of `ask`, with completion and history on a terminal."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from ..api.ask import completions
from ..api.load import Rules, game_of

if TYPE_CHECKING:
    from prompt_toolkit.completion import Completer
    from prompt_toolkit.history import History
    from prompt_toolkit.key_binding import KeyBindings

_COMMANDS = ("given", "prove", "full", "situation", "undo", "forget", "help", "quit")
_LONGEST_NAME = 5  # words


def typed_lines(rules: Rules) -> Iterator[str]:
    """Several lines may be pasted at once."""
    read: Callable[[], str] = input
    if sys.stdin.isatty() and sys.stdout.isatty():
        from prompt_toolkit import PromptSession

        names = completer(rules)
        session: PromptSession[str] = PromptSession(
            "ask> ",
            history=_history(rules),
            completer=names,
            complete_while_typing=False,
            key_bindings=_tab(names),
        )
        read = session.prompt
    while True:
        try:
            yield from filter(None, map(str.strip, read().split("\n")))
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _tab(names: Completer) -> KeyBindings:
    """A lone completion that changes letter case would open a menu, which a second Tab undoes."""
    from prompt_toolkit.completion import CompleteEvent
    from prompt_toolkit.filters import has_completions
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

    keys = KeyBindings()

    @keys.add("tab", filter=~has_completions)
    def complete(event: KeyPressEvent) -> None:
        typed = event.current_buffer
        found = list(names.get_completions(typed.document, CompleteEvent()))
        if len(found) == 1:
            typed.apply_completion(found[0])
        else:
            typed.start_completion(insert_common_part=True)

    return keys


def _history(rules: Rules) -> History:
    """One file for each game. Where none can be written, it lasts until the prompt is left."""
    from platformdirs import user_state_path
    from prompt_toolkit.history import FileHistory, InMemoryHistory

    file = user_state_path("rulelawyer") / f"{game_of(rules).id}.history"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    except OSError:
        return InMemoryHistory()
    return FileHistory(file)


def completer(rules: Rules) -> Completer:
    """The next word of an English question; failing that, any name, from wherever it began."""
    from prompt_toolkit.completion import CompleteEvent, Completer, Completion
    from prompt_toolkit.document import Document

    game = game_of(rules)
    formal = [*game.signatures, *game.zones, *game.columns, *(v.name for v in game.variables)]
    names = list(
        dict.fromkeys([*(card.name for card in game.cards), *game.seats, *formal, *_COMMANDS])
    )

    class Names(Completer):
        def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
            typed = document.text_before_cursor
            if english := completions(rules, typed):
                begun = re.search(r"'?\w*$" if english[0].startswith("'") else r"\w*$", typed)
                yield from (Completion(word, -len(begun[0]) if begun else 0) for word in english)
                if " " in typed:
                    return
            starts = [word.start() for word in re.finditer(r"(?<![\w'])\w", typed)]
            for start in (typed[first:] for first in starts[-_LONGEST_NAME:]):
                found = [n for n in names if n.casefold().startswith(start.casefold())]
                if found := [name for name in found if name not in english]:
                    yield from (Completion(name, -len(start)) for name in found)
                    return

    return Names()
