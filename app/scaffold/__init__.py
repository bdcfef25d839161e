"""Guesses the start of a game from a designer's rulebook and card sheet."""
