"""Lowers a whole rulebook to a game."""

from __future__ import annotations

from typing import Any

from .. import model


def lower(rulebook: Any, options: model.Options) -> model.Game:
    return model.game_of(rulebook, options)
