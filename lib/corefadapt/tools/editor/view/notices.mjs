// Messages that stay at the top of the page until they are dealt with.

import { byId, focusText, make } from "./dom.mjs";

/** @param {string} topic */
export const withdraw = (topic) => document.getElementById(`notice-${topic}`)?.remove();

/** Show a notice in place of the last on its topic.
 * @param {string} topic @param {string} text @param {Record<string, () => void>} answers */
export function notify(topic, text, answers = { Dismiss() {} }) {
  const buttons = Object.entries(answers).map(([label, answer]) => {
    const button = make("button", {}, label);
    button.addEventListener("click", () => {
      withdraw(topic);
      focusText();
      answer();
    });
    return button;
  });
  withdraw(topic);
  const attributes = { id: `notice-${topic}`, class: "notice", role: "alert" };
  byId("notices").append(make("div", attributes, make("p", {}, text), ...buttons));
  return buttons;
}
