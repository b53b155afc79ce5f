"""Getting students' answers and readings into a course."""
