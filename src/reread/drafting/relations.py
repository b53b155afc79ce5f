"""Which terms the book itself treats as synonyms, as kinds of each other, or as alternatives."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import combinations, pairwise

from reread.drafting.forms import head
from reread.drafting.gaps import Gap
from reread.drafting.vocabulary import Mention, Sentence, Term, Vocabulary

_BROADER = 3
_GENERAL = 40  # mentions, above which a term has too many senses to have one other name
_REAL_TERM = 0.15
_NEAR = 30  # characters between two terms, within which "also" makes them names for one thing
_GREEK = str.maketrans({"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta"})
_ROOT = 5  # letters that two words of one family share


class Relations:
    """Pairs of terms, found by the words between them (Hearst, 1992)."""

    def __init__(self, vocabulary: Vocabulary, gaps: Iterable[Gap]) -> None:
        self._grammar = vocabulary.grammar
        self.synonyms: defaultdict[Term, set[Term]] = defaultdict(set)
        self.siblings: defaultdict[Term, Counter[Term]] = defaultdict(Counter)
        """How often each other term stands in one list with a term."""
        self.genera: defaultdict[Term, set[str]] = defaultdict(set)
        self.other_names: defaultdict[Term, list[str]] = defaultdict(list)
        """The spellings of those synonyms that the book states outright."""
        self._hints: defaultdict[Term, Counter[Term]] = defaultdict(Counter)
        self.nested: defaultdict[Term, set[Term]] = defaultdict(set)
        self._defined_by: defaultdict[Term, list[frozenset[str]]] = defaultdict(list)
        self.overlap = cache(self._overlap)
        for sentence in vocabulary.sentences:
            self._read(sentence)
        for gap in gaps:
            for name in gap.other_names:
                if other := vocabulary.terms.get(vocabulary.normaliser.key(name)):
                    _join(self.synonyms, gap.term, [other])
            if gap.defines:
                self._defined_by[gap.term].append(gap.clues)
            if gap.genus:
                self.genera[gap.term].add(gap.genus)

    def _read(self, sentence: Sentence) -> None:
        grammar = self._grammar
        listed: list[Term] = []
        broader: Term | None = None
        for left, right in pairwise(sentence.mentions):
            between = sentence.text[left.end : right.start].replace('"', "").replace("“", "")
            ends_list = bool(listed) and grammar.sibling.fullmatch(between)
            if grammar.synonym.fullmatch(between) and not ends_list:
                _join(self.synonyms, right.term, [left.term])
                self._note_names(sentence, left, right, between)
            elif grammar.sibling.fullmatch(between):
                listed.append(left.term)
                for other in listed:
                    self.siblings[other][right.term] += 1
                    self.siblings[right.term][other] += 1
                _join(self.nested, right.term, [broader] if broader else [])
            elif grammar.hypernym.fullmatch(between):
                listed, broader = [], left.term
                _join(self.nested, right.term, [left.term])
            else:
                listed, broader = [], None

        for left, right in combinations(sentence.mentions, 2):
            is_near = right.start - left.end < _NEAR
            if is_near and grammar.other_name.search(sentence.text[left.end : right.start]):
                _join(self.synonyms, right.term, [left.term])

    def _note_names(self, sentence: Sentence, left: Mention, right: Mention, between: str) -> None:
        """Record two synonyms as names for one thing, or as a hint that they may be."""
        is_whole = not sentence.text[: left.opening].endswith(" of ")
        is_whole &= max(len(left.term.sentences), len(right.term.sentences)) <= _GENERAL
        is_short_form = between == " (" and abbreviates(right.spelling, left.spelling)
        is_aside = between == ", or " and not left.opening and sentence.text[right.end :][:1] == ","
        is_stated = is_aside or self._grammar.other_name.search(between)
        if is_short_form or (is_whole and is_stated):
            self.other_names[left.term].append(right.spelling)
            self.other_names[right.term].append(left.spelling)
        elif len(between.split()) == 1 or between.startswith(", or"):
            self._hints[left.term][right.term] += 1
            self._hints[right.term][left.term] += 1

    def _overlap(self, one: Term, other: Term) -> bool:
        """Whether two terms may name the same thing, or one a kind of the other."""
        return (
            other in self.synonyms[one]
            or other in self.nested[one]
            or not self.synonyms[one].isdisjoint(self.synonyms[other])
            or self._covers(one, other)
            or self._covers(other, one)
        )

    def may_have_other_name(self, term: Term) -> bool:
        """Whether the book hints at another name for a term, as with "or", and never states it."""
        return any(
            other.best >= _REAL_TERM and _BROADER * count >= len(other.sentences)
            for other, count in self._hints[term].items()
        )

    def may_include(self, broad: Term, narrow: Term) -> bool:
        """Whether a term may be a kind of another, though no sentence says so in as many words.

        So it is if it is defined by the other, or is far less used and has the same head, as with
        "middle class" beside "social class". Alternatives that the book lists together are not.
        """
        if narrow in self.siblings[broad]:
            return False
        if any(broad.words <= clues for clues in self._defined_by[narrow]):
            return True
        is_far_commoner = len(broad.sentences) >= _BROADER * (len(narrow.sentences) + 1)
        return is_far_commoner and head(broad.key) == head(narrow.key)

    def _covers(self, broad: Term, narrow: Term) -> bool:
        """Whether a term is the other's genus or initials, or is wholly within its name."""
        words, others = broad.key.translate(_GREEK).split(), narrow.key.translate(_GREEK).split()
        initials = "".join(word[0] for word in others if word != "of")
        return (
            broad.key in self.genera[narrow]
            or broad.key == initials
            or (len(broad.key) >= _ROOT - 1 and head(narrow.key).endswith(broad.key))
            or all(any(same_family(word, other) for other in others) for word in words)
        )


def abbreviates(short: str, name: str) -> bool:
    """Whether a word in capitals is made of a name's letters, in their order."""
    letters = iter(name.lower())
    short = short.removesuffix("s")
    return short.isupper() and all(letter in letters for letter in short.lower())


def same_family(one: str, other: str) -> bool:
    """Whether two words look derived from one, as "refract" and "refraction" do."""
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) < _ROOT:
        return longer.startswith(shorter) and len(longer) - len(shorter) <= 3 * (len(shorter) > 3)
    return longer.startswith(shorter[: max(_ROOT, len(shorter) - 3)])


def _join(pairs: defaultdict[Term, set[Term]], term: Term, others: Iterable[Term]) -> None:
    for other in others:
        pairs[term].add(other)
        pairs[other].add(term)
