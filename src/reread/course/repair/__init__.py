"""Find and mend answers that are stored twice, and questions that are."""
