// Settling the differences between two labellings. The page starts from side 0, which is A.

import * as edits from "./edits.mjs";
import { Refusal, extentOf, freshChain, keyOf, mentionAt, piecesOf } from "./labelling.mjs";
import { counted, quoted, wording } from "./wording.mjs";

/** @typedef {import("./editor.mjs").Editor} Editor */

export const SIDES = ["A", "B"];
// What is recorded for a dispute that was settled by hand.
export const KEPT = 2;

/** @param {Dispute} dispute */
const idOf = ({ kind, mentions }) => `${kind} ${mentions[0].map(keyOf)}`;

/** The side that was taken, if any was. @param {Labelling} labelling @param {Dispute} dispute */
export const takenIn = (labelling, dispute) => labelling.taken?.[idOf(dispute)];

/** @param {Source} source @param {Labelling} labelling */
export const unsettled = ({ disputes }, labelling) =>
  disputes.filter((dispute) => takenIn(labelling, dispute) === undefined);

/** The mention that has one of these spans now. @param {Labelling} labelling @param {Extent[]} spans */
const present = (labelling, spans) => spans.map((span) => mentionAt(labelling, span)).find(Boolean);

/** The mention whose chain a side would have this one join.
 * @param {Labelling} labelling @param {Side} side */
export function partnerOf(labelling, { partners }) {
  for (const spans of partners) {
    const partner = present(labelling, spans);
    if (partner) return partner;
  }
}

/** A dispute's mentions, and those of the others that now follow them.
 * @param {Source} source @param {Labelling} labelling @param {Dispute} dispute @returns {Set<string>} */
function following(source, labelling, dispute) {
  const keys = dispute.mentions.flat().map(keyOf);
  const followers = source.disputes.filter((other) => {
    const [leader] = other.sides[takenIn(labelling, other) ?? 0]?.partners ?? [];
    return other.kind !== "boundary" && leader && keys.includes(keyOf(leader[0]));
  });
  return new Set([...keys, ...followers.flatMap((own) => [...following(source, labelling, own)])]);
}

/** The labelling with one side's way at a dispute.
 * @param {Source} source @param {Labelling} labelling @param {Dispute} dispute @param {number} choice */
function applied(source, labelling, dispute, choice) {
  const [side, now] = [dispute.sides[choice], present(labelling, dispute.mentions[0])];
  if (!side) return edits.remove(labelling, (own) => own === now);
  const isOfSpan = ["missing", "extra", "boundary"].includes(dispute.kind);
  if (now && isOfSpan) return edits.respan(labelling, now, side.extent);
  const partner = partnerOf(labelling, side);
  const chain = partner?.chain ?? freshChain(labelling);
  const described = (/** @type {Labelling} */ own) =>
    partner ? own : edits.describe(own, chain, side.about);
  if (!now) return described(edits.put(labelling, side.extent, chain));
  if (partner ? partner.chain === now.chain : choice === (takenIn(labelling, dispute) ?? 0))
    return labelling;
  const keys = following(source, labelling, dispute);
  const moves = (/** @type {Mention} */ own) => own.chain === now.chain && keys.has(keyOf(own));
  const fresh = freshChain(labelling);
  const apart = edits.describe(edits.moved(labelling, moves, fresh), fresh, side.about);
  return partner ? edits.merge(apart, fresh, chain) : apart;
}

/** @param {Source} source @param {Labelling} labelling @param {Dispute} dispute @param {number} choice
 * @returns {Labelling} */
export function settled(source, labelling, dispute, choice) {
  const changed = choice === KEPT ? labelling : applied(source, labelling, dispute, choice);
  return { ...changed, taken: { ...labelling.taken, [idOf(dispute)]: choice } };
}

/** Where a dispute is shown. @param {Source} source @param {Labelling} labelling @param {Dispute} dispute
 * @returns {Place} */
function placeOf({ disputes }, labelling, dispute) {
  const [spans] = dispute.mentions;
  return { ...extentOf(present(labelling, spans) ?? spans[0]), dispute: disputes.indexOf(dispute) };
}

/** The dispute that was stepped to, or else one at the selection, an open one first. @param {Editor} editor */
export function current({ source, labelling, subject }) {
  if (!subject) return undefined;
  if (subject.dispute !== undefined) return source.disputes[subject.dispute];
  const meets = (/** @type {Extent} */ span) =>
    piecesOf(span).some(([start, end]) => start < subject.end && subject.start < end);
  const here = source.disputes.filter(({ mentions }) => mentions[0].some(meets));
  const isExact = (/** @type {Dispute} */ own) =>
    own.mentions[0].map(keyOf).includes(keyOf(subject));
  const open = here.filter((own) => takenIn(labelling, own) === undefined);
  return open.find(isExact) ?? here.find(isExact) ?? open[0];
}

