"""The mark for one exercise, and the feedback that goes with it."""

import builtins
from dataclasses import dataclass, field

from rocedu.checking import wording
from rocedu.checking.diagnosis import Finding
from rocedu.checking.outcome import STOPS
from rocedu.checking.specs import Signature, Spec
from rocedu.i18n import N_, _

ASPECTS = {
    "ordinary": N_("Ordinary cases"),
    "ties": N_("Ties and exact matches"),
    "edges": N_("Edge cases"),
    "speed": N_("Speed on a large input"),
}


@dataclass(frozen=True)
class Verdict:
    """No hidden input is given away here, and only `evidence` quotes the student's code."""

    spec: Spec = field(repr=False, compare=False)
    status: str  # right, wrong, wrong kind, crashed, too slow, not tried, forbidden or stopped
    aspects: dict[str, bool]
    reason: str = ""
    cause: Signature | None = None
    visible_passed: bool = False  # whether `rocedu.check` would have passed
    # The first failure on a visible example, seen before any hidden case was tried.
    shown: Finding | None = field(default=None, repr=False, compare=False)
    # The failure that decided the status. It may be on a hidden case.
    decisive: Finding | None = field(default=None, repr=False, compare=False)

    @classmethod
    def of(
        cls, spec: Spec, aspects: dict[str, bool], finding: Finding, visible: Finding
    ) -> "Verdict":
        reasons = {"forbidden": spec.rule.sentence, "wrong kind": spec.form.sentence}
        if finding.outcome and finding.status == "stopped":
            reasons["stopped"] = STOPS[finding.outcome.detail]
        reason, passed = reasons.get(finding.status, ""), visible.status == "right"
        shown = visible if visible.example else None
        return cls(spec, finding.status, aspects, reason, finding.mistake, passed, shown, finding)

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def differs_from_check(self) -> bool:
        """Whether the check says "right", and points are lost for something other than speed."""
        return self.visible_passed and self.status not in ("right", "too slow")

    @property
    def mistake(self) -> str | None:
        """The mistake's English name, which does not change."""
        return self.cause.name if self.cause else None

    @property
    def mistakes(self) -> tuple[str, ...]:
        """The English name of each mistake: several for a combination."""
        return tuple(part.name for part in self.cause.parts or [self.cause]) if self.cause else ()

    @property
    def evidence(self) -> list[str]:
        """The check's lines on the failing visible example, if there is one.

        They are in the current language, and backticks mark code.
        """
        return wording.evidence(self.spec, self.shown) if self.shown else []

    @property
    def summary(self) -> list[str]:
        """The outcome and its reason, in the current language. They quote no student's text."""
        lines = [wording.title(self.name, self.status)]
        finding = self.decisive or Finding(self.status)
        if self.differs_from_check:
            lines.append(_("It passed all the examples of the check, but not every hidden case."))
            lines += wording.when_it_fails(finding)
        if finding.outcome and self.status == "forbidden":
            lines.append(wording.trespass(self.spec, finding.outcome))
        if finding.outcome and self.status == "crashed" and self.differs_from_check:
            lines += _kind_of_error(finding.outcome.detail)
        return [*lines, _(self.reason)] if self.reason else lines

    @property
    def share(self) -> float:
        """Ties and edges are a quarter each, ordinary cases the rest. Speed is half of it all."""
        weights = {aspect: 0.25 for aspect in self.aspects if aspect in ("ties", "edges")}
        weights["ordinary"] = 1 - sum(weights.values())
        if "speed" in self.aspects:
            weights["speed"] = 1.0
        earned = sum(weight for aspect, weight in weights.items() if self.aspects[aspect])
        return earned / sum(weights.values())

    def feedback(self) -> str:
        """Plain text, in the current language."""
        lines = self.summary
        if self.status not in ("not tried", "forbidden", "stopped"):
            for aspect, passed in self.aspects.items():
                line = _("{aspect}: passed.") if passed else _("{aspect}: failed.")
                lines.append(line.format(aspect=_(ASPECTS[aspect])))
        if self.cause:
            lines.append(" ".join(wording.cause(self.cause)).replace(" \n", "\n"))
        return "\n".join(filter(None, lines)).replace("`", "")


def _kind_of_error(name: str) -> list[str]:
    """Only Python's own errors are named: the student could put a hidden input in another name."""
    error = getattr(builtins, name, None)
    if isinstance(error, type) and issubclass(error, BaseException):
        return [_("Your function raised `{error}`").format(error=name)]
    return []
