"""The line on a page that says which results were reused, and which were computed."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from corefadapt.report.display import escape
from corefadapt.runtime.cache import source_version
from corefadapt.runtime.parallel import job_count
from corefadapt.runtime.progress import duration
from corefadapt.runtime.resources import DATA
from corefadapt.runtime.terminal import in_notebook, tell
from corefadapt.study.memo import name_some
from corefadapt.study.published import Job, Store, raised

# A build names the store's folder. A publishing one sets the second to "add" or "refresh".
STORE_VARIABLE, PUBLISH_VARIABLE = "COREFADAPT_STORE", "COREFADAPT_PUBLISH"
# In the store, this holds the `source_version` with which `verify` last passed.
VERIFIED = "verified.txt"


class Account:
    """Opens a stage's store, and keeps the line up to date as the notebook runs."""

    def __init__(self, stage: str, results_dir: Path) -> None:
        from IPython.display import display

        folder = Path(os.environ.get(STORE_VARIABLE) or DATA / "results")
        mode = os.environ.get(PUBLISH_VARIABLE)
        self.store = Store(folder, stage, bool(mode), mode == "refresh", self._watch)
        _ = self.store.entries  # A damaged store is refused before any work.
        self._asked = results_dir / f"{stage}.keys"
        # The stages whose tables the page reads, each with the families that are stale in it.
        self.read: dict[str, list[str]] = {}
        verified = folder / VERIFIED
        self._unverified = verified.is_file() and verified.read_text().strip() != source_version()
        self._line = (
            display({"text/plain": ""}, raw=True, display_id=True) if in_notebook() else None
        )
        self.update()

    @property
    def stale(self) -> list[str]:
        """The families that have changed since a result on this page was stored."""
        own = (raised(self.store.entries[key]) for key in self.store.reused)
        return sorted(set().union(*own, *self.read.values()))

    @property
    def text(self) -> str:
        """Markdown on the run so far."""
        store, sentences = self.store, []
        if store.reused or store.computed:
            labels = name_some([job.label for job in store.computed.values()], 8)
            sentences.append(
                f"Of this page's results, each one method on one task, {len(store.reused):,} were "
                f"reused from the published run and {len(store.computed):,} were computed"
                + (f" ({escape(labels)})." if labels else ".")
            )
        if self.read:
            stages = ", ".join(f"`{stage}`" for stage in self.read)
            sentences.append(f"This page reuses the results of {stages}.")
        rest = "The rest of it" if sentences else "This page reuses no stored result: all of it"
        sentences.append(f"{rest} was computed in this run.")
        if self.stale:
            count = sum(bool(raised(store.entries[key])) for key in store.reused)
            sentences.append(
                f"**{f'{count:,}' if count else 'Some'} of the reused results are stale:** they "
                f"come from an earlier version of the {' and the '.join(self.stale)}, and today's "
                "would give other figures."
            )
        if self._unverified and store.reused:
            sentences.append(
                "The library's code has changed since the stored results were last verified; "
                "`corefadapt verify` checks them."
            )
        return " ".join(sentences)

    def update(self, news: str = "") -> None:
        if self._line:
            text = f"{self.text} {escape(news)}".strip()
            self._line.update({"text/markdown": text, "text/plain": text}, raw=True)

    def _watch(self, missing: Sequence[Job]) -> None:
        if missing:
            tell(f"{self.store.stage}: {(news := self._forecast(missing))}")
        self.update(news if missing else "")
        if self.store.publishing:
            self._asked.write_text("\n".join({*self.store.reused, *self.store.computed}))

    def _forecast(self, missing: Sequence[Job]) -> str:
        tasks = Counter(job.label for job in missing)
        listed = name_some([f"{label} ({n} task{'s' * (n > 1)})" for label, n in tasks.items()], 8)
        if (seconds := self.store.seconds_for(missing)) is None:
            return f"Not among the published results: {listed}. The first task will show how long."
        cores = min(job_count(), len(missing))
        return (
            f"Not among the published results: {listed}. Going by similar ones, computing them "
            f"takes about {duration(seconds / cores)} with {cores} job{'s' * (cores > 1)}."
        )
