"""The benchmarks still run to their end, at their smallest size. Their times are not judged."""

import subprocess
import sys

import pytest

from rocteach.material import ROOT
from tests.browser.jupyterlab import find_chromium

pytestmark = pytest.mark.slow
needs_chromium = pytest.mark.skipif(not find_chromium(), reason="there is no Chromium on PATH")


@pytest.mark.parametrize(
    "command",
    [
        "benchmarks/auc_interval.py --rows 1000",
        "benchmarks/report.py --rows 1000",
        "benchmarks/copying.py --size 4 --classes 1",
        "benchmarks/grading.py --compare 1 --large 0",
        "benchmarks/setup_cell.py --repeats 1 --only stage1",
        "-m benchmarks.checks --answers 5",
        "-m benchmarks.desk --size 2 --repeats 1",
        pytest.param("benchmarks/simulators.py --moves 2", marks=needs_chromium),
    ],
)
def test_a_benchmark_runs(command):
    done = subprocess.run(
        [sys.executable, *command.split()], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout
