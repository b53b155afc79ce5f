"""What Reread works on, as frozen values with no I/O.

Every `text` is plain text with maths as TeX between dollar signs. Every `html` is already
sanitised, has maths as MathML, and is empty where it would add nothing to `text`.
"""

from reread.content.books import Book, Chapter, Passage, PassageKind, Section, Term
from reread.content.classroom import Answer, AnswerKind, Reading, Results, Student, Topic
from reread.content.places import Place, Skipped
from reread.content.questions import Bank, Exercise, ExerciseKind, Key
from reread.content.resources import Part, Resource

__all__ = [
    "Answer",
    "AnswerKind",
    "Bank",
    "Book",
    "Chapter",
    "Exercise",
    "ExerciseKind",
    "Key",
    "Part",
    "Passage",
    "PassageKind",
    "Place",
    "Reading",
    "Resource",
    "Results",
    "Section",
    "Skipped",
    "Student",
    "Term",
    "Topic",
]
