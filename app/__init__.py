"""The API, the command line and the pages: the only part that prints."""
