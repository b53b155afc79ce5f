"""False positives, coverage and power on simulated trials: trials_errors.py [TRIALS]"""

import sys

from reread.evaluation.trials import Scenario, error_rates
from reread.experiments import minimum_detectable_effect


def main(trials: int) -> None:
    def least(students: int) -> dict[str, float]:
        points = minimum_detectable_effect(students, 3).points
        return {"personalised": points, "standard": points / 2}

    whole = {"courses": 1, "drop_out": 0, "late": 0}
    scenarios = {
        "527 students in 25 courses, no effect": Scenario(),
        "527 students in 25 courses, 3 points": Scenario(gains={"personalised": 3, "standard": 1}),
        "527 students in one course, no effect": Scenario(enrolments=527, courses=1),
        "527 students, smallest effect": Scenario(527, 527, gains=least(527), **whole),
        "25 students, no effect": Scenario(25, 25, courses=1),
        "25 students, smallest effect": Scenario(25, 25, gains=least(25), **whole),
    }
    for name, scenario in scenarios.items():
        rates = error_rates(scenario, trials)
        print(
            f"{name}: {'; '.join(f'{what} {rate:.1%}' for what, rate in rates.items())}", flush=True
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
