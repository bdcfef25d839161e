"""Steering: finding a short real play from setup to a goal."""

from rulelawyer.checker.steer.goal import Goal, Route
from rulelawyer.checker.steer.steering import Steering

__all__ = ["Goal", "Route", "Steering"]
