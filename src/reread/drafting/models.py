"""The models that judge stems and wrong choices. benchmarks/fit_drafts.py fits them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from reread.arrays import Floats
from reread.concepts.mlp import Columns
from reread.stats import sigmoid

WEIGHTS = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Logistic:
    """A logistic regression over named features."""

    intercept: float
    weights: Mapping[str, float]
    means: Mapping[str, float]
    """Each feature's mean among the examples that it was fitted on."""

    def chances(self, columns: Columns, trust: Mapping[str, float] | None = None) -> Floats:
        """Return each row's chance. A feature with a `trust` below 1 is shrunk to its mean."""
        trust = trust or {}
        weights = np.array(list(self.weights.values()))
        kept = weights * [trust.get(name, 1) for name in self.weights]
        assumed = (weights - kept) @ [self.means[name] for name in self.weights]
        table = np.array([columns[name] for name in self.weights], float)
        return np.asarray(sigmoid(self.intercept + assumed + kept @ table))


@cache
def shipped() -> Mapping[str, Logistic]:
    """Return each model by its name."""
    stored = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return {name: Logistic(**model) for name, model in stored.items()}
