// A word: its senses, its forms, its root and its neighbours.

import { go, link, opener, state } from "./address.js";
import { get, Pane } from "./api.js";
import { folded, h, message, passage, written } from "./dom.js";

const RELATED = { synonyms: "same", antonyms: "opposite", hypernyms: "broader", hyponyms: "narrower", meronyms: "parts", holonyms: "part of" };
const SENSES_SHOWN = 3;
const EXAMPLES_SHOWN = 5;
const WORDS_SHOWN = 4;
const SHORT_COLUMN = 40;
const COLUMNS_BEFORE = 6;
const NEIGHBOURS = 12;

// `led` is the id of the sense that was matched or linked, if any. It comes first, and so does its group.
export async function article(info, word, led, signal) {
  const { senses, aliases, roots } = await get("api/article", { dictionary: info.name, word }, signal);
  const groups = [...Map.groupBy(senses, (sense) => `${sense.pos} ${sense.word}`).values()];
  const ledFirst = (items, isLed) => items.toSorted((one, other) => isLed(other) - isLed(one));
  const ordered = ledFirst(groups, (group) => group.some(({ id }) => id === led));
  const sections = ordered.map((group) => {
    const draw = (sense) => item(info, sense, group.indexOf(sense), word, senses.length > 1 && sense.id === led);
    const items = ledFirst(group, ({ id }) => id === led).map(draw);
    return h("div.group.senses", { role: "list", tabindex: -1 }, folded(items, SENSES_SHOWN, "senses"));
  });
  const real = aliases.filter(({ via, guessed }) => !guessed && via !== "synonym" && via !== "root");
  const forms = [...new Map(real.map(({ alias, via }) => [alias, via]))].map(([alias, via]) => written("span", alias, { title: via }));
  const facts = [forms.length > 0 && fact("forms", words(forms, WORDS_SHOWN)), ...roots.map(family)].filter(Boolean);
  return [
    link("a.back", state().view === "read" ? "← The text" : "← All words", { word: "" }),
    h("h2", null, written("span", word)),
    facts.length > 0 && h("dl.aliases", null, facts),
    groups.length > 1 && senses.length > SENSES_SHOWN && h("p.jumps.words", null, ordered.map((group, place) => jump(group, word, sections[place]))),
    senses.length ? sections : message("This word has no entry."),
    neighbours(info, word),
  ];
}

const fact = (name, value) => [h("dt", null, name), h("dd", null, value)];
const words = (items, shown) => h("p.words", null, folded(items, shown));
const linked = (targets, shown) => words(targets.map((target) => opener("a", target.word, target)), shown);

function family({ root, derived, words: others }) {
  const items = [written("b", root.match(/\p{L}\p{M}*/gu)?.join(" ") ?? root), ...others.map((word) => opener("a", word, { word }))];
  return fact(derived ? "likely root" : "root", words(items, 2 * WORDS_SHOWN));
}

function jump([{ word, pos }, ...rest], asked, section) {
  const click = () => {
    section.scrollIntoView({ block: "nearest" });
    section.focus({ preventScroll: true });
  };
  return h("button", { type: "button", dir: "ltr", click }, word !== asked && h("bdi", null, word), " ", h("bdi", null, pos ?? "other"), ` ${rest.length + 1}`);
}

function item(info, { word, pos, gloss, via, examples, related, related_ids, extra, changed }, place, asked, isLed) {
  const canExplain = gloss && Object.keys(info.spaces).length > 0;
  const columns = Object.entries(extra).map(([name, value]) => [name, asText(value)]).filter(([, text]) => text);
  // A status must be seen even where the gloss fills the screen, so short columns come before it.
  const short = columns.filter(([, text]) => text.length <= SHORT_COLUMN).slice(0, COLUMNS_BEFORE);
  const column = ([name, text]) => fact(h("bdi", null, name), passage("p", text));
  const facts = [
    ...columns.filter((each) => !short.includes(each)).map(column),
    ...Object.entries(RELATED)
      .filter(([kind]) => related[kind].length)
      .map(([kind, name]) => fact(name, linked(related[kind].map((word, at) => ({ word, id: related_ids[kind][at] })), WORDS_SHOWN))),
  ];
  const day = changed && new Date(changed).toLocaleDateString("en-GB", { dateStyle: "medium" });
  return h(
    isLed ? "div.sense.matched" : "div.sense",
    { role: "listitem" },
    h("span.number", { "aria-hidden": "true" }, String(place + 1)),
    h(
      "p.label",
      null,
      word !== asked && written("b", word),
      pos && written("span.pos", pos),
      via !== "exact" && h("span.via", null, `by ${via}`),
      isLed && h("span.found", null, "matched"),
      h(
        "span.asides",
        null,
        day && h("time.changed", { datetime: changed, title: new Date(changed).toLocaleString(), dir: "ltr" }, `changed ${day}`),
        canExplain && link("a.aside", "explain", { view: "explain", q: gloss, word: "" }),
      ),
    ),
    short.length > 0 && h("dl.columns", null, short.map((each) => h("div", null, column(each)))),
    passage("p.gloss", gloss),
    folded(examples.map((example) => passage("p.example", example)), EXAMPLES_SHOWN, "examples"),
    facts.length > 0 && h("dl", null, facts),
  );
}

// A source's own column may hold any JSON.
function asText(value) {
  if (Array.isArray(value)) return value.map(asText).filter(Boolean).join(value.some((item) => typeof item === "object") ? "\n" : ", ");
  if (value instanceof Object) return Object.entries(value).map(([name, inner]) => `${name}: ${asText(inner)}`).join("; ");
  return String(value ?? "").trim();
}

// These take longer than the senses, so they arrive by themselves.
function neighbours(info, word) {
  const pane = new Pane(h("div.neighbours"));
  const show = (space) =>
    pane.show(space ?? "", async (signal) => {
      try {
        const near = await get("api/similar", { dictionary: info.name, word, space, n: NEIGHBOURS }, signal);
        return near.length ? linked(near, NEIGHBOURS) : message("None.");
      } catch (error) {
        if (error.status !== 404) throw error;
        return message("None: the word has no vector here.");
      }
    });
  const spaces = Object.keys(info.spaces);
  const space = spaces.includes(state().space) ? state().space : spaces[0];
  const change = ({ target }) => {
    go({ space: target.value }, { replace: true });
    show(target.value);
  };
  const options = spaces.map((name) => new Option(name, name, false, name === space));
  const choice = options.length > 1 && h("select", { dir: "ltr", "aria-label": "Space of the neighbours", change }, options);
  show(space);
  return h("section", null, h("h3", null, "Neighbours", choice), pane.element);
}
