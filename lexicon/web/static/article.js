// A word: its senses, its aliases and its neighbours.

import { go, link } from "./address.js";
import { get, Pane } from "./api.js";
import { folded, h, message, written } from "./dom.js";

const RELATED = { synonyms: "same", antonyms: "opposite", hypernyms: "broader", hyponyms: "narrower" };
const SENSES_SHOWN = 3;
const WORDS_SHOWN = 4;
const NEIGHBOURS = 12;

// `matched` is the id of the sense that the search found, if any.
export async function article(info, word, matched, space, signal) {
  const { senses: found, aliases } = await get("api/article", { dictionary: info.name, word }, signal);
  const senses = [...Map.groupBy(found, (sense) => `${sense.pos} ${sense.word}`).values()].flat();
  const shown = Math.max(SENSES_SHOWN, senses.findIndex(({ id }) => id === matched) + 1);
  const items = senses.map((sense, place) => item(info, sense, place, word, senses.length > 1 && sense.id === matched));
  const kinds = new Map(aliases.filter(({ via }) => via !== "synonym").map(({ alias, via }) => [alias, via]));
  const forms = [...kinds].map(([alias, via]) => written("span", alias, { title: via }));
  return [
    link("a.back", "← All words", { word: "" }, { dir: "ltr" }),
    h("h2", null, written("span", word)),
    forms.length > 0 && h("dl.aliases", null, h("dt", null, "aliases"), h("dd", null, words(forms, WORDS_SHOWN))),
    senses.length ? h("div.senses", { role: "list" }, folded(items, shown, "senses")) : message("This word has no entry."),
    neighbours(info, word, space),
  ];
}

function item(info, { word, pos, gloss, via, examples, related }, place, asked, isMatch) {
  const explained = { view: "explain", q: gloss, word: "" };
  const canExplain = gloss && Object.keys(info.spaces).length > 0;
  const rows = Object.entries(RELATED).filter(([kind]) => related[kind].length);
  return h(
    isMatch ? "div.sense.matched" : "div.sense",
    { role: "listitem" },
    h("span.number", { "aria-hidden": "true" }, String(place + 1)),
    h(
      "p.label",
      null,
      word !== asked && written("b", word),
      pos && written("span.pos", pos),
      via !== "exact" && h("span.via", null, `by ${via}`),
      isMatch && h("span.found", null, "matched"),
      canExplain && link("a.aside", "explain", explained),
    ),
    written("p.gloss", gloss),
    examples.slice(0, 2).map((example) => written("p.example", example)),
    rows.length > 0 &&
      h("dl", null, rows.map(([kind, name]) => [h("dt", null, name), h("dd", null, linked(related[kind], WORDS_SHOWN))])),
  );
}

const words = (items, shown) => h("p.words", null, folded(items, shown));
const linked = (texts, shown) => words(texts.map((word) => link("a", word, { word })), shown);

// These take longer than the senses, so they arrive by themselves.
function neighbours(info, word, space) {
  const pane = new Pane(h("div.neighbours"));
  pane.show(word, async (signal) => {
    try {
      const near = await get("api/similar", { dictionary: info.name, word, space, n: NEIGHBOURS }, signal);
      return near.length ? linked(near.map((match) => match.word), NEIGHBOURS) : message("None.");
    } catch (error) {
      if (error.status !== 404) throw error;
      return message("None: the word has no vector here.");
    }
  });
  const options = Object.keys(info.spaces).map((name) => new Option(name, name, false, name === space));
  const change = (event) => go({ space: event.target.value }, { replace: true });
  const choice = options.length > 1 && h("select", { dir: "ltr", "aria-label": "Space of the neighbours", change }, options);
  return h("section", null, h("h3", null, "Neighbours", choice), pane.element);
}
