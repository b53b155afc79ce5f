"""Where Reread keeps what belongs to no course."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_config_path, user_data_path


def cache_folder() -> Path:
    return _folder("REREAD_CACHE", "embeddings")


def models_folder() -> Path:
    return _folder("REREAD_MODELS", "models")


def data_folder() -> Path:
    return Path(os.environ.get("REREAD_DATA") or user_data_path("reread", appauthor=False))


def key_file() -> Path:
    """The file with the key that encrypts the tokens of learning platforms."""
    default = user_config_path("reread", appauthor=False) / "token-key"
    return Path(os.environ.get("REREAD_KEY_FILE") or default)


def _folder(variable: str, name: str) -> Path:
    return Path(os.environ.get(variable) or user_cache_path("reread", appauthor=False) / name)
