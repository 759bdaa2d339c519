// Dragging: over words to select them, a handle to resize, and a mention or a chain onto another.

import { attempt, mergeInto, putIn, resizeTo } from "../model/actions.mjs";
import { covers, extentOf, overlapping, withKey } from "../model/labelling.mjs";
import { between } from "../model/moves.mjs";
import { chainTitle, quoted, wording } from "../model/wording.mjs";
import { around, byId, focusText, markOnly, setText } from "./dom.mjs";

/** @typedef {import("../model/editor.mjs").Editor} Editor */
/** @typedef {import("./text.mjs").TextView} TextView */
/** Given the pointer, a gesture shows what would happen, and returns what does it.
 * @typedef {(pointer: PointerEvent) => (() => void) | undefined} Gesture */

const LEAST_DRAG = 6;
const SCROLLING_ZONE = 20;

/** @param {Editor} editor @param {TextView} text */
export function watchDragging(editor, text) {
  document.addEventListener("pointerdown", (press) => {
    const gesture =
      press.button === 0 && press.isPrimary && !editor.pending && gestureFrom(press, editor, text);
    if (gesture) follow(press, gesture, editor);
  });
}

/** @param {PointerEvent} press @param {Editor} editor @param {TextView} text @returns {Gesture | undefined} */
function gestureFrom(press, editor, text) {
  const { place, labelling } = editor;
  const handle = around(press.target, ".handle");
  if (handle && place) return resizing(press, handle.dataset.edge === "start", place, editor, text);
  if (press.pointerType === "touch") return undefined;
  const listed = around(press.target, "#lists li");
  if (listed) return merging(Number(listed.dataset.chain), editor);
  const bracketed = withKey(labelling, around(press.target, ".edge")?.parentElement?.dataset.key);
  if (bracketed) return linking(extentOf(bracketed), editor);
  const anchor = text.wordNear(press.clientX, press.clientY);
  if (anchor === undefined) return undefined;
  const select = selecting(anchor, editor, text);
  // The selection can be dragged onto a chain, and so can any mention once it leaves its sentence.
  if (place && covers(place, anchor))
    return linkingBeyond(place, linking(place, editor), select, text);
  const [mention] = overlapping(labelling, between(anchor, anchor));
  const row = editor.source.rows.find((own) => covers(own, anchor));
  return mention && row
    ? linkingBeyond(row, linking(extentOf(mention), editor), select, text)
    : select;
}

/** Link over a chain that lies outside `home`, and select words anywhere else.
 * @param {Extent} home @param {Gesture} link @param {Gesture} select @param {TextView} text
 * @returns {Gesture} */
function linkingBeyond(home, link, select, text) {
  return (pointer) => {
    const word = text.wordNear(pointer.clientX, pointer.clientY);
    const isHome = word !== undefined && covers(home, word);
    const drop = isHome ? hint(pointer, "") : link(pointer);
    if (drop) text.showWords(null);
    else markOnly("aimed", []);
    return drop ?? select(pointer);
  };
}

/** @param {number} anchor @param {Editor} editor @param {TextView} text @returns {Gesture} */
function selecting(anchor, editor, text) {
  let word = anchor;
  return ({ clientX, clientY }) => {
    word = text.wordNear(clientX, clientY) ?? word;
    text.showWords(between(anchor, word));
    return () => editor.select(between(anchor, word));
  };
}

/** @param {PointerEvent} press @param {boolean} isStart @param {Place} place
 * @param {Editor} editor @param {TextView} text @returns {Gesture} */
function resizing(press, isStart, { start, end }, editor, text) {
  let word = isStart ? start : end - 1;
  // A handle stands off its line, and the word that counts is the one on that line.
  const { top, bottom } = text.sheet.words[word].getBoundingClientRect();
  const offset = (top + bottom) / 2 - press.clientY;
  return ({ clientX, clientY }) => {
    word = text.wordNear(clientX, clientY + offset) ?? word;
    const extent = isStart
      ? { start: Math.min(word, end - 1), end }
      : { start, end: Math.max(word, start) + 1 };
    text.showWords(extent);
    return () => resizeTo(editor, extent);
  };
}

