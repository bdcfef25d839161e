"""Stated facts take effect: a rule that watches for 0 health acts on `Bob has 0 health`."""

from __future__ import annotations

from ....grammar.errors import Location
from ...positions import Situation
from .runtime import Runtime
from .stages import Stage


def settling_stage(runtime: Runtime, situation: Situation, where: Location) -> Stage | None:
    return None
