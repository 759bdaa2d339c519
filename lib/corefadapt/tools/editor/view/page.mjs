// What the page was given.

import { byId } from "./dom.mjs";

/** @type {PageData} */
export const page = JSON.parse(byId("data").textContent ?? "");

/** @type {Source[]} */
export const sources = page.documents.map((own) => ({
  ...own,
  words: own.record.sentences.flat(),
}));
