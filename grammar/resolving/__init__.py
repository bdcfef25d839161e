"""Resolving: syntax to the typed tree. Every name is looked up, and every type checked, here."""
