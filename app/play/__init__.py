"""Playing a game by hand."""
