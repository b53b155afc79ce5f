"""The published method (best paragraph cosine) as a user of each peer library would write it.

    python benchmarks/peers.py sentence-transformers|fastembed BOOK.md QUESTIONS.csv

It imports nothing from Reread, so it can run in an environment of its own.
"""

import csv
import sys
from pathlib import Path

import numpy as np


def with_sentence_transformers(texts: list[str]) -> np.ndarray:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    return model.encode(texts, normalize_embeddings=True)


def with_fastembed(texts: list[str]) -> np.ndarray:
    """At its fastest: the int8 model, with texts sorted by length into small batches."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    name = "Xenova/all-MiniLM-L6-v2"
    TextEmbedding.add_custom_model(
        name,
        pooling=PoolingType.MEAN,
        normalization=True,
        sources=ModelSource(hf=name),
        dim=384,
        model_file="onnx/model_quantized.onnx",
    )
    order = np.argsort([len(text) for text in texts])
    vectors = list(TextEmbedding(name).embed([texts[i] for i in order], batch_size=16))
    return np.array(vectors)[np.argsort(order)]


def main() -> None:
    peer, book, questions = sys.argv[1:]
    numbers, starts, paragraphs = [], [], []
    for block in Path(book).read_text(encoding="utf-8").split("\n\n"):
        if block.startswith("## "):
            numbers.append(block.split()[1])
            starts.append(len(paragraphs))
        elif not block.startswith("#"):
            paragraphs.append(block)
    with Path(questions).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    asked = [f"{row['question']} {row['choices'].replace(' | ', ' ')}" for row in rows]
    embed = with_fastembed if peer == "fastembed" else with_sentence_transformers
    vectors = embed(paragraphs + asked)
    cosines = vectors[len(paragraphs) :] @ vectors[: len(paragraphs)].T
    for row, scores in zip(rows, np.maximum.reduceat(cosines, starts, axis=1), strict=True):
        print(row["id"], *(numbers[i] for i in np.argsort(-scores)[:3]))


if __name__ == "__main__":
    main()
