// Getting about: the keys, and keeping the reader's focus and place while the panes change.

import { go, state } from "./address.js";
import { $ } from "./dom.js";

export const wide = matchMedia("(min-width: 52rem)");
export const rows = () => [...$("results").querySelectorAll("[data-word]")];
export const field = () => ($("q").hidden ? $("text") : $("q"));
let lastFocused = null;
let lastRow = null;
let listScroll = 0;

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { key, target } = event;
  const stops = [$("q"), ...rows(), ...document.querySelectorAll("#results .more, .samples a, .choice summary")];
  const place = target === $("pattern") ? 0 : stops.indexOf(target);
  const inward = $("words").dir === "rtl" ? "ArrowLeft" : "ArrowRight";
  if ((key === "ArrowDown" || key === "ArrowUp") && place >= 0) {
    stops[place + (key === "ArrowDown" ? 1 : -1)]?.focus();
  } else if ((key === "Enter" || key === inward) && rows().includes(target)) {
    target.click();
    $("article").focus({ preventScroll: true });
  } else if (key === "/" && !target.matches("textarea, input:not([type=radio])")) {
    field().focus();
    field().select();
  } else if (key === "Escape" && $("article").contains(target)) {
    if (!wide.matches) go({ word: "" });
    (lastRow?.isConnected ? lastRow : (rows()[0] ?? field())).focus();
  } else if (key === "Escape") {
    field().focus(); // and a search field is not erased, as the browser would have it
  } else {
    return;
  }
  event.preventDefault();
}

// On a phone, the article takes the place of the list.
export function setOpened(isOpened) {
  if (isOpened === $("words").classList.contains("opened")) return;
  if (isOpened) listScroll = scrollY;
  $("words").classList.toggle("opened", isOpened);
  if (wide.matches || isOpened || !lastRow?.isConnected) return;
  if (!$("query").contains(document.activeElement)) {
    lastRow.focus({ preventScroll: true });
    scrollTo(0, listScroll);
  }
}

// What had the focus may have been replaced, or hidden, by what it led to.
function keepFocus() {
  if (!lastFocused || lastFocused.offsetParent || document.activeElement.offsetParent) return;
  const same = rows().find(({ dataset }) => dataset.word === lastFocused.dataset.word);
  const heirs = [same, state().word && $("article"), rows()[0], wide.matches && field()];
  heirs.find((heir) => heir?.offsetParent)?.focus({ preventScroll: true });
}

function showFromTop({ target }) {
  if (target !== $("article")) return;
  target.scrollTop = 0;
  if (!wide.matches) scrollTo(0, 0);
  else if (target.getBoundingClientRect().top < 0) target.scrollIntoView();
}

function remember({ target }) {
  lastFocused = target.closest("[data-word]") ?? target;
  if (lastFocused.matches("#results [data-word]")) lastRow = lastFocused;
}

history.scrollRestoration = "manual";
addEventListener("keydown", onKey);
addEventListener("focusin", remember);
addEventListener("click", remember, { capture: true }); // Safari gives a link no focus when it is clicked
addEventListener("shown", showFromTop);
addEventListener("shown", keepFocus);
