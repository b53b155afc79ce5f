"""Marking, mastery and gaps."""

from reread.students.curriculum import Curriculum, Tags, guess_rate
from reread.students.gaps import (
    Standing,
    concept_evidence,
    find_gaps,
    is_miss,
    published_gaps,
    topic_evidence,
)
from reread.students.items import ItemStatistics, item_statistics
from reread.students.levels import ClassVerdict, class_verdicts, shared_gaps, verdict_topics
from reread.students.methods import METHODS, VERSION, fit, load
from reread.students.model import Mastery, Parameters, Prediction, State, StudentModel, counts
from reread.students.ordering import Priorities, priorities, worst_first

__all__ = [
    "METHODS",
    "VERSION",
    "ClassVerdict",
    "Curriculum",
    "ItemStatistics",
    "Mastery",
    "Parameters",
    "Prediction",
    "Priorities",
    "Standing",
    "State",
    "StudentModel",
    "Tags",
    "class_verdicts",
    "concept_evidence",
    "counts",
    "find_gaps",
    "fit",
    "guess_rate",
    "is_miss",
    "item_statistics",
    "load",
    "priorities",
    "published_gaps",
    "shared_gaps",
    "topic_evidence",
    "verdict_topics",
    "worst_first",
]
