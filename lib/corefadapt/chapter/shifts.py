"""The tasks and resolvers of the chapters on other corpora. Each notebook says which, how large."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from corefadapt.chapter.run import Run
from corefadapt.chapter.settings import corpus_for_stages
from corefadapt.document import Corpus, Document
from corefadapt.encoder.source import SUGGESTED, EncoderUnavailable, locate
from corefadapt.fitting import shuffled
from corefadapt.neural.resolver import Neural
from corefadapt.report.display import escape
from corefadapt.study.models import Continued
from corefadapt.study.tasks import Task, learning_curve, transfer

_QUICK_SOURCE_DOCUMENTS = 16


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
    """One source, and for each target and draw a task with as many labelled documents as are used.

    `made_up` is whether the one target is the source's own test documents, without singletons.
    """

    tasks: list[Task]
    made_up: bool

    def labelling(self, *sizes: int) -> list[Task]:
        """The tasks with each number of labelled documents, as far as they go, or with all."""
        sizes = sizes or (max(len(task.labelled) for task in self.tasks),)
        smaller = (
            learning_curve([t], {min(n, len(t.labelled)) for n in sizes}) for t in self.tasks
        )
        return [
            replace(task, conditions={**task.conditions, "target_words": _words(task.labelled)})
            for tasks in smaller
            for task in tasks
        ]

    @property
    def notice(self) -> str:
        """Markdown that says what was drawn."""
        first = {task.target: task for task in reversed(self.tasks)}
        tested = ", ".join(f"{escape(n)} ({_words(t.test):,})" for n, t in sorted(first.items()))
        draws = len({task.seed for task in self.tasks})
        return (
            f"The source is {len(self.tasks[0].sources)} documents. Each target's labelled and "
            f"test documents are drawn {'once' if draws == 1 else f'{draws} times'}. Words "
            f"tested in the first draw: {tested}."
        ) + self.made_up * (
            " **No other corpus is used in this run,** so the one target is made up: the source "
            "corpus's other documents, without their singletons. `target_corpora` names real ones."
        )


def _words(documents: Sequence[Document]) -> int:
    return sum(len(document.text.words) for document in documents)


def shifts_of(
    run: Run,
    target_corpora: Sequence[str | Corpus | None],
    least_labelled: int,
    test_words: int = 0,
    labelled_words: int = 0,
    draws: int = 0,
) -> Shifts:
    """The tasks from `own_split`'s source to each target, to be resolved from words alone.

    A target is a name, a path, or what `run.companion` gave. About `test_words` of it are tested,
    or with 0 all. It labels about `labelled_words`, and no fewer than `least_labelled` documents.
    Unless the user gave seeds, the profile's first few are the `draws`.
    """
    source = Corpus(run.corpus.name, tuple(own_split(run).sources))
    seeds = run.seeds if run.seeds_given else run.seeds[: draws or None]
    texts, taught = ({document.name for document in part} for part in (run.corpus, source))

    def draw(target: Corpus) -> list[Task]:
        # Another annotation of the source's texts is used only outside its train split.
        twin = any(document.name in texts for document in target)
        kept = run.parsed(d for d in target if not (twin and d.split == "train"))
        usable = [d for d in kept if d.mentions and d.name not in taught]
        affordable = labelled_words * len(usable) // max(1, _words(usable))
        labelled = max(min(affordable, len(usable) // 2), min(least_labelled, len(usable) - 1))
        return transfer(source, Corpus(target.name, tuple(kept)), labelled, seeds, test_words)

    targets = [t if isinstance(t, Corpus) else corpus_for_stages(t) for t in target_corpora if t]
    others = (without_singletons(d) for d in run.corpus if d.split != "train")
    corpora = targets or [Corpus("made-up", tuple(others))]
    return Shifts([task.from_words() for own in corpora for task in draw(own)], not targets)
