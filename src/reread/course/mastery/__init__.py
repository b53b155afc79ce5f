"""Each student's mastery of each topic."""
