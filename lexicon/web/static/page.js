// Joins the controls to the address, and the address to the panes.

import { endTyping, go, link, state } from "./address.js";
import { get, Pane } from "./api.js";
import { article } from "./article.js";
import { $, counted, direction, h, message, script, setLanguage } from "./dom.js";
import { picture } from "./explain.js";
import { field, rows, setOpened, wide } from "./moving.js";
import { invitation, noDictionary, noSpace, tokenForm } from "./notices.js";
import { marked } from "./reading.js";
import { completed, described } from "./results.js";

const VIEWS = {
  find: { title: "Find a word", prompt: "Describe a word" },
  lookup: { title: "Look up", prompt: "Type a word" },
  read: { title: "Read a text", prompt: "" },
  explain: { title: "Explain", prompt: "Write a gloss" },
};
const PAUSE_MS = 120;
const POLL_MS = 2000;
const MOST_PARTS = 12;
const panes = Object.fromEntries(["notice", "results", "article", "picture", "parts"].map((id) => [id, new Pane($(id))]));
let dictionaries = [];
let isLocked = false;
let pause = null;

// The state, with what it leaves out filled in.
function current() {
  const given = state();
  const info = dictionaries.find(({ name }) => name === given.dictionary);
  const spaces = Object.keys(info?.spaces ?? {});
  const view = Object.hasOwn(VIEWS, given.view) ? given.view : "find";
  const method = given.method === "maxids" ? "maxids" : "learned";
  return { ...given, info, spaces, view, method, space: spaces.includes(given.space) ? given.space : spaces[0] };
}

function offer(select, names, chosen) {
  if (String([...select.options].map(({ value }) => value)) !== String(names)) {
    select.replaceChildren(...names.map((name) => new Option(name, name)));
  }
  select.value = chosen;
}

async function partsOfSpeech(dictionary, signal) {
  const tags = (await get("api/parts-of-speech", { dictionary }, signal)).slice(0, MOST_PARTS);
  const { pos } = state();
  const radio = (value) => h("label", null, h("input", { type: "radio", name: "pos", value, checked: value === pos }), value || "any");
  return tags.length || pos ? [...new Set(["", ...tags, pos])].map(radio) : [];
}

const orient = () => ["q", "pattern", "text"].forEach((id) => Object.assign($(id), script($(id).value)));

function showControls({ info, spaces, view, dictionary, q, pos, pattern, space, method, word }) {
  document.title = [word || q.slice(0, 60), "Lexicon"].filter(Boolean).join(" · ");
  setLanguage(info?.language ?? "");
  for (const tab of $("views").children) tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
  for (const control of document.querySelectorAll("[data-views]")) control.hidden = !control.dataset.views.includes(view);
  $("dictionary").hidden = $("views").hidden = false;
  $("query").hidden = !info || (view === "explain" && !spaces.length);
  $("q").ariaLabel = VIEWS[view].prompt;
  $("q").placeholder = `${VIEWS[view].prompt}…`;
  if (pause === null) Object.entries({ q, pattern }).forEach(([id, text]) => $(id).value !== text && ($(id).value = text));
  orient();
  if (info) panes.parts.show([dictionary, info.senses], (signal) => partsOfSpeech(dictionary, signal));
  for (const radio of $("parts").elements) radio.checked = radio.value === pos;
  offer($("dictionary"), dictionaries.map(({ name }) => name), dictionary);
  offer($("space"), spaces, space);
  $("method").value = method;
  $("about").textContent = info ? `${counted(info.senses, "sense")}${info.source ? ` from ${info.source}` : ""}` : "";
  $("about").title = info?.license ?? "";
  $("spec").hidden = sessionStorage.getItem("token") !== null;
  setOpened(Boolean(word));
}

function render() {
  if (!dictionaries.length) return;
  if (!state().dictionary) return go({ dictionary: dictionaries[0].name }, { replace: true });
  const now = current();
  const { info, spaces, view, dictionary, q, pos, pattern, space, method, word } = now;
  const text = $("text").value;
  const only = (name, key, build) => {
    for (const other of ["notice", "results", "picture"]) if (other !== name) panes[other].clear();
    panes[name]?.show([dictionary, view, ...key], build);
  };
  showControls(now);
  if (!info) {
    only("notice", ["absent"], () => message("This server has no such dictionary. Choose another above."));
  } else if (view === "explain" && !spaces.length) {
    only("notice", ["no space"], () => noSpace(dictionary));
  } else if (view === "explain" && q.trim()) {
    only("picture", [q, space, method], (signal) => picture(now, signal));
  } else if (view === "read" && text.trim()) {
    only("results", [text], (signal) => marked(dictionary, text, signal));
  } else if (view === "lookup" && q.trim()) {
    only("results", [q], (signal) => completed(now, signal));
  } else if (view === "find" && (q.trim() || pattern)) {
    only("results", [q, pos, pattern], (signal) => described(now, signal));
  } else {
    only(word ? null : "notice", [], (signal) => invitation(dictionary, view, signal));
  }
  showArticle();
}

