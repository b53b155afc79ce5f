"""Key concepts, their prerequisites, and trees of topics."""

from reread.concepts.extraction import find_concepts
from reread.concepts.matching import TopicMatcher
from reread.concepts.normalisation import TermNormaliser
from reread.concepts.prerequisites import Prerequisites
from reread.concepts.questions import Spotter, question_concepts
from reread.concepts.topics import checked_topics, contents_topics
from reread.concepts.values import VERSION, Concept, ConceptMap, Weighted, Weights

__all__ = [
    "VERSION",
    "Concept",
    "ConceptMap",
    "Prerequisites",
    "Spotter",
    "TermNormaliser",
    "TopicMatcher",
    "Weighted",
    "Weights",
    "checked_topics",
    "contents_topics",
    "find_concepts",
    "question_concepts",
]
