"""What a trial can show and what it showed, in the same plain words everywhere."""

from collections.abc import Sequence
from math import isinf

from reread.experiments.analysis import ANY_ADVICE, COURSE, EVERYONE, Effect, comparisons
from reread.experiments.assignment import CONTROL, PERSONALISED, STANDARD
from reread.experiments.power import ASSUMED_DEVIATION, MODEST, DetectableEffect
from reread.messages import Translator, later

_NAMES = {
    PERSONALISED: later("Personalised advice"),
    STANDARD: later("The same list for all"),
    CONTROL: later("No advice"),
    ANY_ADVICE: later("Any advice"),
    EVERYONE: later("All students"),
    "weak": later("Weakest third"),
    "middling": later("Middle third"),
    "strong": later("Strongest third"),
}
_UNLIKELY = 0.5  # standard deviations
_UNEVEN_DROP_OUT, _HEAVY_DROP_OUT = 0.1, 0.2


def label(name: str, _: Translator) -> str:
    """Give the name of an arm or a segment as people are shown it."""
    if name.startswith(COURSE):
        return name.removeprefix(COURSE)
    return _(_NAMES[name]) if name in _NAMES else _("Advice by the method {name}", name=name)


def reach_text(reach: DetectableEffect, _: Translator) -> list[str]:
    if isinf(reach.smallest):
        lines = [_("There are too few students for the trial to show any effect.")]
    else:
        lines = [
            _(
                "With {students} students, the smallest effect that the trial is likely to show is "
                "{size} standard deviations: about {points} points on an exam out of 100 with a "
                "standard deviation of {spread}.",
                students=reach.students,
                size=_.decimal(reach.smallest),
                points=_.decimal(reach.points, 0),
                spread=ASSUMED_DEVIATION,
            )
        ]
    if reach.smallest > _UNLIKELY:
        lines.append(_("One class rarely shows any effect, even if the advice helps."))
    if reach.smallest > MODEST:
        lines.append(
            _(
                "To show a gain of {points} points would take about {needed} students. Several "
                "courses can be pooled.",
                points=_.decimal(MODEST * ASSUMED_DEVIATION, 0),
                needed=round(reach.needed, -1),
            )
        )
    return lines


def conclusions(
    effects: Sequence[Effect], arms: Sequence[str], _: Translator
) -> list[tuple[str, str]]:
    """Each question that the arms ask, and its answer. For the paper's, its two hypotheses."""
    asked = comparisons(arms)
    if (ANY_ADVICE, CONTROL) in asked:
        asked = [asked[-1], asked[0]]
    found = {effect[1:3]: effect for effect in effects if effect.segment == EVERYONE}
    return [(_question(*pair, _), _answer(found.get(pair), _)) for pair in asked]


def cautions(no_score: Sequence[float], _: Translator) -> list[str]:
    """Warn of attrition, given each arm's share of students who have no score."""
    least, most = min(no_score), max(no_score)
    if most - least <= _UNEVEN_DROP_OUT and most <= _HEAVY_DROP_OUT:
        return []
    text = _(
        "From {least} to {most} of each arm have no score. If the advice changed who sat the "
        "exam, the effects are biased.",
        least=_.percent(least),
        most=_.percent(most),
    )
    return [text]


def _question(arm: str, against: str, _: Translator) -> str:
    if (arm, against) == (ANY_ADVICE, CONTROL):
        return _("Does advice raise exam scores?")
    if (arm, against) == (PERSONALISED, STANDARD):
        return _("Is personalised advice better than the same list for all?")
    return _("“{arm}” against “{against}”:", arm=label(arm, _), against=label(against, _))


def _answer(effect: Effect | None, _: Translator) -> str:
    if effect is None:
        return _("Too few students have a score. It takes at least two in each arm.")
    verdict = {
        "higher": _("Scores were higher, by more than chance explains."),
        "lower": _("Scores were lower, by more than chance explains."),
        "unclear": _("This trial can’t tell, which is not the same as no effect."),
    }[effect.verdict]
    value, low, high = (_.decimal(x, effect.places) for x in effect[3:6])
    figures = _(
        "The difference is {value} points, and could well be anything from {low} to {high}.",
        value=value,
        low=low,
        high=high,
    )
    return f"{verdict} {figures}"
