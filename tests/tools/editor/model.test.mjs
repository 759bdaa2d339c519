import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import * as actions from "../../../lib/corefadapt/tools/editor/model/actions.mjs";
import { Editor } from "../../../lib/corefadapt/tools/editor/model/editor.mjs";
import {
  aboutOf,
  chainsOf,
  extentOf,
} from "../../../lib/corefadapt/tools/editor/model/labelling.mjs";
import * as moves from "../../../lib/corefadapt/tools/editor/model/moves.mjs";
import { fromFile, toFile, toRecord } from "../../../lib/corefadapt/tools/editor/model/record.mjs";
import { Store } from "../../../lib/corefadapt/tools/editor/model/store.mjs";
import { suggestions } from "../../../lib/corefadapt/tools/editor/model/suggestions.mjs";
import { chainLabel, wording } from "../../../lib/corefadapt/tools/editor/model/wording.mjs";

const SAVED = readFileSync(new URL("../../fixtures/labels-v1/saved.jsonl", import.meta.url), "utf8");

function sourceOf(record, doubts = []) {
  const words = record.sentences.flat();
  return { record, words, doubts, disputes: [], digest: record.doc_key, spaces: words.map(() => " ") };
}

const savedSources = () =>
  SAVED.trim()
    .split("\n")
    .map((line) => sourceOf(JSON.parse(line)));

/** Chain 1 is Ann, she, her. Chain 2 is Tom, him. "her dog" is alone. */
const story = (extra = {}, doubts = []) =>
  new Editor([
    sourceOf(
      {
        doc_key: "story",
        sentences: ["Ann met Tom and she showed him her dog".split(" ")],
        // prettier-ignore
        clusters: [[[0, 0], [4, 4], [7, 7]], [[2, 2], [6, 6]], [[7, 8]]],
        done: false,
        ...extra,
      },
      doubts,
    ),
  ]);

function at(editor, start, end = start + 1) {
  editor.select({ start, end });
  return editor;
}

const chains = ({ source, labelling }) =>
  [...chainsOf(labelling).values()].map((chain) =>
    chain.map((own) => wording(source, own)).join("|"),
  );

test("words become a mention, and a lone partner gets a number", () => {
  const editor = at(story(), 5);
  actions.putIn(editor, editor.labelling.mentions.find(({ end }) => end === 9).chain);
  assert.deepEqual(chains(editor), ["Ann|she|her", "Tom|him", "showed|her dog"]);
  assert.equal(editor.mention.chain, 3);
});

test("a move takes one mention, and a merge takes them all", () => {
  const editor = at(story(), 4);
  actions.putIn(editor, 2);
  assert.deepEqual(chains(editor), ["Ann|her", "Tom|she|him", "her dog"]);
  actions.mergeInto(editor, 1);
  assert.deepEqual(chains(editor), ["Ann|Tom|she|him|her", "her dog"]);
});

test("a merge keeps the second chain's name, and fills its blanks from the first", () => {
  const editor = story({ cluster_names: ["A", "T", ""], cluster_types: ["person", "", ""] });
  actions.mergeInto(at(editor, 0), 2);
  assert.deepEqual(aboutOf(editor.labelling, 2), { name: "T", type: "person" });
});

test("a split takes the later mentions and the type, but not the name", () => {
  const editor = story({ cluster_names: ["A", "", ""], cluster_types: ["person", "", ""] });
  assert.throws(() => actions.splitChain(at(editor, 0)), /first mention/);
  actions.splitChain(at(editor, 4));
  assert.deepEqual(chains(editor), ["Ann", "Tom|him", "she|her", "her dog"]);
  assert.deepEqual(aboutOf(editor.labelling, 3), { name: "", type: "person" });
});

test("a new chain does not inherit the name of a deleted one with its number", () => {
  const editor = story({ cluster_names: ["", "T", ""] });
  actions.deleteChain(at(editor, 2));
  actions.startChain(at(editor, 1));
  assert.deepEqual([editor.mention.chain, aboutOf(editor.labelling, 2).name], [2, ""]);
});

test("a resize refuses a double, and keeps a minimal span only while it fits", () => {
  const editor = story({ mention_details: [{ mention: [2, 0], minimal: [8, 8] }] });
  assert.throws(() => actions.moveEdge(at(editor, 7), "end", 1), /a mention already/);
  assert.throws(() => actions.moveEdge(at(editor, 0), "start", -1), /no further/);
  actions.moveEdge(at(editor, 7, 9), "start", -1);
  assert.deepEqual(editor.mention.minimal, [8, 9]);
  actions.moveEdge(editor, "end", -1);
  assert.deepEqual(
    [wording(editor.source, editor.mention), editor.mention.minimal],
    ["him her", undefined],
  );
});

test("a mention's bare words grow into another mention and leave it alone", () => {
  const editor = story();
  editor.select({ start: 0, end: 1, bare: true });
  actions.moveEdge(editor, "end", 1);
  actions.startChain(editor);
  assert.deepEqual(chains(editor).slice(0, 2), ["Ann met", "Ann|she|her"]);
});

