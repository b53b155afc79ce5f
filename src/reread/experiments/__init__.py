"""Randomised trials of advice: who gets which arm, what a trial can show, and what it did show."""

from reread.experiments.analysis import Effect, Observation, analyse, comparisons
from reread.experiments.assignment import (
    CONTROL,
    LEVELS,
    PAPER_ARMS,
    PERSONALISED,
    STANDARD,
    Place,
    assign,
    thirds,
)
from reread.experiments.power import Reach, reach

__all__ = [
    "CONTROL",
    "LEVELS",
    "PAPER_ARMS",
    "PERSONALISED",
    "STANDARD",
    "Effect",
    "Observation",
    "Place",
    "Reach",
    "analyse",
    "assign",
    "comparisons",
    "reach",
    "thirds",
]
