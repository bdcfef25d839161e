"""The game compiled for a question, its start position, and the stages of play that it gives."""
