"""What the shipped grade model declines: texts of subjects that its lessons lack.

Each gate is a logistic regression of such texts against those of the known subjects. They are
openings of Wikipedia articles, and pieces of an anthology of stories.
"""

import random
from collections import defaultdict

import numpy as np
from sklearn.linear_model import LogisticRegression

import reread
from reread.formats.resources.lines import read_lines
from reread.grades.features import Corpus
from reread.grades.lessons import book_text
from reread.text.encoders import unit

KNOWN = ("Science", "History", "Geography", "Citizenship", "Business Studies", "IT", "Mathematics")
OTHER = {
    "language": ("Language",),
    "the arts": ("Music", "Art", "Everyday life/Films", "Everyday life/Television"),
    "pastimes": ("Everyday life/Sports", "Everyday life/Games", "Everyday life/Food"),
}
OPENING, IN_A_CATEGORY = 200, 40
PIECES, PIECE_LENGTHS = 120, (100, 250, 400)
KNOWN_DECLINED = 0.003  # by each gate


def pieces(book):
    """Texts of a few lengths, spread evenly through a book."""
    words = book_text(book).split()
    count = min(PIECES, len(words) // 800 or 1)
    starts = [(2 * i + 1) * len(words) // (2 * count) for i in range(count)]
    return [
        " ".join(words[start : start + PIECE_LENGTHS[i % len(PIECE_LENGTHS)]])
        for i, start in enumerate(starts)
    ]


def subject_samples(data):
    """Texts of the known subjects, and a list of texts for each gate."""
    by_category = defaultdict(list)
    for article in read_lines(data / "library/schools-wikipedia-2007.jsonl.gz"):
        for name in article.categories[:1]:
            text = " ".join(article.text[: 20 * OPENING].split()[:OPENING])
            by_category["/".join(name.split("/")[:2])].append(text)
    draw = random.Random(0)
    known, *others = (
        [
            text
            for name, texts in sorted(by_category.items())
            if name.startswith(starts)
            for text in draw.sample(texts, min(len(texts), IN_A_CATEGORY))
        ]
        for starts in (KNOWN, *OTHER.values())
    )
    stories = pieces(reread.read_book(data / "files/epub/childrens-literature.epub"))
    return known, [*others, stories]


def gates(features, lessons_meaning, samples):
    """Directions in which a text's meaning passes 1 if its subject is another."""

    def meaning(texts):
        return unit(features.rows(Corpus.of(texts, "en")).meaning)

    articles, others = samples
    known = np.vstack([unit(lessons_meaning), meaning(articles)])
    found = []
    for texts in others:
        labels = [0] * len(known) + [1] * len(texts)
        fitted = LogisticRegression(C=1, class_weight={0: 1, 1: 3}, max_iter=300)
        direction = fitted.fit(np.vstack([known, meaning(texts)]), labels).coef_[0]
        found.append(direction / np.quantile(known @ direction, 1 - KNOWN_DECLINED))
    return np.array(found, np.float32)
