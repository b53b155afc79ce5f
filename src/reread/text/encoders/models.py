"""Find a model by hub name or folder, fetching and converting it the first time only."""

import hashlib
import json
import logging
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from reread.errors import ModelError
from reread.folders import models_folder

CARD = "reread.json"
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


@dataclass(frozen=True, slots=True)
class ModelCard:
    """How to run a converted model. `revision` changes whenever its vectors would."""

    name: str
    revision: str
    dimensions: int
    pooling: str
    lowercase: bool
    query_prefix: str
    passage_prefix: str


def default_model(language: str) -> str:
    if language == "en":
        return "sentence-transformers/all-MiniLM-L6-v2"
    return "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def prepare(model: str | Path) -> tuple[Path, ModelCard]:
    """The folder of the converted model, and its card. Once it exists, this uses no network."""
    local = Path(model).expanduser()
    if local.is_dir():
        name, source = str(local.resolve()), local
        target = models_folder() / f"{local.resolve().name}-{_stamp(local)}"
    elif isinstance(model, Path) or model.startswith((".", "~")) or local.is_absolute():
        raise ModelError(f"There is no model folder {model}. Check the path, or give a hub name.")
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
        f"The converted model in {folder} is damaged. Delete that folder and run this again: "
        "it will be rebuilt."
    )


def _stamp(folder: Path) -> str:
    """Changes when a model folder is saved again, without reading its weights."""
    files = [(folder / file).resolve() for file in _HUB_FILES]
    facts = [(str(f), f.stat().st_size, f.stat().st_mtime_ns) for f in files if f.exists()]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]


def _download(name: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import snapshot_download

    log.info("Fetching the model %s. This happens once.", name)
    try:
        return Path(snapshot_download(name, allow_patterns=_HUB_FILES))
    except Exception as error:  # the hub client passes on its transport's errors too
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise ModelError(
            f"Couldn't download the model {name} ({cause}). Check its name "
            "and your connection, give a folder with --model, or use --method lexical, "
            "which needs no model."
        ) from error


def _convert_into(target: Path, name: str, source: Path) -> None:
    """Convert beside `target` and rename, so that a kill or a second run leaves no half model."""
    from reread.text.encoders.convert import convert

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".converting-") as scratch:
        draft = Path(scratch) / "model"
        draft.mkdir()
        try:
            convert(name, source, draft)
        except ModelError:
            raise
        except Exception as error:  # safetensors and tokenizers each raise their own kinds
            raise ModelError(
                f"Couldn't convert the model in {source} ({error}). Check that it is a whole "
                f"sentence-transformers model, and that there is room in {target.parent}."
            ) from error
        try:
            draft.rename(target)
        except OSError:
            if not target.exists():
                raise
