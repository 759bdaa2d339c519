// Keeping the work: in the browser after every edit, and in a file when the user saves.

import { Refusal } from "../model/labelling.mjs";
import { fromFile, toFile } from "../model/record.mjs";
import { Store } from "../model/store.mjs";
import { counted, quoted } from "../model/wording.mjs";
import { finishName } from "./chain_panel.mjs";
import { byId, focusText, make, setText } from "./dom.mjs";
import { notify, withdraw } from "./notices.mjs";
import { page } from "./page.mjs";

const LARGEST_FILE = 100e6;
const same = (/** @type {unknown} */ a, /** @type {unknown} */ b) =>
  JSON.stringify(a) === JSON.stringify(b);

export class Keeper {
  /** Each document as it is in the last file saved or opened, or null if that is not known.
   * @type {(Labelling | null)[]} */
  #saved;
  /** @type {import("../model/store.mjs").Kept[]} */
  #stored;
  #canStore = true;

  /** Bring back what this browser has kept. @param {import("../model/editor.mjs").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.store = new Store(() => localStorage, page.digest + location.pathname, editor.sources);
    const kept = editor.sources.map((_, index) => this.store.read(index));
    this.#stored = editor.drafts.map(
      (labelling, index) => kept[index] ?? { labelling, unsaved: false },
    );
    this.#saved = this.#stored.map(({ labelling, unsaved }) => (unsaved ? null : labelling));
    editor.labellings = this.#stored.map(({ labelling }) => labelling);
    if (kept.some(Boolean)) {
      editor.index = Math.max(
        0,
        editor.labellings.findIndex(({ done }) => !done),
      );
      editor.message = "Your work is back as you left it.";
    }
    this.#tellStorage(this.store.works());
    this.#offerWorkElsewhere(kept);
    addEventListener("storage", ({ key }) =>
      this.#followOtherTab(this.store.keys.indexOf(key ?? "")),
    );
    addEventListener("beforeunload", (event) => {
      finishName();
      if (this.#unsaved().length) event.preventDefault();
    });
  }

  /** Store what has changed, and say where the work stands. */
  keep() {
    const outcomes = this.editor.labellings.flatMap((labelling, index) => {
      const [old, kept] = [
        this.#stored[index],
        { labelling, unsaved: labelling !== this.#saved[index] },
      ];
      if (old.labelling === labelling && old.unsaved === kept.unsaved) return [];
      const isStored = this.store.write(index, kept);
      if (isStored) this.#stored[index] = kept;
      return [isStored];
    });
    if (outcomes.length) this.#tellStorage(outcomes.every(Boolean));
    const isUnsaved = this.#unsaved().length > 0;
    document.body.classList.toggle("unsaved", isUnsaved);
    setText(byId("standing"), isUnsaved ? "Not yet saved to a file" : "No unsaved changes");
    document.title = `${isUnsaved ? "• " : ""}${page.file_name} – Labelling`;
  }

  save() {
    finishName();
    focusText();
    const { labellings, sources } = this.editor;
    const href = URL.createObjectURL(
      new Blob([toFile(labellings, sources)], { type: "application/jsonl" }),
    );
    make("a", { href, download: page.file_name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    this.#saved = [...labellings];
    const left = labellings.filter(({ done }) => !done).length;
    const rest = left
      ? ` Training will pass over ${counted(left, "document")} not marked as done.`
      : "";
    this.editor.say(`Saved ${page.file_name} with your downloads.${rest}`);
  }

  /** Take the chains of a saved file, or else refuse all of it. @param {File} file */
  async open(file) {
    withdraw("file");
    try {
      if (file.size > LARGEST_FILE)
        throw new Refusal("It is larger than any that this page saves.");
      const content = await file
        .text()
        .catch(() => Promise.reject(new Refusal("It cannot be read.")));
      this.#take(fromFile(content, this.editor.sources), file.name);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      notify("file", `${file.name} was not opened. ${error.message}`);
    }
  }

  /** @param {Map<number, Labelling>} found @param {string} name */
  #take(found, name) {
    const take = () => {
      for (const [index, labelling] of found) this.#saved[index] = labelling;
      this.editor.replace(found, `Opened ${name}, with ${counted(found.size, "document")}.`);
    };
    const atRisk = this.#unsaved().filter((index) => found.has(index));
    if (!atRisk.length) return take();
    const warning = `${name} would replace your unsaved work on ${this.#names(atRisk)}.`;
    notify("file", warning, { "Keep my work"() {}, "Replace it": take })[0].focus();
  }

  #unsaved() {
    return this.editor.labellings.flatMap((labelling, index) =>
      labelling === this.#saved[index] ? [] : index,
    );
  }

  /** @param {number[]} indices */
  #names(indices) {
    const names = indices
      .slice(0, 5)
      .map((index) => quoted(this.editor.sources[index].record.doc_key));
    return names.join(", ") + (indices.length > 5 ? " and others" : "");
  }

  /** @param {boolean} works */
  #tellStorage(works) {
    if (works === this.#canStore) return;
    this.#canStore = works;
    if (works) withdraw("storage");
    else
      notify(
        "storage",
        "This browser cannot store your draft, so a reload or a closed tab would lose it. Save often.",
      );
  }

  /** @param {unknown[]} kept */
  #offerWorkElsewhere(kept) {
    const found = new Map(
      kept.flatMap((own, index) => {
        const other = !own && this.store.readElsewhere(index);
        return other ? [/** @type {const} */ ([index, other.labelling])] : [];
      }),
    );
    if (!found.size) return;
    const names = this.#names([...found.keys()]);
    notify(
      "elsewhere",
      `This browser has unsaved work on ${names} from another page, or from this one before it was moved or remade.`,
      {
        "Copy it here": () => this.editor.replace(found, `Copied the work on ${names}.`),
        Dismiss() {},
      },
    );
  }

  /** Two tabs of one page would otherwise overwrite each other's work. @param {number} index */
  #followOtherTab(index) {
    const kept = index >= 0 && this.store.read(index);
    if (!kept) return;
    const own = this.editor.labellings[index];
    const labelling = same(own, kept.labelling) ? own : kept.labelling;
    this.#stored[index] = { ...kept, labelling };
    this.#saved[index] = kept.unsaved ? null : labelling;
    if (labelling === own) this.keep();
    else this.editor.replace(new Map([[index, labelling]]), "Took over an edit from another tab.");
  }
}
