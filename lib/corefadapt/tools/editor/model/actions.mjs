// What the user asks for: an edit of the selection, with the words that report it.

import { unsettled } from "./disputes.mjs";
import * as edits from "./edits.mjs";
import {
  Refusal,
  aboutOf,
  extentOf,
  freshChain,
  isAlone,
  keyOf,
  membersOf,
  mentionAt,
} from "./labelling.mjs";
import { nextRound } from "./moves.mjs";
import { chainTitle, counted, quoted, wording } from "./wording.mjs";

/** @typedef {import("./editor.mjs").Editor} Editor */

/** Do something, or else say why it cannot be done. @param {Editor} editor @param {() => void} action */
export function attempt(editor, action) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    editor.say(error.message);
  }
}

/** @param {Editor} editor */
export function selected({ subject }) {
  if (!subject) throw new Refusal("Select some words or pick a mention first.");
  return subject;
}

/** @param {Editor} editor */
export function picked({ mention }) {
  if (!mention) throw new Refusal("Pick a mention first.");
  return mention;
}

/** @param {Editor} editor @param {Extent} extent */
const quote = (editor, extent) => quoted(wording(editor.source, extent));

/** @param {Editor} editor @param {number} chain */
const title = (editor, chain) => chainTitle(editor.source, editor.labelling, chain);

/** @param {Editor} editor @param {number} chain */
export function putIn(editor, chain) {
  const extent = extentOf(selected(editor));
  const labelling = edits.put(editor.labelling, extent, chain);
  const now = mentionAt(labelling, extent)?.chain ?? chain;
  const message = membersOf(editor.labelling, chain).length
    ? `Put ${quote(editor, extent)} in ${chainTitle(editor.source, labelling, now)}.`
    : `Started chain ${now} with ${quote(editor, extent)}.`;
  editor.lastChain = now;
  editor.edit(labelling, message, extent);
}

/** @param {Editor} editor */
export function startChain(editor) {
  const old = mentionAt(editor.labelling, selected(editor));
  if (old && isAlone(editor.labelling, old))
    throw new Refusal("It is in a chain of its own already.");
  putIn(editor, freshChain(editor.labelling));
}

/** @param {Editor} editor @param {number} into */
export function mergeInto(editor, into, from = picked(editor).chain) {
  const labelling = edits.merge(editor.labelling, from, into);
  const place =
    editor.mention?.chain === from ? editor.subject : membersOf(editor.labelling, from)[0];
  editor.edit(
    labelling,
    `Merged ${title(editor, from)} into ${title(editor, into)}.`,
    place && extentOf(place),
  );
}

/** Wait for the other end of a link or a merge. @param {Editor} editor @param {"link" | "merge"} kind */
export function begin(editor, kind) {
  const from = extentOf(kind === "merge" ? picked(editor) : selected(editor));
  editor.pending = { kind, from };
  editor.select(from);
}

/** Finish what is waiting, or else put the selection in this chain.
 * @param {Editor} editor @param {number} chain */
export const choose = (editor, chain) =>
  editor.pending?.kind === "merge" ? mergeInto(editor, chain) : putIn(editor, chain);

/** @param {Editor} editor */
export function cancel(editor) {
  const from = editor.pending?.from ?? null;
  editor.pending = null;
  editor.select(from, from ? "Cancelled." : "");
}

/** Resize the mention, or else the selection of words. @param {Editor} editor @param {Extent} extent */
export function resizeTo(editor, { start, end }) {
  const { mention } = editor;
  if (start < 0 || end > editor.source.words.length) throw new Refusal("The text goes no further.");
  if (start >= end) throw new Refusal("It is down to one word.");
  const extent = { start, end };
  if (!mention) return editor.select({ ...extent, bare: true });
  if (keyOf(mention) === keyOf(extent)) return editor.say("");
  const labelling = edits.resize(editor.labelling, mention, extent);
  editor.edit(labelling, `Resized the mention to ${quote(editor, extent)}.`, extent);
}

