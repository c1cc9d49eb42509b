"""A finding in words, for the student at the notebook."""

import math
from typing import Any

from rocedu.checking.arguments import LARGE, rows_in
from rocedu.checking.diagnosis import Finding
from rocedu.checking.general import BORROWS, FORGOTTEN_RAISE, UNUSED
from rocedu.checking.growth import SECONDS_FOR_LARGE
from rocedu.checking.outcome import STOPS, Outcome
from rocedu.checking.patterns import has_shape
from rocedu.checking.renamed import lacks_trapz
from rocedu.checking.specs import Example, Signature, Spec, specs
from rocedu.i18n import N_, _, ngettext, whole

MAX_SHOWN = 16
_LONGEST_INPUT = 40

_TITLES = {
    "right": N_("{name}: right."),
    "wrong": N_("{name}: not yet."),
    "not tried": N_("{name}: not tried yet."),
    "unreadable": N_("{name}: its cell has a syntax error."),
    "crashed": N_("{name}: it crashed."),
    "wrong kind": N_("{name}: not the right kind of result."),
    "forbidden": N_("{name}: this answer breaks the rule on libraries."),
    "stopped": N_("{name}: it did not finish."),
    "too slow": N_("{name}: right on small inputs, but too slow."),
}

# Errors whose own words do not tell a beginner what to do.
_CRYPTIC = {
    "bitwise_": N_(
        "Python calculates `&` and `|` before a comparison. Is each comparison in `( )`?"
    ),
    "is ambiguous": N_(
        "`if`, `and`, `or` and `not` need one True or False, and got a whole array. For "
        "arrays use `&`, `|` and `~`, with each comparison in `( )`."
    ),
    "NameError": N_(
        "Is that name spelt right, and has its cell been run? A function from an earlier lesson "
        "is not in this notebook until you copy it in."
    ),
    "no attribute 'reverse'": N_("An array is reversed with `[::-1]`. Can you use that?"),
    "UnboundLocalError": N_(
        "A variable is used before it has a value. Does it get one before the loop, and in "
        "every branch of each `if`?"
    ),
}
_ONLY_WHEN_LARGE = N_(
    "It is right on small inputs. Does it use only some of the rows or thresholds, or count in "
    "a type that holds only small numbers?"
)
_TRAPZ = N_(
    "Your NumPy has renamed `np.trapz` to `np.trapezoid`. Use the new name, or your function "
    "will fail in the cells below."
)


def title(name: str, status: str) -> str:
    return _(_TITLES[status]).format(name=name)


def cause(mistake: Signature) -> tuple[str, str]:
    """The mistake's name, and the question that leads to the fix.

    For a combination: a heading, and each name with its question on a new, numbered line.
    """
    if not mistake.parts:
        return _("Likely mistake: {mistake}.").format(mistake=_(mistake.name)), _(mistake.question)
    items = enumerate(mistake.parts, 1)
    return _("Likely mistakes:"), "".join(f"\n{n}. {_(m.name)}: {_(m.question)}" for n, m in items)


def evidence(spec: Spec, finding: Finding) -> list[str]:
    """What was seen, one sentence to a line."""
    example, outcome = finding.example, finding.outcome
    if finding.status == "too slow":
        return [_("It will be marked on {rows} rows.").format(rows=whole(spec.large))]
    if example is None or outcome is None:
        passed = _("It passes all {count} examples and obeys the rule on libraries.")
        lines = [passed.format(count=len(spec.examples) + len(spec.further))]
        if outcome and "trapz" in outcome.signs and lacks_trapz():
            lines.append(_(_TRAPZ))
        return lines
    if outcome.kind == "blank":
        start = _("Replace `raise NotImplementedError()` with your code, and run that cell again.")
        if outcome.detail in specs() and outcome.detail != spec.name:
            calls = _("It calls `{other}`, which you have not written yet.")
            return [calls.format(other=outcome.detail)]
        return [start, _(spec.form.sentence), _(spec.rule.sentence)]
    if outcome.kind == "uncallable":
        return [not_a_function(outcome.detail)]
    if outcome.kind == "forbidden":
        return [trespass(spec, outcome), _(spec.rule.sentence)]
    if finding.mistake == FORGOTTEN_RAISE:
        return [_("You wrote code, but the function still reaches the placeholder line.")]
    lines = _call(spec, example, outcome)
    if finding.status == "wrong kind":
        lines.append(_(spec.form.sentence))
    if finding.mistake == BORROWS:
        lines.append(_("It reads `{name}` from the notebook.").format(name=outcome.borrowed))
    if "unstable sort" in outcome.signs:
        lines.append(_("A sort may put equal values in any order. The check reversed them."))
    if finding.mistake == UNUSED:
        lines.append(_("It never reads `{name}`.").format(name=spec.parameters[outcome.unused]))
    if rows_in(example.args) > LARGE and not finding.mistake:
        lines.append(_(_ONLY_WHEN_LARGE))
    return lines + when_it_fails(finding)


def when_it_fails(finding: Finding) -> list[str]:
    """A sentence on what the failing inputs have in common, if they have anything."""
    if not finding.until:
        return []
    one = _("On the inputs tried, it is wrong only when {0}.")
    two = _("On the inputs tried, it is wrong only when {0}, or {1}.")
    return [(one if len(finding.until) == 1 else two).format(*map(_, finding.until))]


def slowness(spec: Spec, seconds: float) -> list[str]:
    """A warning for a right answer that may miss the time limit on a slower computer."""
    if seconds < SECONDS_FOR_LARGE / 2:
        return []
    warning = _(
        "But it may lose the points for speed: {rows} rows would take about {seconds} s here, and "
        "the limit is {limit} s. Can you work on whole arrays instead of row by row?"
    )
    return [warning.format(rows=whole(spec.large), seconds=round(seconds), limit=SECONDS_FOR_LARGE)]


