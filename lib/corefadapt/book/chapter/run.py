"""The first step of every notebook: turn its parameters into a corpus, seeds and a folder."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stderr
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from corefadapt.book.chapter import settings as shared
from corefadapt.book.chapter.account import Account, mode
from corefadapt.book.chapter.kernel import prepare_kernel
from corefadapt.book.chapter.parameters import declared
from corefadapt.book.chapter.rules import apply_rule, as_list, for_profile, is_by_profile, tidy
from corefadapt.data.annotate import ensure_syntax, model
from corefadapt.data.annotate.deferred import parsed_on_demand, syntax_origins
from corefadapt.data.document import Corpus, Document
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning, note
from corefadapt.report.display import chapters, escape, export_to, named, say
from corefadapt.resolvers.model import BUNDLED
from corefadapt.resolvers.network.encoder.source import EncoderUnavailable, locate
from corefadapt.runtime.cache import source_version
from corefadapt.runtime.files import expanded
from corefadapt.runtime.resources import ROOT, book_root
from corefadapt.runtime.terminal import tell, terminal, without_folders
from corefadapt.study import keys, outside, published, store
from corefadapt.study.claims import CLAIMING_STAGES, Claim
from corefadapt.study.evaluation import result_rows, with_found_mentions
from corefadapt.study.models import Continued
from corefadapt.study.tasks import Found, Task


def _shortened(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_shortened, value))
    return without_folders(value) if isinstance(value, str) else value


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _detecting(tasks: Sequence[Task], detector: Any) -> list[Task]:
    return [replace(task, detector=detector) if task.detector else task for task in tasks]


@dataclass(frozen=True)
class Run:
    """What one execution of a notebook works on.

    `named` is whether the user chose the corpus, and `fallback` whether sample stands in for GUM.
    `yours` are the reader's methods, and `offered` the tasks that the chapter has put to them.
    `borrowed` are the stages whose published results stand in for this run's.
    """

    corpus: Corpus
    profile: str
    seeds: tuple[int, ...]
    results_dir: Path
    named: bool = True
    fallback: bool = False
    seeds_given: bool = False
    stage: str = ""
    account: Account | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    yours: dict[str, Any] = field(default_factory=dict)
    offered: list[Task] = field(default_factory=list)
    borrowed: list[str] = field(default_factory=list)

    @property
    def notice(self) -> str:
        """Markdown that tells the reader what this run used."""
        domains, origins = self.corpus.domains, syntax_origins(self.corpus)
        sentences = [
            f"**{shared.FALLBACK_NOTICE}**" if self.fallback else "",
            f"This page was computed on {escape(named(self.corpus.name))} with the {self.profile} "
            f"profile: {_count(len(self.corpus), 'document')} in {_count(len(domains), 'domain')} "
            f"({escape(', '.join(domains))}), and {_count(len(self.seeds), 'seed')}.",
            "" if self.account or self.borrowed else "It reuses no published result.",
            self.borrowing,
        ]
        if self.corpus.name == "sample":
            sentences.append("The sample is model-written and model-labelled.")
        elif "spacy" in origins:
            sentences.append("The corpus has no dependency trees, so spaCy supplied them.")
        if "rules" in origins:
            sentences.append("**Surface rules stand in for a parser**; install spaCy to use one.")
        return " ".join(filter(None, sentences))

    @property
    def borrowing(self) -> str:
        """Markdown on the published results that stand in for this run's, if any do."""
        stages = chapters(self.borrowed)
        return stages and f"The results of {stages} are the published ones, on GUM."

    @cached_property
    def stamp(self) -> dict[str, Any]:
        """What two stages must share for one to use the other's results."""
        return {
            "corpus": self.corpus.name,
            "checksum": keys.describe([(d, d.split) for d in self.corpus])[0],
            "profile": self.profile,
            "seeds": list(self.seeds),
        }

    def first_seeds(self, count: int) -> tuple[int, ...]:
        """The seeds that the reader gave, or else so many."""
        return self.seeds if self.seeds_given else tuple(range(count))

    def parsed(self, documents: Iterable[Document]) -> list[Document]:
        """The documents, where those without syntax get it if a method comes to read it."""
        # The published results had spaCy's, whether or not it is installed here.
        parser = "spacy" if self.account or model.find_model() else "rules"
        return parsed_on_demand(documents, parser)

    def companion(self, name: str, cut: Callable[[Corpus], Corpus] | None = None) -> Corpus | None:
        """Another named corpus, cut to the profile's domains and then by `cut`.

        It is None if the user chose the corpus, or if it cannot be had.
        """
        if self.named or self.fallback:
            return None
        with warnings.catch_warnings(), redirect_stderr(terminal()):
            warnings.simplefilter("ignore", CorefAdaptWarning)
            try:
                corpus = shared.choose_domains(shared.corpus_for_stages(name), self.profile)
            except CorefAdaptError as error:
                return self.leave_out(f"the comparison on {name}", error)
        corpus = cut(corpus) if cut else corpus
        quick = self.profile == "quick"
        documents = parsed_on_demand(corpus, "rules") if quick else self.parsed(corpus)
        if "rules" in syntax_origins(documents):
            note(f"{name} has no dependency trees; surface rules stand in for a parser.")
        return Corpus(corpus.name, tuple(documents))

    def targets(self, given: Sequence[str], otherwise: Sequence[str]) -> list[Corpus]:
        """The corpora that the reader has `given`, or else those companions that can be had."""
        if given:
            return [shared.corpus_for_stages(str(name)) for name in given]
        return [corpus for name in otherwise if (corpus := self.companion(name))]

    def made_up(self) -> Corpus:
        """A target for a run that has no other corpus: its own, under another guideline."""
        say("**This run has no second corpus,** so its own stands in, without the singletons.")
        return Corpus("made-up", tuple(d.without_singletons() for d in self.corpus))

    def leave_out(self, what: str, cause: CorefAdaptError) -> Any:
        """Go on without something that cannot be had, unless the store depends on it."""
        if "publish" in mode():
            raise cause
        tell(f"Leaving out {what}: {cause}")
        if "verify" in mode():
            sys.exit(0)

    def use(self, **parameters: Any) -> dict[str, Any]:
        """Check parameters and record them with the results. They come back ready for use.

        Of a value such as {"quick": 1, "full": 5}, the profile's is taken.
        """
        ready = {}
        for name, given in parameters.items():
            value = tidy(name, for_profile(given, self.profile))
            # A results folder is passed around, so it holds no path of this machine.
            self.settings[name] = _shortened(value)
            is_usual = is_by_profile(given)  # It may name what this machine lacks.
            ready[name] = value if is_usual else apply_rule(name, value, self.stage, self.corpus)
        if "methods" in ready:
            self.yours.clear()
            self.yours.update(ready["methods"])
            ready["methods"] = self.yours
        return ready

    def defaults(self, stage: str, *names: str) -> dict[str, object]:
        """What these parameters of a stage are unless a reader sets them."""
        return {name: declared(ROOT, stage)[name].default for name in names}

    def encoder(self, name: str) -> str | None:
        """The name of a pretrained encoder, unless it is "none" or cannot be had."""
        if name == "none":
            return None
        try:
            if not self.account:  # Stored results need only its name.
                locate(name)
        except EncoderUnavailable as error:
            return self.leave_out("the pretrained encoder", error)
        return name

    def network(self, name: str, optional: bool = False) -> Continued | None:
        """The network that a parameter asks for, as a method. An `optional` one may be None."""
        # The bundled model learnt from GUM's train split, and so stands for training on that alone.
        name = name or ("english-gum" if self.corpus.name == "gum" else "train")
        if name == "none" and optional:
            return None
        try:
            if not (self.account and name in BUNDLED):  # Stored results need no PyTorch.
                shared.require_network(name)
        except EncoderUnavailable as error:
            if not optional:
                raise
            return self.leave_out("the network", error)
        # A file goes by its whole path, lest one called "english" be taken for the bundled model.
        stored = str(Path(name).absolute()) if Path(name).is_file() else name
        return Continued("neural", "" if name == "train" else stored)

    def with_yours(
        self, runs: pd.DataFrame, tasks: Sequence[Task], finder: Any = None, **columns: Any
    ) -> pd.DataFrame:
        """The chapter's own `runs`, and the rows of the reader's `methods` on these tasks.

        Where mentions must be found, a method that only links gets those of `finder`, or else those
        of the task's own detector. If `runs` name their `resolver`, so do the new rows.
        """
        taken = {*runs["method"], *self.yours}
        for name in sorted(self.yours.keys() & set(runs["method"])):
            other = next(name + "*" * n for n in count(1) if name + "*" * n not in taken)
            self.yours[other] = self.yours.pop(name)
        self.offered.extend(tasks)
        fitted = {name: own for name, own in self.yours.items() if hasattr(own, "fit")}
        elsewhere = {name: own for name, own in self.yours.items() if name not in fitted}
        tasks = _detecting(tasks, finder) if finder else list(tasks)
        # The mentions are in the store, so that a reader's linker need not wait for a finder.
        if self.account and (fitted or mode().keys() & {"publish", "verify"}):
            tasks = with_found_mentions(tasks)
        parts = (fitted, tasks), (elsewhere, _detecting(tasks, Found({})))
        added = [result_rows(own, on, columns, made_by=True) for own, on in parts if own]
        if not added:
            return runs.reset_index(drop=True)
        rows = pd.concat(added)
        for name in rows["method"][rows["finder"] != "own"].unique():
            say(f"{escape(name)} only links, so it gets the mentions of a finder that reads trees.")
        unused = ["finder"] if "resolver" in runs else ["finder", "resolver"]
        return pd.concat([runs, rows.drop(columns=unused)], ignore_index=True)

    def save(self, name: str, runs: pd.DataFrame | None = None) -> None:
        """Write the settings to NAME.json, and any results to NAME.csv and NAME_documents.csv."""
        if "tasks" in mode():  # By now the chapter has offered every one.
            outside.export(self.offered, Path(mode()["tasks"]))
            sys.exit(0)  # papermill takes this for a good end.
        about = {"run": self.stamp, "domains": self.corpus.domains, "settings": self.settings}
        about |= {"stale": self.account.stale if self.account else [], "code": source_version()}
        if runs is None:
            store.write_about(self.results_dir / f"{name}.json", about)
        else:
            store.save_runs(self.results_dir, name, runs, about)

    def about(self, name: str) -> tuple[Path, store.About] | None:
        """Where a stage that ran on this corpus with these seeds left its results, and its record.

        Under the published profile, a stage that has not run here is taken from the published run.
        """
        for folder in self.results_dir, *([self.account.store.folder] if self.account else ()):
            if about := store.read_about(folder / f"{name}.json", self.stamp):
                if self.account:
                    self.account.read[name] = about.get("stale", [])
                    self.account.update()
                return folder, about
        return None

    def load(self, name: str) -> pd.DataFrame | None:
        """What a stage saved, or None unless it ran on this corpus with these seeds."""
        found = self.about(name)
        return store.load_runs(found[0], name) if found else None

    def load_or_borrow(self, name: str) -> pd.DataFrame:
        """What a stage saved in this run, or else its published results, as `notice` then says."""
        if (runs := self.load(name)) is not None:
            return runs
        self.borrowed.append(name)
        return store.read_results(book_root(), name)

    def save_claims(self, name: str, claims: Sequence[Claim]) -> None:
        """Keep the claims that a stage tested, for the page of findings."""
        about = {"run": self.stamp, "claims": [claim.to_state() for claim in claims]}
        store.write_about(self.results_dir / f"{name}_claims.json", about)

    def load_claims(self, stages: Sequence[str] = CLAIMING_STAGES) -> list[Claim]:
        """The claims of those of these stages that ran on this corpus with these seeds."""
        folders = {name: found[0] for name in stages if (found := self.about(name))}
        saved = (store.read_about(f / f"{n}_claims.json", self.stamp) for n, f in folders.items())
        return [Claim.from_state(state) for own in saved if own for state in own["claims"]]


