"""Time `rocedu.check` on every answer in the banks, beside one small Matplotlib figure.

python -m benchmarks.checks
"""

import argparse
import contextlib
import io
import statistics
import timeit

from matplotlib.figure import Figure

import rocedu
from tests.exercises.bank import ANSWERS, Answer


def seconds(answer: Answer) -> float:
    variables = {answer.exercise: answer.function(), "rocedu": rocedu}

    def check() -> None:
        with contextlib.suppress(rocedu.CheckFailed), contextlib.redirect_stdout(io.StringIO()):
            eval(f"rocedu.check({answer.exercise})", variables)

    check()  # The answer's own imports are not the check's time.
    return timeit.timeit(check, number=1)


def draw() -> None:
    figure = Figure()
    figure.subplots().plot([0, 1])
    figure.savefig(io.BytesIO())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, help="time only this many answers")
    answers = ANSWERS[: parser.parse_args().answers]
    baseline = statistics.median(timeit.repeat(draw, number=1, repeat=7))
    times = {answer.place: seconds(answer) for answer in answers}
    slowest = max(times, key=times.__getitem__)
    print(f"One figure: {baseline * 1000:.0f} ms")
    for name, time in [("Median", statistics.median(times.values())), (slowest, times[slowest])]:
        print(f"{name}: {time * 1000:.0f} ms, {time / baseline:.2f} x one figure")


if __name__ == "__main__":
    main()
