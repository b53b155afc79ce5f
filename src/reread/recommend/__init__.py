"""Choose what a student should read, and say why."""

from reread.recommend.choices import Choice
from reread.recommend.context import Learner, Material
from reread.recommend.protocol import Recommender
from reread.recommend.ranking import BookRecommender
from reread.recommend.values import MOST, Need, Occasion, Suggestion, Term

__all__ = [
    "MOST",
    "BookRecommender",
    "Choice",
    "Learner",
    "Material",
    "Need",
    "Occasion",
    "Recommender",
    "Suggestion",
    "Term",
]
