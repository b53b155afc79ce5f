"""Describe each gap by figures that tell whether it stands alone, matters and has one answer."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from math import log, log1p, sqrt

import numpy as np

from reread.concepts.mlp import Columns
from reread.drafting.echoes import Echoes
from reread.drafting.forms import head
from reread.drafting.gaps import Gap
from reread.drafting.grammar import Saying
from reread.drafting.relations import Relations
from reread.drafting.sentence_features import SentenceFeatures
from reread.drafting.statements import BLANK
from reread.drafting.vocabulary import Sentence, Term, Vocabulary

_ONE_OF_SEVERAL = re.compile(
    r"(?:\b(?:and|or|och|eller|und|oder|as|like|including)|\w,\ \w+,) (?:the |a\(n\) )?$|\($"
)
_MORE_FOLLOW = re.compile(r",? (?:and|or|och|eller|und|oder) |, \w+(?: \w+)?,|\)")
_REAL_TERM = 0.25

_LONG_BOOK = 2000  # sentences
_OTHER_LANGUAGE = 0.7
_COUNTED = (
    "association",
    "central",
    "everywhere",
    "general words",
    "key term",
    "key term here",
    "least general words",
    "mentioned once",
    "mentions",
    "mentions here",
    "rare words",
    "rarest word",
    "rarity",
    "repeated",
    "sections",
    "siblings",
    "terms",
    "terms with its head",
)
_OF_ENGLISH = (
    "after a",
    "after the",
    "bare definites",
    "commas",
    "definite",
    "definites that point back",
    "letters",
    "opens with a bare definite",
    "opens with the",
    "restricting",
)
"""Swedish and German use articles, commas and compounds in other ways."""
_OF_SUMMARY = ("in summary", "summarised", "summary", "summary's words")

_Figures = dict[str, float]


class GapFeatures:
    """Describes the gaps of one book."""

    def __init__(
        self, vocabulary: Vocabulary, relations: Relations, echoes: Echoes, gaps: Sequence[Gap]
    ) -> None:
        self._vocabulary, self._relations, self._echoes = vocabulary, relations, echoes
        self._sentences = SentenceFeatures(vocabulary, gaps)
        self._definitions = Counter(gap.term for gap in gaps if gap.defines)
        real = (term for term in vocabulary.terms.values() if term.best >= _REAL_TERM)
        self._related = Counter(gap.term for gap in gaps if gap.opposites)
        self._defining = {gap.sentence.number for gap in gaps if gap.defines}
        self._heads = Counter(head(term.key) for term in real)
        self._company = cache(self._count_company)
        self._sections = cache(_by_section)
        self._of_term = cache(self._term)

    def of(self, gaps: Sequence[Gap]) -> Columns:
        """Return each feature with a row for each of these gaps, of which there must be some."""
        rows = [
            self._sentences.of(gap) | self._of_term(gap.term, gap.sentence.section) | self._gap(gap)
            for gap in gaps
        ]
        table = np.array([[row[name] for name in rows[0]] for row in rows], np.float32)
        return dict(zip(rows[0], table.T, strict=True))

    def trust(self, section: int) -> dict[str, float]:
        """Tell how far each feature can be believed, where that is not wholly.

        Counts say little in a short book or in a language that the models weren't fitted on, and
        the features of a summary say nothing in a section that has none.
        """
        vocabulary = self._vocabulary
        in_counts = min(len(vocabulary.sentences) / _LONG_BOOK, 1)
        trust = dict.fromkeys(_OF_SUMMARY, float(self._sentences.has_summary(section)))
        if vocabulary.language != "en":
            in_counts *= _OTHER_LANGUAGE
            trust |= dict.fromkeys(_OF_ENGLISH, 0)
        return trust | dict.fromkeys(_COUNTED, in_counts)

    def _term(self, term: Term, section: int) -> _Figures:
        """Tell how much a term matters, and whether a student might give another name for it."""
        vocabulary, relations = self._vocabulary, self._relations
        sections = self._sections(term)
        in_section = sections.get(section, [])
        chance, noun = term.chances.get(section, 0), head(term.key)
        broader = vocabulary.terms.get(noun) if " " in term.key else None
        return {
            "key term here": sqrt(chance),
            "key term": sqrt(term.best),
            "taught here": chance == term.best,
            "mentions": log(len(term.sentences)),
            "sections": log(len(sections)),
            "everywhere": vocabulary.is_commonplace(term.key),
            "mentions here": log1p(len(in_section)),
            "mentioned once": len(term.sentences) == 1,
            "in summary": any(sentence.is_summary for sentence in in_section),
            "in title": term.words <= self._sentences.title_words[section],
            "begins with a verb": vocabulary.begins_with_verb(term),
            "quantity": self._related[term] / (len(term.sentences) + 10),
            "one word": len(term.words) == 1,
            "long term": len(term.words) > 2,
            "letters": log(len(noun) + 1),
            "rarest word": log1p(min((vocabulary.counts[word] for word in term.words), default=0)),
            "definitions": log1p(self._definitions[term]),
            "siblings": log1p(len(relations.siblings[term])),
            "synonyms": log1p(len(relations.synonyms[term])),
            "unstated synonym": relations.may_have_other_name(term),
            "head is a term": sqrt(broader.best) if broader else 0,
            "terms with its head": log1p(self._heads[noun]),
        }

    def _gap(self, gap: Gap) -> _Figures:
        """Tell where the blank stands, and how well the rest points to the key."""
        vocabulary, term, sentence = self._vocabulary, gap.term, gap.sentence
        before, _, after = gap.stem.partition(BLANK)
        opens = not before or before.lower().split() in ([gap.article], ["a(n)"])
        figures = self._sentences.of(gap)
        is_listed = bool(_ONE_OF_SEVERAL.search(before[-40:]) or _MORE_FOLLOW.match(after))
        has_capitals = vocabulary.language != "de"  # where a capital marks a name
        echoed = self._echoes.of(term, gap.clues)
        first_here = self._sections(term)[sentence.section][0]
        others = [mention.term for mention in sentence.mentions if mention.term is not term]
        heading = vocabulary.content_words(" ".join(sentence.passage.headings[-1:]))
        return (
            {saying.value: gap.saying is saying for saying in Saying}
            | {
                "restated": gap.is_restated,
                "shortened": gap.is_shortened,
                "subject": opens and gap.before_verb,
                "opens": opens,
                "before verb": gap.before_verb,
                "ends": after == ".",
                "words before": log1p(before.count(" ")),
                "before of": after.startswith(" of "),
                "after of": before.endswith((" of ", " of the ", " of a(n) ")),
                "after the": gap.article == "the",
                "after a": gap.article == "a",
                "is one of a kind": after.startswith((" is a", " är en ", " är ett ", " ist ein")),
                "one of several": bool(_ONE_OF_SEVERAL.search(before[-40:])),
                "more follow": bool(_MORE_FOLLOW.match(after)),
                "capital": gap.answer[0].isupper() and has_capitals,
                "name": gap.answer.istitle()
                and " " not in gap.answer
                and not gap.article
                and has_capitals,
                "plural": gap.answer.endswith("s") and not term.key.endswith("s"),
                "other names": bool(gap.other_names),
                "echoed": len(echoed) / len(term.words or "-"),
                "modifier echoed": bool(echoed - {head(term.key)}),
                "rare word echoed": not all(map(vocabulary.is_commonplace, echoed)),
                "first in book": term.sentences[0].number == sentence.number,
                "first in section": first_here.number == sentence.number,
                "in first passage": first_here.passage is sentence.passage,
                "in heading": term.words <= set(heading),
                "other terms": sum(sqrt(other.best) for other in others),
                "best other term": max(
                    (o.chances.get(sentence.section, 0) for o in others), default=0
                ),
                "sibling in stem": any(other in self._relations.siblings[term] for other in others),
                "counterpart in stem": any(head(other.key) == head(term.key) for other in others),
                "in a counted list": is_listed and figures["counting"] > 0,
                "in a definition": not gap.defines and sentence.number in self._defining,
                "association": self._association(gap),
            }
            | _relation(gap, before, after)
        )

    def _association(self, gap: Gap) -> float:
        """Return how much likelier the best clues are in the term's other sentences than in any."""
        vocabulary, company = self._vocabulary, self._company(gap.term)
        share = len(gap.term.sentences) / len(vocabulary.sentences)
        lifts = sorted(
            log(max(company[clue], 1) / (1 + share * vocabulary.counts[clue]))
            for clue in gap.clues - gap.term.words
        )
        return sum(lifts[-3:]) / 3

    @staticmethod
    def _count_company(term: Term) -> Counter[str]:
        return Counter(word for sentence in term.sentences for word in sentence.words)


def _by_section(term: Term) -> dict[int, list[Sentence]]:
    groups = groupby(term.sentences, lambda sentence: sentence.section)
    return {section: list(sentences) for section, sentences in groups}


def _relation(gap: Gap, before: str, after: str) -> _Figures:
    """Tell which sort of relation a blank stands for, and whether the stem shows its answer."""
    answer = gap.answer if gap.opposites else ""
    rest = (before + after).lower()
    roots = [max(phrase.split(), key=len)[:6] for phrase in (answer, *gap.opposites) if phrase]
    return {
        "relation": bool(answer),
        "relation echoed": any(root in rest for root in roots),
        "proportion": "proportion" in " ".join(gap.opposites),
        "adjective": answer.startswith(("a ", "an ")),
        "same": answer.endswith(("equals", "equal to", "same")),
        "after a comma": bool(answer) and "," in before,
    }
