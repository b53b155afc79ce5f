"""A course's reading beyond the book."""
