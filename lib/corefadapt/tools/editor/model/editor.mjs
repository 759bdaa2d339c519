// The state of the page: each document's labelling, the selection, and the steps to undo and redo.

import { mentionAt } from "./labelling.mjs";
import { draftOf } from "./record.mjs";

/** @typedef {{labellings: readonly Labelling[], index: number, place: Place | null}} Moment */
/** @typedef {{before: Moment, after: Moment, message: string}} Step */

export class Editor {
  /** The document that is shown. */
  index = 0;
  /** @type {Place | null} */
  place = null;
  /** A link or merge that waits for its other end.
   * @type {{kind: "link" | "merge", from: Place} | null} */
  pending = null;
  /** The chain that was last added to. @type {number | undefined} */
  lastChain;
  /** What has just happened. */
  message = "";
  /** @type {Step[]} */
  past = [];
  /** @type {Step[]} */
  future = [];
  /** @type {(() => void)[]} */
  listeners = [];

  /** @param {Source[]} sources */
  constructor(sources) {
    this.sources = sources;
    /** @type {readonly Labelling[]} */
    this.drafts = sources.map(draftOf);
    this.labellings = this.drafts;
  }

  get source() {
    return this.sources[this.index];
  }

  get labelling() {
    return this.labellings[this.index];
  }

  /** What an edit acts on. While a link waits, the selection only points at its other end. */
  get subject() {
    return this.pending?.from ?? this.place;
  }

  /** The subject, if it is a mention. */
  get mention() {
    return this.subject && !this.subject.bare ? mentionAt(this.labelling, this.subject) : undefined;
  }

  /** @param {string} message */
  say(message) {
    this.message = message;
    for (const listener of this.listeners) listener();
  }

  /** @param {Place | null} place */
  select(place, message = "") {
    this.place = place;
    this.say(message);
  }

  /** @param {number} index */
  show(index, message = "") {
    this.#restore({ labellings: this.labellings, index, place: null }, message);
  }

  /** Edit the document that is shown. @param {Labelling} labelling @param {string} message */
  edit(labelling, message, place = this.subject) {
    this.replace(new Map([[this.index, labelling]]), message, place);
  }

  /** Edit any documents, as one step.
   * @param {Map<number, Labelling>} changes @param {string} message @param {Place | null} place */
  replace(changes, message, place = null) {
    const before = { labellings: this.labellings, index: this.index, place: this.subject };
    const labellings = this.labellings.map((labelling, at) => changes.get(at) ?? labelling);
    const after = { labellings, index: this.index, place };
    this.past.push({ before, after, message });
    this.future = [];
    this.#restore(after, message);
  }

  undo() {
    const step = this.past.pop();
    if (!step) return;
    this.future.push(step);
    this.#restore(step.before, `Undone: ${step.message}`);
  }

  redo() {
    const step = this.future.pop();
    if (!step) return;
    this.past.push(step);
    this.#restore(step.after, `Redone: ${step.message}`);
  }

  /** @param {Moment} moment @param {string} message */
  #restore({ labellings, index, place }, message) {
    if (index !== this.index) this.lastChain = undefined;
    this.labellings = labellings;
    this.index = index;
    this.pending = null;
    this.select(place, message);
  }
}
