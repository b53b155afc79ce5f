"""Where Reread keeps what it can compute again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return _folder("REREAD_CACHE", "embeddings")


def models_folder() -> Path:
    return _folder("REREAD_MODELS", "models")


def _folder(variable: str, name: str) -> Path:
    return Path(os.environ.get(variable) or user_cache_path("reread", appauthor=False) / name)
