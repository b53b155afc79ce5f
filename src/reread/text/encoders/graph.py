"""Word vectors from a knowledge graph, as ConceptNet makes them: PPMI, SVD and retrofitting."""

import logging
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from reread.errors import ModelError
from reread.messages import Message
from reread.text.encoders import Vectors, unit
from reread.text.encoders.graph_edges import Edge, read_edges
from reread.text.encoders.word_vectors import WordVectorEncoder

_DIMENSIONS = 300
_FEWEST_EDGES = 3
_SMOOTHING = 0.75
_RETROFITS = 3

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
    if not ours or not graph[core][:, core].nnz:
        raise ModelError(
            Message(
                "{sources} has too few related words in the language {language}.",
                sources=", ".join(sources),
                language=language,
            ).with_hint("Check --language; with WordNet, add a table of that language's lemmas.")
        )
    reduced = _reduce(_ppmi(graph[core][:, core]))
    vectors = np.zeros((len(nodes), reduced.shape[1]), np.float32)
    vectors[core] = unit(reduced)
    vectors = _retrofit(vectors, graph)
    ours = [row for row in ours if vectors[row].any()]
    yield [nodes[row].removeprefix(prefix) for row in ours], vectors[ours]


def _adjacency(edges: Iterable[Edge]) -> tuple[list[str], Any]:
    from scipy.sparse import csr_array

    numbers: dict[str, int] = {}
    starts, ends, weights = array("i"), array("i"), array("f")
    for start, end, weight in edges:
        if start != end:
            starts.append(numbers.setdefault(start, len(numbers)))
            ends.append(numbers.setdefault(end, len(numbers)))
            weights.append(weight)
    graph = csr_array((weights, (starts, ends)), shape=(max(len(numbers), 1),) * 2)
    return list(numbers), (graph + graph.T).tocsr()


def _ppmi(graph: Any) -> Any:
    """Positive pointwise mutual information, with the contexts' distribution smoothed."""
    totals = graph.sum(axis=1)
    context = totals**_SMOOTHING / (totals**_SMOOTHING).sum()
    cells = graph.tocoo()
    cells.data = np.log(cells.data / totals[cells.row] / context[cells.col]).clip(min=0)
    return cells.tocsr()


def _reduce(matrix: Any) -> Vectors:
    """Truncated SVD, adding each node's vectors as a term and as a context."""
    from sklearn.utils.extmath import randomized_svd

    size = min(_DIMENSIONS, max(matrix.shape[0] // 2, 1))
    terms, values, contexts = randomized_svd(matrix, size, n_iter=3, random_state=0)
    vectors: Vectors = (terms + contexts.T) * np.sqrt(values)
    return vectors


def _retrofit(original: Vectors, graph: Any) -> Vectors:
    """Pull each node toward its neighbours. This also gives the sparse nodes their vectors."""
    vectors = original
    for _ in range(_RETROFITS):
        vectors = unit(original + unit(graph @ vectors))
    return vectors
