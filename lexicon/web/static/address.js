// The address is the page's whole state, so any view can be shared, reloaded or gone back to.

import { queryString } from "./api.js";
import { written } from "./dom.js";

const NAMES = ["dictionary", "view", "q", "pos", "pattern", "space", "word"];

export function state() {
  const given = new URLSearchParams(location.search);
  return Object.fromEntries(NAMES.map((name) => [name, given.get(name) ?? ""]));
}

const address = (changes) => `?${queryString({ ...state(), ...changes })}`;

// Typing replaces the history's entry, and following a link adds one.
export function go(changes, { replace = false } = {}) {
  history[replace || address(changes) === location.search ? "replaceState" : "pushState"](null, "", address(changes));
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
