"""The student models by name."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from reread.content import Answer, Reading
from reread.errors import InputError
from reread.messages import Message
from reread.students.bayes import BayesModel
from reread.students.bkt import KnowledgeTracing
from reread.students.curriculum import Curriculum
from reread.students.factors import FactorModel
from reread.students.fitting import fit_default
from reread.students.model import Parameters, StudentModel

VERSION = 1
"""Raised when stored parameters would give other figures, or no longer load."""


class Method(NamedTuple):
    fit: Callable[[Sequence[Answer], Sequence[Reading], Curriculum], StudentModel]
    load: Callable[[Parameters, Curriculum], StudentModel]


METHODS = {
    "default": Method(fit_default, BayesModel.load),
    "cfa": Method(partial(FactorModel.fit, method="cfa"), FactorModel.load),
    "pfa": Method(partial(FactorModel.fit, method="pfa"), FactorModel.load),
    "bkt": Method(KnowledgeTracing.fit, KnowledgeTracing.load),
}


def fit(
    answers: Sequence[Answer],
    readings: Sequence[Reading],
    curriculum: Curriculum,
    method: str = "default",
) -> StudentModel:
    """Learn from a whole course's work. Each student's answers come oldest first."""
    return _method(method).fit(answers, readings, curriculum)


def load(parameters: Parameters | None, curriculum: Curriculum) -> StudentModel:
    """Restore a model from its `parameters()`. None gives the default before any fit.

    The curriculum may have changed since. Keep the model: loading costs more than a state.
    """
    parameters = parameters or {}
    return _method(parameters.get("method", "default")).load(parameters, curriculum)


def unknown_method(name: str, known: Iterable[str]) -> InputError:
    problem = Message(
        "There is no method {name!r}. Choose one of: {names}.", name=name, names=", ".join(known)
    )
    return InputError(problem)


def _method(name: str) -> Method:
    if name not in METHODS:
        raise unknown_method(name, METHODS)
    return METHODS[name]
