"""Ask PDFium the same thing about many characters or objects, and get the answers as arrays."""

import ctypes
from collections import deque
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reread.formats.books.pdf.engine import unchecked

Floats = NDArray[np.float64]

_BATCH = 2048
_ANSWERS = ctypes.create_string_buffer(32 * _BATCH)


def upright(x: Any, y: Any, turns: int, bounds: tuple[float, ...]) -> tuple[Any, Any]:
    """From the PDF's coordinates to ours, for numbers or arrays."""
    left, bottom, right, top = bounds
    if turns % 2:
        return (y - bottom, x - left) if turns == 1 else (top - y, right - x)
    return (right - x, y - bottom) if turns else (x - left, top - y)


@lru_cache
def _slots(offset: int) -> list[ctypes.c_void_p]:
    start = ctypes.addressof(_ANSWERS) + offset
    return [ctypes.c_void_p(start + 32 * row) for row in range(_BATCH)]


def ask(name: str, arguments: list[list[Any]], kind: str, count: int, apart: bool) -> Floats:
    """Call a function for each row of arguments. It writes `count` numbers of type `kind`.

    It takes a pointer for each if they are `apart`, else one pointer for all.
    """
    size = np.dtype(kind).itemsize
    pointers = [_slots(size * i) for i in range(count if apart else 1)]
    answers = np.frombuffer(memoryview(_ANSWERS), kind).reshape(_BATCH, -1)
    parts = []
    for start in range(0, len(arguments[0]), _BATCH):
        batch = [column[start : start + _BATCH] for column in arguments]
        deque(map(unchecked(name), *batch, *pointers), 0)
        parts.append(answers[: len(batch[0]), :count].astype(np.float64))
    columns: Floats = np.concatenate(parts).T
    columns[~np.isfinite(columns)] = 0
    return columns
