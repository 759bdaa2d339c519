// The side list of chains, which leads to their mentions and takes the selection into one.

import { attempt, choose } from "../model/actions.mjs";
import { chainsOf, membersOf } from "../model/labelling.mjs";
import { nextRound } from "../model/moves.mjs";
import { fullBadge, spoken, summary } from "./badges.mjs";
import { around, byId, focusText, make, refill, setText, showList } from "./dom.mjs";
import { LongList } from "./long_list.mjs";

const DRAWN = 60;

export class ChainList {
  /** @param {import("../model/editor.mjs").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    const fill = this.#fill.bind(this);
    this.numbered = new LongList(byId("numbered"), byId("lists"), DRAWN, fill);
    this.alone = new LongList(byId("alone"), byId("lists"), DRAWN, fill);
    byId("singletons").addEventListener("toggle", () => this.draw());
    byId("lists").addEventListener("click", (event) => this.#clicked(event));
  }

  draw() {
    const { labelling, mention, subject } = this.editor;
    const chains = chainsOf(labelling);
    const numbered = [...chains.keys()].filter((chain) => chain > 0).sort((a, b) => a - b);
    const alone = [...chains].flatMap(([chain, members]) => (members.length === 1 ? chain : []));
    byId("lists").classList.toggle("taking", subject !== null);
    setText(byId("chain-count"), `${numbered.length}`);
    setText(byId("singleton-count"), `${alone.length}`);
    byId("no-chains").hidden = numbered.length > 0;
    byId("singletons").hidden = !alone.length;
    this.alone.show(byId("singletons").hasAttribute("open") ? alone : [], mention?.chain);
    this.numbered.show(numbered, mention?.chain);
  }

  /** @param {HTMLElement} item @param {number} chain */
  #fill(item, chain) {
    const about = summary(this.editor, chain);
    item.dataset.chain ??= `${chain}`;
    refill(item, about, () => [
      make("button", { class: "go", "aria-label": spoken(about) }, ...fullBadge(about)),
      make("button", { class: "add", "aria-label": `Add to ${spoken(about)}` }, "Add"),
    ]);
  }

  /** @param {MouseEvent} event */
  #clicked({ target, detail }) {
    const [button, item] = [around(target, "li button"), around(target, "li")];
    if (!button || !item) return;
    const { editor } = this;
    const chain = Number(item.dataset.chain);
    if (editor.pending || button.matches(".add")) {
      showList(false);
      focusText();
      attempt(editor, () => choose(editor, chain));
      return;
    }
    const from = editor.mention?.chain === chain ? editor.place : null;
    if (detail && !document.body.matches(".listing")) focusText();
    editor.select(nextRound(membersOf(editor.labelling, chain), from, 1) ?? null);
  }
}
