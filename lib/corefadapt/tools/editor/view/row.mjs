// One sentence, bracketed as in the chain view. A mention that cannot nest is drawn in pieces.

import { covers, keyOf } from "../model/labelling.mjs";
import { RIGHT_TO_LEFT } from "../model/wording.mjs";
import { tint } from "./badges.mjs";
import { make } from "./dom.mjs";

/** @typedef {{mention: Mention, alone: boolean}} Mark */

/** A bracket runs the way of the word beside it. @param {string} word */
const edge = (word) => ({ class: RIGHT_TO_LEFT.test(word) ? "edge rtl" : "edge" });

/** @param {Mark} mark @param {number} at @param {string} word */
function opened({ mention, alone }, at, word) {
  const attributes = {
    class: `cv-mention${alone ? " cv-alone" : ""}${mention.doubt ? " doubted" : ""}`,
    "data-key": keyOf(mention),
    "data-chain": mention.chain,
    ...tint(mention.chain),
  };
  return make("span", attributes, make("span", edge(word), at === mention.start ? "[" : "[…"));
}

/** @param {Mark} mark @param {number} at @param {string} word */
function closing({ mention }, at, word) {
  const ends = at === mention.end;
  const number = mention.chain > 0 && make("sub", {}, `${mention.chain}`);
  const flag = ends && Boolean(mention.doubt) && make("b", { class: "doubt" }, "?");
  return make("span", edge(word), ends ? "]" : "…]", number, flag);
}

/** The row's content. Each word's element is also put in `elements`.
 * @param {Source} source @param {Row} row @param {Mark[]} marks @param {HTMLElement[]} elements */
export function drawRow({ words, spaces }, row, marks, elements) {
  const content = document.createDocumentFragment();
  /** @type {{mark: Mark, element: HTMLElement}[]} */
  const open = [];
  const innermost = () => open.at(-1)?.element ?? content;
  const closeTo = (/** @type {number} */ depth, /** @type {number} */ at) => {
    for (const { mark, element } of open.splice(depth))
      element.append(closing(mark, at, words[at - 1]));
  };
  if (row.speaker) content.append(make("bdi", { class: "cv-speaker" }, `${row.speaker}:`), " ");
  for (let at = row.start; at < row.end; at++) {
    const covering = marks.filter(({ mention }) => covers(mention, at));
    const differs = open.findIndex(({ mark }, depth) => mark !== covering[depth]);
    if (differs >= 0) closeTo(differs, at);
    if (at > row.start) innermost().append(spaces[at]);
    for (const mark of covering.slice(open.length)) {
      open.push({ mark, element: innermost().appendChild(opened(mark, at, words[at])) });
    }
    elements[at] = innermost().appendChild(make("span", { "data-word": at }, words[at]));
  }
  closeTo(0, row.end);
  return [content];
}
