"""Record students' answers and readings as they happen."""
