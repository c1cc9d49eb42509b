"""The banks of made-up answers, written by a model in the styles that students use.

In `banks/*.txt`, a line `## LABEL` opens an answer. The label is `right`, or the mistakes that the
answer makes, joined by `; `. A mistake in square brackets is one that the check does not name, and
`?` stands for a wrong answer that must be given no name. A line `#! LABEL :: old => new :: ...` is
one more answer: the one above, with those replacements.

The answers in `published*.txt` behave as functions found in public repositories do.
"""

import linecache
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import rocedu
from rocedu.checking.observing import observe
from rocteach.exercises import EXERCISES
from rocteach.exercises.judging import StandIn, judge


@dataclass(frozen=True)
class Answer:
    place: str
    label: str
    source: str

    @property
    def exercise(self):
        return next(name for name in EXERCISES if re.search(rf"\b{name}\b", self.source))

    @property
    def made(self):
        return {name.strip("[]") for name in self.label.split("; ")} - {"?", "right"}

    @property
    def named(self):
        return self.made & set(self.label.split("; "))

    def function(self):
        return run(self.source)[self.exercise]

    def failure(self):
        """What `rocedu.check` raises, or None."""
        try:
            eval(f"check({self.exercise})", {self.exercise: self.function(), "check": rocedu.check})
        except rocedu.CheckFailed as failure:
            return failure
        return None


class _Remembering(StandIn):
    """Runs the function once on each input, since every seed has the same visible examples."""

    def __init__(self, function):
        self._function, self._outcomes = function, {}

    def observe(self, args, forbidden):
        if id(args) not in self._outcomes:  # `args` is kept, so that its id is not used again.
            self._outcomes[id(args)] = args, observe(self._function, args, forbidden)
        return self._outcomes[id(args)][1]


def verdict_for_any_seed(name, function, seeds):
    """The verdict, once it is seen to agree with the check and to be the same under each seed."""
    stand_in = _Remembering(function)
    # Each seed draws 200,000 rows for this exercise.
    verdicts = [judge(name, stand_in, seed) for seed in range(2 if name == "auc_ranks" else seeds)]
    for verdict in verdicts:
        assert not verdict.differs_from_check
        assert verdict.visible_passed == (verdict.share == 1)
        assert verdict.aspects == verdicts[0].aspects
    return verdicts[0]


def names(failure):
    return set(failure.mistake.split("; ")) if failure.mistake else set()


def run(source):
    """Run a cell among the variables that a lesson leaves behind, and give them all."""
    y, score = rocedu.load_patients()
    variables = {
        "__name__": "__main__",
        "np": np,
        "y": y,
        "score": score,
        "score_a": rocedu.load_two_models()[1],
        "n_sick": y.sum(),
        "threshold": 0.5,
        "X_val": np.eye(7, 2),
    }
    filename = f"<cell {hash(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    exec(compile(source, filename, "exec"), variables)
    return variables


def _read(path):
    text = path.read_text(encoding="utf-8")
    for block in re.finditer(r"^## (.+)\n((?:(?!#).*\n)+)((?:#! .*\n)*)", text, re.MULTILINE):
        label, source, slips = block.groups()
        line = text.count("\n", 0, block.start()) + 1
        yield Answer(f"{path.stem}:{line}", label, source)
        for number, slip in enumerate(slips.splitlines(), line + source.count("\n") + 1):
            label, *edits = slip.removeprefix("#! ").split(" :: ")
            edited = source
            for edit in edits:
                old, new = (part.strip() for part in edit.split("=>"))
                assert old in edited, f"{path.name}:{number} has nothing to replace"
                edited = edited.replace(old, new)
            yield Answer(f"{path.stem}:{number}", label, edited)


_PATHS = sorted((Path(__file__).parent / "banks").glob("*.txt"))
ANSWERS = [answer for path in _PATHS for answer in _read(path)]
RIGHT = [answer for answer in ANSWERS if answer.label == "right"]
WRONG = [answer for answer in ANSWERS if answer.label != "right"]
