// Labellings to and from jsonlines. Every field that is not about chains passes through untouched.

import { Refusal, aboutOf, chainsOf, keyOf, readingOrder } from "./labelling.mjs";

/** @param {Span} span @returns {Span} */
const inclusive = ([start, end]) => [start, end - 1];

/** @param {Span} span @param {number} size @returns {Span} */
function halfOpen(span, size) {
  const [first, last] = span;
  if (
    span.length !== 2 ||
    !span.every(Number.isInteger) ||
    first < 0 ||
    first > last ||
    last >= size
  ) {
    throw new RangeError("not a span of these words");
  }
  return [first, last + 1];
}

/** @param {Span} span */
const keyOfSpan = ([start, end]) => keyOf({ start, end });

/** The labelling that a record gives to a document. It throws if the record is malformed.
 * @param {DocumentRecord} record @param {Source} source @returns {Labelling} */
export function fromRecord(record, { words }) {
  const details = new Map(record.mention_details?.map((item) => [`${item.mention}`, item]));
  /** @type {Mention[]} */
  const mentions = [];
  /** @type {Record<number, About>} */
  const about = {};
  let numbered = 0;
  record.clusters.forEach((cluster, index) => {
    const chain = cluster.length > 1 ? ++numbered : -1 - index;
    const [name, type] = [record.cluster_names?.[index] ?? "", record.cluster_types?.[index] ?? ""];
    if (typeof name !== "string" || typeof type !== "string") throw new TypeError("not a string");
    if (cluster.length) about[chain] = { name, type };
    cluster.forEach((span, at) => {
      const [start, end] = halfOpen(span, words.length);
      const { pieces, minimal, optional } = details.get(`${index},${at}`) ?? {};
      mentions.push({
        start,
        end,
        chain,
        ...(pieces?.[1] && { pieces: pieces.map((piece) => halfOpen(piece, words.length)) }),
        ...(minimal && { minimal: halfOpen(minimal, words.length) }),
        ...(optional && { optional }),
      });
    });
  });
  if (new Set(mentions.map(keyOf)).size < mentions.length) throw new RangeError("a span repeats");
  const done = record.done === undefined ? true : record.done;
  const { drafted } = record;
  if (typeof done !== "boolean" || typeof (drafted ?? false) !== "boolean")
    throw new TypeError("neither true nor false");
  const origin = drafted === undefined ? {} : { drafted };
  return { mentions: mentions.sort(readingOrder), about, done, ...origin };
}

/** A document as the page first shows it, with the model's doubts.
 * @param {Source} source @returns {Labelling} */
export function draftOf(source) {
  const doubts = new Map(
    source.doubts.map(({ mention, chance, rival }) => [
      keyOfSpan(mention),
      { chance, ...(rival && { rival: keyOfSpan(rival) }) },
    ]),
  );
  const labelling = fromRecord(source.record, source);
  const mentions = labelling.mentions.map((mention) => {
    const doubt = doubts.get(keyOf(mention));
    return doubt ? { ...mention, doubt } : mention;
  });
  return { ...labelling, mentions };
}

/** @param {Labelling} labelling @param {Source} source @returns {DocumentRecord} */
export function toRecord(labelling, source) {
  const { mention_details, cluster_types, cluster_names, ...rest } = source.record;
  const chains = [...chainsOf(labelling).values()];
  /** @type {DocumentRecord} */
  const record = { ...rest, done: labelling.done };
  if (labelling.drafted !== undefined) record.drafted = labelling.drafted;
  record.clusters = chains.map((chain) => chain.map(({ start, end }) => inclusive([start, end])));
  const details = labelling.mentions
    .filter(({ pieces, minimal, optional }) => pieces || minimal || optional)
    .map((mention) => detailsOf(mention, chains));
  if (details.length) record.mention_details = details;
  const about = chains.map(([first]) => aboutOf(labelling, first.chain));
  if (about.some(({ type }) => type)) record.cluster_types = about.map(({ type }) => type);
  if (about.some(({ name }) => name)) record.cluster_names = about.map(({ name }) => name);
  // JavaScript counts UTF-16 units and Python counts characters, so offsets are only looked up.
  const offsets = record.word_offsets;
  if (offsets) {
    record.cluster_offsets = record.clusters.map((cluster) =>
      cluster.map(([first, last]) => [offsets[first][0], offsets[last][1]]),
    );
  }
  return record;
}

/** Whether two labellings would be saved with the same chains and the same tick.
 * @param {Labelling} one @param {Labelling} other @param {Source} source */
export function sameWork(one, other, source) {
  const saved = (/** @type {Labelling} */ own) =>
    JSON.stringify(toRecord({ ...own, drafted: undefined }, source));
  return one === other || saved(one) === saved(other);
}

/** What a span cannot hold. @param {Mention} mention @param {Mention[][]} chains */
function detailsOf(mention, chains) {
  const { chain, pieces, minimal, optional } = mention;
  const index = chains.findIndex(([first]) => first.chain === chain);
  return {
    mention: /** @type {Span} */ ([index, chains[index].indexOf(mention)]),
    ...(pieces && { pieces: pieces.map(inclusive) }),
    ...(minimal && { minimal: inclusive(minimal) }),
    ...(optional && { optional }),
  };
}

/** The saved file. It is ASCII, so that no reader takes U+2028 for the end of a line.
 * @param {readonly Labelling[]} labellings @param {Source[]} sources */
export function toFile(labellings, sources) {
  const lines = sources.map(
    (source, at) => `${JSON.stringify(toRecord(labellings[at], source))}\n`,
  );
  return lines
    .join("")
    .replace(/[^\n -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** The labellings in a saved file, by their place among the page's documents.
 * @param {string} content @param {Source[]} sources */
export function fromFile(content, sources) {
  /** @type {Map<number, Labelling>} */
  const found = new Map();
  content.split("\n").forEach((line, before) => {
    if (!line.trim()) return;
    try {
      /** @type {DocumentRecord} */
      const record = JSON.parse(line);
      const index = placeAmong(sources, record);
      if (found.has(index)) throw new Refusal(`It has “${record.doc_key}” twice.`);
      found.set(index, fromRecord(record, sources[index]));
    } catch (error) {
      if (error instanceof Refusal) throw error;
      throw new Refusal(`Line ${before + 1} is not a document as this page saves them.`);
    }
  });
  if (!found.size) throw new Refusal("It is empty.");
  return found;
}

/** @param {Source[]} sources @param {DocumentRecord} record */
function placeAmong(sources, { doc_key: name, sentences }) {
  const words = sentences.flat();
  const index = sources.findIndex((source) => source.record.doc_key === name.toString());
  const remedy = "To edit that file, give it to “corefadapt label”.";
  if (index < 0) throw new Refusal(`It has “${name}”, which is not in this page. ${remedy}`);
  if (JSON.stringify(words) !== JSON.stringify(sources[index].words)) {
    throw new Refusal(`Its “${name}” has other words than this page’s. ${remedy}`);
  }
  return index;
}
