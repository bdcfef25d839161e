"""The commands: each module has a `command` that calls the API and prints its result."""
