"""Notes in QTI files and packages. Every copy of a question in a package gets its note."""

import io
import zipfile
from collections.abc import Mapping

from reread.formats.banks.notes import Note
from reread.formats.banks.qti import Reader
from reread.formats.banks.writing import qti1, qti2
from reread.formats.banks.writing.edits import XmlFile
from reread.formats.io.source import Source
from reread.formats.io.xml import name_of


def write(source: Source, notes: Mapping[str, Note]) -> tuple[bytes, list[str]]:
    reader = Reader(source)
    files = {name: XmlFile(member) for name, member in reader.members()}
    items = {name: reader.read(name, file.root) for name, file in files.items()}
    bank, noted = reader.found.bank(), []
    for name, file in files.items():
        for element, position in items[name]:
            exercise = bank[position]
            if exercise.id in notes and exercise.points:
                add = qti1.add if name_of(element) == "item" else qti2.add
                add(file, element, notes[exercise.id])
                noted.append(exercise.id)
    contents = {name: file.content() for name, file in files.items()}
    return _zipped(source, contents) if source.container == "zip" else contents.popitem()[1], noted


def _zipped(source: Source, changed: Mapping[str, bytes]) -> bytes:
    """Rebuild a zip file with some members changed, keeping their order and dates."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(source.data)) as old, zipfile.ZipFile(result, "w") as new:
        for member in old.infolist():
            name = member.filename.replace("\\", "/")
            data = b"" if member.is_dir() else changed.get(name) or source.archive.read(name)
            new.writestr(member, data)
    return result.getvalue()
