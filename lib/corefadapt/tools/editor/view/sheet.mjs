// A document's sentences on the page. They come in blocks: an edit redraws what changed in the
// blocks near the view at once, and in the others just afterwards.

import { isAlone, keyOf } from "../model/labelling.mjs";
import { all, byId, make, refill } from "./dom.mjs";
import { drawRow } from "./row.mjs";

const WORDS_A_BLOCK = 120;
// In a longer document the browser lays out only the blocks near the view.
const LAID_OUT_WHOLE = 2500;

export class Sheet {
  /** The element of each word. @type {HTMLElement[]} */
  words = [];
  /** @type {import("./row.mjs").Mark[][]} */
  #marks = [];
  /** The rows of each block. @type {Map<Element, number[]>} */
  #blocks = new Map();
  /** @type {Set<Element>} */
  #near = new Set();
  /** @type {Set<Element>} */
  #stale = new Set();
  #timer = 0;

  /** @param {Source} source @param {Labelling} labelling @param {() => void} onLateDraw */
  constructor(source, labelling, onLateDraw) {
    this.source = source;
    this.onLateDraw = onLateDraw;
    this.rowOf = source.rows.flatMap(({ start, end }, row) => Array(end - start).fill(row));
    this.rows = source.rows.map((row) =>
      make("div", { class: row.opens_paragraph ? "row paragraph" : "row" }),
    );
    let [block, filledTo] = [make("div"), 0];
    source.rows.forEach(({ start }, row) => {
      if (start >= filledTo) {
        [block, filledTo] = [make("div", { class: "block" }), start + WORDS_A_BLOCK];
        this.#blocks.set(block, []);
      }
      this.#blocks.get(block)?.push(row);
      block.append(this.rows[row]);
    });
    this.isLong = source.words.length > LAID_OUT_WHOLE;
    this.#mark(labelling);
    for (const own of this.#blocks.keys()) this.#drawBlock(own);
    byId("rows").classList.toggle("long", this.isLong);
    byId("rows").replaceChildren(...this.#blocks.keys());
    this.observer = new IntersectionObserver((entries) => this.#seen(entries), {
      root: byId("scroller"),
      rootMargin: "15%",
    });
    for (const own of this.#blocks.keys()) this.observer.observe(own);
  }

  close() {
    this.observer.disconnect();
    clearTimeout(this.#timer);
  }

  /** @param {Labelling} labelling */
  redraw(labelling) {
    this.#mark(labelling);
    this.#stale = new Set(this.#blocks.keys());
    for (const block of this.isLong ? this.#near : this.#blocks.keys()) this.#drawBlock(block);
    this.#catchUp(100);
  }

  /** Bring the rows of an extent up to date, and give them. @param {Extent} extent */
  rowsOf({ start, end }) {
    const rows = this.rows.slice(this.rowOf[start], this.rowOf[end - 1] + 1);
    for (const { parentElement: block } of rows)
      if (block && this.#stale.has(block)) this.#drawBlock(block);
    return rows;
  }

  /** @param {Extent} extent */
  piecesOf(extent) {
    return this.rowsOf(extent).flatMap((row) => all(`[data-key="${keyOf(extent)}"]`, row));
  }

  /** The pieces of a chain's mentions, as far as they can be seen. @param {number | string | undefined} chain */
  piecesOfChain(chain) {
    const blocks = chain === undefined ? [] : [...(this.isLong ? this.#near : this.#blocks.keys())];
    return blocks.flatMap((block) => all(`[data-chain="${chain}"]`, block));
  }

  /** @param {Labelling} labelling */
  #mark(labelling) {
    this.#marks = this.rows.map(() => []);
    for (const mention of labelling.mentions) {
      const mark = { mention, alone: isAlone(labelling, mention) };
      const last = this.rowOf[mention.end - 1];
      for (let row = this.rowOf[mention.start]; row <= last; row++) this.#marks[row].push(mark);
    }
  }

  /** @param {Element} block */
  #drawBlock(block) {
    this.#stale.delete(block);
    for (const row of this.#blocks.get(block) ?? []) {
      const marks = this.#marks[row];
      refill(this.rows[row], marks, () =>
        drawRow(this.source, this.source.rows[row], marks, this.words),
      );
    }
  }

  /** One block at a time, so that a key is never kept waiting. @param {number} delay */
  #catchUp(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const [block] = this.#stale;
      if (!block) return;
      this.#drawBlock(block);
      this.#catchUp(10);
    }, delay);
  }

  /** @param {IntersectionObserverEntry[]} entries */
  #seen(entries) {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) this.#near.add(target);
      else this.#near.delete(target);
      if (isIntersecting && this.#stale.has(target)) this.#drawBlock(target);
    }
    this.onLateDraw();
  }
}
