"""The kinds of question. Those about one situation are plans; each other has a file."""
