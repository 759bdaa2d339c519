// What to call mentions and chains.

import { aboutOf, membersOf, piecesOf } from "./labelling.mjs";

export const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u202a-\u202e\u2066-\u2068]/;
const PRONOUNS = [
  "i me my mine myself",
  "we us our ours ourselves",
  "you your yours yourself yourselves",
  "he him his himself",
  "she her hers herself",
  "it its itself this that",
  "they them their theirs themselves these those",
];
const FAMILY = new Map(PRONOUNS.flatMap((forms) => forms.split(" ").map((form) => [form, forms])));
const LONGEST = 9;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Source} source @param {number} start @param {number} end */
export const printed = ({ words, spaces }, start, end) =>
  words
    .slice(start, end)
    .map((word, at) => (at ? spaces[start + at] : "") + word)
    .join("");

/** Its words, less the middle of a long phrase. @param {Source} source @param {Extent} extent */
export const wording = (source, extent) =>
  piecesOf(extent)
    .flatMap(([start, end]) =>
      end - start > LONGEST
        ? [
            [start, start + 5],
            [end - 3, end],
          ]
        : [[start, end]],
    )
    .map(([start, end]) => printed(source, start, end))
    .join(" … ");

/** In quotation marks, and unable to reorder the sentence around it. @param {string} text */
export const quoted = (text) => (RIGHT_TO_LEFT.test(text) ? `“\u2068${text}\u2069”` : `“${text}”`);

/** The forms of a pronoun, or undefined for any other phrase.
 * @param {Source} source @param {Extent} extent */
export const familyOf = ({ words }, { start, end }) =>
  end - start === 1 ? FAMILY.get(words[start].toLowerCase()) : undefined;

/** A chain's name, or else the first of its phrases that ends in the commonest word. A capital
 * counts double. @param {Source} source @param {Labelling} labelling @param {number} chain */
export function chainLabel(source, labelling, chain) {
  const members = membersOf(labelling, chain);
  const phrases = members.filter((mention) => !familyOf(source, mention));
  const ending = (/** @type {Mention} */ { end }) => source.words[end - 1];
  /** @type {Map<string, number>} */
  const votes = new Map();
  for (const word of phrases.map(ending))
    votes.set(word, (votes.get(word) ?? 0) + (/^\p{Lu}/u.test(word) ? 2 : 1));
  const most = Math.max(...votes.values());
  const best = phrases.find((phrase) => votes.get(ending(phrase)) === most) ?? members[0];
  return aboutOf(labelling, chain).name || wording(source, best);
}

/** A chain as a sentence refers to it.
 * @param {Source} source @param {Labelling} labelling @param {number} chain */
export function chainTitle(source, labelling, chain) {
  const label = quoted(chainLabel(source, labelling, chain));
  return chain > 0 ? `chain ${chain}, ${label}` : label;
}
