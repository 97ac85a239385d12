// The list of words: those that a description means, or those that are spelled like a text.

import { isTyping, link, opener } from "./address.js";
import { get } from "./api.js";
import { $, announce, counted, h, message, written } from "./dom.js";

const SHOWN = 30;
const MORE = 200;
const MOST_MATCHES = 1000;
const LONGEST_PATTERN = 200;
const WEAK = 0.5;
const REFINE_MS = 400;
const PARTS = { n: "noun", v: "verb", adj: "adjective", adv: "adverb" };

export async function described({ dictionary, q, pos, pattern }, signal) {
  if (!q.trim()) return fitting({ dictionary, pos, pattern }, signal);
  const search = (n, quick) => get("api/search", { dictionary, q, pos, pattern, n, quick }, signal);
  const build = (matches) => {
    const remedy = pos || pattern ? "Loosen the filters." : "Try describing it in other words.";
    if (!matches.length) return listed([], `No word fits. ${remedy}`);
    const [{ score, corrected }] = matches;
    const remark = [corrected && `Searched for “${corrected}”.`, score < WEAK && "Nothing fits well. These are the nearest words."];
    const more = async (shown) => {
      const n = Math.min(shown + MORE, MOST_MATCHES);
      const words = await search(n);
      return { words, isLast: words.length < n || n === MOST_MATCHES };
    };
    return listed(matches, remark.filter(Boolean).join(" "), { isWeak: score < WEAK, more: matches.length === SHOWN && more });
  };
  const quick = isTyping();
  const matches = await search(SHOWN, quick);
  const refine = async () => improve(build, await search(SHOWN));
  if (quick) setTimeout(() => refine().catch(() => {}), REFINE_MS); // if it fails, the quick list stands
  return build(matches);
}

// The better list takes the place of the quick one, but only below a row that the reader has chosen.
function improve(build, matches) {
  const rows = [...$("results").querySelectorAll(".match")];
  const isOpened = $("words").classList.contains("opened");
  const chosen = rows.findLastIndex((row) => row === document.activeElement || (isOpened && row.ariaCurrent));
  if (chosen < 0) {
    $("results").replaceChildren(...build(matches).filter(Boolean));
  } else {
    for (const row of rows.slice(chosen + 1)) row.parentElement.remove();
    extend(rows[0].closest("ol"), matches);
  }
  $("results").dispatchEvent(new Event("shown", { bubbles: true }));
}

async function fitting(filters, signal) {
  const { total, words, more } = await spelled(filters, signal);
  return listed(words, total ? "" : "No word fits this pattern.", { total, more });
}

// A word that was found by its spelling has no sense that should lead its article.
const withoutSense = (match) => ({ ...match, id: null });

async function spelled(filters, signal) {
  const page = async (offset, n) => {
    const { total, words } = await get("api/words", { ...filters, offset, n }, signal);
    return { total, words: filters.pos ? words : words.map(withoutSense), isLast: offset + n >= total };
  };
  const first = await page(0, SHOWN);
  return { ...first, more: !first.isLast && ((shown) => page(shown, MORE)) };
}

// A symbol may be a wildcard, or a part of the word, or the mark of a question: each reading has its turn.
export async function completed({ dictionary, q }, signal) {
  const text = q.trim();
  const bare = text.replace(/[^\p{L}\p{M}\p{N}'’]+/gu, " ").trim();
  const fit = (pattern) => (pattern.length > LONGEST_PATTERN ? { total: 0, words: [] } : spelled({ dictionary, pattern }, signal));
  const [senses, fits] = await Promise.all([
    get("api/lookup", { dictionary, word: text }, signal),
    /[*?؟#@._]|^\/\//.test(text) && fit(text),
  ]);
  const named = senses.map(withoutSense);
  const exact = named.filter(({ word }) => word.toLowerCase() === text.toLowerCase());
  if (fits.total && !exact.length) {
    const list = listed(fits.words, "", fits);
    const isQuestion = senses.length > 0 && /^[^*?؟#@_]+[?؟.]$/.test(text);
    return [isQuestion && message("This is read as a pattern. There is also the word ", link("a", bare, { q: bare, word: "" }), "."), list];
  }
  if (/\*|[?؟#@].|[._]{2}|^\/\//.test(text) && !exact.length) return listed([], "No word fits this pattern.");
  const begun = await fit(`${text.replace(/[?؟]$/, "").replace(/[\\*?؟#@._,،/]/g, "\\$&")}*`);
  if (senses.length) return listed([...exact, ...named, ...begun.words], "", { more: begun.more });
  const near = bare && bare.length <= LONGEST_PATTERN ? await spelledLike(dictionary, bare, signal) : [];
  if (!begun.total) return listed(near, `There is no such word.${near.length ? " These are spelled like it." : ""}`, { isGuess: true });
  const others = near.slice(0, 3).map(({ word }, place) => [place ? ", " : " ", link("a", word, { q: word, word: "" })]);
  return [
    message("There is no such word, but these begin with it.", others.length > 0 && [" Spelled like it:", others]),
    listed(begun.words, "", { ...begun, isGuess: true }),
  ];
}

async function spelledLike(v, sp, signal) {
  const words = await get("words", { v, sp, md: "d", max: SHOWN }, signal);
  return words.map(({ word, defs: [first = "\t"] }) => {
    const [tag, gloss] = first.split(/\t(.*)/s);
    return { word, pos: PARTS[tag], gloss };
  });
}

// `more(fetched)` brings further words. The first word of a weak list, or of a guess, does not open by itself.
function listed(matches, remark, { total, more, isWeak, isGuess } = {}) {
  const list = h(isWeak ? "ol.matches.weak" : "ol.matches", { "data-unsure": Boolean(isWeak || isGuess) });
  extend(list, matches);
  let fetched = SHOWN;
  const click = async () => {
    if (button.ariaBusy === "true") return;
    button.ariaBusy = "true";
    try {
      const { words, isLast } = await more(fetched);
      fetched += MORE;
      extend(list, words)[0]?.focus({ preventScroll: true });
      if (isLast) button.remove();
    } catch (error) {
      button.textContent = `${error.message} Try again`;
    }
    button.ariaBusy = "false";
  };
  const button = h("button.more", { type: "button", dir: "ltr", click }, "More words");
  announce(remark || counted(total ?? list.children.length, "word"));
  return [remark && message(remark), total > 0 && h("p.count", { dir: "ltr" }, counted(total, "word")), matches.length > 0 && list, more && button];
}

// Adds the words that the list lacks, and gives their rows.
function extend(list, matches) {
  const seen = new Set([...list.querySelectorAll(".match")].map((row) => row.dataset.word));
  const rows = matches.filter(({ word }) => !seen.has(word) && seen.add(word)).map(row);
  list.append(...rows.map((anchor) => h("li", null, anchor)));
  return rows;
}

function row(match) {
  const { word, pos, gloss, part } = match;
  const anchor = opener("a.match", "", match, { dir: null, lang: null });
  anchor.append(h("span.head", null, written("span.word", word), " ", pos && written("span.pos", pos)));
  if (gloss) anchor.append(written("span.gloss", part ?? gloss));
  return anchor;
}
