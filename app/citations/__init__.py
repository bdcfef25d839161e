"""Keeps a game's citations true to its printed text while that text is edited."""
