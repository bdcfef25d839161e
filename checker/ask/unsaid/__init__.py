"""What a question leaves unsaid, and how that could change its answer."""
