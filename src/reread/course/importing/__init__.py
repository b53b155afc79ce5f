"""Bring files into a course."""
