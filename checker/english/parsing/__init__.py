"""From typed words to every meaning that they can have in a game."""
