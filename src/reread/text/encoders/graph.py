"""Word vectors from ConceptNet or WordNet, by PPMI, SVD and retrofitting.

The method is that of ConceptNet Numberbatch (Speer, Chin and Havasi, 2017). Nodes have names such
as "en/cell_wall" and "00006484-n".
"""

import json
import logging
from array import array
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from reread.errors import ModelError
from reread.messages import Message
from reread.sparse import Sparse
from reread.text.encoders import Vectors, unit
from reread.text.encoders.lines import lines_of
from reread.text.encoders.word_vectors import WordVectorEncoder
from reread.text.words import Analyser

Edge = tuple[str, str, float]

_DIMENSIONS = 300
_FEWEST_EDGES = 3
_SMOOTHING = 0.75
_POWER_ITERATIONS = 3
_RETROFITS = 3
_NEGATIVE = ("Antonym", "DistinctFrom", "ExternalURL", "Not")
_THREE_LETTERS = {
    "dan": "da", "deu": "de", "eng": "en", "fin": "fi", "fra": "fr", "ita": "it", "nld": "nl",
    "nob": "no", "pol": "pl", "por": "pt", "spa": "es", "swe": "sv",
}  # fmt: skip
_LEMMA_WEIGHT = 3.0  # a synset's own words say more than those of its definition

log = logging.getLogger(__name__)


def load_graph(sources: Sequence[str], language: str) -> WordVectorEncoder:
    """From ConceptNet's assertions, a WordNet folder and its lemma tables, or any mix."""
    return WordVectorEncoder.stored("graph", sources, language, lambda: _rows(sources, language))


def _rows(sources: Sequence[str], language: str) -> Iterator[tuple[list[str], Vectors]]:
    log.info("Building vectors from %s. This happens once.", ", ".join(sources))
    nodes, graph = _adjacency(edge for source in sources for edge in read_edges(source))
    prefix = f"{language}/"
    ours = [row for row, node in enumerate(nodes) if node.startswith(prefix)]
    core = np.flatnonzero(np.diff(graph.indptr) >= _FEWEST_EDGES)
    within_core = graph[core].T[core]
    if not ours or not len(within_core.data):
        raise ModelError(
            Message(
                "{sources} has too few related words in the language {language}.",
                sources=", ".join(sources),
                language=language,
            ).with_hint("Check --language; with WordNet, add a table of that language's lemmas.")
        )
    reduced = _reduce(_ppmi(within_core))
    vectors = np.zeros((len(nodes), reduced.shape[1]), np.float32)
    vectors[core] = unit(reduced)
    vectors = _retrofit(vectors, graph)
    ours = [row for row in ours if vectors[row].any()]
    yield [nodes[row].removeprefix(prefix) for row in ours], vectors[ours]


def _adjacency(edges: Iterable[Edge]) -> tuple[list[str], Sparse]:
    numbers: dict[str, int] = {}
    starts, ends, weights = array("i"), array("i"), array("f")
    for start, end, weight in edges:
        if start != end:
            starts.append(numbers.setdefault(start, len(numbers)))
            ends.append(numbers.setdefault(end, len(numbers)))
            weights.append(weight)
    graph = Sparse.of(weights, starts, ends, (len(numbers), len(numbers)))
    return list(numbers), graph + graph.T


def _ppmi(graph: Sparse) -> Sparse:
    """Positive pointwise mutual information, with the contexts' distribution smoothed."""
    totals = graph.sum(axis=1)
    context = totals**_SMOOTHING / (totals**_SMOOTHING).sum()
    information = np.log(graph.data / totals[graph.rows] / context[graph.indices])
    return graph.with_data(information.clip(min=0))


def _reduce(matrix: Sparse) -> Vectors:
    """Add each node's vectors as a term and as a context, from a truncated SVD.

    The SVD is the randomised one of Halko, Martinsson and Tropp (2011).
    """
    size = min(_DIMENSIONS, max(matrix.shape[0] // 2, 1))
    sample = np.random.default_rng(0).standard_normal((matrix.shape[1], size + 10), np.float32)
    basis = np.linalg.qr(matrix @ sample).Q
    for _ in range(_POWER_ITERATIONS):
        basis = np.linalg.qr(matrix @ (matrix.T @ basis)).Q
    contexts, values, rotation = np.linalg.svd(matrix.T @ basis, full_matrices=False)
    vectors: Vectors = ((basis @ rotation.T + contexts) * np.sqrt(values))[:, :size]
    return vectors


def _retrofit(original: Vectors, graph: Sparse) -> Vectors:
    """Pull each node toward its neighbours (retrofitting; Faruqui and others, 2015).

    This also gives the sparse nodes their vectors.
    """
    vectors = original
    for _ in range(_RETROFITS):
        vectors = unit(original + unit(graph @ vectors))
    return vectors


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
