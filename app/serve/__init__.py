"""The report on a web server, with a box for questions."""