/** @param {Place} place @param {Editor} editor @returns {Gesture} */
function linking(place, editor) {
  return (pointer) => {
    const chain = chainUnder(pointer);
    if (chain === undefined) return hint(pointer, "");
    const [what, where] = [
      quoted(wording(editor.source, place)),
      chainTitle(editor.source, editor.labelling, chain),
    ];
    hint(
      pointer,
      pointer.shiftKey ? `Merge the chain of ${what} into ${where}` : `Put ${what} in ${where}`,
    );
    return () => {
      editor.place = place;
      if (pointer.shiftKey && editor.mention) mergeInto(editor, chain);
      else putIn(editor, chain);
    };
  };
}

/** @param {number} from @param {Editor} editor @returns {Gesture} */
function merging(from, editor) {
  const title = (/** @type {number} */ chain) => chainTitle(editor.source, editor.labelling, chain);
  return (pointer) => {
    const chain = chainUnder(pointer);
    if (chain === undefined || chain === from) return hint(pointer, "");
    hint(pointer, `Merge ${title(from)} into ${title(chain)}`);
    return () => mergeInto(editor, chain, from);
  };
}

/** @param {PointerEvent} pointer */
function chainUnder({ clientX, clientY }) {
  const target = around(document.elementFromPoint(clientX, clientY), "[data-chain]");
  markOnly("aimed", target ? [target] : []);
  return target ? Number(target.dataset.chain) : undefined;
}

/** Say beside the pointer what letting go would do.
 * @param {PointerEvent} pointer @param {string} words @returns {undefined} */
function hint({ clientX, clientY }, words) {
  const ghost = byId("ghost");
  ghost.hidden = !words;
  setText(ghost, words);
  ghost.style.translate = `${Math.min(clientX + 14, innerWidth - ghost.offsetWidth - 4)}px ${clientY + 18}px`;
}

/** @param {PointerEvent} press @param {Gesture} gesture @param {Editor} editor */
function follow(press, gesture, editor) {
  const watching = new AbortController();
  const { signal } = watching;
  /** @type {PointerEvent | undefined} */
  let latest;
  const scrolling = setInterval(() => latest && scrollNear(latest) && gesture(latest), 30);

  function end(/** @type {PointerEvent | undefined} */ release) {
    watching.abort();
    clearInterval(scrolling);
    if (!latest) return;
    const drop = release && gesture(release);
    hint(latest, "");
    document.body.classList.remove("dragging");
    // The click that follows a drag is no click.
    const swallow = (/** @type {Event} */ click) => click.stopPropagation();
    const relent = () => removeEventListener("click", swallow, true);
    addEventListener("click", swallow, true);
    addEventListener("pointerdown", relent, { once: true }); // Input can overtake a timer.
    setTimeout(relent);
    focusText();
    attempt(editor, drop ?? (() => editor.say("")));
  }

  addEventListener(
    "pointermove",
    (move) => {
      if (
        !latest &&
        Math.hypot(move.clientX - press.clientX, move.clientY - press.clientY) < LEAST_DRAG
      )
        return;
      document.body.classList.add("dragging");
      gesture((latest = move));
    },
    { signal },
  );
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", () => end(undefined), { signal });
  addEventListener("keydown", ({ key }) => key !== "Shift" && end(undefined), {
    signal,
    capture: true,
  });
}

/** Scroll the text while the pointer is at its top or bottom. @param {PointerEvent} pointer */
function scrollNear({ clientX, clientY }) {
  const box = byId("scroller");
  const { top, bottom, right } = box.getBoundingClientRect();
  const beyond =
    Math.min(0, clientY - top - SCROLLING_ZONE) + Math.max(0, clientY - bottom + SCROLLING_ZONE);
  if (!beyond || clientX > right || clientY > bottom + SCROLLING_ZONE) return false;
  box.scrollTop += Math.max(-30, beyond / 2);
  return true;
}
