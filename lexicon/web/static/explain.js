// A gloss as a picture: each word with its weight, its candidates and the sense chosen.

import { link } from "./address.js";
import { get } from "./api.js";
import { announce, counted, direction, h, message, written } from "./dom.js";

const MOST_DOTS = 40;
const PARTS = {
  composition: "the senses above",
  encoder: "the encoder’s reading",
  words: "other glosses with these words",
  "n-grams": "… with these pieces of words",
  pairs: "… with these pairs of words",
  mean: "what all vectors share",
};
const METHODS = {
  learned: "The method is `learned`, which adds what it learned from this dictionary to the senses below.",
  maxids: "The method is `maxids`: the prediction is made of the senses below, and nothing else.",
};

export async function picture({ dictionary, q, space, method }, signal) {
  let explanation;
  try {
    explanation = await get("api/explain", { dictionary, gloss: q, space, method, details: true }, signal);
  } catch (error) {
    if (error.status !== 409 || method === "maxids") throw error;
    // Both methods choose and weigh senses alike, and maxids needs no fitted model.
    return [message(error.message), await picture({ dictionary, q, space, method: "maxids" }, signal)];
  }
  const { choices, parts } = explanation;
  const known = choices.filter(({ word }) => word !== null);
  const heaviest = Math.max(...known.map(({ weight }) => weight), 1e-9);
  const rows = new Map(known.map((choice) => [choice, row(choice)]));
  const dir = direction(q);
  announce(`${counted(known.length, "word")} with senses`);
  return [
    message(METHODS[method]),
    h("p.skyline", { dir }, inRuns(choices, dir, (choice) => tower(choice, heaviest, rows.get(choice)))),
    known.length
      ? h("p.caption", null, "Of each word’s senses, the one nearest to the other words’ is chosen. A bar is its weight in the gloss.")
      : message("No word of this gloss has a sense in this dictionary."),
    h("div.choices", { dir }, [...rows.values()]),
    Object.keys(parts).length > 0 && shares(parts),
  ];
}

// Words that run against the gloss's direction stay together, so that they keep their own order.
function inRuns(choices, dir, draw) {
  const drawn = [];
  let run = null;
  for (const choice of choices) {
    const own = /\p{L}/u.test(choice.token) ? direction(choice.token) : (run?.dir ?? dir);
    if (own === dir) run = null;
    else if (!run) drawn.push((run = h("span.run", { dir: own })));
    if (run) run.append(draw(choice));
    else drawn.push(draw(choice));
  }
  return drawn;
}

const percent = (share) => `${Math.round(100 * share) || 0}%`.replace("-", "−");

function bar(share) {
  const element = h("span.bar");
  element.style.setProperty("--share", Math.max(share, 0));
  return element;
}

function tower({ token, via, weight }, heaviest, details) {
  const text = written("span.token", token);
  if (!details) {
    const title = via === "stop" ? "A stop word" : "Not in the dictionary";
    return h(`span.tower.${via === "stop" ? "stop" : "unknown"}`, { title }, !via && h("span.share", null, "unknown"), text);
  }
  const click = () => {
    details.open = true;
    details.querySelector("summary").focus();
  };
  return h("span.tower", { click }, h("span.share", { dir: "ltr" }, percent(weight)), bar(weight / heaviest), text);
}

function row({ token, via, id, word, weight, senses }) {
  const chosen = senses.find((sense) => (sense.id || null) === id && sense.word === word);
  const dots = senses.filter((sense, place) => place < MOST_DOTS || sense === chosen);
  const summary = h(
    "summary",
    null,
    h("span.read", null, written("span.token", token), via !== "exact" && h("span.pos", null, via)),
    h("span.share", { dir: "ltr" }, percent(weight)),
    h("span.chosen", null, described(chosen, written("b", word))),
    h(
      "span.among",
      null,
      h("span.dots", null, dots.map((sense) => h(sense === chosen ? "span.dot.taken" : "span.dot", { title: sense.gloss }))),
      h("span", { dir: "ltr" }, counted(senses.length, "candidate")),
    ),
  );
  const candidate = (sense) => {
    const headword = link("a", sense.word, { view: "lookup", q: sense.word, word: sense.word, sense: sense.id });
    return h("li", { "aria-current": sense === chosen && "true" }, described(sense, headword));
  };
  return h("details.choice", null, summary, h("ol.candidates", null, senses.map(candidate)));
}

function described({ pos, gloss }, headword) {
  return [headword, " ", pos && written("span.pos", pos), " ", written("span.gloss", gloss || "the word’s own vector")];
}

function shares(parts) {
  const largest = Math.max(...Object.values(parts));
  const rows = Object.entries(parts).map(([name, share]) => [
    h("dt", null, PARTS[name] ?? name),
    h("dd", null, bar(share / largest), h("span.share", null, percent(share))),
  ]);
  return h("section.parts", null, h("h3", null, "What the predicted vector is made of"), h("dl", null, rows));
}
