"""Read-only pictures of a course's stored content."""
