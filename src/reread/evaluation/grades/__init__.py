"""Validation of grade models, and the published study with its entity linkers and services."""
