"""Time the numbers of `rocedu.report` beside scikit-learn's `roc_auc_score`, and weigh its page.

python benchmarks/report.py [--rows N]
"""

import argparse
import statistics
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import rocedu

REPEATS = 3
QUESTIONS = {"threshold": 0.5, "min_recall": 0.8, "max_fpr": 0.05, "prevalence": 0.01}


def measure(name: str, y: np.ndarray, a: np.ndarray, b: np.ndarray, groups: np.ndarray) -> None:
    def numbers(score: object, **more: object) -> object:
        """All that a report does but draw: its text holds every number."""
        result = rocedu.report(y, score, 1, 10, show=False, **more)
        str(result)
        return result

    both = {"a": a, "b": b}
    calls = {
        "roc_auc_score": lambda: roc_auc_score(y, a),
        "report": lambda: numbers(a),
        "with three points and a prevalence": lambda: numbers(a, **QUESTIONS),
        "and five groups": lambda: numbers(a, groups=groups, **QUESTIONS),
        "two models": lambda: numbers(both, **QUESTIONS),
        "two models and five groups": lambda: numbers(both, groups=groups, **QUESTIONS),
    }
    # In turns and by processor time, so that a busy moment slows all alike.
    rounds = [
        [timeit.timeit(call, number=1, timer=time.process_time) for call in calls.values()]
        for _ in range(REPEATS)
    ]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print(f"{len(y):,} rows, {name}")
    for call, seconds in zip(calls, medians, strict=True):
        print(f"  {call:36} {seconds * 1000:7.0f} ms  {seconds / medians[0]:5.2f} x roc_auc_score")
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        numbers(both, groups=groups, **QUESTIONS).save(page)
        print(f"  the last one's page: {page.stat().st_size / 1000:.0f} kB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    rng = np.random.default_rng(0)
    groups = rng.integers(5, size=rows)
    for prevalence, decimals, ties in ((0.5, 15, "no"), (0.02, 15, "no"), (0.02, 2, "heavy")):
        y = (rng.random(rows) < prevalence).astype(int)
        a, b = (1 / (1 + np.exp(-rng.normal(y, size=(2, rows))))).round(decimals)
        measure(f"{prevalence:.0%} positive, {ties} ties", y, a, b, groups)


if __name__ == "__main__":
    main()
