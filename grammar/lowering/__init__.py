"""Lowering: the declarations of a rulebook to the core."""
