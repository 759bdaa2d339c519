// Keeping the work: in the browser after every edit, and in a file when the user saves.

import { Refusal } from "../model/labelling.mjs";
import { fromFile, sameWork, toFile } from "../model/record.mjs";
import { Store } from "../model/store.mjs";
import { counted, quoted } from "../model/wording.mjs";
import { finishName } from "./chain_panel.mjs";
import { byId, focusText, make, setText } from "./dom.mjs";
import { notify, withdraw } from "./notices.mjs";
import { page } from "./page.mjs";

/** @typedef {import("../model/store.mjs").Kept} Kept */

const LARGEST_FILE = 100e6;
// The time of a draft that has no edit, and so is never offered to another page.
const NEVER = -1;
const same = (/** @type {unknown} */ a, /** @type {unknown} */ b) =>
  JSON.stringify(a) === JSON.stringify(b);

export class Keeper {
  /** What is known of each document's labelling. @type {Kept[]} */
  #kept;
  /** The last one that was downloaded or read from a file, to which Undo may lead back.
   * @type {Kept[]} */
  #filed;
  /** The documents whose draft is not in the store yet. @type {Set<number>} */
  #waiting = new Set();
  #canStore = true;

  /** Bring back what this browser has kept. @param {import("../model/editor.mjs").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.store = new Store(() => localStorage, page.digest + location.pathname, editor.sources);
    const kept = editor.sources.map((_, index) => this.store.read(index));
    this.#kept = editor.drafts.map(
      (labelling, index) => kept[index] ?? { labelling, unsaved: false, at: NEVER },
    );
    this.#filed = [...this.#kept];
    editor.labellings = this.#kept.map(({ labelling }) => labelling);
    if (kept.some(Boolean)) editor.message = "Your work is back as you left it.";
    this.#tellStorage(this.store.works());
    this.#offerWorkElsewhere();
    addEventListener("storage", ({ key }) =>
      this.#followOtherTab(this.store.keys.indexOf(key ?? "")),
    );
    addEventListener("beforeunload", (event) => {
      finishName();
      const atRisk = this.#kept.some(
        ({ unsaved, downloaded }, index) => unsaved && (!downloaded || this.#waiting.has(index)),
      );
      if (atRisk) event.preventDefault();
    });
  }

  /** Store what has changed, and say where the work stands. */
  keep() {
    const { labellings, drafts } = this.editor;
    labellings.forEach((labelling, index) => {
      if (labelling === this.#kept[index].labelling) return;
      const filed = this.#filed[index];
      const known = labelling === filed.labelling ? filed : { labelling, unsaved: true };
      this.#set(index, { ...known, at: labelling === drafts[index] ? NEVER : Date.now() });
    });
    if (this.#waiting.size) {
      for (const index of this.#waiting)
        if (this.store.write(index, this.#kept[index])) this.#waiting.delete(index);
      this.#tellStorage(!this.#waiting.size);
    }
    const unsaved = this.#kept.filter((kept) => kept.unsaved);
    const isBehind = unsaved.some(({ downloaded }) => !downloaded);
    const otherwise = unsaved.length ? "Check your downloads" : "No unsaved changes";
    document.body.classList.toggle("unsaved", isBehind);
    setText(byId("standing"), isBehind ? "Not yet saved to a file" : otherwise);
    document.title = `${isBehind ? "• " : ""}${page.file_name} – Labelling`;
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
    this.#kept.forEach((kept, index) => {
      if (kept.unsaved) this.#set(index, { ...kept, downloaded: true });
    });
    this.#filed = [...this.#kept];
    const left = labellings.filter(({ done }) => !done).length;
    const rest = left
      ? ` Training will pass over ${counted(left, "document")} not marked as done.`
      : "";
    this.editor.say(`Asked the browser to download ${page.file_name}: check that it came.${rest}`);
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
      for (const [index, labelling] of found) this.#filed[index] = { labelling, unsaved: false };
      this.editor.replace(found, `Opened ${name}, with ${counted(found.size, "document")}.`);
    };
    const atRisk = [...found]
      .filter(([index, labelling]) => this.#kept[index].unsaved && !this.#holds(index, labelling))
      .map(([index]) => index);
    if (!atRisk.length) return take();
    const warning = `${name} would replace your unsaved work on ${this.#names(atRisk)}.`;
    notify("file", warning, { "Keep my work"() {}, "Replace it": take })[0].focus();
  }

  /** @param {number} index @param {Kept} kept */
  #set(index, kept) {
    this.#kept[index] = kept;
    this.#waiting.add(index);
  }

  /** Whether the page has just this work now. @param {number} index @param {Labelling} labelling */
  #holds(index, labelling) {
    return sameWork(this.editor.labellings[index], labelling, this.editor.sources[index]);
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

  /** The work in other pages that differs from this one's, and was neither copied nor dismissed. */
  #workElsewhere() {
    const { answered } = this.store.visit();
    return this.editor.sources.flatMap((_, index) => {
      const { labelling, at = 0 } = this.store.readElsewhere(index) ?? {};
      const isNew = at > (answered?.[index] ?? NEVER);
      return labelling && isNew && !this.#holds(index, labelling) ? { index, labelling, at } : [];
    });
  }

