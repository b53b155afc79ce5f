"""The pages in a picture file, or in a folder or a zip archive of them."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps

from reread import limits
from reread.errors import InputError
from reread.formats.io.photos import photos_in
from reread.formats.io.source import Source
from reread.formats.ocr.batch import PagePicture, largest_scale
from reread.messages import Message

_KINDS = ("JPEG", "PNG", "TIFF", "WEBP", "AVIF", "BMP")


class Photo(NamedTuple):
    name: str
    picture: PagePicture


def photos_of(source: Source) -> list[Photo]:
    """List the pages in order. Each is decoded only when it is drawn."""
    if source.container == "image":
        return _pages(source.path, source.path.name, lambda: source.data)
    names = photos_in(source.files)
    limits.SCANS.check(len(names), source.path)
    photos = []
    for name in names:
        photos += _pages(source.path / name, name, partial(source.files.read, name))
        limits.SCANS.check(len(photos), source.path)
    return photos


def _pages(path: Path, name: str, read: Callable[[], bytes]) -> list[Photo]:
    """A TIFF file may hold many pages. The further frames of other files are previews."""
    data, count = read(), 1
    with suppress(_Damaged), warnings.catch_warnings(action="ignore"), _opened(path, data) as image:
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    limits.SCANS.check(count, path)
    digest = sha256(data).hexdigest()[:32]
    return [
        Photo(name, PagePicture(f"{digest}-{frame}", partial(_draw, path, read, frame)))
        for frame in range(count)
    ]


def _draw(path: Path, read: Callable[[], bytes], frame: int) -> Image.Image:
    with _opened(path, read(), frame) as image:
        image.draft(None, _size_for_ocr(image))
        upright = _on_white(ImageOps.exif_transpose(image))
    return upright.resize(_size_for_ocr(upright), Image.Resampling.HAMMING)


def _size_for_ocr(image: Image.Image) -> tuple[int, int]:
    scale = min(largest_scale(*image.size), 1)
    return round(image.width * scale) or 1, round(image.height * scale) or 1


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        return image.convert("I").point(lambda value: value / 256).convert("L")
    if not image.has_transparency_data:
        return image.convert("RGB")
    paper = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")


class _Damaged(InputError):
    """A picture that can't be decoded."""


@contextmanager
def _opened(path: Path, data: bytes, frame: int = 0) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=_kinds()) as image:
            if frame:
                image.seek(frame)
            limits.PIXELS.check(image.width * image.height, path)
            yield image
    except Image.DecompressionBombError:
        limits.PIXELS.check(limits.PIXELS.most + 1, path)
    except InputError:
        raise
    except Exception:  # Pillow's decoders raise errors of many kinds
        raise _Damaged(Message("{file} is cut short or damaged.", file=path)) from None


@cache
def _kinds() -> tuple[str, ...]:
    """The formats that may be decoded, with the iPhone's."""
    from pi_heif import register_heif_opener

    register_heif_opener()
    return (*_KINDS, "HEIF")
