// Clicks and taps in the text, and the chain that lights up under the mouse.

import { attempt, choose } from "../model/actions.mjs";
import { Refusal, extentOf, overlapping, withKey } from "../model/labelling.mjs";
import { anchorOf, between, pickedAt } from "../model/moves.mjs";
import { spoken, summary } from "./badges.mjs";
import { around, byId, markOnly } from "./dom.mjs";

/** @typedef {import("../model/editor.mjs").Editor} Editor */

// A click further than this from any word selects nothing.
const REACH = 14;

/** @param {Editor} editor @param {import("./text.mjs").TextView} text */
export function watchPointer(editor, text) {
  let byFinger = false;
  const box = byId("text");
  box.addEventListener("pointerdown", ({ pointerType }) => (byFinger = pointerType === "touch"));
  box.addEventListener("click", (event) => {
    if (!event.detail || around(event.target, ".handle")) return;
    const bracket = around(event.target, ".edge")?.parentElement;
    const word = text.wordNear(event.clientX, event.clientY, REACH);
    attempt(editor, () =>
      clicked(
        editor,
        withKey(editor.labelling, bracket?.dataset.key),
        word,
        event.shiftKey,
        byFinger,
      ),
    );
  });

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

/** @param {Editor} editor @param {Mention | undefined} bracketed @param {number | undefined} word
 * @param {boolean} withShift @param {boolean} byFinger */
function clicked(editor, bracketed, word, withShift, byFinger) {
  const { labelling, place, mention, source } = editor;
  if (editor.pending) {
    const target =
      bracketed ?? (word === undefined ? word : overlapping(labelling, between(word, word))[0]);
    if (!target) throw new Refusal("That is no mention. Pick one in brackets, or cancel.");
    return choose(editor, target.chain);
  }
  if (bracketed && !withShift) return editor.select(extentOf(bracketed));
  if (word === undefined) return editor.select(null);
  // A drag of the finger scrolls, so words are selected by tapping the first and then the last.
  const isSecondTap =
    byFinger &&
    place &&
    !mention &&
    place.end - place.start === 1 &&
    word !== place.start &&
    source.rows.some(
      ({ start, end }) => start <= Math.min(word, place.start) && Math.max(word, place.start) < end,
    );
  editor.select(
    place && (withShift || isSecondTap)
      ? between(anchorOf(place), word)
      : pickedAt(labelling, place, word),
  );
}
