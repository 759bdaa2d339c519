"""The mention detector as a method of a study: a small value that is fitted for each task."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from corefadapt.data.document import Document
from corefadapt.resolvers.fitting import by_domain_and_name, fit_shared, shuffled

if TYPE_CHECKING:
    from corefadapt.resolvers.mentions.detect import MentionDetector


@dataclass(frozen=True)
class PooledDetector:
    """One detector for the sources and the target together.

    To save time it can learn from a draw of `source_documents`. 0 takes them all.
    """

    source_documents: int = 0
    seed: int | None = None

    def fit(
        self, sources: Sequence[Document], target: Sequence[Document] = ()
    ) -> "MentionDetector":
        # Imported here, so that a chapter with gold or stored mentions need not load LightGBM.
        from corefadapt.resolvers.mentions.detect import MentionDetector

        if not self.source_documents:
            return MentionDetector().fit([*sources, *target])
        drawn = [*shuffled(sources, self.seed or 0)[: self.source_documents], *target]
        return MentionDetector().fit(by_domain_and_name(drawn))


@dataclass(frozen=True)
class AdaptedDetector:
    """The finder of `Continued`'s ranker: trained on the sources, then adapted to the target."""

    def fit(
        self, sources: Sequence[Document], target: Sequence[Document] = ()
    ) -> "MentionDetector":
        detector = fit_shared(PooledDetector(), sources or target)
        return detector.adapt(by_domain_and_name(target)) if sources and target else detector
