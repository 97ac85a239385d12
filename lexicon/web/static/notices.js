// What the page says when it has nothing to list: how to begin, and what to do first.

import { link } from "./address.js";
import { get } from "./api.js";
import { h, message } from "./dom.js";

const INVITATIONS = {
  find: "Say what the word means, in your own words. Or try one of this dictionary’s glosses:",
  lookup: "Type a word in any spelling or inflection, or a pattern such as `s???e`.",
  read: "Paste a text to see this dictionary’s terms marked in it. Each opens the sense that is meant there.",
  explain: "Write a gloss to see how each of its words is read. Or try one of this dictionary’s:",
};

const commands = (...lines) => h("pre", { dir: "ltr" }, h("code", null, lines.join("\n")));

export async function invitation(dictionary, view, signal) {
  const glosses = ["find", "explain"].includes(view) ? await get("api/sample", { dictionary }, signal) : [];
  return [message(INVITATIONS[view]), h("ul.samples", null, glosses.map((q) => h("li", null, link("a", q, { q }))))];
}

export function noDictionary() {
  return [
    h("h2", null, "There is no dictionary yet"),
    message("In a terminal, import WordNet to try Lexicon out:"),
    commands("lexicon demo"),
    message("Or bring your own: a spreadsheet of terms, Wiktionary, TEI, LMF or a task file."),
    commands("lexicon import glossary.xlsx --name terms", "lexicon fit -d terms"),
    message("This page will notice by itself."),
  ];
}

export function noSpace(dictionary) {
  const quoted = /^[\p{L}\p{N}_.-]+$/u.test(dictionary) ? dictionary : `'${dictionary.replaceAll("'", "'\\''")}'`;
  return [
    h("h2", null, "This dictionary has no vectors yet"),
    message("An explanation needs a vector for each sense. Learn them from the glosses:"),
    commands(`lexicon train graph -d ${quoted} --space graph`),
  ];
}

export function tokenForm(retry) {
  const input = h("input", { type: "password", "aria-label": "Token", required: "", pattern: "\\s*[!-~]+\\s*" });
  const submit = (event) => {
    event.preventDefault();
    sessionStorage.setItem("token", input.value.trim());
    retry();
  };
  return [
    h("h2", null, "This server asks for a token"),
    message(sessionStorage.getItem("token") ? "That token was not accepted." : "Whoever started it set one, as `LEXICON_TOKEN`."),
    h("form.token", { submit }, input, h("button", null, "Open")),
  ];
}
