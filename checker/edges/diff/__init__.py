"""Where two versions of a game play differently, or a proof that they never do."""