  /** @param {{index: number, at: number}[]} work */
  #answer(work) {
    const times = Object.fromEntries(work.map(({ index, at }) => [index, at]));
    this.store.noteVisit({ answered: { ...this.store.visit().answered, ...times } });
  }

  #offerWorkElsewhere() {
    const work = this.#workElsewhere();
    if (!work.length) return;
    const names = this.#names(work.map(({ index }) => index));
    const last = Math.max(...work.map(({ at }) => at));
    const when = last ? ` It was last edited on ${new Date(last).toLocaleString()}.` : "";
    notify(
      "elsewhere",
      `This browser has work on ${names} from another page, or from this one before it was moved or remade.${when}`,
      { "Copy it here": () => this.#copyWorkElsewhere(), Dismiss: () => this.#answer(work) },
    );
  }

  #copyWorkElsewhere() {
    const copy = (/** @type {typeof work} */ chosen) => {
      if (!chosen.length) return;
      this.#answer(chosen);
      this.editor.replace(
        new Map(chosen.map(({ index, labelling }) => [index, labelling])),
        `Copied the work on ${this.#names(chosen.map(({ index }) => index))}.`,
      );
    };
    // Either page may have been edited since the offer was made.
    const work = this.#workElsewhere();
    const atRisk = work.filter(({ index }) => this.#hasWork(index));
    copy(work.filter((own) => !atRisk.includes(own)));
    if (!atRisk.length) return;
    const isNewer = atRisk.some(({ index, at }) => (this.#kept[index].at ?? 0) > at);
    const names = this.#names(atRisk.map(({ index }) => index));
    notify("elsewhere", `That would replace your ${isNewer ? "newer " : ""}work on ${names}.`, {
      "Keep my work"() {},
      "Replace it": () => copy(atRisk),
    })[0].focus();
  }

  /** Whether it was edited here, or came finished in a saved file. @param {number} index */
  #hasWork(index) {
    const draft = this.editor.drafts[index];
    return draft.done || !this.#holds(index, draft);
  }

  /** Two tabs of one page would otherwise overwrite each other's work. @param {number} index */
  #followOtherTab(index) {
    const kept = index >= 0 && this.store.read(index);
    if (!kept) return;
    const own = this.editor.labellings[index];
    const labelling = same(own, kept.labelling) ? own : kept.labelling;
    this.#kept[index] = this.#filed[index] = { ...kept, labelling };
    this.#waiting.delete(index);
    if (labelling === own) this.keep();
    else this.editor.replace(new Map([[index, labelling]]), "Took over an edit from another tab.");
  }
}
