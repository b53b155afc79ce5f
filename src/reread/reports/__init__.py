"""Self-contained pages for teachers and students."""
