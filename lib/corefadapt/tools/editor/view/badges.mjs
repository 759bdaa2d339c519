// How a chain is shown wherever it appears: a number on a colour, and its name.

import { aboutOf, membersOf } from "../model/labelling.mjs";
import { chainLabel, counted } from "../model/wording.mjs";
import { make } from "./dom.mjs";
import { page } from "./page.mjs";

/** @typedef {{chain: number, label: string, type: string, size: number}} Summary */

/** @param {number} chain @returns {Record<string, string>} */
export const tint = (chain) =>
  chain > 0 ? { style: `--hue:${page.hues[chain % page.hues.length]}` } : {};

/** @param {import("../model/editor.mjs").Editor} editor @param {number} chain @returns {Summary} */
export const summary = ({ source, labelling }, chain) => ({
  chain,
  label: chainLabel(source, labelling, chain),
  type: aboutOf(labelling, chain).type,
  size: membersOf(labelling, chain).length,
});

/** @param {Summary} about */
export const badge = ({ chain, label }) =>
  chain > 0
    ? [
        make("span", { class: "number", ...tint(chain) }, `${chain}`),
        make("bdi", { class: "label" }, label),
      ]
    : [make("bdi", { class: "label alone" }, label)];

/** The badge, with the chain's type and size. @param {Summary} about */
export const fullBadge = (about) => [
  ...badge(about),
  make("bdi", { class: "type" }, about.type),
  make("span", { class: "size" }, `${about.size}`),
];

/** @param {Summary} about */
export const spoken = ({ chain, label, type, size }) =>
  [chain > 0 && `chain ${chain}`, label, type, size > 1 ? counted(size, "mention") : "singleton"]
    .filter(Boolean)
    .join(", ");