// Beside a list there is room for its first word, before any is chosen, if that word is likely to be right.
function showArticle() {
  const { info, view, word: chosen, sense } = current();
  if (!info || view === "explain") return panes.article.clear();
  if ($("results").ariaBusy === "true" && $("article").hasChildNodes() && !chosen && wide.matches) return;
  const all = rows();
  const word = chosen || (wide.matches && !$("results").querySelector("[data-unsure]") && all[0]?.dataset.word);
  const same = all.filter(({ dataset }) => dataset.word === word);
  const id = sense || same[0]?.dataset.id;
  for (const row of all) row.ariaCurrent = row.dataset.word === word && (view !== "read" || row.dataset.id === id) ? "true" : null;
  if (all.length || word) $("words").dir = direction(all.slice(0, 30).map(({ dataset }) => dataset.word).join(" ") || word);
  if (!word) return panes.article.clear();
  panes.article.show([info.name, word, id], (signal) => article(info, word, id, signal));
}

function applyControls(typed) {
  clearTimeout(pause);
  pause = null;
  const { q, pattern, space, method } = $("query").elements;
  const choices = current().view === "explain" ? { space: space.value, method: method.value } : {};
  const pos = $("parts").querySelector(":checked")?.value ?? state().pos;
  go({ q: q.value, pattern: pattern.value, pos, word: "", ...choices }, { typed });
}

// The page has nothing to show but a notice.
async function close(key, notice) {
  dictionaries = [];
  $("query").hidden = $("dictionary").hidden = $("views").hidden = true;
  for (const [name, pane] of Object.entries(panes)) if (name !== "notice") pane.clear();
  await panes.notice.show(key, notice);
}

async function askForToken() {
  if (isLocked) return;
  isLocked = true;
  const retry = () => {
    isLocked = false;
    refresh();
  };
  panes.notice.clear();
  await close("locked", () => tokenForm(retry));
  $("notice").querySelector("input").focus();
}

// Dictionaries come, go and change while the page is open.
async function refresh() {
  let listed;
  try {
    listed = await get("api/dictionaries");
  } catch (error) {
    if (!isLocked && !dictionaries.length) close(error.message, () => message(error.message));
    return;
  }
  if (isLocked || (listed.length && JSON.stringify(listed) === JSON.stringify(dictionaries))) return;
  if (!listed.length) return close("empty", noDictionary);
  const isFirst = !dictionaries.length;
  dictionaries = listed;
  render();
  if (isFirst && (wide.matches || !state().q)) field().focus();
}

for (const [view, { title }] of Object.entries(VIEWS)) {
  const tab = link("a", title, { view: view === "find" ? "" : view, word: "" }, { "data-view": view });
  tab.addEventListener("click", () => field().focus());
  $("views").append(tab);
}
// To type over the whole of a query begins another search.
$("query").addEventListener("beforeinput", ({ target }) => {
  if (target.value && target.selectionEnd - target.selectionStart === target.value.length) endTyping();
});
$("query").addEventListener("input", ({ target }) => {
  if (target.matches("select, [type=radio]")) return applyControls(false);
  clearTimeout(pause);
  pause = setTimeout(applyControls, PAUSE_MS, true);
  orient();
});
// A form with two text fields and no button does not submit by itself.
$("query").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  if (pause !== null) applyControls(true);
  endTyping();
  if (!wide.matches) event.target.blur();
});
$("dictionary").addEventListener("change", ({ target }) => go({ dictionary: target.value, word: "", space: "", pos: "" }));
$("results").addEventListener("shown", showArticle);
wide.addEventListener("change", render);
addEventListener("moved", render);
addEventListener("popstate", () => {
  endTyping();
  render();
});
addEventListener("locked", askForToken);
setInterval(() => isLocked || document.hidden || refresh(), POLL_MS);
refresh();
