// The chains that some words are likeliest to belong to.

import { chainsOf, mentionAt, withKey } from "./labelling.mjs";
import { familyOf } from "./wording.mjs";

/** Every other chain, best first: the model's second choice, the nearest with like words, the last
 * one used, another with like words, and then the rest by distance.
 * @param {Source} source @param {Labelling} labelling @param {Extent} extent @param {number} [last] */
export function suggestions(source, labelling, extent, last) {
  const own = mentionAt(labelling, extent);
  const form = (/** @type {Extent} */ phrase) =>
    familyOf(source, phrase) ?? source.words[phrase.end - 1].toLowerCase();
  // An antecedent is likelier than a later mention, and a chain than a lone mention.
  const distance = (/** @type {Mention} */ { start, chain }) =>
    Math.abs(start - extent.start) * (start < extent.start ? 1 : 4) * (chain > 0 ? 1 : 8);
  const near = labelling.mentions
    .filter((mention) => mention.chain !== own?.chain)
    .map((mention) => ({ mention, away: distance(mention) }))
    .sort((a, b) => a.away - b.away)
    .map(({ mention }) => mention);
  const wanted = form(extent);
  const alike = new Set(
    near.filter((mention) => form(mention) === wanted).map(({ chain }) => chain),
  );
  const [likest, nextLikest] = alike;
  const rival = withKey(labelling, own?.doubt?.rival)?.chain;
  const ranked = [rival, likest, last, nextLikest, ...near.map(({ chain }) => chain)];
  const chains = chainsOf(labelling);
  return [...new Set(ranked)].flatMap((chain) =>
    chain !== undefined && chain !== own?.chain && chains.has(chain) ? [chain] : [],
  );
}
