"""The types of the NumPy arrays that most of Reread passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
"""Floats of any precision, since NumPy's type hints lose track of it in arithmetic."""
