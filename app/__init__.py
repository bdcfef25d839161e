"""A type checker for game rulebooks. The names in `__all__` are the whole public API."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulelawyer._api.ask import Answer, ask
    from rulelawyer._api.check import (
        CheckResult,
        Finding,
        Obligation,
        Obligations,
        accept,
        as_ruling,
        check,
    )
    from rulelawyer._api.coverage import Coverage, coverage
    from rulelawyer._api.deck import DeckResult, deck
    from rulelawyer._api.diff import Change, Diff, diff
    from rulelawyer._api.edges import Edge, EdgeList, edges
    from rulelawyer._api.effort import Effort
    from rulelawyer._api.explore import Exploration, explore
    from rulelawyer._api.games import GameList, ShippedGame, games
    from rulelawyer._api.load import Rules, load
    from rulelawyer._api.new import NewGame, new
    from rulelawyer._api.replay import Replay, replay
    from rulelawyer._api.report import report
    from rulelawyer._api.test import Rulings, run_rulings
    from rulelawyer.grammar.errors import Location, Problem, RulesError

__all__ = [
    "Answer",
    "Change",
    "CheckResult",
    "Coverage",
    "DeckResult",
    "Diff",
    "Edge",
    "EdgeList",
    "Effort",
    "Exploration",
    "Finding",
    "GameList",
    "Location",
    "NewGame",
    "Obligation",
    "Obligations",
    "Problem",
    "Replay",
    "Rules",
    "RulesError",
    "Rulings",
    "ShippedGame",
    "accept",
    "as_ruling",
    "ask",
    "check",
    "coverage",
    "deck",
    "diff",
    "edges",
    "explore",
    "games",
    "load",
    "new",
    "replay",
    "report",
    "run_rulings",
]

# Each name is imported when it is first used, so that a command pays only for what it runs.
_HOMES = {
    "_api.ask": ("Answer", "ask"),
    "_api.check": (
        "CheckResult",
        "Finding",
        "Obligation",
        "Obligations",
        "accept",
        "as_ruling",
        "check",
    ),
    "_api.coverage": ("Coverage", "coverage"),
    "_api.deck": ("DeckResult", "deck"),
    "_api.diff": ("Change", "Diff", "diff"),
    "_api.edges": ("Edge", "EdgeList", "edges"),
    "_api.effort": ("Effort",),
    "_api.explore": ("Exploration", "explore"),
    "_api.games": ("GameList", "ShippedGame", "games"),
    "_api.load": ("Rules", "load"),
    "_api.new": ("NewGame", "new"),
    "_api.replay": ("Replay", "replay"),
    "_api.report": ("report",),
    "_api.test": ("Rulings", "run_rulings"),
    "grammar.errors": ("Location", "Problem", "RulesError"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"rulelawyer.{module}"), name)
        raise AttributeError(f"module 'rulelawyer' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
