// Asking the server, and showing what it answers.

import { announce, message } from "./dom.js";

const RETRY_MS = 2000;

class Refusal extends Error {
  constructor(status, text) {
    super(text);
    this.status = status;
  }
}

export function queryString(parameters) {
  return new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
}

export const get = (path, parameters = {}, signal = null) => ask(`${path}?${queryString(parameters)}`, { signal });

export const post = (path, fields, signal) =>
  ask(path, { method: "POST", body: JSON.stringify(fields), signal }, { "Content-Type": "application/json" });

async function ask(url, options, headers = {}) {
  const token = sessionStorage.getItem("token");
  if (token) headers.Authorization = `Bearer ${token}`;
  let response;
  try {
    response = await fetch(url, { ...options, headers });
  } catch {
    throw new Refusal(503, "The server does not answer. Is `lexicon serve` still running?");
  }
  if (response.ok) return response.json();
  if (response.status === 401 && token === sessionStorage.getItem("token")) dispatchEvent(new Event("locked"));
  const body = await response.json().catch(() => ({}));
  throw new Refusal(response.status, body.error ?? `The server answered ${response.status}.`);
}

// A part of the page that shows the answer to its latest question, and keeps the old one until that comes.
export class Pane {
  #key = null;
  #request = null;

  constructor(element) {
    this.element = element;
  }

  // `build(signal)` gives the content. It is not called again for the same key, unless it failed.
  async show(key, build) {
    if (this.#key === JSON.stringify(key)) return;
    this.#key = JSON.stringify(key);
    this.#request?.abort();
    const { signal } = (this.#request = new AbortController());
    this.element.ariaBusy = "true";
    let content;
    try {
      content = await build(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.#key = null;
      content = message(error.message);
      announce(error.message);
      if (error.status === 503) setTimeout(() => signal.aborted || this.show(key, build), RETRY_MS);
    }
    if (signal.aborted) return;
    this.element.replaceChildren(...[content].flat(Infinity).filter(Boolean));
    this.element.ariaBusy = "false";
    this.element.dispatchEvent(new Event("shown", { bubbles: true }));
  }

  clear() {
    this.#request?.abort();
    this.#key = null;
    this.element.ariaBusy = "false";
    this.element.replaceChildren();
  }
}
