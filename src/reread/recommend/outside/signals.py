"""The features of each candidate for each section, as matrices with a row for each section."""

from collections import defaultdict

import numpy as np

from reread.arrays import Floats, Ints
from reread.linking.hybrid import GistEncoder
from reread.messages import Message
from reread.progress import Progress, silent
from reread.recommend.outside.candidates import headings
from reread.recommend.outside.comparison import Comparison
from reread.recommend.outside.counting import Corpus, dot_products, presence, tfidf_rows
from reread.text.encoders import Encoder, unit
from reread.text.encoders.cache import encode

Signals = dict[str, Floats]

_FLOOR = 0.01  # added to a cosine before its logarithm is taken
_CONCEPTS_ENCODED = 6


def word_signals(pairs: Comparison) -> Signals:
    """Compare the sections with the candidates by their words alone."""
    return _texts(pairs) | _names(pairs) | _titles(pairs) | _concepts(pairs)


def _texts(pairs: Comparison) -> Signals:
    """Compare whole texts. A namesake shares the words of its title, and few others."""
    sections, articles = pairs.section_tfidf, pairs.article_tfidf
    whole = dot_products(sections, articles)
    by_title = dot_products(sections, articles.multiply(presence(pairs.titles.stems())))
    other_words = (whole - by_title).clip(0)
    leads = pairs.part_tfidf[pairs.first_parts[:-1]]
    return {
        "other_words": _log(other_words),
        "lead": _log(dot_products(sections, leads)),
        "best_part": _log(pairs.best_of_parts(pairs.part_cosines)),
        "below_best_section": _log(whole) - _log(whole.max(axis=0)),
        "below_best_candidate": _log(whole) - _log(whole.max(axis=1, keepdims=True)),
        "above_other_sections": _log(whole) - _log(whole.mean(axis=0)),
        "outdone_by_namesake": _outdone(pairs, other_words),
    }


def _outdone(pairs: Comparison, closeness: Floats) -> Floats:
    """Tell how much closer than each article the closest one with the same name is."""
    groups = defaultdict(list)
    for number, article in enumerate(pairs.articles):
        groups[pairs.normaliser.key(article.title)].append(number)
    found = np.zeros_like(closeness)
    for numbers in groups.values():
        if len(numbers) > 1:
            own = _log(closeness[:, numbers])
            found[:, numbers] = own.max(axis=1, keepdims=True) - own
    return found


def _names(pairs: Comparison) -> Signals:
    """Tell where the book uses each candidate's whole title."""
    sections, titles = pairs.book.sections, [article.title for article in pairs.articles]

    in_headings = Corpus(["\n".join(headings(section)) for section in sections], pairs.vocabulary)
    mentions = pairs.text.mentions(titles).toarray()
    return {
        "concept": np.sqrt(pairs.named_after(titles)),
        "key_term": np.sqrt(pairs.key_terms),
        "in_heading": presence(in_headings.mentions(titles)).toarray(),
        "mentions": np.log1p(mentions),
        "share_of_mentions": mentions / (mentions.max(axis=0) + 1),
        "spread": np.sign(mentions) * np.count_nonzero(mentions, axis=0) / (len(sections) + 10),
    }


def _titles(pairs: Comparison) -> Signals:
    """Compare titles word by word, since two authors seldom name one idea alike."""
    own = Corpus([section.title for section in pairs.book.sections], pairs.vocabulary)
    ours, theirs = (tfidf_rows(corpus.stems(), pairs.idf) for corpus in (own, pairs.titles))
    used = presence(pairs.section_tfidf)
    return {
        "titles": dot_products(ours, theirs),
        "title_in_section": np.sqrt(dot_products(pairs.section_tfidf, theirs)),
        "title_words_used": dot_products(used, theirs.multiply(theirs)),
    }


def _concepts(pairs: Comparison) -> Signals:
    """Tell how much of a section's key concepts each candidate deals with."""
    names = [concept.name for concept in pairs.concepts.concepts.values()]
    counts = pairs.in_articles(names)
    weights = pairs.key_concepts
    covered = (counts.with_data(counts.data / (counts.data + 2)) @ weights.T).T
    return {
        "concepts_covered": np.sqrt(covered / (weights.sum(axis=1, keepdims=True) + 0.5)),
        "part_concept": np.sqrt(pairs.best_of_parts(pairs.part_concepts)),
    }


def meaning_signals(
    pairs: Comparison, encoder: Encoder, numbers: Ints, progress: Progress = silent
) -> Signals:
    """Compare the sections with the openings of these candidates. The other columns are 0.

    The passages' vectors are those of linking, so they come from the cache.
    """
    book = pairs.book
    texts = [passage.text for passage in book.passages]
    passages = encode(GistEncoder(encoder, pairs.vocabulary.analyser), texts, "passage", progress)
    openings = np.zeros((len(pairs.articles), encoder.dimensions), np.float32)
    openings[numbers] = encode(
        encoder,
        [pairs.articles[number].opening for number in numbers],
        "passage",
        lambda _, done, total: progress(Message("Reading the library"), done, total),
    )
    starts = np.cumsum([len(section.passages) for section in book.sections])[:-1]
    sizes = np.split(np.sqrt([len(text) for text in texts], dtype=np.float32), starts)
    own = np.split(passages, starts)
    centres = unit(np.array([w @ vectors for w, vectors in zip(sizes, own, strict=True)]))
    return {
        "meaning": centres @ openings.T,
        "nearest": np.array([(vectors @ openings.T).max(axis=0, initial=0) for vectors in own]),
        "topic": encode(encoder, _topics(pairs), "passage") @ openings.T,
    }


def _topics(pairs: Comparison) -> list[str]:
    """Write each section's title with its key concepts."""
    found = []
    for section in pairs.book.sections:
        keys = pairs.concepts.sections.get(section.id, ())[:_CONCEPTS_ENCODED]
        names = ", ".join(pairs.concepts.concepts[key].name for key, _ in keys)
        found.append(f"{section.title}. {names}")
    return found


def _log(cosines: Floats) -> Floats:
    return np.asarray(np.log(cosines + np.float32(_FLOOR)))
