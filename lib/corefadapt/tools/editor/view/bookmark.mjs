// The user's place, which a reload must not lose: the document, the selection and the top row.

import { byId } from "./dom.mjs";

/** Go back to the place of the last visit, and keep it up to date from then on.
 * @param {import("../model/editor.mjs").Editor} editor
 * @param {import("../model/store.mjs").Store} store @param {import("./text.mjs").TextView} text */
export function keepPlace(editor, store, text) {
  const box = byId("scroller");
  const unfinished = editor.labellings.findIndex(({ done }) => !done);
  const { index = Math.max(0, unfinished), place, row } = store.visit();
  if (editor.sources[index]) {
    editor.show(index, editor.message);
    if (place && place.end <= editor.source.words.length) editor.select(place, editor.message);
    // A row, since a long document's heights are only guessed until it is laid out.
    if (row) text.sheet.rows[row]?.scrollIntoView();
    else box.scrollTop = 0;
  }

  function note() {
    const top = box.getBoundingClientRect().top + 1;
    const isShown = (/** @type {Element} */ own) => own.getBoundingClientRect().bottom > top;
    // Blocks first: asking for a row's place would lay out its block.
    const block = [...byId("rows").children].find(isShown);
    const row = text.sheet.rows.findIndex((own) => own.parentElement === block && isShown(own));
    store.noteVisit({ index: editor.index, place: editor.subject, row });
  }
  addEventListener("pagehide", note);
  document.addEventListener("visibilitychange", note);
}
