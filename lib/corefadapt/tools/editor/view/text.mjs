// The selection in the text: its outline, its chain, its handles, and keeping it in view.

import { current, partnerOf, unsettled } from "../model/disputes.mjs";
import { keyOf } from "../model/labelling.mjs";
import { all, around, byId, markOnly, reveal, textAt } from "./dom.mjs";
import { Sheet } from "./sheet.mjs";

export class TextView {
  /** @type {Place | null} */
  #place = null;
  #labelling;
  #isPointedAt = false;
  /** How far each document was scrolled. @type {Map<Source, number>} */
  #scrolled = new Map();

  /** @param {import("../model/editor.mjs").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.#labelling = editor.labelling;
    this.sheet = this.#newSheet();
    new ResizeObserver(() => this.#drawUnlessDragging()).observe(byId("text"));
    addEventListener(
      "pointerdown",
      ({ target }) => (this.#isPointedAt = Boolean(around(target, "#text"))),
      true,
    );
    addEventListener("keydown", () => (this.#isPointedAt = false), true);
  }

  draw() {
    const { source, labelling, place } = this.editor;
    const box = byId("scroller");
    if (source !== this.sheet.source) {
      this.#scrolled.set(this.sheet.source, box.scrollTop);
      this.sheet.close();
      this.sheet = this.#newSheet();
      box.scrollTop = this.#scrolled.get(source) ?? 0;
    } else if (labelling !== this.#labelling) {
      this.sheet.redraw(labelling);
    }
    this.#drawSelection();
    if (place && place !== this.#place) {
      const word = this.sheet.words[place.backwards === false ? place.end - 1 : place.start];
      // Under a pointer the text must hold still. From the keyboard, the next lines should show.
      reveal(box, word, this.#isPointedAt ? 4 : Math.min(80, box.clientHeight / 5));
    }
    [this.#labelling, this.#place] = [labelling, place];
  }

  /** Show words as selected, with a handle at each end. @param {Extent | null} extent */
  showWords(extent) {
    if (extent) this.sheet.rowsOf(extent);
    const words = extent ? this.sheet.words.slice(extent.start, extent.end) : [];
    markOnly("chosen", words);
    this.#placeHandles(words);
  }

  /** The word at a point or, within `reach` pixels, the nearest in its sentence.
   * @param {number} x @param {number} y */
  wordNear(x, y, reach = Infinity) {
    const target = textAt(x, y);
    const word = around(target, "[data-word]");
    if (word) return Number(word.dataset.word);
    const row = around(target, ".row");
    let nearest;
    for (const element of row ? all("[data-word]", row) : []) {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      const [across, down] = [Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom)];
      const isOnAnotherLine = down > (bottom - top) / 2;
      const distance = across + (isOnAnotherLine ? 1000 * down : 0);
      if (distance < reach) [nearest, reach] = [Number(element.dataset.word), distance];
    }
    return nearest;
  }

  #newSheet() {
    return new Sheet(this.editor.source, this.editor.labelling, () => this.#drawUnlessDragging());
  }

  #drawUnlessDragging() {
    if (!document.body.matches(".dragging")) this.#drawSelection();
  }

  #drawSelection() {
    const { mention, subject, pending, place } = this.editor;
    const { sheet } = this;
    const picked = mention ? sheet.piecesOf(mention) : [];
    const target = pending && place && keyOf(place) !== keyOf(pending.from) ? place : null;
    byId("text").classList.toggle("aiming", pending !== null);
    markOnly("cv-lit", sheet.piecesOfChain(mention?.chain));
    markOnly("picked", picked);
    const rivals = current(this.editor)?.sides.map(
      (own) => own && partnerOf(this.editor.labelling, own),
    );
    const chains = rivals?.flatMap((own) =>
      own && own.chain !== mention?.chain ? [own.chain] : [],
    );
    markOnly("rival", chains?.flatMap((chain) => sheet.piecesOfChain(chain)) ?? []);
    const open = unsettled(sheet.source, this.editor.labelling).flatMap((own) => own.mentions[0]);
    markOnly(
      "disputed",
      open.flatMap(({ start, end }) => sheet.words.slice(start, end)),
    );
    markOnly("aimed", target ? [sheet.piecesOf(target)[0] ?? sheet.words[target.start]] : []);
    this.showWords(mention ? null : subject);
    if (pending || mention) this.#placeHandles(pending || mention?.pieces ? [] : picked);
  }

  /** At the start of the first element and the end of the last. @param {Element[]} elements */
  #placeHandles(elements) {
    const handles = [byId("start-handle"), byId("end-handle")];
    const [first, last] = [
      elements[0]?.getClientRects()[0],
      [...(elements.at(-1)?.getClientRects() ?? [])].at(-1),
    ];
    for (const handle of handles) handle.hidden = !first || !last;
    if (!first || !last) return;
    const { left, top } = byId("text").getBoundingClientRect();
    handles[0].style.translate = `${first.left - left}px ${first.top - top}px`;
    handles[1].style.translate = `${last.right - left}px ${last.bottom - top}px`;
  }
}
