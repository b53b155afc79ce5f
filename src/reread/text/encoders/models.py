"""Find a model by hub name or folder, fetching and converting it the first time only."""

import hashlib
import json
import logging
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from reread.errors import ModelError
from reread.folders import models_folder
from reread.messages import Message
from reread.text.encoders.card import CARD, ModelCard

_HUB_FILES = [
    "config.json",
    "config_sentence_transformers.json",
    "model.safetensors",
    "modules.json",
    "sentence_bert_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "1_Pooling/config.json",
]

log = logging.getLogger(__name__)


def default_model(language: str) -> str:
    if language == "en":
        return "sentence-transformers/all-MiniLM-L6-v2"
    return "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def prepare(model: str | Path) -> tuple[Path, ModelCard]:
    """The folder of the converted model, and its card. Once it exists, this uses no network."""
    local = Path(model).expanduser()
    if local.is_dir():
        name, source = str(local.resolve()), local
        target = models_folder() / f"{local.resolve().name}-{stamp(local / f for f in _HUB_FILES)}"
    elif isinstance(model, Path) or model.startswith((".", "~")) or local.is_absolute():
        raise ModelError(
            Message(
                "There is no model folder {folder}. Check the path, or give a hub name.",
                folder=model,
            )
        )
    else:
        name, source = model if "/" in model else f"sentence-transformers/{model}", None
        target = models_folder() / name.replace("/", "--")
    if not target.exists():
        _convert_into(target, name, source or _download(name))
    try:
        return target, ModelCard(**json.loads((target / CARD).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise damaged(target) from error


def damaged(folder: Path) -> ModelError:
    return ModelError(
        Message(
            "The converted model in {folder} is damaged. Delete that folder and run "
            "this again: it will be rebuilt.",
            folder=folder,
        )
    )


def stamp(sources: Iterable[str | Path]) -> str:
    """Changes when any of these files or folders is saved again, without reading them."""
    facts: list[object] = []
    for source in sources:
        path = Path(source)
        files = sorted(path.iterdir()) if path.is_dir() else [path] if path.is_file() else []
        stats = [(str(file.resolve()), file.stat()) for file in files]
        facts += [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats] or [str(source)]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]


@contextmanager
def building(target: Path) -> Iterator[Path]:
    """An empty folder that becomes `target`, so that a kill or a second run leaves no half."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".building-") as scratch:
        draft = Path(scratch) / "model"
        draft.mkdir()
        yield draft
        try:
            draft.rename(target)
        except OSError:
            if not target.exists():
                raise


def _download(name: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import snapshot_download

    log.info("Fetching the model %s. This happens once.", name)
    try:
        return Path(snapshot_download(name, allow_patterns=_HUB_FILES))
    except Exception as error:  # the hub client passes on its transport's errors too
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise ModelError(
            Message(
                "Couldn't download the model {model} ({cause}). Check its name and your "
                "connection.",
                model=name,
                cause=cause,
            ).with_hint(
                "Or give a folder with --model, or use --method lexical, which needs no model."
            )
        ) from error


def _convert_into(target: Path, name: str, source: Path) -> None:
    from reread.text.encoders.convert import convert

    with building(target) as draft:
        try:
            convert(name, source, draft)
        except ModelError:
            raise
        except Exception as error:  # safetensors and tokenizers each raise their own kinds
            raise ModelError(
                Message(
                    "Couldn't convert the model in {folder} ({cause}). Check that it is a "
                    "whole sentence-transformers model, and that there is room in {target}.",
                    folder=source,
                    cause=str(error),
                    target=target.parent,
                )
            ) from error
