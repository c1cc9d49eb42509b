"""Time `auc_interval` and `compare_auc` beside scikit-learn's `roc_auc_score`.

python benchmarks/auc_interval.py [--rows N]
"""

import argparse
import statistics
import timeit

import numpy as np
from sklearn.metrics import roc_auc_score

import rocedu

REPEATS = 7


def measure(name: str, y: np.ndarray, a: np.ndarray, b: np.ndarray) -> None:
    calls = {
        "roc_auc_score": lambda: roc_auc_score(y, a),
        "auc_interval": lambda: rocedu.auc_interval(y, a),
        "compare_auc": lambda: rocedu.compare_auc(y, a, b),
    }
    # In turns, so that a busy moment slows all alike.
    rounds = [[timeit.timeit(call, number=1) for call in calls.values()] for _ in range(REPEATS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print(f"{len(y):,} rows, {name}")
    for call, seconds in zip(calls, medians, strict=True):
        print(f"  {call:14} {seconds * 1000:8.1f} ms  {seconds / medians[0]:5.2f} x roc_auc_score")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    rng = np.random.default_rng(0)
    for prevalence in (0.5, 0.02):
        y = (rng.random(rows) < prevalence).astype(int)
        a, b = rng.normal(y, size=(2, rows))
        measure(f"{prevalence:.0%} positive, no ties", y, a, b)
        measure(f"{prevalence:.0%} positive, heavy ties", y, a.round(1), b.round(1))


if __name__ == "__main__":
    main()
