// Where the selection goes next. A `step` is 1 for onwards and -1 for back.

import { extentOf, keyOf, overlapping, readingOrder } from "./labelling.mjs";

/** The words from one to another, in either order.
 * @param {number} anchor @param {number} word @returns {Place} */
export const between = (anchor, word) => ({
  start: Math.min(anchor, word),
  end: Math.max(anchor, word) + 1,
  backwards: word < anchor,
});

/** The word that stays put when a selection is extended. @param {Place} place */
export const anchorOf = (place) => (place.backwards ? place.end - 1 : place.start);

/** @param {Source} source @param {number} word */
const within = (source, word) => Math.max(0, Math.min(source.words.length - 1, word));

/** From a phrase, onwards goes to its first word, so that every word can be reached.
 * @param {Source} source @param {Place | null} place @param {number} step */
export function nextWord(source, place, step) {
  const isPhrase = place && place.end - place.start > 1;
  const word = place ? within(source, place.start + (isPhrase && step > 0 ? 0 : step)) : 0;
  return between(word, word);
}

/** @param {Source} source @param {Place | null} place @param {number} step */
export function extended(source, place, step) {
  if (!place) return between(0, 0);
  const moving = place.backwards ? place.start : place.end - 1;
  return between(anchorOf(place), within(source, moving + step));
}

/** The first word of a neighbouring sentence.
 * @param {Source} source @param {Place | null} place @param {number} step */
export function nextSentence({ rows }, place, step) {
  const from = place?.start ?? -1;
  const row =
    step > 0 ? rows.find(({ start }) => start > from) : rows.findLast(({ start }) => start < from);
  return row && between(row.start, row.start);
}

/** The next of these mentions in reading order.
 * @param {readonly Mention[]} mentions @param {Place | null} place @param {number} step */
export function nextAmong(mentions, place, step) {
  const isBeyond = (/** @type {Mention} */ mention) =>
    !place || step * readingOrder(mention, place) > 0;
  const found = step > 0 ? mentions.find(isBeyond) : mentions.findLast(isBeyond);
  return found && extentOf(found);
}

/** The same, going round at the end.
 * @param {readonly Mention[]} mentions @param {Place | null} place @param {number} step */
export const nextRound = (mentions, place, step) =>
  nextAmong(mentions, place, step) ?? nextAmong(mentions, null, step);

/** What a click on a word picks: the shortest mention there, then each longer one, then the word.
 * @param {Labelling} labelling @param {Place | null} place @param {number} word @returns {Place} */
export function pickedAt(labelling, place, word) {
  const alone = between(word, word);
  const stack = overlapping(labelling, alone).map(extentOf);
  if (!stack.some((extent) => keyOf(extent) === keyOf(alone))) stack.push(alone);
  const at =
    place && !place.bare ? stack.findIndex((extent) => keyOf(extent) === keyOf(place)) : -1;
  return stack[(at + 1) % stack.length];
}
