"""What the readers of LaTeX, reStructuredText and PreTeXt share."""
