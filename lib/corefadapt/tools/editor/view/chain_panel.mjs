// The picked mention's chain: its name, its type, and each of its mentions in context.

import { attempt, describeChain } from "../model/actions.mjs";
import { aboutOf, extentOf, keyOf, membersOf, withKey } from "../model/labelling.mjs";
import { chainLabel, counted, printed, wording } from "../model/wording.mjs";
import { around, byId, focusText, make, refill, setText, showList } from "./dom.mjs";
import { LongList } from "./long_list.mjs";
import { page } from "./page.mjs";

/** @typedef {import("../model/editor.mjs").Editor} Editor */

const [BEFORE, AFTER] = [2, 6];
const DRAWN = 24;
const name = /** @type {HTMLInputElement} */ (byId("name"));
const type = /** @type {HTMLSelectElement} */ (byId("type"));

/** The page's types, and any others that an opened file has brought. @param {Editor} editor */
export const typesOffered = ({ labelling }) => [
  ...new Set(["", ...page.types, ...Object.values(labelling.about).map((about) => about.type)]),
];

/** A name that is being typed counts once its field is left. */
export const finishName = () => name.blur();

export class ChainPanel {
  /** @type {Mention[]} */
  #members = [];

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    /** @type {LongList<string>} */
    this.list = new LongList(byId("members"), byId("members-box"), DRAWN, (item, key, at) => {
      const member = this.#members[at];
      refill(item, [editor.index, Boolean(member.doubt)], () => [inContext(editor.source, member)]);
    });
    name.addEventListener("change", () =>
      attempt(editor, () => describeChain(editor, "name", name.value.trim())),
    );
    type.addEventListener("change", () => {
      const { value } = type;
      finishName();
      attempt(editor, () => describeChain(editor, "type", value));
    });
    for (const field of [name, type]) field.onkeydown = (event) => this.#leave(event);
    byId("members").addEventListener("click", (event) => this.#clicked(event));
  }

  draw() {
    const { source, labelling, mention } = this.editor;
    this.#members = mention ? membersOf(labelling, mention.chain) : [];
    if (mention) {
      const { chain } = mention;
      const [about, types] = [aboutOf(labelling, chain), typesOffered(this.editor)];
      setText(byId("panel-title"), chain > 0 ? `Chain ${chain}` : "Singleton");
      setText(byId("panel-size"), counted(this.#members.length, "mention"));
      name.value = about.name;
      name.placeholder = chainLabel(source, labelling, chain);
      refill(type, types, () => types.map((value) => make("option", { value }, value || "none")));
      type.value = about.type;
    }
    this.list.show(this.#members.map(keyOf), mention && keyOf(mention));
  }

  /** Enter keeps a name and Escape drops it. Both go back to the text. @param {KeyboardEvent} event */
  #leave({ key, isComposing, target }) {
    if (isComposing || !(key === "Escape" || (key === "Enter" && target === name))) return;
    if (key === "Escape") this.draw();
    showList(false);
    focusText();
  }

  /** @param {MouseEvent} event */
  #clicked({ target, detail }) {
    const mention = withKey(this.editor.labelling, around(target, "button")?.dataset.key);
    if (!mention) return;
    if (detail || document.body.matches(".listing")) {
      showList(false);
      focusText();
    }
    this.editor.select(extentOf(mention));
  }
}

/** @param {Source} source @param {Mention} mention */
function inContext(source, mention) {
  const { start, end } = mention;
  const before = printed(source, Math.max(0, start - BEFORE), start).replace(/^[\p{P}\s]+/u, "");
  return make(
    "button",
    { "data-key": keyOf(mention) },
    before + source.spaces[start],
    make("b", {}, wording(source, mention)),
    Boolean(mention.doubt) && make("b", { class: "doubt" }, "?"),
    (source.spaces[end] ?? "") + printed(source, end, end + AFTER),
  );
}
