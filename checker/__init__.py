"""Running the core: plays, searches, findings and answers."""
