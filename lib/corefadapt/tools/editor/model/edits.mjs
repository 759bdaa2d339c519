// The edits. Each returns a new labelling, and leaves the one that it was given as it was.

import {
  Refusal,
  aboutOf,
  extentOf,
  freshChain,
  isAlone,
  membersOf,
  mentionAt,
  readingOrder,
  withKey,
} from "./labelling.mjs";

/** @param {Labelling} labelling @param {Mention[]} mentions @returns {Labelling} */
function withMentions(labelling, mentions) {
  const chains = new Set(mentions.map((mention) => mention.chain));
  const about = Object.entries(labelling.about).filter(([chain]) => chains.has(Number(chain)));
  return { ...labelling, mentions: mentions.sort(readingOrder), about: Object.fromEntries(about) };
}

/** @param {Labelling} labelling @param {Mention | undefined} old @param {Mention} mention */
const replaced = (labelling, old, mention) =>
  withMentions(labelling, [...labelling.mentions.filter((own) => own !== old), mention]);

/** @param {Labelling} labelling @param {(mention: Mention) => boolean} moves @param {number} chain */
export const moved = (labelling, moves, chain) =>
  withMentions(
    labelling,
    labelling.mentions.map((own) => (moves(own) ? { ...own, chain } : own)),
  );

/** @param {Mention} mention @returns {Mention} */
const undoubted = ({ doubt, ...mention }) => mention;

/** Name or type a chain.
 * @param {Labelling} labelling @param {number} chain @param {Partial<About>} change
 * @returns {Labelling} */
export function describe(labelling, chain, change) {
  const about = { ...labelling.about, [chain]: { ...aboutOf(labelling, chain), ...change } };
  return { ...labelling, about };
}

/** Put a mention in a chain, which may be a fresh one. Other words become a mention first.
 * @param {Labelling} labelling @param {Extent} extent @param {number} chain */
export function put(labelling, extent, chain) {
  const old = mentionAt(labelling, extent);
  if (old?.chain === chain) throw new Refusal("It is in that chain already.");
  // Merging gives a lone partner a number, and hands on a lone mention's name and type.
  const own = old && isAlone(labelling, old) ? old.chain : freshChain(labelling);
  const mention = undoubted({ ...(old ?? extentOf(extent)), chain: own });
  const apart = replaced(labelling, old, mention);
  if (own !== chain) return merge(apart, own, chain);
  // A wrong link is mostly between things of one type, so a chain that starts from one keeps it.
  return old ? describe(apart, chain, { type: aboutOf(labelling, old.chain).type }) : apart;
}

/** Join two chains. The second keeps its number, name and type, where it has them.
 * @param {Labelling} labelling @param {number} from @param {number} into */
export function merge(labelling, from, into) {
  if (from === into) throw new Refusal("That is the same chain. Pick another.");
  const chain = [into, from].find((number) => number > 0) ?? freshChain(labelling);
  const [old, kept] = [aboutOf(labelling, from), aboutOf(labelling, into)];
  const joins = (/** @type {Mention | undefined} */ own) =>
    own?.chain === from || own?.chain === into;
  const mentions = labelling.mentions.map((own) => {
    if (!joins(own)) return own;
    const isSettled = own.doubt && joins(withKey(labelling, own.doubt.rival));
    return { ...(isSettled ? undoubted(own) : own), chain };
  });
  const about = { name: kept.name || old.name, type: kept.type || old.type };
  return describe(withMentions(labelling, mentions), chain, about);
}

/** Start a chain of the same type with a mention and those after it in its own.
 * @param {Labelling} labelling @param {Mention} mention */
export function split(labelling, mention) {
  const members = membersOf(labelling, mention.chain);
  if (members[0] === mention) {
    throw new Refusal(
      "This is the chain’s first mention. Pick the one where the new chain begins.",
    );
  }
  const [later, chain] = [new Set(members.slice(members.indexOf(mention))), freshChain(labelling)];
  const parted = moved(labelling, (own) => later.has(own), chain);
  const { type } = aboutOf(labelling, mention.chain);
  return describe(accept(parted, mention), chain, { type });
}

/** Give a mention other words.
 * @param {Labelling} labelling @param {Mention} mention @param {Extent} extent */
export function resize(labelling, mention, { start, end }) {
  if (mention.pieces) throw new Refusal("A mention in several pieces cannot be resized here.");
  if (mentionAt(labelling, { start, end })) throw new Refusal("Those words are a mention already.");
  const { minimal, ...rest } = mention;
  const holdsMinimal = minimal && start <= minimal[0] && minimal[1] <= end;
  return replaced(labelling, mention, { ...rest, start, end, ...(holdsMinimal && { minimal }) });
}

/** The same, to any extent, which the mention may have already.
 * @param {Labelling} labelling @param {Mention} mention @param {Extent} extent */
export function respan(labelling, mention, extent) {
  if (mentionAt(labelling, extent)) return labelling;
  return replaced(labelling, mention, { ...extentOf(extent), chain: mention.chain });
}

/** @param {Labelling} labelling @param {(mention: Mention) => boolean} goes */
export const remove = (labelling, goes) =>
  withMentions(
    labelling,
    labelling.mentions.filter((mention) => !goes(mention)),
  );

/** Agree with the model where it was in doubt. @param {Labelling} labelling @param {Extent} extent */
export function accept(labelling, extent) {
  const mention = mentionAt(labelling, extent);
  return mention ? replaced(labelling, mention, undoubted(mention)) : labelling;
}
