"""Train one of the bundled models, and record the documents that it learnt from.

python data/models/train.py english-gum|multilingual|english
"""

import argparse
import json
import os
from dataclasses import replace
from pathlib import Path

from lessons import by_rule, spliced

from corefadapt import Document, Model, load_corpus, load_model, train
from corefadapt.resolvers.fitting import shuffled
from corefadapt.resolvers.network.encoder.source import MULTILINGUAL, SUGGESTED
from corefadapt.resolvers.network.training import snippets
from corefadapt.runtime.files import sha256
from corefadapt.study.tasks import about_so_many

FOLDER = Path(__file__).parent
ENCODERS = {"english-gum": SUGGESTED, "multilingual": MULTILINGUAL}
# The most words of each train split, so that no corpus drowns the others. 0 takes them all.
WORDS = {"gum": 0, "ontogum": 0, "litbank": 0, "craft": 280_000, "mudoco": 70_000, "tne": 0}
LESSONS = {
    "coordination": 600, "cataphora": 400, "gender": 350, "many people": 200, "empty it": 250,
    "quotations": 450,
}  # fmt: skip
SNIPPETS, SPLICED, RATE, PASSES = 700, 120, 0.0012, 6


def train_split(name: str) -> list[Document]:
    documents = [replace(d, done=True) for d in load_corpus(name) if d.split == "train"]
    return about_so_many(shuffled(documents, 0), WORDS[name]) if WORDS[name] else documents


def english(corpora: dict[str, list[Document]]) -> Model:
    """`english-gum`, trained on. Short texts join GUM, lest it forget how to read them."""
    source, gum = load_model("english-gum"), corpora["gum"]
    short = [*snippets(gum, SNIPPETS, 0), *spliced(gum, SPLICED)]
    short += [text for lesson, count in LESSONS.items() for text in by_rule(source, lesson, count)]
    marked = corpora | {"gum": gum + [replace(text, done=True) for text in short]}
    marked["litbank"] = 2 * corpora["litbank"]  # GUM's texts come twice too, as OntoGUM's.
    return source.adapt(marked, any_language=True, rate=RATE, passes=PASSES)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train one of the bundled models.")
    parser.add_argument("name", choices=[*ENCODERS, "english"])
    name = parser.parse_args().name
    os.environ["COREFADAPT_JOBS"] = "1"  # More threads round differently.
    corpora = {corpus: train_split(corpus) for corpus in (["gum"] if name in ENCODERS else WORDS)}
    if name in ENCODERS:
        model = train(corpora["gum"], method="neural", encoder=ENCODERS[name])
    else:
        model = english(corpora)
    model.save(path := FOLDER / f"{name}.model")
    names = {corpus: sorted(d.name for d in own) for corpus, own in corpora.items()}
    record = json.dumps({"sha256": sha256(path), "documents": names}, indent=0)
    path.with_suffix(".json").write_text(f"{record}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
