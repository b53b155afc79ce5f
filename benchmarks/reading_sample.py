"""Draw offered readings and their claims for a reader to label, and score the labels.

    python benchmarks/reading_sample.py draw OUT --pair BOOK LIBRARY SIZE [--pair ...]
    python benchmarks/reading_sample.py score OUT LABELS

`draw` writes OUT/sample.txt, which shows no scores, and OUT/key.json. LABELS is a CSV file with
the columns `id` and `label` (1 or 0). Use books that the ranker was not fitted on.
"""

import argparse
import csv
import json
import random
from collections import defaultdict
from pathlib import Path

import numpy as np

from reread.concepts import TermNormaliser, find_concepts
from reread.formats import read_book
from reread.library import Library
from reread.recommend.outside.candidates import headings
from reread.recommend.outside.comparison import Comparison
from reread.recommend.outside.matching import match
from reread.recommend.outside.scoring import Ranker
from reread.recommend.outside.signals import word_signals
from reread.stats import share
from reread.text.encoders.names import load_encoder

RUBRIC = """\
Label each item 1 or 0.

An R item shows a textbook's section and an outside reading. Label it 1 if a teacher of that
section would find the reading (or its named part) worth assigning with it: it explains the
section's subject, or one of the ideas that the section teaches. Label it 0 if it is a namesake,
is about something that the section only mentions or uses as an example, or is too general or too
far off to help with this section.

A C item shows a claim that a reading teaches a concept. Label it 1 if the reading, or the part
that the student is sent to, is about that concept or defines it, in the sense of the section.
Label it 0 if it only mentions the concept, or if the word is no concept that one could teach.
"""


def start_of(text, words):
    return " ".join(text.split()[:words])


def shown_reading(item, fit, words):
    part = next((p for p in item.parts if fit.part and p.heading.startswith(fit.part)), None)
    where = f"under the heading “{fit.part}”" if part else "from the start"
    text = part.text if part else item.text[max(item.text.find(item.summary[:40]), 0) :]
    return f"READING: {item.title}, {where}. It begins: {start_of(text, words)} …"


def shown_section(book, section):
    prose = " ".join(p.text for p in section.passages if p.kind == "text" and not p.role)
    terms = [term.name for term in book.glossary if term.section == section.id]
    return (
        f"SECTION: {book.title}, {section.label}. It begins: {start_of(prose, 45)} …\n"
        f"Its headings: {'; '.join(headings(section)[1:13])}\n"
        f"Its key terms: {'; '.join(terms[:25])}"
    )


def named_share(book, titles, offered):
    """Of the sections whose key term or heading names an article, the share offered such a one."""
    key = TermNormaliser("en").key
    known, found = set(map(key, titles)), []
    for section in book.sections:
        terms = [term.name for term in book.glossary if term.section == section.id]
        if names := known & set(map(key, [*terms, section.title])):
            found.append(bool(names & set(map(key, offered[section.id]))))
    return f"named {sum(found)} of {len(found)}"


def items_of(path, folder, size, chance):
    """Give `size` offered readings and as many claims, each with its text and its key."""
    book = read_book(path)
    with Library.open(folder) as library:
        pairs = Comparison(book, find_concepts(book), library)
        titles = [title for title, _ in library.titles()]
    signals = word_signals(pairs)
    matches = match(pairs, signals, Ranker.shipped().chances(pairs, signals, load_encoder()))
    articles = {item.id: item for item in pairs.articles}
    offered = [(s, fit) for s in book.sections for fit in matches.fits[s.id][:5]]
    claims = [(section, fit, claim) for section, fit in offered for claim in fit.claims[:2]]
    group = f"{book.title} with {Path(folder).name}"
    lists = {
        name: [articles[f.article].title for f in own[:5]] for name, own in matches.fits.items()
    }
    print(
        f"{group}: {len(offered)} readings, {len(claims)} claims, for "
        f"{sum(map(bool, lists.values()))} of {len(lists)} sections,",
        named_share(book, titles, lists),
        flush=True,
    )
    for section, fit in chance.sample(offered, min(size, len(offered))):
        text = f"{shown_section(book, section)}\n{shown_reading(articles[fit.article], fit, 70)}"
        yield "R", text, {"group": group, "chance": fit.relevance, "lesson": fit.is_lesson}
    for section, fit, claim in chance.sample(claims, min(size, len(claims))):
        text = (
            f"SECTION: {book.title}, {section.label}\n"
            f"{shown_reading(articles[fit.article], fit, 35)}\n"
            f"CLAIM: It teaches “{claim.name}”. It says: “{claim.sentence}”"
        )
        yield "C", text, {"group": group, "lesson": fit.is_lesson}


def draw(out, given, seed):
    chance = random.Random(seed)
    items = [x for book, shelf, size in given for x in items_of(book, shelf, int(size), chance)]
    chance.shuffle(items)
    items.sort(key=lambda item: item[0], reverse=True)
    named = {f"{kind}{n}": (text, key) for n, (kind, text, key) in enumerate(items, 1)}
    out.mkdir(parents=True, exist_ok=True)
    blocks = [f"[{name}]\n{text}\n" for name, (text, _) in named.items()]
    (out / "sample.txt").write_text("\n".join([RUBRIC, *blocks]), encoding="utf-8")
    (out / "key.json").write_text(json.dumps({name: key for name, (_, key) in named.items()}))


def score(out, labels):
    keys, groups = json.loads((out / "key.json").read_text()), defaultdict(list)
    with labels.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            key, kind = keys[row["id"]], "readings" if row["id"][0] == "R" else "claims"
            names = ["all", "lessons" if key["lesson"] else "articles", key["group"]]
            if "chance" in key:
                names.append(f"chance from {np.floor(key['chance'] * 5) / 5:.1f}")
            for name in names:
                groups[kind, name].append(int(row["label"]))
    for (kind, name), own in sorted(groups.items()):
        print(f"{kind}, {name}: {sum(own)} of {len(own)}, {share(own)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("draw", "score"))
    parser.add_argument("out", type=Path)
    parser.add_argument("labels", type=Path, nargs="?")
    parser.add_argument("--pair", nargs=3, action="append", metavar=("BOOK", "LIBRARY", "SIZE"))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.action == "draw":
        draw(arguments.out, arguments.pair, arguments.seed)
    else:
        score(arguments.out, arguments.labels)


if __name__ == "__main__":
    main()
