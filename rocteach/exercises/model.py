"""What an exercise is made of."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

from rocedu.checking.arguments import Rows, rows_in
from rocedu.checking.patterns import ANYTHING, Pattern
from rocedu.checking.specs import Example, Form, Rule
from rocedu.counting import count
from rocedu.i18n import N_
from rocteach.exercises.formulas import formula_slips
from rocteach.exercises.mistake import Implementation, Mistake
from rocteach.exercises.steps import Steps, taking

ByAspect = Mapping[str, Sequence[tuple[Any, ...]]]

_COURSE = ("rocedu", "rocteach.exercises")
NUMPY_ONLY = Rule(
    ("sklearn", "scipy", *_COURSE),
    N_("Use only NumPy, pandas and the standard library: no scikit-learn, SciPy or rocedu."),
)
WITH_SKLEARN = Rule(
    _COURSE, N_("You may use NumPy, pandas, SciPy and scikit-learn here, but not rocedu.")
)

NUMBER = Form((), N_("The function should return one number."))


@dataclass(frozen=True)
class Cases:
    """Arguments by aspect: ordinary, then ties and edges where they apply.

    `visible` are tiny, so that a student can follow them by hand. `hidden` draws larger cases at
    random. The check also holds one public draw of those, so that it tests all that the mark does.
    """

    visible: ByAspect
    hidden: Callable[[Random], ByAspect]
    public_draw: int = 0


@dataclass(frozen=True)
class Exercise:
    """The oracle, as naive as can be, also gives the exercise its name and parameters."""

    oracle: Implementation
    cases: Cases
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()
    form: Form = NUMBER
    rule: Rule = NUMPY_ONLY
    large: int = 0  # for an AUC: the number of rows that it must cope with
    # Mistakes that give the wrong arguments to the rest, and so combine with each of `mistakes`.
    misreadings: Sequence[Mistake] = ()
    combinations: Sequence[Steps] = ()
    points: float = 4

    @property
    def name(self) -> str:
        return self.oracle.__name__

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.oracle).parameters)

    def named_mistakes(self) -> list[Mistake]:
        """Each mistake once, as it is first listed."""
        in_steps = [mistake for steps in self.all_steps() for mistake in steps.mistakes]
        return list(dict.fromkeys([*self.mistakes, *in_steps]))

    @cached_property
    def slips(self) -> list[Mistake]:
        """What small changes make of the formula that the oracle returns."""
        examples = [args for group in self.cases.visible.values() for args in group]
        return formula_slips(self.oracle, examples)

    def all_steps(self) -> list[Steps]:
        if not self.misreadings:
            return list(self.combinations)
        # The check itself combines a mistake that it can undo.
        whole = taking(self.oracle, *(mistake for mistake in self.mistakes if not mistake.undo))
        return [Steps([lambda *args: args, *self.misreadings], whole), *self.combinations]

    def visible_cases(self) -> list[Example]:
        return self._solved(self.cases.visible)

    def further_cases(self) -> list[Example]:
        """The public draw of the hidden cases, smallest first.

        A case that is the same in every draw would be given away, so it is left out.
        """
        drawn = self._solved(self.cases.hidden(Random(self.cases.public_draw)))
        another = self.cases.hidden(Random("another draw"))
        public = [case for case in drawn if case.args not in another.get(case.aspect, ())]
        return sorted(public, key=lambda case: rows_in(case.args))

    def hidden_cases(self, seed: int) -> list[Example]:
        rng = Random(f"{seed} {self.name}")
        cases = self._solved(self.cases.hidden(rng))
        if self.large:
            rows = Rows(self.large, rng.getrandbits(32))
            cases.append(Example("speed", (rows,), as_pattern(count(*rows.build()).auc)))
        return cases

    def _solved(self, cases: ByAspect) -> list[Example]:
        return [
            Example(aspect, args, as_pattern(self.oracle(*args)))
            for aspect, group in cases.items()
            for args in group
        ]


def as_pattern(result: Any) -> Pattern:
    return result if isinstance(result, Pattern) else Pattern("close to", each(_short, result))


def any_of(results: Sequence[Any]) -> Pattern:
    """For an implementation that is free to choose, as a sort is among tied scores."""
    if ANYTHING in results:
        return ANYTHING
    options = list({repr(option): option for option in map(as_pattern, results)}.values())
    return options[0] if len(options) == 1 else Pattern("any of", options)


def each(change: Callable[[float], float], result: Any) -> Any:
    """Apply `change` to every number of a result."""
    if isinstance(result, list | tuple):
        return [each(change, item) for item in result]
    return change(result)


def _short(number: float) -> float:
    """Without the last digits, which differ between versions of Python."""
    short = float(f"{round(number, 12):.8g}")
    return int(short) if short.is_integer() else short
