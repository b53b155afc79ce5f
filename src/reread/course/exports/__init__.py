"""A course as tables, reports and files."""
