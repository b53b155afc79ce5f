"""Find the source's messages, and bring the gettext catalogues up to date with them.

    python tests/messages/catalogues.py [TRANSLATIONS.json]

Each area of the source has a catalogue for each language. Known translations are kept, also when
a message moves to another area. The messages that lack one are printed as JSON: fill that in and
pass it back, or edit the `.po` files in a translator's tool.
"""

import ast
import json
import sys
from functools import cache
from io import BytesIO
from typing import NamedTuple

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment, nodes

from reread.messages.translation import LANGUAGES, LOCALES

SOURCE = LOCALES.parent.parent
TRANSLATED = LANGUAGES[1:]
FORMS = {"_": 1, "later": 1, "Message": 1, "_.plural": 2, "Message.plural": 2}
DIVIDED = ("formats", "course", "web")
"""These packages are large, so each of their subpackages is an area of its own."""


class Use(NamedTuple):
    """A message's English forms, the names that its caller fills in if known, and its file."""

    forms: tuple[str, ...]
    given: set[str] | None
    path: str

    @property
    def area(self):
        *folders, _name = self.path.split("/")
        return "-".join(folders[: 2 if folders and folders[0] in DIVIDED else 1]) or "common"


def in_code(text):
    for call in ast.walk(ast.parse(text)):
        if isinstance(call, ast.Call) and (count := FORMS.get(name := ast.unparse(call.func))):
            assert not isinstance(call.args[0], ast.JoinedStr | ast.IfExp), ast.unparse(call)
            if isinstance(call.args[0], ast.Constant):
                given = {keyword.arg for keyword in call.keywords}
                deferred = None in given or name == "later"
                yield tuple(form.value for form in call.args[:count]), None if deferred else given


def in_template(text):
    for call in Environment().parse(text).find_all(nodes.Call):
        plural = isinstance(call.node, nodes.Getattr) and call.node.attr == "plural"
        named = call.node.node if plural else call.node
        if getattr(named, "name", "") == "_" and isinstance(call.args[0], nodes.Const):
            yield (
                tuple(form.value for form in call.args[: 1 + plural]),
                {k.key for k in call.kwargs},
            )


@cache
def uses():
    return [
        Use(forms, given, path.relative_to(SOURCE).as_posix())
        for pattern, find in [("*.py", in_code), ("*.html", in_template)]
        for path in sorted(SOURCE.rglob(pattern))
        if any(f"{name}(" in (text := path.read_text("utf-8")) for name in FORMS)
        for forms, given in find(text)
    ]


def folder(language):
    return LOCALES / language / "LC_MESSAGES"


def entries(language):
    """The area, English forms and translated forms of each entry in the language's catalogues."""
    for path in sorted(folder(language).glob("*.po")):
        for entry in read_po(BytesIO(path.read_bytes())):
            if entry.id:
                yield path.stem, _forms(entry.id), _forms(entry.string)


def _forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def _catalogue(language, messages, known):
    catalogue = Catalog(language, header_comment="# Model-written.", project="Reread", fuzzy=False)
    for forms in sorted(messages):
        found = known.get(forms[0], ("",) * len(forms))
        entry = catalogue.add(*((forms, found) if len(forms) > 1 else (forms[0], found[0])))
        entry.flags.discard("python-format")
    write_po(written := BytesIO(), catalogue, width=100, no_location=True)
    unset = (b'"POT-Creation', b'"PO-Revision', b'"Last-Tr', b'"Language-Team', b'"Report-Msgid')
    lines = written.getvalue().splitlines(keepends=True)
    return b"".join(line for line in lines if not line.startswith((*unset, b'"Generated-By')))


def update(given):
    """Rewrite the catalogues. Gives the messages that still lack a translation."""
    areas, missing = {}, {}
    for use in uses():
        areas.setdefault(use.area, set()).add(use.forms)
    for language in TRANSLATED:
        known = {forms[0]: found for _, forms, found in entries(language) if all(found)}
        known |= {text: _forms(own[language]) for text, own in given.items() if own[language]}
        for path in folder(language).glob("*.po"):
            path.unlink()
        folder(language).mkdir(parents=True, exist_ok=True)
        for area, messages in areas.items():
            (folder(language) / f"{area}.po").write_bytes(_catalogue(language, messages, known))
            for forms in (forms for forms in sorted(messages) if forms[0] not in known):
                missing.setdefault(forms[0], {})[language] = [*forms] if len(forms) > 1 else ""
    return missing


if __name__ == "__main__":
    from pathlib import Path

    given = json.loads(Path(sys.argv[1]).read_text("utf-8")) if sys.argv[1:] else {}
    print(json.dumps(update(given), ensure_ascii=False, indent=1))
