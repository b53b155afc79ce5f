"""The order in which bookdown joins a book's files."""

import posixpath
from typing import Any

from reread.formats.io.files import Files


def bookdown_files(files: Files, settings: dict[str, Any]) -> list[str]:
    """The files that `rmd_files` lists, else all by name. The index is first either way."""
    listed = settings.get("rmd_files")
    if isinstance(listed, dict):  # a list for each kind of output
        listed = listed.get("html") or next(iter(listed.values()), None)
    names = [posixpath.normpath(files.top + name) for name in _strings(listed)]
    suffixes = (".rmd", ".md") if _is_true(settings.get("include_md")) else (".rmd",)
    sources = sorted((n for n in files.names if n.lower().endswith(suffixes)), key=str.casefold)
    sources = [name for name in sources if not _file_name(name).startswith(("_", ".", "readme"))]
    nested = [name for name in sources if "/" in name.removeprefix(files.top)]
    subfolders = settings.get("rmd_subdir")
    if not names:
        names = [name for name in sources if "/" not in name.removeprefix(files.top)]
        names += nested if _is_true(subfolders) else []
    for folder in _strings(subfolders):
        within = posixpath.normpath(files.top + folder) + "/"
        names += [name for name in nested if name.startswith(within)]
    index = f"{files.top}index."
    return sorted(dict.fromkeys(names), key=lambda name: not name.startswith(index))


def _file_name(name: str) -> str:
    return posixpath.basename(name).lower()


def _strings(value: object) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, str) and each]


def _is_true(value: object) -> bool:
    return str(value).lower() in ("true", "yes")
