"""Questions in English: a controlled language for typed questions, and passages for the rest."""
