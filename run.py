"""Run the course from a checkout, in a virtual environment that this script makes and keeps.

    python3 run.py start     open the lessons in JupyterLab
    python3 run.py teach     open the instructor's desk: hand out, grade, mark and upload
    python3 run.py site      build the course's site in public/, and serve it
    python3 run.py demo      take a made-up class through a small term
    python3 run.py test      run the quick tests, or with --all the rest too
    python3 run.py --help    list the rest: every other command goes to rocteach

On Windows, write py for python3.
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

# The whole file must stay readable by old versions of Python 3, or they never get to say this.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"rocedu needs Python 3.11 or newer, and this is Python {sys.version.split()[0]}. "
        "Install a newer one and name it, as in: python3.13 run.py start"
    )

ROOT = Path(__file__).resolve().parent
# Not .venv: that may be the reader's own, and this one is emptied whenever it is in doubt.
ENVIRONMENT = ROOT / ".venv-rocedu"
RECORD = ENVIRONMENT / "installed.txt"
EXTRAS = ["course", "site", "test"]
WINDOWS = os.name == "nt"


def program(name: str) -> Path:
    return ENVIRONMENT / (f"Scripts/{name}.exe" if WINDOWS else f"bin/{name}")


def prepare(extra: str) -> None:
    """Make the environment and install the project in it, unless the record says it is done."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    # Each extra holds the ones before it.
    parts = [f"{name} {digest}" for name in EXTRAS[: EXTRAS.index(extra) + 1]]
    # An environment holds absolute paths, so it does not survive a move of the checkout.
    place = f"in {ascii(str(ROOT))}"
    record = RECORD.read_text(encoding="utf-8").splitlines() if RECORD.exists() else []
    usable = place in record and program("python").exists()
    if usable and parts[-1] in record:
        return

    print(f"Installing into {ENVIRONMENT}. This takes a few minutes, once.", file=sys.stderr)
    # The record is absent while work goes on, so an interrupted install starts afresh.
    RECORD.unlink(missing_ok=True)
    if not usable:
        step(
            [sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)],
            "Could not make a virtual environment. On Debian or Ubuntu, install python3-venv.",
        )
    pip = [str(program("python")), "-m", "pip", "--disable-pip-version-check", "--quiet"]
    step(
        [*pip, "install", "--editable", "." if extra == "course" else f".[{extra}]"],
        "The installation failed: see pip's message above. Run the same command to try again.",
    )
    RECORD.write_text("\n".join([place, *parts]), encoding="utf-8")


def step(command: list[str], failure: str) -> None:
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit(failure)


def hand_over(name: str, arguments: list[str]) -> None:
    """Become one of the environment's programs, so that Ctrl-C and the exit code are its own."""
    command = [str(program(name)), *arguments]
    if WINDOWS:  # There, exec would return to the prompt while the program runs on.
        child = subprocess.Popen(command)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(child.wait())
    os.execv(command[0], command)


def main(arguments: list[str]) -> None:
    if not arguments:
        sys.exit(__doc__)
    command = arguments[0]
    try:
        prepare(command if command in EXTRAS else "course")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to start the installation again.")
    if command == "test":
        os.chdir(ROOT)
        # Each worker starts kernels of its own. tests/conftest.py shares the tests out.
        workers = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadgroup"]
        hand_over("pytest", workers + arguments[1:])
    elif command == "teach":
        hand_over("rocteach", ["desk", *arguments[1:]])
    elif command == "site":
        # A clone has the solutions anyway. The reader's own --no-solutions comes later, and wins.
        hand_over("rocteach", ["site", "--solutions", "--serve", *arguments[1:]])
    else:
        hand_over("rocteach", arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
