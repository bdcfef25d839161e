"""Exploring the state graph: counts, shortest plays and pictures."""