/** @param {Editor} editor @param {"start" | "end"} edge @param {number} step */
export function moveEdge(editor, edge, step) {
  const place = selected(editor);
  resizeTo(editor, { ...place, [edge]: place[edge] + step });
}

/** @param {Editor} editor */
export function splitChain(editor) {
  const mention = picked(editor);
  const [labelling, chain] = [edits.split(editor.labelling, mention), freshChain(editor.labelling)];
  const size = counted(membersOf(labelling, chain).length, "mention");
  editor.edit(
    labelling,
    `Split off chain ${chain}, with ${size} from ${quote(editor, mention)} on.`,
  );
}

/** @param {Editor} editor @param {keyof About} field @param {string} value */
export function describeChain(editor, field, value) {
  const { chain } = picked(editor);
  if (aboutOf(editor.labelling, chain)[field] === value) return;
  const message = `Gave ${title(editor, chain)} ${value ? `the ${field} ${quoted(value)}` : `no ${field}`}.`;
  editor.edit(edits.describe(editor.labelling, chain, { [field]: value }), message);
}

/** @param {Editor} editor */
export function deleteMention(editor) {
  const mention = picked(editor);
  const labelling = edits.remove(editor.labelling, (own) => own === mention);
  const words = { start: mention.start, end: mention.end };
  editor.edit(labelling, `Deleted the mention ${quote(editor, mention)}.`, words);
}

/** @param {Editor} editor */
export function deleteChain(editor) {
  const { chain, start, end } = picked(editor);
  const size = counted(membersOf(editor.labelling, chain).length, "mention");
  const labelling = edits.remove(editor.labelling, (own) => own.chain === chain);
  editor.edit(labelling, `Deleted ${title(editor, chain)}, and its ${size}.`, { start, end });
}

/** @param {Editor} editor */
export function deleteSingletons(editor) {
  const before = editor.labelling;
  const labelling = edits.remove(before, (own) => isAlone(before, own));
  const count = before.mentions.length - labelling.mentions.length;
  if (!count) throw new Refusal("Every mention has a partner.");
  editor.edit(labelling, `Deleted ${counted(count, "singleton")}.`, null);
}

/** @param {Labelling} labelling */
export const doubted = (labelling) => labelling.mentions.filter((mention) => mention.doubt);

/** Clear a doubt and go on to the next. @param {Editor} editor */
export function acceptDoubt(editor) {
  const mention = picked(editor);
  if (!mention.doubt) throw new Refusal("The model had no doubt about this mention.");
  const labelling = edits.accept(editor.labelling, mention);
  const next = nextRound(doubted(labelling), mention, 1);
  const rest = next
    ? ""
    : " No doubt is left. The model can be sure and wrong, so read the rest too.";
  editor.edit(labelling, `Kept ${quote(editor, mention)} as it was.${rest}`, next);
}

/** @param {Editor} editor @param {boolean} dropsSingletons */
export function toggleDone(editor, dropsSingletons) {
  const labelling = { ...editor.labelling, done: !editor.labelling.done };
  const alone = labelling.mentions.filter((mention) => isAlone(labelling, mention)).length;
  const doubts = doubted(labelling).length;
  const open = unsettled(editor.source, labelling).length;
  const left = [
    doubts && `${counted(doubts, "doubt")} unchecked`,
    open && `${counted(open, "difference")} unsettled`,
    dropsSingletons && alone && `${counted(alone, "singleton")}, which your guidelines leave out`,
  ].filter(Boolean);
  const warning = labelling.done && left.length ? ` It has ${left.join(" and ")}.` : "";
  const name = quoted(editor.source.record.doc_key);
  editor.edit(labelling, `Marked ${name} as ${labelling.done ? "done" : "not done"}.${warning}`);
}

/** @param {Editor} editor */
export function startAgain(editor) {
  const draft = editor.drafts[editor.index];
  if (draft === editor.labelling) throw new Refusal("This document has not been changed.");
  editor.edit(draft, "Went back to the page’s first draft of this document.", null);
}
