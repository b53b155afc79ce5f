"""The two PP-OCRv6 networks that RapidOCR's package holds, run with ONNX Runtime.

One finds lines by differentiable binarisation (Liao et al., 2020). The other reads a line, with
connectionist temporal classification (CTC; Graves et al., 2006).
"""

import os
from functools import cache
from importlib.metadata import distribution
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[Any]
"""A picture with values from 0 for black to 255 for white."""

LINE_HEIGHT = 48
"""The height in pixels at which a line is read."""

_GRID = 32


class Character(NamedTuple):
    """`x` is where it stands, as a share of its line's width."""

    text: str
    x: float
    confidence: float


def text_map(page: Grey, pixels: int) -> NDArray[np.float32]:
    """Return the chance that each spot is in the middle of a line, on a map of about `pixels`."""
    scale = min((pixels / page.size) ** 0.5, 2)
    height, width = (max(round(side * scale / _GRID), 1) * _GRID for side in page.shape)
    small = cv2.resize(page, (width, height), interpolation=cv2.INTER_AREA)
    chances: NDArray[np.float32] = _run("det", small)[0]
    return chances


def characters(line: Grey, width: int) -> list[Character]:
    """Read the picture of one line, scaled to `width` pixels."""
    chances = _run("rec", cv2.resize(line, (width, LINE_HEIGHT), interpolation=cv2.INTER_CUBIC))
    best = chances.argmax(axis=1)
    starts = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))
    alphabet = _alphabet()
    return [
        Character(alphabet[best[step]], (step + 0.5) / len(best), float(chances[step, best[step]]))
        for step in starts.tolist()
    ]


def _run(network: str, picture: Grey) -> Any:
    centred = picture.astype(np.float32) / 127.5 - 1
    return _session(network).run(None, {"x": np.stack([centred] * 3)[None]})[0][0]


@cache
def _alphabet() -> list[str]:
    listed = _session("rec").get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.splitlines(), " "]


@cache
def _session(network: str) -> Any:
    """Load a network to run on one thread: pages are read side by side, which scales better."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # each line has a width of its own
    path = distribution("rapidocr").locate_file(f"rapidocr/models/PP-OCRv6_{network}_small.onnx")
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
