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
    tertiles,
)
from reread.experiments.power import DetectableEffect, minimum_detectable_effect

__all__ = [
    "CONTROL",
    "LEVELS",
    "PAPER_ARMS",
    "PERSONALISED",
    "STANDARD",
    "DetectableEffect",
    "Effect",
    "Observation",
    "Place",
    "analyse",
    "assign",
    "comparisons",
    "minimum_detectable_effect",
    "tertiles",
]
