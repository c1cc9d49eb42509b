// The student's work, in the browser's own storage. Each field has a key of its own, so that two
// tabs cannot undo each other. Both languages share the work; two sites on one host do not.
// docs/site.md lists the keys. Browsers keep them for years, so none may change its meaning.

import { notice, say } from "./dom.js";

const PREFIX = `rocedu:${new URL("..", import.meta.url).pathname}:`;
const unsaved = new Map();
const changes = new EventTarget();

function warn() {
  if (document.querySelector(".not-kept")) return;
  const warning = Object.assign(notice(say("not_kept")), { role: "alert" });
  warning.classList.add("not-kept");
  document.body.append(warning);
}

function get(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

function set(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
    warn();
  }
  changes.dispatchEvent(new Event("change"));
}

function keys() {
  try {
    const saved = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return [...new Set([...saved.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()])];
  } catch {
    return [...unsaved.keys()];
  }
}

export function clearStorage() {
  for (const key of keys()) set(key, null);
}

// The fields whose keys begin with `start`, which is left out of their names.
export function storageUnder(start) {
  return {
    get: (field) => get(start + field),
    set: (field, value) => set(start + field, value),
    entries(beginning = "") {
      return keys()
        .filter((key) => key.startsWith(start + beginning))
        .map((key) => [key.slice(start.length), get(key)])
        .filter(([, value]) => value !== null);
    },
  };
}

export const storage = storageUnder("");

// Calls `show` now, and after any change: in this tab, in another, or while the page was away.
export function follow(show) {
  show();
  changes.addEventListener("change", () => show());
  addEventListener("storage", () => show());
  addEventListener("pageshow", ({ persisted }) => persisted && show());
}

// Like `follow`, but only when `read` gives something new.
export function watch(read, show) {
  let last;
  follow(() => {
    const value = read();
    if (JSON.stringify(value) === last) return;
    last = JSON.stringify(value);
    show(value);
  });
}

// Ties a text field to what is saved.
export function bind(field, read, write) {
  watch(read, (value) => {
    if (field.value !== (value ?? "")) field.value = value ?? "";
  });
  field.addEventListener("input", () => write(field.value));
}