def start(
    corpus: str = "",
    profile: str = "quick",
    domains: Sequence[str] | str = (),
    seeds: Sequence[int] | int = (),
    results_dir: str | Path = "_build/results",
    stage: str = "",
) -> Run:
    """Check a notebook's parameters and load its corpus, with syntax.

    An empty `corpus` means gum, or sample if gum cannot be had. Empty `domains` and `seeds` mean
    the profile's. Given the `stage`'s name, its tables and figures are saved with its results, and
    under the published profile `evaluate` reuses its stored results.
    """
    prepare_kernel()
    with warnings.catch_warnings(record=True) as notes, redirect_stderr(terminal()):
        warnings.simplefilter("always", CorefAdaptWarning)
        loaded, chosen_seeds, fallback = shared.check_settings(
            corpus, profile, domains, seeds, stage
        )
        prepared = Corpus(
            loaded.name, tuple(loaded if stage == shared.OWN else ensure_syntax(loaded))
        )
    # A build has said all this once, before its first stage.
    if shared.FALLBACK_VARIABLE not in os.environ:
        for message in dict.fromkeys(str(each.message) for each in notes):
            tell(f"Note: {message}")
    folder = expanded(str(results_dir))  # papermill reads 2027 as a number.
    if stage:
        export_to(folder, stage)
    account = Account(stage, folder) if profile == "published" else None
    published.current = account.store if account else None
    chosen = bool(corpus), bool(fallback), bool(as_list(seeds))
    return Run(prepared, profile, chosen_seeds, folder, *chosen, stage, account)
