"""Choose what a student should read, and say why."""

from reread.recommend.choices import Choice
from reread.recommend.context import Learner, Material
from reread.recommend.ranking import MOST, suggest
from reread.recommend.values import Need, Occasion, Suggestion, Term

__all__ = [
    "MOST",
    "Choice",
    "Learner",
    "Material",
    "Need",
    "Occasion",
    "Suggestion",
    "Term",
    "suggest",
]
