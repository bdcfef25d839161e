"""From what a question says of its situation to a position and the moves made from it."""
