import re
import time
from dataclasses import replace
from pathlib import Path

import pytest

from corefadapt import (
    CorefAdaptError,
    Document,
    Model,
    load_corpus,
    load_model,
    score,
    train,
    write,
)
from corefadapt.resolvers.mentions import detect
from corefadapt.resolvers.mentions.detect import MentionDetector
from corefadapt.resolvers.ranker import resolver as ranker
from corefadapt.tools.cli import main, models

FIXTURES = Path(__file__).parents[1] / "fixtures"
STORED = FIXTURES / "model-v1" / "recommended.model"
without_singletons = Document.without_singletons


def people_only(document):
    """The same text under guidelines that mark only the entities called I, you, he or she."""
    people = {
        label
        for mention, label in zip(document.mentions, document.labels, strict=True)
        if document.text.quote(mention).lower() in {"i", "you", "he", "she", "his", "her"}
    }
    kept = {m: n for m, n in zip(document.mentions, document.labels, strict=True) if n in people}
    return document.with_mentions(kept).with_labels(kept.values())


def spans_only(document):
    return document.with_mentions(document.mentions)


def found(model, documents):
    return [model.resolve(document, "detect") for document in documents]


def smallest_chain(model, documents):
    return min(len(chain) for document in found(model, documents) for chain in document.chains())


@pytest.fixture(scope="module")
def model():
    return load_model(STORED)


@pytest.fixture(scope="module")
def parts(sample):
    domains = sample.by_domain()
    return domains["fiction"][3:8] + domains["dialogue"][:5], domains["fiction"][8:]


@pytest.fixture(scope="module")
def without(model, parts):
    return model.adapt(map(without_singletons, parts[0]))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(*arguments, status=0):
        returned, printed = main(list(map(str, arguments))), capsys.readouterr()
        assert returned == status, printed.err
        return printed

    return command


@pytest.mark.parametrize("mentions_only", [False, True])
def test_a_stored_model_learns_other_guidelines_and_is_not_changed(model, parts, mentions_only):
    labelled, test = ([people_only(d) for d in part] for part in parts)
    before = found(model, test)
    after = found(model.adapt(labelled, mentions_only=mentions_only), test)
    assert score(test, after)["conll"] > score(test, before)["conll"] + 0.1
    assert found(model, test) == before


def test_singletons_follow_the_labelled_chains_and_bare_spans_have_no_say(model, without, parts):
    labelled, test = parts
    assert (smallest_chain(model, test), smallest_chain(without, test)) == (1, 2)
    assert smallest_chain(without.adapt(labelled), test) == 1
    assert smallest_chain(without.adapt(map(spans_only, labelled), mentions_only=True), test) == 2


def test_unlabelled_documents_change_nothing(model, without, parts):
    labelled, test = parts
    blank = [document.with_mentions([]) for document in test]
    with pytest.warns(UserWarning, match="skipped 2 labelled document"):
        adapted = model.adapt([*map(without_singletons, labelled), *blank])
    assert found(adapted, test) == found(without, test)


def test_mentions_only_neither_reads_nor_changes_the_links(model, parts):
    labelled, test = [without_singletons(d) for d in parts[0]], parts[1]
    chained, bare = (
        model.adapt(documents, mentions_only=True)
        for documents in (labelled, map(spans_only, labelled[::-1]))
    )
    assert found(chained, test) == found(bare, test)
    assert bare.links(test[0], "gold") == model.links(test[0], "gold")


def test_only_found_mentions_go_to_the_ranker_that_met_false_alarms(model, without, parts):
    labelled, document = [without_singletons(d) for d in parts[0]], parts[1][0]
    single = Model("recommended", model._resolver.adapt(labelled), without._detector)
    assert without.links(document, "gold") == single.links(document, "gold")
    doubtful, eager = (
        sum(link["probability"] for link in own.links(document, "detect"))
        for own in (without, single)
    )
    assert doubtful < eager


def test_a_lone_document_teaches_no_words_and_no_false_alarms(model, parts, monkeypatch):
    for limit, least in ("min_data_in_leaf", 2), ("min_sum_hessian_in_leaf", 0.01):
        monkeypatch.setitem(detect._CORRECTING, limit, least)  # The document is short.
    lone = [without_singletons(parts[0][0])]
    adapted, document = model.adapt(lone), parts[1][0]
    single = Model("recommended", model._resolver.adapt(lone), adapted._detector)
    assert adapted.links(document, "detect") == single.links(document, "detect")
    splits = adapted._detector.trees.feature_importance()
    assert splits.any()
    assert not splits[: len(adapted._detector.tables)].any()


