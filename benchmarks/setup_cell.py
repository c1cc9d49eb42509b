"""Time each released notebook's setup cell, beside the imports that any lesson needs.

python benchmarks/setup_cell.py [--python PYTHON_WITH_COLABS_VERSIONS] [--repeats 5] [--only lab]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile

import nbformat

from rocteach import material

TIMER = """
import sys, time
from IPython import InteractiveShell
shell = InteractiveShell.instance()
cell = sys.stdin.buffer.read().decode()
times = []
for code in ("import numpy, matplotlib.pyplot, ipywidgets", cell, cell):
    start = time.perf_counter()
    shell.run_cell(code).raise_error()
    times.append(time.perf_counter() - start)
print(*times)
"""


def measure(python: str, cell: str) -> list[float]:
    """Seconds for the imports, the first run and the second, in a new process and folder."""
    with tempfile.TemporaryDirectory() as folder:
        # With its own temporary folder, no run finds what an earlier one unpacked.
        variables = os.environ | {"TMPDIR": folder}
        output = subprocess.check_output(
            [python, "-c", TIMER], input=cell.encode(), cwd=folder, env=variables
        )
    return [float(seconds) for seconds in output.splitlines()[-1].split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=os.path.abspath, default=sys.executable)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", nargs="+", default=material.assignments(), metavar="NOTEBOOK")
    asked = parser.parse_args()
    print(
        f"{'notebook':10} {'cell':>8} {'imports':>9} {'set-up':>9} {'again':>9}  set-up / imports"
    )
    for assignment in asked.only:
        path = material.notebook_path(material.ROOT, "release", assignment)
        cells = nbformat.read(path, as_version=4).cells
        (cell,) = (c.source for c in cells if c.metadata.get("rocedu", {}).get("role") == "setup")
        runs = [measure(asked.python, cell) for _ in range(asked.repeats)]
        imports, first, second = map(statistics.median, zip(*runs, strict=True))
        print(
            f"{assignment:10} {len(cell) / 1000:5.0f} KB {imports:7.3f} s {first:7.3f} s "
            f"{second:7.3f} s  {first / imports:.3f}"
        )


if __name__ == "__main__":
    main()
