"""CPU time to fit a million simulated answers, and for one student's state."""

from time import process_time

from reread.content import Topic
from reread.evaluation.simulation import simulate_class
from reread.students import Curriculum, Tags, find_gaps, fit

topics = [Topic(f"c{n}", "") for n in range(10)]
topics += [Topic(str(n), "", parent=f"c{n // 5}") for n in range(50)]
tags = {f"q{n}": Tags({str(n // 10): 1}, {f"k{n // 3}": 1}, guess=0.25) for n in range(500)}
curriculum = Curriculum(topics, tags)
answers = simulate_class(curriculum, 2000).sit()

start = process_time()
model = fit(answers, [], curriculum)
print(f"fit {len(answers):,} answers: {process_time() - start:.1f} s")

own = answers[:300]
for label, work in {
    "state": lambda: model.state(own),
    "state and gaps": lambda: find_gaps(curriculum, model.state(own), own),
    "state and prediction": lambda: model.state(own).predict("q1"),
}.items():
    start = process_time()
    for _ in range(100):
        work()
    print(f"{label}, {len(own)} answers: {(process_time() - start) * 10:.1f} ms")
