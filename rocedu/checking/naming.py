"""Name the known mistakes that explain what a function did on every example."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rocedu.checking.general import GENERAL
from rocedu.checking.outcome import Outcome
from rocedu.checking.patterns import ANYTHING, matches
from rocedu.checking.specs import RIGHT, Behaviour, Signature, Spec
from rocedu.checking.symptoms import symptoms
from rocedu.checking.undoing import Undone, undoings

SEPARATOR = "; "


class _Fit(NamedTuple):
    parts: tuple[Signature, ...]
    doubt: int
    shown: int  # the first failing example that it predicts


def recognise(
    spec: Spec, outcomes: Sequence[Outcome], failed: Sequence[int]
) -> tuple[Signature | None, int]:
    """The mistake or combination, if one is known, and the number of an example that shows it.

    The explanation with the fewest mistakes wins. Where several are as good, only the mistakes
    that they share are named.
    """
    known = [*spec.mistakes, *GENERAL]
    seen = [mistake for mistake in known if _is_seen(mistake.sign, outcomes)]
    ruled_out = {mistake for mistake in known if _is_seen(mistake.unless, outcomes)}
    readings = list(undoings(known, spec.form.shape, outcomes))
    fits = [
        fit
        for undone in readings
        for fit in _fits(spec, undone, failed)
        # A combination that leaves out what the code plainly does is a coincidence.
        if (len(fit.parts) == 1 or set(seen) <= set(fit.parts)) and ruled_out.isdisjoint(fit.parts)
    ]
    least = min(((len(fit.parts), fit.doubt) for fit in fits), default=None)
    best = [fit for fit in fits if (len(fit.parts), fit.doubt) == least]
    shared = [part for part in known if best and all(part in fit.parts for fit in best)]
    named = shared or seen
    # One mistake that explains everything needs no other beside it. A grid fits loosely.
    if not (shared and len(best[0].parts) == 1 and shared[0].sign != "grid"):
        plain = set().union(*(symptoms(spec, u.outcomes) for u in readings if _only_reshaped(u)))
        named = [part for part in known if part in named or part.sign in plain]
    return _combined(named), best[0].shown if shared else failed[0]


def seen_in_code(spec: Spec, outcome: Outcome) -> Signature | None:
    """The mistakes that the function's code shows, whatever its results."""
    return _combined([mistake for mistake in spec.mistakes if _is_seen(mistake.sign, [outcome])])


def _only_reshaped(undone: Undone) -> bool:
    return all(slip.undo in ("transposed", "extras") for slip in undone.slips)


def _is_seen(sign: str, outcomes: Sequence[Outcome]) -> bool:
    # A right loop can end in its first pass on some inputs, but not on all.
    enough = all if sign == "first pass" else any
    returned = [outcome for outcome in outcomes if outcome.kind == "value"]
    return bool(sign and returned) and enough(sign in outcome.signs for outcome in returned)


def _fits(spec: Spec, undone: Undone, failed: Sequence[int]) -> Iterator[_Fit]:
    left = [Behaviour((), 0, RIGHT * len(spec.examples)), *spec.behaviours]
    for i, outcome in enumerate(undone.outcomes):
        codes = {behaviour.codes[i] for behaviour in left}
        codes = {code for code in codes if matches(spec.result(i, code), outcome, undone.slack)}
        left = [behaviour for behaviour in left if behaviour.codes[i] in codes]
    for numbers, doubt, row in left:
        parts = tuple(dict.fromkeys([*(spec.mistakes[n] for n in numbers), *undone.slips]))
        telling = [i for i in failed if spec.result(i, row[i])[0] != ANYTHING.kind]
        if parts and telling:
            yield _Fit(parts, doubt + len(undone.slips), telling[0])


def _combined(parts: Sequence[Signature]) -> Signature | None:
    if len(parts) < 2:
        return parts[0] if parts else None
    return Signature(
        SEPARATOR.join(part.name for part in parts),
        " ".join(part.question for part in parts),
        frozen=any(part.frozen for part in parts),
        parts=tuple(parts),
    )
