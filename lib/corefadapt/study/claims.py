"""A paper's claim, the comparison that tests it, and the rule that gives the verdict."""

from dataclasses import dataclass
from typing import Any

from corefadapt.errors import check_choice
from corefadapt.study.results import Contrast

# A difference within this many F1 (one point) counts as none.
MARGIN = 0.01
CLAIMING_STAGES = ("within_domain", "adaptation", "domain_vs_union", "ensemble_creation")

RULE = (
    "A verdict rests on the *wide interval*. It covers the choice of domains as well as of "
    "documents, and is corrected so that all of a paper's intervals hold together with 95% "
    "confidence. The **direction** is as claimed, or reversed, if the interval excludes zero. The "
    "**size** is judged against half the paper's own effect. A claim is **replicated** if the "
    "direction is as claimed and our difference reaches that half. It is **not replicated** if "
    "the interval rules that half out: *in size* if the direction holds all the same, *but "
    "reversed* if it is reversed. Where the paper gives no figure, the direction is enough to "
    "replicate, and ruling out one point to fail. A claim of no difference holds if the interval "
    "is within one point of zero, and fails if wholly beyond. Anything else is **inconclusive**."
)


@dataclass(frozen=True)
class Claim:
    """`theirs` is the paper's own figure, in words. `expects` is "gain", "loss" or "none".

    `wide` is the second of `joint_contrasts`, and `effect` the paper's own difference in F1.
    The evidence is in the stage `chapter`, under the anchor `section`. A paper is summed up by its
    `central` claims.
    """

    paper: str
    statement: str
    theirs: str
    contrast: Contrast
    expects: str
    wide: Contrast | None = None
    effect: float | None = None
    chapter: str = ""
    central: bool = False
    section: str = ""

    def __post_init__(self) -> None:
        check_choice("expectation", self.expects, ("gain", "loss", "none"))

    @property
    def judged(self) -> Contrast:
        """The contrast that the verdict rests on."""
        return self.wide or self.contrast

    @property
    def direction(self) -> str:
        """One of "as claimed", "reversed" and "unclear", or empty for a claim of no difference."""
        low, _, high, _ = self._towards_claim()
        found = "as claimed" if low > 0 else "reversed" if high < 0 else "unclear"
        return "" if self.expects == "none" else found

    @property
    def size(self) -> str:
        """Where the interval lies from half the paper's effect, or else from one point."""
        low, _, high, half = self._towards_claim()
        if self.expects == "none":
            low, high = max(low, -high), max(high, -low)
        bar, name = (half, "half of theirs") if half else (MARGIN, "a point")
        return f"under {name}" if high < bar else f"over {name}" if low > bar else "unclear"

    @property
    def verdict(self) -> str:
        """One of "replicated", "not replicated" and "inconclusive", by `RULE`."""
        low, gap, _, half = self._towards_claim()
        if self.expects != "none":
            holds, fails = low > 0 and gap >= half, self.size.startswith("under")
        else:
            holds, fails = self.size.startswith("under"), self.size.startswith("over")
        return "replicated" if holds else "not replicated" if fails else "inconclusive"

    @property
    def wording(self) -> str:
        """The verdict as the book prints it, which tells a small or opposite effect from none."""
        ending = {"as claimed": " in size", "reversed": " but reversed"}.get(self.direction, "")
        return self.verdict + ending * (self.verdict == "not replicated")

    def to_state(self) -> dict[str, Any]:
        """The claim as JSON values."""
        return {n: v._asdict() if isinstance(v, Contrast) else v for n, v in vars(self).items()}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Claim":
        """The claim that `to_state` described."""
        contrasts = {n: Contrast(**state[n]) for n in ("contrast", "wide") if state.get(n)}
        return cls(**{**state, **contrasts})

    def _towards_claim(self) -> tuple[float, float, float, float]:
        """Our low end, difference and high end, and half their effect, with the claim's way up."""
        sign, ours = -1 if self.expects == "loss" else 1, self.judged
        low, high = sorted((sign * ours.low, sign * ours.high))
        half = 0.0 if self.expects == "none" else max(sign * (self.effect or 0.0) / 2, 0.0)
        return low, sign * ours.difference, high, half
