// Making elements. Strings only ever become text, never markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} selector @param {ParentNode} within */
export const all = (selector, within = document) =>
  /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @param {EventTarget | null} target @param {string} selector @returns {HTMLElement | null} */
export const around = (target, selector) =>
  target instanceof Element ? target.closest(selector) : null;

/** @param {string} tag @param {Record<string, string | number>} attributes
 * @param {(Node | string | false)[]} children */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children.filter((child) => child !== false));
  return element;
}

/** Live regions speak at every write, so write only a change.
 * @param {HTMLElement} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/** Fill an element afresh, unless it shows the same `state` already.
 * @param {Element} element @param {unknown} state @param {() => (Node | string)[]} children */
export function refill(element, state, children) {
  const signature = JSON.stringify(state);
  if (drawnFrom.get(element) === signature) return;
  drawnFrom.set(element, signature);
  element.replaceChildren(...children());
}

/** @type {Map<string, Set<Element>>} */
const marked = new Map();

/** Give a class to these elements and to no others. @param {string} name @param {Element[]} elements */
export function markOnly(name, elements) {
  const wanted = new Set(elements);
  for (const element of marked.get(name) ?? []) element.classList.toggle(name, wanted.has(element));
  for (const element of wanted) element.classList.toggle(name, true);
  marked.set(name, wanted);
}

/** Scroll a box, and nothing else, until an element is in it with some room around.
 * @param {HTMLElement} box @param {Element | undefined} element */
export function reveal(box, element, room = 8) {
  if (!element) return;
  const [outer, inner] = [box.getBoundingClientRect(), element.getBoundingClientRect()];
  const [above, below] = [outer.top + room - inner.top, inner.bottom + room - outer.bottom];
  if (Math.max(above, below) > 100 + room)
    box.scrollTop += inner.top - outer.top - outer.height / 2.5;
  else if (above > 0) box.scrollTop -= above;
  else if (below > 0) box.scrollTop += below;
}

/** The element at a point, seen through any handle. @param {number} x @param {number} y */
export const textAt = (x, y) =>
  document.elementsFromPoint(x, y).find((element) => !element.matches(".handle")) ?? null;

export const focusText = () => byId("text").focus({ preventScroll: true });

/** On a narrow screen the list of chains takes the place of the text. @param {boolean} shown */
export function showList(shown) {
  document.body.classList.toggle("listing", shown);
  byId("list-toggle").setAttribute("aria-expanded", `${shown}`);
}
