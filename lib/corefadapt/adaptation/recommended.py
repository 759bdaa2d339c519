"""The resolver that `corefadapt train` builds by default."""

from corefadapt.models.ranker import Ranker


class Recommended(Ranker):
    """The mention ranker, trained on the sources and the target documents."""
