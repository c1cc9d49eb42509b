"""What one call of a student's function came to, as plain data."""

import json
from dataclasses import dataclass, fields
from typing import Any

from rocedu.i18n import N_

MAX_NUMBERS = 50_000
MAX_DEPTH = 3
MAX_TEXT = 300

KINDS = (
    "value",  # a number, or nested lists of numbers, in `value`
    "nothing",  # None
    "other",  # something else, whose type is `detail`
    "uncallable",  # the function's name stands for something whose type is `detail`
    "blank",  # the NotImplementedError of a stub that holds nothing else
    "crash",  # an exception of type `detail`, with `message` and the student's `line`
    "forbidden",  # a call into the package `detail`, or the watch on calls was switched off
    "slow",  # it was still working on a large input when its time ran out, which is no fault
    "stopped",  # for the reason `detail`
)

# Outcomes after which nothing more is tried, and nothing is earned.
FATAL = ("uncallable", "forbidden", "stopped")

STOPS = {
    "time": N_("It took too long and was stopped. Is there a loop that never ends?"),
    "memory": N_("It used too much memory and was stopped. Does a list or array keep growing?"),
    "exit": N_("It ended Python instead of returning a result."),
    "syntax error": N_("Its cell has a syntax error, so it could not be run."),
    "not defined": N_("The notebook does not define a function of this name."),
}


@dataclass(frozen=True)
class Outcome:
    """The student's code chooses every text here, so none of them may reach marked feedback."""

    kind: str
    value: Any = None
    detail: str = ""
    message: str = ""
    line: str = ""
    borrowed: str = ""  # a variable of the notebook that the function reads
    callers: str = ""  # the student's functions that led to a forbidden call, innermost first
    unused: int = -1  # the place of a parameter that the function never reads
    printed: bool = False
    steps: int = 0  # lines run
    allocated: int = 0  # bytes, summed over those lines; measured on request
    seconds: float = 0.0  # processor time
    signs: str = ""  # what its code gives away, as `signs.signs` lists it

    @classmethod
    def stopped(cls, reason: str) -> "Outcome":
        """The function could not be run to its end. `reason` is a key of `STOPS`."""
        if reason not in STOPS:
            raise ValueError(f"The reason must be one of {', '.join(STOPS)}, not {reason!r}.")
        return cls("stopped", detail=reason)

    def to_json(self) -> str:
        return json.dumps(vars(self))

    @classmethod
    def from_json(cls, text: str | bytes) -> "Outcome":
        """Read what an untrusted process wrote. Raises ValueError unless it is an outcome."""
        if len(text) > 40 * MAX_NUMBERS:
            raise ValueError("The outcome is too long.")
        try:
            outcome = cls(**json.loads(text))
        except (TypeError, RecursionError) as error:
            raise ValueError("This is not an outcome.") from error
        if not outcome._is_sound():
            raise ValueError("The outcome holds a value of the wrong kind.")
        return outcome

    def _is_sound(self) -> bool:
        typed = (field for field in fields(self) if field.name != "value")
        return (
            all(type(getattr(self, field.name)) is field.type for field in typed)
            and self.kind in KINDS
            and (self.kind != "stopped" or self.detail in STOPS)
            and (_is_numbers(self.value) if self.kind == "value" else self.value is None)
            and all(0 <= amount < 1e18 for amount in (self.steps, self.allocated, self.seconds))
        )


def _is_numbers(value: object, depth: int = 0) -> bool:
    if isinstance(value, list) and depth < MAX_DEPTH:
        return all(_is_numbers(item, depth + 1) for item in value)
    return isinstance(value, float)
