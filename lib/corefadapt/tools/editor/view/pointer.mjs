// Clicks and taps in the text, and the chain that lights up under the mouse.

import { attempt, choose } from "../model/actions.mjs";
import { Refusal, covers, extentOf, overlapping, withKey } from "../model/labelling.mjs";
import { anchorOf, between, pickedAt } from "../model/moves.mjs";
import { spoken, summary } from "./badges.mjs";
import { around, byId, markOnly, textAt } from "./dom.mjs";

/** @typedef {import("../model/editor.mjs").Editor} Editor */
/** @typedef {import("./text.mjs").TextView} TextView */

// A click further than this from any word selects nothing.
const REACH = 14;

/** @param {Editor} editor @param {TextView} text */
export function watchClicks(editor, text) {
  /** A phone moves a tap to what it takes for the target, but leaves the press where it was.
   * @type {PointerEvent | undefined} */
  let press;
  /** What the last click selected. @type {Place | null} */
  let clicked = null;
  byId("text").addEventListener("pointerdown", (event) => (press = event));
  byId("text").addEventListener("click", ({ detail, shiftKey }) => {
    if (!detail || !press) return;
    const { clientX: x, clientY: y, pointerType } = press;
    const key = around(textAt(x, y), ".edge")?.parentElement?.dataset.key;
    const [bracketed, word] = [withKey(editor.labelling, key), text.wordNear(x, y, REACH)];
    const { place } = editor;
    const mayExtend = pointerType === "touch" && (place === clicked || place?.bare);
    if (editor.pending) attempt(editor, () => endAt(editor, bracketed, word));
    else if (
      place &&
      word !== undefined &&
      (shiftKey || (mayExtend && isSecondTap(editor, word)))
    ) {
      editor.select(between(anchorOf(place), word));
    } else if (bracketed) editor.select(extentOf(bracketed));
    else editor.select(word === undefined ? null : pickedAt(editor.labelling, place, word));
    clicked = editor.place;
  });
}

/** A finger's drag scrolls, so it selects words by tapping the first and then the last.
 * @param {Editor} editor @param {number} word */
function isSecondTap({ place, mention, source }, word) {
  if (!place || mention || place.end - place.start > 1 || word === place.start) return false;
  return source.rows.some((row) => covers(row, word) && covers(row, place.start));
}

/** End a link or a merge.
 * @param {Editor} editor @param {Mention | undefined} bracketed @param {number | undefined} word */
function endAt(editor, bracketed, word) {
  const here = word === undefined ? [] : overlapping(editor.labelling, between(word, word));
  const target = bracketed ?? here.at(0);
  if (!target) throw new Refusal("That is no mention. Pick one in brackets, or cancel.");
  choose(editor, target.chain);
}

/** @param {Editor} editor @param {TextView} text */
export function watchHovering(editor, text) {
  /** @type {HTMLElement | null} */
  let hovered = null;
  document.addEventListener("pointermove", ({ target, pointerType }) => {
    const element = pointerType === "touch" ? null : around(target, "[data-chain]");
    if (element === hovered) return;
    hovered = element;
    markOnly("hovered", text.sheet.piecesOfChain(element?.dataset.chain));
    if (element) element.title = spoken(summary(editor, Number(element.dataset.chain)));
  });
  editor.listeners.push(() => markOnly("hovered", []));
}
