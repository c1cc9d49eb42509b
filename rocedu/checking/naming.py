"""Name the known mistakes that explain what a function did on every example."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rocedu.checking.general import GENERAL
from rocedu.checking.outcome import Outcome
from rocedu.checking.patterns import ANYTHING, matches
from rocedu.checking.relations import relations
from rocedu.checking.specs import RIGHT, Behaviour, Signature, Spec
from rocedu.checking.symptoms import symptoms
from rocedu.checking.undoing import Undone, undoings

SEPARATOR = "; "
_ASPECTS = ("ordinary", "ties", "edges")
_EXACT = ("close to", "digest")
# A mistake that explains only some aspects must predict this many different wrong results.
_ENOUGH = 3


class _Fit(NamedTuple):
    parts: tuple[Signature, ...]
    unexplained: int  # how many aspects, from the last, it does not explain
    doubt: int
    shown: int  # the first failing example that it predicts

    @property
    def rank(self) -> tuple[int, int, int]:
        return self.unexplained, len(self.parts), self.doubt


def recognise(
    spec: Spec, outcomes: Sequence[Outcome], failed: Sequence[int]
) -> tuple[Signature | None, int]:
    """The mistake or combination, if one is known, and the number of an example that shows it.

    The explanation that covers the most aspects wins, and then the one with the fewest mistakes.
    Where several are as good, only the mistakes that they share are named.
    """
    known = list(dict.fromkeys([*spec.mistakes, *GENERAL]))
    seen = [mistake for mistake in known if _is_seen(mistake.sign, outcomes)]
    ruled_out = {mistake for mistake in known if _is_seen(mistake.unless, outcomes)}

    def fitting(readings: Iterable[Undone], behaviours: list[Behaviour]) -> list[_Fit]:
        return [
            fit
            for undone in readings
            for fit in _fits(spec, behaviours, undone, outcomes, failed)
            # A combination that leaves out what the code plainly does is a coincidence.
            if (len(fit.parts) == 1 or set(seen) <= set(fit.parts))
            and ruled_out.isdisjoint(fit.parts)
        ]

    behaviours = [Behaviour((), 0, RIGHT * len(spec.examples)), *spec.behaviours]
    readings = list(undoings(known, spec.form.shape, outcomes))
    fits = fitting(readings, behaviours)
    if all(fit.unexplained for fit in fits):
        # With a known mistake beneath it, such a slip could imitate almost any other.
        fits += fitting(relations(spec, outcomes), behaviours[:1])
    least = min((fit.rank for fit in fits), default=None)
    best = [fit for fit in fits if fit.rank == least]
    shared = [part for part in known if best and all(part in fit.parts for fit in best)]
    named = shared or seen
    # One mistake that explains everything needs no other beside it. A grid fits loosely.
    if not (shared and best[0].rank[:2] == (0, 1) and shared[0].sign != "grid"):
        plain = set().union(*(symptoms(spec, u.outcomes) for u in readings if _only_reshaped(u)))
        named = [part for part in known if part in named or part.sign in plain]
    return combined(named), best[0].shown if shared else failed[0]


def seen_in_code(spec: Spec, outcome: Outcome) -> Signature | None:
    """The mistakes that the function's code shows, whatever its results."""
    return combined([mistake for mistake in spec.mistakes if _is_seen(mistake.sign, [outcome])])


def _only_reshaped(undone: Undone) -> bool:
    return all(slip.undo in ("transposed", "extras") for slip in undone.slips)


def _is_seen(sign: str, outcomes: Sequence[Outcome]) -> bool:
    # A right loop can end in its first pass on some inputs, but not on all.
    enough = all if sign == "first pass" else any
    returned = [outcome for outcome in outcomes if outcome.kind == "value"]
    return bool(sign and returned) and enough(sign in outcome.signs for outcome in returned)


def _fits(
    spec: Spec,
    behaviours: list[Behaviour],
    undone: Undone,
    outcomes: Sequence[Outcome],
    failed: Sequence[int],
) -> Iterator[_Fit]:
    """The behaviours that give these outcomes on the ordinary examples, or on more aspects."""
    aspects = [a for a in _ASPECTS if any(example.aspect == a for example in spec.examples)]
    explained: list[int] = []
    for done, aspect in enumerate(aspects, 1):
        for i in (i for i, example in enumerate(spec.examples) if example.aspect == aspect):
            got, codes = undone.outcomes[i], {behaviour.codes[i] for behaviour in behaviours}
            codes = {code for code in codes if matches(spec.result(i, code), got, undone.slack)}
            behaviours = [behaviour for behaviour in behaviours if behaviour.codes[i] in codes]
            if not behaviours:
                return
            if i in failed:
                explained.append(i)
        unexplained = len(aspects) - done
        for numbers, doubt, row in behaviours:
            parts = (*(spec.mistakes[n] for n in numbers), *undone.slips)
            if len(set(parts)) < len(parts):
                continue  # A slip that is made and then undone explains nothing.
            telling = [i for i in explained if spec.result(i, row[i])[0] != ANYTHING.kind]
            exact = [outcomes[i] for i in telling if spec.result(i, row[i])[0] in _EXACT]
            is_guess = unexplained or undone.doubt
            if is_guess and not _is_beyond_chance(exact, len(parts), undone.slack):
                continue
            if parts and telling:
                yield _Fit(parts, unexplained, doubt + len(undone.slips) + undone.doubt, telling[0])


def _is_beyond_chance(predicted: Sequence[Outcome], mistakes: int, slack: float) -> bool:
    """Whether enough different results were predicted, for an explanation with so many mistakes.

    A list says more than a single number, and small whole numbers often agree by chance.
    """
    values = [outcome.value for outcome in predicted]
    if any(isinstance(value, list) for value in values):
        return len(set(map(repr, values))) >= _ENOUGH
    is_exact = slack < 0.01 and any(value % 1 for value in values)
    return is_exact and len(set(values)) >= _ENOUGH * mistakes


def combined(parts: Sequence[Signature]) -> Signature | None:
    """These mistakes as one, or None if there are none."""
    if len(parts) < 2:
        return parts[0] if parts else None
    return Signature(
        SEPARATOR.join(part.name for part in parts),
        " ".join(part.question for part in parts),
        frozen=any(part.frozen for part in parts),
        parts=tuple(parts),
    )
