"""Partial credit for ticked choices and for an order, by the rules of Moodle and Canvas."""

from collections.abc import Sequence, Set
from itertools import combinations, pairwise

from reread.content import Exercise, Scoring

_ROUNDED_WHOLE = 0.995  # thirds are often written as 33.3%


def score_ticks(exercise: Exercise, picked: Set[str]) -> float:
    """Return the credit of the chosen choices. Only a single choice's can be below 0."""
    credits = {key.text: key.credit for key in exercise.keys}
    right = set(exercise.answers)
    if exercise.kind != "multiple":
        credits = credits or dict.fromkeys(right, 1.0)
        return credits.get(min(picked), 0.0) if len(picked) == 1 else 0.0
    hits, misses = len(picked & right), len(picked - right)
    if exercise.scoring == "all-or-nothing":
        return float(picked == right)
    if exercise.scoring == "extra-ticks":
        total = min(hits, len(right) - misses) / len(right)
    elif credits:
        total = sum(credits.get(choice, 0.0) for choice in picked)
    else:
        total = (hits - misses) / len(right)
    return 1.0 if total > _ROUNDED_WHOLE else max(total, 0.0)


def score_order(scoring: Scoring, given: Sequence[str], right: Sequence[str]) -> float:
    """Return the share of an order that is right, by one of Moodle's grading types."""
    if len(right) < 2:
        return float(list(given) == list(right))
    places = [right.index(item) for item in dict.fromkeys(given) if item in right]
    end = len(right)
    match scoring:
        case "next-item":
            return sum(b == a + 1 for a, b in pairwise(places)) / (end - 1)
        case "next-item-and-last":
            return sum(b == a + 1 for a, b in pairwise([*places, end])) / end
        case "neighbours":
            links = [b == a + 1 for a, b in pairwise([-1, *places, end])]
            return (sum(links[:-1]) + sum(links[1:])) / (2 * end)
        case "all-pairs":
            return sum(a < b for a, b in combinations(places, 2)) / (end * (end - 1) / 2)
        case "distance":
            near = sum(end - 1 - abs(at - place) for at, place in enumerate(places))
            return near / (end * (end - 1))
    longest = _longest_run(places, with_gaps=scoring == "longest-ordered")
    return longest / end if longest > 1 else 0.0


def _longest_run(places: Sequence[int], *, with_gaps: bool) -> int:
    """Count the most items that are in order, whatever stands between them."""
    ending_at: dict[int, int] = {}
    for place in places:
        earlier = range(place) if with_gaps else [place - 1]
        ending_at[place] = 1 + max((ending_at.get(other, 0) for other in earlier), default=0)
    return max(ending_at.values(), default=0)
