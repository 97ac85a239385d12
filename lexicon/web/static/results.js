// The list of words: those that a description means, or those that are spelled like a text.

import { link } from "./address.js";
import { get } from "./api.js";
import { announce, counted, h, message, written } from "./dom.js";

const SHOWN = 30;
const PARTS = { n: "noun", v: "verb", adj: "adjective", adv: "adverb" };

export async function described({ dictionary, q, pos, pattern }, signal) {
  const matches = q.trim()
    ? await get("api/search", { dictionary, q, pos, pattern, n: SHOWN }, signal)
    : await spelledLike(dictionary, pattern, pos, signal);
  const remedy = pos || pattern ? "Loosen the filters." : "Try describing it in other words.";
  return listed(matches, matches.length ? "" : `No word fits. ${remedy}`);
}

export async function completed({ dictionary, q }, signal) {
  const text = q.trim();
  const isPattern = /[*?؟]/.test(text);
  const [senses, completions] = await Promise.all([
    isPattern ? [] : get("api/lookup", { dictionary, word: text }, signal),
    // A lookup needs no index, so it is worth showing even where these cannot be had.
    spelledLike(dictionary, isPattern ? text : `${text}*`, "", signal).catch(() => []),
  ]);
  const words = new Map();
  for (const { word, pos, gloss } of [...senses, ...completions]) {
    if (!words.has(word)) words.set(word, { word, pos, gloss });
  }
  if (words.size) return listed([...words.values()], "");
  const near = await spelledLike(dictionary, text, "", signal);
  return listed(near, near.length ? "There is no such word. These are spelled like it." : "There is no such word.");
}

async function spelledLike(v, sp, wanted, signal) {
  const words = await get("words", { v, sp, md: "d", max: wanted ? 1000 : SHOWN }, signal);
  const matches = words.flatMap(({ word, defs }) => {
    const senses = defs.map((text) => text.split(/\t(.*)/s)).map(([tag, gloss]) => ({ word, pos: PARTS[tag], gloss }));
    return senses.find(({ pos }) => !wanted || pos === wanted) ?? [];
  });
  return matches.slice(0, SHOWN);
}

function listed(matches, remark) {
  announce(remark || counted(matches.length, "word"));
  return [remark && message(remark), matches.length > 0 && h("ol.matches", null, matches.map(row))];
}

function row({ word, id, pos, gloss }) {
  const anchor = link("a.match", "", { word }, { dir: null, "data-word": word, "data-id": id });
  anchor.append(h("span.head", null, written("span.word", word), " ", pos && written("span.pos", pos)));
  if (gloss) anchor.append(written("span.gloss", gloss));
  return h("li", null, anchor);
}
