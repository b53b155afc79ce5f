"""Use cases that run as jobs."""
