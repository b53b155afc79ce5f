"""A short science textbook and 60 questions on it. Both are model-written."""

from pathlib import Path

BOOK = Path(__file__).with_name("book.md")
QUESTIONS = Path(__file__).with_name("questions.csv")
