"""The parameters that every stage shares: which corpus, which domains and which seeds."""

import os
from dataclasses import replace
from functools import cache

from corefadapt.book.chapter.rules import as_domains, as_list
from corefadapt.data.datasets import CorpusUnavailable, load_corpus
from corefadapt.data.datasets.download import fetch
from corefadapt.data.datasets.registry import SOURCES, checksums
from corefadapt.data.document import Corpus
from corefadapt.errors import CorefAdaptError, check_choice
from corefadapt.resolvers.network.encoder.source import SUGGESTED, EncoderUnavailable, locate
from corefadapt.resolvers.network.resolver import Neural
from corefadapt.runtime.memory import collector_paused
from corefadapt.runtime.sharing import shared
from corefadapt.runtime.terminal import tell
from corefadapt.study.keys import describe

# "published" has the settings of "full", and reuses the stored results.
PROFILE_SEEDS = {"quick": (0,), "full": (0, 1, 2, 3, 4), "published": (0, 1, 2, 3, 4)}
QUICK_GENRES = ("academic", "conversation", "fiction", "interview", "news", "whow")
# This stage takes a corpus as it is: whole, and with no syntax.
OWN = "your_corpus"

# The build tries for GUM once and passes on a failure, so that all its pages use one corpus.
FALLBACK_VARIABLE = "COREFADAPT_FALLBACK"
FALLBACK_NOTICE = (
    "GUM could not be had, so this run used the small bundled corpus, sample. "
    "Its scores illustrate the methods and are not findings."
)


def choose_seeds(profile: str, seeds: object) -> tuple[int, ...]:
    """The seeds asked for, or else the profile's."""
    check_choice("profile", profile, PROFILE_SEEDS)
    given = [str(seed) for seed in as_list(seeds)]
    if not all(seed.isdecimal() and int(seed) < 2**31 for seed in given):
        raise CorefAdaptError(
            f"bad seeds {seeds!r}; give whole numbers from 0 to {2**31 - 1}, such as [0, 1]"
        )
    return tuple(dict.fromkeys(map(int, given))) or PROFILE_SEEDS[profile]


def choose_domains(corpus: Corpus, profile: str, domains: object = ()) -> Corpus:
    """Cut a corpus to the domains asked for, or else to the profile's."""
    if given := as_domains(domains, corpus.domains):
        return corpus.select(*given)
    if profile != "quick":
        return corpus
    if corpus.name in ("gum", "ontogum") and set(QUICK_GENRES) <= set(corpus.domains):
        return corpus.select(*QUICK_GENRES)
    grouped = corpus.by_domain()
    largest_first = sorted(grouped, key=lambda domain: -len(grouped[domain]))
    return corpus.select(*largest_first[: len(QUICK_GENRES)])


def corpus_for_stages(name: str) -> Corpus:
    """A corpus without the lines that it was read from, which are half its size."""
    if name not in SOURCES:
        return _read(name)
    fetch(name, SOURCES[name], checksums(name))
    return _pinned(name)


@cache
def _pinned(name: str) -> Corpus:
    """A download's content is pinned, so it is read once for all stages."""
    return shared(_read, name, checksums(name))


def _read(name: str, pinned_by: object = None) -> Corpus:
    with collector_paused():
        loaded = load_corpus(name)
    corpus = Corpus(loaded.name, tuple(replace(document, source="") for document in loaded))
    if pinned_by:  # Its keys are then cached with it.
        describe(corpus.documents), corpus.fingerprint
    return corpus


def require_network(name: str) -> None:
    """Raise `EncoderUnavailable` unless the network that a parameter names can run here."""
    if name == "none":
        raise EncoderUnavailable("network is none; leave that out, or use the published profile")
    Neural()
    if name in ("", "train", "english", "english-gum"):
        locate(SUGGESTED)


def check_settings(
    corpus: object, profile: str, domains: object, seeds: object, stage: str = ""
) -> tuple[Corpus, tuple[int, ...], str]:
    """The corpus, the seeds, and why sample stands in for GUM. Only an empty `corpus` lets it."""
    chosen_seeds, fallback = choose_seeds(profile, seeds), ""
    may_fall_back = not corpus and profile != "published"
    try:
        if may_fall_back and (reason := os.environ.get(FALLBACK_VARIABLE)):
            raise CorpusUnavailable(reason)
        loaded = corpus_for_stages(str(corpus or "gum"))
    except CorpusUnavailable as error:
        if not may_fall_back:
            raise
        loaded, fallback = corpus_for_stages("sample"), str(error)
        if FALLBACK_VARIABLE not in os.environ:  # A build says this once, before its first stage.
            tell(f"{FALLBACK_NOTICE}\n  {fallback}")
    return (
        choose_domains(loaded, "full" if stage == OWN else profile, domains),
        chosen_seeds,
        fallback,
    )
