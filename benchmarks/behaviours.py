"""Sentences that any reader gets right, and the share of each kind that a model does.

The texts in `sentences/` were written and labelled by a language model that had not seen what
`english` is taught from. `dev` served for design. A case is right if the {pronoun}'s chain has
its [antecedent] and none of the <others>. Run `python -m benchmarks.behaviours MODEL SPLIT`.
"""

import argparse
import json
import re
import warnings
from collections import defaultdict
from pathlib import Path

from corefadapt import CorefAdaptWarning, Model, load_model

_OPENER = {"]": "[", "}": "{", ">": "<"}


def cases(split: str) -> dict[str, list[str]]:
    """The marked texts of each behaviour."""
    text = (Path(__file__).with_name("sentences") / f"{split}.txt").read_text(encoding="utf-8")
    sections = (section.strip().splitlines() for section in re.split("(?m)^# ", text)[1:])
    return {name: [case.replace("\\n", "\n") for case in own] for name, *own in sections}


def is_right(model: Model, case: str) -> bool:
    text, starts, marked = "", [], defaultdict(set)
    for character in case:
        if character in _OPENER.values():
            starts.append(len(text))
        elif character in _OPENER:
            marked[_OPENER[character]].add((starts.pop(), len(text)))
        else:
            text += character
    found = model.resolve(text, speakers=False)
    chain = set[tuple[int, int]]()
    for spans in ([found.text.characters(m) for m in own] for own in found.chains()):
        if marked["{"].intersection(spans):
            # GUM counts the 's as part of a name.
            chain = {(a, b - 2 * text.endswith(("'s", "’s"), a, b)) for a, b in spans}
    return marked["["] <= chain and not marked["<"] & chain


def measure(model: str = "english", split: str = "test") -> dict[str, float]:
    """The percentage that is right, for each behaviour."""
    loaded = load_model(model)
    return {
        name: 100 * sum(is_right(loaded, case) for case in own) / len(own)
        for name, own in cases(split).items()
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.behaviours", description=__doc__)
    parser.add_argument("model", nargs="?", default="english")
    parser.add_argument("split", nargs="?", default="test", choices=("dev", "test"))
    warnings.simplefilter("ignore", CorefAdaptWarning)
    print(json.dumps(measure(**vars(parser.parse_args()))))
