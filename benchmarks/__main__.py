"""Run the benchmarks, print them, and add them to `_build/bench.json`."""

import argparse
import json
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks import kernels, labelling, neural, pipeline, reading, resolving, syntax
from corefadapt.book.build.stages import STAGES
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from corefadapt.runtime.files import replacing

OUTPUT = Path("_build/bench.json")
# These need a pretrained model.
ON_REQUEST = ("syntax", "encoder", "neural")


def main() -> None:
    benchmarks: dict[str, Callable[[], dict[str, Any]]] = {
        "member_sweep": lambda: kernels.member_sweep(options.repeats),
        "scoring": lambda: kernels.scoring(options.repeats),
        "reading": lambda: reading.measure(options.repeats),
        "start_up": lambda: pipeline.start_up(options.repeats),
        "resolving": lambda: resolving.measure(options.repeats),
        "labelling": lambda: labelling.speed(options.repeats),
        "warm_rerun": lambda: pipeline.warm_rerun(options.repeats),
        "quick_book": lambda: pipeline.against_release(options.repeats, options.release),
        "published_book": lambda: pipeline.published_book(options.repeats),
        "published_chapters": lambda: pipeline.published_chapters(
            options.repeats, options.only or [stage.name for stage in STAGES]
        ),
        "added_method": lambda: pipeline.added_method(options.repeats),
        "papers": lambda: pipeline.cold_book(options.full_repeats, "full", pipeline.PAPER_STAGES),
        "two_jobs": lambda: pipeline.two_jobs(options.full_repeats, options.only, options.keep),
        "syntax": syntax.measure,
        "encoder": lambda: resolving.with_encoder(options.repeats),
        "neural": neural.measure,
    }
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", help=f"of {', '.join(benchmarks)}; default: all but the last three"
    )
    parser.add_argument("--repeats", type=int, default=3, help="runs behind each median")
    parser.add_argument(
        "--full-repeats", type=int, default=1, help="the same for papers and two_jobs"
    )
    parser.add_argument(
        "--only", action="append", default=[], metavar="STAGE", help="limit a benchmark to a stage"
    )
    parser.add_argument(
        "--release", type=Path, metavar="CHECKOUT", help="time its quick book against this one's"
    )
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="a new folder for the book that two_jobs builds"
    )
    options = parser.parse_args()
    if min(options.repeats, options.full_repeats) < 1 or not set(options.names) <= set(benchmarks):
        parser.error(f"give 1 or more repeats, and names from: {', '.join(benchmarks)}")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists; give --keep a new folder")

    warnings.simplefilter("ignore", CorefAdaptWarning)
    results = json.loads(OUTPUT.read_text()) if options.names and OUTPUT.exists() else {}
    for name in options.names or [name for name in benchmarks if name not in ON_REQUEST]:
        print(f"{name}: ", end="", flush=True)
        try:
            results[name] = benchmarks[name]()
        except CorefAdaptError as error:
            parser.exit(2, f"{error}\n")
        print(json.dumps(results[name]), flush=True)
        with replacing(OUTPUT) as scratch:
            scratch.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()
