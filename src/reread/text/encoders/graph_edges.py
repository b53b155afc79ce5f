"""The edges of ConceptNet and WordNet, between nodes such as "en/cell_wall" and "00006484-n"."""

import json
from collections.abc import Iterator
from pathlib import Path

from reread.errors import ModelError
from reread.messages import Message
from reread.text.encoders.lines import lines_of
from reread.text.words import Analyser

Edge = tuple[str, str, float]

_NEGATIVE = ("Antonym", "DistinctFrom", "ExternalURL", "Not")
_THREE_LETTERS = {
    "dan": "da", "deu": "de", "eng": "en", "fin": "fi", "fra": "fr", "ita": "it", "nld": "nl",
    "nob": "no", "pol": "pl", "por": "pt", "spa": "es", "swe": "sv",
}  # fmt: skip
_LEMMA_WEIGHT = 3.0  # a synset's own words say more than those of its definition


def read_edges(source: str) -> Iterator[Edge]:
    """From a WordNet folder, or from a table of assertions or of lemmas by synset."""
    if Path(source).is_dir():
        yield from _wordnet(Path(source))
        return
    for number, line in enumerate(lines_of(source), 1):
        try:
            if line.strip() and not line.startswith("#"):
                yield from _row(line.rstrip("\n").split("\t"))
        except (ValueError, IndexError, KeyError):
            raise ModelError(
                Message(
                    "{file}, line {line}: this is no ConceptNet assertion or WordNet lemma. "
                    "Check that the file is whole.",
                    file=source,
                    line=number,
                )
            ) from None


def _row(cells: list[str]) -> Iterator[Edge]:
    if cells[0].startswith("/a/"):
        _, relation, start, end, details = cells
        if not relation.removeprefix("/r/").startswith(_NEGATIVE):
            start, end = ("/".join(uri.split("/")[2:4]) for uri in (start, end))
            yield start, end, max(json.loads(details)["weight"], 0.01)
    elif cells[0][:8].isdigit():  # Open Multilingual Wordnet: synset, language:lemma, word
        language, _, kind = cells[1].partition(":")
        if kind == "lemma":
            yield cells[0], _node(_THREE_LETTERS.get(language, language), cells[2]), _LEMMA_WEIGHT
    else:  # relation, start and end, in English
        relation, start, end, *_ = cells
        if not relation.startswith(_NEGATIVE):
            yield _node("en", start), _node("en", end), 1.0


def _wordnet(folder: Path) -> Iterator[Edge]:
    """Each synset's edges to its words, its related synsets and the words that define it."""
    english = Analyser("en")
    for part, letter in {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}.items():
        for line in lines_of(str(folder / f"data.{part}")):
            if line.startswith(" "):  # the licence
                continue
            entry, _, gloss = line.partition("|")
            fields = entry.split()
            synset, end = f"{fields[0]}-{letter}", 4 + 2 * int(fields[3], 16)
            for lemma in fields[4:end:2]:
                yield synset, _node("en", lemma.partition("(")[0]), _LEMMA_WEIGHT
            for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
                if fields[at] != "!":  # an antonym
                    yield synset, f"{fields[at + 1]}-{fields[at + 2].replace('s', 'a')}", 1.0
            for word in english.gist(gloss.partition('"')[0]).split():
                yield synset, f"en/{word}", 1.0


def _node(language: str, phrase: str) -> str:
    return f"{language}/{'_'.join(phrase.lower().replace('-', ' ').split())}"
