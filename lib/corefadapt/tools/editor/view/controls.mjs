// Keys and buttons, which run the same commands, and the keys as the page shows them.

import { attempt } from "../model/actions.mjs";
import { Refusal } from "../model/labelling.mjs";
import { findChain } from "./commands.mjs";
import { all, around, byId, focusText, make, showList } from "./dom.mjs";

const IS_APPLE = /Mac|iP/.test(navigator.platform);
/** @type {Record<string, string>} */
const SIGNS = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  Delete: "Del",
  ...(IS_APPLE && { Ctrl: "⌘" }),
};
// These have their usual meaning on a button or in a list.
const ONLY_IN_TEXT = /Arrow|Page|Home|End|Enter/;
const WHILE_TYPING = ["Ctrl+S", "Ctrl+O"];

/** @param {string} key */
const keyCap = (key) =>
  make(
    "kbd",
    {},
    key.replace(/\w+/g, (part) => SIGNS[part] ?? part),
  );

/** The key as the commands spell it. A sign counts however the keyboard makes it.
 * @param {KeyboardEvent} event */
function keyName({ key = "", code, ctrlKey, metaKey, altKey, shiftKey }) {
  const isSign = /^[^\p{L}]$/u.test(key);
  const isTyped = altKey ? !/\d/.test(key) : !ctrlKey; // Alt with a digit chooses a browser's tab.
  if (isSign && isTyped && !metaKey) return key;
  // On a keyboard with no Latin letters, a key goes by its position.
  const name = /^[^ -~]$/.test(key)
    ? code.replace("Key", "")
    : key.length === 1
      ? key.toUpperCase()
      : key;
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", name]
    .filter(Boolean)
    .join("+");
}

export class Controls {
  /** @param {import("../model/editor.mjs").Editor} editor @param {Record<string, Record<string, Command>>} groups */
  constructor(editor, groups) {
    this.editor = editor;
    /** @type {Record<string, Command>} */
    this.commands = Object.assign({}, ...Object.values(groups));
    // A key belongs to the first command that has it.
    const seen = new Set();
    for (const command of Object.values(this.commands))
      command.keys = command.keys.filter((key) => !seen.has(key) && seen.add(key));
    this.buttons = all("[data-command]").map((button) => ({
      button,
      command: this.commands[button.dataset.command ?? ""],
    }));
    for (const { button, command } of this.buttons) this.#setUp(button, command);
    byId("keys").append(
      ...Object.entries(groups).map(([title, group]) => keyTable(title, Object.values(group))),
    );
    document.addEventListener("keydown", (event) => this.#pressed(event));
    for (const dialog of /** @type {HTMLDialogElement[]} */ (all("dialog"))) {
      dialog.addEventListener(
        "click",
        ({ target }) => (target === dialog || around(target, ".close")) && dialog.close(),
      );
    }
  }

  draw() {
    for (const { button, command } of this.buttons) {
      if (command.obstacle) button.setAttribute("aria-disabled", `${Boolean(command.obstacle())}`);
    }
  }

  /** @param {Command} command */
  #run(command) {
    const focused = document.activeElement;
    attempt(this.editor, () => {
      const obstacle = command.obstacle?.();
      if (obstacle) throw new Refusal(obstacle);
      command.run();
    });
    const isLost =
      [focused, document.body].includes(document.activeElement) &&
      !focused?.getClientRects().length;
    if (isLost || (this.editor.pending && !document.querySelector("dialog[open]"))) focusText();
  }

  /** @param {HTMLElement} button @param {Command} command */
  #setUp(button, command) {
    const [key] = command.keys;
    if (key) {
      const cap = keyCap(key);
      cap.setAttribute("aria-hidden", "true");
      button.setAttribute("aria-keyshortcuts", key.replace("Ctrl", IS_APPLE ? "Meta" : "Control"));
      button.title = `${button.title || command.does} (${cap.textContent})`;
      if (!key.includes("+") && !button.matches(".no-key")) button.append(cap);
    }
    button.addEventListener("click", ({ detail }) => {
      // After a click, the arrow keys go on working in the text.
      if (detail && !around(button, "dialog")) focusText();
      this.#run(command);
    });
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const [key, { target }] = [keyName(event), event];
    const isTyping =
      around(target, "input, dialog") || (around(target, "select") && !key.startsWith("Ctrl"));
    if (event.isComposing || (isTyping && !WHILE_TYPING.includes(key))) return;
    const isInText = target === document.body || target === byId("text");
    if (!isInText && key === "Escape" && !this.editor.pending) {
      showList(false);
      return focusText();
    }
    if (!isInText && ONLY_IN_TEXT.test(key)) return stepInList(event);
    const command = /^[1-9]$/.test(key)
      ? { does: "", keys: [], run: () => findChain(this.editor, key) }
      : Object.values(this.commands).find(({ keys }) => keys.includes(key));
    if (!command) return;
    event.preventDefault();
    this.#run(command);
  }
}

/** ↑ and ↓ move through a side list. @param {KeyboardEvent} event */
function stepInList(event) {
  const item = around(event.target, "aside li");
  const next = { ArrowUp: item?.previousElementSibling, ArrowDown: item?.nextElementSibling }[
    event.key
  ];
  if (!next) return;
  event.preventDefault();
  next.querySelector("button")?.focus();
}

/** Commands with one description share a line. @param {string} title @param {Command[]} commands */
function keyTable(title, commands) {
  const descriptions = new Set(commands.filter(({ keys }) => keys.length).map(({ does }) => does));
  const rows = [...descriptions].map((description) => {
    const keys = commands
      .filter(({ does }) => does === description)
      .map(({ keys }) => keyCap(keys[0]));
    return make("tr", {}, make("th", { scope: "row" }, ...keys), make("td", {}, description));
  });
  if (!rows.length) return "";
  return make("table", {}, make("caption", {}, title), make("tbody", {}, ...rows));
}
