"""Reread inside a learning management system: LTI 1.3 and xAPI."""
