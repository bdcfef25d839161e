"""Questions about every position at once, put to z3."""
