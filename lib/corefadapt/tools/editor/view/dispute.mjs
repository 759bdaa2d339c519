// The line of the dock that offers the two sides of a difference.

import {
  SIDES,
  current,
  ofOneEntity,
  partnerOf,
  punctuated,
  takenIn,
  unpunctuated,
} from "../model/disputes.mjs";
import { counted, printed, wording } from "../model/wording.mjs";
import { badge, summary } from "./badges.mjs";
import { byId, make, refill, setText } from "./dom.mjs";
import { page } from "./page.mjs";

/** @typedef {import("../model/editor.mjs").Editor} Editor */

const KINDS = {
  missing: "Only A marks it",
  extra: "Only B marks it",
  boundary: "Other words",
  split: "Only A links it",
  merged: "Only B links it",
  link: "Another chain",
};

/** What a side has here. @param {Editor} editor @param {Dispute} dispute @param {Side | null} side */
function wayOf(editor, { kind, mentions }, side) {
  if (!side) return { text: "no mention" };
  const { source, labelling } = editor;
  if (kind === "boundary") {
    // Long spans differ in a word or two, so those are marked and the rest is cut short.
    const { start, end } = side.extent;
    const from = Math.max(...mentions[0].map((span) => span.start));
    const to = Math.min(...mentions[0].map((span) => span.end));
    const shared = side.extent.pieces ? side.extent : { start: from, end: to };
    const edges = side.extent.pieces
      ? []
      : [printed(source, start, from), printed(source, to, end)];
    return { text: wording(source, shared), edges };
  }
  const partner = partnerOf(labelling, side);
  return partner
    ? { text: "in", chain: summary(editor, partner.chain) }
    : { text: "its own chain" };
}

/** @param {Editor} editor */
export function drawDispute(editor) {
  const { source, labelling, pending } = editor;
  const dispute = pending ? undefined : current(editor);
  byId("dispute").hidden = !dispute;
  if (!dispute) return;
  const [number, size] = [source.disputes.indexOf(dispute) + 1, dispute.mentions.length];
  const others = size > 1 ? `, with ${counted(size - 1, "later mention")}` : "";
  setText(
    byId("dispute-kind"),
    `${number} of ${source.disputes.length}: ${KINDS[dispute.kind]}${others}`,
  );
  dispute.sides.forEach((side, choice) => {
    const [way, label] = [wayOf(editor, dispute, side), byId(`way-${choice}`)];
    refill(label, way, () => {
      const [before, after] = (way.edges ?? []).map(
        (words) => Boolean(words) && make("mark", {}, words),
      );
      const words = make("bdi", {}, before ?? false, ` ${way.text} `, after ?? false);
      return [words, ...(way.chain ? badge(way.chain) : [])];
    });
    label.parentElement?.setAttribute("aria-pressed", `${takenIn(labelling, dispute) === choice}`);
    label.parentElement?.setAttribute("title", `${SIDES[choice]}: ${page.sides[choice]}`);
  });
  byId("punctuation").hidden = unpunctuated(source, dispute) < 0;
  const marks = punctuated(source, labelling).length;
  setText(byId("punctuation-size"), `Leave out the punctuation in all ${marks}`);
  const entity = ofOneEntity(source, labelling, dispute).length;
  byId("whole-entity").hidden = entity < 2;
  setText(byId("entity-size"), `All ${entity} of its entity:`);
}
