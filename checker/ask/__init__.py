"""Answers formal questions about a game, with the rules that decide them."""
