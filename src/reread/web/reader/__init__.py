"""The students' reader. A teacher of the course may look too, and nothing of theirs is recorded."""
