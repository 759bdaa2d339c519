// The bar above the text: the documents, their progress, and files.

import { doubted } from "../model/actions.mjs";
import { unsettled } from "../model/disputes.mjs";
import { around, byId, focusText, make, refill, setText } from "./dom.mjs";
import { page } from "./page.mjs";

/** @typedef {import("../model/editor.mjs").Editor} Editor */

const documents = /** @type {HTMLSelectElement} */ (byId("documents"));
const file = /** @type {HTMLInputElement} */ (byId("file"));

/** @param {Editor} editor @param {import("./keeper.mjs").Keeper} keeper */
export function watchToolbar(editor, keeper) {
  let byPointer = false;
  documents.addEventListener("pointerdown", () => (byPointer = true));
  documents.addEventListener("keydown", () => (byPointer = false));
  documents.addEventListener("change", () => {
    if (byPointer) focusText();
    editor.show(documents.selectedIndex);
  });
  file.addEventListener("change", async () => {
    if (file.files?.length) await keeper.open(file.files[0]);
    file.value = ""; // So that the same file can be chosen again.
  });
  // A dropped file would otherwise take the page's place.
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (around(event.target, "input") && !event.dataTransfer?.files.length) return;
    event.preventDefault();
    if (event.dataTransfer?.files.length) keeper.open(event.dataTransfer.files[0]);
  });
  const [a, b] = page.sides;
  setText(
    byId("guidelines"),
    (a ? `A is ${a}, and B is ${b}. The text starts as A’s. ` : "") + page.guidelines,
  );
  byId("disputes").hidden = byId("dispute-hint").hidden = !a;
  byId("next-document").hidden = editor.sources.length < 2;
}

/** @param {Editor} editor */
export function drawToolbar({ sources, labellings, labelling, drafts, index }) {
  const names = sources.map(
    ({ record }, at) => `${labellings[at].done ? "✓ " : ""}${record.doc_key}`,
  );
  refill(documents, names, () => names.map((name) => make("option", {}, name)));
  documents.selectedIndex = index;
  setText(
    byId("progress"),
    `${labellings.filter(({ done }) => done).length} of ${sources.length} done`,
  );
  byId("done").setAttribute("aria-checked", `${labelling.done}`);
  byId("doubts").hidden = !doubted(drafts[index]).length && !doubted(labelling).length;
  const open = sources.flatMap((source, at) => unsettled(source, labellings[at]));
  setText(byId("dispute-count"), `${open.length}`);
  setText(byId("doubt-count"), `${doubted(labelling).length}`);
}
