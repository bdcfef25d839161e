"""A type checker for game rulebooks."""
