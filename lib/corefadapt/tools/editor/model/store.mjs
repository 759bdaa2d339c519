// Drafts in the browser's own store. They hold spans, names and types, and none of the text.
//
// Pages opened from a disk may all share one store. So a key names the document, the page's content
// and the page's address, and two copies of one page keep their work apart.

/** A draft is `unsaved` until the page has read it from a file: a page cannot see whether a download
 * arrived. `at` is the time of its last edit, which the oldest drafts lack.
 * @typedef {{labelling: Labelling, unsaved: boolean, downloaded?: boolean, at?: number}} Kept */

/** Where the user was, and for each document the time of the last work elsewhere that they answered.
 * @typedef {{index?: number, place?: Place | null, row?: number, answered?: Record<number, number>}} Visit */

const PREFIX = "corefadapt-label/1/";

/** @param {string | null} json @returns {Kept | undefined} */
function parsed(json) {
  try {
    /** @type {Kept} */
    const kept = JSON.parse(json ?? "");
    const { mentions, about } = kept.labelling;
    const isWhole = mentions.every(
      ({ start, end, chain }) => start < end && Number.isInteger(chain),
    );
    return isWhole && about ? kept : undefined;
  } catch {
    return undefined;
  }
}

export class Store {
  /** `storage` throws where the browser forbids one.
   * @param {() => Storage} storage @param {string} page @param {Source[]} sources */
  constructor(storage, page, sources) {
    this.storage = storage;
    this.sources = sources;
    this.stems = sources.map(({ digest }) => `${PREFIX}${digest}/`);
    this.keys = this.stems.map((stem) => stem + page);
    this.visitKey = `${PREFIX}visit/${page}`;
  }

  /** Whether anything can be stored. */
  works() {
    try {
      this.storage().setItem(PREFIX, "");
      this.storage().removeItem(PREFIX);
      return true;
    } catch {
      return false;
    }
  }

  /** @param {number} index */
  read(index) {
    const kept = this.#read(this.keys[index]);
    const fits = (/** @type {Mention} */ { start, end }) =>
      start >= 0 && end <= this.sources[index].words.length;
    return kept?.labelling.mentions.every(fits) ? kept : undefined;
  }

  /** The newest work on the same document in a page that was since moved or remade, or in a copy.
   * @param {number} index @returns {Kept | undefined} */
  readElsewhere(index) {
    return this.#otherKeys(this.stems[index])
      .flatMap((key) => this.#read(key) ?? [])
      .sort((a, b) => (b.at ?? 0) - (a.at ?? 0) || Number(b.unsaved) - Number(a.unsaved))[0];
  }

  /** @returns {Visit} */
  visit() {
    try {
      return JSON.parse(this.storage().getItem(this.visitKey) ?? "") ?? {};
    } catch {
      return {};
    }
  }

  /** @param {Visit} change */
  noteVisit(change) {
    try {
      this.storage().setItem(this.visitKey, JSON.stringify({ ...this.visit(), ...change }));
    } catch {
      // Only the place is lost, and the page says so if drafts are too.
    }
  }

  /** Whether it was stored. A full store gives up other pages' drafts, if a file is known to hold them.
   * @param {number} index @param {Kept} kept */
  write(index, kept) {
    const set = () => {
      try {
        this.storage().setItem(this.keys[index], JSON.stringify(kept));
        return true;
      } catch {
        return false;
      }
    };
    return (
      set() ||
      this.#otherKeys(PREFIX).some((key) => {
        if (this.#read(key)?.unsaved !== false) return false;
        this.storage().removeItem(key);
        return set();
      })
    );
  }

  /** @param {string} key */
  #read(key) {
    try {
      return parsed(this.storage().getItem(key));
    } catch {
      return undefined;
    }
  }

  /** @param {string} stem */
  #otherKeys(stem) {
    try {
      const storage = this.storage();
      const all = Array.from({ length: storage.length }, (_, at) => storage.key(at) ?? "");
      return all.filter((key) => key.startsWith(stem) && !this.keys.includes(key));
    } catch {
      return [];
    }
  }
}