def test_a_model_adapted_twice_survives_saving(without, parts, tmp_path):
    twice = without.adapt([without_singletons(parts[0][0])])
    twice.save(tmp_path / "model")
    loaded, document = load_model(tmp_path / "model"), parts[1][0]
    for mentions in "gold", "detect":
        assert loaded.links(document, mentions) == twice.links(document, mentions)


def test_training_with_a_small_target_is_training_and_then_adapting(sample, monkeypatch):
    monkeypatch.setattr(ranker, "should_pool", lambda *_: False)
    sources, target = sample[:2], [without_singletons(d) for d in sample[20:22]]
    together, in_turn = train(sources, target), train(sources).adapt(target)
    assert together.links(sample[25], "detect") == in_turn.links(sample[25], "detect")


def test_false_alarms_are_added_as_singletons_and_the_chains_stay(sample):
    labelled = [without_singletons(sample[20]), sample[21].with_mentions([])]
    padded = MentionDetector().fit(sample[:5]).adapt(labelled).with_false_alarms(labelled)
    for before, after in zip(labelled, padded, strict=True):
        assert len(after.mentions) > len(before.mentions)
        assert without_singletons(after) == before


def test_the_network_adapts_through_the_same_call(sample, tmp_path):
    pytest.importorskip("torch")
    from corefadapt.resolvers.network.resolver import Neural

    bare = [replace(d, text=replace(d.text, syntax=None)) for d in sample[:2]]
    network = train(bare[:1], method=Neural(str(FIXTURES / "encoder"), epochs=1))
    adapted = network.adapt([without_singletons(bare[1])])
    adapted.save(tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert (loaded.method, loaded._resolver.keeps_singletons) == ("neural", False)
    links = [own.links(bare[1], "gold") for own in (loaded, adapted, network)]
    assert links[0] == links[1] != links[2]


def test_what_cannot_be_adapted_or_learnt_from_is_refused(model, sample):
    with pytest.raises(CorefAdaptError, match="adaptive model cannot be adapted"):
        load_model(STORED.with_name("adaptive.model")).adapt(sample[:1])
    with pytest.raises(CorefAdaptError, match="--mentions-only"):
        model.adapt([spans_only(sample[0])])
    for empty in [], [sample[0].with_mentions([])]:
        with pytest.raises(CorefAdaptError, match="no labelled document marks a mention"):
            model.adapt(empty, mentions_only=True)


def test_the_estimate_scores_each_document_with_a_model_that_has_not_seen_it(run, model, parts):
    pair = [people_only(document) for document in parts[0][:2]]
    write(pair, "two.conllu")
    printed = run("adapt", STORED, "two.conllu", "-o", "new", "--estimate").out
    crossed = [model.adapt([pair[1 - i]]).resolve(pair[i], "detect") for i in (0, 1)]
    expected = [
        score(pair, r, drop_singletons=True)["conll"] for r in (found(model, pair), crossed)
    ]
    assert re.findall(r"\d+\.\d", printed) == [f"{100 * value:.1f}" for value in expected]
    assert found(load_model("new"), pair) == found(model.adapt(pair), pair)


def test_spans_alone_are_estimated_by_mention_f1(run, model, parts):
    pair = [spans_only(document) for document in parts[0][:2]]
    write(pair, "two.conllu")
    printed = run("adapt", STORED, "two.conllu", "-o", "new", "--estimate", "--mentions-only").out
    key, response = (
        {(d.name, m) for d in side for m in d.mentions} for side in (pair, found(model, pair))
    )
    assert "Mention F1" in printed
    assert (
        f"without adapting  {200 * len(key & response) / (len(key) + len(response)):.1f}" in printed
    )


def test_the_estimate_learns_from_drafts_and_scores_only_the_rest(run, model, parts):
    blank, corrected = (people_only(document) for document in parts[0][:2])
    write([replace(blank, drafted=False), replace(corrected, drafted=True)], "two.jsonl")
    printed = run("adapt", STORED, "two.jsonl", "-o", "new", "--estimate")
    expected = [
        score([blank], found(own, [blank]), drop_singletons=True)["conll"]
        for own in (model, model.adapt([corrected]))
    ]
    assert re.findall(r"\d+\.\d", printed.out) == [f"{100 * value:.1f}" for value in expected]
    assert f"repeats the model: {corrected.name}" in printed.err


@pytest.mark.parametrize("is_recorded", [True, False])
def test_there_is_no_estimate_on_drafts_alone(run, model, parts, is_recorded):
    if is_recorded:
        labels = [replace(people_only(document), drafted=True) for document in parts[1]]
    else:
        drafts = (d.keeping(m != d.mentions[0] for m in d.mentions) for d in found(model, parts[1]))
        labels = [replace(document, done=True, drafted=None) for document in drafts]
    write(labels, "labels.jsonl")
    printed = run("adapt", STORED, "labels.jsonl", "-o", "new", "--estimate").out
    assert re.search("Wrote new\nNo estimate: .*--model none", printed)
    assert not re.search(r"\d", printed)


def test_an_unmarked_copy_of_the_models_output_is_not_scored_among_real_labels(run, model, parts):
    copy = replace(model.resolve(parts[1][0], "detect"), done=None, drafted=None)
    write([copy, *parts[0][:2]], "labels.jsonl")
    printed = run("adapt", STORED, "labels.jsonl", "-o", "new", "--estimate")
    assert "Of 2 documents" in printed.out
    assert f"repeats the model: {copy.name}" in printed.err


@pytest.mark.parametrize("output", ["a.jsonl", "a.conllu", "a.conll.gz", "a --format brat"])
@pytest.mark.parametrize("given", ["given.conllu", "given.txt"])
def test_a_models_own_output_does_not_pass_for_labels(run, parts, given, output):
    write(parts[1], "given.conllu")
    Path("given.txt").write_text("Zoë didn't ring her brother-in-law.\nShe was late; he knew it.")
    run("resolve", STORED, given, "-o", *output.split())
    written = output.split()[0]
    run("convert", written, "-o", "converted.conllu")
    for name in written, "converted.conllu":
        assert "is marked as done" in run("adapt", STORED, name, "-o", "new", status=2).err
        assert "is marked as done" in run("train", "--source", name, "-o", "new", status=2).err
        assert "0 marked as done" in run("label", name, "-o", "page.html").out


def test_nor_does_it_in_python(model, parts):
    with pytest.raises(CorefAdaptError, match="is marked as done"):
        model.adapt(found(model, parts[1]))


def test_an_output_that_was_corrected_in_brat_counts_as_a_corrected_draft(run, parts):
    write(parts[1], "given.conllu")
    run("resolve", STORED, "given.conllu", "-o", "folder", "--format", "brat")
    corrected, untouched = sorted(Path("folder").glob("*.ann"))
    corrected.write_text("".join(corrected.read_text().splitlines(keepends=True)[:-1]))
    states = {d.name: (d.done, d.drafted) for d in load_corpus("folder")}
    assert states == {corrected.stem: (None, True), untouched.stem: (False, True)}


def test_the_commands_refuse_before_any_work(run, sample):
    write(sample[:1], "one.conllu")
    Path("old").write_bytes(STORED.read_bytes())
    for arguments, message in (
        ("adapt old one.conllu -o new --estimate", "needs two documents"),
        ("adapt old one.conllu -o old", "would overwrite"),
        ("train --source one.conllu --split dev -o new", "has no dev split"),
    ):
        assert message in run(*arguments.split(), status=2).err
    assert not Path("new").exists()


def test_train_keeps_one_split_and_reports_while_it_works(run, sample, monkeypatch):
    def slow(sources, target, **_):
        time.sleep(0.2)
        return load_model(STORED)

    corpus = [replace(d, split="dev" if place else "train") for place, d in enumerate(sample[:3])]
    monkeypatch.setattr(models, "load_corpus", lambda _: corpus)
    monkeypatch.setattr(models.models, "train", slow)
    monkeypatch.setattr(models, "_SECONDS_BETWEEN_LINES", 0.01)
    told = run("train", "--source", "a", "--target", "b", "--split", "dev", "-o", "new").err
    assert "2 source and 3 target" in told
    assert "Still at work" in told