/** The next open dispute in this document, going round at the end.
 * @param {Editor} editor @param {Labelling} labelling @param {number} step */
function nextOpen(editor, labelling, step) {
  const { source, place } = editor;
  const [open, now] = [unsettled(source, labelling), current(editor)];
  const at = (/** @type {Dispute} */ own) =>
    now ? source.disputes.indexOf(own) : own.mentions[0][0].start;
  const from = now ? at(now) : (place?.start ?? -1);
  const next =
    step > 0
      ? (open.find((own) => at(own) > from) ?? open[0])
      : (open.findLast((own) => at(own) < from) ?? open.at(-1));
  return next && placeOf(source, labelling, next);
}

/** Go to the next open dispute, in a later document if this has none. @param {Editor} editor @param {number} step */
export function stepOn(editor, step) {
  const { sources, labellings, index } = editor;
  const order = sources.map((_, at) => (index + at) % sources.length);
  const open = order.find((at) => unsettled(sources[at], labellings[at]).length);
  if (open === undefined) throw new Refusal("Every difference is settled.");
  if (open !== index) editor.show(open);
  editor.select(nextOpen(editor, editor.labelling, step) ?? null);
}

/** The open disputes on one entity that only one side marks, if this is one of several.
 * @param {Source} source @param {Labelling} labelling @param {Dispute} dispute */
export function ofOneEntity(source, labelling, dispute) {
  const { entity } = dispute;
  return entity ? unsettled(source, labelling).filter((own) => own.entity === entity) : [];
}

/** The side with fewer words, if the other only adds punctuation at its edges.
 * @param {Source} source @param {Dispute} dispute */
export function unpunctuated({ words }, { kind, mentions: [spans] }) {
  if (kind !== "boundary" || spans.some(({ pieces }) => pieces)) return -1;
  return spans.findIndex(({ start, end }, side) => {
    const other = spans[1 - side];
    const added = [...words.slice(other.start, start), ...words.slice(end, other.end)];
    return other.start <= start && end <= other.end && !/[\p{L}\p{N}]/u.test(added.join(""));
  });
}

/** @param {Source} source @param {Labelling} labelling */
export const punctuated = (source, labelling) =>
  unsettled(source, labelling).filter((own) => unpunctuated(source, own) >= 0);

/** Settle all of those in this document at once. @param {Editor} editor */
export function dropPunctuation(editor) {
  let { source, labelling } = editor;
  const chosen = punctuated(source, labelling);
  if (!chosen.length) throw new Refusal("No open difference is only in punctuation.");
  for (const own of chosen) labelling = settled(source, labelling, own, unpunctuated(source, own));
  const message = `Left out the punctuation in ${counted(chosen.length, "mention")}.`;
  editor.edit(labelling, message, nextOpen(editor, labelling, 1) ?? null);
}

/** Take a side, and go on to the next dispute. With `all`, take it for the whole entity.
 * @param {Editor} editor @param {number} choice */
export function take(editor, choice, all = false) {
  const { source } = editor;
  const dispute = current(editor);
  if (!dispute) throw new Refusal("Go to a difference first, with D.");
  const chosen = new Set([dispute, ...(all ? ofOneEntity(source, editor.labelling, dispute) : [])]);
  let { labelling } = editor;
  for (const own of chosen) labelling = settled(source, labelling, own, choice);
  const next = nextOpen(editor, labelling, 1);
  const more = chosen.size > 1 ? ` and ${chosen.size - 1} more` : "";
  const what = quoted(wording(source, dispute.mentions[0][0])) + more;
  const did = choice === KEPT ? `Kept ${what} as it is.` : `Took ${SIDES[choice]} for ${what}.`;
  const rest = next ? "" : " No difference is left: tick Done, and save.";
  editor.edit(labelling, did + rest, next ?? placeOf(source, labelling, dispute));
  if (!next && editor.sources.some((own, at) => unsettled(own, editor.labellings[at]).length)) {
    stepOn(editor, 1);
    editor.say(`${did} On to ${quoted(editor.source.record.doc_key)}.`);
  }
}
