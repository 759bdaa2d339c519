// Everything that a key or a button does. The list of keys on the page is made from this table.

import * as actions from "../model/actions.mjs";
import {
  Refusal,
  extentOf,
  keyOf,
  membersOf,
  mentionAt,
  overlapping,
} from "../model/labelling.mjs";
import * as disputes from "../model/disputes.mjs";
import * as moves from "../model/moves.mjs";
import { quoted, wording } from "../model/wording.mjs";
import { fullBadge, summary } from "./badges.mjs";
import { typesOffered } from "./chain_panel.mjs";
import { askToChoose } from "./chooser.mjs";
import { suggested } from "./dock.mjs";
import { byId, focusText, showList } from "./dom.mjs";
import { page } from "./page.mjs";

/** @typedef {import("../model/editor.mjs").Editor} Editor */
/** @typedef {Record<string, Command>} Commands */

/** @param {Editor} editor @returns {Commands} */
function moving(editor) {
  /** @param {Place | undefined} place @param {string} otherwise */
  const go = (place, otherwise = "") => (place ? editor.select(place) : editor.say(otherwise));
  /** Two commands, for back and for onwards.
   * @param {string} name @param {string} does @param {string[]} keys @param {(step: number) => void} run */
  const pair = (name, does, keys, run) => ({
    [`${name}-back`]: { does, keys: [keys[0]], run: () => run(-1) },
    [name]: { does, keys: [keys[1]], run: () => run(1) },
  });
  const nextSentence = (/** @type {number} */ step) =>
    moves.nextSentence(editor.source, editor.place, step);
  return {
    ...pair("word", "Previous or next word", ["ArrowLeft", "ArrowRight"], (step) =>
      go(moves.nextWord(editor.source, editor.place, step)),
    ),
    ...pair(
      "extend",
      "Select more words, or fewer",
      ["Shift+ArrowLeft", "Shift+ArrowRight"],
      (step) => go(moves.extended(editor.source, editor.place, step)),
    ),
    ...pair(
      "mention",
      "Previous or next mention, nested ones too",
      ["ArrowUp", "ArrowDown"],
      (step) =>
        go(
          moves.nextAmong(editor.labelling.mentions, editor.place, step) ?? nextSentence(step),
          "The text goes no further.",
        ),
    ),
    ...pair("sentence", "Previous or next sentence", ["PageUp", "PageDown"], (step) =>
      go(nextSentence(step), "The text goes no further."),
    ),
    ...pair("end", "First or last word", ["Home", "End"], (step) => {
      const word = step < 0 ? 0 : editor.source.words.length - 1;
      go(moves.between(word, word));
    }),
    ...pair("along", "Back or on along the chain", [",", "."], (step) =>
      go(
        moves.nextRound(
          membersOf(editor.labelling, actions.picked(editor).chain),
          editor.place,
          step,
        ),
      ),
    ),
    ...pair("doubt", "Previous or next doubt", ["Shift+D", "D"], (step) =>
      go(
        moves.nextRound(actions.doubted(editor.labelling), editor.place, step),
        "No doubt is left in this document.",
      ),
    ),
    ...pair("document", "Previous or next document", ["<", ">"], (step) => {
      const index = (editor.index + step + editor.sources.length) % editor.sources.length;
      editor.show(
        index,
        `Document ${index + 1} of ${editor.sources.length}: ${quoted(editor.sources[index].record.doc_key)}.`,
      );
    }),
    cancel: {
      does: "Cancel, or select nothing",
      keys: ["Escape"],
      run: () => actions.cancel(editor),
    },
  };
}

/** Find a chain by its number or by any of its words. @param {Editor} editor */
export function findChain(editor, typed = "") {
  const what = quoted(wording(editor.source, actions.selected(editor)));
  const choices = suggested(editor).map((chain) => {
    const about = summary(editor, chain);
    const wordings = membersOf(editor.labelling, chain).map((mention) =>
      wording(editor.source, mention),
    );
    return {
      number: chain,
      words: [about.label, ...wordings].join("\n"),
      content: () => fullBadge(about),
      take: () => actions.attempt(editor, () => actions.choose(editor, chain)),
    };
  });
  const title =
    editor.pending?.kind === "merge" ? `Merge the chain of ${what} into` : `Put ${what} in`;
  askToChoose(title, "A chain’s number, or any of its words", choices, typed);
}

