// Moving between the query and what it found without a pointer.

import { go, state } from "./address.js";
import { $ } from "./dom.js";

export function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { key, target } = event;
  const stops = [$("q"), ...document.querySelectorAll(".match, .samples a, .choice summary")];
  const place = target === $("pattern") ? 0 : stops.indexOf(target);
  if ((key === "ArrowDown" || key === "ArrowUp") && place >= 0) {
    stops[place + (key === "ArrowDown" ? 1 : -1)]?.focus();
  } else if (key === "/" && !target.matches("input:not([type=radio])")) {
    $("q").focus();
    $("q").select();
  } else if (key === "Escape" && $("article").contains(target)) {
    const row = document.querySelector(".match[aria-current]") ?? $("q");
    if (!row.offsetParent && state().word) go({ word: "" });
    row.focus();
  } else if (key === "Escape" && target !== $("q")) {
    $("q").focus();
  } else {
    return;
  }
  event.preventDefault();
}
