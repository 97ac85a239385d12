// Joins the controls to the address, and the address to the panes.

import { go, link, state } from "./address.js";
import { get, Pane } from "./api.js";
import { article } from "./article.js";
import { $, counted, isArabic, message } from "./dom.js";
import { picture } from "./explain.js";
import { onKey } from "./keyboard.js";
import { invitation, noDictionary, noSpace, tokenForm } from "./notices.js";
import { completed, described } from "./results.js";

const VIEWS = {
  find: { title: "Find a word", prompt: "Describe a word" },
  lookup: { title: "Look up", prompt: "Type a word" },
  explain: { title: "Explain", prompt: "Write a gloss" },
};
const PAUSE_MS = 120;
const POLL_MS = 2000;
const wide = matchMedia("(min-width: 52rem)");
const panes = Object.fromEntries(["notice", "results", "article", "picture"].map((id) => [id, new Pane($(id))]));
let dictionaries = [];
let pause = null;

// The state, with what it leaves out filled in.
function current() {
  const given = state();
  const info = dictionaries.find(({ name }) => name === given.dictionary);
  const spaces = Object.keys(info?.spaces ?? {});
  const view = Object.hasOwn(VIEWS, given.view) ? given.view : "find";
  return { ...given, info, spaces, view, space: spaces.includes(given.space) ? given.space : spaces[0] };
}

function showControls({ info, spaces, view, dictionary, q, pos, pattern, space, word }) {
  document.title = [word || q.slice(0, 60), "Lexicon"].filter(Boolean).join(" · ");
  for (const tab of $("views").children) tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
  for (const filters of document.querySelectorAll(".filters")) filters.hidden = filters.dataset.view !== view;
  $("query").hidden = !info || (view === "explain" && !spaces.length);
  $("dictionary").value = dictionary;
  $("q").ariaLabel = VIEWS[view].prompt;
  $("q").placeholder = `${VIEWS[view].prompt}…`;
  if (pause === null) Object.entries({ q, pattern }).forEach(([id, text]) => $(id).value !== text && ($(id).value = text));
  $("q").lang = isArabic($("q").value) ? "ar" : "";
  for (const radio of $("query").elements.pos) radio.checked = radio.value === pos;
  if ($("space").dataset.of !== dictionary) $("space").replaceChildren(...spaces.map((name) => new Option(name, name)));
  $("space").dataset.of = dictionary;
  $("space").value = space;
  $("about").textContent = info ? `${counted(info.senses, "sense")}${info.source ? ` from ${info.source}` : ""}` : "";
  $("about").title = info?.license ?? "";
  $("words").classList.toggle("opened", Boolean(word));
}

function render() {
  if (!dictionaries.length) return;
  if (!state().dictionary) return go({ dictionary: dictionaries[0].name }, { replace: true });
  const now = current();
  const { info, spaces, view, dictionary, q, pos, pattern, space, word } = now;
  const only = (name, key, build) => {
    for (const other of ["notice", "results", "picture"]) if (other !== name) panes[other].clear();
    panes[name]?.show([dictionary, view, ...key], build);
  };
  showControls(now);
  if (!info) {
    only("notice", [], () => message("This server has no such dictionary. Choose another above."));
  } else if (view === "explain" && !spaces.length) {
    only("notice", [], () => noSpace(dictionary));
  } else if (view === "explain" && q.trim()) {
    only("picture", [q, space], (signal) => picture(now, signal));
  } else if (q.trim() || (view === "find" && pattern)) {
    only("results", [q, pos, pattern], (signal) => (view === "find" ? described : completed)(now, signal));
  } else {
    only(word ? null : "notice", [], (signal) => invitation(dictionary, view, signal));
  }
  showArticle();
}

// Beside a list there is room for its first word, before any is chosen.
function showArticle() {
  const { info, view, space, word: chosen } = current();
  if (!info || view === "explain") return panes.article.clear();
  if ($("results").ariaBusy === "true" && $("article").hasChildNodes() && !chosen) return;
  const rows = [...$("results").querySelectorAll(".match")];
  const word = chosen || (wide.matches && rows[0]?.dataset.word);
  const row = rows.find(({ dataset }) => dataset.word === word);
  for (const other of rows) other.ariaCurrent = other === row ? "true" : null;
  if (rows.length || word) $("words").dir = isArabic(rows[0]?.dataset.word ?? word) ? "rtl" : "ltr";
  if (!word) return panes.article.clear();
  const id = row?.dataset.id;
  panes.article.show([info.name, word, id, space], (signal) => article(info, word, id, space, signal));
}

// A link that was followed may have been replaced, or hidden, by what it led to.
function keepFocus() {
  if (!state().word || document.activeElement.offsetParent) return;
  $("article").focus({ preventScroll: true });
  if ($("article").getBoundingClientRect().top < 0) $("article").scrollIntoView();
}

function applyControls() {
  clearTimeout(pause);
  pause = null;
  const { q, pattern, pos, space } = $("query").elements;
  const choices = current().view === "explain" ? { space: space.value } : {};
  go({ q: q.value, pattern: pattern.value, pos: pos.value, word: "", ...choices }, { replace: true });
}

async function start() {
  let notice = null;
  let status = 200;
  try {
    dictionaries = await get("api/dictionaries");
    if (!dictionaries.length) notice = noDictionary;
  } catch (error) {
    status = error.status;
    notice = status === 401 ? () => tokenForm(start) : () => message(error.message);
  }
  if (notice) {
    if (status === 401) panes.notice.clear();
    else setTimeout(start, POLL_MS);
    await panes.notice.show(status, notice);
    return $("notice").querySelector("input")?.focus();
  }
  $("dictionary").replaceChildren(...dictionaries.map(({ name }) => new Option(name, name)));
  $("dictionary").hidden = $("views").hidden = false;
  $("spec").hidden = sessionStorage.getItem("token") !== null;
  render();
  if (wide.matches || !state().q) $("q").focus();
}

for (const [view, { title }] of Object.entries(VIEWS)) {
  const tab = link("a", title, { view: view === "find" ? "" : view, word: "" }, { "data-view": view });
  tab.addEventListener("click", () => $("q").focus());
  $("views").append(tab);
}
$("query").addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(applyControls, PAUSE_MS);
  $("q").lang = isArabic($("q").value) ? "ar" : "";
});
// A form with two text fields and no button does not submit by itself.
$("query").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  applyControls();
  if (!wide.matches) event.target.blur();
});
$("dictionary").addEventListener("change", ({ target }) => go({ dictionary: target.value, word: "", space: "" }));
$("results").addEventListener("shown", showArticle);
$("article").addEventListener("shown", keepFocus);
wide.addEventListener("change", render);
addEventListener("moved", render);
addEventListener("popstate", render);
addEventListener("keydown", onKey);
start();
