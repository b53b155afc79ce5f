"""Readers of small tables: class lists, topics, glossaries, labels, scores and surveys."""
