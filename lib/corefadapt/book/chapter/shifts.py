"""The tasks and resolvers of the chapters on other corpora."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from math import inf
from operator import attrgetter
from pathlib import Path
from statistics import fmean

import pandas as pd

from corefadapt.book.chapter.run import Run
from corefadapt.book.chapter.settings import corpus_for_stages
from corefadapt.data.document import Corpus, Document
from corefadapt.resolvers.fitting import shuffled
from corefadapt.resolvers.network.encoder.source import SUGGESTED, EncoderUnavailable, locate
from corefadapt.resolvers.network.resolver import Neural
from corefadapt.study.models import Continued
from corefadapt.study.splits import require_size
from corefadapt.study.tasks import Task, count_words, first_words, learning_curve

_QUICK_SOURCE_DOCUMENTS, _QUICK_TEST_WORDS = 16, 3_000
_DRAWS, _TEST_SHARE, _MOST_TESTED = 10, 0.3, 500
# LitBank has no splits. The network's way of adapting was chosen or checked on these of its books.
_DESIGNED_ON = tuple(f"{number}_" for number in (
    11, 24, 45, 62, 74, 77, 84, 105, 120, 145, 158, 160, 171, 174, 208, 238, 271, 345, 367, 434,
    472, 502, 711, 932, 1064, 1155, 1206, 1245, 1260, 1327, 1661, 1695, 2095, 2166, 2489, 2852,
    2891, 3268, 4217, 11231,
))  # fmt: skip


def own_split(run: Run) -> Task:
    """The corpus's train and test splits, or else a draw of a quarter to test on.

    The quick profile trains on a few of the documents.
    """
    train, test = ([d for d in run.corpus if d.split == split] for split in ("train", "test"))
    if not (train and test):
        order = shuffled(run.corpus, 0)
        test, train = order[: max(2, len(order) // 4)], order[max(2, len(order) // 4) :]
    drawn = shuffled(train, 0)[: _QUICK_SOURCE_DOCUMENTS if run.profile == "quick" else None]
    return Task(drawn, (), test, conditions={"corpus": run.corpus.name})


def resolvers_of(run: Run, network: str = "") -> dict[str, Continued]:
    """The ranker, and the network that a parameter asks for. Only the default may go missing."""
    found = {"ranker": Continued()}
    if network == "none" or (not network and run.profile == "quick"):
        return found
    # The bundled model learnt from GUM's train split, and so stands for training on that alone.
    stored = network or ("english" if run.corpus.name == "gum" else "train")
    # A file goes by its whole path, lest one called "english" be taken for the bundled model.
    stored = (
        str(Path(stored).absolute()) if stored != "train" and Path(stored).is_file() else stored
    )
    try:
        if not (run.account and stored == "english"):  # Stored results need no PyTorch.
            Neural(), locate(SUGGESTED)
    except EncoderUnavailable as error:
        if network:
            raise
        run.leave_out("the network", error)
        return found
    return found | {"network": Continued("neural", "" if stored == "train" else stored)}


def without_singletons(document: Document) -> Document:
    """The document under guidelines that mark only what is mentioned twice."""
    return document.without_singletons()


@dataclass(frozen=True)
class Shifts:
    """One source, and for each target one fixed test set and a pool from which labels are drawn.

    The `complete` tasks label all that is not tested, and the `pools` leave out the source's texts.
    `made_up` is whether the one target is the source's own test documents, without singletons.
    """

    complete: list[Task]
    pools: list[Task]
    seeds: Sequence[int]
    made_up: bool

    def spending(self, *budgets: int, draws: int = _DRAWS) -> list[Task]:
        """For each target and draw, a task with each number of labelled words, or all there are."""
        return [
            first_words(task, words)
            for task in self._drawn(draws)
            for words in sorted({min(words, count_words(task.labelled)) for words in budgets})
        ]

    def labelling(self, *sizes: int, draws: int = _DRAWS) -> list[Task]:
        """`spending`, in whole documents. Their `target_words` are the mean over the draws."""
        tasks = []
        for _, group in groupby(self._drawn(draws), attrgetter("target")):
            own = list(group)
            for size in sorted({min(size, len(own[0].labelled)) for size in sizes}):
                cut = learning_curve(own, [size])
                words = round(fmean(count_words(task.labelled) for task in cut))
                tasks += [_with_conditions(task, target_words=words) for task in cut]
        return tasks

    def in_every_draw(self, runs: pd.DataFrame) -> pd.DataFrame:
        """The rows of methods that use no labels, repeated so that they pair with every draw."""
        return pd.concat([runs.assign(seed=seed) for seed in self.seeds], ignore_index=True)

    @property
    def notice(self) -> str:
        """Markdown on the target, if it is made up."""
        return self.made_up * (
            "**No other corpus is used in this run,** so the one target is made up: the source "
            "corpus's other documents, without their singletons. `target_corpora` names real ones."
        )

    def _drawn(self, draws: int) -> list[Task]:
        return [
            replace(task, labelled=shuffled(task.labelled, seed), seed=seed)
            for task in self.pools
            for seed in self.seeds[:draws]
        ]


def _with_conditions(task: Task, **conditions: object) -> Task:
    return replace(task, conditions={**task.conditions, **conditions})


def shifts_of(
    run: Run,
    target_corpora: Sequence[str | Corpus | None] = (),
    least_labelled: int = 1,
    test_words: int = 0,
) -> Shifts:
    """The tasks from `own_split`'s source to each target, to be resolved from words alone.

    A target is a name, a path or a corpus. With none, they are the named corpora besides GUM. One
    without a test split keeps `least_labelled` documents to label. About `test_words` of each test
    set are used; 0 means all, or a little in the quick profile.
    """
    quick, sources = run.profile == "quick", own_split(run).sources
    texts, taught = ({document.name for document in part} for part in (run.corpus, sources))
    names = ["litbank", "mudoco"] + ([] if quick else ["ontogum", "craft"])
    chosen = [t for t in target_corpora or map(run.companion, names) if t]
    targets = [t if isinstance(t, Corpus) else corpus_for_stages(t) for t in chosen]
    others = (without_singletons(d) for d in run.corpus if d.split != "train")
    complete, pools = [], []
    for target in targets or [Corpus("made-up", tuple(others))]:
        usable = shuffled(run.parsed(d for d in target if d.mentions), 0)
        # Another annotation of the source's texts is new only outside the source's train split.
        new = [
            d for d in usable if not (d.name in taught or (d.name in texts and d.split == "train"))
        ]
        test = _test_set(target.name, new, least_labelled)
        tested = {document.name for document in test}
        before = accumulate((len(d.text.words) for d in test), initial=0)
        most = test_words or (_QUICK_TEST_WORDS if quick else inf)
        test = [
            replace(d, domain=target.name) for d, n in zip(test, before, strict=False) if n < most
        ]
        rest = [d for d in usable if d.name not in tested]
        about = {"corpus": run.corpus.name, "target_documents": len(rest)}
        task = Task(sources, rest, test, 0, about | {"target_words": count_words(rest)})
        complete.append(task := task.from_words())
        pools.append(replace(task, labelled=[d for d in new if d.name not in tested]))
    seeds = run.seeds if run.seeds_given or quick else range(_DRAWS)
    return Shifts(complete, pools, seeds, not targets)


def _test_set(name: str, documents: list[Document], least_labelled: int) -> list[Document]:
    """The corpus's test split, or else a share of the documents that shaped no design."""
    require_size(documents, 2, "labelling and testing")
    own = [document for document in documents if document.split == "test"]
    if not 0 < len(own) < len(documents):
        seen = _DESIGNED_ON if name == "litbank" else ()
        size = min(round(_TEST_SHARE * len(documents)), len(documents) - least_labelled)
        own = [d for d in documents if not d.name.startswith(seen)][: max(1, size)]
    return own[:_MOST_TESTED]
