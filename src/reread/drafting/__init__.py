"""Questions drafted from a book's own definitions and key sentences, with no language model."""

from reread.drafting.drafter import draft_questions
from reread.drafting.scope import chosen_sections
from reread.drafting.writing import COLUMNS, as_row, reworded

__all__ = ["COLUMNS", "as_row", "chosen_sections", "draft_questions", "reworded"]