test("the model's second choice is suggested first, and taking it clears the doubt", () => {
  const editor = at(story({}, [{ mention: [4, 5], chance: 0.5, rival: [7, 9] }]), 4);
  const [first, second] = suggestions(editor.source, editor.labelling, editor.place);
  assert.deepEqual([chainLabel(editor.source, editor.labelling, first), second], ["her dog", 2]);
  assert.equal(actions.doubted(editor.labelling).length, 1);
  actions.putIn(editor, first);
  assert.deepEqual(actions.doubted(editor.labelling), []);
});

test("the arrow keys reach every word and every mention", () => {
  const { source, labelling } = story();
  let place = null;
  const visited = labelling.mentions.map(() =>
    wording(source, (place = moves.nextAmong(labelling.mentions, place, 1))),
  );
  assert.deepEqual(visited, ["Ann", "Tom", "she", "him", "her dog", "her"]);
  assert.equal(wording(source, moves.nextWord(source, { start: 7, end: 9 }, 1)), "her");
  assert.equal(wording(source, moves.extended(source, moves.between(4, 3), -1)), "Tom and she");
});

test("the first saved file opens, and saves as the same bytes", () => {
  const sources = savedSources();
  assert.equal(toFile([...fromFile(SAVED, sources).values()], sources), SAVED);
});

test("a file that does not fit is refused, and one without the field is done", () => {
  const { sources } = story();
  const read = (change) => fromFile(JSON.stringify({ ...sources[0].record, ...change }), sources);
  assert.throws(() => read({ doc_key: "other" }), /“other”, which is not in this page/);
  assert.throws(() => read({ sentences: [["Hello"]] }), /“story” has other words/);
  for (const change of [{ clusters: [[[0, 9]]] }, { done: "no" }, { cluster_names: [1] }]) {
    assert.throws(() => read(change), /Line 1 is not a document/);
  }
  assert.throws(() => fromFile("\n", sources), /empty/);
  assert.equal(read({ done: undefined }).get(0).done, true);
});

test("a full store gives up saved drafts of other pages, and never unsaved ones", () => {
  const items = new Map();
  const storage = {
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()][index],
    getItem: (key) => items.get(key) ?? null,
    removeItem: (key) => items.delete(key),
    setItem(key, value) {
      if (items.size === 2 && !items.has(key)) throw new Error("full");
      items.set(key, value);
    },
  };
  const { sources, labelling } = story();
  const stores = ["a", "b", "c", "d"].map((page) => new Store(() => storage, page, sources));
  const written = stores.map((store, index) => store.write(0, { labelling, unsaved: index !== 1 }));
  assert.deepEqual(written, [true, true, true, false]);
  assert.deepEqual(
    stores.map((store) => Boolean(store.read(0))),
    [true, false, true, false],
  );
});

for (const seed of [1, 2, 3, 4, 5]) {
  test(`random edits stay valid, and as many undos give back the draft (seed ${seed})`, () => {
    let state = seed;
    const below = (count) => (state = (state * 48271) % 2147483647) % count;
    const anyOf = (items) => items[below(items.length)];
    const editor = new Editor(savedSources());
    const file = () => toFile(editor.labellings, editor.sources);
    const anyChain = () => anyOf([...chainsOf(editor.labelling).keys()]) ?? 1;
    const edits = [
      actions.startChain,
      actions.startChain,
      actions.splitChain,
      actions.deleteMention,
      actions.deleteChain,
      actions.toggleDone,
      () => actions.putIn(editor, anyChain()),
      () => actions.putIn(editor, anyChain()),
      () => actions.mergeInto(editor, anyChain()),
      () => actions.moveEdge(editor, anyOf(["start", "end"]), anyOf([-1, 1])),
      () => actions.describeChain(editor, anyOf(["name", "type"]), anyOf(["", "x", "😀"])),
    ];
    const files = [file()];
    while (files.length <= 200) {
      editor.show(below(editor.sources.length));
      const [{ mentions }, size] = [editor.labelling, editor.source.words.length];
      const isMention = mentions.length && below(3);
      editor.select(
        isMention ? extentOf(anyOf(mentions)) : moves.between(below(size), below(size)),
      );
      actions.attempt(editor, () => anyOf(edits)(editor));
      if (editor.past.length === files.length) files.push(file());
      const reread = fromFile(file(), editor.sources).get(editor.index);
      assert.deepEqual(toRecord(reread, editor.source), toRecord(editor.labelling, editor.source));
    }
    assert.ok(new Set(files).size > 150);
    for (const earlier of files.slice(0, -1).reverse()) {
      editor.undo();
      assert.equal(file(), earlier);
    }
    assert.equal(file(), SAVED);
    for (const later of files.slice(1)) {
      editor.redo();
      assert.equal(file(), later);
    }
  });
}
