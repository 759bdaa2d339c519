"""The labelling page: how soon it opens and shows an edit, and whether its doubts find mistakes.

Run `python -m benchmarks.labelling [speed] [refusal] [doubts]`; it prints JSON lines.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any

from benchmarks.commands import COMMAND
from benchmarks.timing import timed
from corefadapt import CorefAdaptError, Document, Mention, Text, load_corpus, load_model
from corefadapt.data.guidelines import Guidelines
from corefadapt.tools.editor.drafts import Draft, drafted
from corefadapt.tools.editor.page import MOST_WORDS, labelling_page

if TYPE_CHECKING:
    from playwright.sync_api import Browser

WORDS = 10_000
# The keys that prepare each edit, and the key that makes it. The first mention is in the longest
# chain, so that splitting, merging and deleting it redraw the whole text.
EDITS = {
    "pick": ([], "ArrowDown"),
    "move": (["ArrowDown"], "a"),
    "resize": (["ArrowDown"], "]"),
    "make": (["End", "Shift+ArrowLeft"], "n"),
    "delete": (["ArrowDown"], "Delete"),
    "split_longest": (["ArrowDown", "."], "s"),
    "merge_longest": (["ArrowDown", "m"], "a"),
    "delete_longest": (["ArrowDown"], "Shift+Delete"),
    "undo_that": (["ArrowDown", "Shift+Delete"], "Control+z"),
}
# A task that is queued in a frame's callback runs once that frame has been laid out and painted.
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
STOPWATCH = f"""
addEventListener("keydown", (key) => {{
  window.shown = {PAINTED}.then(() => performance.now() - key.timeStamp);
}});
addEventListener("load", () => (window.shown = {PAINTED}.then(() => performance.now())));
"""


def long_document(size: int) -> Document:
    """The sample's texts end to end, repeated up to `size` words. Their first chains are one."""
    words: list[str] = []
    starts: list[int] = []
    mentions: list[Mention] = []
    labels: list[object] = []
    sample = load_corpus("sample")
    while len(words) < size:
        for document in sample:
            before = len(words)
            if before < size:
                words += document.text.words
                starts += [before + start for start in document.text.sentence_starts]
                mentions += [Mention(before + m.start, before + m.end) for m in document.mentions]
                labels += [label and (before, label) for label in document.labels]
    whole = Document("long", "sample", Text(tuple(words), tuple(starts))).with_mentions(mentions)
    return whole.with_labels(labels)


def _visit(browser: "Browser", page: Path) -> tuple[dict[str, float], dict[str, float]]:
    """Milliseconds to open the page in a fresh profile, and then to show each edit.

    The second result is the processor time of the page's thread, which a busy machine changes less.
    """
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        tab = context.new_page()
        tab.add_init_script(STOPWATCH)
        tab.goto(page.as_uri())
        times = {"open": tab.evaluate("shown")}
        meter, work = context.new_cdp_session(tab), {}
        meter.send("Performance.enable", {"timeDomain": "threadTicks"})

        def worked() -> float:
            metrics = meter.send("Performance.getMetrics")["metrics"]
            return 1000 * next(m["value"] for m in metrics if m["name"] == "TaskDuration")

        undo = tab.get_by_role("button", name="Undo")
        for name, (before, key) in EDITS.items():
            for own in "Escape", *before, key:
                start = worked()
                tab.keyboard.press(own)
                times[name], work[name] = tab.evaluate("shown"), worked() - start
            if name not in ("pick", "undo_that"):
                if undo.get_attribute("aria-disabled") == "true":
                    raise RuntimeError(f"{name} made no edit: {tab.inner_text('#status')}")
                tab.keyboard.press("Control+z")
    return times, work


def _medians(visits: Sequence[dict[str, float]]) -> dict[str, int]:
    return {name: round(median(visit[name] for visit in visits)) for name in visits[0]}


def speed(repeats: int = 5, size: int = WORDS) -> dict[str, Any]:
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        raise CorefAdaptError("this benchmark needs Chromium on the path")
    document = long_document(size)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        page = Path(scratch, "long.html")
        page.write_text(labelling_page([Draft(document)], "long.jsonl", Guidelines()), "utf-8")
        browser = driver.chromium.launch(executable_path=program)
        times, work = zip(*(_visit(browser, page) for _ in range(repeats)), strict=True)
    return {
        "words": len(document.text.words),
        "mentions": len(document.mentions),
        "longest_chain": max(map(len, document.chains())),
        "milliseconds": _medians(times),
        "processor_milliseconds": _medians(work),
    }


def refusal() -> dict[str, float]:
    """Seconds until the command refuses a text of so many words."""
    seconds = {}
    with tempfile.TemporaryDirectory() as scratch:
        for size in MOST_WORDS + 4, 200_000, 10_000_000:
            Path(scratch, "long.txt").write_text("Ada met him. " * (size // 4))
            command = [COMMAND, "label", f"{scratch}/long.txt", "-o", f"{scratch}/long.html"]
            taken, ended = timed(lambda c=command: subprocess.run(c, capture_output=True))
            if b"split it" not in ended.stderr:
                raise RuntimeError(f"{size} words were not refused: {ended.stderr!r}")
            seconds[str(size)] = round(taken, 1)
    return seconds


def doubts(model: str = "english", every: int = 1) -> dict[str, Any]:
    """On GUM's dev split, how the doubted mentions overlap the misplaced ones.

    Only spans that the key has count. One is misplaced if its chain has no earlier mention of its
    entity, though it follows something there or the draft has such a mention elsewhere.
    """
    drafter, counts = load_model(model), Counter[tuple[bool, bool]]()
    for key in [d for d in load_corpus("gum") if d.split == "dev"][::every]:
        draft = drafted(key, drafter)
        entity_of = dict(zip(key.mentions, key.labels, strict=True))
        doubted = {doubt.mention for doubt in draft.doubts}
        seen: set[tuple[int, int]] = set()
        for mention, chain in zip(draft.document.mentions, draft.document.labels, strict=True):
            if (entity := entity_of.get(mention)) is not None:
                is_new = all(chain != own and entity != other for own, other in seen)
                counts[mention[:2] in doubted, not is_new and (chain, entity) not in seen] += 1
                seen.add((chain, entity))
    flagged, found = counts[True, True] + counts[True, False], counts[True, True]
    return {
        "mentions": counts.total(),
        "share_doubted": round(flagged / counts.total(), 3),
        "misplaced_if_doubted": round(found / flagged, 3),
        "misplaced_if_not": round(counts[False, True] / (counts.total() - flagged), 3),
        "share_of_misplaced_that_is_doubted": round(found / (found + counts[False, True]), 3),
    }


def main() -> None:
    parts = {"speed": speed, "refusal": refusal, "doubts": doubts}
    parser = argparse.ArgumentParser("python -m benchmarks.labelling", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; default: the first two")
    names = parser.parse_args().parts or ["speed", "refusal"]
    if not set(names) <= set(parts):
        parser.error(f"choose from: {', '.join(parts)}")
    for name in names:
        print(json.dumps({name: parts[name]()}), flush=True)


if __name__ == "__main__":
    main()
