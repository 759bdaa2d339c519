// A dialog that narrows a list as the user types. It serves for chains and for types.

import { all, around, byId, focusText, make, markOnly, reveal } from "./dom.mjs";

/** `number` is matched whole, and `words` in any part.
 * @typedef {{number?: number, words: string, content(): (Node | string)[], take(): void}} Choice */

const SHOWN = 60;
const dialog = /** @type {HTMLDialogElement} */ (byId("chooser"));
const query = /** @type {HTMLInputElement} */ (byId("query"));
const list = byId("choices");

/** @param {Choice[]} choices @param {string} typed */
function matching(choices, typed) {
  const wanted = typed.trim().toLowerCase();
  if (!wanted) return choices;
  const tests = [
    (/** @type {Choice} */ { number }) => `${number}` === wanted,
    (/** @type {Choice} */ { words }) => words.toLowerCase().startsWith(wanted),
    (/** @type {Choice} */ { words }) => words.toLowerCase().includes(wanted),
  ];
  return [...new Set(tests.flatMap((test) => choices.filter(test)))];
}

/** @param {string} title @param {string} hint @param {Choice[]} choices */
export function askToChoose(title, hint, choices, typed = "") {
  let [shown, active] = [choices, 0];

  function activate(/** @type {number} */ at) {
    active = Math.max(0, Math.min(shown.length - 1, at));
    const options = all("li", list);
    options.forEach((option, own) => option.setAttribute("aria-selected", `${own === active}`));
    markOnly("active", options.slice(active, active + 1));
    query.setAttribute("aria-activedescendant", options[active]?.id ?? "");
    reveal(list, options[active], 0);
  }

  function narrow() {
    shown = matching(choices, query.value).slice(0, SHOWN);
    list.replaceChildren(
      ...shown.map((choice, at) =>
        make("li", { id: `choice-${at}`, role: "option", "data-at": at }, ...choice.content()),
      ),
    );
    byId("no-match").textContent = shown.length ? "" : "Nothing matches.";
    activate(0);
  }

  function take(/** @type {Choice | undefined} */ choice) {
    if (!choice) return;
    dialog.close();
    focusText();
    choice.take();
  }

  query.oninput = narrow;
  query.onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter") take(shown[active]);
    else if (event.key === "ArrowDown") activate(active + 1);
    else if (event.key === "ArrowUp") activate(active - 1);
    else return;
    event.preventDefault();
  };
  list.onclick = ({ target }) => take(shown[Number(around(target, "li")?.dataset.at)]);
  byId("chooser-title").textContent = title;
  [query.value, query.placeholder] = [typed, hint];
  dialog.showModal();
  query.focus();
  query.setSelectionRange(typed.length, typed.length);
  narrow();
}
