"""Steering: finding a short real play from setup to a goal."""

from .goal import Goal, Route
from .steering import Steering

__all__ = ["Goal", "Route", "Steering"]
