"""A model's file: NumPy arrays and a JSON description in one zip. Nothing in it is pickled."""

import io
import json
import zipfile
import zlib
from dataclasses import asdict
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from reread import limits
from reread.errors import InputError
from reread.formats.io.saving import save
from reread.formats.io.source import Source
from reread.grades.features import Features
from reread.grades.model import GradeModel, RegionModel
from reread.grades.regions import Region

FORMAT, VERSION = "reread-grades", 1
_STORED_IDF = "rarity"  # the file format's key for `Features.idf`
SHIPPED = Path(__file__).with_name("fitted") / "english.npz"


def save_model(model: GradeModel, path: str | PathLike[str]) -> None:
    arrays: dict[str, Any] = {}

    def set_aside(array: object) -> dict[str, str]:
        name = f"array{len(arrays)}"
        arrays[name] = np.asarray(array, np.float32)
        return {"array": name}

    fields = asdict(model)
    fields["features"][_STORED_IDF] = fields["features"].pop("idf")
    about = json.dumps({"format": FORMAT, "version": VERSION} | fields, default=set_aside)
    packed = io.BytesIO()
    np.savez_compressed(packed, about=np.frombuffer(about.encode(), np.uint8), **arrays)
    save(Path(path), packed.getvalue())


def load_model(path: str | PathLike[str] | None = None) -> GradeModel:
    """A model that `save_model` wrote, or else the one that comes with Reread."""
    if path is None:
        return _shipped()
    packed = io.BytesIO(Source(Path(path)).data)
    try:
        limits.UNPACKED.check(sum(f.file_size for f in zipfile.ZipFile(packed).filelist), path)
        packed.seek(0)
        with np.load(packed, allow_pickle=False) as arrays:
            about = json.loads(
                arrays["about"].tobytes(),
                object_hook=lambda value: arrays[value["array"]] if "array" in value else value,
            )
        if (about.pop("format"), about.pop("version")) != (FORMAT, VERSION):
            raise InputError(
                f"{path} was made by another version of Reread; this one reads model format "
                f"{VERSION}. Upgrade Reread, or train the model again."
            )
        return _model(about)
    except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(
            f"{path} is no grade model, or is damaged. Make one with `reread grade train`."
        ) from None


def _model(about: dict[str, Any]) -> GradeModel:
    stored = dict(about["features"])
    features = Features(idf=stored.pop(_STORED_IDF), **stored)
    curricula = [RegionModel(**c | {"region": Region(**c["region"])}) for c in about["curricula"]]
    width = len(features.centre) + len(features.usual_hardness) + len(features.terms)
    if {len(each.weights) for each in curricula} != {width}:
        raise ValueError("The weights don't fit the features.")
    about.update(features=features, curricula=curricula)
    return GradeModel(**about)


@cache
def _shipped() -> GradeModel:
    return load_model(SHIPPED)
