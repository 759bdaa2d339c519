// Questions about a document's mentions and chains.

/** Something that cannot be done. Its message is for the user. */
export class Refusal extends Error {}

/** @param {Extent} extent @returns {Span[]} */
export const piecesOf = (extent) => extent.pieces ?? [[extent.start, extent.end]];

/** No two mentions have the same words, so those identify one. @param {Extent} extent */
export const keyOf = (extent) => piecesOf(extent).flat().join("-");

/** @param {Extent} extent @returns {Extent} */
export const extentOf = ({ start, end, pieces }) => ({ start, end, ...(pieces && { pieces }) });

/** @param {Extent} extent @param {number} word */
export const covers = (extent, word) =>
  piecesOf(extent).some(([start, end]) => start <= word && word < end);

/** A mention comes before those nested in it. @param {Extent} a @param {Extent} b */
export function readingOrder(a, b) {
  const byGaps = () => {
    const [own, other] = [a, b].map((extent) => piecesOf(extent).flat().slice(1, -1));
    return (
      own.map((edge, at) => edge - (other[at] ?? -1)).find(Boolean) ?? own.length - other.length
    );
  };
  return a.start - b.start || b.end - a.end || byGaps();
}

/** @type {WeakMap<readonly Mention[], Map<number, Mention[]>>} */
const grouped = new WeakMap();

/** The mentions of each chain, in order of first mention. @param {Labelling} labelling */
export function chainsOf({ mentions }) {
  let chains = grouped.get(mentions);
  if (!chains) {
    grouped.set(mentions, (chains = new Map()));
    for (const mention of mentions) {
      if (!chains.has(mention.chain)) chains.set(mention.chain, []);
      chains.get(mention.chain)?.push(mention);
    }
  }
  return chains;
}

/** @param {Labelling} labelling @param {number} chain */
export const membersOf = (labelling, chain) => chainsOf(labelling).get(chain) ?? [];

/** @param {Labelling} labelling @param {Mention} mention */
export const isAlone = (labelling, mention) => membersOf(labelling, mention.chain).length === 1;

/** @param {Labelling} labelling @param {number} chain @returns {About} */
export const aboutOf = (labelling, chain) => labelling.about[chain] ?? { name: "", type: "" };

/** @param {Labelling} labelling @param {string | undefined} key */
export function withKey(labelling, key) {
  const start = Number.parseInt(key ?? "");
  return labelling.mentions.find((mention) => mention.start === start && keyOf(mention) === key);
}

/** @param {Labelling} labelling @param {Extent} extent */
export const mentionAt = (labelling, extent) => withKey(labelling, keyOf(extent));

/** The mentions that share a word with an extent, shortest first.
 * @param {Labelling} labelling @param {Extent} extent */
export function overlapping(labelling, extent) {
  const meets = (/** @type {Span} */ [start, end]) => start < extent.end && extent.start < end;
  return labelling.mentions
    .filter((mention) => piecesOf(mention).some(meets))
    .sort((a, b) => a.end - a.start - (b.end - b.start));
}

/** A number that no chain has. @param {Labelling} labelling */
export const freshChain = (labelling) => Math.max(0, ...chainsOf(labelling).keys()) + 1;
