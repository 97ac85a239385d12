// The address is the page's whole state, so any view can be shared, reloaded or gone back to.

import { queryString } from "./api.js";
import { written } from "./dom.js";

const NAMES = ["dictionary", "view", "q", "pos", "pattern", "space", "method", "word", "sense"];
const BURST_MS = 1500;
let typedAt = -Infinity;

export function state() {
  const given = new URLSearchParams(location.search);
  return Object.fromEntries(NAMES.map((name) => [name, given.get(name) ?? ""]));
}

// A sense belongs to its word, so it goes when the word changes.
const address = (changes) => `?${queryString({ ...state(), ...("word" in changes && { sense: "" }), ...changes })}`;

export const isTyping = () => performance.now() - typedAt < BURST_MS;
export const endTyping = () => (typedAt = -Infinity);

// One burst of typing is one entry of the history, and so is each link that is followed.
export function go(changes, { typed = false, replace = typed && isTyping() } = {}) {
  const isNew = address(changes) !== location.search;
  history[isNew && !replace ? "pushState" : "replaceState"](null, "", address(changes));
  if (!typed) endTyping();
  else if (isNew) typedAt = performance.now();
  dispatchEvent(new Event("moved"));
}

// A link that changes some of the state, whatever the rest is by the time it is followed.
export function link(selector, text, changes, attributes) {
  const refresh = () => (element.href = address(changes));
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(changes);
  };
  const element = written(selector, text, { click, focus: refresh, pointerenter: refresh, ...attributes });
  refresh();
  return element;
}

// A link to a word's article, which then leads with that sense.
export const opener = (selector, text, { word, id }, attributes) =>
  link(selector, text, { word, sense: id }, { "data-word": word, "data-id": id, ...attributes });
