"""A section borrows from its book, since a book is written for one level and on one subject."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reread.text.encoders import Vectors

TOO_SHORT = "too short"
OTHER_SUBJECT = "its subject is unlike the lessons that the model learnt from"

_KNOWN, _UNKNOWN = 0.75, 0.6  # the shares of a book's words that settle its subject either way
_LEAST_OWN = 0.25
_FULL_LENGTH = 400  # words, beyond which a section counts no more
_NORMAL_80 = 1.28  # standard deviations to each side in an 80% range


class Judged(NamedTuple):
    """A text's scores and number of words, with any reason why they can't be trusted."""

    scores: Vectors
    length: int
    reason: str


def borrowed(sections: Sequence[Judged], margin: float) -> list[Judged]:
    """Shrink each section's scores toward the book's mean, by empirical Bayes.

    Where sections differ by more than the model's error, `margin`, explains, as in a collection
    for many grades, they keep most of the difference. One that is too short or too odd to judge
    alone gets the book's scores.
    """
    known = [each for each in sections if not each.reason]
    words = sum(each.length for each in known)
    unknown = sum(each.length for each in sections if each.reason == OTHER_SUBJECT)
    if not known or unknown > _UNKNOWN * (words + unknown):
        return [each._replace(reason=each.reason or OTHER_SUBJECT) for each in sections]
    weights = [min(each.length, _FULL_LENGTH) + 1 for each in known]
    scores = np.array([each.scores for each in known])
    mean = np.average(scores, axis=0, weights=weights)
    variance = np.average((scores[:, 0] - mean[0]) ** 2, weights=weights)
    noise = ((margin + 0.5) / _NORMAL_80) ** 2
    own = max(1 - noise / max(variance, noise), _LEAST_OWN)
    lent = (TOO_SHORT, OTHER_SUBJECT) if words >= _KNOWN * (words + unknown) else ()
    found = []
    for each in sections:
        if not each.reason:
            found.append(each._replace(scores=mean + own * (each.scores - mean)))
        elif each.reason.startswith(lent):
            found.append(Judged(mean, each.length, ""))
        else:
            found.append(each)
    return found
