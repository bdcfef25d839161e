"""Playing a scene out in every way that it can go, under every way of taking the rules."""
