"""A trial in a course: draw the arms, obey them, send rounds, and take in and analyse results."""