/** Enter ends a link or a merge at the selection, and otherwise makes a mention. @param {Editor} editor */
function confirm(editor) {
  const { labelling, place, pending } = editor;
  if (!pending || !place)
    return editor.mention ? actions.begin(editor, "link") : actions.startChain(editor);
  const target = mentionAt(labelling, place) ?? overlapping(labelling, place)[0];
  if (!target || keyOf(place) === keyOf(pending.from))
    throw new Refusal("Move to another mention first, with ↑ and ↓.");
  actions.choose(editor, target.chain);
}

/** @param {Editor} editor @returns {Commands} */
function ofMentions(editor) {
  /** @param {string} does @param {string} key @param {"start" | "end"} edge @param {number} step */
  const edge = (does, key, edge, step) => ({
    does,
    keys: [key],
    run: () => actions.moveEdge(editor, edge, step),
  });
  return {
    new: {
      does: "Start a chain with the selection",
      keys: ["N"],
      run: () => actions.startChain(editor),
    },
    link: {
      does: "Link to a mention: move to it, and press Enter",
      keys: ["L"],
      run: () => actions.begin(editor, "link"),
    },
    confirm: {
      does: "End a link or merge here. Otherwise N for words, and L for a mention",
      keys: ["Enter"],
      run: () => confirm(editor),
    },
    suggestion: {
      does: "Put it in the first chain suggested",
      keys: ["A"],
      run() {
        actions.selected(editor);
        const [chain] = suggested(editor);
        if (chain === undefined) throw new Refusal("There is no other chain yet.");
        actions.choose(editor, chain);
      },
    },
    again: {
      does: "Put it in the chain that you last added to",
      keys: ["G"],
      run() {
        const chain = editor.lastChain ?? 0;
        if (!membersOf(editor.labelling, chain).length) throw new Refusal("Add to a chain first.");
        actions.choose(editor, chain);
      },
    },
    find: {
      does: "Find a chain to put it in. Typing its number does too",
      keys: ["C"],
      run: () => findChain(editor),
    },
    accept: {
      does: "Keep a doubted link, and go to the next",
      keys: ["K"],
      run: () => actions.acceptDoubt(editor),
    },
    "grow-start": edge("Add a word at the start, or drop one", "[", "start", -1),
    "shrink-start": edge("Add a word at the start, or drop one", "{", "start", 1),
    "grow-end": edge("Add a word at the end, or drop one", "]", "end", 1),
    "shrink-end": edge("Add a word at the end, or drop one", "}", "end", -1),
    bare: {
      does: "Select a mention’s words, to make another from them",
      keys: ["W"],
      run() {
        const { start, end } = actions.picked(editor);
        editor.pending = null;
        editor.select(
          { start, end, bare: true },
          "Move the start or the end, and make a new mention.",
        );
      },
    },
    delete: {
      does: "Delete the mention",
      keys: ["Delete", "Backspace"],
      run: () => actions.deleteMention(editor),
    },
  };
}

