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

const LEFTWARD = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
let isLeftwardLanguage = false;

export function setLanguage(code) {
  isLeftwardLanguage = /^(ar|arb|ary|arz|ckb|dv|fa|he|ps|sd|syr|ug|ur|yi)\b/.test(code);
}

// That of most of a text's words. Where they are mixed, the dictionary's language has the benefit of the doubt.
export function direction(text) {
  const words = text.replace(/https?:\S+/g, "").match(/\p{L}[\p{L}\p{M}]*/gu);
  const share = words ? words.filter((word) => LEFTWARD.test(word)).length / words.length : 0;
  return share > (isLeftwardLanguage ? 0.34 : 0.5) ? "rtl" : "ltr";
}

// The attributes that give a text its direction, and the type that its script needs.
export function script(text) {
  const dir = direction(text);
  return { dir, lang: dir === "rtl" && /\p{sc=Arabic}/u.test(text) ? "ar" : "" };
}

export const written = (selector, text, attributes) => h(`${selector}.text`, { ...script(text), ...attributes }, text);

// A passage whose web addresses are links. A bracket or a stop after one is no part of it.
export function passage(selector, text) {
  const pieces = text.split(/(https?:\/\/(?:\([^\s()]*\)|[^\s<>"()«»“”])+(?<![.,;:!?'\]،؛؟]))/);
  const anchor = (href) => h("a", { href, dir: "ltr", target: "_blank", rel: "noopener noreferrer" }, href);
  return h(`${selector}.text.passage`, script(text), pieces.map((piece, place) => (place % 2 ? anchor(piece) : piece)));
}

// A message of ours or the server's, whose commands stand between backticks.
export function message(text, ...more) {
  const parts = text.split("`").map((part, place) => (place % 2 ? h("code", null, part) : part));
  return h("p.message", { dir: "ltr" }, parts, more);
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
