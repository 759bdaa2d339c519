// A list that has elements only for the items near its view, so that its length costs nothing.

import { make, reveal } from "./dom.mjs";

/** Its items are all as high as the list's `--item` says. @template {string | number} Key */
export class LongList {
  /** @type {Key[]} */
  #keys = [];
  /** @type {Map<Key, HTMLElement>} */
  #items = new Map();
  /** @type {Key | undefined} */
  #current;
  #middle = 0;

  /** @param {HTMLElement} list @param {HTMLElement} box What scrolls.
   * @param {number} drawn How many items have elements. It is more than the box can show.
   * @param {(item: HTMLElement, key: Key, at: number) => void} fill */
  constructor(list, box, drawn, fill) {
    this.list = list;
    this.box = box;
    this.drawn = drawn;
    this.fill = fill;
    box.addEventListener("scroll", () => this.#scrolled());
    // A box that was hidden, as on a phone, could not be scrolled.
    new ResizeObserver(() => {
      if (this.#current !== undefined) reveal(box, this.#items.get(this.#current), 0);
      this.#scrolled();
    }).observe(box);
  }

  /** Show these items, and scroll to the current one if it has changed.
   * @param {Key[]} keys @param {Key | undefined} current */
  show(keys, current) {
    const at = current === undefined ? -1 : keys.indexOf(current);
    const hasMoved = at >= 0 && (current !== this.#current || keys[at] !== this.#keys[at]);
    [this.#keys, this.#current] = [keys, current];
    if (hasMoved) this.#middle = at;
    this.#draw();
    if (hasMoved) reveal(this.box, this.#items.get(keys[at]), 0);
  }

  #scrolled() {
    const [box, list] = [this.box.getBoundingClientRect(), this.list.getBoundingClientRect()];
    if (this.#keys.length <= this.drawn || !list.height) return;
    this.#middle = Math.round(
      ((box.top + box.height / 2 - list.top) / list.height) * this.#keys.length,
    );
    this.#draw();
  }

  /** Items that stay are not moved, so they keep the focus and need no new layout. */
  #draw() {
    const { list } = this;
    const [keys, old] = [this.#keys, this.#items];
    const first = Math.max(0, Math.min(this.#middle - this.drawn / 2, keys.length - this.drawn));
    const shown = keys.slice(first, first + this.drawn);
    this.#items = new Map(shown.map((key) => [key, old.get(key) ?? make("li")]));
    for (const [key, item] of old) if (!this.#items.has(key)) item.remove();
    let next = list.firstElementChild;
    [...this.#items].forEach(([key, item], at) => {
      this.fill(item, key, first + at);
      item.classList.toggle("current", key === this.#current);
      item.ariaPosInSet = `${first + at + 1}`;
      item.ariaSetSize = `${keys.length}`;
      if (item === next) next = item.nextElementSibling;
      else list.insertBefore(item, next);
    });
    list.style.paddingTop = `calc(${first} * var(--item))`;
    list.style.paddingBottom = `calc(${keys.length - first - shown.length} * var(--item))`;
  }
}
