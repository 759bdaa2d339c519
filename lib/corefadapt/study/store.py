"""The results folder, through which the stages pass tables and claims to later ones.

STAGE.csv is the summary and STAGE_documents.csv has the counts behind it. STAGE.json says which
run made them, and with which settings, so that one run never reports another's results as its own.
"""

import io
import json
import lzma
import os
import re
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.files import expanded, text_cell, write_recorded
from corefadapt.study import results

About = dict[str, Any]
# A results folder, or a chapter's download.
Place = Path | zipfile.Path

# What has become of earlier releases' stages. Their result folders open under those names.
RENAMED = {
    "beyond_ensemble": "better_ensemble",
    "beyond_ranker": "ranker",
    "beyond_transfer": "what_shifts",
    "what_to_label": "a section of what_adapts",
    "beyond": "ranker, better_ensemble, what_shifts and what_adapts",
    "run_record": "a page of every build",
}


def _plain(value: object) -> object:
    """What JSON keeps of a number of NumPy's, or of a user's object."""
    if isinstance(value, np.generic):
        return value.item()
    return getattr(value, "__name__", None) or getattr(value, "name", type(value).__name__)


def write_about(path: Path, about: About) -> None:
    """Write a stage's stamp and settings, and whatever else describes its results."""
    write_recorded(path.parent, path.name, json.dumps(about, indent=1, default=_plain).encode())


def read_about(path: Place, stamp: About | None = None) -> About | None:
    """What `write_about` wrote, unless it is missing or has another stamp."""
    try:
        about = json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
    ours = isinstance(about, dict) and "run" in about and stamp in (None, about["run"])
    return about if ours else None


def _cell(value: object) -> str:
    return text_cell(value) if isinstance(value, str) else str(value)


def _as_csv(frame: pd.DataFrame) -> bytes:
    """As `to_csv` would write it. Values repeat, so each distinct one is spelt just once."""
    columns = []
    for name, values in frame.items():
        codes, distinct = pd.factorize(values)
        spell = "{:.15g}".format if values.dtype.kind == "f" else _quoted
        cells = [*map(spell, distinct.tolist()), ""]  # A missing value has the code -1.
        columns.append([_quoted(name), *np.array(cells, object)[codes].tolist()])
    return "".join(f"{','.join(row)}\n" for row in zip(*columns, strict=True)).encode()


def _quoted(value: object) -> str:
    cell = _cell(value)
    return '"' + cell.replace('"', '""') + '"' if re.search('[,"\r\n]', cell) else cell


def scores_as_csv(runs: pd.DataFrame) -> bytes:
    """The F1 of each condition, domain, seed and metric."""
    return _as_csv(results.summarise(runs))


def save_runs(folder: Path, name: str, runs: pd.DataFrame, about: About) -> None:
    """Write a stage's summary, its per-document counts and what made them."""
    # CSV has no types: without these, a domain called "2001" or "NA" would not come back.
    levels = {
        column: {_cell(value): value for value in runs[column].dropna().unique()}
        for column in runs.select_dtypes(exclude="number")
    }
    write_recorded(folder, f"{name}.csv", scores_as_csv(runs))
    write_recorded(folder, f"{name}_documents.csv", _as_csv(runs))
    types = runs.dtypes.astype(str).to_dict()
    write_about(folder / f"{name}.json", about | {"types": types, "levels": levels})


def load_runs(folder: Place, name: str) -> pd.DataFrame | None:
    """The per-document counts of a stage, if the folder has them."""
    about, plain = read_about(folder / f"{name}.json"), f"{name}_documents.csv"
    path = next((folder / n for n in (plain, f"{plain}.xz") if (folder / n).is_file()), None)
    if about is None or "levels" not in about or path is None:
        return None
    try:
        table = path.read_bytes() if path.name == plain else lzma.decompress(path.read_bytes())
    except (lzma.LZMAError, zipfile.BadZipFile) as error:
        raise CorefAdaptError(f"{path}: damaged ({error}); copy or download it again") from error
    levels = about["levels"]
    numeric = {column: kind for column, kind in about["types"].items() if column not in levels}
    runs = pd.read_csv(
        io.BytesIO(table),
        dtype=numeric | dict.fromkeys(levels, str),
        keep_default_na=False,
        na_values={column: [""] for column in numeric},
    )
    return runs.assign(**{column: runs[column].map(values) for column, values in levels.items()})


def read_results(folder: str | os.PathLike[str], stage: str = "") -> pd.DataFrame:
    """A stage's per-document counts.

    `folder` is a results folder, the book or checkout that holds one, a chapter's download, or a
    STAGE_documents.csv.xz. The last two need no `stage`.
    """
    path = expanded(folder)
    places: list[Place] = [path, path / "results", path / "data" / "results"]
    if path.is_file():
        places = [zipfile.Path(path) if zipfile.is_zipfile(path) else path.parent]
        names = [own.name for own in places[0].iterdir()] if path.suffix == ".zip" else [path.name]
        stage = stage or "".join(re.findall(r"(\w+)_documents\.csv", " ".join(names))[:1])
    for place in places:
        if (runs := load_runs(place, stage)) is not None:
            return runs
    name = stage or "STAGE"
    remedy = f"that stage is now {RENAMED[stage]}" if stage in RENAMED else "run the stage"
    raise CorefAdaptError(
        f"{folder}: no {name}_documents.csv with its {name}.json; "
        + (remedy if stage else "name the stage")
    )


def compare_results(
    first: str | os.PathLike[str],
    second: str | os.PathLike[str],
    stage: str,
    metric: str = "conll",
    *,
    draws: bool = False,
) -> pd.DataFrame:
    """The first folder less the second, for each condition, on the documents that both tested.

    A column with one value in each folder, such as the setting that was changed, is ignored.
    """
    sides = [read_results(folder, stage) for folder in (first, second)]
    shared = [c for c in results.conditions(sides[0]) if c in sides[1]]
    by = ["method", *(c for c in shared if any(side[c].nunique() > 1 for side in sides))]
    if all(side["corpus"].nunique() == 1 for side in sides):
        sides = [side.assign(corpus="") for side in sides]
    else:
        by.insert(0, "corpus")
    both = pd.concat([side.assign(folder=place) for place, side in enumerate(sides)])
    rows = {
        key: results.contrast(group, {"folder": 0}, {"folder": 1}, metric, draws=draws)
        for key, group in both.groupby(by, dropna=False, sort=False)
        if group.duplicated(["domain", "document", "seed"]).any() and group["folder"].nunique() > 1
    }
    if not rows:
        raise CorefAdaptError(f"{first} and {second} tested no document under the same conditions")
    return pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows, names=by))
