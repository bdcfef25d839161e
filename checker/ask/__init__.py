"""Answers typed questions about a game, with the rules that decide them."""
