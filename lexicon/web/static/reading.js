// A text, with the dictionary's terms marked in it.

import { opener } from "./address.js";
import { post } from "./api.js";
import { announce, counted, h, message, script } from "./dom.js";

export async function marked(dictionary, text, signal) {
  const mentions = await post("api/annotate", { dictionary, text }, signal);
  const characters = [...text]; // offsets count code points, and a string's indices do not
  const slice = (start, end) => characters.slice(start, end).join("");
  const pieces = mentions.map((mention, place) => [
    slice(mentions[place - 1]?.end ?? 0, mention.start),
    opener("a.mention", mention.text, mention, { dir: null, lang: null, title: mention.gloss }),
  ]);
  const summary = mentions.length ? counted(mentions.length, "term") : "No term of this dictionary is in the text.";
  announce(summary);
  return [
    mentions.length ? h("p.count", { dir: "ltr" }, summary) : message(summary),
    h("p.reading.text", script(text), pieces, slice(mentions.at(-1)?.end ?? 0)),
  ];
}
