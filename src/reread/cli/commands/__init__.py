"""A module for each group of commands. Each parses its options and calls a use case."""
