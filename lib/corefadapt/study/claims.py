"""A paper's claim, the comparison that tests it, and the rule that gives the verdict."""

from dataclasses import asdict, dataclass
from typing import Any

from corefadapt.errors import check_choice
from corefadapt.study.results import Contrast

# A difference within this many F1 (one point) counts as none.
MARGIN = 0.01

RULE = (
    "A claimed gain is **replicated** if the 95% interval of our difference lies above zero. "
    "It is **not replicated** if the interval lies below zero, or includes zero and rules out a "
    "gain of one point. A claimed loss is judged the same way, with the sign reversed. A claim of "
    "no difference is replicated if the interval lies within one point of zero, and not "
    "replicated if it excludes zero and the difference exceeds one point. Anything else is "
    "**inconclusive**."
)


@dataclass(frozen=True)
class Claim:
    """`theirs` is the paper's own figure, in words. `expects` is "gain", "loss" or "none"."""

    paper: str
    statement: str
    theirs: str
    contrast: Contrast
    expects: str

    def __post_init__(self) -> None:
        check_choice("expectation", self.expects, ("gain", "loss", "none"))

    @property
    def verdict(self) -> str:
        """The outcome by `RULE`."""
        low, high = self.contrast.low, self.contrast.high
        if self.expects == "none":
            holds = low > -MARGIN and high < MARGIN
            fails = (low > 0 or high < 0) and abs(self.contrast.difference) > MARGIN
        else:
            if self.expects == "loss":
                low, high = -high, -low
            holds, fails = low > 0, high < MARGIN
        return "replicated" if holds else "not replicated" if fails else "inconclusive"

    def to_state(self) -> dict[str, Any]:
        """The claim as JSON values."""
        return {**asdict(self), "contrast": self.contrast._asdict()}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Claim":
        """The claim that `to_state` described."""
        return cls(**{**state, "contrast": Contrast(**state["contrast"])})
