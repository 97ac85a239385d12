// Building the page. Strings only ever become text nodes, so no gloss or query is read as markup.

export const $ = (id) => document.getElementById(id);

// h("a.word", {href}, child, …). Children that are null, false or empty are left out.
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const isArabic = (text) => /^\P{L}*\p{Script=Arabic}/u.test(text);

// A dictionary's text, in its own direction and with the type that its script needs.
export function written(selector, text, attributes) {
  return h(selector, { dir: "auto", lang: isArabic(text) ? "ar" : null, ...attributes }, text);
}

// A message of ours or the server's, whose commands stand between backticks.
export function message(text) {
  const parts = text.split("`").map((part, place) => (place % 2 ? h("code", null, part) : part));
  return h("p.message", { dir: "ltr" }, parts);
}

export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export function announce(text) {
  $("status").textContent = text;
}

// The first items of a list, and a button that brings the rest.
export function folded(items, shown, noun = "") {
  if (items.length <= shown + 1) return items;
  const unfold = () => {
    button.replaceWith(...items.slice(shown));
    items[shown].tabIndex = Math.max(items[shown].tabIndex, -1);
    items[shown].focus({ preventScroll: true });
  };
  const button = h("button.more", { type: "button", dir: "ltr", click: unfold }, `${items.length - shown} more ${noun}`);
  return [...items.slice(0, shown), button];
}
