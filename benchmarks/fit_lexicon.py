"""Count how encyclopedia articles use each common English word, for `concepts.lexicon`.

python benchmarks/fit_lexicon.py DATA/library/schools-wikipedia-2007.jsonl.gz
"""

import re
import sys
from collections import Counter
from math import log
from pathlib import Path

import numpy as np

from reread.concepts.lexicon import LEXICON_FILE
from reread.formats.resources.lines import read_lines

OPENING = 9_000  # characters, so that long articles don't seem to repeat their words more
FEWEST_ARTICLES = 8
ARTICLE = re.compile(r"\b([a-z]+) (?:the|a|an)\b")
HEAD = re.compile(r"\b(?:the|a|an|of|its|their) (?:[a-z]+ )??([a-z]+)(?=[.,;]| (?:of|is|are|in)\b)")


def main(path):
    articles, uses, repeated, nouns, verbs = (Counter() for _ in range(5))
    for article in read_lines(path):
        opening = article.text[:OPENING]
        text = opening.lower()
        counts = Counter(re.findall(r"[a-z]+", text))
        articles.update(counts.keys())
        uses.update(counts)
        repeated.update(word for word, count in counts.items() if count > 2)
        nouns.update(HEAD.findall(text))
        verbs.update(ARTICLE.findall(opening))
    words = sorted(word for word, count in articles.items() if count >= FEWEST_ARTICLES)
    figures = [
        (
            log(articles[word] / FEWEST_ARTICLES) + 1,
            repeated[word] / articles[word],
            nouns[word] / uses[word],
            verbs[word] / uses[word],
        )
        for word in words
    ]
    np.savez_compressed(
        LEXICON_FILE,
        words=np.frombuffer(" ".join(words).encode(), np.uint8),
        figures=np.round(figures, 2).astype(np.float16),
    )
    print(f"{len(words):,} words")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
