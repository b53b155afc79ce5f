"""Find another textbook's worked example that is like a question."""

from collections.abc import Container, Iterator, Sequence

from reread.content import Exercise, Resource
from reread.linking.problems import likeness
from reread.recommend.excerpts import minutes_for
from reread.recommend.outside.values import Example

_ALIKE = 0.6  # the likeness from which an example is worked as the question is
_LONGEST_PROBLEM = 400  # characters
_MOST = 40


def examples_in(item: Resource, known: Container[str]) -> Iterator[Example]:
    """Give a reading's worked examples, without those whose lines the course's book has too."""
    parts = item.parts if item.examples else ()
    for problem in item.examples[:_MOST]:
        lines = problem.split("\n")
        part = next((part for part in parts if problem in part.text), None)
        is_new = not all(line in known for line in lines if line)
        if part and is_new and len(problem) <= _LONGEST_PROBLEM:
            yield Example(" ".join(problem.split()), part.heading, minutes_for(part.text))


def closest(examples: Sequence[Example], questions: Sequence[Exercise]) -> Example | None:
    """Choose the example that is most like one of the questions that call for a calculation."""
    stems = [question.text for question in questions if any(map(str.isdigit, question.text))]
    scored = [(likeness(stem, example.problem), example) for stem in stems for example in examples]
    value, example = max(scored, key=lambda pair: pair[0], default=(0.0, None))
    return example if value >= _ALIKE else None