def unreadable(error: SyntaxError) -> list[str]:
    """What is wrong with the cell that should have defined the function."""
    lines = [
        _("The last time that you ran its cell, Python could not read it."),
        _("It raised `{error}`").format(error=f"{type(error).__name__}: {error.msg}"),
    ]
    if line := (error.text or "").strip():
        lines.append(_("The line that failed is `{line}`").format(line=line))
    return lines


def not_a_function(type_name: str) -> str:
    return _("The check needs a function, but got a value of type `{type}`.").format(type=type_name)


def trespass(spec: Spec, outcome: Outcome) -> str:
    """Which function broke the rule on libraries. It quotes only names that the course gave."""
    if outcome.detail not in {name.partition(".")[0] for name in spec.rule.forbidden}:
        return _("It turns off the test for library calls, so it earns no points.")
    guilty = next((name for name in outcome.callers.split() if name in specs()), spec.name)
    if guilty == spec.name:
        return _("It calls `{package}`, so it earns no points.").format(package=outcome.detail)
    through = _("It calls your `{other}`, which calls `{package}`, so it earns no points.")
    return through.format(other=guilty, package=outcome.detail)


def _argument(argument: Any) -> str:
    if isinstance(argument, dict):
        return f"{argument['model']}()"
    if not isinstance(argument, list):
        return str(argument)
    if len(argument) > _LONGEST_INPUT:
        return f"[{', '.join(map(_argument, argument[:5]))}, ...]"
    return f"[{', '.join(map(_argument, argument))}]"


def _call(spec: Spec, example: Example, outcome: Outcome) -> list[str]:
    given = ", ".join(
        f"`{name} = {_argument(arg)}`"
        for name, arg in zip(spec.parameters, example.args, strict=True)
    )
    kind, right = example.right
    # More digits where the short forms would hide the difference.
    digits = 12 if kind == "between" or _show(outcome.value, 4) == _show(right, 4) else 4
    lines = [_("With {input}:").format(input=given)]
    if (rows := rows_in(example.args)) > _LONGEST_INPUT:
        lines = [_("With {rows} rows, {input}:").format(rows=rows, input=given)]
    if outcome.kind == "stopped":
        return [*lines, _(STOPS[outcome.detail])]
    if outcome.kind == "crash":
        return [*lines, *_expected(spec, kind, right, digits), *_crash(outcome)]
    if outcome.kind == "other":
        lines.append(
            _("You returned a `{type}` that cannot be read as numbers.").format(type=outcome.detail)
        )
    elif spec.form.axes and has_shape(outcome.value, spec.form.shape):
        count = len(outcome.value[0])
        yours = ngettext(
            "You returned {count} point: `{points}`.",
            "You returned {count} points: `{points}`.",
            count,
        )
        lines.append(yours.format(count=count, points=_points(outcome.value, digits)))
    else:
        lines.append(_("You returned `{result}`.").format(result=_show(outcome.value, digits)))
    if spec.form.axes and not has_shape(outcome.value, spec.form.shape):
        lists = _("It should be `{0}` and `{1}`, with one value in each for every point.")
        return [*lines, lists.format(*(_show(axis, digits) for axis in right))]
    if spec.form.axes:
        count = len(right[0])
        wanted = ngettext(
            "It should be {count} point: `{points}`.",
            "It should be {count} points: `{points}`.",
            count,
        )
        across, up = map(_, spec.form.axes)
        return [
            *lines,
            wanted.format(count=count, points=_points(right, digits)),
            _("A point here is ({across}, {up}), one value from each of the two lists.").format(
                across=across, up=up
            ),
        ]
    return [*lines, _wanted(kind, right, digits)]


def _expected(spec: Spec, kind: str, right: Any, digits: int) -> list[str]:
    """Said before a crash, where "it" could be taken for the line that failed."""
    if kind == "ranked as":
        return [_(spec.form.sentence)]
    if kind == "between":
        right, digits = min(high for _low, high in right), 12
    here = _("Here the result should be `{result}`.").format(result=_show(right, digits))
    return [_(spec.form.sentence), here] if spec.form.shape else [here]


def _crash(outcome: Outcome) -> list[str]:
    lines = [_("Your function raised `{error}`").format(error=outcome.message)]
    if outcome.line:
        lines.append(_("The line that failed is `{line}`").format(line=outcome.line))
    return lines + [_(advice) for sign, advice in _CRYPTIC.items() if sign in outcome.message]


def _wanted(kind: str, right: Any, digits: int) -> str:
    if kind == "ranked as":
        order = _("Any scores are right if their ranks are `{ranks}`, where 1 is the lowest.")
        return order.format(ranks=_show(right, digits))
    if kind != "between":
        return _("It should be `{result}`.").format(result=_show(right, digits))
    highest = min(high for _low, high in right)
    if highest == math.inf:
        return _("It should be a threshold above every score, which flags nobody.")
    return _("It should be `{threshold}`, or an equally good threshold.").format(
        threshold=_show(highest, digits)
    )


def _points(curve: list[list[float]], digits: int) -> str:
    points = [f"({_show(a, digits)}, {_show(b, digits)})" for a, b in zip(*curve, strict=True)]
    return ", ".join(points[:MAX_SHOWN] + ["..."] * (len(points) > MAX_SHOWN)) or "[]"


def _show(value: Any, digits: int) -> str:
    if not isinstance(value, list):
        return "None" if value is None else f"{value + 0:.{digits}g}"
    shown = [_show(item, digits) for item in value[:MAX_SHOWN]]
    return f"[{', '.join(shown + ['...'] * (len(value) > MAX_SHOWN))}]"