/** @param {Editor} editor @returns {Commands} */
function ofChains(editor) {
  return {
    merge: {
      does: "Merge with another, chosen as for a link",
      keys: ["M"],
      run() {
        actions.begin(editor, "merge");
        showList(false);
      },
    },
    split: {
      does: "Split: this mention and the later ones leave",
      keys: ["S"],
      run: () => actions.splitChain(editor),
    },
    name: {
      does: "Name it",
      keys: ["R"],
      run() {
        editor.pending = null;
        editor.select(extentOf(actions.picked(editor)));
        showList(byId("list-toggle").offsetParent !== null);
        byId("name").focus();
        /** @type {HTMLInputElement} */ (byId("name")).select();
      },
    },
    type: {
      does: "Give it a type",
      keys: ["T"],
      run() {
        const { label } = summary(editor, actions.picked(editor).chain);
        askToChoose(
          `The type of ${quoted(label)}`,
          "Its first letters",
          typesOffered(editor).map((type) => ({
            words: type || "none",
            content: () => [type || "none"],
            take: () => actions.attempt(editor, () => actions.describeChain(editor, "type", type)),
          })),
        );
      },
    },
    "delete-chain": {
      does: "Delete it, with all its mentions",
      keys: ["Shift+Delete", "Shift+Backspace"],
      run: () => actions.deleteChain(editor),
    },
    "delete-singletons": { does: "", keys: [], run: () => actions.deleteSingletons(editor) },
  };
}

/** @param {Editor} editor @param {import("./keeper.mjs").Keeper} keeper @returns {Commands} */
function ofPage(editor, keeper) {
  const help = /** @type {HTMLDialogElement} */ (byId("help"));
  return {
    undo: {
      does: "Undo",
      keys: ["Ctrl+Z"],
      run: () => editor.undo(),
      obstacle: () => !editor.past.length && "There is nothing to undo.",
    },
    redo: {
      does: "Redo",
      keys: ["Ctrl+Shift+Z", "Ctrl+Y"],
      run: () => editor.redo(),
      obstacle: () => !editor.future.length && "There is nothing to redo.",
    },
    done: {
      does: "Mark the document as done, or not",
      keys: ["F"],
      run: () => actions.toggleDone(editor, page.drops_singletons),
    },
    save: { does: "Save a file", keys: ["Ctrl+S"], run: () => keeper.save() },
    open: { does: "Open a saved file", keys: ["Ctrl+O"], run: () => byId("file").click() },
    help: { does: "Show this help", keys: ["?"], run: () => help.showModal() },
    list: { does: "", keys: [], run: () => showList(!document.body.matches(".listing")) },
    "edit-chain": {
      does: "",
      keys: [],
      run: () => (byId("list-toggle").offsetParent ? showList(true) : byId("name").focus()),
    },
    "start-again": {
      does: "",
      keys: [],
      run() {
        help.close();
        focusText();
        actions.startAgain(editor);
      },
    },
  };
}

/** These come first, and so take over their keys, but only in a page that settles two labellings.
 * @param {Editor} editor @returns {Commands} */
function settling(editor) {
  /** @param {string} does @param {string} key @param {() => void} run */
  const command = (does, key, run) => ({ does, keys: page.sides.length ? [key] : [], run });
  const [stepping, taking] = ["Previous or next difference", "Take A’s or B’s side, and go on"];
  const whole = "The same, for all of an entity that only one side marks";
  return {
    "dispute-back": command(stepping, "Shift+D", () => disputes.stepOn(editor, -1)),
    dispute: command(stepping, "D", () => disputes.stepOn(editor, 1)),
    "take-a": command(taking, "A", () => disputes.take(editor, 0)),
    "take-b": command(taking, "B", () => disputes.take(editor, 1)),
    "all-a": command(whole, "Shift+A", () => disputes.take(editor, 0, true)),
    "all-b": command(whole, "Shift+B", () => disputes.take(editor, 1, true)),
    punctuation: command("Take the shorter side wherever only punctuation differs", "P", () =>
      disputes.dropPunctuation(editor),
    ),
    "keep-side": command("Keep it as it is now", "K", () => disputes.take(editor, disputes.KEPT)),
  };
}

/** The commands, under the headings of the help.
 * @param {Editor} editor @param {import("./keeper.mjs").Keeper} keeper */
export const commandGroups = (editor, keeper) => ({
  Settling: settling(editor),
  Moving: moving(editor),
  "A mention, or selected words": ofMentions(editor),
  "The picked mention’s chain": ofChains(editor),
  "The page": ofPage(editor, keeper),
});
