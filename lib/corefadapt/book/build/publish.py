"""Executing stages under the published profile, and storing their pages and results.

Run it in a checkout: `python -m corefadapt.book.build.publish [--refresh] [STAGE ...]`.
"""

import base64
import json
import re
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from nbformat import NotebookNode

from corefadapt.book.build import notebooks
from corefadapt.book.build.checks import Request, check_request
from corefadapt.book.build.folder import result_files
from corefadapt.book.build.schedule import run_stages
from corefadapt.book.build.stages import STAGES, Stage, select
from corefadapt.data.annotate.model import installed_model
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime import parallel
from corefadapt.runtime.files import replacing, scratch_folder
from corefadapt.runtime.resources import ROOT
from corefadapt.runtime.terminal import tell
from corefadapt.study.published import Store, raised
from corefadapt.study.versions import PARSER

MACHINE_PATH = re.compile(r"(?<![\w.:/<-])/(?:home|Users|root|tmp|var|opt|usr|mnt|work)/[\w.-]+")


def publish(
    only: Sequence[str] = (),
    refresh: bool = False,
    root: Path = ROOT,
    stages: Sequence[Stage] = STAGES,
) -> None:
    """Store each stage as it finishes. Only missing results are computed, or stale ones too."""
    chosen, mode = select(stages, only), "refresh" if refresh else "add"
    names = [stage.name for stage in chosen]
    workers = parallel.job_count(), parallel.scheduler()
    request = Request({"profile": "published"}, only, *workers, {"publish": mode})
    request = check_request(request, root, names)
    with (
        scratch_folder() as staging,
        closing(run_stages(chosen, request, root, staging, root / "_build")) as finished,
    ):
        for stage, page in finished:
            _store(stage, page, staging / "results", root)
    if later := [s.name for s in stages if s.name not in names and {*names} & {*s.after}]:
        tell(f"If its results have changed, also publish what follows it: {', '.join(later)}")


def _store(stage: str, page: NotebookNode, results: Path, root: Path) -> None:
    shown = json.dumps([_without_images(output) for output in notebooks.outputs(page)])
    if found := MACHINE_PATH.search(shown.replace("\\n", " ")):
        raise CorefAdaptError(f"an output of {stage} shows the path {found[0]}; stop printing it")
    store = Store(root / "data" / "results", stage)
    files = {name: (results / name).read_bytes() for name in result_files(results, [stage])}
    files.pop(f"{stage}.csv", None)  # It follows from the counts.
    if stage == "index":  # Its figure is the README's too.
        (figure,) = (o.data for o in notebooks.outputs(page) if "image/png" in o.get("data", ()))
        files["headline.png"] = base64.b64decode(figure["image/png"])
    asked = results / f"{stage}.keys"
    keys = asked.read_text().split() if asked.is_file() else []
    store.rewrite(keys, files.pop(f"{stage}_documents.csv", None))
    for name in set(result_files(store.folder, [stage])) - set(files):
        (store.folder / name).unlink()
    for name, content in files.items():
        with replacing(store.folder / name) as scratch:
            scratch.write_bytes(content)
    notebooks.write(page, root / "notebooks" / f"{stage}.ipynb")
    if stale := sum(bool(raised(store.entries[key])) for key in keys):
        tell(f"{stage} keeps {stale} stale results; `make publish REFRESH=1` computes them again")


def _without_images(output: NotebookNode) -> object:
    return output.get("text") or {k: v for k, v in output.data.items() if k != "image/png"}


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", metavar="STAGE", help="default: all")
    parser.add_argument("--refresh", action="store_true", help="compute stale results again")
    options = parser.parse_args()
    try:
        if installed_model() != PARSER:  # The keys name it.
            raise CorefAdaptError(f"publishing needs spaCy with its model {PARSER}; install those")
        publish(options.stages, options.refresh)
    except CorefAdaptError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    print("Stored notebooks/*.ipynb and data/results/. Review them, then commit.")
