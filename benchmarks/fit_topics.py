"""Fit how the votes of topic matching count, on textbooks' tables of contents.

    python benchmarks/fit_topics.py DATA/links/sociology DATA/links/physics ... [--save]

Each section is a topic, once by its title alone and once with the start of its summary. The
book that questions are matched through has neither: its titles and summaries are removed.
"""

import argparse
import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
from fit_concepts import without_summaries
from scipy.optimize import minimize

from reread.concepts.matching import WEIGHTS_FILE, TopicMatcher, weigh
from reread.concepts.stream import in_summary
from reread.content import Topic
from reread.evaluation.links import LabelledBook
from reread.linking import Linker

QUESTIONS = 150


def trials(folder):
    """The votes and the right topics, for each way of writing one book's topics."""
    labelled = LabelledBook.read(folder)
    sections = labelled.book.sections
    asked = random.Random(0).sample(labelled.exercises, QUESTIONS)
    right = np.array([[labelled.labels[q.id].section == s.id for s in sections] for q in asked])
    bare = without_summaries(labelled.book)
    bare = replace(bare, sections=tuple(replace(s, title="") for s in bare.sections))
    through = Linker(bare, method="lexical")
    summaries = [next((p.text for p in s.passages if in_summary(p)), "") for s in sections]
    for length in (0, 200):
        topics = [
            Topic(s.id, s.title, t[:length]) for s, t in zip(sections, summaries, strict=True)
        ]
        for method in ("default", "lexical"):
            votes, _ = TopicMatcher(topics, method=method).votes(asked, through)
            yield votes, right
            yield {name: vote for name, vote in votes.items() if name != "book"}, right


def fit(cases):
    def loss(weights):
        value, slope = weights @ weights / 2, weights.copy()
        for votes, right in cases:
            chances = weigh(votes, weights)
            value -= np.log(chances[right]).sum()
            slope += [(vote * (chances - right)).sum() for vote in votes.values()]
        return value, slope

    size = len(cases[0][0])
    return minimize(loss, np.full(size, 0.2), jac=True, bounds=[(0, None)] * size).x


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--save", action="store_true")
    arguments = parser.parse_args()
    cases, fitted = {}, {}
    for folder in arguments.folders:
        for votes, right in trials(folder):
            cases.setdefault(" ".join(votes), []).append((votes, right))
    for name, listed in cases.items():
        fitted[name] = weights = fit(listed).round(3).tolist()
        hits = np.vstack(
            [np.take_along_axis(r, np.argsort(-weigh(v, weights))[:, :3], 1) for v, r in listed]
        )
        print(f"{name}: first {hits[:, 0].mean():.3f}, top 3 {hits.any(axis=1).mean():.3f}")
    if arguments.save:
        WEIGHTS_FILE.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
