"""What every recommender does. tests/outside/test_recommender_contract.py holds each to it."""

from typing import Protocol

from reread.messages import Translator
from reread.recommend.context import Learner
from reread.recommend.values import MOST, Occasion, Suggestion


class Recommender(Protocol):
    """Chooses readings from one course's book or library. Asking changes nothing."""

    def suggest(
        self,
        learner: Learner | None,
        occasion: Occasion,
        translate: Translator,
        *,
        most: int = MOST,
    ) -> list[Suggestion]:
        """Give up to `most` different readings, ranked from 1, each with its reasons.

        With no learner, they are what anyone would need on this occasion.
        """
