// The bar under the text: what is selected, and where it could go.

import { attempt, choose } from "../model/actions.mjs";
import { extentOf, keyOf, mentionAt, overlapping, withKey } from "../model/labelling.mjs";
import { suggestions } from "../model/suggestions.mjs";
import { quoted, wording } from "../model/wording.mjs";
import { badge, spoken, summary } from "./badges.mjs";
import { drawDispute } from "./dispute.mjs";
import { all, around, byId, focusText, make, refill, setText } from "./dom.mjs";
import { page } from "./page.mjs";

/** @typedef {import("../model/editor.mjs").Editor} Editor */

const SUGGESTED = 4;
const ALSO_HERE = 6;

/** @param {Editor} editor */
export const suggested = ({ source, labelling, subject, lastChain }) =>
  subject ? suggestions(source, labelling, subject, lastChain) : [];

/** @param {Editor} editor */
export function watchDock(editor) {
  byId("dock").addEventListener("click", ({ target }) => {
    const chip = around(target, ".chip");
    if (!chip) return;
    const { chain, key } = chip.dataset;
    const other = withKey(editor.labelling, key);
    focusText();
    if (chain) attempt(editor, () => choose(editor, Number(chain)));
    else if (other) editor.select(extentOf(other));
  });
}

/** @param {Editor} editor */
export function drawDock(editor) {
  const { source, subject, mention, pending } = editor;
  const state = pending?.kind ?? (mention ? "mention" : subject ? "words" : "nothing");
  const states = [state, ...(mention?.doubt && !pending ? ["doubt"] : [])];
  byId("dock").classList.toggle("waiting", pending !== null);
  for (const part of all("[data-when]")) {
    part.hidden = !part.dataset.when?.split(" ").some((when) => states.includes(when));
  }
  setText(byId("status"), editor.message);
  setText(byId("spoken"), description(editor));
  drawDispute(editor);
  if (!subject) return;
  setText(byId("subject"), quoted(wording(source, subject)));
  if (mention) {
    const about = summary(editor, mention.chain);
    const shown = about.size === 1 && about.chain < 0 ? ["singleton"] : badge(about);
    refill(byId("own-chain"), about, () => [...shown, make("bdi", { class: "type" }, about.type)]);
    byId("own-chain").setAttribute("aria-label", `Edit ${spoken(about)}`);
    setText(byId("chance"), sureness(mention));
  }
  drawSuggestions(editor);
  drawOthersHere(editor, subject);
}

/** @param {Mention} mention */
const sureness = ({ doubt }) => (doubt ? `${Math.round(100 * doubt.chance)}% sure` : "");

/** What a screen reader says of the selection. @param {Editor} editor */
function description(editor) {
  const { source, labelling, place, pending } = editor;
  if (!place) return "";
  const mention = place.bare ? undefined : mentionAt(labelling, place);
  if (pending?.from === place) return `Move to a mention to ${pending.kind} with, and press Enter.`;
  const words = wording(source, place);
  return mention
    ? `${words}: ${spoken(summary(editor, mention.chain))}. ${sureness(mention)}`
    : words;
}

/** @param {Editor} editor */
function drawSuggestions(editor) {
  const verb =
    editor.pending?.kind === "merge" ? "Merge into" : editor.mention ? "Move to" : "Put in";
  const chains = suggested(editor)
    .slice(0, SUGGESTED)
    .map((chain) => summary(editor, chain));
  setText(byId("verb"), verb);
  byId("destinations").hidden = !chains.length;
  refill(byId("suggestions"), [verb, chains, editor.lastChain], () =>
    chains.map((about, at) =>
      make(
        "button",
        { class: "chip", "data-chain": about.chain, "aria-label": `${verb} ${spoken(about)}` },
        ...badge(about),
        (about.chain === editor.lastChain || (at === 0 && !page.sides.length)) &&
          make("kbd", {}, about.chain === editor.lastChain ? "G" : "A"),
      ),
    ),
  );
}

/** Nested and crossing mentions can each be picked here.
 * @param {Editor} editor @param {Place} place */
function drawOthersHere({ source, labelling, mention }, place) {
  const others = overlapping(labelling, place)
    .filter((own) => own !== mention)
    .slice(0, ALSO_HERE);
  const chips = others.map((own) => [keyOf(own), `[${wording(source, own)}]`]);
  byId("also").hidden ||= !chips.length;
  refill(byId("others"), chips, () =>
    chips.map(([key, label]) =>
      make(
        "button",
        { class: "chip quiet", "data-key": key },
        make("bdi", { class: "label" }, label),
      ),
    ),
  );
}
